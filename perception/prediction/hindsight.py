"""Learning from an object's own past: trial forecasts are kept, and compared later with where it really went."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import clamp, dot
from .models import MODELS
from .trail import BEAT, MARKS, Trail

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
_SPILL = np.array([[0.55, 0.35, 0.1], [0.35, 0.55, 0.1], [0.1, 0.1, 0.8]])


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
    def blank(cls, count: int) -> "Hindsight":
        return cls(
            trials=np.zeros((count, TRIAL_BEATS, 1 + OPINIONS + len(MODELS), 3)),
            due=np.full((count, TRIAL_BEATS), -1),
            products=np.zeros((count, 2, OPINIONS, OPINIONS + 1)),
            heed=np.tile(FIRST_HEED[:, None], (count, 1, 3)),
            error=np.zeros((count, len(MODELS))),
            skill=np.ones((count, len(MODELS))),
            doubt=np.full((count, 3), FIRST_MISS**2),
        )

    def review(self, trail: Trail, bank: Floats, corrections: Floats, models: Floats) -> None:
        """Score the oldest trial, and put in its place these positions for `TRIAL` after the trail's newest mark."""
        rows = np.arange(len(bank))
        oldest = rows, self.due.argmin(axis=1)
        age = trail.beats - self.due[oldest]
        counts = (self.due[oldest] >= 0) & (age < MARKS)
        self._score(self.trials[oldest], trail.marks[rows, age * counts, 0], counts)
        self.trials[oldest] = np.concatenate([bank[:, None], corrections, models], axis=1)
        self.due[oldest] = trail.beats + TRIAL_BEATS

    def _score(self, trial: Floats, truth: Floats, counts: Bools) -> None:
        misses = trial[:, 1 + OPINIONS :] - truth[:, None]
        self.error += (counts / SKILL_MEMORY)[:, None] * (np.log1p(dot(misses, misses) / SMALL_MISS**2) - self.error)
        self.skill = np.exp(-SKILL_POWER * self.error)

        wanted, offered = truth - trial[:, 0], trial[:, 1 : 1 + OPINIONS]
        miss = wanted - (self.heed * offered).sum(axis=1)
        usual = np.minimum(miss**2 @ _SPILL, 2 * self.doubt + FLUKE**2)
        self.doubt += (counts / DOUBT_MEMORY)[:, None] * (usual - self.doubt)

        # Ridge regression, weighted so that a large miss such as a kick counts for no more than a small one.
        weight = counts / (dot(miss, miss) + LEVERAGE * dot(offered, offered).sum(axis=1) + SMALL_MISS**2)
        terms = np.concatenate([offered, (wanted - FIRST_HEED @ offered)[:, None]], axis=1)
        axes = weight[:, None, None, None] * np.array([[[1, 1, SHARE]], [[SHARE, SHARE, 1]]])
        self.products += (axes * offered[:, None]) @ terms.swapaxes(1, 2)[:, None] - self.products / HEED_MEMORY
        change = np.linalg.solve(self.products[..., :-1] + np.diag(FIRMNESS), self.products[..., -1:])[..., 0]
        self.heed = clamp(FIRST_HEED + change[:, [0, 0, 1]], LEAST_HEED, 1.0).swapaxes(1, 2)
