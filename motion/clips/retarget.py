"""Carries the back, head and arms of a clip over to another body. The legs go by its prints and its pelvis."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import IDENTITY, frame_from, inverse, to_rotation_vector
from ..body.skeleton import EYES, FOREARMS, HANDS, JOINTS, LEG_JOINTS, UPPER_ARMS, Body, Joint, Pose

UPPER_JOINTS = slice(Joint.SPINE, LEG_JOINTS.start)


def upper_body(poses: Pose, source: Body, body: Body) -> Floats:
    """(F, 14, 3) The rotation vector of each of `UPPER_JOINTS` of `body`, in its parent's frame."""
    rotation = poses.rotation @ _bone_frames(source) @ inverse(_bone_frames(body))
    local = Pose.of_joints(poses.position, rotation).local_rotations()
    local[:, EYES] = IDENTITY
    return to_rotation_vector(local[:, UPPER_JOINTS])


def _bone_frames(body: Body) -> Floats:
    """(J, 3, 3) At rest. Every trunk is upright, but arms may be in a T, in an A, or hanging."""
    rest, frames = body.rest[0], np.tile(IDENTITY, (JOINTS, 1, 1))
    if body.has_arms[0]:
        frames[UPPER_ARMS] = frame_from(rest[FOREARMS] - rest[UPPER_ARMS], body.elbow_axis[0])
        frames[FOREARMS] = frame_from(rest[HANDS] - rest[FOREARMS], body.elbow_axis[0])
        frames[HANDS] = frame_from(body.fingertip[0], body.palm[0])
    return frames
