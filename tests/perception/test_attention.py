"""Priorities, the attention factor, and static and dynamic tracking."""

from dataclasses import replace

import numpy as np
from ava_perception.motion.body.skeleton import Joint, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.perception.attention.priorities import PriorityRule
from ava_perception.simulation.scene_setup import Profile, Stimuli
from support.core import around, eye_error, run, simulation, speeds, yaw

PAIR = [around(25), around(-25)]
GROUPED = replace(Stimuli.plain(2), group=np.array(["left", "right"]))


def test_the_higher_priority_gets_more_looks_and_more_attention():
    profiles = [Profile(priorities=(PriorityRule("right", priority),)) for priority in (1, 4, 6, 10)]
    sim = simulation(PAIR, agents=4, profile=profiles, stimuli=GROUPED, identification_time=0.5, glimpse_rate=10)
    focus, factor = run(sim, 5.0, lambda sim: [sim.focus.stimulus, sim.mind.attention.factor[:, 1]]).swapaxes(0, 1)
    share = (focus == 1).mean(axis=0)
    assert (np.diff(share) > 0).all()
    assert focus[-1].tolist() == [0, 0, 1, 1]
    assert (np.diff(factor.max(axis=0)) > 0).all()


def test_priorities_follow_the_context():
    rules = (PriorityRule("left", 10, context=1), PriorityRule("right", 10, context=2), PriorityRule("right", 1))

    def change(sample, time):
        return replace(sample, context=np.array([1 if time < 1 else 2]))

    sim = simulation(PAIR, profile=Profile(priorities=rules), stimuli=GROUPED, change=change)
    focus = run(sim, 1.5, lambda sim: sim.focus.stimulus[0])
    assert (focus[20:115] == 0).all()
    assert (focus[125:] == 1).all()


def test_the_attention_factor_falls_to_one_on_identification_and_a_surprise_raises_it():
    sim = simulation(lambda time: np.add(around(20), [4 * max(time - 2.2, 0), 0, 0]))
    factor, identified = run(sim, 2.6, lambda sim: [sim.focus.attention[0], sim.focus.identified[0]]).T
    assert factor[:60].max() > 3
    assert identified[260] and (factor[identified == 1] == 1).all()
    assert not identified[-1] and factor[-1] > 3


def test_more_attention_turns_the_head_sooner_and_faster():
    sim = simulation(around(60), agents=2, identity=[3, 3], alertness=[0.1, 1.0])
    heads = run(sim, 1.0, lambda sim: sim.pose.rotation[:, Joint.HEAD])
    drowsy, keen = speeds(heads).max(axis=0)
    assert keen > 1.3 * drowsy
    assert np.diff((yaw(heads) > 20).argmax(axis=0)) < 0


def test_equal_targets_do_not_make_it_flicker():
    def places(time):
        return [PAIR, np.add(PAIR, [0, 0, 0.4 * np.sin(3 * time)])] * 5

    focus = run(simulation(places, agents=10, glimpse_rate=20), 5.0, lambda sim: sim.focus.stimulus)
    for own in focus.T:
        switches = np.flatnonzero(np.diff(own))
        assert 2 <= len(switches) <= 4
        assert np.diff(switches).min() >= 0.8 * 120


def test_the_gaze_stays_put_while_an_identified_object_overlaps_the_clear_zone():
    shifts = np.array([[1.5], [8.0]])

    def places(time):
        return [[around(10 + shift * np.clip((time - 2) / 2, 0, 1), 1.0)] for (shift,) in shifts]

    sim = simulation(places, agents=2, radius=0.02, identification_time=0.3, glimpse_rate=20)
    run(sim, 2.0)
    lines = run(sim, 3.0, lambda sim: yaw(sim.pose.rotation[:, Joint.EYE_L]))
    assert np.ptp(lines[:, 0]) < 0.05
    assert eye_error(sim)[1] < 0.5


def test_moving_in_parallel_does_not_make_the_gaze_oscillate():
    pace = np.outer([0.1, 0.2, 0.3, 0.6, 1.4, 3.0], [0, 1, 0])
    body, facing = standard_body(6), np.tile(np.eye(3), (6, 1, 1))

    def walking(sample, time):
        return replace(sample, base=rest_pose(body, pace * time, facing))

    sim = simulation(lambda time: (around(60, 2) + pace * time)[:, None], agents=6, change=walking, glimpse_rate=20)
    run(sim, 1.5)
    last_saccade = sim.gaze.eyes.saccade_began.copy()
    turns = run(sim, 3.0, lambda sim: yaw(sim.pose.rotation[:, [Joint.HEAD, Joint.EYE_L]]))
    assert np.array_equal(sim.gaze.eyes.saccade_began, last_saccade)
    assert np.ptp(turns, axis=0).max() < 2.5
