"""Small actions on a generated rig, and measures of how they are handed over."""

import bpy
import numpy as np
from ava_perception.basics.geometry import length
from mathutils import Quaternion, Vector

from .generated_rigs import humanoid

FPS = 24
PLANTED_METRES = 0.015
# The armature's axes. The character faces -Y.
X, Y, Z = Vector((1, 0, 0)), Vector((0, 1, 0)), Vector((0, 0, 1))


def performer(scene, frames, quirks=("no_fingers",)):
    scene.render.fps, scene.frame_start, scene.frame_end = FPS, 1, frames
    return humanoid(quirks).obj


def action_on(obj, turns=(), shifts=(), name="Clip"):
    """Unassigned. `turns` is {bone: (axis, {frame: degrees})} and `shifts` {bone: {frame: metres}}, in the armature."""
    for bone, (axis, keys) in dict(turns).items():
        posed = obj.pose.bones[bone]
        for frame, degrees in keys.items():
            posed.rotation_quaternion = Quaternion(axis @ posed.bone.matrix_local.to_3x3(), np.radians(degrees))
            posed.keyframe_insert("rotation_quaternion", frame=frame)
    for bone, keys in dict(shifts).items():
        posed = obj.pose.bones[bone]
        for frame, shift in keys.items():
            posed.location = Vector(shift) @ posed.bone.matrix_local.to_3x3()
            posed.keyframe_insert("location", frame=frame)
    action, obj.animation_data.action = obj.animation_data.action, None
    action.name, action.use_fake_user = name, True
    for posed in obj.pose.bones:
        posed.matrix_basis.identity()
    return action


def leap(obj, metres=0.8, frames=20):
    """From a wide stance with the arms forward, it leaps so far ahead, and is in the air for all of its travel."""
    held = {1: 1, frames: 1}
    turns = {
        "thigh_l": (Y, -8),
        "foot_l": (Y, 8),
        "thigh_r": (Y, 8),
        "foot_r": (Y, -8),
        "upper_arm_l": (Z, -80),
        "upper_arm_r": (Z, 80),
    }
    path = {8: (0, 0), 9: (0, 0.06), 13: (metres / 2, 0.2), 17: (metres, 0.06), 18: (metres, 0), frames: (metres, 0)}
    hips = {frame: (0, -ahead, up - 0.008) for frame, (ahead, up) in {1: (0, 0), **path}.items()}
    return action_on(
        obj, {bone: (axis, dict.fromkeys(held, degrees)) for bone, (axis, degrees) in turns.items()}, {"hips": hips}
    )


def add_strip(obj, action, frame, extrapolation="NOTHING", **values):
    strip = obj.animation_data.nla_tracks.new().strips.new(action.name, frame, action)
    strip.extrapolation = extrapolation
    for name, value in values.items():
        setattr(strip, name, value)
    return strip


def places(obj, matrices, bone):
    """(frames, 3) From the result of `played`."""
    return matrices[:, obj.pose.bones.find(bone), :3, 3]


def arm_droop(obj, matrices, side="l"):
    """(frames,) Degrees below level."""
    arm = places(obj, matrices, f"hand_{side}") - places(obj, matrices, f"upper_arm_{side}")
    return -np.degrees(np.arcsin(arm[:, 2] / length(arm)))


def slide(obj, matrices):
    """The furthest that a foot goes, by whichever of heel and ball moves less, while it stays on the ground."""
    worst = 0.0
    for side in "lr":
        foot, toe = (obj.data.bones[f"{name}_{side}"] for name in ("foot", "toe"))
        ankle, ball = np.array(foot.head_local), np.array(toe.head_local)
        sole = np.array([[*(ankle - 0.35 * (ball - ankle))[:2], 0, 1], [*ball[:2], 0, 1]])
        motion = matrices[:, obj.pose.bones.find(foot.name)] @ np.linalg.inv(foot.matrix_local)
        points = np.einsum("fij,kj->fki", motion, sole)
        is_down, gone = points[..., 2].min(axis=1) < PLANTED_METRES, 0.0
        for step, stays in zip(
            length(np.diff(points[..., :2], axis=0)).min(axis=1), is_down[1:] & is_down[:-1], strict=True
        ):
            gone = (gone + step) * stays
            worst = max(worst, gone)
    return worst


def hardest_acceleration(obj, matrices, *bones):
    return max(length(np.diff(places(obj, matrices, bone), 2, axis=0)).max() for bone in bones) * FPS**2


def local_matrices(obj):
    """By name, with their constraints."""
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return {
        bone.name: np.array(
            evaluated.convert_space(pose_bone=bone, matrix=bone.matrix, from_space="POSE", to_space="LOCAL")
        )
        for bone in evaluated.pose.bones
    }
