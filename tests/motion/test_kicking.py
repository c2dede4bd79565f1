"""A behaviour's own kick."""

import numpy as np
import pytest
from ava_perception.basics.geometry import length
from ava_perception.motion.body.skeleton import FEET
from ava_perception.motion.requests.problems import Problem
from support.moving import film, scripted, staged

BALL = (0.5, 3.0, 0.11)
TARGETS = np.array([(0, 14, 1.0), (-7, 6, 0.3), (4, -6, 1.5), (1, 6, 0.11)])


@pytest.mark.parametrize("left_foot", [False, True])
def test_it_runs_up_and_sends_the_ball_through_the_place(left_foot):
    behaviour = scripted(lambda agent: agent.kick(agent.belief("0"), TARGETS[int(agent.name)], left_foot))
    take = film(staged(len(TARGETS), [BALL], loose=True, custom_behaviour=behaviour, memory_span=60), 11)
    balls, agents = take.things[:, :, 0], np.arange(len(TARGETS))
    struck = (length(balls - BALL) > 0.01).argmax(axis=0)
    gaps = length(take.position[struck, agents][:, FEET] - BALL)
    assert not take.problem.any()
    assert length(balls - TARGETS).min(axis=0).max() < 0.35
    assert gaps[:, int(not left_foot)].max() < 0.42
    assert set(take.activity[struck, agents]) == {"kicking"}
    assert set(take.activity[-1]) == {"standing"}


def test_a_kick_that_cannot_be_made_gives_the_cause():
    behaviour = scripted(lambda agent: agent.kick(agent.belief(agent.name), (0, 10 + 200 * int(agent.name), 0)))
    take = film(staged(2, [BALL, (1, 3, 0.11)], loose=np.array([False, True]), custom_behaviour=behaviour), 1.5)
    assert take.problem[-1].tolist() == [Problem.FIXED, Problem.TOO_HARD]
    assert np.ptp(take.pelvis, axis=0).max() < 0.05
