"""The interacting multiple model filter (Blom & Bar-Shalom 1988): a Kalman filter per model, mixed at every step."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import IDENTITY, dot
from . import batched, paths
from .dynamics import dynamics
from .habits import Habits
from .models import AIRBORNE, MODELS, SUCCESSORS, TURNING, column

BRISK = 1.6  # m/s^2. An object that accelerates this much has twice the turning model's noise.
# How uncertain the velocity after a bounce is, as shares of the impact speed.
BOUNCE_SPREAD = 0.14
SKID_SPREAD = 0.03
GROUNDED = 5.0  # 1/s, how fast the airborne models lose favour while the object lies or rolls.
_LEAST_BOUNCE = 0.5  # m/s
_LEAST_PROBABILITY = 1e-12

_COUNT = len(MODELS)
_EACH_MODEL = np.eye(_COUNT)
_LEAVING = 1 / column("dwell")
_ARRIVING = (SUCCESSORS / SUCCESSORS.sum(axis=1, keepdims=True)).T
_AXIS_NOISE = np.stack([np.ones(_COUNT), np.ones(_COUNT), column("upright") ** 2], axis=1)
_FIRST_VARIANCE = np.stack([np.zeros(_COUNT), column("speed"), column("acceleration")], axis=1) ** 2
_FIRST_COVARIANCE = (_FIRST_VARIANCE[:, :, None] * _AXIS_NOISE[:, None]).reshape(_COUNT, 9, 1) * np.eye(9)
_PRIOR = column("prior") / column("prior").sum()
# Spreads a flat 3 x 3 matrix for one axis over all three.
_ON_AXES = np.stack([np.kron(entry.reshape(3, 3), IDENTITY).ravel() for entry in np.eye(9)])
# The same for each model's noise, which is smaller vertically.
_NOISE_ON_AXES = _ON_AXES * np.tile(_AXIS_NOISE, 27)[:, None]
# The two factors of each entry in a vector's flat outer product.
_OUTER_LEFT = np.repeat(IDENTITY, 3, axis=1)
_OUTER_RIGHT = np.tile(IDENTITY, 3)
# Reorders a track's covariances into 3 x 3 blocks, one for each model and pair of derivatives.
_BY_BLOCKS = np.arange(_COUNT * 81).reshape(_COUNT, 3, 3, 3, 3).transpose(0, 1, 3, 2, 4).ravel()


@dataclass
class Bank:
    """n counts tracks, m models and H spans of time."""

    state: Floats  # (n, m, 3, 3) Position, velocity and acceleration, as rows.
    covariance: Floats  # (n, m, 9, 9)
    probability: Floats  # (n, m)

    @classmethod
    def starting(cls, position: Floats, noise: Floats) -> "Bank":
        count = len(position)
        state, covariance = np.zeros((count, _COUNT, 3, 3)), np.tile(_FIRST_COVARIANCE, (count, 1, 1, 1))
        state[:, :, 0], covariance[:, :, :3, :3] = position[:, None], noise[:, None]
        return cls(state, covariance, np.tile(_PRIOR, (count, 1)))

    def step(self, span: Floats, position: Floats, noise: Floats, habits: Habits) -> tuple[Floats, Floats]:
        """Take a measurement `span` seconds after the last.

        Returns its squared Mahalanobis distance from the likely models, and from the nearest.
        """
        count = len(span)
        leaving = self.probability * -np.expm1(-span[:, None] * _LEAVING)
        flow = _ARRIVING * leaving[:, None] + _EACH_MODEL * (self.probability - leaving)[:, None]
        expected = flow.sum(axis=2)
        state, covariance = batched.mix(self.state.reshape(count, -1, 9), self.covariance, flow / expected[..., None])

        state = state.reshape(count, -1, 3, 3)
        moved, table = drift(state, span[:, None], habits)
        impact = paths.fly(state, moved, span[:, None], habits)
        transition = (table[:, 0, 0].reshape(-1, 9) @ _ON_AXES).reshape(covariance.shape)
        covariance = batched.propagate(covariance, transition, _process_noise(table[:, 0, 2], habits))
        if impact.any():
            _blur_bounces(covariance[:, AIRBORNE], impact[:, 0], span)
            lying = (impact[:, 0] > 0) & (impact[:, 0] < _LEAST_BOUNCE)
            expected[:, AIRBORNE] /= 1 + GROUNDED * span[:, None] * lying

        state, self.covariance, distance, fit = batched.correct(
            moved.reshape(count, -1, 9), covariance, position[:, None], noise[:, None]
        )
        self.state = state.reshape(count, -1, 3, 3)
        fit += np.log(expected)
        odds = np.exp(fit - fit.max(axis=1, keepdims=True)) + _LEAST_PROBABILITY
        self.probability = odds / odds.sum(axis=1, keepdims=True)
        return dot(expected, distance), distance.min(axis=1)

    def estimate(self) -> Floats:
        """(n, 2, 3) The present position and velocity."""
        return blend(self.state[:, None], self.probability)[:, 0]


def drift(state: Floats, span: Floats, habits: Habits) -> tuple[Floats, Floats]:
    """The states (n, H, m, 3, 3) after the linear motion over spans (n, H), and its table of dynamics."""
    table = dynamics().over(span)
    table[:, :, 0, TURNING] = paths.swing(span, habits.frequency()[:, None])
    # One product for all of a model's spans is several times quicker than one for each.
    moved = table[:, :, 0].swapaxes(1, 2).reshape(len(span), _COUNT, -1, 3) @ state
    return moved.reshape(len(span), _COUNT, -1, 3, 3).swapaxes(1, 2), table


def blend(states: Floats, weight: Floats) -> Floats:
    """(n, H, 2, 3) The mean position and velocity of states (n, H, m, 3, 3), under weights (n, m)."""
    mean = weight[:, None] @ states.swapaxes(1, 2).reshape(*weight.shape, -1)
    return mean.reshape(*states.shape[:2], 3, 3)[:, :, :2]


def blend_covariance(covariance: Floats, table: Floats, offset: Floats, weight: Floats) -> Floats:
    """(n, H, 3, 3) Of the blended position, when each model's lies at an `offset` (n, H, m, 3) from it."""
    count, spans = offset.shape[:2]
    reach, share = table[:, :, 0, :, 0].reshape(-1, 3), weight.repeat(9, axis=1)[:, None]
    factors = ((reach @ _OUTER_LEFT) * (reach @ _OUTER_RIGHT)).reshape(count, spans, -1) * share
    carried = factors @ covariance.reshape(count, -1).take(_BY_BLOCKS, axis=1).reshape(count, -1, 9)
    gathered = (table[:, :, 1, :, 0, 0] * weight[:, None]) @ _AXIS_NOISE
    return (
        carried.reshape(count, spans, 3, 3)
        + gathered[..., None] * IDENTITY
        + (offset * weight[:, None, :, None]).swapaxes(2, 3) @ offset
    )


def _process_noise(one_axis: Floats, habits: Habits) -> Floats:
    """(n, m, 9, 9) From each model's noise along one level axis (n, m, 3, 3)."""
    count = len(one_axis)
    noise = np.empty((count, _COUNT, 81))
    np.matmul(one_axis.reshape(count, _COUNT, 9).swapaxes(0, 1), _NOISE_ON_AXES, out=noise.swapaxes(0, 1))
    turning = noise.reshape(count, _COUNT, 27, 3)[:, TURNING]
    turning *= (1 + habits.agility / (BRISK**2 * _AXIS_NOISE[TURNING]))[:, None]
    return noise.reshape(count, _COUNT, 9, 9)


def _blur_bounces(covariance: Floats, impact: Floats, span: Floats) -> None:
    """Add to covariances (n, a, 9, 9) the doubt from a bounce at some moment of the span, at speeds (n, a)."""
    hit = impact.nonzero()
    speed, span = impact[hit], span[hit[0]]
    timing = np.zeros((len(span), 3, 3))
    timing[:, 0, 0], timing[:, 1, 1] = span**2 / 3, 1
    timing[:, 0, 1] = timing[:, 1, 0] = span / 2
    blur = (timing.reshape(-1, 9) @ _ON_AXES).reshape(-1, 27, 3)
    blur *= np.square(speed[:, None, None] * [SKID_SPREAD, SKID_SPREAD, BOUNCE_SPREAD])
    blur = blur.reshape(-1, 9, 9)
    blur[:, 2, 2] += (speed * span / 2) ** 2  # The ground may lie a little higher or lower.
    covariance[hit] += blur
