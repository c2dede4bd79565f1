"""A take, not a running state: every way of reaching a frame gives the same pose."""

import random

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.playback.waiting_notice import notice_for
from ava_perception.blender.session import states
from support.scenes import (
    add_ball,
    add_box,
    assert_same,
    bone_matrices,
    difference,
    head_turn,
    key,
    passing_ball,
    played,
    run_script,
    still_ball,
    watcher,
)


@pytest.fixture
def rig(scene):
    rig = watcher(scene, 30, "catcher")
    passing_ball(scene, (-1, -4, 1.9), (0.3, 0, 1.3))
    return rig


def test_scrubbing_from_cold_equals_playing_in_order(scene, rig):
    in_order = played(scene, rig)
    assert difference(in_order[0], in_order[-1])[0] > 0.2
    states.drop(scene)
    assert_same(played(scene, rig, random.Random(1).sample(range(1, 31), 30)), in_order)


@pytest.mark.parametrize(("behaviour", "goes_ahead"), [("", True), ("stand", False)])
def test_a_script_that_plays_on_has_frames_worked_out_ahead_unless_a_behaviour_could_tell(
    scene, rig, behaviour, goes_ahead
):
    api.register_behaviour("stand", lambda agent: None)
    rig.ava.custom_behaviour = behaviour
    scene.frame_set(3)
    assert not states.peek(scene).covers(5)
    scene.frame_set(4)
    assert states.peek(scene).covers(20) == goes_ahead


def test_the_viewport_has_a_notice_until_the_frame_is_worked_out(scene, rig):
    scene.frame_set(5)
    assert not notice_for(scene)
    rig.ava.seed = 1
    assert notice_for(scene) == "Frame 5 is not worked out yet..."
    scene.frame_set(5)
    assert not notice_for(scene)


def test_the_bake_equals_live_playback_and_plays_without_the_extension(scene, rig, tmp_path):
    live = played(scene, rig)
    api.bake()
    assert_same(played(scene, rig), live, 1e-3, 0.1)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "baked.blend"), copy=True)
    script = """
        import sys, bpy, numpy
        bpy.ops.wm.open_mainfile(filepath=sys.argv[1] + "/baked.blend", use_scripts=False)
        rig, poses = bpy.data.objects["Mannequin"], []
        for frame in range(1, 31):
            bpy.context.scene.frame_set(frame)
            poses.append([rig.matrix_world @ bone.matrix for bone in rig.pose.bones])
        numpy.save(sys.argv[1] + "/poses.npy", numpy.array(poses))
    """
    run_script(script, tmp_path)
    assert_same(np.load(tmp_path / "poses.npy"), live, 1e-3, 0.1)


@pytest.mark.parametrize("motion_blur", [False, True])
def test_one_middle_frame_rendered_from_cold_equals_playback(scene, rig, motion_blur):
    expected = played(scene, rig)[19]
    scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(scene.camera)
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    scene.render.resolution_x = scene.render.resolution_y = 8
    scene.render.use_motion_blur = motion_blur
    scene.frame_set(1)
    rendered = {}

    def note(scene, depsgraph):
        if depsgraph.mode == "RENDER":
            rendered[scene.frame_float] = bone_matrices(rig, depsgraph)

    scene.frame_current = 20
    states.drop(scene)
    bpy.app.handlers.frame_change_post.append(note)
    try:
        bpy.ops.render.render()
    finally:
        bpy.app.handlers.frame_change_post.remove(note)
    assert api.last_error() is None
    assert scene.frame_current == 20
    assert (len(rendered) > 1) == motion_blur
    assert_same(rendered[20], expected)


def test_going_back_only_looks_up(scene, rig):
    played(scene, rig)
    take = states.peek(scene).take
    tick = take.simulation.tick
    rig.select_set(True)
    played(scene, rig, [3, 17, 30])
    scene.frame_set(7, subframe=0.5)
    assert states.peek(scene).take is take
    assert take.simulation.tick == tick


def test_a_setting_reruns_the_core_on_the_captured_frames(scene, rig):
    before = played(scene, rig)
    first = states.peek(scene)
    samples, take = first.samples, first.take
    rig.ava.reaction_time *= 2
    assert states.peek(scene) is None
    assert difference(played(scene, rig), before)[1] > 1
    assert states.peek(scene).samples is samples
    assert states.peek(scene).take is not take


def _move(scene, rig, ball):
    ball.location.x = -2


def _key(scene, rig, ball):
    key(ball, {1: (-2, -2, 1.7), 2: (-2, -2, 1.7)})


def _move_after_a_setting(scene, rig, ball):
    rig.ava.seed = 4
    rig.location.x = 4


def _edit_mesh(scene, rig, ball):
    for vertex in ball.data.vertices:
        vertex.co.x -= 4
    ball.data.update()


@pytest.mark.parametrize("edit", [_move, _key, _move_after_a_setting, _edit_mesh])
def test_an_edit_of_the_scene_is_noticed(scene, edit):
    rig, ball = watcher(scene), still_ball(scene)
    scene.frame_set(24)
    assert head_turn(rig) > 15
    edit(scene, rig, ball)
    scene.frame_set(24)
    assert head_turn(rig) < -15


def test_adding_hiding_and_deleting_a_wall_are_noticed(scene):
    rig, _ = watcher(scene), still_ball(scene)
    rig.ava.idle_glances = 0

    def sees():
        scene.frame_set(24)
        return head_turn(rig) > 15

    assert sees()
    wall = add_box(scene, (1, -1, 1.5), (1, 1, 3))
    assert not sees()
    wall.hide_render = True
    assert sees()
    wall.hide_render = False
    assert not sees()
    bpy.data.objects.remove(wall)
    assert sees()


def test_a_stimulus_deleted_in_mid_take_is_no_error(scene, rig):
    other = still_ball(scene, name="Other")
    played(scene, rig, range(1, 12))
    bpy.data.objects.remove(bpy.data.objects["Ball"])
    played(scene, rig, range(12, 20))
    bpy.data.objects.remove(other)
    assert len(played(scene, rig, range(20, 31))) == 11


def test_renaming_keeps_the_take(scene, rig):
    before = played(scene, rig)
    rig.name, bpy.data.objects["Ball"].name = "Zed", "Apple"
    states.drop(scene)
    assert_same(played(scene, rig), before)


def test_a_rigid_body_is_captured_in_order_whatever_frame_comes_first(scene):
    rig, ball = watcher(scene, 40), add_ball(scene, (1.5, -2, 3))
    floor = add_box(scene, (0, 0, -0.5), (20, 20, 1), "Floor")
    bpy.ops.rigidbody.world_add()
    for obj, kind in ((ball, "ACTIVE"), (floor, "PASSIVE")):
        with bpy.context.temp_override(object=obj, active_object=obj):
            bpy.ops.rigidbody.object_add(type=kind)
    api.add_stimulus(ball)
    cold = played(scene, rig, [40, 20])
    take = states.peek(scene).take
    assert take.stimuli_at(0)[0, 2] == pytest.approx(3, abs=0.01)
    assert take.stimuli_at(39 / 24)[0, 2] < 0.3
    bpy.ops.ptcache.free_bake_all()
    ball.location = ball.location
    assert_same(played(scene, rig)[[19, 39]], cold)


def test_keyed_influence_and_look_at(scene):
    rig, _ = watcher(scene, 72), still_ball(scene)
    rig.ava.liveliness = 0
    rig.ava.look_at = add_ball(scene, (-2, -2, 1.7), "Sign")
    key(rig, {23: 0.0, 24: 1.0}, "ava.look_at_weight")
    key(rig, {48: 1.0, 60: 0.0}, "ava.influence_gaze")
    turns = []
    for frame in (22, 47, 72):
        scene.frame_set(frame)
        turns.append(head_turn(rig))
    assert turns[0] > 15
    assert turns[1] < -15
    assert abs(turns[2]) < 0.01


def test_an_error_in_the_handler_is_kept_for_the_panel(scene, rig):
    def broken(candidates, value):
        raise ZeroDivisionError("in my filter")

    api.register_filter("broken", broken)
    rig.ava.vision_filters.add().kind = "broken"
    scene.frame_set(5)
    assert "in my filter" in api.last_error()
    assert scene.frame_current == 5
    rig.ava.vision_filters[-1].kind = "range"
    scene.frame_set(6)
    assert api.last_error() is None


def test_a_second_view_layer_changes_nothing(scene, rig):
    before = played(scene, rig)
    scene.view_layers.new("Second")
    scene.frame_set(30)
    take = states.peek(scene).take
    assert_same(played(scene, rig), before)
    assert states.peek(scene).take is take
