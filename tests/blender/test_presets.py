"""Presets as files, and as an agent's properties."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.profiles import read_profile
from ava_perception.blender.stock.mannequin import add_mannequin
from ava_perception.files import q_tables
from ava_perception.perception.attention.priorities import PriorityRule
from ava_perception.perception.senses.percepts import Sense
from ava_perception.perception.senses.pipeline import FilterUse
from ava_perception.simulation import presets
from ava_perception.simulation.scene_setup import Profile
from ava_perception.simulation.settings import SETTINGS
from hypothesis import given
from hypothesis import strategies as st
from support.scenes import watcher

TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)


def values_of(setting):
    if setting.options:
        return st.sampled_from(list(setting.options))
    if isinstance(setting.default, str):
        return st.sampled_from(["", "fetch", 'a "b" é'])
    if isinstance(setting.default, bool):
        return st.booleans()
    return (st.integers if isinstance(setting.default, int) else st.floats)(setting.low, setting.high)


FILTERS = st.lists(st.builds(FilterUse, st.sampled_from(["range", "group"]), st.floats(-1e9, 1e9), TEXT), max_size=3)
PROFILES = st.builds(
    Profile,
    st.fixed_dictionaries({}, optional={name: values_of(setting) for name, setting in SETTINGS.items()}),
    st.fixed_dictionaries(dict.fromkeys(Sense, FILTERS.map(tuple))),
    st.lists(st.builds(PriorityRule, TEXT, st.integers(1, 10), st.integers(0, 100)), max_size=3).map(tuple),
)


@given(PROFILES)
def test_any_profile_survives_as_text(profile):
    assert presets.loads(presets.dumps(profile), Path("mine.toml")) == profile


def test_choices_are_read_in_any_letter_case():
    text = 'format = 1\n[settings]\nbehaviour = "Reach"\npredictor = "KALMAN"\n[filters]\nvision = ["Range"]'
    assert presets.loads(text, Path("mine.toml")) == presets.loads(text.lower(), Path("mine.toml"))


@pytest.mark.parametrize("name", presets.SHIPPED)
def test_shipped_presets_load(name):
    assert presets.find(name).values["behaviour"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_windows_line_ends_load(tmp_path, encoding):
    path = tmp_path / "mine.toml"
    path.write_bytes("format = 2\r\n[settings]\r\nvision_range = 7\r\n".encode(encoding))
    assert presets.read(path).values == {"vision_range": 7}


def test_a_saved_preset_carries_everything_to_another_agent(scene, tmp_path):
    first, second = watcher(scene, preset="catcher"), add_mannequin(scene)
    first.ava.field_width, first.ava.q_table = 1.0, q_tables.dumps(q_tables.shipped() * 2)
    first.ava.priorities.add().group = 'a "ball"'
    first.ava.touch_filters.add().kind = "priority"
    api.save_preset(first, tmp_path / "mé too.toml")
    api.make_agent(second, tmp_path / "mé too.toml")
    saved, loaded = read_profile(first), read_profile(second)
    assert (loaded.values, loaded.pipelines, loaded.priorities) == (saved.values, saved.pipelines, saved.priorities)
    assert np.array_equal(loaded.q_table, saved.q_table)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 3", "newer format 3"),
        ("[settings]", "no format number"),
        ("format = 1\ncolour = 3", "'colour' is not a key"),
        ("format = 1\n[settings]\nvision_range = 5\nalertnes = 1", "'alertnes'.*Did you mean 'alertness'"),
        ("format = 1\n[settings]\nvision_range = 5\nfield_width = 400", "'field_width' is 400.*1 to 360"),
        ("format = 1\n[settings]\nfield_width = nan", "'field_width' is nan"),
        ("format = 1\n[settings]\nfield_width = [1]", "'field_width' is"),
        ("format = 1\n[settings]\nseed = true", "'seed' is True"),
        ("format = 1\nsettings = 4", r"\[settings\] is 4"),
        ("format = 1\n[filters]\nsmell = []", "'smell'"),
        ("format = 1\n[filters]\nvision = ['x_ray']", "no filter 'x_ray'"),
        ("format = 1\n[filters]\nvision = [{kind = 'priority', value = inf}]", "'value'"),
        ("format = 1\n[[priorities]]\ngroup = 'ball'\npriority = 11", "'priority' is 11"),
        ("format = 1\nq_table = '../table.json'", "own folder"),
        ("format = 1\n[settings\n", "not valid TOML.*line 2"),
    ],
)
def test_a_bad_preset_is_refused_by_name_and_nothing_is_applied(scene, tmp_path, text, cause):
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    api.make_agent(camera)
    before = read_profile(camera)
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(api.AvaError, match=cause) as refusal:
        api.make_agent(camera, tmp_path / "bad.toml")
    assert "bad.toml" in str(refusal.value)
    assert read_profile(camera) == before


def test_a_corrected_rig_takes_another_preset(scene):
    rig = watcher(scene)
    rig.ava_rig.neck = ""
    api.make_agent(rig, "goalkeeper")
    assert (rig.ava.behaviour, rig.ava_rig.neck) == ("keep", "")
    assert scene.objects["Goal"].ava_goal.added_for == rig
