"""How predictions are scored: against the clean track, from each track's sixth sample on."""

from collections.abc import Sequence

import numpy as np
from ava_perception.basics.arrays import Floats
from ava_perception.basics.geometry import dot, length
from ava_perception.files.recordings.tracks import Track
from ava_perception.simulation.experiments.track_prediction import Prediction
from prediction_tracks import position_at

AHEAD = (0.2, 0.5)  # s
FIRST_SCORED = 5
_REGION_95 = 7.815  # The 95th percentile of chi-squared with three degrees of freedom.


def _misses(clean: Sequence[Track], seen: Sequence[Track], expected: Sequence[Floats]) -> tuple[Floats, Floats]:
    """The errors (k, H, 3) of all samples of all tracks, and which of them count (k, H)."""
    misses, counted = [], []
    for truth, track, positions in zip(clean, seen, expected, strict=True):
        due = track.time[:, None] + AHEAD
        misses.append(positions - position_at(truth, due))
        counted.append((due <= truth.time[-1]) & (np.arange(len(due)) >= FIRST_SCORED)[:, None])
    return np.concatenate(misses), np.concatenate(counted)


def mean_error(clean: Sequence[Track], seen: Sequence[Track], expected: Sequence[Floats]) -> Floats:
    """(H,) In centimetres, given each track's expected positions (k, H, 3)."""
    misses, counted = _misses(clean, seen, expected)
    return 100 * length(misses).mean(axis=0, where=counted)


def coverage(clean: Sequence[Track], seen: Sequence[Track], predictions: Sequence[Prediction]) -> Floats:
    """(H,) The percentage of forecasts whose 95% region holds the truth."""
    misses, counted = _misses(clean, seen, [prediction.position for prediction in predictions])
    covariance = np.concatenate([prediction.covariance for prediction in predictions])
    distance = dot(misses, np.linalg.solve(covariance, misses[..., None])[..., 0])
    return 100 * (distance < _REGION_95).mean(axis=0, where=counted)
