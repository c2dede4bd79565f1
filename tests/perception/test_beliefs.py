"""Fusion, memory and the cognitive map."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.geometry import length
from ava_perception.motion.body.skeleton import Joint, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from support.core import around, crowd_take, eye_error, run, simulation, sounding, wall_at, yaw


def test_sight_and_sound_together_locate_better_than_either_alone():
    def error(visible, loudness):
        def change(sample, time):
            return replace(sample, visible=np.array([[visible]]), loudness=np.array([[loudness]]))

        # Dim sight, on a par with hearing; and no mirrored sounds, which would flatter sight.
        poor = {"vision_blur": 10, "glimpse_rate": 10, "reaction_time": 2, "idle_glances": 0, "front_back_swaps": 0}
        sim = simulation(around(15), agents=200, change=change, **poor)
        run(sim, 0.6)
        return length(sim.focus.position - around(15)).mean()

    assert error(True, 70.0) < 0.9 * min(error(True, -np.inf), error(False, 70.0))


def test_a_sound_does_not_spoil_good_sight():
    sim = simulation(around(45), agents=40, change=sounding(70, 0, 9))
    run(sim, 1.0)
    assert run(sim, 1.0, eye_error).max() < 0.5


def test_the_delay_of_sight_is_compensated():
    sim = simulation(lambda time: [3 * time - 2, 4, 1.5], agents=10, vision_delay=0.2)
    run(sim, 1.2)
    truth = sim.world.position[0, 0]
    assert length(sim.focus.perceived - truth).min() > 0.45
    assert length(sim.focus.position - truth).mean() < 0.08


def test_the_agents_own_movement_is_taken_out():
    body = standard_body(10)

    def walking(sample, time):
        turn = 0.5 * np.sin(3 * time)
        facing = np.tile([[np.cos(turn), -np.sin(turn), 0], [np.sin(turn), np.cos(turn), 0], [0, 0, 1]], (10, 1, 1))
        return replace(sample, base=rest_pose(body, np.tile([0, 1.4 * time, 0], (10, 1)), facing))

    sim = simulation([-2, 6, 1.5], agents=10, change=walking)
    run(sim, 1.0)
    moving, error = run(sim, 1.0, lambda sim: [sim.focus.moving, eye_error(sim)]).swapaxes(0, 1)
    assert not moving.any()
    assert error.max() < 0.7


def test_a_still_object_is_not_taken_for_moving():
    places = np.array([around(*place) for place in ((0, 0.5), (45, 3), (90, 8), (-30, 40))]).repeat(10, axis=0)
    sim = simulation(places[:, None], agents=40, glimpse_rate=[20, 60] * 20)
    assert run(sim, 2.5, lambda sim: sim.focus.moving).mean() < 0.002


def test_a_hidden_object_is_looked_for_where_it_should_reappear():
    sim = simulation(lambda time: [1.5 * time - 3, 4, 1.69], agents=10, change=wall_at(2, -0.6, 0.3), idle_glances=0)
    run(sim, 1.9)
    assert not sim.mind.beliefs.in_sight(sim.time).any()
    assert np.median(length(sim.focus.position - sim.world.position[0, 0])) < 0.25
    # The ball is near x = -0.15, and will show again at x = 0.6.
    assert np.median(yaw(sim.pose.rotation[:, Joint.EYE_L])) == pytest.approx(np.degrees(-0.6 / 3.92), abs=3)


def test_a_hidden_object_is_forgotten_but_stays_on_the_map():
    def vanishing(sample, time):
        return replace(sample, visible=np.array([[time < 0.6]]))

    sim = simulation(around(40), radius=0.5, change=vanishing, memory_span=0.5)
    known, turn = run(sim, 2.4, lambda sim: [sim.mind.beliefs.known[0, 0], yaw(sim.pose.rotation[0, Joint.HEAD])]).T
    assert known[130] and turn[130] > 20
    assert not known[150] and abs(turn[-1]) < 1
    boxes = sim.mind.beliefs.map.boxes(slice(None))
    assert boxes.mapped.all()
    assert [boxes.low[0, 0], boxes.high[0, 0]] == pytest.approx(np.array([around(40) - 0.5, around(40) + 0.5]), abs=0.2)


def test_the_map_holds_only_what_was_perceived_and_costs_the_same_for_any_size():
    def mapped(radius):
        """The sides of the first object's block in voxels, and the bytes of all that the map holds."""
        sim = simulation([around(0, 50), around(180, 50)], radius=radius, voxel_size=0.01)
        run(sim, 0.15)
        cognitive_map = sim.mind.beliefs.map
        boxes = cognitive_map.boxes(slice(None))
        assert boxes.mapped.tolist() == [[True, False]]
        assert (boxes.high[0, 1] == boxes.low[0, 1]).all()
        return (boxes.high - boxes.low)[0, 0] / 0.01, len(pickle.dumps(cognitive_map))

    (small, small_bytes), (vast, vast_bytes) = mapped(0.1), mapped(20)
    # Size is perceived with the error of the distance.
    assert small == pytest.approx([20] * 3, rel=0.15)
    assert vast == pytest.approx([4000] * 3, rel=0.15)
    assert vast_bytes == small_bytes < 1000


def test_an_object_that_turns_up_elsewhere_is_found_afresh():
    def hiding(sample, time):
        return replace(sample, visible=np.array([[not 0.5 < time < 0.9]]))

    sim = simulation(lambda time: around(20 if time < 0.7 else -20), agents=10, change=hiding)
    assert not run(sim, 1.8, lambda sim: sim.focus.moving).any()
    assert eye_error(sim).max() < 1


@pytest.mark.parametrize("behaviour", ["look", "reach"])
def test_adding_an_agent_changes_no_others_result(behaviour):
    def ball(time):
        return [[0.2, 3 - 3 * time, 1.2 + 4 * time - 4.9 * time**2], [5, 9, 1]]

    alone = crowd_take([[0, 0, 0]], ball, 1.0, identity=[7], behaviour=behaviour)
    joined = crowd_take([[-5, -3, 0], [0, 0, 0], [6, -2, 0]], ball, 1.0, identity=[1, 7, 2], behaviour=behaviour)
    for take in (alone, joined):
        take.extend(1.0)
    for time in np.arange(25) / 24:
        np.testing.assert_allclose(joined.pose_at(time).rotation[1], alone.pose_at(time).rotation[0], atol=1e-6)


def test_a_take_replays_what_was_simulated():
    take = crowd_take([[0, 0, 0]], lambda time: [0.3, 0.5, 1.3], 1.0, sway=0.1, behaviour="reach")
    simulated = []
    for time in np.arange(1, 25) / 24:
        take.extend(time)
        simulated.append((time, take.simulation.pose))
    for time, pose in simulated[::-1]:
        np.testing.assert_allclose(take.pose_at(time).position, pose.position, atol=1e-5)
        np.testing.assert_allclose(take.pose_at(time).rotation, pose.rotation, atol=1e-5)
