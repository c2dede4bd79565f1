"""A throw is made with the whole body."""

import numpy as np
import pytest
from ava_perception.basics.clock import TICKS_PER_SECOND
from ava_perception.basics.geometry import angle_between, closest_on_segment, direction_of, dot, length
from ava_perception.behaviours.registered import register_behaviour
from ava_perception.motion.body.skeleton import FEET, SHINS, THIGHS, Joint
from ava_perception.motion.poses.throws import THROWS
from support.moving import film, sized, staged

ASKED_AT, SMALL, LARGE = 4.5, 0.035, 0.11
# Each throw is made straight ahead, and again after turning to either side.
KINDS, BEARINGS = list(THROWS) * 3, np.radians([0, 100, -140]).repeat(len(THROWS))
RADII = np.array([LARGE if two_handed else SMALL for two_handed, _ in KINDS])
WAYS, AGENTS = direction_of(BEARINGS), np.arange(len(KINDS))


def thrower(agent):
    index = int(agent.name)
    if agent.time < 1 and agent.beliefs:
        agent.pick_up(agent.beliefs[0])
    elif agent.time >= ASKED_AT and agent.holding:
        agent.throw((*6 * WAYS[index], 1.3), overarm=KINDS[index][1])
    elif agent.time > ASKED_AT:
        agent.face((*60 * WAYS[index], 0))


@pytest.fixture(scope="module")
def thrown():
    register_behaviour("thrower", thrower)
    places = np.tile((0.1, 0.5, 0.9), (len(KINDS), 1, 1))
    return film(
        staged(len(KINDS), places, change=sized(RADII[:, None, None]), loose=True, custom_behaviour="thrower"), 9
    )


@pytest.fixture(scope="module")
def released(thrown):
    return np.array([np.flatnonzero(np.diff(held))[-1] for held in thrown.held.T])


def test_it_lets_go_when_the_poses_say(released):
    ahead = released[: len(THROWS)] / TICKS_PER_SECOND - ASKED_AT
    assert ahead == pytest.approx([throw.release for throw in THROWS.values()], abs=0.06)


def test_it_lets_go_from_a_staggered_stance_with_both_feet_down(thrown, released):
    left, right = thrown.position[released, AGENTS][:, FEET, :2].swapaxes(0, 1)
    assert dot(left - right, WAYS).min() > 0.25
    assert thrown.clearance()[released, AGENTS].min(axis=-1).max() < 0.005
    assert thrown.slide().max() < 0.01


def test_the_weight_goes_from_the_rear_foot_to_the_front(thrown, released):
    before, after = (thrown.pelvis[released + ticks, AGENTS, :2] for ticks in (-36, 24))
    assert dot(after - before, WAYS).min() > 0.12


def test_the_ball_flies_on_the_way_that_the_hands_swung_it(thrown, released):
    velocity = np.diff(thrown.things[:, :, 0], axis=0)
    assert np.degrees(angle_between(velocity[released - 2, AGENTS], velocity[released + 2, AGENTS])).max() < 35


def test_the_ball_clears_the_thighs_and_the_head(thrown):
    ball, at = thrown.things[:, :, :1], thrown.position
    thighs = length(ball - closest_on_segment(ball, at[:, :, THIGHS], at[:, :, SHINS])).min(axis=(0, 2))
    skull = at[:, :, Joint.HEAD] + 0.08 * thrown.rotation[:, :, Joint.HEAD, :, 2]
    assert (thighs - RADII).min() > 0.07
    assert (length(ball[:, :, 0] - skull).min(axis=0) - RADII).min() > 0.11


def test_it_stands_square_and_flat_again(thrown):
    left, right = thrown.position[-1][:, FEET, :2].swapaxes(0, 1)
    assert np.abs(dot(left - right, WAYS)).max() < 0.15
    assert thrown.clearance()[-1].max() < 0.005
