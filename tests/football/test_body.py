"""The keeper's motion, measured on one film of many shots and builds."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.arrays import concatenate
from ava_perception.basics.clock import TICK, TICKS_PER_SECOND
from ava_perception.basics.geometry import IDENTITY, angle_between, length
from ava_perception.football.referee import Outcome
from ava_perception.football.trials.run import KICK_TIME
from ava_perception.motion.body.skeleton import EYES, HANDS, THIGHS, Joint, rest_pose
from support import keeper_measures as measures
from support.keeping import SAVES, film, shaped_body, staged

MIRRORED = [(-y, *rest, {"left": "right", "right": "left"}.get(guess, guess)) for y, *rest, guess in SAVES.values()]
SHOTS = [*SAVES.values(), *MIRRORED]
WRONG_WAY, WIDE, OVER = (2.5, 0.5, 24, 11, "right"), (6.5, 1.0, 22, 16, "none"), (0.0, 4.5, 24, 16, "none")
OTHER_BUILDS = {
    "child": {"stature": 1.1},
    "lanky, with no spine bone": {"stature": 2.4, "legs": 1.3, "arms": 1.2, "absent": [Joint.SPINE]},
    "stocky, with no neck": {"legs": 0.65, "arms": 0.8, "width": 1.4, "droop": 40, "absent": [Joint.NECK]},
}
CASES = [
    *(("adult", "human", shot) for shot in (*SHOTS, WRONG_WAY, WIDE, OVER)),
    *((build, "human", shot) for build in OTHER_BUILDS for shot in list(SAVES.values())[1::2]),
    *(("adult", keeper, (y, 1.0, 18, 20, "none")) for keeper in ("reactive", "paper") for y in (-1.4, 2.5)),
]
EVERY = range(len(CASES))
ADULTS = range(len(SHOTS))


@pytest.fixture(scope="module")
def take():
    builds, keepers, shots = zip(*CASES, strict=True)
    setup, sample = staged(shots, keepers=keepers)
    body = concatenate([shaped_body(1, **OTHER_BUILDS.get(build, {})) for build in builds])
    base = rest_pose(body, np.zeros((len(CASES), 3)), np.tile(IDENTITY, (len(CASES), 1, 1)))
    return film(replace(setup, body=body), replace(sample, base=base), 15)


def agent_for(shot):
    return CASES.index(("adult", "human", shot))


def arrival(take, agent):
    return round((KICK_TIME + take.simulation.setup.pitch.shots.flight_time[agent]) * TICKS_PER_SECOND)


def pelvis(take, agent):
    return take.position[:, agent, THIGHS].mean(axis=1)


def divers(take, agents=ADULTS):
    return [agent for agent in agents if "dive" in take.activity[arrival(take, agent), agent]]


def test_every_kind_of_save_is_made_to_both_sides(take):
    made = {take.activity[arrival(take, agent) - 2, agent] for agent in ADULTS}
    sided = [
        f"{save} {side}" for save in ("collapse", "low dive", "middle dive", "high dive") for side in ("left", "right")
    ]
    assert {name.removesuffix(", one hand") for name in made} >= {
        "standing catch", "high catch", "low scoop", "foot block", *sided
    }  # fmt: skip
    assert any(name.endswith("one hand") for name in made)
    assert (take.results.outcome[ADULTS] >= Outcome.PARRY).mean() > 0.6
    assert {Outcome.CATCH, Outcome.PARRY} <= set(take.results.outcome[ADULTS])


def test_it_hops_as_the_ball_is_struck(take):
    toes = measures.toes(*take.of(0))[..., 2].min(axis=1)
    assert toes[round(KICK_TIME * TICKS_PER_SECOND)] > 0.02


def test_planted_feet_stay_put(take):
    assert max(measures.slides(*take.of(agent)).max() for agent in EVERY) < 0.02


def test_nothing_goes_under_the_ground(take):
    assert min(measures.heights(*take.of(agent)).min() for agent in EVERY) > -0.003


def test_no_knee_or_elbow_bends_backwards(take):
    assert min(measures.bends(*take.of(agent)).min() for agent in EVERY) > 0


def test_limbs_keep_out_of_the_trunk_and_head(take):
    assert min(measures.trunk_clearances(take.position[:, agent]).min() for agent in ADULTS) > 0.08


def test_no_joint_jumps_between_ticks(take):
    assert length(np.diff(take.position, axis=0)).max() / TICK < 16
    assert length(np.diff(take.position, 2, axis=0)).max() < 0.07


def test_hips_fall_freely_in_flight(take):
    errors = np.array([measures.off_parabola(*take.of(agent), TICKS_PER_SECOND) for agent in divers(take, EVERY)])
    assert np.isfinite(errors).sum() >= 8
    assert np.nanmax(errors) < 0.01


def test_dives_are_no_faster_than_a_humans(take):
    for agent in EVERY:
        scale = take.simulation.setup.body.rest[agent, Joint.THIGH_L, 2] / 0.94
        assert np.abs(np.diff(pelvis(take, agent)[:, 0])).max() / TICK < 3.55 * np.sqrt(scale)


def test_a_dive_tips_toward_the_ball_and_lands_on_the_side(take):
    for agent in divers(take):
        side, spine = -np.sign(CASES[agent][2][0]), take.rotation[:, agent, Joint.CHEST, :, 2]
        assert spine[arrival(take, agent), 0] * side > 0.5
        lowest = pelvis(take, agent)[:, 2].argmin()
        assert pelvis(take, agent)[lowest, 2] < 0.2
        assert take.rotation[lowest, agent, Joint.HIPS, 2, 0] * side < -0.7


def test_the_eyes_stay_on_the_ball(take):
    for agent in ADULTS:
        tick = arrival(take, agent) - 24
        way = take.ball[tick, agent] - take.position[tick, agent, EYES].mean(axis=0)
        assert angle_between(take.rotation[tick, agent, Joint.EYE_L, :, 1], way) < np.radians(25)


def test_it_gets_up_and_goes_back_to_its_place(take):
    for agent in EVERY:
        end = pelvis(take, agent)[-1]
        assert length(end[:2]) < 0.25
        assert end[2] > 0.75 * take.simulation.setup.body.rest[agent, Joint.THIGH_L, 2]
        assert take.rotation[-1, agent, Joint.HIPS, 1, 1] > np.cos(np.radians(37))
    # One that has fetched the ball comes back from wherever that lay.
    far = [agent for agent in divers(take) if abs(CASES[agent][2][0]) > 2]
    for agent in (agent for agent in far if "gathering" not in take.activity[:, agent]):
        risen = np.flatnonzero(take.activity[:, agent] == "getting up")[-1]
        assert np.abs(take.rotation[risen:, agent, Joint.HIPS, 0, 1]).max() > 0.7, "it turns to walk"


def test_a_caught_ball_is_thrown_back_out(take):
    caught = [agent for agent in ADULTS if take.results.outcome[agent] == Outcome.CATCH]
    assert (take.ball[-1, caught, 1] > 2).all()


def test_a_wrong_guess_cannot_be_undone(take):
    agent = agent_for(WRONG_WAY)
    assert pelvis(take, agent)[arrival(take, agent), 0] > 0.8
    assert take.results.outcome[agent] == Outcome.GOAL


@pytest.mark.parametrize("shot", [WIDE, OVER])
def test_it_lets_a_ball_go_that_is_well_off_target(take, shot):
    assert set(take.activity[:, agent_for(shot)]) <= {"ready", "hop", "side step", "walking back"}


def test_the_papers_keeper_steps_sideways_with_level_gloves(take):
    for agent in (agent for agent in EVERY if CASES[agent][1] == "paper"):
        assert set(take.activity[:, agent]) <= {"ready", "side step", "throw"}
        until = arrival(take, agent) - 6
        assert np.ptp(take.position[:until, agent, HANDS, 2].mean(axis=1)) < 0.12
        assert -pelvis(take, agent)[until, 0] * np.sign(CASES[agent][2][0]) > 0.7
