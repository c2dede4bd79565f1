"""A look that must land on time: the head sets off early, and the eyes make the last of the way."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import THOUGHT, TICK
from ...basics.geometry import (
    TINY,
    angle_between,
    clamp,
    from_spherical,
    length,
    minimum_jerk,
    rotate,
    stacked,
    to_spherical,
    unrotate,
)
from .head import turning_time
from .saccade import saccade_ticks

# A smaller turn is left to the eyes.
_EYES_ALONE_RADIANS = np.radians(30.0)
# In a larger one they wait this far short of the target until the head is near.
_LAST_SACCADE_RADIANS = np.radians(18.0)
_HEAD_NEAR_RADIANS = np.radians(6.0)
# Past this the feet must step round.
_OVER_THE_SHOULDER_RADIANS = np.radians(100)
_STEPPING_SECONDS = 0.7
# For a head with no eyes.
_TURN_BASE_SECONDS = 0.28
_TURN_SECONDS_PER_RADIAN = 0.3
# Of the turn's time, by which it has all but arrived.
_ARRIVAL_SHARE = 0.86
_HEAD_LAG_SECONDS = 0.125
_LAST_TURN_RADIANS = np.radians(45.0)
_ARRIVED_RADIANS = np.radians(7.0)


@dataclass(frozen=True)
class Viewer:
    eye: Floats
    line: Floats  # Of the eyes, or of a head that has none.
    head: Floats  # The way that it faces.
    hips: Floats  # (3, 3)


@dataclass(frozen=True)
class Look:
    point: Floats
    lead: Floats  # See `Direction`.
    face: float
    step: int


class TimedLook:
    """One agent's. `point` is where the target now is."""

    def __init__(self, has_eyes: bool) -> None:
        self._has_eyes, self._count = has_eyes, 0
        self._began, self._deadline, self._frame = 0.0, 0.0, np.eye(3)
        self._start: Floats = np.zeros(2)
        self._waiting: Floats = np.zeros(2)  # Where the eyes wait, as a turn from the target.
        self._waits_until = -np.inf

    def seconds(self, point: Floats, viewer: Viewer) -> float:
        """That it would take."""
        offset = point - viewer.eye
        turn = float(length(_angles(viewer.hips, offset) - _angles(viewer.hips, viewer.head)))
        stepping = _STEPPING_SECONDS * float(angle_between(viewer.hips[:, 1], offset) > _OVER_THE_SHOULDER_RADIANS)
        if not self._has_eyes:
            return (
                _TURN_BASE_SECONDS + _TURN_SECONDS_PER_RADIAN * turn + stepping
            ) * _ARRIVAL_SHARE + _HEAD_LAG_SECONDS
        if turn < _EYES_ALONE_RADIANS:
            return _saccade_time(float(angle_between(viewer.line, offset)))
        return turning_time(turn, _HEAD_NEAR_RADIANS + _LAST_SACCADE_RADIANS / 2) + stepping

    def start(self, now: float, deadline: float, point: Floats, viewer: Viewer) -> None:
        self._count, self._began, self._deadline = self._count + 1, now, deadline
        self._frame, offset = viewer.hips.copy(), point - viewer.eye
        self._start = _angles(self._frame, viewer.line)
        back = self._start - _angles(self._frame, offset)
        self._waiting = back * clamp(_LAST_SACCADE_RADIANS / (length(back) + TINY), 0.0, 1.0)
        is_far = angle_between(viewer.head, offset) >= _EYES_ALONE_RADIANS
        self._waits_until = deadline - _saccade_time(float(length(self._waiting))) if is_far else -np.inf

    def has_landed(self, now: float, point: Floats, viewer: Viewer) -> bool:
        return bool(now >= self._deadline and angle_between(viewer.line, point - viewer.eye) < _ARRIVED_RADIANS)

    def update(self, now: float, point: Floats, face: float, viewer: Viewer) -> Look:
        """`face` is the radius of the face that it looks at, or 0."""
        offset = point - viewer.eye
        angles = self._on_the_way(now, offset)
        if angles is None:
            return Look(point, np.zeros(3), face * (now > self._deadline), 2 * self._count)
        for_now = viewer.eye + rotate(self._frame, from_spherical(*angles)) * length(offset)
        if self._has_eyes:
            return Look(for_now, point - for_now, 0.0, 2 * self._count - 1)
        return Look(point, for_now - point, 0.0, 2 * self._count)

    def _on_the_way(self, now: float, offset: Floats) -> Floats | None:
        """The azimuth and elevation at which to look for now; None for the target itself."""
        if self._has_eyes:
            return _angles(self._frame, offset) + self._waiting if now + THOUGHT / 2 < self._waits_until else None
        turn, age = _angles(self._frame, offset) - self._start, now - self._began
        arrival = max(self._deadline - _HEAD_LAG_SECONDS - self._began, _TURN_BASE_SECONDS * _ARRIVAL_SHARE)
        # One slow turn would creep through its last degrees, and have no frame on which it is seen to arrive.
        last = turn * min(_LAST_TURN_RADIANS / (float(length(turn)) + TINY), 1.0)
        last_time = min(_TURN_BASE_SECONDS + _TURN_SECONDS_PER_RADIAN * float(length(last)), arrival / _ARRIVAL_SHARE)
        phases = np.array([age / arrival, (age - arrival) / last_time + _ARRIVAL_SHARE])
        if phases.min() >= 1:
            return None
        return self._start + minimum_jerk(clamp(phases, 0.0, 1.0)) @ np.array([turn - last, last])


def _angles(frame: Floats, way: Floats) -> Floats:
    """Azimuth and elevation. In the hips' frame no turn goes round by the back."""
    return stacked(*to_spherical(unrotate(frame, way[None]))[:2])[0]


def _saccade_time(amplitude: float) -> float:
    return saccade_ticks(amplitude) * TICK
