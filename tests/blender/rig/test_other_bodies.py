"""Animals, skeletons whose tails or rest pose mislead, and scale on a root bone."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender import rig
from mathutils import Vector
from support.generated_rigs import chain_rig, creature, edit, humanoid
from support.rig_measures import Character, at_rest, go_to
from support.rigs import import_sample
from support.scenes import still_ball


def assert_looks_aside(scene, character):
    point = character.place(character.head) + Vector((3, -3, 0.8))
    still_ball(scene, point)
    api.make_agent(character.obj)
    assert not rig.detect(character.obj).doubts
    go_to(scene, 24)
    character.assert_looks_at(point)
    assert abs(character.carried(character.head, (1, 0, 0)).z) < 0.05


@pytest.mark.parametrize("kind", ["bird", "ostrich", "dinosaur", "spider"])
def test_an_animal_looks_with_the_bone_that_is_called_head(scene, kind):
    assert_looks_aside(scene, Character(creature(kind), "head"))


@pytest.mark.parametrize("file", ["Mesh2Motion_bird.glb", "Mesh2Motion_spider.glb"])
def test_a_real_animal_looks(scene, samples, file):
    character = Character(import_sample(samples, file), "head")
    with_its_clip = rig.detect(character.obj)
    assert_looks_aside(scene, at_rest(character))
    assert rig.detect(character.obj) == with_its_clip


def test_up_can_be_corrected(scene):
    obj = chain_rig(["neck", "head"], step=(0, 0.2, 0))
    api.make_agent(obj)
    obj.rotation_euler.x = np.pi / 2
    obj.ava_rig.up, obj.ava_rig.forward = "Y", "Z"
    character = Character(obj, "head", forward=(0, 0, 1))
    point = character.place("head") + Vector((3, -3, 0.8))
    still_ball(scene, point)
    go_to(scene, 24)
    character.assert_looks_at(point)
    assert abs(character.carried("head", (1, 0, 0)).z) < 0.05


def test_tails_that_are_a_hundred_times_too_long_hide_nothing(scene):
    obj = humanoid(names="scrambled").obj
    found = rig.detect(obj)
    edit(obj, lambda bones: [setattr(bone, "length", 100 * bone.length) for bone in bones])
    assert rig.detect(obj).bones == found.bones


@pytest.mark.parametrize("keyed", [False, True])
def test_scale_on_a_root_bone_counts(scene, keyed):
    character = Character.of(humanoid(["floor_root"]))
    root = character.obj.pose.bones["root"]
    for frame, size in ((1, 0.0), (2, 0.6)) if keyed else ():
        root.scale = [size] * 3
        root.keyframe_insert("scale", frame=frame)
    root.scale = [0.6] * 3
    scene.frame_set(2)
    standing = character.place("foot_l").z
    api.make_agent(character.obj, "goalkeeper")
    go_to(scene, 12)
    assert character.place("foot_l").z == pytest.approx(standing, abs=0.015)


def test_a_rest_pose_along_one_axis_is_read_from_the_animation(scene):
    character = Character.of(humanoid(["no_fingers", "no_eyes", "a_pose"]))
    obj = character.obj
    standing = {bone.name: bone.matrix_local.copy() for bone in obj.data.bones}
    lengths = {bone.name: bone.parent and (bone.head_local - bone.parent.head_local).length for bone in obj.data.bones}

    def lay_out(bone):
        start = bone.parent.head + Vector((lengths[bone.name], 0, 0)) if bone.parent else Vector()
        bone.head, bone.tail, bone.roll = start, start + Vector((0.1, 0, 0)), 0

    edit(obj, lambda bones: list(map(lay_out, bones)))
    for bone in obj.pose.bones:
        bone.matrix = standing[bone.name]
        bpy.context.view_layer.update()
        for channel in ("location", "rotation_quaternion"):
            bone.keyframe_insert(channel, frame=1)
    point = character.place("head") + Vector((2, -3, 0))
    still_ball(scene, point)
    api.make_agent(obj)
    found = rig.detect(obj)
    assert (found["head"], found["hand_l"], found["foot_r"], found.doubts) == ("head", "hand_l", "foot_r", ())
    scene.frame_end = 24
    api.bake()
    go_to(scene, 24)
    ahead = character.matrix("head").to_3x3() @ standing["head"].to_3x3().inverted() @ Vector((0, -1, 0))
    assert np.degrees(ahead.angle(point - character.place("head"))) < 5


def test_real_motion_capture_whose_rest_is_no_pose(scene, samples):
    bpy.ops.import_anim.bvh(filepath=str(samples / "motion" / "accad_B3_Walk.bvh"), global_scale=0.01)
    obj = bpy.context.object
    found, (first, last) = rig.detect(obj), obj.animation_data.action.frame_range
    assert (found["head"], found["hand_l"], found["foot_r"], found.doubts) == ("Head", "LeftHand", "RightFoot", ())
    places = []
    for frame in (first, last):
        scene.frame_set(int(frame))
        places.append(obj.pose.bones["Hips"].head.copy())
    assert np.degrees((places[1] - places[0]).angle(found.forward)) < 10
