"""Predicting along recorded tracks, from each sample and the earlier ones only."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import IDENTITY, dot
from ...basics.progress import Work
from ...files.recordings.tracks import Track
from ...perception.prediction.catalogue import make_predictor
from ...perception.prediction.methods import LEAST_NOISE

# A predictor is far quicker on many tracks at once than on one, and remembers little for long. So a long track runs
# as pieces side by side, each after a run-up through the end of the one before. Both are (samples, seconds), at least.
PIECE = (1500, 20.0)
RUN_UP = (400, 10.0)
_AT_ONCE = 1024  # Pieces; it bounds the predictor's memory.

_TRUSTED_RATIO = 2.0  # The stated variance holds until the samples show more than this multiple of it.
_NOISE_PRIOR = 4  # Samples' worth of trust in the stated noise.
_GLITCH = 30.0  # Evidence this many times the usual size comes from a stray sample, not from noise.


@dataclass(frozen=True)
class Prediction:
    """What was expected after each of a track's k samples, at each of H horizons."""

    position: Floats  # (k, H, 3)
    covariance: Floats  # (k, H, 3, 3)
    method: Ints  # (k,) Indexes `catalogue.METHODS`.


def predict_tracks(
    predictor_name: str, tracks: Sequence[Track], ahead: Sequence[float], noise: float, floor: float | None = None
) -> Work[list[Prediction]]:
    """`ahead` is in seconds, and `noise` is the standard deviation along each axis, in metres."""
    counts = [len(track.time) for track in tracks]
    starts = np.cumsum(counts) - counts
    pieces = np.concatenate([start + np.array([*_pieces(t.time)]) for start, t in zip(starts, tracks, strict=True)])
    time, position = np.concatenate([t.time for t in tracks]), np.concatenate([t.position for t in tracks])
    variance = np.concatenate([_variance(track, noise) for track in tracks])
    expected, covariance = np.empty((len(time), len(ahead), 3)), np.empty((len(time), len(ahead), 3, 3))
    method, done, total = np.empty(len(time), dtype=int), 0, (pieces[:, 2] - pieces[:, 0]).sum()

    # With the longest first, the pieces that are still running are always the first few.
    pieces = pieces[np.argsort(pieces[:, 0] - pieces[:, 2], kind="stable")]
    for batch in range(0, len(pieces), _AT_ONCE):
        begin, first, end = pieces[batch : batch + _AT_ONCE].T
        predictor = make_predictor(predictor_name, len(begin))
        floors = np.full(len(begin), np.nan if floor is None else floor)
        for step in range(end[0] - begin[0]):
            live = (begin + step < end).nonzero()[0]
            now = begin[live] + step
            predictor.observe(live, time[now], position[now], variance[now, None, None] * IDENTITY, floors[live])
            done += len(live)
            wanted = now >= first[live]
            live, now = live[wanted], now[wanted]
            forecast = predictor.forecast(live, time[now, None] + ahead)
            expected[now], covariance[now], method[now] = forecast.position, forecast.covariance, predictor.method(live)
            yield done / total
    parts = (np.split(values, starts[1:]) for values in (expected, covariance, method))
    return [Prediction(*part) for part in zip(*parts, strict=True)]


def _pieces(time: Floats) -> Iterator[tuple[int, int, int]]:
    """The samples at which each piece's run-up begins, and at which it begins and ends. Later samples move none."""
    first = 0
    while first < len(time):
        begin = min(max(first - RUN_UP[0], 0), int(time.searchsorted(time[first] - RUN_UP[1])))
        end = max(min(first + PIECE[0], len(time)), int(time.searchsorted(time[first] + PIECE[1])))
        yield begin, first, end
        first = end


def _variance(track: Track, noise: float) -> Floats:
    """(k,) The stated variance or, where the samples so far clearly jitter more, theirs.

    Successive changes of velocity oppose each other under noise, and agree or are unrelated under real motion. So
    the mean of their products shows the noise, and is not raised by turns, bounces or kicks.
    """
    variance = np.full(len(track.time), noise**2)
    if len(variance) < 4:
        return variance
    rate = 1 / np.maximum(np.diff(track.time), 1e-6)
    change = np.diff(np.diff(track.position, axis=0) * rate[:, None], axis=0)
    per_unit_variance = 3 * rate[1:-1] * (rate[:-2] + 2 * rate[1:-1] + rate[2:])
    evidence = -dot(change[:-1], change[1:]) / per_unit_variance
    count = np.arange(1, len(evidence) + 1)
    limit = _GLITCH * np.exp(np.log(np.abs(evidence) + LEAST_NOISE**2).cumsum() / count)
    shown = evidence.clip(-limit, limit).cumsum() / (count + _NOISE_PRIOR)
    variance[3:] = np.where(shown > _TRUSTED_RATIO * noise**2, shown, noise**2)
    return variance
