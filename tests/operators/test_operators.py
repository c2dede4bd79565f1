"""The three clicks, bad input, and leaving nothing behind."""

import csv

import bpy
import pytest
from ava_perception import api, operators, registration
from ava_perception.blender.bake import bake
from ava_perception.blender.session import states
from ava_perception.blender.session.takes import footage_of
from ava_perception.blender.stock.mannequin import add_mannequin, copy_mannequin
from ava_perception.presentation.replay.explain import explain
from ava_perception.simulation import limits
from support.scenes import (
    add_ball,
    add_box,
    assert_same,
    head_turn,
    inventory,
    passing_ball,
    played,
    still_ball,
    watcher,
)


def select(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0] if objects else None


@pytest.mark.parametrize("preset", ["observer", "catcher", "goalkeeper", "paper"])
def test_three_clicks_and_removal(scene, preset):
    scene.frame_end = 24
    rig, ball = add_mannequin(scene), add_ball(scene, (5, -5, 1.7))
    select(ball)
    assert bpy.ops.ava.add_stimulus() == {"FINISHED"}
    before, rest = inventory(), played(scene, rig, [1])
    select(rig)
    assert bpy.ops.ava.make_agent(preset=preset) == {"FINISHED"}
    assert bpy.ops.ava.bake() == {"FINISHED"}
    scene.frame_set(24)
    assert head_turn(rig) > 15
    bpy.ops.ava.add_markers()
    assert bpy.ops.ava.remove_agent() == {"FINISHED"}
    assert_same(played(scene, rig, [1]), rest)
    assert inventory() == before


def test_enables_and_disables_twice(extension, empty_scene):
    for _ in range(2):
        extension.unregister()
        assert not hasattr(bpy.types.Object, "ava")
        assert not [one for one in bpy.app.handlers.frame_change_pre if "ava_perception" in one.__module__]
        assert not [name for name in dir(bpy.types) if name.startswith("AVA_")]
        extension.register()
    assert "make_agent" in dir(bpy.ops.ava)


@pytest.mark.parametrize("operator", registration.classes_in(operators), ids=lambda operator: operator.__name__)
def test_each_operator_has_a_tooltip_and_a_reason(scene, operator):
    call = getattr(bpy.ops.ava, operator.bl_idname.removeprefix("ava."))
    assert len(call.get_rna_type().description) > 15
    writes_a_file = operator.bl_idname.split(".")[1].startswith(("save", "export", "render"))
    assert "UNDO" in operator.bl_options or writes_a_file
    if not call.poll():
        with pytest.raises(RuntimeError) as refusal:
            call()
        assert "context is incorrect" not in str(refusal.value)


def test_a_selected_skin_stands_for_its_armature(scene):
    rig = add_mannequin(scene)
    select(rig.children[0])
    bpy.ops.ava.make_agent()
    assert rig.ava.is_agent


def test_a_selection_of_many_and_copying_settings(scene):
    first = add_mannequin(scene)
    second = copy_mannequin(scene, first, location=(2, 0, 0))
    select(first, second)
    bpy.ops.ava.make_agent()
    first.ava.alertness, first.ava.vision_range, first.ava.seed = 0.9, 7, 5
    bpy.ops.ava.copy_settings(settings="alertness")
    assert (second.ava.alertness, second.ava.vision_range) == (pytest.approx(0.9), 60)
    bpy.ops.ava.copy_settings()
    assert (second.ava.vision_range, second.ava.seed) == (7, 0)


def _no_armature(scene):
    select(add_box(scene, (0, 0, 0), (1, 1, 1)))
    return bpy.ops.ava.make_agent, "No armature is selected"


def _no_head(scene):
    bpy.ops.object.armature_add()
    select(bpy.context.object, add_mannequin(scene))
    return bpy.ops.ava.make_agent, "head"


def _no_legs(scene):
    bpy.ops.object.camera_add()
    return lambda: bpy.ops.ava.make_agent(preset="goalkeeper"), "cannot keep goal"


def _no_agent(scene):
    still_ball(scene)
    return bpy.ops.ava.bake, "Make Agent"


def _empty_range(scene):
    watcher(scene, 1), still_ball(scene)
    return bpy.ops.ava.bake, "is empty"


def _too_many_frames(scene):
    watcher(scene, limits.MOST_FRAMES + 1), still_ball(scene)
    return bpy.ops.ava.bake, "limit is 100,000"


def _unknown_filter(scene):
    watcher(scene).ava.vision_filters.add().kind = "gone"
    still_ball(scene)
    return bpy.ops.ava.bake, "no filter 'gone'"


def _newer_format(scene):
    still_ball(scene)
    select(watcher(scene))
    bpy.context.object.ava.format = 99
    with pytest.raises(RuntimeError, match="newer format"):
        bpy.ops.ava.bake()
    return bpy.ops.ava.remove_agent, "newer format"


def _unwritable(scene):
    watcher(scene), still_ball(scene)
    return lambda: bpy.ops.ava.export_take(filepath=f"{__file__}/take.csv"), "Cannot write"


@pytest.mark.parametrize(
    "build",
    [_no_armature, _no_head, _no_legs, _no_agent, _empty_range, _too_many_frames, _unknown_filter,
     _newer_format, _unwritable],
)  # fmt: skip
def test_bad_input_is_named_and_changes_nothing(scene, build):
    attempt, cause = build(scene)
    before = inventory()
    with pytest.raises(RuntimeError, match=cause):
        attempt()
    assert inventory() == before


@pytest.mark.parametrize("objects", [None, "Mannequin", [], [3]])
def test_the_api_refuses_what_is_no_object(scene, objects):
    with pytest.raises(api.AvaError, match="object"):
        api.make_agent(objects)


@pytest.mark.parametrize("share", [0.05, 0.5, 0.8, 0.95])
def test_a_cancelled_bake_leaves_the_earlier_one(scene, share):
    rig, ball = watcher(scene), passing_ball(scene)
    api.bake()
    poses = played(scene, rig)
    ball.delta_location.x = 3
    select(rig.children[0])
    before = inventory()
    work = bake.bake(scene)
    next(done for done in work if done >= share)
    work.close()
    assert inventory() == before
    assert rig.children[0].select_get()
    assert_same(played(scene, rig), poses)


def test_going_live_answers_to_the_scene_again(scene):
    rig, ball = watcher(scene), still_ball(scene)
    api.bake()
    ball.location.x = -2
    scene.frame_set(24)
    assert head_turn(rig) > 15
    bpy.ops.ava.go_live()
    scene.frame_set(24)
    assert head_turn(rig) < -15


def test_the_filter_that_dropped_a_stimulus_is_named(scene):
    rig = watcher(scene)
    rig.ava.idle_glances = 0
    for name, location in {
        "A far": (0, -99, 9),
        "B behind": (0, 3, 1),
        "C hidden": (2, -4, 1),
        "D": (0, -2, 1.7),
    }.items():
        still_ball(scene, location, name)
    add_box(scene, (1.5, -3, 1), (1, 0.1, 3))
    select(rig)

    def now():
        scene.frame_set(20)
        return explain(footage_of(states.peek(scene)), 0, 19 / 24)

    assert [one.vision_filter for one in now().unnoticed] == ["range", "field_of_view", "occlusion"]
    assert (now().attended.stimulus, now().attended.predictor) == (3, "adaptive")
    assert 0 < now().attended.error < 0.2
    bpy.ops.ava.list_remove(items="vision_filters", index=2)
    assert len(now().unnoticed) == 2
    bpy.ops.ava.list_add(items="vision_filters", kind="priority")
    rig.ava.vision_filters[2].value = 6
    assert [one.vision_filter for one in now().unnoticed] == ["range", "field_of_view", "priority", "priority"]
    bpy.ops.ava.list_raise(items="vision_filters", index=2)
    assert [one.vision_filter for one in now().unnoticed] == ["range", "priority", "priority", "priority"]


def test_markers_replace_only_ours(scene):
    watcher(scene), passing_ball(scene)
    scene.timeline_markers.new("Mine", frame=3)
    api.add_markers()
    api.add_markers()
    names = [marker.name for marker in scene.timeline_markers]
    assert names.count("first seen Ball") == names.count("Mine") == 1


def test_the_take_exports_and_names_stay_text(scene, tmp_path):
    watcher(scene, name="=1+1")
    ball = passing_ball(scene)
    api.export_take(tmp_path / "tåke one.csv")
    with (tmp_path / "tåke one.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    scene.frame_set(24)
    assert [row["frame"] for row in rows] == [str(frame) for frame in range(1, 25)]
    assert (rows[0]["agent"], rows[0]["belief_x"], rows[-1]["attended"]) == ("'=1+1", "", "1")
    assert float(rows[-1]["true_x"]) == pytest.approx(ball.location.x, abs=1e-3)
    assert float(rows[-1]["belief_x"]) == pytest.approx(ball.location.x, abs=0.3)


def test_in_a_crowd_only_the_first_agent_starts_with_overlays(scene):
    cameras = [bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera")) for _ in range(6)]
    for camera in cameras:
        scene.collection.objects.link(camera)
    api.make_agent(cameras)
    assert [camera.ava_overlays.belief for camera in cameras] == [True] + [False] * 5


def test_a_new_scene_that_is_not_on_show(scene):
    other, camera = bpy.data.scenes.new("Other"), bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    other.collection.objects.link(camera)
    other.frame_end = 12
    api.make_agent(camera)
    still_ball(other, (1, 0, -2))
    api.bake(other)
    other.frame_set(12)
    assert camera.evaluated_get(other.view_layers[0].depsgraph).matrix_world.to_euler().y < -0.1
