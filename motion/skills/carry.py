"""Having a thing in the hands: drawing it in, keeping it, and letting it go."""

import numpy as np

from ...basics.arrays import Floats, Ints, select
from ..body.control_rig import ControlRig, act
from ..body.controls import CARRY, GRIP, HOLD
from ..body.parts import ARMS, Part, mask_of
from ..body.scheduler import Skill
from ..poses.hands import BEFORE_FACE
from ..poses.stances import STANCES
from .reach import Reach

_GATHERING_TIME, _LIFTING_TIME, _PARTING_TIME = 0.4, 0.9, 0.35
# A held thing's middle is at least this many arm lengths, and its own radius, in front of the shoulders.
_CHEST_DEPTH = 0.27
# For this long after it lets go, it takes no notice of what it may still feel.
_NUMB_TIME = 0.1


class Carry:
    def __init__(self, rig: ControlRig, reach: Reach) -> None:
        agents = len(rig.step)
        self._rig, self._reach = rig, reach
        self.radius = np.zeros(agents)
        self.release = np.full((agents, 3), np.nan)  # The velocity of what it last let go.
        self._let_go_at = np.full(agents, -np.inf)

    def feel(self, held: Ints) -> None:
        """Answer to what has come into the hands, or has slipped out. `held` (A,) is a stimulus, or -1."""
        rig = self._rig
        holding, free = rig.has_hold, rig.now > self._let_go_at + _NUMB_TIME
        self.release[free] = np.nan
        act(self._gather, (held >= 0) & ~holding & free)
        act(self._part, (held < 0) & holding)

    def let_go(self, rows: Ints, velocity: Floats, lingers: float = 0.0) -> None:
        """The hands keep their shape for the time that it `lingers`, as they follow through."""
        self.release[rows], self._let_go_at[rows] = velocity, self._rig.now[rows]
        self._rig.move(rows).key(GRIP, (0.08, 0.0))
        self._part(rows, lingers)

    def _gather(self, rows: Ints) -> None:
        rig, reach = self._rig, self._reach
        self.radius[rows] = reach.aim.radius[rows]
        # A thing that is large enough for two hands gets both, whichever caught it.
        hands = reach.hands[rows] | reach.hands_for(np.zeros(len(self.radius)), self.radius)[rows].all(
            axis=1, keepdims=True
        )
        rig.holding[rows] = hands | ~hands.any(axis=1, keepdims=True)
        lifting = rig.scheduler.running(Skill.HANDLE)[rows]
        time = np.where(lifting, _LIFTING_TIME, _GATHERING_TIME)
        reach.withdraw(rows, duration=time)
        move, build = rig.move(rows), select(rig.build, rows)
        move.key(HOLD, (0.8 * time, rig.has_hold_with_both[rows, None]))
        carry = STANCES.carry[rig.stance[rows]]
        carry[:, 1] = np.maximum(carry[:, 1], _CHEST_DEPTH + self.radius[rows] / (build.arm * build.scale))
        # In a dive the ball stays before the face until it gets up, or the lower elbow would take the landing.
        move.key(CARRY, (0.01, np.where(rig.scheduler.running(Skill.DIVE)[rows, None], BEFORE_FACE, carry)))
        rig.scheduler.end(rows, Skill.HANDLE)
        rig.scheduler.end(rows, Skill.REACH, mask_of(Part.ARM_L, Part.ARM_R))

    def _part(self, rows: Ints, lingers: float = 0.0) -> None:
        rig, move = self._rig, self._rig.move(rows)
        move.key(HOLD, (lingers, move.value(HOLD)), (lingers + _PARTING_TIME, 0.0))
        rig.holding[rows] = False
        idle = np.zeros(rig.scheduler.owner.shape, bool)
        idle[rows, ARMS] = rig.scheduler.owner[rows, ARMS] == Skill.NONE
        rig.settle(idle)
