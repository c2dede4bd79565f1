"""Reads motion capture as the joint positions of our standard skeleton, with Blender's own importer."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np
from ava_perception.basics.arrays import Floats
from ava_perception.basics.geometry import length

# The points of a stick figure, and for each the names that the sample clips give it.
POINTS = {
    "hips": ("Hips", "hip", "root"),
    "chest": ("Spine1", "chest", "thorax"),
    "neck": ("Neck", "neck", "lowerneck"),
    "head": ("Head", "head"),
    **{
        f"{point}_{side[0].lower()}": tuple(name.format(side=side, s=side[0].lower()) for name in names)
        for side in ("Left", "Right")
        for point, names in {
            "shoulder": ("{side}Arm", "{s}Shldr", "{s}humerus"),
            "elbow": ("{side}ForeArm", "{s}ForeArm", "{s}radius"),
            "wrist": ("{side}Hand", "{s}Hand", "{s}wrist"),
            "hip": ("{side}UpLeg", "{s}Thigh", "{s}femur"),
            "knee": ("{side}Leg", "{s}Shin", "{s}tibia"),
            "ankle": ("{side}Foot", "{s}Foot", "{s}foot"),
            "toe": ("{side}ToeBase", "{s}Toe", "{s}toes"),
        }.items()
    },
}
INDEX = {name: index for index, name in enumerate(POINTS)}
RATE = 30
_ADULT_LEG = 0.86


def read_clip(path: Path) -> Floats:
    """(frames, points, 3) At `RATE`, scaled to an adult's legs, with the ground at z = 0."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene: Any = bpy.context.scene
    scene.render.fps = RATE
    bpy.ops.import_anim.bvh(filepath=str(path), use_fps_scale=True)
    rig: Any = bpy.context.object
    bones = [next(rig.pose.bones[name] for name in names if name in rig.pose.bones) for names in POINTS.values()]
    frames = []
    for frame in range(1, int(rig.animation_data.action.frame_range[1]) + 1):
        scene.frame_set(frame)
        frames.append([rig.matrix_world @ bone.head for bone in bones])
    points = np.array(frames)
    leg = points[0, [INDEX["hip_l"], INDEX["knee_l"], INDEX["ankle_l"]]]
    points *= _ADULT_LEG / length(np.diff(leg, axis=0)).sum()
    lowest_toe = points[:, [INDEX["toe_l"], INDEX["toe_r"]], 2].min(axis=1)
    points[..., 2] -= np.quantile(lowest_toe, 0.2) - 0.02
    return points
