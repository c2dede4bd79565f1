"""Startles, flinches, and the user's own actions on events."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.keys import curves_of
from mathutils import Quaternion
from support.acting import add_sound, add_thing, person
from support.scenes import assert_same, happenings, inventory, key, play, played


def turn_of(character, bone, parent):
    return np.array((character.matrix(parent).inverted() @ character.matrix(bone)).to_quaternion())


def degrees_between(first, second):
    return np.degrees(2 * np.arccos(np.minimum(np.abs((first * second).sum(axis=-1)), 1)))


def action_of(rig, poses):
    """An action, then unassigned, from {bone: {frame: radians about its X}}."""
    for name, keys in poses.items():
        bone = rig.pose.bones[name]
        bone.rotation_mode = "QUATERNION"
        for frame, angle in keys.items():
            bone.rotation_quaternion = Quaternion((1, 0, 0), angle)
            bone.keyframe_insert("rotation_quaternion", frame=frame)
        bone.rotation_quaternion = Quaternion()
    action = rig.animation_data.action
    rig.animation_data.action, action.use_fake_user = None, True
    return action


def intruder_at(scene, frame):
    intruder = add_thing(scene, (0.5, -3, 1.6), name="Intruder")
    return key(intruder, {1: False, frame: True}, "ava_stimulus.visible")


def test_a_slam_moves_the_lids_then_the_head_then_the_arms_whatever_the_priorities(scene):
    scene.render.fps = 60
    one, door = person(scene, 110), add_thing(scene, (2, 2, 1.2), (0.9, 0.1, 2), "Door")
    add_thing(scene, (0, -2, 1.6)).ava_stimulus.priority, door.ava_stimulus.priority = 10, 1
    joints = (("upper_eyelid.L", "head"), ("head", "chest"), ("forearm.L", "upper_arm.L"))
    calm = play(scene, lambda: [turn_of(one, *joint) for joint in joints])
    add_sound(door, 40, 0.2, 105)
    moved = degrees_between(play(scene, lambda: [turn_of(one, *joint) for joint in joints]), calm) > 2
    lids, head, arms = (moved.argmax(axis=0) + 1 - 40) / 60
    assert 0 < lids < head < arms < 0.25
    assert [event.stimulus for event in happenings(scene, "startled")] == [door]
    assert one.aim_error(door.location) < 25


@pytest.mark.parametrize(("side", "startles"), [(1, 1), (-1, 0)])
def test_only_an_unseen_touch_startles(scene, side, startles):
    person(scene, 48)
    key(add_thing(scene, (0, 0, 0)), {1: (0, 1.2 * side, 1.3), 40: (0, 0.1 * side, 1.3)})
    assert happenings(scene, "contact")
    assert len(happenings(scene, "startled")) == startles


@pytest.mark.parametrize("side", [-1, 1])
def test_it_ducks_a_rock_that_it_sees_and_is_hit_by_one_that_it_does_not(scene, side):
    one = person(scene, 36)
    key(add_thing(scene, (0, 0, 0), (0.15,) * 3, "Rock"), {1: (0, 9 * side, 1.68), 36: (0, -3 * side, 1.68)})
    path = play(scene, lambda: one.place("head"))[9:26]
    moved = np.linalg.norm(path - path[0], axis=1).max()
    hit = any(event.detail == "head" for event in happenings(scene, "contact"))
    assert (moved > 0.08, hit) == (side < 0, side > 0)


def test_an_action_plays_from_the_first_such_event_and_blends_in_and_out(scene):
    guard = person(scene, 96)
    draw = action_of(guard.obj, {"upper_arm.R": {1: 0.2, 12: 1.2, 24: 1.2}, "forearm.R": {1: 0, 12: 0.8}})
    keys = [[point.co[:] for point in curve.keyframe_points] for curve in curves_of(draw)]
    add_thing(scene, (-1, -3, 1.0), name="Bystander")
    intruder = intruder_at(scene, 24)
    usual = play(scene, lambda: turn_of(guard, "forearm.R", "upper_arm.R"))
    api.add_reaction(guard.obj, "first seen", draw, stimulus=intruder)
    (seen,) = (int(event.frame) for event in happenings(scene, "first seen") if event.stimulus == intruder)
    elbow = play(scene, lambda: turn_of(guard, "forearm.R", "upper_arm.R"))
    bones = guard.obj.data.bones
    rest = (bones["upper_arm.R"].matrix_local.inverted() @ bones["forearm.R"].matrix_local).to_quaternion()
    assert degrees_between(elbow[seen + 18], np.array(rest @ Quaternion((1, 0, 0), 0.8))) < 2
    assert degrees_between(elbow, usual)[:seen].max() < 0.1
    assert degrees_between(elbow, usual)[seen + 40 :].max() < 1
    assert degrees_between(elbow[1:], elbow[:-1]).max() < 15
    live = played(scene, guard.obj)
    api.bake()
    assert_same(played(scene, guard.obj), live, 0.002, 0.3)
    assert keys == [[point.co[:] for point in curve.keyframe_points] for curve in curves_of(draw)]


def test_an_action_closes_the_fingers_too(scene):
    guard = person(scene, 60)
    fingers = [bone for bone in guard.obj.pose.bones["hand.R"].children_recursive if "thumb" not in bone.name]

    def spans():
        return np.array([(guard.place("hand.R") - guard.obj.matrix_world @ bone.tail).length for bone in fingers])

    guard.obj.ava.liveliness = 0
    action = action_of(guard.obj, {bone.name: {1: 1.1, 24: 1.1} for bone in fingers})
    guard.obj.animation_data.action = action
    scene.frame_set(30)
    own = spans()
    guard.obj.animation_data.action = None
    for bone in fingers:
        bone.matrix_basis.identity()
    guard.obj.ava.liveliness = 1
    scene.frame_set(29)
    assert np.abs(spans() - own).max() > 0.03
    api.add_reaction(guard.obj, "first seen", action, stimulus=intruder_at(scene, 12))
    for step in (lambda: None, api.bake):
        step()
        scene.frame_set(30)
        assert spans() == pytest.approx(own, abs=0.015)


def test_an_edit_of_the_action_shows(scene):
    guard = person(scene, 30)
    action = action_of(guard.obj, {"forearm.R": {1: 0.5, 24: 0.5}})
    api.add_reaction(guard.obj, "first seen", action, stimulus=intruder_at(scene, 2))
    before = play(scene, lambda: turn_of(guard, "forearm.R", "upper_arm.R"))
    for point in next(curve for curve in curves_of(action) if curve.array_index == 1).keyframe_points:
        point.co.y = point.handle_left.y = point.handle_right.y = 0.7
    assert degrees_between(play(scene, lambda: turn_of(guard, "forearm.R", "upper_arm.R")), before)[20] > 20


def test_bad_reactions_are_refused_and_change_nothing(scene):
    guard = person(scene, 12)
    action, slide = action_of(guard.obj, {"forearm.R": {1: 0.5}}), intruder_at(scene, 2).animation_data.action
    before = inventory()
    for arguments, options, cause in (
        (("sneezed", action), {}, "no event 'sneezed'"),
        (("heard", None), {}, "not an action"),
        (("heard", slide), {}, "moves no bone"),
        (("heard", action), {"stimulus": bpy.data.objects.new("Loose", None)}, "not a stimulus"),
    ):
        with pytest.raises(api.AvaError, match=cause):
            api.add_reaction(guard.obj, *arguments, **options)
    bpy.data.objects.remove(bpy.data.objects["Loose"])
    assert inventory() == before
    assert not guard.obj.ava_direction.reactions
