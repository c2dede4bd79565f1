"""Measures of a rig that walks by clips, on its evaluated bones."""

import bpy
import numpy as np
from ava_perception import api
from ava_perception.basics.geometry import length, rotate
from ava_perception.blender.rig.joints import joints_of
from ava_perception.motion.body.legs import HEEL_SHARE
from ava_perception.motion.body.skeleton import FEET


def at_rest(rig):
    rig.animation_data_clear()
    for bone in rig.pose.bones:
        bone.matrix_basis.identity()
    return rig


def joints(scene, rig, fit, frames):
    """Positions and rotations."""
    poses = []
    for frame in frames:
        scene.frame_set(int(frame), subframe=frame % 1)
        poses.append(joints_of(rig.evaluated_get(bpy.context.evaluated_depsgraph_get()), fit, 1.0))
    assert api.last_error() is None
    return np.concatenate([one.position for one in poses]), np.concatenate([one.rotation for one in poses])


def slide(fit, position, rotation):
    """The furthest that a heel or ball gets from where it came down, while it is within a centimetre of the floor."""
    body, furthest = fit.body, 0.0
    for offset, height in ((body.toe * (0, -HEEL_SHARE, 1), 0.0), (body.ball, (body.ball - body.toe)[0, 0, 2])):
        for track in (position[:, FEET] + rotate(rotation[:, FEET], offset)).swapaxes(0, 1):
            landed = None
            for point in track:
                landed = (point if landed is None else landed) if point[2] - height < 0.01 * body.size[0] else None
                furthest = max(furthest, 0.0 if landed is None else length((point - landed)[:2]))
    return furthest
