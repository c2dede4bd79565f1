"""Recorded tracks: reading them, and predicting along them from each sample and the earlier ones only."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.geometry import IDENTITY, dot
from ..basics.tables import Table, read_table
from ..perception.prediction.forecast import Predictor

ONLY_TRACK = "1"  # The name of the track in a file that has no such column.
FARTHEST = 1e8  # m
LATEST = 1e11  # s; Unix time fits, unless it is in milliseconds.

_UNITS = {"t": "s", "x": "m", "y": "m", "z": "m"}
_TRUSTED_RATIO = 2.0  # The stated variance holds until the samples show more than this multiple of it.
_NOISE_PRIOR = 4  # Samples' worth of trust in the stated noise.


@dataclass(frozen=True)
class Track:
    name: str
    time: Floats  # (k,) Seconds, strictly ascending.
    position: Floats  # (k, 3) Metres, z up.


@dataclass(frozen=True)
class TrackFile:
    tracks: list[Track]  # In order of first appearance.
    sample_of_row: Ints  # Each row's place among the samples of all tracks, laid end to end.


@dataclass(frozen=True)
class Prediction:
    """What was expected after each of a track's k samples, at each of H horizons."""

    position: Floats  # (k, H, 3)
    covariance: Floats  # (k, H, 3, 3)
    method: Ints  # (k,) Indexes `catalogue.METHODS`.


def read_tracks(path: Path) -> list[Track]:
    """The tracks of a CSV file with the columns t, x, y, z and, optionally, track."""
    return read_track_file(path).tracks


def read_track_file(path: Path) -> TrackFile:
    """The tracks, and which of their samples each row holds. A row that repeats the one before is the same sample."""
    table = read_table(path, list(_UNITS), ["track"], optional=["track"], units=_UNITS)
    time, position = table.numbers["t"], np.stack([table.numbers[axis] for axis in "xyz"], axis=1)
    table.refuse(np.abs(time) > LATEST, f"t is beyond {LATEST:g}. Give it in seconds.")
    table.refuse(np.abs(position).max(axis=1) > FARTHEST, f"the position is beyond {FARTHEST:g}. Give it in metres.")
    tracks, sample_of_row, samples = [], np.empty(len(time), dtype=int), 0
    for name, rows in _rows_by_track(table).items():
        is_new = _new_samples(table, rows, position)
        sample_of_row[rows] = samples + is_new.cumsum() - 1
        samples += is_new.sum()
        tracks.append(Track(name, time[rows[is_new]], position[rows[is_new]]))
    return TrackFile(tracks, sample_of_row)


def _rows_by_track(table: Table) -> dict[str, Ints]:
    names = table.texts.get("track", [])
    if not any(names):
        return {ONLY_TRACK: np.arange(len(table.lines))}
    rows: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        if not name:
            raise table.error(row, "track is empty. Name the track on every row, or on none.")
        rows.setdefault(name, []).append(row)
    return {name: np.array(members) for name, members in rows.items()}


def _new_samples(table: Table, rows: Ints, position: Floats) -> Ints:
    """Which of one track's rows move on in time. Refuses any other that is not an exact repeat."""
    time = table.numbers["t"][rows]
    step = np.diff(time)
    wrong = (step < 0) | ((step == 0) & np.diff(position[rows], axis=0).any(axis=1))
    if wrong.any():
        last = wrong.argmax()
        fault = "time runs backwards" if step[last] < 0 else "the track is in two places at one time"
        cause = f"{fault}: t is {time[last + 1]}, and was {time[last]} on line {table.lines[rows[last]]}."
        raise table.error(rows[last + 1], f"{cause} Sort the rows by time, and name each object in a 'track' column.")
    return np.concatenate([[True], step > 0])


def predict_tracks(
    predictor: Predictor, tracks: Sequence[Track], ahead: Sequence[float], noise: float, floor: float | None = None
) -> list[Prediction]:
    """Run a fresh predictor with a slot for each track. `ahead` is in seconds, and `noise` in metres on each axis."""
    counts = np.array([len(track.time) for track in tracks])
    starts = counts.cumsum() - counts
    time, position = np.concatenate([t.time for t in tracks]), np.concatenate([t.position for t in tracks])
    variance = np.concatenate([_variance(track, noise) for track in tracks])
    floors = np.full(len(tracks), np.nan if floor is None else floor)
    expected, covariance = np.empty((len(time), len(ahead), 3)), np.empty((len(time), len(ahead), 3, 3))
    method = np.empty(len(time), dtype=int)
    live = np.arange(len(tracks))
    for step in range(counts.max()):
        live = live[counts[live] > step]
        now = starts[live] + step
        predictor.observe(live, time[now], position[now], variance[now, None, None] * IDENTITY, floors[live])
        forecast = predictor.forecast(live, time[now, None] + np.asarray(ahead))
        expected[now], covariance[now], method[now] = forecast.position, forecast.covariance, predictor.method(live)
    parts = (np.split(values, starts[1:]) for values in (expected, covariance, method))
    return [Prediction(*part) for part in zip(*parts, strict=True)]


def _variance(track: Track, noise: float) -> Floats:
    """(k,) The stated variance or, where the samples so far clearly jitter more, theirs.

    Successive changes of velocity oppose each other under noise, and agree or are unrelated under real motion. So
    the mean of their products shows the noise, and is not raised by turns, bounces or kicks.
    """
    variance = np.full(len(track.time), noise**2)
    rate = 1 / np.maximum(np.diff(track.time), 1e-6)
    change = np.diff(np.diff(track.position, axis=0) * rate[:, None], axis=0)
    per_unit_variance = 3 * rate[1:-1] * (rate[:-2] + 2 * rate[1:-1] + rate[2:])
    evidence = -dot(change[:-1], change[1:]) / per_unit_variance
    shown = evidence.cumsum() / (np.arange(len(evidence)) + _NOISE_PRIOR)
    variance[3:] = np.where(shown > _TRUSTED_RATIO * noise**2, shown, noise**2)
    return variance
