"""Swept contact between balls and bodies."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import UP, about, closest_on_segment, length, unit
from ava_perception.football.referee import OUTCOMES
from ava_perception.motion.body.limbs import palm_centres
from ava_perception.motion.body.skeleton import Joint
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.motion.requests.knowledge import Intent
from ava_perception.simulation.physics.contact import PART_NAMES, find_touches, part_radii
from ava_perception.simulation.scene.source import SceneSample
from ava_perception.simulation.scene_setup import Stimuli
from ava_perception.simulation.world import World
from hypothesis import given
from hypothesis import strategies as st
from support.balls import RADIUS, SEAT, cupped, depth_inside, kicks, last, pitch_for, play, setup_for, standing

points = st.tuples(*[st.floats(-1, 1)] * 3).map(np.array)


def first_contact(start, end, root, tip, reach):
    """The share of its way at which a ball meets a body that is only a forearm, or inf."""
    body = replace(standard_body(1), present=np.arange(len(Joint))[None] == Joint.FOREARM_L)
    pose = standing(1).copy()
    pose.position[0, [Joint.HIPS, Joint.FOREARM_L, Joint.HAND_L]] = end, root, tip
    axes = np.eye(3)[None, None] * (reach - part_radii(body).max())
    touches = find_touches(1, body, pose, pose, start[None, None], end[None, None], axes, np.ones((1, 1), bool))
    return touches.time[0] / TICK if touches else np.inf


@given(points, points, points, points, st.floats(0.05, 0.6))
def test_first_contact_agrees_with_small_steps(start, end, root, tip, reach):
    shares = np.linspace(0, 1, 2001)
    along = start + (end - start) * shares[:, None]
    distance = length(along - closest_on_segment(along, root, tip))
    share = first_contact(start, end, root, tip, reach)
    assert (distance[shares < share] > reach - 1e-6).all()
    if np.isfinite(share):
        assert np.interp(share, shares, distance) < reach + 1e-3


def shifted(pose, by):
    moved = pose.copy()
    moved.position += np.reshape(by, (-1, 1, 3))
    return moved


@pytest.mark.parametrize("speed", [25, 60])
def test_a_fast_ball_straight_at_a_glove_always_meets_it(speed):
    random, count = np.random.default_rng(3), 300
    pose, sway = standing(count), random.uniform(-4, 4, (count, 3))
    glove = palm_centres(standard_body(count), pose)[:, 1]
    start = glove + unit(random.uniform([0, 0.3, -0.2], [1, 1, 0.6], (count, 3))) * random.uniform(2, 4, (count, 1))
    pitch = pitch_for(kicks(glove, speed, start))
    due = pitch.shots.flight_time[:, None]
    results = last(play(pitch, lambda time: shifted(pose, sway * (time - due)), 0.2)).game.referee.results
    assert {PART_NAMES[part] for part in results.part} <= {"right hand", "right forearm"}
    assert (np.abs(results.contact_time - due[:, 0]) < 0.012).all()


def test_a_ball_is_never_inside_a_moving_body_or_the_ground():
    random, count = np.random.default_rng(4), 200
    aim = random.uniform([-0.9, 0, 0], [0.9, 0, 1.9], (count, 3))
    pitch = pitch_for(kicks(aim, random.uniform(8, 40, count), [0, 2.5, 0]))
    fall, spin = random.uniform(0, 1.4, count), random.uniform(-5, 5, count)

    def toppling(time):
        pose = cupped(count)
        pose.turn(Joint.HIPS, about(np.array([-1.0, 0, 0]), fall * min(time, 1)) @ about(UP, spin * time))
        return shifted(pose, np.outer(fall * min(time, 1), [0, 0.5, -0.55]))

    for _, world, pose in play(pitch, toppling, 1.5):
        assert depth_inside(world, pose).max() < 0.01
        assert world.position[..., 2].min() > RADIUS - 1e-6
    assert (world.game.referee.results.agent >= 0).sum() > 50


def at_the_hands(offset, speed):
    aim = SEAT + np.reshape(offset, (-1, 3))
    return pitch_for(kicks(aim, speed, aim + np.array([0, 3, 0])))


@pytest.mark.parametrize(
    ("offset", "speed", "grasping", "outcome"),
    [
        (0.0, 20, True, "catch"),
        (0.08, 10, True, "catch"),
        (0.0, 20, False, "parry"),
        (0.0, 40, True, "parry"),
        (0.1, 25, True, "parry"),
        (0.0, 20, (True, False), "parry"),
    ],
)
def test_only_a_fair_ball_in_grasping_hands_is_caught(offset, speed, grasping, outcome):
    world = last(play(at_the_hands([offset, 0, 0], speed), cupped(1), 0.4, grasping))
    assert OUTCOMES[world.game.referee.results.outcome[0]] == outcome


def test_a_caught_ball_goes_with_the_hands_and_leaves_at_their_speed():
    pace, pose = np.array([1.0, 2.0, 0.5]), cupped(1)
    ticks = play(at_the_hands([0, 0, 0], 18), lambda t: shifted(pose, pace * max(t - 0.3, 0)), 1.0, lambda t: t < 0.8)
    path = []
    for time, world, _ in ticks:
        path.append(world.position[0, 0])
        if 0.3 < time < 0.79:
            assert length(path[-1] - SEAT - pace * (time - 0.3)) < 0.02
            assert world.touches is not None
    released = round(0.8 / TICK)
    assert np.allclose((path[released + 1] - path[released]) / TICK, pace, atol=0.2)
    assert world.game.referee.results.settled[0]


def test_a_palm_sends_the_ball_back_and_a_fingertip_only_turns_it():
    aim = np.array([[0.82, 0, 1.46], [1.06, 0, 1.46]])
    world = last(play(pitch_for(kicks(aim, 25, aim + np.array([0, 3, 0]))), standing(2), 0.15))
    palm, tip = world.props.state.velocity
    assert palm[1] > 5
    assert tip[1] < -12
    assert tip[0] > 5


@pytest.mark.parametrize("take_over", [False, True])
def test_a_scripted_ball_leaves_its_script_only_when_taken_over(take_over):
    touched = False
    for time, world, _ in play(
        None, standing(1, (0, 5, 0)), 1.0, path=lambda t: [0, 9 - 10 * t, 1.1], take_over=take_over
    ):
        touched |= world.touches is not None
        assert (world.position[0, 0, 1] == 9 - 10 * time) == (not (touched and take_over))
    assert touched
    assert (world.position[0, 0, 1] > 5) == take_over


def test_a_stimulus_that_is_an_agent_goes_where_that_agent_does():
    base = standing(2)
    setup = replace(setup_for(None, 2, apart=False), stimuli=replace(Stimuli.plain(2), owner=np.array([-1, 1])))
    sample = SceneSample.plain(base, np.array([[[9.0, 0, 1], [0, 0, 1]]]), 0.3)
    world = World(setup, sample)
    world.step(1, sample, base, shifted(base, [[5, 0, 0], [0, 2, 0]]), Intent.idle(2))
    assert np.allclose(world.position[0], [[9, 0, 1], [0, 2, 1]])
