"""Beats as an animator edits them: markers, misses, deleted targets and bad input."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.session import states
from mathutils import Vector
from support.acting import CUP_HEIGHT, TABLE_HEIGHT, add_cup, add_mark, add_table, add_thing, misses, person, place_of
from support.scenes import add_box, assert_same, inventory, play, played


def arrival(scene, character, point):
    return int(play(scene, lambda: character.aim_error(Vector(point)) < 3).argmax()) + scene.frame_start


def test_dragging_the_marker_moves_the_beat_and_the_other_way_round(scene):
    one, mark = person(scene, 60), add_mark(scene, (3, -2, 1.2))
    beat = api.add_beat(one.obj, "look", 24, mark, until=34)
    (marker,) = scene.timeline_markers
    assert (marker.frame, arrival(scene, one, mark.location)) == (24, pytest.approx(24, abs=1))
    marker.frame = 40
    assert arrival(scene, one, mark.location) == pytest.approx(40, abs=1)
    assert (beat.frame, beat.until) == (40, 50)
    beat.frame = 30
    assert [marker.frame for marker in scene.timeline_markers] == [30]
    api.remove_agent(one.obj)
    assert not scene.timeline_markers


def test_what_is_ignored_is_not_looked_at_until_the_beat_ends(scene):
    one, thing = person(scene, 96), add_thing(scene, (2, -2, 1.6))
    api.add_beat(one.obj, "ignore", 1, thing, until=48)
    assert 48 < arrival(scene, one, thing.location) < 72


def test_it_walks_round_a_wall_and_arrives_on_its_frame(scene):
    one, mark = person(scene, 170), add_mark(scene, (0, -4, 0))
    add_box(scene, (0, -2, 1), (2, 0.2, 2))
    api.add_beat(one.obj, "go_to", 150, mark)
    path = play(scene, lambda: one.place("hips").xy)
    left = np.linalg.norm(path - (0, -4), axis=1)
    assert left[149:].max() < 0.12 < 0.3 < left[125]
    assert np.abs(path[np.abs(path[:, 1] + 2) < 0.15, 0]).min() > 1.15
    assert not misses(scene)


def test_a_beat_that_cannot_be_on_time_says_by_how_much(scene):
    one = person(scene, 120)
    cup = add_cup(scene, add_table(scene, (0, -4))(0, 0.6))
    api.add_beat(one.obj, "pick_up", 20, cup)
    (miss,) = misses(scene)
    late = int(miss.detail.split(": ")[1].split()[0])
    touched = next(event.frame for event in api.events() if event.kind == "contact")
    assert (miss.kind, miss.frame) == ("late", 20)
    assert 20 + late == pytest.approx(touched, abs=3)


def test_a_place_with_no_way_to_it_is_reported_and_nothing_moves_wildly(scene):
    one = person(scene, 72)
    for x, y in ((2, 0), (-2, 0), (0, 2), (0, -2)):
        add_box(scene, (x, y, 1), (0.2 + 2 * abs(y), 0.2 + 2 * abs(x), 2))
    api.add_beat(one.obj, "go_to", 48, (0, -6, 0))
    assert [miss.kind for miss in misses(scene)] == ["cannot"]
    assert np.abs(play(scene, lambda: one.place("hips").xy)).max() < 1.8


def test_a_cup_that_someone_else_holds_is_refused_for_that(scene):
    first, second = person(scene, 150), person(scene, 150, "Second", (1, 0, 0))
    cup = add_cup(scene, add_table(scene, (0, -1))(0, 0.7))
    api.add_beat(first.obj, "pick_up", 45, cup)
    api.add_beat(second.obj, "pick_up", 115, cup)
    assert [(miss.agent, "someone else is holding" in miss.detail) for miss in misses(scene)] == [(second.obj, True)]


def test_a_beat_whose_target_is_deleted_is_flagged_and_skipped(scene):
    one = person(scene, 36)
    undirected = played(scene, one.obj)
    mark = add_mark(scene, (3, -2, 1.2))
    api.add_beat(one.obj, "look", 24, mark)
    bpy.data.objects.remove(mark)
    assert_same(played(scene, one.obj), undirected)
    assert [(miss.kind, "deleted" in miss.detail) for miss in misses(scene)] == [("skipped", True)]
    api.bake()


def test_a_moved_beat_resumes_to_the_result_of_a_cold_run(scene):
    one = person(scene, 130)
    api.add_beat(one.obj, "go_to", 50, (0.5, -1, 0))
    beat = api.add_beat(one.obj, "look", 110, add_mark(scene, (3, -2, 1.2)))
    played(scene, one.obj)
    beat.frame = 120
    resumed = played(scene, one.obj)
    states.forget_all()
    assert_same(played(scene, one.obj), resumed)


def test_beats_open_from_a_saved_file_and_their_bake_keeps_the_prop(scene, tmp_path):
    one, on_table = person(scene, 130), add_table(scene, (0, -1.1))
    cup = add_cup(scene, on_table(0.2, 0.6))
    api.add_beat(one.obj, "pick_up", 50, cup)
    api.add_beat(one.obj, "put_down", 110, on_table(-0.2, 0.6))
    live = play(scene, lambda: place_of(cup))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "cup.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "cup.blend"))
    scene, cup = bpy.context.scene, bpy.data.objects["Cup"]
    api.bake()
    assert play(scene, lambda: place_of(cup)) == pytest.approx(live, abs=0.002)
    assert live[-1, :2] == pytest.approx(on_table(-0.2, 0.6).xy[:], abs=0.02)
    api.go_live()
    api.remove_agent(bpy.data.objects["Mannequin"])
    assert place_of(cup).xy[:] == pytest.approx(on_table(0.2, 0.6).xy[:], abs=1e-6)


def test_a_seated_character_takes_a_cup_without_getting_up(scene):
    one = person(scene, 72)
    for side in "LR":
        for bone, angle in ((f"thigh.{side}", -1.5), (f"shin.{side}", 1.5)):
            one.obj.pose.bones[bone].rotation_mode = "XYZ"
            one.obj.pose.bones[bone].rotation_euler.x = angle
    one.obj.location.z = -0.42
    cup = add_cup(scene, add_table(scene, (0, -0.7))(0.2, 0.65))
    api.add_beat(one.obj, "pick_up", 40, cup)
    hips, held = play(scene, lambda: (one.place("hips"), place_of(cup))).swapaxes(0, 1)
    assert np.ptp(hips, axis=0).max() < 0.03
    assert np.linalg.norm(held[-1] - held[0]) > 0.05
    assert not misses(scene)


def test_the_operator_aims_at_the_other_selected_object_on_the_present_frame(scene):
    one, mark = person(scene, 36), add_mark(scene, (3, -2, 1.2))
    mark.select_set(True)
    one.obj.select_set(True)
    bpy.context.view_layer.objects.active = one.obj
    scene.frame_set(20)
    assert bpy.ops.ava.add_beat(kind="look") == {"FINISHED"}
    assert [(beat.frame, beat.target) for beat in one.obj.ava_direction.beats] == [(20, mark)]
    assert bpy.ops.ava.remove_beat(index=0) == {"FINISHED"}
    assert not one.obj.ava_direction.beats
    assert not scene.timeline_markers


def test_bad_beats_are_refused_and_change_nothing(scene):
    one, mark = person(scene, 12), add_mark(scene, (3, -2, 1.2))
    before = inventory()
    for arguments, options, cause in (
        ((one.obj, "juggle", 5, mark), {}, "no beat 'juggle'"),
        ((one.obj, "look", float("nan"), mark), {}, "not a frame"),
        ((one.obj, "look", 5), {}, "needs a target"),
        ((one.obj, "look", 5, one.obj), {}, "its own target"),
        ((one.obj, "look", 5, mark), {"until": 2}, "before it lands"),
        ((one.obj, "throw", 5, mark), {"until": 9}, "has no end"),
        ((one.obj, "pick_up", 5, (1, 2, 3)), {}, "Give an object"),
        ((one.obj, "go_to", 5, (1, 2)), {}, "x, y and z"),
        ((mark, "look", 5, one.obj), {}, "not an agent"),
    ):
        with pytest.raises(api.AvaError, match=cause):
            api.add_beat(*arguments, **options)
    assert inventory() == before
    assert not one.obj.ava_direction.beats


def test_with_no_mark_a_cup_goes_back_on_the_table_before_it(scene):
    one = person(scene, 150)
    cup = add_cup(scene, add_table(scene, (0, -1.2))(0, 0.5))
    api.add_beat(one.obj, "pick_up", 60, cup)
    api.add_beat(one.obj, "put_down", 130)
    scene.frame_set(150)
    assert not misses(scene)
    assert place_of(cup).z == pytest.approx(TABLE_HEIGHT + CUP_HEIGHT / 2, abs=0.005)
