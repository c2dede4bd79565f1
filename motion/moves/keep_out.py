"""Giving way to what the body is about to touch: the hips shift, the back bends, and a hand goes round.

It lies over all other controls. At each decision it finds the least change that leaves every gap open a moment from
now, and follows that on a spring, so it cannot pop. In metres and seconds; named lengths are an adult's.
"""

from math import inf

import cython
import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.springs import LimitedSpring
from ..body.controls import BEND, HOLD, PELVIS, PROPPED, REACH
from ..body.figure import Piece
from ..body.parts import ARMS, Part
from ..requests.kinds import Movement
from ..requests.vicinity import PERSON, THING, Closeness
from .mechanics import Mechanics

if not cython.compiled:
    from ...basics.rotations import (
        turned_by,
    )
    from ...basics.scalars import clamp, degrees, ramp, smoothstep, spring, square
    from ...basics.vectors import (
        ZERO,
        Flag,
        Index,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_three,
        put_vec,
        vec_at,
    )
    from ..body.controls import limb_value, value_of, vector_of
    from ..body.limbs import palm_centre
    from ..body.skeleton import CHEST, HIPS, SPINE, side_sign

_SHIFT_HALF_LIFE = 0.12  # Straight knees make much of a quick pelvis.
_BEND_HALF_LIFE = 0.06
_HAND_HALF_LIFE = 0.06
_FASTEST_HAND_SPEED = 1.0
_MOST_HAND_ACCELERATION = 7.0
_FORESIGHT_SECONDS = 0.16
_PERSON_ROOM_METRES = 0.03
_THING_ROOM_METRES = 0.005
_HEAD_ROOM_SHARE = 0.33  # Of its radius, besides: hair sticks out, and the gaze turns it without warning.
_OWN_SHARE = 0.7  # Of a gap to a person that is too small. The other does the rest.
_PASSES = 3
_AT_REST_METRES = 1e-5

# The trunk yields by a shift of the pelvis in the root's frame, and a bend of the back in radians, as `BEND` is.
_SHIFT, _BEND = range(2)
_MOST_SHIFT = Vec(0.1, 0.2, 0.0)
_MOST_BEND = Vec(0.0, 0.45, 1.3)
_READINESS_TO_BEND = Vec(0.0, 9.0, 6.0)  # That to shift is 1.
_HEMMED_IN_RADIANS = 0.1
_LEAST_LEVERAGE = 0.3  # It does not strain at a gap that it can hardly open.
_DRAWING_BACK_SHARE = 2.0
_BENDS_WITH_THE_BACK = np.array([0.0, 0.5, 1.0, 0.85])  # Of each piece. The neck rights the head.

_MOST_HAND_METRES = 0.35
_HOMEWARD_SHARE = 0.9  # A hand also draws back beside its body, and so gets round an edge.
# From its aim: between these, a hand that reaches comes to mind nothing.
_AT_AIM_METRES = 0.05
_NEAR_AIM_METRES = 0.2
_LEAST_FREEDOM = 0.02
_BESIDE_METRES = Vec(0.36, -0.2, 0.0)  # From the hips, on the right.

_HIPS_PIECE = int(Piece.HIPS)
_HEAD_PIECE = int(Piece.HEAD)
_FOREARM_PIECE = int(Piece.FOREARM_L)
_HAND_PIECE = int(Piece.HAND_L)
_LEGS = int(Part.LEGS)
_BACK = int(Part.SPINE)
_ARM = int(ARMS.start)
_MOST_GAPS = 8


class _Gaps:
    """The gaps that one body is to open, by a shift and a bend."""

    def __init__(self) -> None:
        self._opening = np.empty((_MOST_GAPS, 2, 3))  # How far a unit of each opens it.
        self._way = np.empty((_MOST_GAPS, 2, 3))  # The change that is made for a unit of opening.
        self._wanted, self._count = np.empty(_MOST_GAPS), 0

    def add(self, wanted: float, by_shift: Vec, shift: Vec, by_bend: Vec, bend: Vec) -> None:
        put(wanted, self._wanted, self._count)
        put_vec(by_shift, self._opening, self._count, _SHIFT)
        put_vec(by_bend, self._opening, self._count, _BEND)
        put_vec(shift, self._way, self._count, _SHIFT)
        put_vec(bend, self._way, self._count, _BEND)
        self._count += 1

    def solve(self, most_shift: Vec, most_bend: Vec) -> tuple[Vec, Vec]:
        """The least shift and bend that open them, the worst first. They are then forgotten."""
        shift = bend = ZERO
        for _ in range(_PASSES):
            worst, most = 0, 0.0
            for gap in range(self._count):
                opened = vec_at(self._opening, gap, _SHIFT).dot(shift) + vec_at(self._opening, gap, _BEND).dot(bend)
                if float_at(self._wanted, gap) - opened > most:
                    worst, most = gap, float_at(self._wanted, gap) - opened
            if not most:
                break
            shift = _within(shift + vec_at(self._way, worst, _SHIFT) * most, most_shift)
            bend = _within(bend + vec_at(self._way, worst, _BEND) * most, most_bend)
        self._count = 0
        return shift, bend


class KeepOut:
    def __init__(self, mechanics: Mechanics) -> None:
        self._mechanics, build, shape = mechanics, mechanics.build, (mechanics.agents, 2, 3)
        self._scale, self._tempo, self._seconds = build.scale, build.tempo, float(build.seconds[0])
        self._trunk_goal, self._trunk, self._trunk_rate = np.zeros((3, *shape))
        self._hand_goal, self._shown = np.zeros((2, *shape))
        self._hands = LimitedSpring(
            self._hand_goal,
            half_life=_HAND_HALF_LIFE * np.maximum(build.tempo, build.interval[0] / 2),
            most_speed=_FASTEST_HAND_SPEED * build.tempo,
            most_acceleration=_MOST_HAND_ACCELERATION,
        )
        self._is_at_work = False

    @property
    def minds(self) -> Bools:
        """(A,) One who goes for a ball, or is getting up, takes the knock."""
        return ~self._mechanics.charges & (self._mechanics.rig.claims.owner[:, _LEGS] < Movement.KICK.value)

    def hands(self, weight: Floats) -> tuple[Floats, Bools]:
        """(A, 2) How far a thing may stop each, and whether it does more than hang, and so may meet its own body."""
        rig, freedom, is_busy = self._mechanics.rig, np.zeros((len(weight), 2)), np.zeros((len(weight), 2), bool)
        controls, owner, minds = rig.controls, rig.claims.owner, self.minds & ~rig.has_hold_with_both
        posture: Index = Movement.POSTURE
        for row in range(len(weight)):
            # The trunk leans after one hand, and brings the other along.
            reaches = limb_value(controls, row, REACH, 0) > 0 or limb_value(controls, row, REACH, 1) > 0
            for side in range(2):
                is_claimed = int_at(owner, row, _ARM + side) > posture or bool_at(rig.holding, row, side)
                put(reaches or is_claimed or vec_at(self._shown, row, side).length() > 0, is_busy, row, side)
                if bool_at(minds, row):
                    put(float_at(weight, row, _ARM + side) * (1 - value_of(controls, row, HOLD)), freedom, row, side)
        return freedom, is_busy

    def feel(self, near: Closeness | None, weight: Floats) -> None:
        """At a decision. `weight` (A, PARTS) is how far each part is ours."""
        mechanics = self._mechanics
        if self._is_at_work:
            self._trunk_goal[:], self._hand_goal[:], mechanics.is_hemmed_in[:] = 0.0, 0.0, False
        if near is None or not (self._is_at_work or self._lacks_room(near)):
            return
        self._is_at_work, rig, gaps = True, mechanics.rig, _Gaps()
        is_seated, controls = rig.holds_posture | rig.claims.running(Movement.POSTURE), rig.controls
        for row in range(len(weight)):
            self._yield_trunk(near, gaps, weight, row, bool_at(is_seated, row))
            for side in range(2):
                if float_at(weight, row, _ARM + side) > 0 and self._freedom(controls, row, side) > _LEAST_FREEDOM:
                    self._yield_hand(near, gaps, row, side)
        mechanics.is_hemmed_in = self._trunk_goal[:, _BEND, 2] < -_HEMMED_IN_RADIANS

    def add_to(self, controls: Floats) -> tuple[Floats, Floats | None]:
        """At each step. Returns other controls, and how far (A, 2, 3) each wrist is to be moved in the world."""
        if not self._is_at_work:
            return controls, None
        controls, hands, is_at_work, is_shown = controls.copy(), self._hands, False, False
        hands.follow(self._hand_goal, self._seconds)
        for row in range(len(controls)):
            shift, bend = self._follow(row, _SHIFT, _SHIFT_HALF_LIFE), self._follow(row, _BEND, _BEND_HALF_LIFE)
            put_three(
                vector_of(controls, row, PELVIS) + shift / float_at(self._scale, row), controls, row, int_at(PELVIS, 0)
            )
            put_three(vector_of(controls, row, BEND) + bend * degrees(1), controls, row, int_at(BEND, 0))
            is_at_work = is_at_work or shift.length() + bend.length() > 0
            for side in range(2):
                _settle(hands.value, hands.rate, self._hand_goal, row, side)
                hand = vec_at(hands.value, row, side)
                shown = hand * self._freedom(controls, row, side) if hand.length() else ZERO
                put_vec(shown, self._shown, row, side)
                is_at_work, is_shown = is_at_work or hand.length() > 0, is_shown or shown.length() > 0
        self._is_at_work = is_at_work
        return controls, self._shown if is_shown else None

    def _follow(self, row: Index, way: Index, half_life: float) -> Vec:
        values, rates, goals = self._trunk, self._trunk_rate, self._trunk_goal
        value, rate, goal = vec_at(values, row, way), vec_at(rates, row, way), vec_at(goals, row, way)
        value, rate = spring(value, rate, goal, self._seconds, half_life * float_at(self._tempo, row))
        put_vec(value, values, row, way)
        put_vec(rate, rates, row, way)
        _settle(values, rates, goals, row, way)
        return vec_at(values, row, way)

    def _freedom(self, controls: Floats, row: Index, side: Index) -> float:
        """A hand is left on what it is meant to touch, or rests on. It minds things as soon as it begins to lift."""
        free, reach = (
            1 - square(square(limb_value(controls, row, PROPPED, side))),
            limb_value(controls, row, REACH, side),
        )
        if reach <= 0:
            return free
        mechanics, aim = self._mechanics, self._mechanics.reach.aim
        palm = palm_centre(mechanics.body, mechanics.pose, row, side) - vec_at(self._shown, row, side)
        left = ((palm - vec_at(aim.point, row)).length() - float_at(aim.radius, row)) / float_at(self._scale, row)
        return free * (1 - (1 - smoothstep(ramp(left, _AT_AIM_METRES, _NEAR_AIM_METRES))) * smoothstep(2 * reach))

    def _lacks_room(self, near: Closeness) -> Flag:
        pieces: Index = near.gap.shape[1]
        for row in range(len(near.gap)):
            for piece in range(pieces):
                if self._lack(near, row, piece, PERSON) > 0 or self._lack(near, row, piece, THING) > 0:
                    return True
        return False

    def _lack(self, near: Closeness, row: Index, piece: Index, kind: Index) -> float:
        """How far it is to open a gap, or -inf if nothing is there. What is felt is up to a decision old."""
        gap = float_at(near.gap, row, piece, kind)
        if gap == inf:
            return -inf
        scale, closing = float_at(self._scale, row), max(float_at(near.closing, row, piece, kind), 0.0)
        room = (_PERSON_ROOM_METRES if kind == PERSON else _THING_ROOM_METRES) * scale
        lack = room - gap + closing * _FORESIGHT_SECONDS * float_at(self._tempo, row)
        if piece == _HEAD_PIECE:
            lack += _HEAD_ROOM_SHARE * float_at(self._mechanics.figure.head_radius, row)
        return max(lack, -scale) * (_OWN_SHARE if kind == PERSON else 1.0)

    def _yield_trunk(self, near: Closeness, gaps: _Gaps, weight: Floats, row: Index, is_seated: Flag) -> None:
        pose, scale = self._mechanics.pose, float_at(self._scale, row)
        hips, back = vec_at(pose.position, row, HIPS), mat_at(pose.rotation, row, SPINE)
        pivot = (vec_at(pose.position, row, SPINE) + vec_at(pose.position, row, CHEST)) / 2
        heading, legs = (
            float_at(self._mechanics.rig.root.heading, row),
            0.0 if is_seated else float_at(weight, row, _LEGS),
        )
        for piece in range(_HIPS_PIECE + is_seated, _HEAD_PIECE + 1):
            for kind in range(2):
                lack = self._lack(near, row, piece, kind)
                if lack == -inf:
                    continue
                outward, point = vec_at(near.outward, row, piece, kind), vec_at(near.point, row, piece, kind)
                if kind == THING:
                    # From under or over a thing, it draws back. Ducking would trap it there.
                    outward = (outward + (hips - point).level().unit() * (abs(outward.z) * _DRAWING_BACK_SHARE)).unit()
                # What is under the pivot goes with the hips, and does not swing back as the chest comes forward.
                lever = point - pivot - back.up * min((point - pivot).dot(back.up), 0.0)
                torque = back.unrotate(lever.cross(outward)) * float_at(_BENDS_WITH_THE_BACK, piece)
                by_shift = turned_by(outward.level(), -heading) * legs
                by_bend = Vec(0.0, torque.y, -torque.x) * float_at(weight, row, _BACK)
                shift, bend = by_shift * square(scale), by_bend.times(_READINESS_TO_BEND)
                gain = shift.dot(by_shift) + bend.dot(by_bend) + square(_LEAST_LEVERAGE * scale)
                lack += by_shift.dot(vec_at(self._trunk, row, _SHIFT)) + by_bend.dot(vec_at(self._trunk, row, _BEND))
                gaps.add(lack, by_shift, shift / gain, by_bend, bend / gain)
        shift, bend = gaps.solve(_MOST_SHIFT * scale, _MOST_BEND)
        put_vec(shift, self._trunk_goal, row, _SHIFT)
        put_vec(bend, self._trunk_goal, row, _BEND)

    def _yield_hand(self, near: Closeness, gaps: _Gaps, row: Index, side: Index) -> None:
        mechanics, rig, scale = self._mechanics, self._mechanics.rig, float_at(self._scale, row)
        shown, hand = vec_at(self._shown, row, side), _HAND_PIECE + side
        # What it carries is kept off people. The grip keeps it off furniture.
        load = float_at(mechanics.carry.radius, row) if bool_at(rig.holding, row, side) else 0.0
        # Only the hand's own move opens a gap for sure, so a forearm minds people alone.
        for piece in (_FOREARM_PIECE + side, hand):
            outward, lack = vec_at(near.outward, row, piece, PERSON), self._lack(near, row, piece, PERSON)
            if piece == hand and load:
                lack += load * (1 - value_of(rig.controls, row, HOLD))
            gaps.add(lack + outward.dot(shown), outward, outward, ZERO, ZERO)

        beside = Vec(_BESIDE_METRES.x * side_sign(side), _BESIDE_METRES.y, 0.0) * scale
        home = vec_at(mechanics.pose.position, row, HIPS) + turned_by(beside, float_at(rig.root.heading, row))
        homeward, outward = (
            (home - vec_at(near.point, row, hand, THING)).level().unit(),
            vec_at(near.outward, row, hand, THING),
        )
        way = outward + homeward.reject(outward) * (_HOMEWARD_SHARE * (1 + max(-outward.z, 0.0)))
        gaps.add(self._lack(near, row, hand, THING) + outward.dot(shown), outward, way, ZERO, ZERO)
        goal, _ = gaps.solve(Vec(inf, inf, inf), ZERO)
        put_vec(goal.limited(_MOST_HAND_METRES * scale), self._hand_goal, row, side)


@cython.cfunc
def _within(vector: Vec, most: Vec) -> Vec:
    return Vec(clamp(vector.x, -most.x, most.x), clamp(vector.y, -most.y, most.y), clamp(vector.z, -most.z, most.z))


@cython.cfunc
def _settle(values: Floats, rates: Floats, goals: Floats, row: Index, at: Index) -> None:
    """Stop a spring along each axis on which it has nearly come to rest at zero."""
    for axis in range(3):
        motion = abs(float_at(values, row, at, axis)) + abs(float_at(rates, row, at, axis))
        if motion + abs(float_at(goals, row, at, axis)) < _AT_REST_METRES:
            put(0.0, values, row, at, axis)
            put(0.0, rates, row, at, axis)
