"""The default predictor: a bank of motion models, weighted and corrected by how its earlier forecasts turned out."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, Rows, assign, select
from ...basics.geometry import IDENTITY, clamp, dot, smoothstep
from .bank import Bank, blend, blend_covariance, drift
from .dynamics import LONGEST_SPAN
from .forecast import Forecast
from .habits import Habits
from .hindsight import COURSE, OPINIONS, REPEAT, STOP, TRIAL, TURN, Hindsight
from .methods import LEAST_NOISE, METHODS
from .models import AIRBORNE, MODELS, TURNING, column
from .paths import fly
from .trail import BEAT, Trail

NEGLIGIBLE = 0.036  # Of the greatest weight. Leaving such models out keeps a still object still.
SWIFT = 1.2  # m/s. Nothing much faster is expected to stop of its own accord.
YIELD = 0.56  # How far the other opinions give way to a repeat that fits.
# Corrections fade in with the span, so that they never disturb a belief about the present.
CORRECTION_START_SECONDS = 0.1
CORRECTION_FULL_SECONDS = 0.24
DOUBT = 2.5  # The variance added to a forecast, as a multiple of its trials' mean square miss.
DOUBT_GROWTH = 2.5  # The power of the span with which it grows.

# An object that is this far from every model has been put somewhere else.
_JUMP_MAHALANOBIS_SQUARED = 600.0
# For its second measurement, when nothing is known yet of its speed.
_FIRST_JUMP_MAHALANOBIS_SQUARED = 1e6
_BLOCK = 128  # Tracks at a time, so that the work stays in the processor's cache.

_TRUST = column("trust")
_FIRST_WEIGHT = column("prior")
_FIRST_WEIGHT[AIRBORNE] = 0  # One sighting is no reason to expect a fall.
_FIRST_WEIGHT /= _FIRST_WEIGHT.sum()
_METHOD_OF_MODEL = np.array([METHODS.index(model.method) for model in MODELS])
_FALLING, _BOUNCING, _REPEATING = map(METHODS.index, ("falling", "bouncing", "repeating"))


@dataclass
class _Latest:
    """What holds as of each track's last measurement."""

    time: Floats  # (n,) NaN before the first.
    estimate: Floats  # (n, 2, 3) Position and velocity.
    weight: Floats  # (n, m) Each model's share in a forecast.
    is_first: Bools
    repeating: Bools

    @classmethod
    def starting(cls, time: Floats, position: Floats) -> "_Latest":
        count = len(time)
        estimate = np.stack([position, np.zeros_like(position)], axis=1)
        return cls(time, estimate, np.tile(_FIRST_WEIGHT, (count, 1)), np.ones(count, bool), np.zeros(count, bool))


class AdaptivePredictor:
    """Implements `Predictor`."""

    def __init__(self, tracks: int) -> None:
        self._latest = _Latest.starting(np.full(tracks, np.nan), np.zeros((tracks, 3)))
        self._bank = Bank.starting(np.zeros((tracks, 3)), np.zeros((tracks, 3, 3)))
        self._habits = Habits.unknown(tracks)
        self._trail = Trail.starting(self._latest.time, self._latest.estimate)
        self._hindsight = Hindsight.blank(tracks)

    def observe(self, tracks: Ints, time: Floats, position: Floats, covariance: Floats, floor: Floats) -> Floats:
        surprise = np.zeros(len(tracks))
        afresh = np.isnan(self._latest.time[tracks])
        known = (~afresh).nonzero()[0]
        for first in range(0, len(known), _BLOCK):
            rows = known[first : first + _BLOCK]
            surprise[rows], afresh[rows] = self._step(
                tracks[rows], time[rows], position[rows], covariance[rows], floor[rows]
            )
        if afresh.any():
            self._start(tracks[afresh], time[afresh], position[afresh], covariance[afresh])
        return surprise

    def forecast(self, tracks: Ints, time: Floats) -> Forecast:
        position, velocity = np.empty((2, *time.shape, 3))
        forecast = Forecast(time, position, velocity, np.empty((*time.shape, 3, 3)))
        for first in range(0, len(tracks), _BLOCK):
            rows = slice(first, first + _BLOCK)
            motion, forecast.covariance[rows] = self._look_ahead(tracks[rows], time[rows])
            forecast.position[rows], forecast.velocity[rows] = motion[:, :, 0], motion[:, :, 1]
        return forecast

    def forget(self, tracks: Ints) -> None:
        self._latest.time[tracks] = np.nan

    def method(self, tracks: Ints) -> Ints:
        method = _METHOD_OF_MODEL[self._latest.weight[tracks].argmax(axis=1)]
        method[(method == _FALLING) & ~np.isnan(self._habits.lowest[tracks])] = _BOUNCING
        method[self._latest.repeating[tracks]] = _REPEATING
        return method

    def _start(self, tracks: Ints, time: Floats, position: Floats, covariance: Floats) -> None:
        latest = _Latest.starting(time, position)
        assign(self._latest, tracks, latest)
        assign(self._bank, tracks, Bank.starting(position, covariance + LEAST_NOISE**2 * IDENTITY))
        assign(self._habits, tracks, Habits.unknown(len(tracks)))
        assign(self._trail, tracks, Trail.starting(time, latest.estimate))
        assign(self._hindsight, tracks, Hindsight.blank(len(tracks)))

    def _step(
        self, tracks: Ints, time: Floats, position: Floats, covariance: Floats, floor: Floats
    ) -> tuple[Floats, Bools]:
        """The surprise, and whether the object has jumped."""
        rows, latest = _as_rows(tracks), self._latest
        bank, habits = select(self._bank, rows), select(self._habits, rows)
        span = clamp(time - latest.time[rows], 0.0, LONGEST_SPAN)
        # The least noise grows with a gap, as the filters' own covariance does, or rounding would swamp it.
        noise = covariance + (LEAST_NOISE * (1 + span))[:, None, None] ** 2 * IDENTITY
        surprise, nearest = bank.step(span, position, noise, habits)
        jumped = nearest > np.where(latest.is_first[rows], _FIRST_JUMP_MAHALANOBIS_SQUARED, _JUMP_MAHALANOBIS_SQUARED)

        previous, estimate = latest.estimate[tracks], bank.estimate()
        habits.learn_turning(bank.state[:, TURNING], span)
        habits.learn_rebounds(estimate[:, 0, 2], estimate[:, 1], bank.probability[:, AIRBORNE].sum(axis=1), span)
        habits.choose_ground(floor, position[:, 2], np.sqrt(noise[:, 2, 2]))
        assign(self._bank, rows, bank)
        assign(self._habits, rows, habits)

        weight = bank.probability * self._hindsight.skill[rows] * _TRUST
        weight = np.maximum(weight - NEGLIGIBLE * weight.max(axis=1, keepdims=True), 0.0)
        latest.weight[rows] = weight / weight.sum(axis=1, keepdims=True)
        latest.time[rows], latest.estimate[rows], latest.is_first[rows] = time, estimate, False

        # The margin lets a measurement that falls on a beat count for it, however its time was rounded.
        beats = ((time - self._trail.time[rows]) / BEAT + 1e-3).astype(int)
        if beats.any():
            due = beats.nonzero()[0]
            self._reflect(tracks[due], beats[due], span[due], previous[due])
        return surprise, jumped

    def _reflect(self, tracks: Ints, beats: Ints, span: Floats, previous: Floats) -> None:
        """Once a beat: mark the trail, score an old trial forecast and make a new one."""
        rows = _as_rows(tracks)
        time, trail, hindsight = self._latest.time[rows], select(self._trail, rows), select(self._hindsight, rows)
        trail.extend(beats, time, self._latest.estimate[rows], span, previous)
        assign(self._trail, rows, trail)
        ahead = (trail.time + TRIAL - time)[:, None]
        state, habits = self._bank.state[rows], select(self._habits, rows)
        moved, _ = drift(state, ahead, habits)
        fly(state, moved, ahead, habits)
        motion = blend(moved, self._latest.weight[rows])
        corrections, fit = self._second_opinions(tracks, ahead, moved, motion)
        hindsight.review(trail, motion[:, 0, 0], corrections[:, 0, :, 0], moved[:, 0, :, 0])
        assign(self._hindsight, rows, hindsight)
        self._latest.repeating[rows] = fit[:, REPEAT] * hindsight.heed[:, REPEAT].max(axis=1) > 0.5

    def _look_ahead(self, tracks: Ints, time: Floats) -> tuple[Floats, Floats]:
        """Position and velocity (n, H, 2, 3), and the position's covariance."""
        rows = _as_rows(tracks)
        span = clamp(time - self._latest.time[rows, None], 0.0, LONGEST_SPAN)
        weight, habits = self._latest.weight[rows], select(self._habits, rows)
        moved, table = drift(self._bank.state[rows], span, habits)
        if weight[:, AIRBORNE].any():
            fly(self._bank.state[rows], moved, span, habits)
        motion = blend(moved, weight)
        offset = moved[..., 0, :] - motion[:, :, None, 0]
        covariance = blend_covariance(self._bank.covariance[rows], table, offset, weight)
        growth = DOUBT * (span / TRIAL) ** DOUBT_GROWTH
        covariance += growth[..., None, None] * (self._hindsight.doubt[rows, None, None] * IDENTITY)
        if span.max() > CORRECTION_START_SECONDS:
            corrections, _ = self._second_opinions(tracks, span, moved, motion)
            onset = smoothstep((span - CORRECTION_START_SECONDS) / (CORRECTION_FULL_SECONDS - CORRECTION_START_SECONDS))
            motion += onset[..., None, None] * (corrections * self._hindsight.heed[rows, None, :, None]).sum(axis=2)
        motion[..., 0, 2] = np.maximum(motion[..., 0, 2], habits.ground[:, None])
        return motion, covariance

    def _second_opinions(self, tracks: Ints, span: Floats, moved: Floats, motion: Floats) -> tuple[Floats, Floats]:
        """Corrections (n, H, OPINIONS, 2, 3) to the bank's `motion`, scaled by how well each fits (n, OPINIONS)."""
        estimate = self._latest.estimate[tracks]
        opinions, fit = np.zeros((*span.shape, OPINIONS, 2, 3)), np.empty((len(tracks), OPINIONS))
        opinions[:, :, STOP, 0], opinions[:, :, TURN] = estimate[:, None, 0], moved[:, :, TURNING, :2]
        opinions[:, :, COURSE:], fit[:, COURSE:] = self._trail.forecast(
            tracks, self._latest.time[tracks], estimate, span
        )
        fit[:, TURN] = 1 - self._latest.weight[tracks, AIRBORNE].sum(axis=1)
        fit[:, STOP] = fit[:, TURN] / (1 + (dot(estimate[:, 1], estimate[:, 1]) / SWIFT**2) ** 2)
        fit[:, :REPEAT] *= 1 - YIELD * fit[:, REPEAT:]
        return (opinions - motion[:, :, None]) * fit[:, None, :, None, None], fit


def _as_rows(tracks: Ints) -> Rows:
    """A slice where the tracks are consecutive, because it indexes without copying."""
    first, last = int(tracks[0]), int(tracks[-1])
    is_run = last - first == len(tracks) - 1 and (len(tracks) < 3 or (tracks[1:] > tracks[:-1]).all())
    return slice(first, last + 1) if is_run else tracks
