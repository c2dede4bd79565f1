"""Blend files of format 2, as `make_fixtures.py` had release 483808a save them."""

import csv
import json
import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.members import agents_in
from ava_perception.blender.football.results import troubles_of
from ava_perception.blender.session import states
from ava_perception.files.formats import FORMATS
from support.scenes import assert_same, bone_matrices

FIXTURES = Path(__file__).with_name("fixtures")
BEAT_MARKERS = [("» Actor: pick up Cup", 24), ("» Actor: look", 40)]


@pytest.fixture
def opened(scene, tmp_path):
    def open_file(name):
        for one in ("live", "baked", "override"):
            shutil.copy(FIXTURES / f"{one}_2.blend", tmp_path)
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / f"{name}_2.blend"))
        return bpy.context.scene

    return open_file


def markers(scene):
    return [(marker.name, marker.frame) for marker in scene.timeline_markers]


def assert_plays_as(scene, name):
    recorded = dict(np.load(FIXTURES / f"{name}_2.npz"))
    for row, frame in enumerate(recorded.pop("frames").tolist()):
        scene.frame_set(frame)
        for obj in map(scene.objects.get, recorded):
            now = bone_matrices(obj) if obj.pose else np.array([obj.matrix_world])
            assert_same(now, recorded[obj.name][row], 0.001, 0.1)


@pytest.mark.parametrize("name", ["live", "baked"])
def test_beats_reactions_a_kicker_and_markers_are_all_there(opened, name):
    scene = opened(name)
    objects, before = scene.objects, markers(scene)
    direction, shot = objects["Actor"].ava_direction, objects["Shot 1"].ava_shot
    assert {agent.ava.format for agent in agents_in(scene)} == {direction.format} == {FORMATS["blend"]}
    beats = [(beat.kind, beat.frame, beat.target) for beat in direction.beats]
    assert beats == [("pick_up", 24, objects["Cup"]), ("look", 40, None), ("look", 8, None)]
    assert (direction.beats[1].place[:], direction.beats[1].until) == ((-9, -4, 1.5), 46)
    (reaction,) = direction.reactions
    assert (reaction.event, reaction.stimulus, reaction.action.name) == ("heard", objects["Bell"], "Nod")
    assert (shot.kicker, shot.speed, shot.guess) == (objects["Kicker"], 17, "centre")
    assert scene.ava_overlays.in_renders
    assert set(before) > {*BEAT_MARKERS, ("Act two", 24)}
    direction.beats[0].frame = 25
    assert len(markers(scene)) == len(before)
    assert set(markers(scene)) > {("» Actor: pick up Cup", 25), ("Act two", 24)}
    api.remove_agent(agents_in(scene))
    assert markers(scene) == [("Act two", 24)]


def test_the_live_file_acts_it_all_out(opened):
    scene = opened("live")
    objects = scene.objects
    scene.frame_set(scene.frame_end)
    assert api.last_error() is None
    assert objects["Cup"].matrix_world.translation.z > 1.0
    assert [result.shot for result in api.shot_results()] == [objects["Shot 1"]]
    assert troubles_of(scene, states.peek(scene).take) == {}
    missed = [(one.kind, one.frame) for one in api.events() if one.kind in ("skipped", "cannot")]
    assert missed == [("skipped", 8)]


def test_the_bake_plays_and_is_told_as_it_was_and_its_kept_take_comes_back(opened, tmp_path):
    scene, said = opened("baked"), json.loads((FIXTURES / "baked_2.json").read_text())
    assert_plays_as(scene, "baked")
    events = [[one.frame, one.kind, one.agent.name, one.stimulus and one.stimulus.name] for one in api.events()]
    # A beat that was missed is no part of a stored take of that format.
    perceived = [one for one in said["events"] if one[1] not in ("skipped", "late")]
    assert sorted(events, key=str) == sorted(perceived, key=str)
    results = [[one.shot.name, one.outcome, one.contact_frame, one.part] for one in api.shot_results()]
    assert results == said["results"]
    api.export_take(tmp_path / "take.csv", scene.objects["Keeper"])
    rows = list(csv.DictReader((tmp_path / "take.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert {row["stimulus"] for row in rows} >= {"Football", "Cup"} and rows[-1]["frame"] == "60"
    assert api.kept_takes() == ["Kept Bake 1"]
    api.bring_back("Kept Bake 1")
    assert_plays_as(scene, "kept")
    # The bake that it replaced is still known to be unedited.
    assert api.kept_takes() == ["Kept Bake 1"]


def test_the_explainer_s_edit_renders_and_is_still_ours_to_remove(opened, tmp_path):
    opened("baked")
    assert not [font.filepath for font in bpy.data.fonts if "datafiles" in font.filepath]
    edit = bpy.data.scenes["Scene Explainer"]
    editor = edit.sequence_editor
    strips = editor.strips_all if hasattr(editor, "strips_all") else editor.sequences_all
    assert {"SCENE", "TEXT"} <= {strip.type for strip in strips}
    edit.frame_end, edit.render.resolution_percentage = edit.frame_start, 5
    api.render_explainer(tmp_path / "clip.png", engine="workbench", samples=1)
    assert list(tmp_path.glob("clip*.png"))
    bpy.ops.ava.remove_explainer()
    assert bpy.data.scenes.keys() == ["Scene"]


def test_an_override_keeps_its_own_setting_and_plays(opened):
    scene = opened("override")
    (watcher,) = agents_in(scene)
    scene.frame_set(9)
    assert api.last_error() is None
    assert (watcher.ava.reaction_time, watcher.ava.liveliness) == (pytest.approx(0.3), 1)
