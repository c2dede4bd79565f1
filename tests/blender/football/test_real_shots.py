"""Import Shot, and the ready-made things."""

import json

import bpy
import pytest
from ava_perception import api
from ava_perception.blender.data import notices
from ava_perception.blender.stock.mannequin import add_mannequin
from ava_perception.football.shot_events import read_shot
from support.scenes import inventory

YARD = 0.9144


def events(**changes):
    def player(x, y, position, teammate=False):
        return {"location": [x, y], "position": {"name": position}, "teammate": teammate}

    shot = {
        "end_location": [118.0, 41.0, 0.8],
        "key_pass_id": "p",
        "body_part": {"name": "Left Foot"},
        "type": {"name": "Open Play"},
        "outcome": {"name": "Saved"},
        "freeze_frame": [player(117.5, 39.0, "Goalkeeper"), player(110.0, 38.0, "Center Back")],
    }
    played = {"id": "p", "type": {"name": "Pass"}, "location": [100, 26], "duration": 1.0}
    return [
        played | {"pass": {"height": {"name": "Ground Pass"}}},
        {"type": {"name": "Shot"}, "location": [103, 35], "duration": 0.8, "shot": shot | changes},
    ]


def written(tmp_path, content, encoding="utf-8"):
    path = tmp_path / "events.json"
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding=encoding)
    return path


def test_names_are_read_however_they_were_typed(tmp_path):
    typed = events(outcome={"name": " saved to\u00a0POST"})
    typed[1]["type"]["name"] = "shot "
    assert read_shot(written(tmp_path, typed + events()), 0).outcome == "Saved To Post"


def test_a_saved_shot_is_staged_in_metres_with_the_user_s_keeper_and_is_saved(scene, tmp_path):
    scene.frame_end, own = 10, add_mannequin(scene, "Own", (20, 3, 0), 1.0)
    with notices.collected() as told:
        shot = api.import_shot(written(tmp_path, events()), character=own)
    played, saved = api.shot_results()
    assert (str(played), saved.shot, saved.agent) == ("Pass", shot, own)
    assert saved.outcome in ("catch", "parry")
    assert shot.location[:2] == pytest.approx((-5 * YARD, -17 * YARD))
    assert own.location[:2] == pytest.approx((-YARD, -2.5 * YARD), abs=0.03)
    assert shot.ava_shot.kick == "left"
    assert ["in the ball's way" in message for message in told] == [True]


def test_another_outcome_is_only_staged_and_one_that_cannot_be_had_is_told(scene, tmp_path, monkeypatch):
    monkeypatch.setattr("ava_perception.football.search._TAKES_BY_ROUND", (4,))
    alone = {"key_pass_id": None, "freeze_frame": None}
    wide = api.import_shot(written(tmp_path, events(**alone, outcome={"name": "Off T"}, end_location=[120, 50])))
    assert not wide.ava_shot.is_property_set("wanted")
    soft = events(**alone, outcome={"name": "Goal"}, end_location=[120, 40, 1])
    soft[1]["duration"] = 1.2
    with notices.collected() as told:
        api.import_shot(written(tmp_path, soft))
    assert "no take ends as the real one did" in told[0]
    assert [result.outcome == "wide" for result in api.shot_results()] == [True, False]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_may_have_any_usual_encoding(tmp_path, encoding):
    assert read_shot(written(tmp_path, events(), encoding), 0).outcome == "Saved"


@pytest.mark.parametrize(
    ("content", "index", "cause"),
    [
        ("[{", 0, "not a JSON file"),
        ({"match_id": 1}, 0, "no list of events"),
        ([*events()[:1], None, 3], 0, "has no shot"),
        (events(), 1, "from 0 to 0"),
        (events(end_location=None), 0, "has no shot.end_location"),
        (events(end_location=[float("nan"), 40]), 0, "not two or three numbers"),
        (events(end_location=[1200, 40]), 0, "off the pitch"),
        (events(outcome={}), 0, "has no shot.outcome"),
        (events(freeze_frame=[{}]), 0, "has no freeze_frame.location"),
        (events(outcome={"name": "Blocked"}, end_location=[103, 35]), 0, "no ball can make"),
    ],
)
def test_a_bad_file_is_named_with_its_cause_and_changes_nothing(scene, tmp_path, content, index, cause):
    before = inventory()
    with pytest.raises(api.AvaError, match=cause) as refusal:
        api.import_shot(written(tmp_path, content), index)
    assert "events.json" in str(refusal.value)
    assert inventory() == before


def test_the_pitch_the_stadium_and_a_player_are_added_at_the_goal(scene):
    api.add_goal((10, 5, 0))
    for add in (bpy.ops.ava.add_pitch, bpy.ops.ava.add_stadium):
        assert add() == {"FINISHED"}
        assert bpy.context.object.location[:2] == pytest.approx((10, 5))
    bpy.ops.ava.add_player(kit="defender")
    bpy.ops.ava.add_shot()
    assert scene.objects["Shot 1"].ava_shot.kicker.name == "Defender"
