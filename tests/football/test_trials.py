"""Batches of kicks. tools/benchmarks/penalties.py measures the same with many more."""

import numpy as np
import pytest
from ava_perception.basics.arrays import select
from ava_perception.basics.progress import finish
from ava_perception.football.referee import Outcome
from ava_perception.football.trials import rates
from ava_perception.football.trials.kicks import draw_kicks
from ava_perception.football.trials.rates import Rate
from ava_perception.football.trials.run import keeper_profile, play, run_trials, stage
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
    few = finish(play(*stage(select(KICKS, rows), keeper_profile("human"), rows)))
    assert (few.outcome == human.outcome[rows]).all()
    assert (few.dived == human.dived[rows]).all()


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
