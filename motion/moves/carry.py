"""Having a thing in the hands: drawing it in, keeping it, and letting it go."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.geometry import rotate, unrotate
from ..body.arms import PALM_DEPTH
from ..body.controls import CARRY, GRIP, HOLD, PROPPED
from ..body.limbs import palm_centres
from ..body.parts import ARMS, Part, mask_of
from ..body.skeleton import HANDS, SIDES, UPPER_ARMS, Body, Joint, Pose
from ..control.control_rig import ControlRig, act
from ..poses.hands import BEFORE_FACE
from ..requests.kinds import Movement
from .reach import Reach

_CLOSING_SECONDS = 0.15
_GATHERING_SECONDS = 0.45
_LIFTING_SECONDS = 1.2
_PARTING_SECONDS = 0.35
_LIFTED = (0.0, 0.98, -0.38)  # Far enough out to pass the knees.
# A held thing's middle is at least this many arm lengths, and its own radius, in front of the shoulders.
_CHEST_DEPTH = 0.27
# For this long after it lets go, it takes no notice of what it may still feel.
_NUMB_SECONDS = 0.1


class Carry:
    def __init__(self, body: Body, rig: ControlRig, reach: Reach) -> None:
        agents = len(rig.step)
        self._body, self._rig, self._reach = body, rig, reach
        self.radius = np.zeros(agents)
        self.release = np.full((agents, 3), np.nan)  # The velocity of what it last let go.
        self._let_go_at = np.full(agents, -np.inf)

    def feel(self, held: Ints, pose: Pose) -> None:
        """Answer to what has come into the hands, or has slipped out. `held` (A,) is a stimulus, or -1."""
        rig = self._rig
        holding, free = rig.has_hold, rig.now > self._let_go_at + _NUMB_SECONDS
        self.release[free] = np.nan
        act(lambda rows: self._gather(rows, pose), (held >= 0) & ~holding & free)
        act(self._part, (held < 0) & holding)

    def held_at(self, rows: Ints, pose: Pose, hands: Bools) -> Floats:
        """(n, 3) Where it feels the middle of the thing to be, against `hands` (n, 2)."""
        body = self._body
        depth = (self.radius + PALM_DEPTH * body.size)[:, None, None]
        centres = palm_centres(body, pose) + rotate(pose.rotation[:, HANDS], body.palm) * depth
        return (centres[rows] * hands[..., None]).sum(axis=1) / hands.sum(axis=1, keepdims=True)

    def let_go(self, rows: Ints, velocity: Floats, lingers: float = 0.0) -> None:
        """The hands keep their shape for the time that it `lingers`, as they follow through."""
        self.release[rows], self._let_go_at[rows] = velocity, self._rig.now[rows]
        self._rig.move(rows).key(GRIP, (0.08, 0.0))
        self._part(rows, lingers)

    def take_in_one_hand(self, rows: Ints, side: Floats) -> None:
        """The hand on that `side` (n,) keeps the thing, and the other leaves it."""
        self._rig.holding[rows] = side[:, None] == SIDES
        self._rig.move(rows).key(HOLD, (_PARTING_SECONDS, 0.0))

    def _gather(self, rows: Ints, pose: Pose) -> None:
        rig, reach = self._rig, self._reach
        self.radius[rows] = reach.aim.radius[rows]
        # A thing that is large enough for two hands gets both, whichever caught it.
        hands = reach.hands[rows] | reach.hands_for(np.zeros(len(self.radius)), self.radius)[rows].all(
            axis=1, keepdims=True
        )
        rig.holding[rows] = hands | ~hands.any(axis=1, keepdims=True)
        lifting = rig.claims.running(Movement.HANDLE)[rows]
        time = np.where(lifting, _LIFTING_SECONDS, _GATHERING_SECONDS)
        caught_at = self.held_at(rows, pose, reach.hands[rows] | ~reach.hands[rows].any(axis=1, keepdims=True))
        reach.withdraw(rows, duration=time)
        move, build = rig.move(rows), select(rig.build, rows)
        move.key(HOLD, (_CLOSING_SECONDS, rig.has_hold_with_both[rows, None]))
        move.key(PROPPED, (2 * _CLOSING_SECONDS, move.value(PROPPED[:, 0]) * ~rig.holding[rows]))
        carry = rig.rest.carry[rows]
        carry[:, 1] = np.maximum(carry[:, 1], _CHEST_DEPTH + self.radius[rows] / (build.arm * build.scale))
        # In a dive the ball stays before the face until it gets up, or the lower elbow would take the landing.
        carry = np.where(rig.claims.running(Movement.DIVE)[rows, None], BEFORE_FACE, carry)
        start = unrotate(pose.rotation[rows, Joint.CHEST], caught_at - pose.position[rows][:, UPPER_ARMS].mean(axis=1))
        start /= (build.arm * build.scale)[:, None]
        # A thing that it lifts hangs from straight arms until the back is nearly up.
        hanging = (time / 2, np.where(lifting[:, None], _LIFTED, (start + carry) / 2))
        rig.curves.restart(rows, CARRY, start, 0 * start, _CLOSING_SECONDS)
        move.key(CARRY, hanging, (time, carry))
        rig.claims.end(rows, Movement.HANDLE)
        rig.claims.end(rows, Movement.REACH, mask_of(Part.ARM_L, Part.ARM_R))

    def _part(self, rows: Ints, lingers: float = 0.0) -> None:
        rig, move = self._rig, self._rig.move(rows)
        move.key(HOLD, (lingers, move.value(HOLD)), (lingers + _PARTING_SECONDS, 0.0))
        rig.holding[rows] = False
        idle = np.zeros(rig.claims.owner.shape, bool)
        idle[rows, ARMS] = rig.claims.owner[rows, ARMS] == Movement.NONE
        rig.settle(idle)
