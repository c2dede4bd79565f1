"""A beat and its markers move together in every scene, and no marker of the user's is touched."""

import bpy
import pytest
from ava_perception import api
from ava_perception.blender.data import marker_book
from support.bakes import onlooker


@pytest.fixture
def directed(scene):
    rig, ball = onlooker(scene, 6)
    api.add_beat(rig, "look", 4, ball)
    return rig, ball


def markers(scene):
    scene.frame_set(2)
    assert api.last_error(scene) is None
    return [(marker.name, marker.frame) for marker in scene.timeline_markers]


def frames(rig):
    return [beat.frame for beat in rig.ava_direction.beats]


def test_markers_that_look_like_ours_stay(scene, directed):
    rig, _ = directed
    theirs = [("» Act two", 4), ("» Rig: look at Ball", 9)]
    for name, frame in theirs:
        scene.timeline_markers.new(name, frame=frame)
    assert markers(scene)[1:] == theirs
    assert frames(rig) == [4]
    api.remove_agent(rig)
    assert markers(scene) == theirs


@pytest.mark.parametrize("is_seen_between", [False, True])
@pytest.mark.parametrize("touch", ["name", "camera"])
def test_a_marker_that_the_user_has_made_theirs_still_moves_its_beat_and_outlives_it(
    scene, directed, touch, is_seen_between
):
    rig, _ = directed
    (marker,) = scene.timeline_markers
    setattr(marker, touch, "Turns" if touch == "name" else bpy.data.objects.new("Camera", bpy.data.cameras.new("Lens")))
    name = marker.name
    if is_seen_between:
        markers(scene)
    marker.frame, marker.select = 5, is_seen_between
    assert (markers(scene), frames(rig)) == ([(name, 5)], [5])
    rig.ava_direction.beats[0].frame = 3
    api.remove_beat(rig, 0)
    assert markers(scene) == [(name, 3)]


def test_a_deleted_marker_comes_back_and_no_other_takes_its_place(scene, directed):
    rig, _ = directed
    scene.timeline_markers.new("Cut", frame=4)
    markers(scene)
    scene.timeline_markers.remove(scene.timeline_markers[0])
    scene.timeline_markers.new("New", frame=1)
    assert sorted(markers(scene)) == [("Cut", 4), ("New", 1), ("» Rig: look at Ball", 4)]
    assert frames(rig) == [4]


def test_linked_scenes_agree_whichever_is_moved(scene, directed):
    rig, _ = directed
    copy = scene.copy()
    rig.ava_direction.beats[0].frame = 6
    assert markers(copy) == markers(scene) == [("» Rig: look at Ball", 6)]
    copy.timeline_markers[0].frame = 3
    assert markers(copy) == markers(scene) == [("» Rig: look at Ball", 3)]
    assert frames(rig) == [3]
    api.remove_beat(rig, 0)
    assert markers(copy) == markers(scene) == []


def test_a_full_copy_and_a_duplicate_have_beats_of_their_own(scene, directed):
    rig, _ = directed
    bpy.ops.scene.new(type="FULL_COPY")
    copy = bpy.context.scene
    copy.timeline_markers[0].frame = 6
    assert markers(copy) == [("» Rig.001: look at Ball.001", 6)]
    bpy.context.window.scene = scene
    scene.collection.objects.link(twin := rig.copy())
    assert len(markers(scene)) == 2
    scene.timeline_markers[1].frame = 5
    markers(scene)
    assert (frames(rig), frames(twin)) == ([4], [5])


def test_event_markers_are_replaced_in_each_scene_unless_the_user_has_touched_them(scene, directed):
    api.add_markers()
    marked, copy = markers(scene), scene.copy()
    copy.timeline_markers[1].frame = 99
    api.add_markers(scene=copy)
    api.add_markers(scene=scene)
    assert markers(scene) == marked
    assert sorted(markers(copy)) == sorted([*marked, (marked[1][0], 99)])


def test_undoing_and_redoing_a_drag_takes_the_beat_along(scene, directed):
    def step(action):
        action()
        return markers(bpy.context.scene)[0][1], frames(bpy.data.objects["Rig"])[0]

    markers(scene)
    for frame in (4, 4, 6):
        scene.timeline_markers[0].frame = frame
        bpy.ops.ed.undo_push()
    assert [step(lambda: None), step(bpy.ops.ed.undo), step(bpy.ops.ed.redo)] == [(6, 6), (4, 4), (6, 6)]


def test_adding_a_beat_reads_no_other_marker(scene, directed, monkeypatch):
    rig, ball = directed
    reads, read = [], marker_book.read
    monkeypatch.setattr(marker_book, "read", lambda scene: reads.append(scene) or read(scene))
    for frame in range(50):
        api.add_beat(rig, "look", frame, ball)
    assert (reads, len(scene.timeline_markers)) == ([], 51)


@pytest.mark.parametrize("index", [1, -1, 0.0, "0", None, False])
def test_removing_a_beat_that_is_not_there_is_refused(directed, index):
    with pytest.raises(api.AvaError, match="has 1 beats, and none is number"):
        api.remove_beat(directed[0], index)
    assert frames(directed[0]) == [4]
