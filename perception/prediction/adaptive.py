"""A bank of interacting motion models (Blom & Bar-Shalom 1988), weighted also by how well each has been forecasting."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints, assign, select
from ...basics.geometry import IDENTITY, clamp, dot
from . import batched, models, paths
from .forecast import Forecast
from .habits import Habits
from .methods import METHODS
from .models import AIRBORNE, LONGEST_SPAN, MODELS, TURNING, column

TRIAL = 0.41
SKILL_MEMORY = 2.0
SKILL_POWER = 2.0
SHARPNESS = 1.0
NEGLIGIBLE = 0.02
BOUNCE_SPREAD = 0.25
SKID_SPREAD = 0.1
GROUNDED = 5.0
ERROR_FLOOR = 0.02
DOUBT = 1.0
BRISK = 3.0
LEAST_NOISE = 5e-4
_LEAST_PROBABILITY = 1e-12
_BLOCK = 96

_M = len(MODELS)
_ON_AXES = np.stack([np.kron(entry.reshape(3, 3), IDENTITY).ravel() for entry in np.eye(9)])
_BY_BLOCKS = np.arange(_M * 81).reshape(_M, 3, 3, 3, 3).transpose(0, 1, 3, 2, 4).ravel()
_DIAGONAL = np.arange(3)


@dataclass
class _Bank:
    time: Floats
    state: Floats  # (n, 2, m, 3, 3)
    covariance: Floats
    probability: Floats
    weight: Floats
    trial_age: Floats
    error: Floats
    doubt: Floats


class AdaptivePredictor:
    def __init__(self, tracks: int) -> None:
        z = np.zeros
        self._bank = _Bank(np.full(tracks, np.nan), z((tracks, 2, _M, 3, 3)), z((tracks, _M, 9, 9)), z((tracks, _M)), z((tracks, _M)), z(tracks), z((tracks, _M)), z(tracks))
        self._habits = Habits.unknown(tracks)
        self._dynamics = models.dynamics()
        self._axes = np.ones((_M, 3))
        self._axes[:, 2] = column("upright") ** 2
        self._scale = np.tile(self._axes, 3)[:, None, :]
        self._successors = column("successors") / column("successors").sum(1, keepdims=True)
        self._dwell = column("dwell")
        self._methods = np.array([METHODS.index(m.method) for m in MODELS])
        self._first = np.stack([np.diag(np.outer([0, m.speed**2, m.acceleration**2], a).ravel()) for m, a in zip(MODELS, self._axes)])
        self._prior = column("prior") / column("prior").sum()

    def observe(self, tracks, time, position, covariance, floor):
        surprise = np.zeros(len(tracks))
        covariance = covariance + LEAST_NOISE**2 * IDENTITY
        new = np.isnan(self._bank.time[tracks])
        if new.any():
            self._start(tracks[new], time[new], position[new], covariance[new], floor[new])
        known = (~new).nonzero()[0]
        for first in range(0, len(known), _BLOCK):
            rows = known[first : first + _BLOCK]
            surprise[rows] = self._step(tracks[rows], time[rows], position[rows], covariance[rows], floor[rows])
        return surprise

    def _start(self, tracks, time, position, covariance, floor):
        b = self._bank
        b.time[tracks] = time
        b.state[tracks] = 0
        b.state[tracks, :, :, 0] = position[:, None, None]
        b.covariance[tracks] = self._first
        b.covariance[tracks, :, :3, :3] = covariance[:, None]
        b.probability[tracks] = self._prior
        w = self._prior.copy()
        w[AIRBORNE] = 0
        b.weight[tracks] = w / w.sum()
        b.trial_age[tracks] = TRIAL
        b.error[tracks] = 0
        b.doubt[tracks] = 0
        assign(self._habits, tracks, Habits.unknown(len(tracks)))

    def _step(self, tracks, time, position, noise, floor):
        b, habits = select(self._bank, tracks), select(self._habits, tracks)
        n = len(tracks)
        span = clamp(time - b.time, 0.0, LONGEST_SPAN)
        b.time = time
        leave = -np.expm1(-span[:, None] / self._dwell)
        flow = self._successors.T * (b.probability * leave)[:, None, :]
        flow.reshape(n, -1)[:, :: _M + 1] += 0
        flow = flow + np.eye(_M) * (b.probability * (1 - leave) + 1e-100)[:, None, :]
        expected = flow.sum(2)
        state, cov = batched.mix(b.state[:, 0].reshape(n, _M, 9), b.covariance, flow / expected[..., None])
        b.state[:, 0] = state.reshape(n, _M, 3, 3)
        table = self._dynamics.over(span)
        table[:, 0, TURNING] = paths.swing(span, habits.frequency())
        moved, impact = paths.advance(b.state, span[:, None], table[:, None, 0], habits)
        impact = impact[:, 0]
        axes = np.repeat(self._axes[None], n, 0)
        axes[:, TURNING] += habits.agility / BRISK**2
        F = (table[:, 0].reshape(-1, 9) @ _ON_AXES).reshape(n, _M, 9, 9)
        Q = (table[:, 2].reshape(-1, 9) @ _ON_AXES).reshape(n, _M, 9, 9) * np.tile(axes, 3)[:, :, None]
        cov = batched.propagate(cov, F, Q)
        if impact.any():
            hit = impact > 0
            air = cov[:, AIRBORNE]
            c = air[hit]
            u = impact[hit]
            t = span[hit.nonzero()[0]]
            v = np.stack([SKID_SPREAD * u, SKID_SPREAD * u, BOUNCE_SPREAD * u], 1) ** 2
            d = _DIAGONAL
            c[:, d, d] += v * (t**2 / 3)[:, None]
            c[:, d, d + 3] += v * (t / 2)[:, None]
            c[:, d + 3, d] += v * (t / 2)[:, None]
            c[:, d + 3, d + 3] += v
            c[:, 2, 2] += (u * t / 2) ** 2
            air[hit] = c
            expected[:, AIRBORNE] *= np.exp(-GROUNDED * span[:, None] * (hit & (impact < 0.5)))
        state, b.covariance, distance, fit = batched.correct(moved[:, 0].reshape(n, _M, 9), cov, position[:, None], noise[:, None])
        fit += np.log(expected + 1e-100)
        p = np.exp(fit - fit.max(1, keepdims=True)) + _LEAST_PROBABILITY
        b.probability = p / p.sum(1, keepdims=True)
        moved[:, 0] = state.reshape(n, _M, 3, 3)
        mean = (b.probability[:, None] @ state)[:, 0]

        miss = moved[:, 1, :, 0] - mean[:, None, :3]
        miss = dot(miss, miss)
        gain = span / (span + SKILL_MEMORY)
        b.error += gain[:, None] * (np.log1p(miss / ERROR_FLOOR**2) - b.error)
        b.trial_age += span
        b.doubt += gain * (dot(miss, b.weight) / b.trial_age**3 - b.doubt)
        over = b.trial_age >= TRIAL
        moved[over, 1] = moved[over, 0]
        b.trial_age[over] = 0
        b.state = moved
        w = b.probability**SHARPNESS * np.exp(-SKILL_POWER * b.error)
        w = np.maximum(w - NEGLIGIBLE * w.max(1, keepdims=True), 0)
        b.weight = w / w.sum(1, keepdims=True)

        habits.learn_turning(moved[:, 0, TURNING], span)
        habits.learn_rebounds(mean[:, 2], mean[:, 3:6], b.probability[:, AIRBORNE].sum(1), span)
        habits.choose_ground(floor, position[:, 2], np.sqrt(noise[:, 2, 2]))
        assign(self._bank, tracks, b)
        assign(self._habits, tracks, habits)
        return dot(expected, distance)

    def forecast(self, tracks, time):
        b, habits = select(self._bank, tracks), select(self._habits, tracks)
        n, H = time.shape
        span = clamp(time - b.time[:, None], 0.0, LONGEST_SPAN)
        table = self._dynamics.over(span)
        state = b.state[:, :1]
        table[:, :, 0, TURNING] = paths.swing(span, habits.frequency()[:, None])
        moved, _ = paths.advance(state, span, table[:, :, 0], habits)
        w = b.weight[:, None]
        mean = (w[:, :, None] @ moved.reshape(n, H, _M, 9))[:, :, 0]
        off = moved[..., 0, :] - mean[:, :, None, :3]
        row = table[:, :, 0, :, 0]
        coefficient = (row * w[..., None])[..., None] * row[..., None, :]
        blocks = b.covariance.reshape(n, -1).take(_BY_BLOCKS, 1).reshape(n, _M * 9, 9)
        cov = (coefficient.reshape(n, H, -1) @ blocks).reshape(n, H, 3, 3)
        cov += (off * w[..., None]).swapaxes(-1, -2) @ off
        cov += ((table[:, :, 1, :, 0, 0] * w) @ self._axes + (DOUBT / 3 * b.doubt[:, None] * span**3)[..., None])[..., None] * IDENTITY
        mean[..., 2] = np.maximum(mean[..., 2], habits.ground[:, None])
        return Forecast(time, mean[..., :3], mean[..., 3:6], cov)

    def forget(self, tracks):
        self._bank.time[tracks] = np.nan

    def method(self, tracks):
        return self._methods[self._bank.weight[tracks].argmax(1)]
