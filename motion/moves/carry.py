"""Having things in the hands: drawing them in, keeping them, and letting them go.

Each hand may have its own. "The thing" is then the one that it took last, which is the first to go.
"""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.geometry import rotate, unrotate
from ..body.arms import PALM_DEPTH
from ..body.controls import CARRY, GRIP, HOLD, PROPPED
from ..body.figure import Figure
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
_OPENING_SECONDS = 0.08
_LIFTED = (0.0, 0.98, -0.38)  # Far enough out to pass the knees.
# A held thing's middle is at least this many arm lengths, and its own radius, in front of the shoulders.
_CHEST_DEPTH = 0.27
# For this long after it lets go, it takes no notice of what it may still feel.
_NUMB_SECONDS = 0.1


class Carry:
    def __init__(self, body: Body, figure: Figure, rig: ControlRig, reach: Reach) -> None:
        agents = len(rig.step)
        self._body, self._rig, self._reach = body, rig, reach
        self.things = np.full((agents, 2), -1)  # The stimulus in each hand.
        self.thing = np.full(agents, -1)
        self.radius = np.zeros(agents)
        arm = rig.build.arm * rig.build.scale
        self._chest_depth = np.maximum(_CHEST_DEPTH, figure.front / arm * figure.is_bulky)
        self._other_radius = np.zeros(agents)
        self.is_shared = np.zeros(agents, bool)  # A giver still has a hand on what comes into its own.
        self.release = np.full((agents, 3), np.nan)  # The velocity of what it last let go.
        self._let_go_at, self._last_let_go = np.full(agents, -np.inf), np.full(agents, -1)

    @property
    def hands(self) -> Bools:
        """(A, 2) Those that have the thing."""
        return self._rig.holding & (self.things == self.thing[:, None])

    def feel(self, felt: Ints, pose: Pose) -> None:
        """Answer to what has come into the hands, or has slipped out. `felt` (A, 2) are stimuli, or -1."""
        rig = self._rig
        is_numb = rig.now <= self._let_go_at + _NUMB_SECONDS
        self.release[~is_numb] = np.nan
        if felt.max() < 0 and not rig.holding.any():
            return
        lost = rig.holding & (self.things != felt[:, :1]) & (self.things != felt[:, 1:])
        act(lambda rows: self._part(rows, lost[rows]), lost.any(axis=1))
        is_new = (felt >= 0) & (felt != self.things[:, :1]) & (felt != self.things[:, 1:]) & ~rig.holding
        is_new &= ~(is_numb[:, None] & (felt == self._last_let_go[:, None])) & ~self.is_shared[:, None]
        act(lambda rows: self._gather(rows, np.where(is_new, felt, -1)[rows], pose), is_new.any(axis=1))

    def hands_to_take(self, across: Floats, radius: Floats) -> Bools:
        """(A, 2) As `Reach.hands_for`, of those that are empty or can be spared. None, if they are too few."""
        rig, reach = self._rig, self._reach
        hands = reach.hands_for(across, radius)
        if not rig.holding.any():
            return hands
        needs_both, is_kept_by_both = (
            np.asarray(reach.hands_for(0 * across, one).all(axis=1, keepdims=True)) for one in (radius, self.radius)
        )
        empty = np.where(rig.has_hold_with_both[:, None], hands & ~is_kept_by_both, ~rig.holding)
        return np.where(rig.has_hold[:, None], empty & ~needs_both, hands)

    def choose(self, who: Bools, stimulus: Ints) -> None:
        """Make that the thing, where it is the other that it holds."""
        who = who & (stimulus != self.thing) & (self.things == stimulus[:, None]).any(axis=1)
        self.thing[who] = stimulus[who]
        self.radius[who], self._other_radius[who] = self._other_radius[who], self.radius[who]

    def held_at(self, rows: Ints, pose: Pose, hands: Bools) -> Floats:
        """(n, 3) Where it feels the middle of the thing to be, against `hands` (n, 2)."""
        body = self._body
        depth = (self.radius + PALM_DEPTH * body.size)[:, None, None]
        centres = palm_centres(body, pose) + rotate(pose.rotation[:, HANDS], body.palm) * depth
        return (centres[rows] * hands[..., None]).sum(axis=1) / hands.sum(axis=1, keepdims=True)

    def let_go(self, rows: Ints, velocity: Floats, lingers: float = 0.0) -> None:
        """The hands keep their shape for the time that it `lingers`, as they follow through."""
        self.release[rows], self._let_go_at[rows] = velocity, self._rig.now[rows]
        self._last_let_go[rows], hands = self.thing[rows], self.hands[rows]
        for side, opens in enumerate(hands.T):
            if opens.any():
                self._rig.move(rows[opens]).key(GRIP[side], (_OPENING_SECONDS, 0.0))
        self._part(rows, hands, lingers)

    def take_in_one_hand(self, rows: Ints, side: Floats) -> None:
        """The hand on that `side` (n,) keeps the thing, and the other leaves it."""
        self._rig.holding[rows] &= (side[:, None] == SIDES) | self._rig.holds_two[rows, None]
        self.things[~self._rig.holding] = -1
        self._rig.move(rows).key(HOLD, (_PARTING_SECONDS, 0.0))

    def _gather(self, rows: Ints, felt: Ints, pose: Pose) -> None:
        rig, reach, had = self._rig, self._reach, self._rig.holding[rows]
        self._other_radius[rows] = self.radius[rows]
        self.thing[rows], self.radius[rows] = felt.max(axis=1), reach.aim.radius[rows]
        # A thing that is large enough for two hands gets both, whichever caught it.
        hands = reach.hands[rows] | reach.hands_for(np.zeros(len(self.radius)), self.radius)[rows].all(
            axis=1, keepdims=True
        )
        hands = (hands | (felt >= 0) | ~hands.any(axis=1, keepdims=True)) & ~had
        rig.holding[rows], rig.holds_two[rows] = had | hands, had.any(axis=1)
        self.things[rows] = np.where(hands, self.thing[rows, None], self.things[rows])
        lifting = rig.claims.running(Movement.HANDLE)[rows]
        time = np.where(lifting, _LIFTING_SECONDS, _GATHERING_SECONDS)
        caught_at = self.held_at(rows, pose, reach.hands[rows] | ~reach.hands[rows].any(axis=1, keepdims=True))
        reach.withdraw(rows, duration=time)
        move, build = rig.move(rows), select(rig.build, rows)
        move.key(HOLD, (_CLOSING_SECONDS, rig.has_hold_with_both[rows, None]))
        move.key(PROPPED, (2 * _CLOSING_SECONDS, move.value(PROPPED[:, 0]) * ~rig.holding[rows]))
        carry = rig.rest.carry[rows]
        carry[:, 1] = np.maximum(carry[:, 1], self._chest_depth[rows] + self.radius[rows] / (build.arm * build.scale))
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

    def _part(self, rows: Ints, hands: Bools, lingers: float = 0.0) -> None:
        rig, move = self._rig, self._rig.move(rows)
        move.key(HOLD, (lingers, move.value(HOLD)), (lingers + _PARTING_SECONDS, 0.0))
        rig.holding[rows] &= ~hands
        rig.holds_two[rows], self.things[~rig.holding] = False, -1
        left = self.things[rows].max(axis=1)
        turns_to_other = rows[(left >= 0) & (left != self.thing[rows])]
        self.thing[rows], self.radius[turns_to_other] = left, self._other_radius[turns_to_other]
        idle = np.zeros(rig.claims.owner.shape, bool)
        idle[rows, ARMS] = rig.claims.owner[rows, ARMS] == Movement.NONE
        rig.settle(idle)
