"""Picking up and putting down, from where it stands. Points are in the world, in metres."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import DECISION
from ...basics.geometry import UP, clamp, direction_of, length, turned_by, unit
from ..body.controls import HAND, HOLD, columns
from ..body.parts import UPPER_BODY
from ..body.skeleton import SIDES
from ..control.claims import Rank
from ..control.control_rig import ControlRig, act
from ..poses.hands import RAISED_HAND
from ..poses.key_pose import both
from .carry import Carry
from .reach import Reach

# By the height of the thing: how far from it to stand, and how long it takes to get the hands there.
_HEIGHTS, _DISTANCES, _TIMES = (0.15, 0.8, 1.4, 2.0), (0.45, 0.52, 0.45, 0.25), (1.1, 0.8, 0.7, 0.85)
# How long before they arrive the hands are ready to close, and how long they then feel about.
_CLOSING, _PATIENCE = 0.15, 0.9
# For a beat: how early they may close, and the least share of its usual time that it takes.
_CLOSING_ON_TIME, _HURRY = 0.02, 0.65
# It holds a thing still for this long before it lets go, and for that long to set it on a beat's mark.
_STILLING, _PLACING = 0.15, 0.3
_LEAST_DUE, _RAISING_SHARE = 0.04, 0.5
_CLEARANCE = 0.01
_INWARD, _SIDE_GRIP_HEIGHTS = np.radians(68), (0.25, 0.55)
# Over a table it leans by up to so many degrees.
_DEEPEST_LEAN = 72.0
# The share of its reach at which it takes a thing: at first, and after groping for so long.
_STRAIGHT_ARMS, _BENT_ARMS, _GROPING_TIME = 0.98, 0.6, 0.35


class Handling:
    def __init__(self, rig: ControlRig, reach: Reach, carry: Carry) -> None:
        self._rig, self._reach, self._carry = rig, reach, carry
        self._arrives = np.full(len(rig.step), np.inf)  # In the body's own time.
        self._is_timed = np.zeros(len(rig.step), bool)

    @property
    def committed(self) -> Bools:
        return self._rig.claims.running(Rank.HANDLE)

    @property
    def closing(self) -> Bools:
        return self.committed & (self._rig.now > self._arrives - np.where(self._is_timed, _CLOSING_ON_TIME, _CLOSING))

    @property
    def gave_up(self) -> Bools:
        return self.committed & (self._rig.now > self._arrives + _PATIENCE)

    def distance_for(self, point: Floats, radius: Floats) -> Floats:
        """(A,) How far from `point` it is best to stand."""
        scale = self._rig.build.scale
        distance = np.interp(point[:, 2] / scale - self._rig.root.origin[:, 2], _HEIGHTS, _DISTANCES)
        return np.maximum(distance * scale, radius + 0.27 * scale)

    def duration(self, point: Floats, lets_go: bool) -> Floats:
        """(A,) The seconds that it likes to take to close its hands at `point`, or to let go there."""
        build = self._rig.build
        height = point[:, 2] / build.scale - self._rig.root.origin[:, 2]
        return (np.interp(height, _HEIGHTS, _TIMES) + _PLACING * lets_go) * build.tempo

    def can_reach(self, point: Floats, crouches: Bools) -> Bools:
        rows = np.arange(len(point))
        target = self._rig.local(rows, point)
        short = self._reach.posture(rows, target, np.ones((len(rows), 2), bool), crouches, lean=_DEEPEST_LEAN)[2]
        return (short < 0.04) & (target[:, 1] > 0)

    def pick_up(self, now: float, who: Bools, point: Floats, radius: Floats, crouches: Bools, due: Floats) -> None:
        """The hands close at the time `due` (A,), if it is given and they can; otherwise it is -inf."""
        across = self._rig.local(np.arange(len(who)), point)[:, 0]
        self._bring_hands(now, who, point, radius, self._reach.hands_for(across, radius), crouches, due)

    def put_down(self, now: float, who: Bools, place: Floats, crouches: Bools, due: Floats) -> None:
        """Set what it holds on the surface at `place` (A, 3), and let go at the time `due`."""
        rig, carry = self._rig, self._carry
        starting = who & ~self.committed
        point, due = place + UP * (carry.radius + _CLEARANCE)[:, None], due - _PLACING * rig.build.tempo
        self._bring_hands(now, who, point, carry.radius, rig.holding, crouches, due - DECISION / 2)
        act(
            lambda rows: rig.move(rows).key(HOLD, (self._arrives[rows] - rig.now[rows], 0.0)), starting & self.committed
        )
        (rows,) = (
            who & self.committed & (rig.now > self._arrives + np.where(self._is_timed, _PLACING, _STILLING))
        ).nonzero()
        if len(rows):
            carry.let_go(rows, np.zeros((len(rows), 3)))
            self.stop(rows)

    def stop(self, rows: Ints) -> None:
        self._reach.withdraw(rows, duration=0.7)
        self._rig.claims.end(rows, Rank.HANDLE)
        self._rig.move(rows).key(HOLD, (0.3, self._rig.has_hold_with_both[rows, None]))

    def _bring_hands(
        self, now: float, who: Bools, point: Floats, radius: Floats, hands: Bools, crouches: Bools, due: Floats
    ) -> None:
        rig, reach, build = self._rig, self._reach, self._rig.build
        who = who & rig.claims.available(Rank.HANDLE, UPPER_BODY)
        rows, target = np.flatnonzero(who), rig.local(np.arange(len(who)), point)
        if not len(rows):
            return
        starting = who & ~self.committed
        usual = np.interp(target[:, 2], _HEIGHTS, _TIMES)
        timed = np.maximum(due / build.tempo, rig.now + _HURRY * usual)
        self._arrives[starting] = np.where(np.isfinite(due), timed, rig.now + usual)[starting]
        self._is_timed[starting] = np.isfinite(due)[starting]
        due = np.maximum(self._arrives - rig.now, _LEAST_DUE)
        # Two hands take a thing by its sides, with the fingers pointing at it. One comes down on it if it is low, and
        # otherwise takes it from the side.
        ahead = columns(*direction_of(rig.root.heading).T, 0.0)
        toward = unit(ahead * length(target[:, :2])[:, None] + UP * (target[:, 2:] - 1.1))
        inward = turned_by(ahead, _INWARD * (hands @ SIDES))
        from_above = unit(toward - UP * np.maximum(1.6 - target[:, 2:], 0))
        alone = unit(from_above + (inward - from_above) * np.interp(target[:, 2:], _SIDE_GRIP_HEIGHTS, (0, 1)))
        facing = np.where(hands.all(axis=1, keepdims=True), toward, alone)
        reach.aim_at(now, who, point, now + due * build.tempo, radius, facing, wrap=1.0)
        rig.claim(rows, Rank.HANDLE, UPPER_BODY, np.inf)
        # A hand that went straight from the hip would go through the table's edge.
        for side, shape in enumerate(both(RAISED_HAND).reshape(2, -1)):
            (rising,) = (starting & hands[:, side] & (target[:, 2] > _SIDE_GRIP_HEIGHTS[1])).nonzero()
            if len(rising):
                rig.move(rising).key(HAND[side], (_RAISING_SHARE * due[rising], shape))
        reach.extend(rows, hands[rows], 0.0, 0.9 * due[rows])
        # Hands that have not met the thing on time are short of it, so the body goes further.
        groping = clamp((rig.now - self._arrives)[rows] / _GROPING_TIME, 0.0, 1.0)
        share = _STRAIGHT_ARMS + groping * (_BENT_ARMS - _STRAIGHT_ARMS)
        reach.lean(rows, target[rows], hands[rows], crouches[rows], due[rows], share, _DEEPEST_LEAN)
