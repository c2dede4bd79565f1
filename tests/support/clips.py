"""Reads a pack of clips back, as Blender plays it, and holds it to what a game needs."""

import json
from dataclasses import dataclass

import bpy
import numpy as np
from ava_perception.basics.geometry import length, to_rotation_vector
from ava_perception.blender import rig
from ava_perception.blender.data import keys
from ava_perception.blender.rig.armature.frames import rotation_of

from .skins import skin_points


@dataclass
class Pack:
    notes: dict  # The JSON file.
    bones: list
    parts: dict  # The place in `bones` of each role.
    hands: list  # The places of the hands and their fingers.
    played: dict  # By clip: (frames, bones, 4, 4) in the world.
    skin: np.ndarray  # Its points in the set pose.


def read_pack(path):
    """In place of the open file."""
    notes = json.loads(path.with_suffix(".json").read_text())
    if path.suffix == ".blend":
        bpy.ops.wm.open_mainfile(filepath=str(path))
    else:
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.render.fps = round(notes["fps"])
        (bpy.ops.import_scene.gltf if path.suffix == ".glb" else bpy.ops.import_scene.fbx)(filepath=str(path))
    scene = bpy.context.scene
    (obj,) = (one for one in scene.objects if one.type == "ARMATURE")
    obj.animation_data.use_nla = False
    actions = {one.name.rpartition("|")[2].removesuffix(f"_{obj.name}"): one for one in bpy.data.actions}
    assert sorted(actions) == sorted(notes["clips"])
    bones, played, skin = sorted(obj.pose.bones.keys()), {}, None
    for name, action in actions.items():
        keys.assign_action(obj, action)
        first, last = map(round, action.frame_range)
        played[name] = []
        for frame in range(first, last + 1):
            scene.frame_set(frame)
            if skin is None:
                skin = skin_points(obj)
                for mesh in (one for one in scene.objects if one.type == "MESH"):
                    mesh.hide_viewport = True
            played[name].append([obj.matrix_world @ obj.pose.bones[bone].matrix for bone in bones])
    found = rig.detect(obj)
    parts = {role: bones.index(found[role]) for role in ("hips", "head", "foot_l", "foot_r")}
    wrists = [obj.data.bones[found[role]] for role in ("hand_l", "hand_r")]
    hands = [bones.index(bone.name) for wrist in wrists for bone in (wrist, *wrist.children_recursive)]
    return Pack(notes, bones, parts, hands, {name: np.array(frames) for name, frames in played.items()}, skin)


def degrees_between(first, second):
    return np.degrees(length(to_rotation_vector(rotation_of(first) @ rotation_of(second).swapaxes(-1, -2))))


def figures_of(pack, bake):
    """By clip, in metres and degrees. `bake` is the same pack, read from a .blend file."""
    set_pose, root, found = pack.played["set"][0], pack.bones.index(pack.notes["root_bone"]), {}
    assert pack.bones == bake.bones
    for name, played in pack.played.items():
        notes, points = pack.notes["clips"][name], played[..., :3, 3]
        assert len(played) == notes["frames"]
        travel = np.zeros(3) if pack.notes["in_place"] else np.array(notes["travel"])
        found[name] = {
            "from_bake": length(points - bake.played[name][..., :3, 3]).max(),
            "ends_turned": degrees_between(played[[0, -1]], set_pose).max(),
            "ends_moved": length(points[[0, -1]] - set_pose[:, :3, 3] - [[travel * 0], [travel]]).max(),
            "root_off": length(points[[0, -1], root] - [travel * 0, travel]).max(),
            "from_ball": 0.0,
        }
        if touch := notes["markers"].get("touch"):
            gaps = length(points[touch["frame"], bake.hands] - notes["ball_at_touch"])
            found[name]["from_ball"] = gaps.min() - notes["ball_radius"]
    return found
