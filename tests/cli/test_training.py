"""Learning the table, from the command line and in Blender."""

import csv

import numpy as np
import pytest
from ava_perception.cli.main import run as ava
from ava_perception.files import q_tables
from ava_perception.simulation.experiments import training
from support.policies import viable_shares


@pytest.fixture
def short_practice(monkeypatch):
    monkeypatch.setattr(training, "_THOUGHTS", 135)
    monkeypatch.setattr(training, "_EXAM_DECISIONS", 8)
    monkeypatch.setattr(training, "_SCENES", 4)


@pytest.fixture
def agent(scene):
    import bpy
    from ava_perception import api

    head = bpy.data.objects.new("Head", None)
    scene.collection.objects.link(head)
    api.make_agent([head])
    bpy.context.view_layer.objects.active = head
    return head


def test_ava_train_rebuilds_the_shipped_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert ava(["train", "--curve", "curve.csv"]) == 0
    stale = "What practice asks of the agent has changed. Run: ava train --out presets/paper.json"
    assert np.allclose(q_tables.read(tmp_path / "q_table.json"), q_tables.shipped(), atol=0.002), stale
    curve = [float(row["viable"]) for row in csv.DictReader((tmp_path / "curve.csv").read_text().splitlines())]
    assert len(curve) == 41
    assert curve[-1] > curve[0] + 0.1


def test_on_an_unseen_seed_the_policy_beats_chance_and_every_constant():
    learned, random, constants = viable_shares(q_tables.shipped(), seed=2006, scenes=6)
    assert learned >= 0.9
    assert learned > max(random, *constants) + 0.1


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["--seed", "-1"], "--seed"), (["--episodes", "0"], "--episodes"), (["--curve", "c.doc"], "c.doc")],
)
def test_ava_train_refuses_bad_options(words, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert ava(["train", *words]) == 1
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_ava_train_draws_the_curve(tmp_path, short_practice):
    assert ava(["train", "--episodes", "2", "--out", str(tmp_path / "t.json"), "--curve", str(tmp_path / "c.png")]) == 0
    assert (tmp_path / "c.png").read_bytes().startswith(b"\x89PNG")


def test_a_table_trained_in_blender_is_used_and_saved_with_the_file(agent, short_practice, tmp_path):
    import bpy
    from ava_perception.blender.data.profiles import read_profile

    assert bpy.ops.ava.train(seed=3, episodes=2) == {"FINISHED"}
    table = q_tables.loads(agent.ava.q_table, "trained")
    assert table.any()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "trained.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "trained.blend"))
    profile = read_profile(bpy.data.objects["Head"])
    assert profile.values["regulation"]
    assert np.array_equal(profile.q_table_in_use, table)


def test_tables_are_saved_loaded_and_dropped_and_a_bad_one_changes_nothing(agent, tmp_path):
    import bpy

    path = tmp_path / "table.json"
    bpy.ops.ava.save_q_table(filepath=str(path))
    assert np.array_equal(q_tables.read(path), q_tables.shipped())
    (tmp_path / "bad.json").write_text('{"format": 1, "values": []}')
    with pytest.raises(RuntimeError, match="wrong shape"):
        bpy.ops.ava.load_q_table(filepath=str(tmp_path / "bad.json"))
    assert (agent.ava.q_table, agent.ava.regulation) == ("", False)
    bpy.ops.ava.load_q_table(filepath=str(path))
    assert (agent.ava.q_table, agent.ava.regulation) == (path.read_text(), True)
    bpy.ops.ava.clear_q_table()
    assert agent.ava.q_table == ""
