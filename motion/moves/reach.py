"""Sending the hands to a point in time for it, and leaning or crouching to bring it within their reach."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, columns, select
from ...basics.geometry import FORWARD, clamp, length, smoothstep, unit
from ..body.arms import Aim
from ..body.controls import BEND, GRIP, PELVIS, PROPPED, REACH, TURN
from ..body.figure import Figure, Piece
from ..body.parts import ARMS, PARTS
from ..body.skeleton import SIDES
from ..control.control_rig import ControlRig
from ..requests.kinds import Movement
from ..requests.settings import ReachSettings

UPRIGHT_HEIGHT = 0.9
_FOLLOW_THROUGH_SECONDS = 0.16
_WITHDRAWING_SECONDS = 0.35
_OPEN_HAND_GRIP = 0.08
_GRIP_SECONDS = 0.1
_TIGHTEST_GRIP = 0.8
_LOOSEST_GRIP = 0.25
_GRIP_OPENING_PER_RADIUS = 3  # With the radius as a share of the arm.
# Of the arm: a larger thing takes two hands.
_TWO_HANDED_RADIUS_SHARE = 0.11
# Of the arm: how far across the body the further hand joins in.
_CROSS_BODY_SHARE = 0.75
# A hand that is on its way keeps the job until the thing is this share of the arm across the middle.
_HAND_SWITCH_SHARE = 0.35
_RIGHT_HAND_TIE_BREAK = 1e-3
_USUAL_HAND_SPEED = 4.5
# A hand that rested on something has left it after this share of its reach.
_LIFTING_SHARE = 0.6

# It leans until a thing is within this share of the arm's reach.
_EASY_REACH_SHARE = 0.88
_EFFORTS = np.linspace(0.0, 1.0, 17)
# For a thing on the floor, at the greatest effort. Lengths are for an adult.
_DEEPEST_LEAN_DEGREES = 88.0
_HEAD_ROOM_FACTOR = 1.3  # On its radius.
_DEEPEST_PELVIS_SINK_METRES = 0.5
_FURTHEST_PELVIS_BACK_METRES = 0.2
_COUNTERWEIGHT_METRES = 0.07
# The target's heights between which it goes from leaning to crouching.
_CROUCHING_HEIGHTS_METRES = (0.95, 0.25)
# Those between which it leaves its stance to stand tall.
_TALL_HEIGHTS_METRES = (1.15, 1.85)
# Of a lean, as seen from pelvis to shoulders.
_PELVIS_LEAN_SHARE = 0.58
_SPINE_LEAN_SHARE = 0.72
_SPINE_ALONE_LEVERAGE = 0.78
_BEND_PITCH_SHARE = 0.6  # Of the stance's bend of the spine, which shows as a lean of the whole trunk.
_TRUNK_CHORD_SHARE = 0.95  # A bent trunk is shorter from end to end.
_FORWARD_BIAS_METRES = 0.15  # So that it leans forward for a thing straight above or below its pelvis.
_REACH_TOLERANCE_METRES = 0.01
# With rising effort, the pelvis sinks late and the trunk leans early.
_SINK_EXPONENT = 2.2
_LOW_LEAN_EXTRA_EXPONENT = 0.5
# In a squat the knees go first, and the chest stays up behind the hands.
_SQUAT_SINK_EXPONENT = 0.9
_SQUAT_SPARED_LEAN_DEGREES = 30.0

_LEAN_BASE_SECONDS = 0.14
_LEAN_SECONDS_PER_METRE = 0.42  # Of the pelvis's travel.
_TURN_DEGREES_PER_METRE = 200  # A turn of the pelvis counts as travel.
_UNHURRIED_SECONDS = 0.5
_BACK_LEAD_SHARE = 0.55  # Of the time beyond that.

_TWIST_DEGREES = 30.0
_ONE_HAND_TWIST_SHARE = 0.3
_MOST_SIDEWAYS_TWIST_SHARE = 0.8
_PELVIS_TWIST_SHARE = 0.3
_SPINE_TWIST_SHARE = 0.7


class Reach:
    def __init__(self, rig: ControlRig, settings: ReachSettings, figure: Figure) -> None:
        agents, build = len(rig.step), rig.build
        # A large head would meet the floor first.
        clear = _HEAD_ROOM_FACTOR * figure.head_radius / build.scale - UPRIGHT_HEIGHT + _DEEPEST_PELVIS_SINK_METRES
        spine = figure.at_rest.middle[:, Piece.HEAD, 2] / build.scale - UPRIGHT_HEIGHT
        lowest = np.degrees(np.arccos(clamp(clear / np.maximum(spine, build.trunk), 0.0, 1.0)))
        self._deepest_lean = np.minimum(lowest, _DEEPEST_LEAN_DEGREES)
        self._rig, self._most_lean = rig, np.degrees(settings.torso_lean)
        self._allowed = np.column_stack([settings.hands != "right", settings.hands != "left"])
        self._chooses = settings.hands == "auto"
        self.hand_speed = settings.hand_speed / _USUAL_HAND_SPEED
        point, self._drift = np.zeros((2, agents, 3))
        due, radius, wrap, self.time = np.zeros((4, agents))
        self.aim = Aim(point, due, radius, np.tile(FORWARD, (agents, 1)), wrap)
        self.hands = np.zeros((agents, 2), bool)  # Those that are on their way, or there.

    @property
    def due(self) -> Floats:
        """In each body's own time."""
        return self.aim.due / self._rig.build.tempo

    def advance(self, now: float) -> None:
        self.aim.due = self.time - now
        if np.count_nonzero(self.hands):
            self.aim.point = self.aim.point + self._drift * self._rig.build.seconds[:, None]
            if np.count_nonzero(passed := self.hands.any(axis=1) & (self.due < -_FOLLOW_THROUGH_SECONDS)):
                self.withdraw(np.flatnonzero(passed))

    def aim_at(
        self,
        now: float,
        who: Bools,
        point: Floats,
        time: Floats | float,
        radius: Floats,
        facing: Floats,
        wrap: float = 0.0,
        drift: Floats | float = 0.0,
    ) -> None:
        """In the world, in metres and seconds. `facing` and `wrap` are as in `Aim`; the point moves on at `drift`."""
        aim, each = self.aim, who[:, None]
        aim.point, aim.facing = np.where(each, point, aim.point), np.where(each, facing, aim.facing)
        aim.radius, aim.wrap = np.where(who, radius, aim.radius), np.where(who, wrap, aim.wrap)
        self.time, self._drift = np.where(who, time, self.time), np.where(each, drift, self._drift)
        aim.due = self.time - now

    def hands_for(self, across: Floats, radius: Floats) -> Bools:
        """(A, 2) The hands for a thing of `radius`, in metres, that is so far to the right in the body's units."""
        build = self._rig.build
        claim = (
            across[:, None] * SIDES / build.arm_reach[:, None]
            + _HAND_SWITCH_SHARE * self.hands
            + [0.0, _RIGHT_HAND_TIE_BREAK]
        )
        large = (radius > _TWO_HANDED_RADIUS_SHARE * build.arm_reach * build.scale)[:, None] & (
            claim > -_CROSS_BODY_SHARE
        )
        return np.where(self._chooses[:, None], large | (claim == claim.max(axis=1, keepdims=True)), self._allowed)

    def extend(self, rows: Ints, hands: Bools, start: Floats | float, duration: Floats | float) -> None:
        """Send `hands` (n, 2) to the aim, unless they are on their way, and call any other back."""
        rig, zero = self._rig, np.zeros(len(rows))
        parts = np.zeros((len(rows), PARTS), bool)
        parts[:, ARMS] = hands
        rig.claim(rows, Movement.REACH, parts, self.due[rows] + _FOLLOW_THROUGH_SECONDS + _WITHDRAWING_SECONDS / 2)
        self.withdraw(rows, ~hands)
        for hand, starting in enumerate((hands & ~self.hands[rows]).T):
            if starting.any():
                move, begins = rig.move(rows[starting]), (zero + start)[starting]
                ends = begins + (zero + duration)[starting] / np.minimum(self.hand_speed[rows[starting]], 1.0)
                move.key(REACH[hand], (begins, move.value(REACH[hand]), move.rate(REACH[hand])), (ends, 1.0))
                move.key(GRIP[hand], (ends, _OPEN_HAND_GRIP))
                move.key(PROPPED[hand], (begins + _LIFTING_SHARE * (ends - begins), 0.0))
        self.hands[rows] = hands

    def arrive(self, rows: Ints) -> None:
        """Have both hands at the aim at once, as they may be on the first frame."""
        there = np.ones((len(rows), 2))
        self._rig.curves.restart(rows, REACH[:, 0], there, 0 * there, _GRIP_SECONDS)

    def close_fingers(self, rows: Ints) -> None:
        """Round the thing, as it arrives."""
        build = self._rig.build
        curl = clamp(
            _TIGHTEST_GRIP - _GRIP_OPENING_PER_RADIUS * self.aim.radius / (build.arm_reach * build.scale),
            _LOOSEST_GRIP,
            _TIGHTEST_GRIP,
        )
        for hand, reaching in enumerate(self.hands[rows].T):
            if reaching.any():
                self._rig.move(rows[reaching]).key(GRIP[hand], (_GRIP_SECONDS, columns(curl[rows[reaching]])))

    def withdraw(self, rows: Ints, hands: Bools | bool = True, duration: Floats | float = _WITHDRAWING_SECONDS) -> None:
        leaving = self.hands[rows] & hands
        for hand in range(2):
            if leaving[:, hand].any():
                self._rig.move(rows[leaving[:, hand]]).key(
                    REACH[hand], ((np.zeros(len(rows)) + duration)[leaving[:, hand]], 0.0)
                )
        self.hands[rows] &= ~leaving

    def lean(
        self,
        rows: Ints,
        target: Floats,
        hands: Bools,
        crouches: Bools,
        time: Floats,
        share: Floats | float = _EASY_REACH_SHARE,
        lean: Floats | float = 0.0,
        squats: Floats | float = 0.0,
    ) -> None:
        """Within `time`, bring `target` (n, 3), as seen from where it will stand, to a `share` of its reach."""
        move = self._rig.move(rows)
        pelvis, angles, _ = self.posture(rows, target, hands, crouches, share, lean, squats)
        # On hips that the user has seated the spine does it all, and has less leverage.
        angles[(self._rig.holds_posture & ~self._rig.legs_keyed)[rows]] /= _SPINE_ALONE_LEVERAGE
        build, stance = select(self._rig.build, rows), select(self._rig.rest, rows)
        # The shoulder of a hand that reaches alone comes forward.
        twist = _TWIST_DEGREES * (
            _ONE_HAND_TWIST_SHARE * hands @ SIDES
            - clamp(target[:, 0] / build.reach, -_MOST_SIDEWAYS_TWIST_SHARE, _MOST_SIDEWAYS_TWIST_SHARE)
        )
        tall = self._tallness(rows, target)
        turn = stance.turn * (1 - tall) + columns(_PELVIS_TWIST_SHARE * twist, *(_PELVIS_LEAN_SHARE * angles.T))
        bend = stance.bend * (1 - 2 * tall) + columns(_SPINE_TWIST_SHARE * twist, *(_SPINE_LEAN_SHARE * angles.T))
        effort = length(pelvis - move.value(PELVIS)) + length(turn - move.value(TURN)) / _TURN_DEGREES_PER_METRE
        time = np.maximum(time, _LEAN_BASE_SECONDS + _LEAN_SECONDS_PER_METRE * effort)
        move.key(PELVIS, (time, pelvis))
        # In an unhurried stoop the back bends before the knees.
        time -= _BACK_LEAD_SHARE * np.maximum(time - _UNHURRIED_SECONDS, 0.0)
        move.key(TURN, (time, turn))
        move.key(BEND, (time, bend))

    def twist(self, rows: Ints, across: Floats, time: float) -> None:
        """Turn the chest alone after hands that are so many arm lengths to the right."""
        self._rig.move(rows).key(BEND[:1], (time, columns(-_TWIST_DEGREES * across)))

    def posture(
        self,
        rows: Ints,
        target: Floats,
        hands: Bools,
        crouches: Bools,
        share: Floats | float = _EASY_REACH_SHARE,
        lean: Floats | float = 0.0,
        squats: Floats | float = 0.0,
    ) -> tuple[Floats, Floats, Floats]:
        """The pelvis (n, 3), the degrees of roll and pitch (n, 2) to add, and by how much the arms then fall short.

        It may `lean` by so many degrees, if that is more than its setting. `squats` is from 0, to stoop, to 1.
        """
        build, stance = select(self._rig.build, rows), select(self._rig.rest, rows)
        low = (
            smoothstep(
                (target[:, 2] - _CROUCHING_HEIGHTS_METRES[0])
                / (_CROUCHING_HEIGHTS_METRES[1] - _CROUCHING_HEIGHTS_METRES[0])
            )
            * crouches
        )[:, None]
        tall, squat = self._tallness(rows, target), columns(squats + np.zeros(len(rows)))
        height = stance.pelvis[:, 2:] + np.maximum(UPRIGHT_HEIGHT - stance.pelvis[:, 2:], 0.0) * tall
        pitch = (stance.turn[:, 2:] + _BEND_PITCH_SHARE * stance.bend[:, 2:]) * (1 - tall)
        way = unit(
            target[:, :2] - stance.pelvis[:, :2] * self._rig.holds_posture[rows, None] + [0.0, _FORWARD_BIAS_METRES]
        )
        most = (
            np.maximum(self._most_lean[rows], lean)[:, None] * (1 - low) * (1 - tall / 2)
            + (self._deepest_lean[rows, None] - _SQUAT_SPARED_LEAN_DEGREES * squat - pitch) * low
        )
        sink_exponent = _SINK_EXPONENT + (_SQUAT_SINK_EXPONENT - _SINK_EXPONENT) * squat

        def at(effort: Floats) -> tuple[Floats, Floats]:
            back = (
                effort
                * (_COUNTERWEIGHT_METRES + (_FURTHEST_PELVIS_BACK_METRES - _COUNTERWEIGHT_METRES) * low)
                * crouches[:, None]
            )
            sunk = height - (height - UPRIGHT_HEIGHT + _DEEPEST_PELVIS_SINK_METRES) * low * effort**sink_exponent
            pelvis = np.dstack([stance.pelvis[:, :1] + 0 * back, stance.pelvis[:, 1:2] - back * way[:, 1:], sunk])
            return pelvis, (most * (1 - (1 - effort) ** (1 + _LOW_LEAN_EXTRA_EXPONENT * (low - low * squat))))[
                ..., None
            ] * way[:, None]

        pelvis, angles = at(_EFFORTS)
        roll, tilt = np.radians(angles[..., 0]), np.radians(angles[..., 1] + pitch)
        spine = np.dstack([np.sin(roll), np.sin(tilt), np.cos(np.hypot(roll, tilt))])
        offset = target[:, None] - pelvis - _TRUNK_CHORD_SHARE * build.trunk[:, None, None] * spine
        alone = np.abs(hands @ SIDES) * build.shoulder
        offset[..., 0] = np.maximum(np.abs(offset[..., 0]) - alone[:, None], 0.0)
        distance = np.minimum.accumulate(length(offset), axis=1)
        enough = np.maximum(share * build.arm_reach, distance[:, -1] + _REACH_TOLERANCE_METRES)[:, None]
        effort = clamp((distance[:, :-1] - enough) / (distance[:, :-1] - distance[:, 1:] + 1e-6), 0.0, 1.0).mean(axis=1)
        pelvis, angles = at(effort[:, None])
        return pelvis[:, 0], angles[:, 0], distance[:, -1] - build.arm_reach

    def _tallness(self, rows: Ints, target: Floats) -> Floats:
        """(n, 1) How far it leaves its stance to stand tall."""
        tall = smoothstep(
            (target[:, 2] - _TALL_HEIGHTS_METRES[0]) / (_TALL_HEIGHTS_METRES[1] - _TALL_HEIGHTS_METRES[0])
        )
        return (tall * ~self._rig.holds_posture[rows])[:, None]
