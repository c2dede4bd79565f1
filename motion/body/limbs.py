"""Two-bone inverse kinematics for a pair of arms or legs, on the standard skeleton."""

from __future__ import annotations

from dataclasses import dataclass

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Floats, Ints
from .skeleton import THIGHS, UPPER_ARMS, Body, Pose

if not cython.compiled:
    from math import acos, atan2, cos, exp, log1p, sqrt, tanh

    from ...basics.rotations import frame_from, from_rotation_vector, rotation_between
    from ...basics.scalars import clamp, radians, square
    from ...basics.vectors import TINY, Index, Vec, int_at, mat_at, put_mat, put_vec, vec_at
    from .skeleton import arm_joints, turn_joint

# A limb that locks straight pops; past this share of its length it straightens ever more slowly.
SOFT_FROM = 0.97
_LONGEST = 0.9995
_HINGE_SHARE = 0.2  # Beside the sine of its bend: how far the hinge decides which way a limb bends further.
_SHARPEST_BEND = radians(150)


@dataclass(frozen=True)
class Limbs:
    """Both arms or both legs. Arrays are (A, 2, ...), left then right."""

    upper: Ints  # (2,) The joints at the shoulders or hips. Each is followed by its limb's other two.
    hinge: Floats
    span: Floats  # (A, 2) Straight length at rest.

    @classmethod
    def arms(cls, body: Body) -> Limbs:
        return cls._of(body, np.r_[UPPER_ARMS], body.elbow_axis)

    @classmethod
    def legs(cls, body: Body) -> Limbs:
        return cls._of(body, np.r_[THIGHS], body.knee_axis)

    @classmethod
    def _of(cls, body: Body, upper: Ints, hinge: Floats) -> Limbs:
        root, middle, end = (body.rest[:, upper + step] for step in range(3))
        return cls(upper, hinge, geometry.length(middle - root) + geometry.length(end - middle))

    def solve(self, pose: Pose, target: Floats, pole: Floats, soft_from: float = SOFT_FROM) -> None:
        """`solve_limb` for each."""
        for row in range(len(pose.position)):
            for side in range(2):
                solve_limb(self, pose, row, side, vec_at(target, row, side), vec_at(pole, row, side), soft_from)

    def bend_to(self, pose: Pose, target: Floats, rows: Ints) -> None:
        """`bend_limb` for each. `pose` and `target` have only those `rows`."""
        for row in range(len(rows)):
            for side in range(2):
                hinge = vec_at(self.hinge, int_at(rows, row), side)
                bend_limb(pose, row, int_at(self.upper, side), hinge, vec_at(target, row, side))


def solve_limb(limbs: Limbs, pose: Pose, row: Index, side: Index, target: Vec, pole: Vec, soft_from: float) -> None:
    """Put a wrist or ankle at `target`, or as near as it reaches, with the elbow or knee toward `pole`.

    `pole` is a world direction, and must not lie along the limb. The joint bends only about its hinge, and never
    backwards. The hand or foot keeps its rotation relative to the lower bone; set it afterwards.
    """
    position, rotation, upper = pose.position, pose.rotation, int_at(limbs.upper, side)
    lower, last = upper + 1, upper + 2
    root, joint, lower_frame = vec_at(position, row, upper), vec_at(position, row, lower), mat_at(rotation, row, lower)
    upper_bone = mat_at(rotation, row, upper).unrotate(joint - root)
    lower_bone = lower_frame.unrotate(vec_at(position, row, last) - joint)
    first, second = upper_bone.length(), lower_bone.length()

    along, straight = (target - root).unit(), max(first + second, TINY)
    shortest = sqrt(square(first) + square(second) + 2 * first * second * cos(_SHARPEST_BEND))
    distance = max(_softened((target - root).length() / straight, soft_from) * straight, shortest)
    outward, ahead = pole.reject(along).unit(), joint_ahead(first, second, distance)
    middle, end = along * ahead + outward * sqrt(max(square(first) - square(ahead), 0.0)), along * distance

    hinge, own_hinge = outward.cross(along), vec_at(limbs.hinge, row, side)
    turned = frame_from(end - middle, hinge) * frame_from(lower_bone, own_hinge).inverse()
    put_mat(frame_from(middle, hinge) * frame_from(upper_bone, own_hinge).inverse(), rotation, row, upper)
    put_mat(turned, rotation, row, lower)
    put_mat(turned * (lower_frame.inverse() * mat_at(rotation, row, last)), rotation, row, last)
    put_vec(root + middle, position, row, lower)
    put_vec(root + end, position, row, last)


def joint_ahead(first: float, second: float, distance: float) -> float:
    """How far along the way from its root to its end a limb's middle joint is, given the lengths of its bones."""
    return (square(first) - square(second) + square(distance)) / max(2 * distance, TINY)


@cython.cfunc
def _softened(extension: float, start: float) -> float:
    """A limb's extension, as a share of its length, eased from `start` on so that it never locks."""
    room = _LONGEST - start
    return start + room * tanh((extension - start) / room) if extension > start else extension


def bend_limb(pose: Pose, row: Index, upper: Index, own_hinge: Vec, target: Vec) -> None:
    """The least change that takes the limb from the joint `upper` to `target`, and none if it is there."""
    position = pose.position
    root, middle, end = vec_at(position, row, upper), vec_at(position, row, upper + 1), vec_at(position, row, upper + 2)
    upper_bone, lower_bone, hinge = middle - root, end - middle, mat_at(pose.rotation, row, upper) * own_hinge
    axis = upper_bone.unit().cross(lower_bone.unit())
    axis = (axis * (-1.0 if axis.dot(hinge) < 0 else 1.0) + hinge * _HINGE_SHARE).unit()
    first, second = upper_bone.reject(axis), lower_bone.reject(axis)
    bend = atan2(first.cross(second).dot(axis), first.dot(second))
    gain = (square((target - root).length()) - square((end - root).length())) / 2
    cosine = cos(bend) + gain / max(first.length() * second.length(), TINY)
    wanted = min(acos(clamp(cosine, -1.0, 1.0)), max(_SHARPEST_BEND, abs(bend)))
    # One that is bent a little backwards comes forward, by way of straight.
    if bend >= 0:
        more = wanted - bend
    elif wanted < -bend:
        more = -wanted - bend
    else:
        more = wanted - bend + 2 * bend * exp(-(wanted + bend) / _HINGE_SHARE)
    bent = from_rotation_vector(axis * more)
    turn_joint(pose, row, upper + 1, bent)
    turn_joint(pose, row, upper, rotation_between((upper_bone + bent * lower_bone).unit(), (target - root).unit()))


def soft_max(first: float, second: float, rounding: float) -> float:
    """The greater of two, without the corner where they cross, which would jolt a limb."""
    return max(first, second) + rounding * log1p(exp(-abs(first - second) / rounding))


def palm_centre(body: Body, pose: Pose, row: Index, side: Index) -> Vec:
    """The middle of an open hand."""
    hand = arm_joints(side)[2]
    return vec_at(pose.position, row, hand) + mat_at(pose.rotation, row, hand) * (vec_at(body.fingertip, row, side) / 2)


def palm_centres(body: Body, pose: Pose) -> Floats:
    """(A, 2, 3)"""
    centres = np.empty((len(pose.position), 2, 3))
    for row in range(len(centres)):
        for side in range(2):
            put_vec(palm_centre(body, pose, row, side), centres, row, side)
    return centres


def hand_rotation(body: Body, fingers: Floats, palm: Floats) -> Floats:
    """(A, 2, 3, 3) The hand rotations that point the fingers along `fingers`, with the palms toward `palm`."""
    return geometry.frame_from(fingers, palm) @ geometry.inverse(geometry.frame_from(body.fingertip, body.palm))
