"""Files that earlier releases wrote. Every later release must open them whole, so never write them again."""

import shutil
from pathlib import Path

import bpy
import pytest
from ava_perception import api
from ava_perception.blender import rig as rigging
from ava_perception.blender.data.profiles import read_profile
from ava_perception.files import formats, q_tables
from ava_perception.perception.attention.priorities import PriorityRule
from ava_perception.perception.senses.percepts import Sense
from ava_perception.perception.senses.pipeline import FilterUse
from ava_perception.presentation.replay.stored import StoredTake
from ava_perception.simulation import presets
from support.scenes import head_turn

FIXTURES = Path(__file__).with_name("fixtures")


def check_profile(profile):
    values = profile.values
    assert (values["behaviour"], values["predictor"], values["seed"]) == ("reach", "kalman", 7)
    assert (values["field_width"], values["vision_range"]) == (pytest.approx(150), 25)
    assert profile.pipelines[Sense.VISION][-1] == FilterUse("group", 1.0, "balls")
    assert values["liveliness"] == 0
    assert profile.priorities == (PriorityRule("balls", 9, 2),)
    assert (profile.q_table == q_tables.read(FIXTURES / "q_table_1.json")).all()


def test_format_1_preset_and_q_table():
    check_profile(presets.read(FIXTURES / "preset_1.toml"))
    assert q_tables.read(FIXTURES / "q_table_1.json").std() > 0


def test_a_take_that_a_bake_of_format_2_stores():
    take = StoredTake.from_bytes((FIXTURES / "take_2.bin").read_bytes())
    assert (take.facts.names[0], take.events[0].kind) == ("Watcher", "first seen")
    assert take.stimuli_at(0.5)[0] == pytest.approx((0.24, 3, 1.4), abs=0.001)
    assert take.record_at(0.5).belief[0, 0] == pytest.approx((0.24, 3, 1.4), abs=0.2)


def test_format_1_blend(scene, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=shutil.copy(FIXTURES / "scene_1.blend", tmp_path))
    scene, objects = bpy.context.scene, bpy.data.objects
    catcher, keeper, ball = objects["Catcher"], objects["Keeper"], objects["Ball"].ava_stimulus
    check_profile(read_profile(catcher))
    assert (ball.group, ball.priority, ball.sounds[0].frame) == ("balls", 8, 3)
    assert (objects["Shot 1"].ava_shot.speed, catcher.ava_overlays.labels) == (18, True)
    assert (rigging.is_baked(keeper), rigging.is_baked(catcher)) == (True, False)
    scene.frame_set(20)
    assert api.last_error() is None
    assert head_turn(catcher) > 15
    api.bake()
    assert len(api.shot_results()) == 1
    api.remove_agent([catcher, keeper])
    assert not [obj.name for obj in objects if obj.name.startswith("AVA")]


def test_migrations_run_in_order(monkeypatch):
    monkeypatch.setitem(formats.FORMATS, "preset", 3)
    for old in (1, 2):
        monkeypatch.setitem(formats._STEPS, ("preset", old), lambda data, old=old: data["steps"].append(old))
    assert formats.upgraded("preset", {"format": 1, "steps": []}, "old.toml") == {"format": 3, "steps": [1, 2]}
