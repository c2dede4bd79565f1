"""Standing alive: breathing, drifting, and now and then shifting the weight to the other leg.

Lengths and times are in the body's own units, and angles in degrees.
"""

import numpy as np

from ...basics import noise
from ...basics.arrays import Floats, Ints
from ...basics.springs import Spring
from ..body.controls import BEND, CHANNELS, HAND, PELVIS, TURN

# Each channel that drifts, with its standard deviation.
_DRIFTS = (
    (PELVIS[0], 0.004),
    (PELVIS[1], 0.008),
    (TURN[0], 1.3),
    (TURN[2], 0.5),
    (BEND[0], 1.1),
    (BEND[1], 0.7),
    (HAND[0, 1], 0.014),
    (HAND[1, 1], 0.014),
)
# A drift is a sum of waves whose periods, in these ranges, share no rhythm. Slower ones are larger.
_WAVE_PERIODS = np.array([[2.6, 3.9], [5.3, 8.4], [11.0, 19.0]])
_WAVE_SIZES = np.array([0.35, 0.75, 1.14])
_BREATH_PERIODS = (3.3, 4.7)
_BREATH = ((BEND[2], -0.9), (HAND[0, 0], -0.006), (HAND[1, 0], 0.006))
# With the weight on the right leg: the hip juts and rises, the shoulders tilt against it, and that hand makes room.
_WEIGHT = ((PELVIS[0], 0.026), (TURN[1], -3.4), (TURN[0], 2.0), (BEND[1], 5.2), (HAND[0, 0], 0.025), (HAND[1, 0], 0.05))
# At ease the hips are ahead of the ankles, and the back is a little round.
_SLOUCH = ((PELVIS[1], 0.03), (TURN[2], -1.5), (BEND[2], 3.5))
_FIRST_SHIFT_TIME_RANGE = (1.5, 16.0)
_SHIFT_WAIT_RANGE = (12.0, 44.0)
_SHIFT_SHARE_RANGE = (0.45, 1.0)
_SHIFT_HALF_LIFE = 0.524


def _row(*amounts: tuple[int, float]) -> Floats:
    row = np.zeros(CHANNELS)
    for channel, amount in amounts:
        row[channel] = amount
    return row


# From each drift, the breath, the weight and the slouch to the controls.
_EFFECTS = np.array([*(_row(drift) for drift in _DRIFTS), _row(*_BREATH), _row(*_WEIGHT), _row(*_SLOUCH)])


class Idle:
    def __init__(self, keys: Ints, step: Floats) -> None:
        self._keys, self._step = keys, step
        shape = (len(keys), len(_DRIFTS) + 1, len(_WAVE_SIZES))
        phase, share = (
            noise.uniform(keys, name, 0, shape[1] * shape[2]).reshape(shape) for name in ("phase", "period")
        )
        period = _WAVE_PERIODS[:, 0] + share * np.ptp(_WAVE_PERIODS, axis=1)
        period[:, -1] = np.interp(share[:, -1, :1], (0, 1), _BREATH_PERIODS)
        self._phase, self._frequency = 2 * np.pi * phase, 2 * np.pi / period
        self._sizes = np.array([*[_WAVE_SIZES] * len(_DRIFTS), [1.0, 0.0, 0.0]])
        side, size, wait = noise.uniform(keys, "first weight", 0, 3).T
        self._leg = np.sign(side - 0.5) * size
        self._weight = Spring(np.column_stack([self._leg, np.ones(len(keys))]), half_life=_SHIFT_HALF_LIFE)
        self._shifts = np.zeros(len(keys), int)
        self._next_shift = np.interp(wait**2, (0, 1), _FIRST_SHIFT_TIME_RANGE)

    def motion(self, now: Floats, planted: Floats) -> Floats:
        """(A, CHANNELS) What full liveliness adds. The weight rests on one leg only as far as it is `planted` (A,)."""
        (rows,) = (now >= self._next_shift).nonzero()
        if len(rows):
            size, wait = noise.uniform(self._keys[rows], "weight", self._shifts[rows], 2).T
            self._leg[rows] = -np.sign(self._leg[rows]) * np.interp(size, (0, 1), _SHIFT_SHARE_RANGE)
            self._next_shift[rows] += np.interp(wait, (0, 1), _SHIFT_WAIT_RANGE)
            self._shifts[rows] += 1
        waves = (np.sin(self._phase + self._frequency * now[:, None, None]) * self._sizes).sum(axis=-1)
        weight = self._weight.follow(np.column_stack([self._leg * planted, planted]), self._step[:, None])
        return np.column_stack([waves, weight]) @ _EFFECTS
