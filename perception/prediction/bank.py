"""The interacting multiple model filter (Blom & Bar-Shalom 1988): a Kalman filter per model, mixed at every step.

The 9 x 9 covariances are multiplied by NumPy, for many tracks at once, which is quicker than any loop of ours.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import inf

import cython
import numpy as np

from ...basics.arrays import Floats, Ints
from . import batched
from .dynamics import of_all_models
from .habits import Habits
from .models import AIRBORNE, MODELS, SUCCESSORS, TURNING, column

if not cython.compiled:
    from math import exp, expm1, isnan, log

    from ...basics.matrices import diagonal, outer, plus, transposed
    from ...basics.scalars import square
    from ...basics.vectors import ZERO, Index, Mat, Vec, float_at, int_at, mat_at, put, put_mat, put_vec, vec_at
    from .dynamics import place_of, transition_at, wander_at
    from .habits import frequency_of
    from .paths import fly, swing

BRISK = 1.6  # m/s^2. An object that accelerates this much has twice the turning model's noise.
# How uncertain the velocity after a bounce is, as shares of the impact speed.
BOUNCE_SPREAD = 0.14
SKID_SPREAD = 0.03
GROUNDED = 5.0  # 1/s, how fast the airborne models lose favour while the object lies or rolls.
_LEAST_BOUNCE = 0.5  # m/s
_LEAST_PROBABILITY = 1e-12

_COUNT = len(MODELS)
_FIRST_FLIER = AIRBORNE.start
_FLIERS = AIRBORNE.stop - AIRBORNE.start
_ALL_MODELS = np.ones(_COUNT)
_DWELL = column("dwell")
_ARRIVING = (SUCCESSORS / SUCCESSORS.sum(axis=1, keepdims=True)).T
# Turns the probabilities of staying with each model, and of leaving it, into the flat matrix of flows between models.
_FLOWS = np.stack([(shares * one).ravel() for shares in (np.eye(_COUNT), _ARRIVING) for one in np.eye(_COUNT)])
_AXIS_NOISE = np.stack([np.ones(_COUNT), np.ones(_COUNT), column("upright") ** 2], axis=1)
_FIRST_VARIANCE = np.stack([np.zeros(_COUNT), column("speed"), column("acceleration")], axis=1) ** 2
_FIRST_COVARIANCE = (_FIRST_VARIANCE[:, :, None] * _AXIS_NOISE[:, None]).reshape(_COUNT, 9, 1) * np.eye(9)
_PRIOR = column("prior") / column("prior").sum()
# Spreads each model's noise, as a flat 3 x 3 matrix for one axis, over all three. It is smaller vertically.
_NOISE_ON_AXES = np.stack([np.kron(entry.reshape(3, 3), np.eye(3)).ravel() for entry in np.eye(9)])
_NOISE_ON_AXES = _NOISE_ON_AXES * np.tile(_AXIS_NOISE, 27)[:, None]
_TURNING_NOISE = BRISK**2 * _AXIS_NOISE[TURNING]
# Reorders a track's covariances into 3 x 3 blocks, one for each model and pair of derivatives.
_BY_BLOCKS = np.arange(_COUNT * 81).reshape(_COUNT, 3, 3, 3, 3).transpose(0, 1, 3, 2, 4).ravel()


@dataclass
class Bank:
    """n counts tracks, and m models."""

    state: Floats  # (n, m, 3, 3) Position, velocity and acceleration, as rows.
    covariance: Floats  # (n, m, 9, 9)
    probability: Floats  # (n, m)

    @classmethod
    def starting(cls, position: Floats, noise: Floats) -> Bank:
        count = len(position)
        state, covariance = np.zeros((count, _COUNT, 3, 3)), np.tile(_FIRST_COVARIANCE, (count, 1, 1, 1))
        state[:, :, 0], covariance[:, :, :3, :3] = position[:, None], noise[:, None]
        return cls(state, covariance, np.tile(_PRIOR, (count, 1)))

    def step(
        self, tracks: Ints, span: Floats, position: Floats, noise: Floats, habits: Habits
    ) -> tuple[Floats, Floats]:
        """Take a measurement of each track, `span` seconds after its last.

        Returns each model's probability before it (n, m), and the measurement's squared Mahalanobis distance from each.
        """
        count = len(tracks)
        flow = (_staying_and_leaving(self.probability, tracks, span) @ _FLOWS).reshape(count, _COUNT, _COUNT)
        prior = flow @ _ALL_MODELS
        flat = self.state.take(tracks, axis=0).reshape(count, -1, 9)
        state, covariance = batched.mix(flat, self.covariance.take(tracks, axis=0), flow / prior[..., None])

        state = state.reshape(count, -1, 3, 3)
        transition, one_axis = _dynamics(tracks, span, habits)
        moved = transition @ state
        process_noise = _process_noise(one_axis, habits.agility.take(tracks, axis=0))
        covariance = batched.propagate(covariance, transition, process_noise)
        for row in range(count):
            _fly_each(state, moved, covariance, prior, row, float_at(span, row), habits, int_at(tracks, row))

        state, self.covariance[tracks], distance, fit = batched.correct(
            moved.reshape(count, -1, 9), covariance, position, noise
        )
        self.state[tracks] = state.reshape(count, -1, 3, 3)
        for row in range(count):
            _weigh(prior, fit, row, self.probability, int_at(tracks, row))
        return prior, distance

    def carried(self, tracks: Ints, reach: Floats) -> Floats:
        """(n, H, 3, 3) What the present doubt adds to the covariance of each `blend`, which gave `reach`."""
        count = len(tracks)
        blocks = self.covariance.take(tracks, axis=0).reshape(count, -1).take(_BY_BLOCKS, axis=1)
        return (reach.reshape(count, -1, _COUNT * 9) @ blocks.reshape(count, -1, 9)).reshape(count, -1, 3, 3)


def present(bank: Bank, track: Index) -> tuple[Vec, Vec]:
    """The position and velocity at the last measurement."""
    position, velocity, state = ZERO, ZERO, bank.state
    for model in range(_COUNT):
        probability = float_at(bank.probability, track, model)
        position += vec_at(state, track, model, 0) * probability
        velocity += vec_at(state, track, model, 1) * probability
    return position, velocity


def airborne_share(shares: Floats, track: Index) -> float:
    """Of probabilities or weights (n, m)."""
    total = 0.0
    for flier in range(_FLIERS):
        total += float_at(shares, track, _FIRST_FLIER + flier)
    return total


def foreseen(bank: Bank, habits: Habits, track: Index, model: Index, span: float) -> tuple[Vec, Vec]:
    """One model's position and velocity, `span` seconds after the last measurement."""
    return _moved(bank, habits, track, model, span, _transition(habits, track, model, span, place_of(span)))


def blend(
    bank: Bank, habits: Habits, weight: Floats, track: Index, span: float, reach: Floats, point: Index
) -> tuple[Vec, Vec, Mat]:
    """The mean of what the models foresee, and the covariance of its position but for what is `Bank.carried`.

    For that, the `point` of `reach` (points, m, 3, 3) gets how far each model's position hangs on its present state.
    """
    # Second moments about the world's origin would lose the digits that matter.
    origin, place = vec_at(bank.state, track, 0, 0), place_of(span)
    mean, mean_velocity, wander, moments = ZERO, ZERO, ZERO, diagonal(ZERO)
    for model in range(_COUNT):
        share = float_at(weight, track, model)
        if share > 0:
            transition = _transition(habits, track, model, span, place)
            position, velocity = _moved(bank, habits, track, model, span, transition)
            offset, lever = position - origin, transposed(transition).right
            mean += offset * share
            mean_velocity += velocity * share
            moments = plus(moments, outer(offset * share, offset))
            wander += vec_at(_AXIS_NOISE, model) * (wander_at(place, model) * share)
            put_mat(outer(lever * share, lever), reach, point, model)
    return origin + mean, mean_velocity, plus(plus(moments, outer(-mean, mean)), diagonal(wander))


@cython.cfunc
def _transition(habits: Habits, track: Index, model: Index, span: float, place: float) -> Mat:
    return swing(span, frequency_of(habits, track)) if model == TURNING else transition_at(place, model)


@cython.cfunc
def _moved(bank: Bank, habits: Habits, track: Index, model: Index, span: float, transition: Mat) -> tuple[Vec, Vec]:
    state, rows = mat_at(bank.state, track, model), transposed(transition)
    position, velocity = state.unrotate(rows.right), state.unrotate(rows.forward)
    if 0 <= model - _FIRST_FLIER < _FLIERS:
        position, velocity, _ = fly(state, position, velocity, span, habits, track, model - _FIRST_FLIER)
    return position, velocity


@cython.cfunc
def _staying_and_leaving(probability: Floats, tracks: Ints, span: Floats) -> Floats:
    """(n, 1, 2 m) The probability that it was with each model and has stayed, and then that it has left."""
    shares = np.empty((len(tracks), 1, 2 * _COUNT))
    for row in range(len(tracks)):
        track, elapsed = int_at(tracks, row), float_at(span, row)
        for model in range(_COUNT):
            was = float_at(probability, track, model)
            leaving = was * -expm1(-elapsed / float_at(_DWELL, model))
            put(was - leaving, shares, row, 0, model)
            put(leaving, shares, row, 0, _COUNT + model)
    return shares


@cython.cfunc
def _dynamics(tracks: Ints, span: Floats, habits: Habits) -> tuple[Floats, Floats]:
    """(n, m, 3, 3) Each model's transition, and its noise along one level axis."""
    place = np.empty(len(tracks))
    for row in range(len(tracks)):
        put(place_of(float_at(span, row)), place, row)
    transition, noise = of_all_models(place)
    for row in range(len(tracks)):
        put_mat(swing(float_at(span, row), frequency_of(habits, int_at(tracks, row))), transition, row, TURNING)
    return transition, noise


@cython.cfunc
def _process_noise(one_axis: Floats, agility: Floats) -> Floats:
    """(n, m, 9, 9) From each model's noise along one level axis (n, m, 3, 3)."""
    count = len(one_axis)
    noise = np.empty((count, _COUNT, 81))
    np.matmul(one_axis.reshape(count, _COUNT, 9).swapaxes(0, 1), _NOISE_ON_AXES, out=noise.swapaxes(0, 1))
    turning = noise.reshape(count, _COUNT, 27, 3)[:, TURNING]
    turning *= (1 + agility / _TURNING_NOISE)[:, None]
    return noise.reshape(count, _COUNT, 9, 9)


@cython.cfunc
def _fly_each(
    start: Floats,
    moved: Floats,
    covariance: Floats,
    prior: Floats,
    row: Index,
    span: float,
    habits: Habits,
    track: Index,
) -> None:
    """Add gravity, drag and bounces to one row's airborne models, which have `moved` by their linear part."""
    for flier in range(_FLIERS):
        model = _FIRST_FLIER + flier
        position, velocity = vec_at(moved, row, model, 0), vec_at(moved, row, model, 1)
        position, velocity, impact = fly(mat_at(start, row, model), position, velocity, span, habits, track, flier)
        put_vec(position, moved, row, model, 0)
        put_vec(velocity, moved, row, model, 1)
        if not isnan(impact):
            put(0.0, moved, row, model, 2, 2)
            _blur_bounce(covariance, row, model, impact, span)
            if 0 < impact < _LEAST_BOUNCE:
                put(float_at(prior, row, model) / (1 + GROUNDED * span), prior, row, model)


@cython.cfunc
def _blur_bounce(covariance: Floats, row: Index, model: Index, speed: float, span: float) -> None:
    """Add the doubt from a bounce at some moment of the span."""
    for axis in range(3):
        variance = square(speed * (BOUNCE_SPREAD if axis == 2 else SKID_SPREAD))
        _add(variance * square(span) / 3, covariance, row, model, axis, axis)
        _add(variance * span / 2, covariance, row, model, axis, 3 + axis)
        _add(variance * span / 2, covariance, row, model, 3 + axis, axis)
        _add(variance, covariance, row, model, 3 + axis, 3 + axis)
    _add(square(speed * span / 2), covariance, row, model, 2, 2)  # The ground may lie a little higher or lower.


@cython.cfunc
def _add(value: float, covariance: Floats, row: Index, model: Index, first: Index, second: Index) -> None:
    put(float_at(covariance, row, model, first, second) + value, covariance, row, model, first, second)


@cython.cfunc
def _weigh(prior: Floats, fit: Floats, row: Index, probability: Floats, track: Index) -> None:
    """Bayes' rule, from each model's log-likelihood."""
    best, total = -inf, 0.0
    for model in range(_COUNT):
        log_odds = float_at(fit, row, model) + log(float_at(prior, row, model))
        put(log_odds, probability, track, model)
        best = max(best, log_odds)
    for model in range(_COUNT):
        odds = exp(float_at(probability, track, model) - best) + _LEAST_PROBABILITY
        put(odds, probability, track, model)
        total += odds
    for model in range(_COUNT):
        put(float_at(probability, track, model) / total, probability, track, model)
