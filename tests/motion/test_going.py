"""Go To, Face and Stand land on time, for any size of body and any way."""

import numpy as np
import pytest
from ava_perception.basics.arrays import concatenate
from ava_perception.basics.geometry import direction_of, length, wrapped
from ava_perception.behaviours.registered import register_behaviour
from ava_perception.motion.body.skeleton import Joint
from ava_perception.motion.requests.problems import Problem
from support.core import run
from support.directed import beat, chair, directed, outcomes
from support.keeping import shaped_body
from support.moving import film, scripted, staged
from support.terrain import FLOOR, stairs, terrain

SECOND, FRAME = 120, 1 / 24


def places_at(headings, distances):
    return np.column_stack([direction_of(headings) * np.reshape(distances, (-1, 1)), 0 * headings])


def test_it_arrives_facing_as_asked_and_then_turns_on_time():
    random, agents = np.random.default_rng(0), np.arange(16)
    body = concatenate([shaped_body(1, stature) for stature in random.uniform(1.2, 2.2, len(agents))])
    bearings, first, second = random.uniform(-np.pi, np.pi, (3, len(agents)))
    goals = places_at(bearings, random.choice([0.05, 0.2, 0.4, 1.1, 3], len(agents)))
    beats = [beat("go_to", 6, goals[one], (goals + places_at(first, 5))[one], one) for one in agents]
    beats += [beat("face", 8, (goals + places_at(second, 5))[one], agent=one) for one in agents]
    take = film(simulation := directed(beats, body=body), 8.2)
    heading = np.radians(take.heading(Joint.HIPS))
    assert outcomes(simulation)[0].max() < FRAME
    assert length(take.pelvis[6 * SECOND, :, :2] - goals[:, :2]).max() < 0.09
    assert np.degrees(np.abs(wrapped(np.array([heading[6 * SECOND] - first, heading[8 * SECOND] - second])))).max() < 11
    # It has not been waiting there.
    wide = np.abs(wrapped(second - first)) > 1
    assert np.abs(wrapped(heading[round(7.6 * SECOND)] - second))[wide].min() > 0.3


@pytest.mark.parametrize("steps", [2, 9])
def test_it_allows_for_stairs_up_and_down(steps):
    top, ground = (0, 1.4 + 0.28 * steps, 0.18 * steps), terrain(stairs(0.18, 0.28, steps, start=1.0), [FLOOR])
    beats = [beat("go_to", 11, top), beat("go_to", 11, (0, 0.5, 0), agent=1)]
    take = film(simulation := directed(beats, ground, starts=[(0, 0, 0), top]), 11.1)
    assert outcomes(simulation)[0].max() < FRAME
    assert length(np.diff(take.pelvis[..., :2], axis=0)).max() * SECOND < 1.7


def test_a_behaviour_can_ask_to_land_at_a_time():
    take = film(staged(custom_behaviour=scripted(lambda agent: agent.ask("go_to", (2, 2, 0), at=6))), 6.1)
    left = length(take.pelvis[:, 0, :2] - (2, 2))
    assert left[6 * SECOND] < 0.08 < 0.25 < left[5 * SECOND] < 2.7 < left[SECOND]


def test_standing_up_asks_nothing_of_one_who_stands_and_is_refused_without_legs():
    body = shaped_body(2)
    body.has_legs[1] = False
    take = film(simulation := directed([beat("stand", 1, agent=one) for one in (0, 1)], body=body), 1.2)
    assert outcomes(simulation)[1] == [Problem.NONE, Problem.NO_LEGS]
    assert np.ptp(take.pelvis, axis=0).max() < 0.03


def test_it_takes_a_thing_from_a_table_upstairs_and_sits_there():
    floor = 8 * 0.18
    seat = [(np.add(low, (0, 0, floor)), np.add(high, (0, 0, floor))) for low, high in chair(0.45, y=4.5, x=1.5)]
    ground = terrain([*stairs(0.18, 0.28, 8, start=0.6), ((-0.5, 4.5, floor), (0.5, 5, floor + 0.9)), *seat], [FLOOR])
    ball = (0.0, 4.65, floor + 1.01)

    def fetch(agent):
        if agent.holding:
            agent.ask("sit", (1.5, 4.5, floor + 0.45))
        elif agent.beliefs:
            agent.pick_up(agent.beliefs[0])

    register_behaviour("fetch", fetch)
    simulation = directed([], ground, things=[ball], custom_behaviour="fetch")
    run(simulation, 15)
    assert simulation.world.in_hands()[0].max() == 0
    assert simulation.pose.position[0, Joint.HIPS] == pytest.approx((1.5, 4.5, floor + 0.58), abs=0.12)
