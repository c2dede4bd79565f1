"""The state that all skills share: the controls' curves, their root, and who owns which part.

The curves hold the stance and the keyed moves. Idling and locomotion are laid over them, until a skill claims the legs:
the root then stops, and the curves take over the body just as it is moving.
"""

from collections.abc import Callable

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, assign, assign_where, columns, select
from ...basics.geometry import dot, limit_length, wrapped
from ..body import controls as control
from ..body.build import Build
from ..body.controls import CHANNELS, Move, Root, reframed
from ..body.curves import Curves
from ..body.parts import ARMS, UPPER_BODY, Part
from ..poses.hands import CARRYING_HAND
from ..poses.key_pose import KeyPose, both, play
from ..poses.stances import STANCES, StancePose
from ..requests.kinds import Movement, Stance
from .claims import Claims

SETTLE_TIME = 0.55
_FEET_SETTLE_TIME = 0.15
_COASTING_TIME = 0.12
_HOLDING_GRIP = 0.45
_HOLDING_ELBOW = -0.1
# From a hip joint out to a hand that hangs clear of the thigh.
_HIP_ROOM = 0.145
_LONGEST_HANG = 0.98
_KEYED_SLACK = 1.0
_FOOT_LOCAL_AT_REST = (0.0, 0.0, -0.9)


def _columns_of(*controls: Ints) -> Ints:
    return np.concatenate([one.ravel() for one in controls])


_TRUNK = _columns_of(control.PELVIS, control.TURN, control.BEND)
_STEPPED = _columns_of(control.FOOT_TARGET, control.FOOT_YAW, control.HEEL)
_LAYERED = _columns_of(_TRUNK, _STEPPED, control.HAND, control.ELBOW_OUT)
_SEATED = _columns_of(control.PELVIS, control.TURN, control.HEEL)
_FOOTING = _columns_of(control.FOOT_GROUND, control.FOOT_SLOPE)
_ONLY_KEYED = _columns_of(
    control.FOOT_TARGET[:, 2],
    control.HEEL,
    control.FOOT_SLACK,
    control.FOOT_YIELDS,
    control.FOOT_UNPLANTED,
    control.KNEELING,
    control.SPLAY,
)


def act(action: Callable[[Ints], object], who: Bools) -> None:
    """Call `action` with the rows of `who`, if there are any."""
    if np.count_nonzero(who):
        action(np.flatnonzero(who))


class ControlRig:
    def __init__(self, build: Build, root: Root) -> None:
        agents = len(build.scale)
        self.build, self.root = build, root
        self.step = build.step
        self.claims = Claims(agents)
        self.stance: Ints = np.zeros(agents, int)
        self.holding = np.zeros((agents, 2), bool)  # The hands that have hold of something.
        self.holds_two = np.zeros(agents, bool)  # Each has a thing of its own.
        self._least_outward = (build.hip + _HIP_ROOM * build.girth - build.shoulder) / build.arm
        self.rest = select(STANCES, self.stance)  # What the parts go back to when no movement has them.
        self.holds_posture = np.zeros(agents, bool)  # That is no stance, and the pelvis stays where it has it.
        self.start(np.ones(agents, bool), Stance.AT_EASE)

    def start(self, who: Bools, stance: Stance) -> None:
        """Before the first tick."""
        rows = np.arange(len(self.stance))
        self.stance[who] = stance
        self.rest = select(STANCES, self.stance)
        self.curves = Curves(self._at_rest(rows))
        self._shown = [(self.curves.value.copy(), select(self.root, rows))] * 2

    @property
    def now(self) -> Floats:
        return self.curves.now

    @property
    def controls(self) -> Floats:
        """(A, CHANNELS) As they were last shown, with all layers."""
        return self._shown[1][0]

    @property
    def legs_keyed(self) -> Bools:
        return self.claims.has_legs

    @property
    def has_hold(self) -> Bools:
        """(A,) With either hand."""
        return self.holding[:, 0] | self.holding[:, 1]

    @property
    def has_hold_with_both(self) -> Bools:
        """(A,) Of one thing."""
        return self.holding[:, 0] & self.holding[:, 1] & ~self.holds_two

    @property
    def pelvis(self) -> Floats:
        """(A, 3) In the world, in metres."""
        controls, root = self._shown[1]
        return root.world(controls[:, control.PELVIS]) * self.build.scale[:, None]

    def local(self, rows: Ints, point: Floats) -> Floats:
        """From points (n, 3) in the world, in metres, to the controls' frame."""
        return select(self.root, rows).local(point / self.build.scale[rows, None])

    def move(self, rows: Ints, side: Floats | None = None, pace: Floats | float = 1.0) -> Move:
        return Move(self.curves, rows, np.ones(len(rows)) if side is None else side, pace)

    def move_toward(self, rows: Ints, point: Floats) -> tuple[Move, Floats]:
        """A move to the side on which `point` (n, 3) lies in the world, and that point as the move has it."""
        target = self.local(rows, point)
        side = np.where(target[:, 0] < self.curves.value[rows][:, control.FOOT_TARGET[:, 0]].mean(axis=1), -1.0, 1.0)
        return self.move(rows, side), target * columns(side, 1.0, 1.0)

    def remember(self, controls: Floats) -> None:
        root = self.root
        self._shown = [self._shown[1], (controls, Root(root.origin.copy(), root.heading.copy(), root.slope.copy()))]

    def claim(
        self, rows: Ints, movement: Movement, parts: Bools, duration: Floats | float, heading: Floats | None = None
    ) -> None:
        """With the legs, the root turns to `heading` (n,), if given, while the body stays as it is."""
        walking = ~self.legs_keyed[rows]
        granted = self.claims.claim(rows, movement, parts, self.now[rows] + duration)[:, Part.LEGS]
        turn = np.zeros(len(rows)) if heading is None else wrapped(heading - self.root.heading[rows])
        taking = granted & (walking | (np.abs(turn) > 1e-3))
        if taking.any():
            self._take_legs(rows[taking], turn[taking])

    def take_stance(self, who: Bools, stance: Ints | Stance) -> None:
        changing = who & (self.stance != stance)
        if np.count_nonzero(changing):
            self.stance = np.where(changing, stance, self.stance)
            wanted = select(STANCES, self.stance)
            assign_where(self.rest, changing & ~self.holds_posture, wanted)
            self.rest.hand[changing] = wanted.hand[changing]
            self.settle(changing[:, None] & (self.claims.owner == Movement.NONE))

    def hold_posture(self, rows: Ints, posture: StancePose) -> None:
        """Rest so from now on. Whoever asks this also gets the body there."""
        assign(self.rest, rows, posture)
        self.holds_posture[rows] = True

    def leave_posture(self, rows: Ints) -> None:
        assign(self.rest, rows, select(STANCES, self.stance[rows]))
        self.holds_posture[rows] = False

    def play(
        self,
        rows: Ints,
        movement: Movement,
        poses: tuple[KeyPose, ...],
        side: Floats | None = None,
        arms: Bools | None = None,
    ) -> None:
        """A move of the upper body, or its spine and `arms` (n, 2). In a held posture, pelvis and feet take no part."""
        self.claim(rows, movement, UPPER_BODY, poses[-1].time)
        play(self.move(rows, side), poses)
        if len(held := rows[self.holds_posture[rows]]):
            self.move(held).key(_SEATED, (SETTLE_TIME, self._at_rest(held)[:, _SEATED]))
        if arms is not None and not arms.all():
            left_out = np.zeros(self.claims.owner.shape, bool)
            left_out[rows, ARMS] = ~arms
            self.settle(left_out)

    def settle(self, parts: Bools, time: float = SETTLE_TIME) -> None:
        """Ease `parts` (A, PARTS) to the stance."""
        for part, columns_ in _SETTLED_BY_PART.items():
            (rows,) = parts[:, part].nonzero()
            if len(rows):
                self.move(rows).key(columns_, (time, self._at_rest(rows)[:, columns_]))
        (rows,) = parts[:, Part.LEGS].nonzero()
        if len(rows):
            self.move(rows).key(_ONLY_KEYED, (_FEET_SETTLE_TIME, 0.0))

    def move_root(self, rows: Ints, origin: Floats) -> None:
        """Shift the root along the ground to `origin` (n, 2), and level it, while the pelvis stays where it is."""
        old, new = select(self.root, rows), select(self.root, rows)
        new.origin[:, 2] += dot(origin - old.origin[:, :2], old.slope)
        new.origin[:, :2], new.slope[:] = origin, 0.0
        place = reframed(self.curves.value[rows], old, new)[:, control.GROUND]
        self.curves.restart(rows, control.GROUND, place, self.curves.rate[rows][:, control.GROUND], _COASTING_TIME)
        assign(self.root, rows, new)

    def _take_legs(self, rows: Ints, turn: Floats) -> None:
        root = select(self.root, rows)
        root.heading += turn
        before, now = (reframed(controls[rows], select(old, rows), root) for controls, old in self._shown)
        rate = (now - before) / self.step[rows, None]
        self.curves.restart(rows, _LAYERED, now[:, _LAYERED], rate[:, _LAYERED], _COASTING_TIME)
        self.curves.restart(rows, _FOOTING, now[:, _FOOTING], 0 * now[:, _FOOTING], _COASTING_TIME)
        slack = np.full((len(rows), 2), _KEYED_SLACK)
        self.curves.restart(rows, control.FOOT_SLACK[:, 0], slack, 0 * slack, _COASTING_TIME)
        self.move(rows).key(control.FOOT_YIELDS, (2 * _COASTING_TIME, 1.0))
        facing = now[:, control.FACING] - np.degrees(turn)[:, None]
        self.curves.restart(rows, control.FACING, facing, 0 * facing, _COASTING_TIME)
        self.move(rows).key(control.FACING, (SETTLE_TIME, 0.0))
        assign(self.root, rows, root)

    def _at_rest(self, rows: Ints) -> Floats:
        """(n, CHANNELS) The stance, with whatever it is holding."""
        pose, held = select(self.rest, rows), self.holding[rows]
        controls = np.zeros((len(rows), CHANNELS))
        controls[:, control.PELVIS], controls[:, control.TURN], controls[:, control.BEND] = (
            pose.pelvis,
            pose.turn,
            pose.bend,
        )
        hand = pose.hand
        hand[:, 0] = np.maximum(hand[:, 0], self._least_outward[rows] * -hand[:, 2])
        hand[:, :3] = limit_length(hand[:, :3], _LONGEST_HANG)
        hands = np.where(held[..., None], both(CARRYING_HAND).reshape(2, -1), both(hand).reshape(len(rows), 2, -1))
        controls[:, control.HAND], controls[:, control.CARRY] = hands, pose.carry
        controls[:, control.GRIP[:, 0]] = np.where(held, _HOLDING_GRIP, columns(pose.grip))
        controls[:, control.ELBOW_OUT[:, 0]] = np.where(held, _HOLDING_ELBOW, columns(pose.elbow_out))
        controls[:, control.PROPPED[:, 0]], controls[:, control.HEEL[:, 0]] = (
            columns(pose.propped) * ~held,
            columns(pose.heel),
        )
        controls[:, control.FOOT_LOCAL] = _FOOT_LOCAL_AT_REST
        return controls


# The spine's owner also has the height and tilt of the pelvis, so that a body can crouch while it steps.
_SETTLED_BY_PART = {
    Part.SPINE: _TRUNK,
    **{
        part: _columns_of(
            control.HAND[side],
            control.GRIP[side],
            control.ELBOW_OUT[side],
            control.PROPPED[side],
            control.POINTING[side],
            control.FLAT_HAND[side],
            control.LOOSE_HAND[side],
        )
        for side, part in enumerate((Part.ARM_L, Part.ARM_R))
    },
}
