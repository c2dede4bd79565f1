"""Standing alive: breathing, drifting, and now and then shifting the weight to the other leg.

Lengths and times are in the body's own units, and angles in degrees.
"""

import cython
import numpy as np

from ...basics import noise
from ...basics.arrays import Floats, Ints
from ..body.controls import BEND, HAND, PELVIS, TURN
from ..body.parts import PARTS

if not cython.compiled:
    from math import sin

    from ...basics.scalars import spring
    from ...basics.vectors import UP, Index, Vec, float_at, put_vec, vec_at
    from ..body.controls import add_three

# What drifts, and last the breath.
_PELVIS_X, _PELVIS_Y, _HIPS_YAW, _HIPS_PITCH, _CHEST_YAW, _CHEST_ROLL, _LEFT_HAND, _RIGHT_HAND, _BREATH = range(9)
# Their standard deviations.
_PELVIS_DRIFT = Vec(0.004, 0.008, 0.0)
_TURN_DRIFT = Vec(1.3, 0.0, 0.5)
_BEND_DRIFT = Vec(1.1, 0.7, 0.0)
_HAND_DRIFT = 0.014
# A drift is a sum of waves whose periods, in these ranges, share no rhythm. Slower ones are larger.
_WAVE_PERIODS = np.array([[2.6, 3.9], [5.3, 8.4], [11.0, 19.0]])
_WAVE_SIZES = Vec(0.35, 0.75, 1.14)
_BREATH_PERIODS = (3.3, 4.7)
_BREATH_BEND = -0.9
_BREATH_HAND = 0.006
# With the weight on the right leg: the hip juts and rises, the shoulders tilt against it, and that hand makes room.
_WEIGHT_PELVIS = Vec(0.026, 0.0, 0.0)
_WEIGHT_TURN = Vec(2.0, -3.4, 0.0)
_WEIGHT_BEND = Vec(0.0, 5.2, 0.0)
_WEIGHT_LEFT_HAND = 0.025
_WEIGHT_RIGHT_HAND = 0.05
# At ease the hips are ahead of the ankles, and the back is a little round.
_SLOUCH_PELVIS = Vec(0.0, 0.03, 0.0)
_SLOUCH_TURN = Vec(0.0, 0.0, -1.5)
_SLOUCH_BEND = Vec(0.0, 0.0, 3.5)
_FIRST_SHIFT_TIME_RANGE = (1.5, 16.0)
_SHIFT_WAIT_RANGE = (12.0, 44.0)
_SHIFT_SHARE_RANGE = (0.45, 1.0)
_SHIFT_HALF_LIFE = 0.524

_PELVIS, _TURN, _BEND, _WRIST_L, _WRIST_R = [int(control[0]) for control in (PELVIS, TURN, BEND, *HAND)]
_LEGS, _SPINE, _ARM_L, _ARM_R = range(PARTS)


class Idle:
    def __init__(self, keys: Ints, step: Floats) -> None:
        self._keys, self._step = keys, step
        shape = (len(keys), _BREATH + 1, len(_WAVE_PERIODS))
        phase = noise.uniform(keys, "phase", 0, shape[1] * shape[2]).reshape(shape)
        share = noise.uniform(keys, "period", 0, shape[1] * shape[2]).reshape(shape)
        period = _WAVE_PERIODS[:, 0] + share * np.ptp(_WAVE_PERIODS, axis=1)
        period[:, _BREATH] = np.interp(share[:, _BREATH, :1], (0, 1), _BREATH_PERIODS)
        self._phase, self._frequency = 2 * np.pi * phase, 2 * np.pi / period
        side, size, wait = noise.uniform(keys, "first weight", 0, 3).T
        self._leg = np.sign(side - 0.5) * size  # How far it means to stand on its right.
        # How far it does, and how far it slouches.
        self._ease, self._ease_rate = np.column_stack([self._leg, np.ones(len(keys))]), np.zeros((len(keys), 2))
        self._shifts = np.zeros(len(keys), int)
        self._next_shift = np.interp(wait * wait, (0, 1), _FIRST_SHIFT_TIME_RANGE)

    def add_to(self, controls: Floats, now: Floats, planted: Floats, free: Floats, played: Floats) -> None:
        """Each part moves as far as it is `free` (A, PARTS), and the body is not `played` (A,) by its clips.

        The weight rests on one leg only as far as it is `planted` (A,).
        """
        phase, frequency, eases, ease_rates = self._phase, self._frequency, self._ease, self._ease_rate
        for row in range(len(now)):
            time = float_at(now, row)
            if time >= float_at(self._next_shift, row):
                self._shift_weight(row)
            goal, step = Vec(float_at(self._leg, row), 1.0, 0.0) * float_at(planted, row), float_at(self._step, row)
            ease, rate = spring(vec_at(eases, row), vec_at(ease_rates, row), goal, step, _SHIFT_HALF_LIFE)
            put_vec(ease, eases, row)
            put_vec(rate, ease_rates, row)
            weight, slouch, own = ease.x, ease.y, 1 - float_at(played, row)
            breath = sin(float_at(phase, row, _BREATH, 0) + float_at(frequency, row, _BREATH, 0) * time)
            if share := own * float_at(free, row, _LEGS):
                x, y = _drift(phase, frequency, row, _PELVIS_X, time), _drift(phase, frequency, row, _PELVIS_Y, time)
                pelvis = Vec(x, y, 0.0).times(_PELVIS_DRIFT) + _WEIGHT_PELVIS * weight + _SLOUCH_PELVIS * slouch
                add_three(pelvis * share, controls, row, _PELVIS)
                x, z = _drift(phase, frequency, row, _HIPS_YAW, time), _drift(phase, frequency, row, _HIPS_PITCH, time)
                turn = Vec(x, 0.0, z).times(_TURN_DRIFT) + _WEIGHT_TURN * weight + _SLOUCH_TURN * slouch
                add_three(turn * share, controls, row, _TURN)
            if share := own * float_at(free, row, _SPINE):
                x, y = _drift(phase, frequency, row, _CHEST_YAW, time), _drift(phase, frequency, row, _CHEST_ROLL, time)
                bend = Vec(x, y, 0.0).times(_BEND_DRIFT) + _WEIGHT_BEND * weight + _SLOUCH_BEND * slouch
                add_three((bend + UP * (_BREATH_BEND * breath)) * share, controls, row, _BEND)
            if share := own * float_at(free, row, _ARM_L):
                x = _WEIGHT_LEFT_HAND * weight - _BREATH_HAND * breath
                y = _drift(phase, frequency, row, _LEFT_HAND, time)
                add_three(Vec(x, _HAND_DRIFT * y, 0.0) * share, controls, row, _WRIST_L)
            if share := own * float_at(free, row, _ARM_R):
                x = _WEIGHT_RIGHT_HAND * weight + _BREATH_HAND * breath
                y = _drift(phase, frequency, row, _RIGHT_HAND, time)
                add_three(Vec(x, _HAND_DRIFT * y, 0.0) * share, controls, row, _WRIST_R)

    def _shift_weight(self, row: Index) -> None:
        size, wait = noise.uniform(self._keys[row, None], "weight", self._shifts[row, None], 2)[0]
        self._leg[row] = -np.sign(self._leg[row]) * np.interp(size, (0, 1), _SHIFT_SHARE_RANGE)
        self._next_shift[row] += np.interp(wait, (0, 1), _SHIFT_WAIT_RANGE)
        self._shifts[row] += 1


@cython.cfunc
def _drift(phase: Floats, frequency: Floats, row: Index, which: Index, time: float) -> float:
    """Its standard deviation is 1."""
    angle = vec_at(phase, row, which) + vec_at(frequency, row, which) * time
    return Vec(sin(angle.x), sin(angle.y), sin(angle.z)).dot(_WAVE_SIZES)
