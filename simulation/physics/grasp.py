"""When hands hold a prop that meets them, and where it then sits. A set of hands has a bit for each side."""

from __future__ import annotations

import cython
import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.clock import TICK
from ...motion.body.skeleton import Body, Joint, Pose
from .state import PropState

if not cython.compiled:
    from math import sqrt

    from ...basics.scalars import lerp
    from ...basics.vectors import ZERO, Flag, Index, Mat, Vec, bool_at, float_at, mat_at, vec_at
    from .contact import size_of

BOTH_HANDS = 0b11
_HAND_L = Joint.HAND_L
_HAND_R = Joint.HAND_R
# From the middle of a hand to its palm. All lengths are for an adult.
_PALM_DEPTH_METRES = 0.02
# From a palm that closes on the ball.
_CLOSING_GAP_METRES = 0.17
# From a palm that still has it.
_SLIPPING_GAP_METRES = 0.2
_PICK_UP_GAP_METRES = 0.04
# A palm that nears a prop more slowly has arrived.
_ARRIVED_SPEED = 0.05
# How far the ball's line may pass from where it would sit in the hands, at which only a gentle ball is held.
_WIDEST_MISS_METRES = 0.15
# The fastest balls that are held.
_CENTRED_CATCH_SPEED = 30.0
_OFF_CENTRE_CATCH_SPEED = 6.0
_ONE_HANDED_CATCH_SPEED = 9.0
# One hand closes round a ball up to this size, and holds it as well as two.
_HANDFUL_RADIUS_METRES = 0.06


def hands_of(marks: Bools, row: Index) -> Index:
    """The set that is marked in a row of (n, 2)."""
    return (1 if bool_at(marks, row, 0) else 0) | (2 if bool_at(marks, row, 1) else 0)


def has(hands: Index, side: Index) -> Flag:
    return hands & (1 << side) != 0


def seat_in(body: Body, pose: Pose, agent: int, sides: Bools, radius: float) -> Floats:
    """(3,) As `Palms.seat`, for the hands that are marked (2,)."""
    seat = Palms(body, pose, agent).seat(hands_of(sides[None], 0), radius)
    return np.array([seat.x, seat.y, seat.z])


class Palms:
    """Those of one agent in one pose."""

    def __init__(self, body: Body, pose: Pose, agent: Index) -> None:
        self._size = size_of(body, agent)
        self._left_turn, self._right_turn = mat_at(pose.rotation, agent, _HAND_L), mat_at(pose.rotation, agent, _HAND_R)
        self._left = vec_at(pose.position, agent, _HAND_L) + self._left_turn * (vec_at(body.fingertip, agent, 0) / 2)
        self._right = vec_at(pose.position, agent, _HAND_R) + self._right_turn * (vec_at(body.fingertip, agent, 1) / 2)
        self._left_normal = self._left_turn * vec_at(body.palm, agent, 0)
        self._right_normal = self._right_turn * vec_at(body.palm, agent, 1)

    def centre(self, side: Index) -> Vec:
        return self._right if side else self._left

    def rotation(self, side: Index) -> Mat:
        return self._right_turn if side else self._left_turn

    def seat(self, hands: Index, radius: float) -> Vec:
        """The centre of a ball that lies against those hands."""
        depth = radius + _PALM_DEPTH_METRES * self._size
        left, right = self._left + self._left_normal * depth, self._right + self._right_normal * depth
        if hands == BOTH_HANDS:
            return (left + right) / 2
        return left if has(hands, 0) else right if hands else ZERO

    def keeping_ball(self, hands: Index, radius: float) -> Index:
        """Those of `hands` that still have it. Two that part drop it."""
        return hands & self._near_ball(self.seat(hands, radius), radius, _SLIPPING_GAP_METRES)

    def keeping_box(self, hands: Index, props: PropState, row: Index) -> Index:
        """Likewise."""
        if hands_of(props.hands, row) == BOTH_HANDS:
            for side in range(2):
                _, least = self._gaps(side, props, row, vec_at(props.position, row))
                if least >= _SLIPPING_GAP_METRES * self._size:
                    hands &= ~(1 << side)
        return hands

    def arrived(self, before: Palms, props: PropState, row: Index, start: Vec, end: Vec) -> Index:
        """The hands that are at a prop which has moved from `start` to `end`.

        A hand that is still closing in has arrived only when it is about to touch, or it would shove the prop the rest
        of its way.
        """
        hands = 0
        for side in range(2):
            gap, least = self._gaps(side, props, row, end)
            gap_before, _ = before._gaps(side, props, row, start)
            closed = gap_before - gap
            if least < _PICK_UP_GAP_METRES * self._size and (gap < closed or closed < _ARRIVED_SPEED * TICK):
                hands |= 1 << side
        return hands

    def catching(self, grasping: Index, centre: Vec, velocity: Vec, radius: float) -> Index:
        """The hands that hold a ball which has met the body at `velocity`, relative to it; none if it is spilled."""
        hands = grasping & self._near_ball(centre, radius, _CLOSING_GAP_METRES)
        way, speed = velocity.unit(), velocity.length()
        miss = (self.seat(hands, radius) - centre).reject(way).length() / (_WIDEST_MISS_METRES * self._size)
        is_enclosed = hands == BOTH_HANDS or radius < _HANDFUL_RADIUS_METRES * self._size
        fastest = _CENTRED_CATCH_SPEED if is_enclosed else _ONE_HANDED_CATCH_SPEED
        limit = lerp(fastest, _OFF_CENTRE_CATCH_SPEED, min(miss, 1.0)) * sqrt(self._size)
        is_backhanded = (self._left_normal * has(hands, 0) + self._right_normal * has(hands, 1)).dot(way) > 0.5
        is_fair = (miss < 1 and not is_backhanded) or speed < _OFF_CENTRE_CATCH_SPEED / 2
        return hands if is_fair and speed < limit else 0

    def _near_ball(self, centre: Vec, radius: float, gap: float) -> Index:
        """The hands that are within `gap` of its surface, as on an adult."""
        reach = radius + gap * self._size
        return (1 if (centre - self._left).length() < reach else 0) | (
            2 if (centre - self._right).length() < reach else 0
        )

    def _gaps(self, side: Index, props: PropState, row: Index, centre: Vec) -> tuple[float, float]:
        """From the surface of a palm to a prop's, and to the nearer of that and the sphere of its radius."""
        local, depth = mat_at(props.rotation, row).unrotate(self.centre(side) - centre), _PALM_DEPTH_METRES * self._size
        to_sphere = local.length() - float_at(props.radius, row) - depth
        if bool_at(props.is_ball, row):
            return to_sphere, to_sphere
        beyond = Vec(abs(local.x), abs(local.y), abs(local.z)) - vec_at(props.half, row)
        to_box = Vec(max(beyond.x, 0.0), max(beyond.y, 0.0), max(beyond.z, 0.0)).length() - depth
        return to_box, min(to_box, to_sphere)
