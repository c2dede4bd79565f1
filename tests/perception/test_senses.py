"""Sight, hearing and touch, and the pipelines of filters that they are made of."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.errors import AvaError
from ava_perception.basics.geometry import length, to_spherical
from ava_perception.motion.body.skeleton import Joint
from ava_perception.perception.senses import filters
from ava_perception.perception.senses.fall_off import FallOff
from ava_perception.perception.senses.percepts import Sense
from ava_perception.perception.senses.pipeline import DEFAULT_PIPELINES, PASSED, FilterUse
from ava_perception.simulation.scene_setup import Profile, Stimuli
from ava_perception.simulation.take.events import EventLog
from support.core import EYE, around, crowd_take, eye_error, run, simulation, sounding, wall_at, yaw


def known(sim, seconds=0.15):
    run(sim, seconds)
    return sim.mind.beliefs.known.tolist()


def seeing_through(*uses):
    return Profile(pipelines={**DEFAULT_PIPELINES, Sense.VISION: uses})


def unseen(change):
    return lambda sample, time: replace(change(sample, time), visible=np.zeros_like(sample.visible))


def test_sight_has_a_field_and_a_range_that_the_distance_factor_scales():
    places = [around(95), around(110), around(0, 3, 75), around(0, 25), around(0, 70)]
    sim = simulation(places, agents=2, distance_factor=[10, 3])
    assert known(sim, 0.1) == [[True, False, False, True, False], [True, False, False, False, False]]


def test_a_percept_arrives_after_its_delay():
    sim = simulation(around(0), agents=2, vision_delay=[0.05, 0.2])
    arrival = run(sim, 0.3, lambda sim: sim.mind.beliefs.known[:, 0]).argmax(axis=0) + 1
    assert (arrival / 120).tolist() == [0.05, 0.2]


def test_a_post_that_hides_only_the_centre_does_not_hide_the_target():
    assert known(simulation(around(0), radius=0.3, change=wall_at(1.5, -0.04, 0.04))) == [[True]]
    assert known(simulation(around(0), radius=0.3, change=wall_at(1.5, -0.3, 0.3))) == [[False]]


def test_sight_is_better_nearby_in_the_centre_and_with_attention():
    places = np.array([around(0, 2), around(0, 12), around(50, 2), around(0, 2)]).repeat(50, axis=0)[:, None]
    sim = simulation(places, agents=200, alertness=[0.0] * 150 + [1.0] * 50, reaction_time=2, idle_glances=0)
    run(sim, 0.3)
    errors = run(sim, 0.2, lambda sim: length(sim.focus.perceived - places[:, 0]))
    near, far, aside, attentive = errors.reshape(-1, 4, 50).mean(axis=(0, 2))
    assert far > 3 * near
    assert aside > 2 * near
    assert attentive < 0.7 * near


def test_a_silent_ball_behind_a_wall_changes_nothing():
    def poses(hidden):
        sim = simulation(lambda time: [around(40), hidden(time)], change=wall_at(4, -9, 9), behaviour="reach")
        return run(sim, 1.0, lambda sim: sim.pose.rotation)

    assert np.array_equal(poses(lambda time: [0, 6, 1]), poses(lambda time: [3 * np.sin(5 * time), 5, 2 - time]))


def test_a_sound_behind_turns_the_head_and_the_source_is_then_seen():
    sim = simulation(around(150), agents=30, change=sounding(70, 0.3, 0.9))
    log = EventLog(sim.setup.shape)
    turn = run(sim, 2.0, lambda sim: log.note(sim) or yaw(sim.pose.rotation[:, Joint.HEAD]))
    assert np.abs(turn[:36]).max() < 1e-6
    assert (turn[-1] > 90).all()
    assert (eye_error(sim) < 2).all()
    assert [event.kind for event in log.events if event.agent == 0][:2] == ["heard", "first seen"]


def test_a_sound_falls_off_is_muffled_and_takes_time_to_travel():
    def change(sample, time):
        return wall_at(2, -9, 0)(sounding([50, 50, 50, 90], 0, 1)(sample, time), time)

    sim = simulation([around(-30, 5), around(-30, 20), around(30, 5), around(-30, 103)], change=unseen(change))
    heard = run(sim, 0.5, lambda sim: sim.mind.beliefs.known[0])
    assert heard[-1].tolist() == [True, False, False, True]
    assert (heard[:, 3].argmax() - heard[:, 0].argmax()) / 120 == pytest.approx(98 / 343, abs=0.02)


def test_a_speaker_that_does_not_fall_off_is_heard_from_afar():
    stimuli = replace(Stimuli.plain(3), fall_off=FallOff(np.array([1, 1, 10]), np.array([1, 0, 1])))
    sim = simulation([around(0, 30)] * 3, stimuli=stimuli, change=unseen(sounding([50] * 3, 0, 1)))
    assert known(sim, 0.2) == [[False, True, True]]


def test_a_sound_is_placed_with_human_errors():
    sim = simulation([around(0), around(90)], agents=600, change=unseen(sounding([70, 70], 0, 0.1)))
    run(sim, 0.1)
    azimuth, elevation = np.degrees(to_spherical(sim.mind.beliefs.heard_from - EYE)[:2])
    swapped = np.abs(azimuth[:, 0]) > 90
    assert swapped.mean() == pytest.approx(0.06, abs=0.025)
    assert [azimuth[~swapped, 0].std(), elevation[:, 0].std(), azimuth[:, 1].std()] == pytest.approx([2, 3.5, 20], 0.15)


def test_an_unseen_touch_draws_attention():
    def places(time):
        return [around(-20), [0.15, min(-0.8 + time, -0.1), 1.3]]

    sim = simulation(places, agents=2, touch_sensors=["body", "hands"])
    focus = run(sim, 1.3, lambda sim: sim.focus.stimulus)
    assert (focus[20:60] == 0).all()
    assert focus[-1].tolist() == [1, 0]
    assert sim.mind.beliefs.sensed_at[0, 1, Sense.TOUCH] > 0.5


def test_filters_can_be_added_removed_and_tuned():
    stimuli = replace(Stimuli.plain(3), group=np.array(["ball", "bird", "ball"]), priority=np.array([2, 8, 8]))
    default = DEFAULT_PIPELINES[Sense.VISION]
    profiles = [
        seeing_through(*default),
        seeing_through(FilterUse("range")),
        seeing_through(*default, FilterUse("group", text="ball, car")),
        seeing_through(FilterUse("priority", 5), *default),
    ]
    sim = simulation([around(10), around(-10), around(180)], agents=4, profile=profiles, stimuli=stimuli)
    assert known(sim) == [[True, True, False], [True, True, True], [True, False, False], [False, True, False]]


def test_the_order_of_filters_matters():
    walled = [FilterUse("occlusion"), FilterUse("loudness")]
    profiles = [Profile(pipelines={**DEFAULT_PIPELINES, Sense.HEARING: uses}) for uses in (walled, walled[::-1])]

    def change(sample, time):
        return wall_at(1, -9, 9)(sounding(50, 0, 1)(sample, time), time)

    sim = simulation(around(0), agents=2, profile=profiles, change=change)
    assert known(sim) == [[False], [True]]
    assert sim.senses.hearing.verdict.tolist() == [[1], [PASSED]]


@pytest.fixture
def register():
    before = dict(filters.FILTERS)
    yield filters.register_filter
    filters.FILTERS.clear()
    filters.FILTERS.update(before)


def test_a_registered_filter_runs_once_a_thought_for_all_agents(register):
    calls = []
    register("left_of", lambda seen, value: calls.append(1) or seen.azimuth > value)
    profiles = [seeing_through(FilterUse("left_of", value)) for value in (0.0, -1.0)]
    sim = simulation([around(20), around(-20)], agents=2, profile=profiles)
    assert known(sim, 0.1) == [[True, False], [True, True]]
    assert len(calls) == 7


@pytest.mark.parametrize("keep", [lambda seen, value: 1 / 0, lambda seen, value: np.ones(7), lambda seen, value: None])
def test_a_broken_filter_is_named(register, keep):
    register("broken", keep)
    with pytest.raises(AvaError, match="'broken'"):
        simulation([around(20), around(-20)], profile=seeing_through(FilterUse("broken")))


def test_unknown_filters_and_built_in_names_are_refused(register):
    with pytest.raises(AvaError, match="no filter 'x_ray'"):
        simulation(around(0), profile=seeing_through(FilterUse("x_ray")))
    with pytest.raises(AvaError, match="cannot name a filter"):
        register("range", lambda seen, value: seen.mask)


def test_agents_block_each_others_sight():
    take = crowd_take([[0, 0, 0], [0, -1, 0], [2, -1, 0]], lambda time: [0, 6, 1.3], 0.25)
    take.extend(0.25)
    assert take.record_at(0.25).known[:, 0].tolist() == [True, False, True]
