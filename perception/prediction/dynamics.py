"""The linear part of every motion model, solved exactly for any span of time."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ...basics.arrays import Floats
from .models import MODELS, column

LONGEST_SPAN = 2.0**12  # s
_SHORTEST_SPAN = 2.0**-12
_STEPS_PER_OCTAVE = 24
_TAYLOR_TERMS = 8


@dataclass(frozen=True)
class Dynamics:
    """What every model does to position, velocity and acceleration along one level axis."""

    spans: Floats  # (s,) Ascending from 0.
    table: Floats  # (s, 3, m, 3, 3) The transition F, the noise Q, and Q with the impulse added.

    def over(self, span: Floats) -> Floats:
        """(n, ..., 3, m, 3, 3) The table, interpolated at spans (n, ...) from 0 to `LONGEST_SPAN`."""
        if len(span) > 1 and (span == span[0]).all():
            return self.over(span[:1]).repeat(len(span), axis=0)
        below = self.spans[1:-1].searchsorted(span)
        start, low = self.spans[below], self.table[below]
        share = (span - start) / (self.spans[below + 1] - start)
        return low + (self.table[below + 1] - low) * share[..., None, None, None, None]


@cache
def dynamics() -> Dynamics:
    """Solve the shortest spans by series, and double them: F(2t) = F F and Q(2t) = F Q F' + Q."""
    span = _SHORTEST_SPAN * 2 ** (np.arange(_STEPS_PER_OCTAVE) / _STEPS_PER_OCTAVE)
    octaves = [(span, *_solve_short(span))]
    while span[0] < LONGEST_SPAN:
        span, transition, noise = octaves[-1]
        span = 2 * span
        octaves.append((span, transition @ transition, transition @ noise @ transition.swapaxes(-1, -2) + noise))
    octaves.insert(0, (np.zeros(1), *_solve_short(np.zeros(1))))
    spans, transition, noise = (np.concatenate(part) for part in zip(*octaves, strict=True))
    return Dynamics(spans, np.stack([transition, noise, noise + _impulse_noise(spans)], axis=1))


def _solve_short(span: Floats) -> tuple[Floats, Floats]:
    """Taylor series of F' = A F and Q' = A Q + Q A' + W."""
    rates, density = np.zeros((2, len(MODELS), 3, 3))
    rates[:, 0, 1], rates[:, 1, 1], rates[:, 1, 2] = 1, -column("damping"), column("accelerates")
    rates[:, 2, 2] = -1 / column("persistence")
    density[:, 0, 0], density[:, 1, 1] = column("wander") ** 2, column("jitter") ** 2
    density[:, 2, 2] = 2 * column("acceleration") ** 2 / column("persistence")
    span = span[:, None, None, None]
    transition_term, noise_term = rates * span, density * span
    transition, noise = np.eye(3) + transition_term, noise_term
    for order in range(2, _TAYLOR_TERMS):
        transition_term = rates @ transition_term * span / order
        noise_term = (rates @ noise_term + noise_term @ rates.swapaxes(-1, -2)) * span / order
        transition, noise = transition + transition_term, noise + noise_term
    return transition, noise


def _impulse_noise(spans: Floats) -> Floats:
    """The covariance from one change of velocity at any moment within the span."""
    shape = np.zeros((len(spans), 1, 3, 3))
    shape[:, 0, 0, 0], shape[:, 0, 1, 1] = spans**2 / 3, 1
    shape[:, 0, 0, 1] = shape[:, 0, 1, 0] = spans / 2
    return shape * column("impulse")[:, None, None] ** 2
