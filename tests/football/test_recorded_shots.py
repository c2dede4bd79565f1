"""Made-up events of every type, technique and outcome, each held against its staging. Without Blender."""

import json
import math

import numpy as np
import pytest
from ava_perception.basics.geometry import closest_on_segment, length
from ava_perception.football.real_shots.kick import nearest_points
from ava_perception.football.real_shots.staging import staging_of
from ava_perception.football.referee import Outcome
from ava_perception.football.shot_events import list_shots, shot_of
from ava_perception.football.shot_record import OUTCOMES, SAVES, Person, ShotRecord
from ava_perception.motion.body.skeleton import Joint
from ava_perception.simulation.physics.contact import PART_NAMES, body_capsules
from support.real_shots import FPS, MANNERS, made_up, searched

YARD = 0.9144
STRIKING_HEIGHTS = {"Volley": (0.4, 1.1), "Half Volley": (0.15, 0.4), "Overhead Kick": (1.2, 1.9)}


def staged(events):
    event = next(one for one in events if one["id"] == "s")
    return event, staging_of(shot_of(event, events), 1 / FPS)


def gap(place, location):
    """Over the ground, from a place in the goal's frame to one in the file."""
    return math.dist(place[:2], (YARD * (40 - location[1]), YARD * (120 - location[0])))


@pytest.mark.parametrize("number", range(2 * len(MANNERS) + 1))
def test_a_staging_keeps_what_is_recorded(number):
    events = made_up(number)
    (event, staging), (_, technique, part) = staged(events), MANNERS[number % len(MANNERS)]
    shot, recorded, outcome = staging.flights[0], event["shot"], staging.record.outcome
    assert gap(shot.start, event["location"]) < 0.45
    assert shot.side == (-1 if part == "Left Foot" else 1)
    if part == "Head":
        assert shot.technique.name.endswith("HEADER")
    if "technique" in recorded and technique in STRIKING_HEIGHTS:
        assert STRIKING_HEIGHTS[technique][0] < shot.start[2] < STRIKING_HEIGHTS[technique][1]
    assert max(kick.speed for kick in (*staging.build_up, *staging.flights)) < 36

    is_deflected = np.isfinite(shot.block_distance) and outcome != "Blocked"
    path = np.array([shot.path()[-1], shot.rebound]) if is_deflected else shot.path()
    end = YARD * np.array([[40 - recorded["end_location"][1], 120 - recorded["end_location"][0], 0]])
    assert gap(nearest_points(path[None], end)[0, 0], recorded["end_location"]) < (0.9 if outcome == "Blocked" else 0.6)
    assert np.isfinite(shot.block_distance) or outcome != "Blocked"

    for kick, following in zip(staging.kicks, staging.kicks[1:], strict=False):
        assert length(kick.aim - following.start) < 1e-6
        assert kick.time + kick.as_shot().flight_time[0] == pytest.approx(following.time, abs=0.01)
    for played in (one for one in events if "pass" in one):
        (kick,) = (kick for kick in staging.build_up if kick.role == "passer")
        assert gap(kick.start, played["location"]) < 0.45
        assert gap(kick.aim, played["pass"]["end_location"]) < (2 if kick.aim[2] > 0.11 else 0.5)

    cast = {one.person.name: one for one in (*staging.parts, staging.keeper)}
    assert len(cast) == len(staging.parts) + 1
    for listed in recorded.get("freeze_frame", ()):
        one = cast[listed["player"]["name"]]
        place = next((cue.place for cue in one.cues if cue.kind == "run_to"), one.start)
        assert gap(place, listed["location"]) < {"keeper": 0.3, "": 1.0}.get(one.person.role, np.inf)


def touch_gap(take, agent, time, parts):
    ball, body = take.stimuli_at(time)[0], body_capsules(take.setup.body, take.pose_at(time), np.array([agent]))
    gaps = length(ball - closest_on_segment(ball, body.start, body.end)) - body.radius - 0.11
    return gaps[0, [PART_NAMES.index(name) for name in parts]].min()


@pytest.mark.parametrize(
    ("number", "outcome"),
    [(32, "Goal"), (33, "Saved"), (10, "Saved To Post"), (4, "Blocked"), (29, "Post"), (30, "Off T")],
)
def test_the_take_ends_as_recorded_and_every_touch_is_made(number, outcome):
    _, staging = staged(made_up(number, most_players=2))
    is_true, (*_, (_, played)) = searched(staging)
    take, shots = played.take, played.take.setup.pitch.shots
    ends = take.simulation.world.game.referee.results
    assert (is_true, staging.record.outcome) == (True, outcome)
    assert (ends.outcome[-1] == Outcome.GOAL) == (outcome == "Goal")
    assert (ends.outcome[-1] >= Outcome.PARRY) == (outcome in (*SAVES, "Blocked"))
    assert ends.woodwork[-1] == outcome.endswith("Post")
    assert ends.agent[-1] == (played.keeper if outcome in SAVES else shots.blocker[-1])
    hips = take.pose_at(shots.time[-1]).position[:, Joint.HIPS]
    assert length((hips[-1] - staging.keepers_place)[:2]) < 0.5
    for row, kick in enumerate(staging.kicks):
        part = "head" if kick.technique.name.endswith("HEADER") else "right foot" if kick.side > 0 else "left foot"
        assert not kick.role or touch_gap(take, shots.kicker[row], kick.time, [part]) < 0.15
    if shots.blocker[-1] >= 0:
        assert touch_gap(take, shots.blocker[-1], shots.time[-1] + shots.block_delay[-1], PART_NAMES) < 0.15
    for agent, part in enumerate(staging.parts):
        for cue in (cue for cue in part.cues if not part.person.role):
            assert cue.kind != "run_to" or length((hips[agent] - cue.place)[:2]) < 0.5
            assert cue.kind != "jump" or take.pose_at(cue.time).position[agent, Joint.HIPS, 2] > hips[-1, 2] + 0.3


@pytest.mark.parametrize("recorded", OUTCOMES)
def test_no_other_ending_passes_for_the_recorded_one(recorded):
    record = ShotRecord(recorded, people=(Person(role="keeper", identity=1), Person(role="blocker", identity=2)))
    endings = {
        (Outcome.GOAL, False, None): ["Goal"],
        (Outcome.GOAL, False, 1): ["Goal"],
        (Outcome.CATCH, False, 1): ["Saved", "Saved Off Target"],
        (Outcome.PARRY, True, 1): list(SAVES),
        (Outcome.PARRY, False, 2): ["Blocked"],
        (Outcome.WIDE, True, None): ["Post"],
        (Outcome.WIDE, False, 2): ["Off T", "Wayward"],
    }
    kept = ShotRecord.from_text(record.to_text())
    assert [kept.is_ended_by(*ending) for ending in endings] == [recorded in names for names in endings.values()]


def test_line_ups_give_numbers_and_the_keeper_of_a_penalty(tmp_path):
    def lineup(team, key, number, position):
        player = {
            "player": {"id": key, "name": f"No. {number}"},
            "jersey_number": number,
            "position": {"name": position},
        }
        return {"id": team, "team": {"name": team}, "tactics": {"lineup": [player]}}

    events = [lineup("Home", 9, 17, "Center Forward"), lineup("Away", 21, 13, "Goalkeeper"), *made_up(3)]
    events[-1]["shot"].pop("freeze_frame", None)
    staging = staged(events)[1]
    assert (staging.keeper.person.name, staging.keeper.person.team) == ("No. 13", "Away")
    assert [one.person.number for one in (*staging.parts, staging.keeper)] == [17, 13]
    (tmp_path / "events.json").write_text(json.dumps(events))
    assert list(map(str, list_shots(tmp_path / "events.json"))) == ["0: 2', Player 9 (Home), Saved Off Target"]
