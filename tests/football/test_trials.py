"""Batches of kicks. tools/benchmarks/penalties.py measures the same with many more."""

import numpy as np
import pytest
from ava_perception.basics.progress import finish
from ava_perception.football.referee import Outcome
from ava_perception.football.trials import rates, run
from ava_perception.football.trials.kicks import draw_kicks, draw_open_play
from ava_perception.football.trials.rates import Rate
from ava_perception.football.trials.run import keeper_profile, run_rows, run_trials
from ava_perception.simulation.simulation import Simulation
from support.keeping import film, staged

KICKS = draw_kicks(300, 0)


@pytest.fixture(scope="module")
def human():
    return finish(run_trials(KICKS, keeper_profile("human")))


def test_kicks_are_placed_as_professionals_place_them():
    kicks = draw_kicks(50_000, 3)
    thirds = [[np.mean((kicks.row == row) & (kicks.side == side)) for side in (-1, 0, 1)] for row in range(3)]
    assert np.allclose(256 * np.array(thirds), [[22, 12, 14], [35, 18, 32], [58, 20, 45]], atol=1.5)
    assert np.isin(kicks.column[kicks.side != 0], (0, 5)).mean() == pytest.approx(2 / 3, abs=0.015)
    assert kicks.on_target.all()
    assert (draw_kicks(10, 3).y == kicks.y[:10]).all()


def test_the_human_keeper_saves_about_one_penalty_in_five(human):
    regions, choices = rates.by_region(KICKS, human.saved), rates.by_choice(KICKS, human.saved, human.dived)
    assert 0.16 < regions["on target"].share < 0.26
    assert regions["top third"].share < 0.1
    assert regions["next to a post"].share < 0.1
    assert 0.07 < choices["stayed central"].share < 0.19
    assert 0.39 < choices["picked the ball's third"].share < 0.55
    assert 0.3 < choices["then saved"].share < 0.5
    assert not human.saved[(human.dived * KICKS.side) < 0].any()


def test_an_outcome_does_not_depend_on_the_batch(human):
    rows = np.concatenate([np.flatnonzero(human.outcome == outcome)[:2] for outcome in Outcome])
    few = finish(run_rows(KICKS, keeper_profile("human"), rows))
    assert (few.outcome == human.outcome[rows]).all()
    assert (few.dived == human.dived[rows]).all()


@pytest.mark.parametrize(
    ("keeper", "kicks"),
    [
        ("human", draw_open_play(60, 2)),
        ("paper", draw_kicks(60, 2, (11.0, 25.0))),
        ("predictive", draw_kicks(200, 2, (11.0, 25.0))),
    ],
)
def test_worlds_go_on_as_they_would_have_when_others_are_shed(monkeypatch, keeper, kicks):
    def last_poses(left_share):
        """By kick, the body and the ball at the tick that settles it."""
        found, step, sizes = {}, Simulation.step, set()

        def watched(simulation):
            step(simulation)
            sizes.add(simulation.setup.shape[0])
            for row in np.flatnonzero(simulation.world.game.referee.results.settled):
                places = np.vstack([simulation.pose.position[row], simulation.world.position[row]])
                found.setdefault(simulation.setup.identity[row], places)

        with monkeypatch.context() as patch:
            patch.setattr(Simulation, "step", watched)
            patch.setattr(run, "_LEFT_SHARE", left_share)
            patch.setattr(run, "_FEWEST_WORTH_SHEDDING", 10)
            trials = finish(run_trials(kicks, keeper_profile(keeper)))
        return trials, np.array([found[kick] for kick in range(len(kicks))]), sizes

    (whole, places, _), (shed, shed_places, sizes) = last_poses(0.0), last_poses(0.6)
    assert len(sizes) > 4
    assert shed.names == whole.names
    assert (shed.dived == whole.dived).all()
    assert np.abs(shed_places - places).max() < 1e-3


def test_prediction_saves_far_more_than_reaction():
    """They save a half and a tenth. Each bound is over three standard errors from that, so any seed will do."""
    kicks = draw_kicks(200, 0, (11.0, 25.0))
    shots = [(*row, "none") for row in zip(kicks.y, kicks.z, kicks.speed, kicks.distance, strict=True)]
    take = film(*staged(shots * 2, keepers=np.repeat(["predictive", "reactive"], len(kicks))), 3.0)
    predictive, reactive = (take.results.outcome >= Outcome.PARRY).reshape(2, -1)
    assert 0.38 < predictive.mean() < 0.62
    assert 0.03 < reactive.mean() < 0.18
    assert (predictive & ~reactive).mean() > 0.28
    assert (reactive & ~predictive).mean() < 0.025


def test_wilson_intervals_agree_with_scipy():
    from scipy.stats import binomtest

    for count, total in ((0, 1), (0, 20), (7, 20), (20, 20), (420, 2000)):
        assert Rate(count, total).interval == pytest.approx(
            binomtest(count, total).proportion_ci(method="wilson"), abs=1e-6
        )
