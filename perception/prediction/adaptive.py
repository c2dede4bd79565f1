"""The default predictor: a bank of motion models, weighted and corrected by how its earlier forecasts turned out."""

from __future__ import annotations

from dataclasses import dataclass

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints, assign
from .bank import Bank
from .forecast import Forecast
from .habits import Habits
from .hindsight import Hindsight
from .methods import LEAST_NOISE, METHODS
from .models import AIRBORNE, MODELS, TURNING, column
from .trail import Trail

if not cython.compiled:
    from math import exp, isnan, log, sqrt

    from ...basics.matrices import diagonal, plus, widened
    from ...basics.scalars import ramp, smoothstep, square
    from ...basics.vectors import (
        ZERO,
        Flag,
        Index,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_mat,
        put_vec,
        vec_at,
    )
    from .bank import airborne_share, blend, foreseen, present
    from .dynamics import span_between
    from .habits import choose_ground, learn_rebounds, learn_turning
    from .hindsight import COURSE, OPINIONS, REPEAT, STOP, TRIAL, TURN, review
    from .trail import course_fit, extend, on_course, on_repeat, repeat_fit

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

_COUNT = len(MODELS)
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
    def starting(cls, time: Floats, position: Floats) -> _Latest:
        count = len(time)
        estimate = np.stack([position, np.zeros_like(position)], axis=1)
        return cls(time, estimate, np.tile(_FIRST_WEIGHT, (count, 1)), np.ones(count, bool), np.zeros(count, bool))


class AdaptivePredictor:
    """Implements `Predictor`."""

    def __init__(self, tracks: Index) -> None:
        self._latest = _Latest.starting(np.full(tracks, np.nan), np.zeros((tracks, 3)))
        self._bank = Bank.starting(np.zeros((tracks, 3)), np.zeros((tracks, 3, 3)))
        self._habits = Habits.unknown(tracks)
        self._trail = Trail.starting(self._latest.time, self._latest.estimate)
        self._hindsight = Hindsight.blank(tracks)

    def observe(self, tracks: Ints, time: Floats, position: Floats, covariance: Floats, floor: Floats) -> Floats:
        afresh = np.isnan(self._latest.time.take(tracks))
        if 0 < len(tracks) <= _BLOCK and not np.count_nonzero(afresh):
            surprise, afresh = self._step(tracks, time, position, covariance, floor)
        else:
            surprise, (known,) = np.zeros(len(tracks)), (~afresh).nonzero()
            for first in range(0, len(known), _BLOCK):
                rows = known[first : first + _BLOCK]
                surprise[rows], afresh[rows] = self._step(
                    tracks[rows], time[rows], position[rows], covariance[rows], floor[rows]
                )
        if np.count_nonzero(afresh):
            self._start(tracks[afresh], time[afresh], position[afresh], covariance[afresh])
        return surprise

    def forecast(self, tracks: Ints, time: Floats) -> Forecast:
        shape = time.shape
        forecast = Forecast(time, np.empty((*shape, 3)), np.empty((*shape, 3)), np.empty((*shape, 3, 3)))
        fit = np.empty(OPINIONS)
        for first in range(0, len(tracks), _BLOCK):
            block = tracks[first : first + _BLOCK]
            reach = np.zeros((len(block) * shape[1], _COUNT, 3, 3))
            for row in range(len(block)):
                self._look_ahead(int_at(block, row), forecast, first + row, reach, row, fit)
            forecast.covariance[first : first + _BLOCK] += self._bank.carried(block, reach)
        return forecast

    def forget(self, tracks: Ints) -> None:
        self._latest.time[tracks] = np.nan

    def method(self, tracks: Ints) -> Ints:
        methods, weight = np.empty(len(tracks), int), self._latest.weight
        for row in range(len(tracks)):
            track = int_at(tracks, row)
            heaviest: Index = 0
            for model in range(_COUNT):
                if float_at(weight, track, model) > float_at(weight, track, heaviest):
                    heaviest = model
            method = int_at(_METHOD_OF_MODEL, heaviest)
            if method == _FALLING and not isnan(float_at(self._habits.lowest, track)):
                method = _BOUNCING
            put(_REPEATING if bool_at(self._latest.repeating, track) else method, methods, row)
        return methods

    def _start(self, tracks: Ints, time: Floats, position: Floats, covariance: Floats) -> None:
        latest = _Latest.starting(time, position)
        assign(self._latest, tracks, latest)
        assign(self._bank, tracks, Bank.starting(position, covariance + square(LEAST_NOISE) * np.eye(3)))
        assign(self._habits, tracks, Habits.unknown(len(tracks)))
        assign(self._trail, tracks, Trail.starting(time, latest.estimate))
        assign(self._hindsight, tracks, Hindsight.blank(len(tracks)))

    def _step(
        self, tracks: Ints, time: Floats, position: Floats, covariance: Floats, floor: Floats
    ) -> tuple[Floats, Bools]:
        """The surprise, and whether the object has jumped."""
        count, latest = len(tracks), self._latest
        spans, noise = np.empty(count), np.empty((count, 3, 3))
        for row in range(count):
            span = span_between(float_at(latest.time, int_at(tracks, row)), float_at(time, row))
            put(span, spans, row)
            # The least noise grows with a gap, as the filters' own covariance does, or rounding would swamp it.
            put_mat(widened(mat_at(covariance, row), square(LEAST_NOISE * (1 + span))), noise, row)
        prior, distance = self._bank.step(tracks, spans, position, noise, self._habits)

        surprise, jumped = np.empty(count), np.empty(count, bool)
        for row in range(count):
            track, expected, nearest = int_at(tracks, row), 0.0, float_at(distance, row, 0)
            for model in range(_COUNT):
                expected += float_at(prior, row, model) * float_at(distance, row, model)
                nearest = min(nearest, float_at(distance, row, model))
            limit = _FIRST_JUMP_MAHALANOBIS_SQUARED if bool_at(latest.is_first, track) else _JUMP_MAHALANOBIS_SQUARED
            put(expected, surprise, row)
            put(nearest > limit, jumped, row)
            now, span, spread = float_at(time, row), float_at(spans, row), sqrt(float_at(noise, row, 2, 2))
            before = self._estimate(track)
            self._learn(track, now, span)
            choose_ground(self._habits, track, float_at(floor, row), float_at(position, row, 2), spread)
            if extend(self._trail, track, now, span, before, self._estimate(track)):
                self._reflect(track)
        return surprise, jumped

    def _estimate(self, track: Index) -> tuple[Vec, Vec]:
        return vec_at(self._latest.estimate, track, 0), vec_at(self._latest.estimate, track, 1)

    def _learn(self, track: Index, time: float, span: float) -> None:
        """From the bank, once it has taken a measurement."""
        latest, bank = self._latest, self._bank
        position, velocity = present(bank, track)
        put_vec(position, latest.estimate, track, 0)
        put_vec(velocity, latest.estimate, track, 1)
        put(time, latest.time, track)
        put(False, latest.is_first, track)
        turning, pull = vec_at(bank.state, track, TURNING, 1), vec_at(bank.state, track, TURNING, 2)
        learn_turning(self._habits, track, turning, pull, span)
        learn_rebounds(self._habits, track, position.z, velocity, airborne_share(bank.probability, track), span)

        weight, probability, skill, most, total = latest.weight, bank.probability, self._hindsight.skill, 0.0, 0.0
        for model in range(_COUNT):
            share = float_at(probability, track, model) * float_at(skill, track, model) * float_at(_TRUST, model)
            put(share, weight, track, model)
            most = max(most, share)
        for model in range(_COUNT):
            share = max(float_at(weight, track, model) - NEGLIGIBLE * most, 0.0)
            put(share, weight, track, model)
            total += share
        for model in range(_COUNT):
            put(float_at(weight, track, model) / total, weight, track, model)

    def _reflect(self, track: Index) -> None:
        """Once a beat: score an old trial forecast, and make a new one."""
        trial, trials = review(self._hindsight, self._trail, track), self._hindsight.trials
        span, mean = float_at(self._trail.time, track) + TRIAL - float_at(self._latest.time, track), ZERO
        for model in range(_COUNT):
            position = foreseen(self._bank, self._habits, track, model, span)[0]
            put_vec(position, trials, track, trial, 1 + OPINIONS + model)
            mean += position * float_at(self._latest.weight, track, model)
        put_vec(mean, trials, track, trial, 0)
        fit = np.empty(OPINIONS)
        self._fit_opinions(track, fit)
        for opinion in range(OPINIONS):
            correction = (self._opinion(track, opinion, span)[0] - mean) * float_at(fit, opinion)
            put_vec(correction, trials, track, trial, 1 + opinion)
        heed = vec_at(self._hindsight.heed, track, REPEAT)
        put(float_at(fit, REPEAT) * max(heed.x, heed.z) > 0.5, self._latest.repeating, track)

    def _look_ahead(
        self, track: Index, forecast: Forecast, row: Index, reach: Floats, place: Index, fit: Floats
    ) -> None:
        """Fill a `row` of the forecast, and the points of `reach` for the track at that `place` in its block."""
        bank, habits, weight, hindsight = self._bank, self._habits, self._latest.weight, self._hindsight
        points: Index = forecast.time.shape[1]
        is_fitted: Flag = False
        for point in range(points):
            span = span_between(float_at(self._latest.time, track), float_at(forecast.time, row, point))
            mean, mean_velocity, covariance = blend(bank, habits, weight, track, span, reach, place * points + point)
            position, velocity = mean, mean_velocity
            if span > CORRECTION_START_SECONDS:
                if not is_fitted:
                    self._fit_opinions(track, fit)
                    is_fitted = True
                onset = smoothstep(ramp(span, CORRECTION_START_SECONDS, CORRECTION_FULL_SECONDS))
                for opinion in range(OPINIONS):
                    heed = vec_at(hindsight.heed, track, opinion) * (onset * float_at(fit, opinion))
                    other, other_velocity = self._opinion(track, opinion, span)
                    position += (other - mean).times(heed)
                    velocity += (other_velocity - mean_velocity).times(heed)
            growth = DOUBT * exp(DOUBT_GROWTH * log(span / TRIAL)) if span > 0 else 0.0
            covariance = plus(covariance, diagonal(vec_at(hindsight.doubt, track) * growth))
            position = Vec(position.x, position.y, max(position.z, float_at(habits.ground, track)))
            put_vec(position, forecast.position, row, point)
            put_vec(velocity, forecast.velocity, row, point)
            put_mat(covariance, forecast.covariance, row, point)

    def _opinion(self, track: Index, opinion: Index, span: float) -> tuple[Vec, Vec]:
        """The position and velocity by a second opinion, `span` seconds after the last measurement."""
        if opinion == TURN:
            return foreseen(self._bank, self._habits, track, TURNING, span)
        time = float_at(self._latest.time, track)
        if opinion == COURSE:
            return on_course(self._trail, track, time + span)
        here = vec_at(self._latest.estimate, track, 0)
        if opinion == STOP:
            return here, ZERO
        position, velocity = on_repeat(self._trail, track, time + span)
        return position + (here - on_repeat(self._trail, track, time)[0]), velocity

    def _fit_opinions(self, track: Index, fit: Floats) -> None:
        """Put in `fit` (OPINIONS,) how well each fits the present motion, from 0 to 1."""
        velocity, grounded = vec_at(self._latest.estimate, track, 1), 1 - airborne_share(self._latest.weight, track)
        repeat = repeat_fit(self._trail, track, float_at(self._latest.time, track), velocity)
        left = 1 - YIELD * repeat
        put(grounded / (1 + square(velocity.dot(velocity) / square(SWIFT))) * left, fit, STOP)
        put(grounded * left, fit, TURN)
        put(course_fit(self._trail, track, velocity) * left, fit, COURSE)
        put(repeat, fit, REPEAT)
