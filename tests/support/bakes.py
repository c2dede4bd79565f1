"""A small scene with all the parts of a bake: bones, blinks and a caught ball. And ways to edit and compare those."""

import bpy
import numpy as np
from ava_perception import api
from ava_perception.blender.data.keys import curves_of
from mathutils import Euler

from .generated_rigs import humanoid
from .rig_measures import Character, go_to, state_of_file, throw_at
from .scenes import add_ball, assert_same, bone_matrices, passing_ball

FRAMES = 12


def sway(obj, bones=("spine", "head", "thigh_l"), amount=0.3, frames=(1, FRAMES)):
    for name in bones:
        bone = obj.pose.bones[name]
        for frame, angle in zip(frames, (0.0, amount), strict=True):
            bone.rotation_quaternion = Euler((angle, angle / 2, 0)).to_quaternion()
            bone.keyframe_insert("rotation_quaternion", frame=frame)
    return obj.animation_data.action


def add_face(scene, rig):
    face = add_ball(scene, name="Face", radius=0.01)
    face.parent = rig
    for name in ("Basis", "blink", "smile"):
        face.shape_key_add(name=name).value = 0.1
    return face.data.shape_keys


def onlooker(scene, frames=FRAMES, swaying=False):
    """An agent with a face, which only looks, and its ball."""
    scene.frame_end = frames
    rig = humanoid(["no_eyes"]).obj
    add_face(scene, rig)
    if swaying:
        sway(rig, frames=(1, frames))
    ball = passing_ball(scene, (-2, -1, 0.2), (2, -2, 1.2))
    api.make_agent(rig)
    rig.ava.liveliness = 0
    return rig, ball


def catcher(scene, frames=26):
    """An agent with a face, and the ball that it takes over before the last frame."""
    character = Character.of(humanoid(["no_eyes", "a_pose"]))
    add_face(scene, character.obj)
    ball = throw_at(scene, character, frames - 6)
    scene.frame_end = frames
    ball.ava_stimulus.take_over = True
    api.make_agent(character.obj, "catcher")
    character.obj.ava.liveliness = 0
    return character.obj, ball


def performance(rig, ball, frames=None):
    """What plays: (frames, bones + 1, 4, 4) with the ball last, and (frames,) of the blink."""
    scene, matrices, blinks = bpy.context.scene, [], []
    for frame in frames or range(scene.frame_start, scene.frame_end + 1):
        go_to(scene, frame) if frame == int(frame) else scene.frame_set(int(frame), subframe=frame % 1)
        matrices.append([*bone_matrices(rig), np.array(ball.matrix_world)])
        blinks.append(bpy.data.shape_keys[0].key_blocks[1].value)
    return np.array(matrices), np.array(blinks)


def assert_alike(first, second, metres=0.001, degrees=0.1):
    assert_same(first[0], second[0], metres, degrees)
    np.testing.assert_allclose(first[1], second[1], atol=np.radians(degrees))


def bake_strip(owner):
    (strip,) = owner.animation_data.nla_tracks["AVA Bake"].strips
    return strip


def flight_of(ball):
    return ball.constraints[-1].target.animation_data.action


def saved_values():
    """The value of every key that would be saved with the file."""
    curves = (curve for action in bpy.data.actions if action.users for curve in curves_of(action))
    return {point.co.y for curve in curves for point in curve.keyframe_points}


def whole_state():
    """With the overlays, on the first frame."""
    scene = bpy.context.scene
    scene.frame_set(1)
    overlays = [(mesh.name, len(mesh.vertices), mesh.get("digest")) for mesh in bpy.data.meshes]
    return state_of_file(), overlays, [(one.name, one.use_fake_user) for one in bpy.data.actions]
