"""The solver's last word on the arms: elbows and hands stay out of the body's own skin. In metres."""

import cython
import numpy as np

from ...basics.arrays import Bools, Floats
from .base_pose import BasePose
from .build import Build
from .controls import HOLD, PROPPED, REACH
from .figure import SOLID_PIECES, Boxes, Figure, Piece
from .limbs import SOFT_FROM, Limbs
from .skeleton import Body, Pose

if not cython.compiled:
    from math import sqrt, tanh

    from ...basics.rotations import rotation_between, slerp
    from ...basics.scalars import ramp, smoothstep, square
    from ...basics.vectors import (
        TINY,
        ZERO,
        Index,
        Mat,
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
    from .controls import limb_value, value_of
    from .figure import Box, box_at, box_gap
    from .limbs import bend_limb
    from .skeleton import CHEST, arm_joints, side_sign, turn_joint

_HEAD_PIECE = int(Piece.HEAD)
_FOREARM_PIECE = int(Piece.FOREARM_L)
_HAND_PIECE = int(Piece.HAND_L)
_ELBOW, _WRIST = range(2)
# Spheres as thick as the hand, from the wrist on, in its box; and how far a fist moves the last, in half its length.
_ON_THE_HAND = np.array([(0.0, 0.0, -1.0), (-1.0, 0.0, 0.0), (1.0, 0.0, 0.0), (-0.6, 0.0, 1.0), (0.6, 0.0, 1.0)])
_CURLED = Vec(0.0, 0.45, -0.6)
_RADIUS = 3  # The column of a sphere that follows its place.
_CURL_PER_GRIP = 2.5
_OUTWARD_SHARE = 0.6  # Of a piece's thickness: a hand that far past its middle still leaves on its own side.
_ELBOW_SHARE = 0.6  # Of a forearm's thickness, which is kept clear. The rest presses in, as flesh and cloth do.
# As shares of an arm's length. It is stiff when folded or straight, and free between.
_FOLDED = 0.48
_FREE_FROM = 0.64
_FREE_TO = 0.86
_STRAIGHT = 0.98
_UNLOCKING_SHARE = 0.2
_PUSHES = 2
_KEPT_SHARE = 0.75  # Of the last push.
_NO_PUSH_METRES = 1e-4
# For an adult.
_WRIST_METRES = 0.038  # Its least radius.
_GIVE_METRES = 0.006
_ROUNDING_METRES = 0.008
_FASTEST_SPEED = 1.5


class Clearance:
    def __init__(self, body: Body, build: Build, is_always_ours: Bools) -> None:
        self._figure, self._arms = Figure(body), Limbs.arms(body)
        # The moves of a goalkeeper and of a walker are made to clear an ordinary body.
        self._minds = body.has_arms & (~is_always_ours | self._figure.is_bulky)
        self._scale, self._stride = build.scale, _FASTEST_SPEED * build.scale * build.step
        self._pushed = np.zeros((len(body.rest), 2, 2, 3))  # Each side's elbow and wrist, in the chest's frame.
        self._has_begun = False

    def apply(self, pose: Pose, controls: Floats, aside: Floats | None, base: BasePose | None) -> None:
        """In place. It first moves each wrist `aside` (A, 2, 3)."""
        if aside is None and not np.count_nonzero(self._minds):
            return
        boxes, spheres = self._figure.posed(pose), np.empty((len(_ON_THE_HAND), _RADIUS + 1))
        for row in range(len(controls)):
            left = ZERO if aside is None else vec_at(aside, row, 0)
            right = ZERO if aside is None else vec_at(aside, row, 1)
            if not (bool_at(self._minds, row) or left.length() or right.length()):
                continue
            left_elbow, left = self._wanted(pose, controls, boxes, spheres, row, 0, left, self._care(base, row, 0))
            right_elbow, right = self._wanted(pose, controls, boxes, spheres, row, 1, right, self._care(base, row, 1))
            # Hands that hold one thing move together.
            closing = (right - left) * (value_of(controls, row, HOLD) / 2)
            self._move(pose, row, 0, left_elbow, left + closing, _held(controls, row, 0))
            self._move(pose, row, 1, right_elbow, right - closing, _held(controls, row, 1))
        self._has_begun = True

    def _care(self, base: BasePose | None, row: Index, side: Index) -> float:
        """A clip is trusted to clear an ordinary body, and the one that it was made for."""
        if base is None:
            return 1.0
        fits = float_at(base.is_own, row, 0) if bool_at(self._figure.is_bulky, row) else 1.0
        return 1 - float_at(base.arms, row, side) * fits

    def _wanted(
        self,
        pose: Pose,
        controls: Floats,
        boxes: Boxes,
        spheres: Floats,
        row: Index,
        side: Index,
        shift: Vec,
        care: float,
    ) -> tuple[Vec, Vec]:
        """How far to move an elbow, and its wrist: by `shift` and more. `spheres` is room to work in."""
        position, chest, scale = pose.position, mat_at(pose.rotation, row, CHEST), float_at(self._scale, row)
        upper, lower, hand = arm_joints(side)
        shoulder, elbow, wrist = vec_at(position, row, upper), vec_at(position, row, lower), vec_at(position, row, hand)
        outward, arm = chest.right * side_sign(side), wrist - shoulder

        put_three(ZERO, spheres, 0, 0)
        put(box_at(boxes, row, _FOREARM_PIECE + side).thickness() * _ELBOW_SHARE, spheres, 0, _RADIUS)
        out = self._limited(row, side, _ELBOW, chest, _way_out(boxes, row, elbow, spheres, 1, outward, scale) * care)
        if out.length():
            swung = _swing(elbow - shoulder, out) * arm
            shift += (swung - arm) * (1 - _held(controls, row, side))
            arm = swung

        # A straight or a folded arm swings clear, since its elbow would snap if it were made a little shorter.
        along, extension = arm.unit(), arm.length() / float_at(self._arms.span, row, side)
        stiffness = smoothstep(1 - ramp(extension, _FOLDED, _FREE_FROM) + ramp(extension, _FREE_TO, _STRAIGHT))
        # From where it was, a hand goes round a thigh and not through it.
        push = chest * vec_at(self._pushed, row, side, _WRIST) * _KEPT_SHARE
        if push.length() < _NO_PUSH_METRES:
            push = ZERO
        box = box_at(boxes, row, _HAND_PIECE + side)
        _cover_hand(box, float_at(pose.grip, row, side), scale, spheres)
        for _ in range(_PUSHES):
            way = _way_out(boxes, row, box.middle + shift + push, spheres, len(spheres), outward, scale) * care
            if not way.length():
                break
            push += way - along * (way.dot(along) * stiffness)
        # Only at the very end of its reach is a hand left where it is sent.
        reach = limb_value(controls, row, REACH, side)
        return out, shift + self._limited(row, side, _WRIST, chest, push) * (1 - square(reach * reach * reach))

    def _limited(self, row: Index, side: Index, joint: Index, chest: Mat, push: Vec) -> Vec:
        """The way out jumps as a point crosses the middle of a piece."""
        last, wanted, stride = vec_at(self._pushed, row, side, joint), chest.unrotate(push), float_at(self._stride, row)
        if (wanted - last).length() >= stride and self._has_begun:
            wanted = last + (wanted - last).limited(stride)
        put_vec(wanted, self._pushed, row, side, joint)
        return chest * wanted

    def _move(self, pose: Pose, row: Index, side: Index, out: Vec, shift: Vec, held: float) -> None:
        """Swing the elbow `out`, and `shift` the wrist from where it was. A hand that is `held` keeps its rotation."""
        if not (out.length() or shift.length()):
            return
        position, rotation, span = pose.position, pose.rotation, float_at(self._arms.span, row, side)
        upper, lower, hand = arm_joints(side)
        shoulder, unswung = vec_at(position, row, upper), mat_at(rotation, row, hand)
        arm, swing = vec_at(position, row, hand) - shoulder, _swing(vec_at(position, row, lower) - shoulder, out)
        before = arm.length()
        after = before + _eased(((arm + shift).length() - before) / span, before / span) * span
        turn_joint(pose, row, upper, swing)
        bend_limb(pose, row, upper, vec_at(self._arms.hinge, row, side), shoulder + (arm + shift).unit() * after)
        put_mat(slerp(swing * unswung, unswung, held), rotation, row, hand)


@cython.cfunc
def _held(controls: Floats, row: Index, side: Index) -> float:
    """How far a hand is meant to be just where it is."""
    reach, propped = limb_value(controls, row, REACH, side), limb_value(controls, row, PROPPED, side)
    return max(reach, propped, value_of(controls, row, HOLD))


@cython.cfunc
def _swing(upper_arm: Vec, out: Vec) -> Mat:
    return rotation_between(upper_arm.unit(), (upper_arm + out).unit())


@cython.cfunc
def _eased(change: float, extension: float) -> float:
    """Of an arm's extension, so that the elbow does not snap: it never locks, and is slow to leave the straight."""
    if change > 0:
        room = max(SOFT_FROM - extension, 0.0) + TINY
        return room * tanh(change / room)
    return -square(change) / (_UNLOCKING_SHARE * ramp(extension, _FREE_TO, _STRAIGHT) + TINY - change)


@cython.cfunc
def _cover_hand(hand: Box, grip: float, scale: float, spheres: Floats) -> None:
    """Fill `spheres`, whose places are from the middle of the hand."""
    least, half_length, thickness = min(hand.half.x, hand.half.y), hand.half.z + hand.rounding, hand.thickness()
    room = Vec(hand.half.x - least, hand.half.y - least, half_length - thickness)
    curl = _CURLED.times(Vec(0.0, min(grip * _CURL_PER_GRIP, 1.0), grip)) * half_length
    for index in range(len(spheres)):
        spot = vec_at(_ON_THE_HAND, index)
        put_three(hand.frame * (room.times(spot) + curl if spot.z > 0 else room.times(spot)), spheres, index, 0)
        put(thickness if index else max(thickness, _WRIST_METRES * scale), spheres, index, _RADIUS)


@cython.cfunc
def _way_out(boxes: Boxes, row: Index, centre: Vec, spheres: Floats, count: Index, outward: Vec, scale: float) -> Vec:
    """The move that frees the deepest of the first so many `spheres`, whose places are from `centre`."""
    give, easing, reach = _GIVE_METRES * scale, _ROUNDING_METRES * scale, 0.0
    for index in range(count):
        reach = max(reach, three_at(spheres, index, 0).length() + float_at(spheres, index, _RADIUS) - give + easing)
    middles, frames, halves, corners, roundings = boxes.middle, boxes.frame, boxes.half, boxes.corner, boxes.rounding
    solid, total, deepest = SOLID_PIECES, ZERO, 0.0
    for at in range(len(solid)):
        piece = int_at(solid, at)
        offset, frame, half = (
            centre - vec_at(middles, row, piece),
            mat_at(frames, row, piece),
            vec_at(halves, row, piece),
        )
        corner, rounding = float_at(corners, row, piece), float_at(roundings, row, piece)
        if box_gap(frame.unrotate(offset), half, corner, rounding) > reach:
            continue
        for index in range(count):
            local = frame.unrotate(offset + three_at(spheres, index, 0))
            depth = float_at(spheres, index, _RADIUS) - give - box_gap(local, half, corner, rounding)
            if depth <= -easing:
                continue
            # It rises from 0 with no corner.
            depth = depth if depth > easing else square(depth + easing) / (4 * easing)
            way = local + frame.unrotate(outward) * (_OUTWARD_SHARE * (min(half.x, half.y) + corner + rounding))
            # A point leaves a piece of the trunk or of a leg across it, and not into the next.
            total += (frame * (way if piece == _HEAD_PIECE else way.level())).unit() * square(depth)
            deepest = max(deepest, depth)
    return total * (deepest / sqrt(total.dot(total) + square(TINY)))
