"""Carries the back, head and arms of a clip over to another body. The legs go by its prints and its pelvis."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import (
    IDENTITY,
    RIGHT,
    about,
    arctan2,
    clamp,
    cross,
    frame_from,
    inverse,
    rotate,
    to_rotation_vector,
    unit,
    unrotate,
)
from ..body.skeleton import EYES, FOREARMS, HANDS, LEG_JOINTS, THIGHS, UPPER_ARMS, Body, Joint, Pose

UPPER_JOINTS = slice(Joint.SPINE, LEG_JOINTS.start)
_MOST_TUCK_RADIANS = 0.2
_STRAIGHT_SINE = 0.08  # An elbow that is bent less goes by its usual hinge.


def upper_body(poses: Pose) -> Floats:
    """(F, 14, 3) The rotation vector of each of `UPPER_JOINTS`, in its parent's frame."""
    local = poses.local_rotations()
    local[:, EYES] = IDENTITY
    return to_rotation_vector(local[:, UPPER_JOINTS])


def untucked(poses: Pose, source: Body) -> Pose:
    """Skeletons differ in how the pelvis bone lies. One that always leans back would push out a skin's belly."""
    hips = poses.rotation[:, Joint.HIPS]
    trunk, at_rest = (
        one[:, UPPER_ARMS].mean(axis=1) - one[:, THIGHS].mean(axis=1) for one in (poses.position, source.rest)
    )
    ahead = np.median(_lean(unrotate(hips, trunk))) - _lean(at_rest)
    straightened = poses.copy()
    straightened.rotation[:, Joint.HIPS] = hips @ about(RIGHT, -clamp(ahead, 0.0, _MOST_TUCK_RADIANS))
    return straightened


def carried_over(poses: Pose, source: Body, body: Body) -> Pose:
    """With the rotations that `body` needs. Every trunk rests upright, but arms may be in a T, in an A, or hanging.

    A capture's elbows bend about any axis, so each upper arm is rolled to bend that way about the rig's own hinge.
    """
    if not (source.has_arms[0] and body.has_arms[0]):
        return poses
    carried, turned = poses.copy(), poses.rotation[:, UPPER_ARMS]
    upper, lower = _arm_bones(poses.position)
    bend = cross(upper, lower)
    usual = unit(unrotate(turned, bend).mean(axis=0) + _STRAIGHT_SINE * source.elbow_axis[0])
    upper_at_rest, lower_at_rest = (frame_from(one, body.elbow_axis) for one in _arm_bones(body.rest))
    hinge = bend + _STRAIGHT_SINE * rotate(turned, usual)
    carried.rotation[:, UPPER_ARMS] = frame_from(upper, hinge) @ inverse(upper_at_rest)
    carried.rotation[:, FOREARMS] = frame_from(lower, rotate(poses.rotation[:, FOREARMS], usual)) @ inverse(
        lower_at_rest
    )
    hands = frame_from(source.fingertip, source.palm) @ inverse(frame_from(body.fingertip, body.palm))
    carried.rotation[:, HANDS] = poses.rotation[:, HANDS] @ hands
    return carried


def _lean(way: Floats) -> Floats:
    return arctan2(way[:, 1], way[:, 2])


def _arm_bones(position: Floats) -> tuple[Floats, Floats]:
    """The ways of the upper arms and of the forearms."""
    return unit(position[:, FOREARMS] - position[:, UPPER_ARMS]), unit(position[:, HANDS] - position[:, FOREARMS])
