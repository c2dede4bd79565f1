"""Picking up and putting down, from where it stands. Points are in the world, in metres."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import UP, clamp, direction_of, length, unit
from ..body.control_rig import ControlRig, act
from ..body.controls import HOLD, columns
from ..body.parts import UPPER_BODY
from ..body.scheduler import Skill
from .carry import Carry
from .reach import Reach

# By the height of the thing: how far from it to stand, and how long it takes to get the hands there.
_HEIGHTS, _DISTANCES, _TIMES = (0.15, 0.8, 1.4, 2.0), (0.45, 0.52, 0.45, 0.25), (1.1, 0.8, 0.7, 0.85)
# How long before they arrive the hands are ready to close, and how long they then feel about.
_CLOSING, _PATIENCE = 0.15, 0.9
_STILLING = 0.15  # It holds a thing still for this long before it lets go.
_LEAST_DUE = 0.04
_CLEARANCE = 0.01
# The share of its reach at which it takes a thing: at first, and after groping for so long.
_STRAIGHT_ARMS, _BENT_ARMS, _GROPING_TIME = 0.98, 0.6, 0.35


class Handling:
    def __init__(self, rig: ControlRig, reach: Reach, carry: Carry) -> None:
        self._rig, self._reach, self._carry = rig, reach, carry
        self._arrives = np.full(len(rig.step), np.inf)  # In the body's own time.

    @property
    def committed(self) -> Bools:
        return self._rig.scheduler.running(Skill.HANDLE)

    @property
    def closing(self) -> Bools:
        return self.committed & (self._rig.now > self._arrives - _CLOSING)

    @property
    def gave_up(self) -> Bools:
        return self.committed & (self._rig.now > self._arrives + _PATIENCE)

    def distance_for(self, point: Floats, radius: Floats) -> Floats:
        """(A,) How far from `point` it is best to stand."""
        scale = self._rig.build.scale
        distance = np.interp(point[:, 2] / scale - self._rig.root.origin[:, 2], _HEIGHTS, _DISTANCES)
        return np.maximum(distance * scale, radius + 0.27 * scale)

    def can_reach(self, point: Floats, crouches: Bools) -> Bools:
        rows = np.arange(len(point))
        target = self._rig.local(rows, point)
        short = self._reach.posture(rows, target, np.ones((len(rows), 2), bool), crouches)[2]
        return (short < 0.04) & (target[:, 1] > 0)

    def pick_up(self, now: float, who: Bools, point: Floats, radius: Floats, crouches: Bools) -> None:
        across = self._rig.local(np.arange(len(who)), point)[:, 0]
        self._bring_hands(now, who, point, radius, self._reach.hands_for(across, radius), crouches)

    def put_down(self, now: float, who: Bools, place: Floats, crouches: Bools) -> None:
        """Set what it holds on the surface at `place` (A, 3)."""
        rig, carry = self._rig, self._carry
        starting = who & ~self.committed
        self._bring_hands(
            now, who, place + UP * (carry.radius + _CLEARANCE)[:, None], carry.radius, rig.holding, crouches
        )
        act(
            lambda rows: rig.move(rows).key(HOLD, (self._arrives[rows] - rig.now[rows], 0.0)), starting & self.committed
        )
        (rows,) = (who & self.committed & (rig.now > self._arrives + _STILLING)).nonzero()
        if len(rows):
            carry.let_go(rows, np.zeros((len(rows), 3)))
            self.stop(rows)

    def stop(self, rows: Ints) -> None:
        self._reach.withdraw(rows, duration=0.7)
        self._rig.scheduler.end(rows, Skill.HANDLE)
        self._rig.move(rows).key(HOLD, (0.3, self._rig.has_hold_with_both[rows, None]))

    def _bring_hands(
        self, now: float, who: Bools, point: Floats, radius: Floats, hands: Bools, crouches: Bools
    ) -> None:
        rig, reach, build = self._rig, self._reach, self._rig.build
        who = who & rig.scheduler.available(Skill.HANDLE, UPPER_BODY)
        rows, target = np.flatnonzero(who), rig.local(np.arange(len(who)), point)
        if not len(rows):
            return
        starting = who & ~self.committed
        self._arrives[starting] = (rig.now + np.interp(target[:, 2], _HEIGHTS, _TIMES))[starting]
        due = np.maximum(self._arrives - rig.now, _LEAST_DUE)
        # Two hands take a thing by its sides, with the fingers pointing at it, and one comes down on it.
        ahead = columns(*direction_of(rig.root.heading).T, 0.0)
        toward = unit(ahead * length(target[:, :2])[:, None] + UP * (target[:, 2:] - 1.1))
        facing = np.where(
            hands.all(axis=1, keepdims=True), toward, unit(toward - UP * np.maximum(1.6 - target[:, 2:], 0))
        )
        reach.aim_at(now, who, point, now + due * build.tempo, radius, facing, wrap=1.0)
        rig.claim(rows, Skill.HANDLE, UPPER_BODY, np.inf)
        reach.extend(rows, hands[rows], 0.0, 0.9 * due[rows])
        # Hands that have not met the thing on time are short of it, so the body goes further.
        groping = clamp((rig.now - self._arrives)[rows] / _GROPING_TIME, 0.0, 1.0)
        share = _STRAIGHT_ARMS + groping * (_BENT_ARMS - _STRAIGHT_ARMS)
        reach.lean(rows, target[rows], hands[rows], crouches[rows], due[rows], share)
