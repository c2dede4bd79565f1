"""Learning from an object's own past: trial forecasts are kept, and compared later with where it really went."""

from __future__ import annotations

from dataclasses import dataclass

import cython
import numpy as np

from ...basics.arrays import Floats, Ints
from .models import MODELS
from .trail import Trail

if not cython.compiled:
    from math import exp, log1p

    from ...basics.matrices import diagonal, inverted, plus
    from ...basics.scalars import clamp, lerp, square
    from ...basics.vectors import ZERO, Index, Mat, Vec, float_at, int_at, put, put_vec, three_at, vec_at
    from .trail import BEAT, MARKS, mark

TRIAL_BEATS = 4
TRIAL = TRIAL_BEATS * BEAT  # s, how far ahead a trial looks.

# A second opinion is a forecast toward which the bank's may be corrected.
OPINIONS = 4
STOP, TURN, COURSE, REPEAT = range(OPINIONS)
FIRST_HEED = np.array([0.11, 0.027, 0.16, 0.17])
FIRMNESS = np.array([1.0, 2.9, 0.55, 0.5])  # How many clear trials `FIRST_HEED` is worth.
LEAST_HEED = -0.1

# In trials.
HEED_MEMORY = 60
SKILL_MEMORY = 20
DOUBT_MEMORY = 15

SKILL_POWER = 0.89  # A model's weight falls as this power of its typical square miss.
SMALL_MISS = 0.03  # m. Misses below this are all equally good.
LEVERAGE = 0.36  # Limits what one trial with large corrections can teach.
SHARE = 0.11  # What level motion teaches about vertical motion, and the reverse.
FIRST_MISS = 0.035  # m, what is assumed before any trial.
FLUKE = 0.35  # m. A miss this far beyond the usual ones was a blow, which says little about the next forecast.

# How a miss along one axis raises the doubt along each.
_SPILL = Mat(Vec(0.55, 0.35, 0.1), Vec(0.35, 0.55, 0.1), Vec(0.1, 0.1, 0.8))


@dataclass
class Hindsight:
    """Fields are (n,) unless they say otherwise; m counts the models."""

    trials: Floats  # (n, TRIAL_BEATS, 1 + OPINIONS + m, 3) The bank's forecast, the corrections, and each model's.
    due: Ints  # (n, TRIAL_BEATS) The beat that each trial is for, or -1.
    products: Floats  # (n, 2, OPINIONS, OPINIONS + 1) The normal equations for `heed`, level and vertical.
    heed: Floats  # (n, OPINIONS, 3) The share of each correction to apply along each axis.
    error: Floats  # (n, m) Each model's mean log square miss.
    skill: Floats  # (n, m) What that earns it, as a factor on its weight.
    doubt: Floats  # (n, 3) m^2, the mean square miss of the corrected forecast along each axis.

    @classmethod
    def blank(cls, count: int) -> Hindsight:
        return cls(
            trials=np.zeros((count, TRIAL_BEATS, 1 + OPINIONS + len(MODELS), 3)),
            due=np.full((count, TRIAL_BEATS), -1),
            products=np.zeros((count, 2, OPINIONS, OPINIONS + 1)),
            heed=np.tile(FIRST_HEED[:, None], (count, 1, 3)),
            error=np.zeros((count, len(MODELS))),
            skill=np.ones((count, len(MODELS))),
            doubt=np.full((count, 3), FIRST_MISS**2),
        )


def review(hindsight: Hindsight, trail: Trail, track: Index) -> Index:
    """Score the oldest trial. Returns its place, for one that looks `TRIAL` beyond the trail's newest mark."""
    due, beats = hindsight.due, int_at(trail.beats, track)
    oldest: Index = 0
    for trial in range(TRIAL_BEATS):
        if int_at(due, track, trial) < int_at(due, track, oldest):
            oldest = trial
    age, wanted, weight = beats - int_at(due, track, oldest), ZERO, 0.0
    if int_at(due, track, oldest) >= 0 and age < MARKS:
        truth = mark(trail, track, age)[0]
        _score_models(hindsight, track, oldest, truth)
        wanted = truth - vec_at(hindsight.trials, track, oldest, 0)
        weight = _score_corrections(hindsight, track, oldest, wanted)
    _regress(hindsight, track, oldest, wanted, weight)
    _solve(hindsight.products[track, 0], hindsight.heed, track, 0, 2)
    _solve(hindsight.products[track, 1], hindsight.heed, track, 2, 3)
    put(beats + TRIAL_BEATS, due, track, oldest)
    return oldest


@cython.cfunc
def _score_models(hindsight: Hindsight, track: Index, trial: Index, truth: Vec) -> None:
    for model in range(len(MODELS)):
        miss = vec_at(hindsight.trials, track, trial, 1 + OPINIONS + model) - truth
        error = log1p(miss.dot(miss) / square(SMALL_MISS))
        error = lerp(float_at(hindsight.error, track, model), error, 1 / SKILL_MEMORY)
        put(error, hindsight.error, track, model)
        put(exp(-SKILL_POWER * error), hindsight.skill, track, model)


@cython.cfunc
def _score_corrections(hindsight: Hindsight, track: Index, trial: Index, wanted: Vec) -> float:
    """Returns the trial's weight, by which a large miss such as a kick counts for no more than a small one."""
    miss, size = wanted, 0.0
    for opinion in range(OPINIONS):
        offered = vec_at(hindsight.trials, track, trial, 1 + opinion)
        miss -= offered.times(vec_at(hindsight.heed, track, opinion))
        size += offered.dot(offered)
    doubt, spilt, fluke = vec_at(hindsight.doubt, track), _SPILL * miss.times(miss), square(FLUKE)
    usual = Vec(min(spilt.x, 2 * doubt.x + fluke), min(spilt.y, 2 * doubt.y + fluke), min(spilt.z, 2 * doubt.z + fluke))
    put_vec(doubt + (usual - doubt) / DOUBT_MEMORY, hindsight.doubt, track)
    return 1 / (miss.dot(miss) + LEVERAGE * size + square(SMALL_MISS))


@cython.cfunc
def _regress(hindsight: Hindsight, track: Index, trial: Index, wanted: Vec, weight: float) -> None:
    """Add a trial to the normal equations of a ridge regression about `FIRST_HEED`, and let the earlier ones fade."""
    trials, products = hindsight.trials, hindsight.products
    for opinion in range(OPINIONS):
        wanted -= vec_at(trials, track, trial, 1 + opinion) * float_at(FIRST_HEED, opinion)
    for row in range(OPINIONS):
        offered = vec_at(trials, track, trial, 1 + row) * weight
        for column in range(OPINIONS + 1):
            terms = offered.times(wanted if column == OPINIONS else vec_at(trials, track, trial, 1 + column))
            level = terms.x + terms.y
            for upright in range(2):
                old = float_at(products, track, upright, row, column)
                new = SHARE * level + terms.z if upright else level + SHARE * terms.z
                put(old + new - old / HEED_MEMORY, products, track, upright, row, column)


@cython.cfunc
def _solve(products: Floats, heed: Floats, track: Index, first_axis: Index, end_axis: Index) -> None:
    """Set `heed` along some axes, by eliminating the first three opinions from their normal equations."""
    block = Mat(three_at(products, 0, 0), three_at(products, 1, 0), three_at(products, 2, 0))
    inverse = inverted(plus(block, diagonal(Vec(float_at(FIRMNESS, 0), float_at(FIRMNESS, 1), float_at(FIRMNESS, 2)))))
    shared = three_at(products, REPEAT, 0)
    alone = inverse * Vec(
        float_at(products, 0, OPINIONS), float_at(products, 1, OPINIONS), float_at(products, 2, OPINIONS)
    )
    own = float_at(products, REPEAT, REPEAT) + float_at(FIRMNESS, REPEAT) - shared.dot(inverse * shared)
    last = (float_at(products, REPEAT, OPINIONS) - shared.dot(alone)) / own
    others = alone - inverse * shared * last
    for opinion in range(OPINIONS):
        change = (
            others.x if opinion == STOP else others.y if opinion == TURN else others.z if opinion == COURSE else last
        )
        for axis in range(first_axis, end_axis):
            put(clamp(float_at(FIRST_HEED, opinion) + change, LEAST_HEED, 1.0), heed, track, opinion, axis)
