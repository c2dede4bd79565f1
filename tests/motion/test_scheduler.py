"""Who gets the body when behaviours, reactions and beats all want it."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.geometry import IDENTITY, length
from ava_perception.behaviours.registered import register_behaviour
from ava_perception.motion.body.parts import UPPER_BODY, WHOLE_BODY, Part
from ava_perception.motion.body.skeleton import HANDS, JOINTS, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.motion.clips.clip import Clip
from ava_perception.motion.control.claims import Claims
from ava_perception.motion.requests.kinds import Movement, Priority
from ava_perception.motion.requests.problems import Problem
from ava_perception.simulation.direction.reactions import ANY_STIMULUS, Reaction
from ava_perception.simulation.scene.source import still
from ava_perception.simulation.scene_setup import Profile
from ava_perception.simulation.simulation import Simulation
from support.directed import beat, directed, outcomes
from support.moving import film

SECOND = 120
register_behaviour("north", lambda agent: agent.go_to((0, 30, 0)))


def t_pose(seconds):
    """A clip that has a say in every joint."""
    poses = rest_pose(standard_body(2), np.zeros((2, 3)), np.tile(IDENTITY, (2, 1, 1)))
    return Clip(0, 1 / seconds, poses, np.ones(JOINTS, bool))


def reacting(beats, **values):
    """Films two seconds, sets off a reaction of one, and films five more."""
    simulation = directed(beats, reactions=[Reaction(0, "heard", ANY_STIMULUS, t_pose(1.0))], **values)
    film(simulation, 2)
    simulation.director.react(simulation.time, [("heard", 0, 0)])
    return film(simulation, 5)


def test_a_part_goes_to_the_higher_movement_and_comes_free_when_that_lapses():
    claims, rows = Claims(2), np.arange(2)
    claims.claim(rows[:1], Movement.THROW, UPPER_BODY, np.array([2.0]))
    granted = claims.claim(rows, Movement.HOP, WHOLE_BODY, np.ones(2))
    assert granted.tolist() == [[True, False, False, False], [True] * 4]
    assert claims.available(Movement.REACH, WHOLE_BODY).tolist() == [False, True]
    assert claims.free_lapsed(np.full(2, 1.5)).sum(axis=1).tolist() == [1, 4]
    assert claims.owner[0, Part.SPINE] == Movement.THROW


def test_a_behaviour_keeps_the_body_until_a_beat_must_begin_and_has_it_back_after():
    take = film(simulation := directed([beat("go_to", 8, (2, 5, 0))], custom_behaviour="north"), 11)
    (directed_ticks,) = (take.activity[:, 0] == "following a beat").nonzero()
    assert 3 * SECOND < directed_ticks[0] < 6 * SECOND
    assert np.abs(take.pelvis[: directed_ticks[0], 0, 0]).max() < 0.05
    assert length(take.pelvis[8 * SECOND, 0, :2] - (2, 5)) < 0.08
    assert take.pelvis[-1, 0, 1] > 7
    assert outcomes(simulation) == (pytest.approx([0], abs=0.04), [Problem.NONE])


def test_a_beat_that_cannot_be_met_never_takes_the_body():
    refused = film(simulation := directed([beat("throw", 2, (0, 5, 1))], custom_behaviour="north"), 3)
    assert outcomes(simulation)[1] == [Problem.HANDS_EMPTY]
    assert np.array_equal(refused.position, film(directed([], custom_behaviour="north"), 3).position)


def test_a_refused_request_stops_the_walk_that_it_replaces():
    def fickle(agent):
        agent.go_to((0, 30, 0)) if agent.time < 2 else agent.throw((0, 5, 1))

    register_behaviour("fickle", fickle)
    take = film(directed([], custom_behaviour="fickle"), 5)
    assert take.problem[-1] == Problem.HANDS_EMPTY
    assert np.ptp(take.pelvis[4 * SECOND :], axis=0).max() < 0.05


def test_a_behaviours_walk_waits_for_a_reaction_of_the_whole_body():
    take = reacting([], custom_behaviour="north")
    speed = length(np.diff(take.pelvis[:, 0, :2], axis=0)) * SECOND
    assert np.ptp(take.position[60, 0, HANDS, 0]) > 1.45
    assert speed[110:125].max() < 0.3
    assert speed[-60:].min() > 0.9


def test_a_beat_keeps_its_legs_from_a_reaction_and_is_on_time():
    take = reacting([beat("go_to", 6, (0, 6, 0))])
    assert np.ptp(take.position[60, 0, HANDS, 0]) > 1.45
    assert take.slide().max() < 0.01
    assert outcomes(take.simulation)[0] == pytest.approx([0], abs=0.04)


def test_all_step_in_one_batch_and_each_as_it_would_alone():
    values = [{"behaviour": "walk"}, {"custom_behaviour": "north"}, {"behaviour": "reach"}, {}]
    beats = [beat("go_to", 2.5, (1, 1, 0), agent=2), beat("face", 2, (3, -1, 0), agent=3)]
    base = directed(beats, things=[(0.2, 0.5, 1.3)])
    together = film(Simulation(replace(base.setup, profiles=list(map(Profile, values))), still(base.sample)), 3)
    assert len(together.simulation.acting._batches) == 1
    for agent, own in enumerate(values):
        one = directed([replace(it, agent=0) for it in beats if it.agent == agent], things=[(0.2, 0.5, 1.3)], **own)
        alone = film(Simulation(replace(one.setup, identity=np.array([agent])), still(one.sample)), 3)
        assert length(alone.position[:, 0] - together.position[:, agent]).max() < 1e-4


def test_the_state_cannot_be_written_through():
    simulation = directed([beat("go_to", 2, (0, 1, 0))])
    body = simulation.acting.actors(Priority.BEAT)[0]
    names = [name for kind in type(body).__mro__ for name, one in vars(kind).items() if isinstance(one, property)]
    arrays = [name for name in names if isinstance(getattr(body, name), np.ndarray)]
    assert len(arrays) > 25
    assert [name for name in arrays if np.shares_memory(getattr(body, name), getattr(body, name))] == []
