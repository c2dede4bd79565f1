"""A batch that is branched from a shared start plays as one that was played from the first tick."""

from dataclasses import replace

import numpy as np
import pytest
from ava_perception.basics.progress import finish
from ava_perception.football.trials.kicks import Kicks
from ava_perception.football.trials.run import keeper_profile, stage
from ava_perception.simulation.scene.source import still
from ava_perception.simulation.shared_start import SharedStart
from ava_perception.simulation.simulation import Simulation


def alike(worlds):
    kicks = Kicks(*np.array([[0.3, 1.2, 16.0, 12.0, 0.0]] * worlds).T, np.full(worlds, "open"))
    setup, sample = stage(kicks, keeper_profile("human"), np.zeros(worlds, int))
    return setup, still(sample)


# Before the kick; and with the ball in the hands, when the state is full of rows' numbers.
@pytest.mark.parametrize("until", [0.9, 2.2])
def test_a_branch_is_the_batch_that_it_stands_for(until):
    start = SharedStart(alike)
    finish(start.play(until))
    setup, source = alike(5)
    if until < 1:
        cues = replace(setup.pitch.cues, seed=np.arange(5)[:, None])
        setup = replace(setup, pitch=replace(setup.pitch, cues=cues))
    branch, whole = start.branch(setup, source), Simulation(setup, source)
    assert branch.time == pytest.approx(until, abs=0.01)
    for simulation in (branch, whole):
        while simulation.time < until + 1:
            simulation.step()
    assert np.allclose(branch.pose.position, whole.pose.position, atol=1e-5)
    assert np.allclose(branch.world.position, whole.world.position, atol=1e-5)
    assert (np.ptp(whole.pose.position, axis=0).max() > 1e-3) == (until < 1)
