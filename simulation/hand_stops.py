"""The last word on a hand: furniture stops it, and so does its own body. It slides along them until it is free.

`KeepOut` steers a hand round what it feels coming, which is too gentle for one that is swung. Here, at each tick, the
hand may not cross the plane that parted it from each thing a tick ago, so it cannot pass through however thin a board.
In metres and seconds; named lengths are an adult's.
"""

from math import inf

import cython
import numpy as np

from ..basics.arrays import Bools, Floats, Ints, select
from ..basics.clock import DECISION, TICK
from ..basics.digits import FIST, THUMB, Digits, hand_frames
from ..basics.geometry import inverse, length
from ..motion.body.figure import HAND_PIECES, SOLID_PIECES, Boxes, Figure
from ..motion.body.ground import Solids
from ..motion.body.skeleton import HANDS, Body, Pose
from ..motion.requests.vicinity import THING, Closeness
from .touching import nearest_triangles

if not cython.compiled:
    from math import exp

    from ..basics.closest import closest_on_triangle
    from ..basics.scalars import ramp, smoothstep, spring
    from ..basics.vectors import (
        ZERO,
        Flag,
        Index,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_mat,
        put_three,
        put_vec,
        three_at,
        vec_at,
    )
    from ..motion.body.figure import box_at
    from ..motion.body.limbs import bend_limb
    from ..motion.body.skeleton import arm_joints
    from .touching import CUT_SPEED

_NEAR_METRES = 0.07  # Curled fingers stand out of the box that is felt with.
_NEAR_SECONDS = 2 * DECISION
_THING_GIVE_METRES = 0.004
_OWN_GIVE_METRES = 0.01
_CUSHION_SECONDS = 0.02  # No gap closes faster than it would in this time.
_LEAVING_SPEED = 0.25  # From what it is found to be in.
_THROUGH_METRES = 0.035  # One that is so far into a thing goes on through.
_MOST_METRES = 0.35
_ARRIVING_FROM = 0.8  # Over the rest of a reach, it comes to mind nothing.
_LIFTING_SECONDS = 0.5  # After that it is not hurried out of a table, which would jolt what it has taken.
_RETURNING_HALF_LIFE = 0.07
_AT_REST_METRES = 1e-4
_PASSES = 4
_HAND_PIECE = int(HAND_PIECES.start)
_WANTED = 3  # The column of a plane that follows its normal: how far along that the hand must be pushed.

# A hand is the hull of some spheres. These are at joints of the digits, from the knuckle at 0 to the tip at 3.
_DIGIT, _JOINT = np.array(
    [(0, 0), (0, 2), (0, 3), (1, 0), (1, 1), (1, 3), (2, 1), (2, 2), (2, 3), (4, 0), (4, 1), (4, 3)]
).T
_THICKNESS_SHARES = np.array([1.5, 1.15, 1.0, 0.5])  # Of a digit's radius, at each joint.
# One without fingers has them in its box.
_IN_THE_BOX = np.array([(x, 0.0, z) for x in (-1, 0, 1) for z in (-1.0, -0.3, 0.3, 1.0)])
_WRIST_SHARE = 0.13  # Its radius, of the hand's length.
_LEAST_KNUCKLES_SHARE = 0.1  # Their span, likewise.
_SPHERES = len(_DIGIT) + 1


class HandStops:
    def __init__(self, body: Body) -> None:
        agents = len(body.rest)
        self._figure, self._hinges, self._size = Figure(body), body.elbow_axis, body.size
        self._digits, self._length = Digits.of(body.digits, body.digit_joints), length(body.fingertip)[..., None]
        self._frames = inverse(hand_frames(body.fingertip, body.palm)) * self._length[..., None]
        # A mitten's one bone may have been taken for all its fingers.
        is_spread = length(body.digits[:, :, THUMB + 1, 0] - body.digits[:, :, -1, 0]) > _LEAST_KNUCKLES_SHARE
        self._has_fingers: Bools = is_spread & (body.digit_joints[..., THUMB + 1 :].max(axis=-1) > 0)
        box = self._figure.at_rest[:, HAND_PIECES]
        half = box.half + box.rounding[..., None] + box.corner[..., None] * (1.0, 1.0, 0.0)
        thickness = half[..., :2].min(axis=-1, keepdims=True)
        inside = (np.maximum(half - thickness, 0.0)[:, :, None] * _IN_THE_BOX) @ inverse(box.frame)
        of_digits = body.digit_radius[..., _DIGIT] * _THICKNESS_SHARES[_JOINT] * self._length
        radii = np.where(self._has_fingers[..., None], of_digits, thickness)
        # (A, 2, spheres, ...) From the wrist, as at rest. The last is on it.
        self._centres = np.pad(
            inside + (box.middle - body.rest[:, HANDS])[:, :, None], ((0, 0), (0, 0), (0, 1), (0, 0))
        )
        self._radii = np.concatenate([radii, _WRIST_SHARE * self._length], axis=-1)
        self._push, self._rate = np.zeros((2, agents, 2, 3))
        self._last = np.zeros(self._centres.shape)  # In the world.
        self._freedom: Floats = np.zeros((agents, 2))
        self._arrived: Floats = np.zeros((agents, 2))  # From 1 at the end of a reach, it fades.
        self._drift: Floats = np.zeros((agents, 3))
        self._is_watched, self._minds_itself = np.zeros((2, agents, 2), bool)
        self._hand: Ints = np.zeros(0, int)  # Of each triangle, counted over both sides of all agents.
        self._corners: Floats = np.zeros((0, 3, 3))

    def feel(
        self,
        pose: Pose,
        near: Closeness | None,
        solids: Solids | None,
        age: float,
        drift: Floats,
        hands: tuple[Floats, Bools],
    ) -> None:
        """At each decision, with the pose last shown. It adds to `near` what it holds the hands back by.

        `age` is that of the solids, `drift` is as in `Traffic`, and `hands` as `KeepOut.hands` gives them.
        """
        (self._freedom, self._minds_itself), self._drift = hands, drift.copy()
        self._hand, self._corners = self._hand[:0], self._corners[:0]
        ahead = np.zeros(self._freedom.shape)  # How far round each hand to look for things, if any is near.
        for agent in range(len(ahead)):
            for side in range(2):
                put(0.0 if near is None else self._look_out(near, agent, side), ahead, agent, side)
                minds = float_at(ahead, agent, side) > 0 or bool_at(self._minds_itself, agent, side)
                is_pushed = vec_at(self._push, agent, side).length() > 0
                put((minds and float_at(self._freedom, agent, side) > 0) or is_pushed, self._is_watched, agent, side)
        if not np.count_nonzero(self._is_watched):
            return
        key = agents, sides = np.nonzero(self._is_watched)
        self._shape_hands(pose, key)
        for index in range(len(agents)):
            self._remember(pose, int_at(agents, index), int_at(sides, index))
        if solids and len((key := np.nonzero(ahead * self._is_watched))[0]):
            (agents, sides), last = key, self._last[key]
            middle, gone = last.mean(axis=1), drift[agents] * age
            reach = (length(last - middle[:, None]) + self._radii[key]).max(axis=1) + ahead[key]
            row, corners = nearest_triangles(solids, middle - gone, reach)
            self._hand, self._corners = (2 * agents + sides)[row], corners + (gone - drift[agents] * TICK)[row, None]

    def _look_out(self, near: Closeness, agent: Index, side: Index) -> float:
        """How far from a hand a thing may matter before the next decision, or 0 if none is so near."""
        piece = _HAND_PIECE + side
        gap, closing = float_at(near.gap, agent, piece, THING), float_at(near.closing, agent, piece, THING)
        held_back = vec_at(self._push, agent, side).dot(vec_at(near.outward, agent, piece, THING))
        put(gap - max(held_back, 0.0), near.gap, agent, piece, THING)
        ahead = _NEAR_METRES * float_at(self._size, agent) + abs(closing) * _NEAR_SECONDS
        return ahead if gap < ahead else 0.0

    def _shape_hands(self, pose: Pose, key: tuple[Ints, ...]) -> None:
        """Put the spheres where the fingers now are."""
        digits = select(self._digits, key)
        points = digits.posed(digits.at_rest + pose.fingers[key] + pose.grip[key][:, None, None] * FIST)[0]
        shaped, centres = points[:, _DIGIT, _JOINT] @ self._frames[key], self._centres[:, :, :-1]
        centres[key] = np.where(self._has_fingers[key][:, None, None], shaped, centres[key])

    def _remember(self, pose: Pose, agent: Index, side: Index) -> None:
        centres, last, hand = self._centres, self._last, arm_joints(side)[2]
        wrist, turn = vec_at(pose.position, agent, hand), mat_at(pose.rotation, agent, hand)
        for sphere in range(_SPHERES):
            put_vec(wrist + turn * vec_at(centres, agent, side, sphere), last, agent, side, sphere)

    def stop(self, pose: Pose, reaching: Floats, influence: Floats) -> None:
        """At each tick, in place. `reaching` is as in `Intent`, and `influence` (A,) is that on the arms."""
        if not np.count_nonzero(self._is_watched):
            return
        boxes = self._figure.posed(pose) if np.count_nonzero(self._is_watched & self._minds_itself) else None
        planes = np.empty((len(self._hand) + len(SOLID_PIECES), _WANTED + 1))
        for agent in range(len(influence)):
            for side in range(2):
                before, rate = vec_at(self._push, agent, side), vec_at(self._rate, agent, side)
                push, rate = spring(before, rate, ZERO, TICK, _RETURNING_HALF_LIFE)
                is_watched = bool_at(self._is_watched, agent, side)
                arriving = ramp(float_at(reaching, agent, side), _ARRIVING_FROM, 1.0)
                faded = float_at(self._arrived, agent, side) - TICK / _LIFTING_SECONDS
                put(max(arriving, faded) * is_watched, self._arrived, agent, side)
                if is_watched:
                    share = float_at(self._freedom, agent, side) * float_at(influence, agent)
                    share *= 1 - smoothstep(arriving)
                    push, rate = self._stopped(pose, boxes, planes, agent, side, push, rate, share)
                put_vec(push, self._push, agent, side)
                put_vec(rate, self._rate, agent, side)
                if push.length():
                    _move_hand(pose, agent, side, vec_at(self._hinges, agent, side), push)
                if is_watched:
                    self._remember(pose, agent, side)

    def _stopped(
        self,
        pose: Pose,
        boxes: Boxes | None,
        planes: Floats,
        agent: Index,
        side: Index,
        free: Vec,
        rate: Vec,
        share: float,
    ) -> tuple[Vec, Vec]:
        """The push and its rate, given those that the hand would have if nothing were in its way."""
        size, push = float_at(self._size, agent), ZERO
        self._carry(agent, side, vec_at(self._drift, agent) * TICK)
        wrist = vec_at(pose.position, agent, arm_joints(side)[2]) + vec_at(self._push, agent, side)
        has_jumped = (wrist - vec_at(self._last, agent, side, _SPHERES - 1)).length() > CUT_SPEED * TICK
        if share > 0 and not has_jumped:
            count = self._find_planes(pose, boxes, planes, agent, side)
            push = _before_all(planes, count, free).limited(_MOST_METRES * size * share)
        rate += (push - free) / TICK
        if push.length() + rate.length() * TICK > _AT_REST_METRES * TICK / DECISION:
            return push, rate.limited(size)
        return ZERO, ZERO

    def _carry(self, agent: Index, side: Index, shift: Vec) -> None:
        """Move where a hand was, and the things by it, with what the body stands on."""
        if shift.length():
            moved = np.array([shift.x, shift.y, shift.z])
            self._last[agent, side] += moved
            self._corners[self._hand == 2 * agent + side] += moved

    def _find_planes(self, pose: Pose, boxes: Boxes | None, planes: Floats, agent: Index, side: Index) -> Index:
        """Fill `planes` with one for each thing by a hand. Returns how many."""
        size, last, nearest, count = float_at(self._size, agent), self._last, np.empty((_SPHERES, 3)), 0
        hands, corners = self._hand, self._corners
        for triangle in range(len(hands)):
            if int_at(hands, triangle) == 2 * agent + side:
                for sphere in range(_SPHERES):
                    put_vec(closest_on_triangle(vec_at(last, agent, side, sphere), corners, triangle), nearest, sphere)
                count += self._part(pose, agent, side, nearest, -_THING_GIVE_METRES * size, planes, count)
        if boxes is not None and bool_at(self._minds_itself, agent, side):
            for index in range(len(SOLID_PIECES)):
                box = box_at(boxes, agent, int_at(SOLID_PIECES, index))
                for sphere in range(_SPHERES):
                    put_vec(box.nearest_in_core(vec_at(last, agent, side, sphere)), nearest, sphere)
                count += self._part(pose, agent, side, nearest, box.rounding - _OWN_GIVE_METRES * size, planes, count)
        return count

    def _part(
        self, pose: Pose, agent: Index, side: Index, nearest: Floats, swell: float, planes: Floats, plane: Index
    ) -> Flag:
        """Write the `plane` that parted a hand from one thing a tick ago, unless it has gone through.

        The thing reaches `swell` beyond its points that are `nearest` to each sphere. Of the planes that face each
        sphere, this is the one with the whole hand furthest before it.
        """
        last, radii, centres = self._last, self._radii, self._centres
        normal, level, gap = ZERO, 0.0, -_THROUGH_METRES * float_at(self._size, agent)
        for facing in range(_SPHERES):
            there = vec_at(nearest, facing)
            away = vec_at(last, agent, side, facing) - there
            if away.length() < _AT_REST_METRES:
                continue
            way, least = away.unit(), inf
            place = there.dot(way) + swell
            for sphere in range(_SPHERES):
                least = min(
                    least, vec_at(last, agent, side, sphere).dot(way) - float_at(radii, agent, side, sphere) - place
                )
                if least <= gap:
                    break
            if least > gap:
                normal, level, gap = way, place, least
        if not normal.length():
            return False

        hand, gap_now = arm_joints(side)[2], inf
        along, wrist = (
            mat_at(pose.rotation, agent, hand).unrotate(normal),
            vec_at(pose.position, agent, hand).dot(normal),
        )
        for sphere in range(_SPHERES):
            ahead = wrist + vec_at(centres, agent, side, sphere).dot(along) - float_at(radii, agent, side, sphere)
            gap_now = min(gap_now, ahead - level)
        put_three(normal, planes, plane, 0)
        leaving = _LEAVING_SPEED * (1 - smoothstep(float_at(self._arrived, agent, side)))
        put(min(gap * exp(-TICK / _CUSHION_SECONDS), gap + leaving * TICK) - gap_now, planes, plane, _WANTED)
        return True


@cython.cfunc
def _before_all(planes: Floats, count: Index, push: Vec) -> Vec:
    """`push`, and what more it takes to satisfy the first so many `planes`, the worst first."""
    for _ in range(_PASSES):
        normal, most = ZERO, 0.0
        for plane in range(count):
            lack = float_at(planes, plane, _WANTED) - three_at(planes, plane, 0).dot(push)
            if lack >= most:
                normal, most = three_at(planes, plane, 0), lack
        if not most:
            break
        push += normal * most
    return push


@cython.cfunc
def _move_hand(pose: Pose, agent: Index, side: Index, hinge: Vec, shift: Vec) -> None:
    """It keeps its rotation."""
    upper, _, hand = arm_joints(side)
    turn = mat_at(pose.rotation, agent, hand)
    bend_limb(pose, agent, upper, hinge, vec_at(pose.position, agent, hand) + shift)
    put_mat(turn, pose.rotation, agent, hand)
