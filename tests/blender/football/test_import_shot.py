"""A real shot in a scene: its search, its record, its ground, and cancelling it."""

import json

import bpy
import pytest
from ava_perception import api
from ava_perception.blender.football.properties import goals_in
from ava_perception.blender.football.results import troubles_of
from ava_perception.blender.football.stock.shot_import import import_shot
from ava_perception.blender.session.states import session_of
from ava_perception.blender.stock.mannequin import add_mannequin
from ava_perception.cli.main import run
from ava_perception.presentation.football.tables import real_shots_in, report_of
from ava_perception.presentation.replay.stored import StoredTake
from support.scenes import inventory, key


def written(tmp_path, outcome, end, keeper=(119.8, 40), start=(108, 40), kind="Penalty"):
    frame = [{"location": keeper, "position": {"name": "Goalkeeper"}, "player": {"id": 1, "name": "Åsa Öst"}}]
    shot = {"end_location": end, "outcome": {"name": outcome}, "type": {"name": kind}, "freeze_frame": frame}
    event = {"type": {"name": "Shot"}, "location": start, "duration": 0.4, "minute": 44, "shot": shot}
    (tmp_path / "events.json").write_text(json.dumps([event | {"player": {"id": 9, "name": "Bo Ek"}}]))
    return tmp_path / "events.json"


def stored(scene):
    take = StoredTake.of(session_of(scene).take, report_of)
    return real_shots_in(StoredTake.from_bytes(take.to_bytes()))[0]


def test_a_saved_penalty_is_searched_for_and_an_edit_ends_its_claim_to_be_the_real_one(scene, tmp_path):
    scene.frame_end, path = 10, written(tmp_path, "Saved", [119, 43.2, 0.5])
    assert [(one.index, one.minute, one.player) for one in api.list_shots(path)] == [(0, 44, "Bo Ek")]
    assert bpy.ops.ava.import_shot(filepath=str(path)) == {"FINISHED"}
    (result,) = api.shot_results()
    assert (result.outcome in ("catch", "parry"), result.agent.name) == (True, "Åsa Öst")
    assert scene.camera and "SUN" in [light.type for light in bpy.data.lights]
    assert (stored(scene).ends_as_recorded, stored(scene).record.person("shooter").name) == (True, "Bo Ek")
    result.shot.ava_shot.aim.location.x = 9
    bpy.context.view_layer.update()
    api.shot_results()
    assert not stored(scene).ends_as_recorded
    assert "not the real shot" in troubles_of(scene, session_of(scene).take)[result.shot]


def test_a_keeper_far_from_home_keeps_the_one_goal_and_a_new_file_s_cube_is_avoided(scene, tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    scene.frame_end = 10
    api.import_shot(written(tmp_path, "Goal", [120, 40, 1], (98, 55), (104, 40), "Open Play"))
    (goal,) = goals_in(scene)
    assert goal.location.x > 100
    assert (scene.objects["Åsa Öst"].location - goal.location)[:2] == pytest.approx((13.72, -20.12), abs=0.1)
    assert api.shot_results()[0].outcome == "goal"


@pytest.mark.parametrize("is_keyed", [False, True])
def test_an_import_that_is_cancelled_or_refused_changes_nothing(scene, tmp_path, is_keyed):
    scene.frame_end, own = 10, add_mannequin(scene, "Own", (20, 3, 0), 1.0)
    if is_keyed:
        key(own, {1: (20, 3, 0)})
    before = inventory(), own.matrix_basis.copy(), scene.frame_end
    work = import_shot(scene, written(tmp_path, "Goal", [120, 43, 1]), 0, own)
    if is_keyed:
        with pytest.raises(api.AvaError, match="keys or constraints"):
            list(work)
    else:
        next(done for done in work if done > 0.17)
        work.close()
    assert (inventory(), own.matrix_basis, scene.frame_end) == before


def test_the_command_lists_the_shots_until_one_is_chosen(tmp_path, capsys):
    path = written(tmp_path, "Goal", [120, 43, 1])
    assert run(["explain", str(path), "--out", str(tmp_path / "clip.mp4")])
    assert "0: 45', Bo Ek, Goal" in capsys.readouterr().err
