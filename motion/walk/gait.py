"""Footsteps. A foot stays on its footprint, rolling from heel to toe, until it swings to the next.

Pairs are left then right. A foot's phase runs from 0, when it leaves the ground, round one stride to 1.
"""

import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import TICK
from ...basics.geometry import length, rotate, smoothstep, spherical_frame
from ..body.skeleton import SIDES, THIGHS, Body
from .course import Course, direction_of

SWING = 0.39
# An adult's stride takes this long at 1 m/s, and less when faster (Grieve & Gear 1966 give the power law).
_STRIDE_TIME, _STRIDE_POWER, _SLOWEST_STRIDE = 1.14, -0.42, 1.2
# A foot lands this share of a stride ahead of the hips: less than it trails, since the heel rises.
_LEAD = 0.23
_USUAL_STEP, _CLEARANCE, _ADULT_LEG = 0.64, 0.028, 0.86
# Under 2, so that a foot rises before it travels and arrives before it lands.
_ARC_POWER = 1.3
# How far the heel lies behind the ankle, as a share of how far the toe lies ahead.
_HEEL = 0.28
_USUAL_FOOT = 0.225
_TOE_OUT = np.radians(6)
# How near to its place under the hip a foot must be, in metres and radians, for the walker to stand.
_SETTLED, _SETTLED_TURN = 0.06, 0.15
# The foot's pitch in degrees, toe up, round a stride of usual length.
_PITCH_PHASES = (0.0, 0.07, 0.22, 0.36, 0.39, 0.48, 0.72, 0.88, 1.0)
_PITCHES = (-46, -56, -14, 17, 17, 0, 0, -9, -46)
_FLAT = 0.6


def _pitch_table() -> Floats:
    corners = np.interp(np.arange(200) / 200, _PITCH_PHASES, np.radians(_PITCHES))
    window = np.hanning(17)
    return np.convolve(np.tile(corners, 3), window / window.sum(), "same")[200:401]


_PITCH = _pitch_table()


def tempo_of(leg: Floats) -> Floats:
    """Legs swing like pendulums: the time that they take, as a multiple of an adult's, given their length."""
    return np.sqrt(leg / _ADULT_LEG)


class Gait:
    def __init__(self, body: Body, leg: Floats, course: Course, ground: Floats) -> None:
        self._course, self._toe = course, body.toe
        self.ankle_height = ground - body.toe[..., 2].mean(axis=1)  # In the world, with the foot flat.
        self._scale, self._tempo = leg / _ADULT_LEG, course.tempo
        self._width = np.maximum(np.abs(body.rest[:, THIGHS, 0]).mean(axis=1), 0.075 * self._scale)
        # A foot that is long for its leg must roll less, or it would fold the knee up.
        self._suppleness = _USUAL_FOOT / np.maximum(body.toe[..., 1].mean(axis=1) / leg, _USUAL_FOOT)
        self._cycle: Floats = np.full(len(leg), 0.5 - 1e-9)
        self.phase = self._phases()
        self.vigour = np.zeros(len(leg))  # The length of its steps, as a share of the usual.
        self.sway = np.zeros(len(leg))  # From -1 with the weight over the left foot to 1 over the right.
        self._stepping = np.zeros(len(leg))
        self._print, self._yaw = self._footprints(np.zeros((len(leg), 2)))
        self._from_print, self._from_yaw, self._aim = self._print, self._yaw, self._print

    def advance(self) -> None:
        course, tempo = self._course, self._tempo
        pace = course.speed / tempo
        stride_time = tempo * np.minimum(_STRIDE_TIME * np.maximum(pace, 0.01) ** _STRIDE_POWER, _SLOWEST_STRIDE)
        target, yaw = self._footprints((np.maximum(SWING - self.phase, 0.0) + _LEAD) * stride_time[:, None])
        astray = (length(target - self._print) > _SETTLED * self._scale[:, None]) | (
            np.abs(yaw - self._yaw) > _SETTLED_TURN
        )
        cycle = self._cycle + TICK / stride_time
        # It comes to rest only with both feet down, just before the next would lift.
        waits = (np.floor(2 * cycle) > np.floor(2 * self._cycle)) & ~astray.any(axis=1)
        self._cycle = np.where(waits, self._cycle, cycle)
        was_swinging, self.phase = self.phase < SWING, self._phases()
        ease = np.minimum(TICK / (0.15 * tempo), 1.0)
        self._stepping += (~waits - self._stepping) * ease
        bearing = np.cos(2 * np.pi * (self.phase[:, 0] - SWING / 3))
        self.sway += (bearing * self._stepping - self.sway) * np.minimum(2 * ease, 1.0)
        self.vigour += (course.speed * stride_time / (2 * _USUAL_STEP * self._scale) - self.vigour) * ease

        lifting = (self.phase < SWING) & ~was_swinging
        self._from_print = np.where(lifting[..., None], self._print, self._from_print)
        self._from_yaw = np.where(lifting, self._yaw, self._from_yaw)
        share, moving = smoothstep(self.phase / SWING), was_swinging | lifting
        # A step is steered less and less as it goes, so that the foot lands still.
        steered = np.where(lifting, 1.0, (1 - share) * ease[:, None] * 4).clip(max=1.0)
        self._aim = self._aim + (target - self._aim) * steered[..., None]
        swung = self._from_print + (self._aim - self._from_print) * share[..., None]
        self._print = np.where(moving[..., None], swung, self._print)
        self._yaw = np.where(moving, self._from_yaw + (yaw - self._from_yaw) * share, self._yaw)

    def feet(self) -> tuple[Floats, Floats]:
        """Where the ankles are (A, 2, 3), and the feet's rotations (A, 2, 3, 3)."""
        roll = np.minimum(self.vigour, 1.2) * self._suppleness
        pitch = np.interp(self.phase, np.linspace(0, 1, len(_PITCH)), _PITCH) * roll[:, None]
        level, rotation = spherical_frame(self._yaw, 0 * pitch), spherical_frame(self._yaw, pitch)
        # It rolls off its toe and on to its heel, and changes over in the air and while it lies flat.
        on_heel = smoothstep((self.phase / SWING - 0.3) / 0.6) * (self.phase < _FLAT)
        pivot = self._toe + on_heel[..., None] * self._toe * (-1.0, -1 - _HEEL, 0.0)
        arc = (
            np.maximum(np.sin(np.pi * self.phase / SWING) * (self.phase < SWING), 0.0) ** _ARC_POWER
            * self._scale[:, None]
        )
        # The lower of toe and heel clears the ground; in the air they take over from each other gradually.
        tilt, rounding = self._toe[..., 1] * np.sin(pitch), 1e-6 + _CLEARANCE / 2 * arc
        drop = rounding * np.logaddexp(-tilt / rounding, _HEEL * tilt / rounding) + self._toe[..., 2] * (
            1 - np.cos(pitch)
        )
        # In a turn the swinging foot would otherwise cut through the other.
        outward = SIDES * arc * 0.03 * (np.abs(self._course.turn_rate) * self._tempo)[:, None]
        shift = level[..., 0] * outward[..., None] + rotate(level - rotation, pivot)
        return np.dstack([self._print + shift[..., :2], self.ankle_height[:, None] + drop + _CLEARANCE * arc]), rotation

    def _phases(self) -> Floats:
        return (self._cycle[:, None] + (0.0, 0.5)) % 1.0

    def _footprints(self, seconds: Floats) -> tuple[Floats, Floats]:
        """The place (A, 2, 2) and heading (A, 2) of each foot if it stood under its hip after `seconds` (A, 2)."""
        place, heading = self._course.ahead(seconds)
        width = self._width * (1.05 - 0.25 * np.minimum(self.vigour, 1.0))
        sideways = direction_of(heading - np.pi / 2) * (SIDES * width[:, None])[..., None]
        return place + sideways, heading - SIDES * _TOE_OUT
