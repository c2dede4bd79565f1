"""The adaptive predictor's motion models. Along each axis, each is a case of

    p' = v + noise,    v' = -damping v + a + gravity + noise,    a' = -a / persistence + noise

and its state (9,) is the position, the velocity and the acceleration beyond gravity.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ...basics.arrays import Floats


@dataclass(frozen=True)
class Model:
    method: str
    prior: float  # Relative odds at first sight.
    speed: float  # m/s, standard deviation per axis at first sight.
    dwell: float  # s, how long an object stays with this model.
    successors: tuple[float, ...]  # Relative odds of the model that it follows next.
    damping: float = 0.0  # 1/s
    wander: float = 0.0  # m/s^0.5, noise in the position.
    jitter: float = 0.0  # m/s^1.5, noise in the velocity.
    impulse: float = 0.0  # m/s, standard deviation of a sudden change of velocity.
    # A model that does not accelerate still carries the state, as the prior of those that may follow it.
    accelerates: bool = False
    acceleration: float = 2.0  # m/s^2, standard deviation.
    persistence: float = 0.05  # s
    upright: float = 1.0  # Vertical noise as a share of the level noise.


MODELS = (
    Model("at rest", 1, 0.0, 10, (0, 1, 1, 0.3, 0.05, 0.05, 1, 0.5), damping=50, wander=0.003, jitter=0.02),
    Model("constant velocity", 1, 1.5, 4, (0.5, 0, 1, 1, 0.02, 0.02, 0.3, 0.05), jitter=0.1, upright=0.3, acceleration=1.0),
    Model("damped", 0.3, 1.5, 2, (1, 1, 0, 0.3, 0.1, 0.02, 0.5, 0.05), damping=2, jitter=0.8, upright=0.6),
    Model("turning", 0.3, 3, 3, (0.1, 1, 0.5, 0, 0.02, 0.02, 0.5, 0.05), jitter=0.05, accelerates=True, persistence=1.5, upright=0.6),
    Model("falling", 0.5, 4, 1, (0.05, 0.05, 0.2, 0.02, 0, 0.2, 1, 0.2), jitter=0.1),
    Model("falling", 0.3, 8, 1, (0.05, 0.05, 0.1, 0.02, 0.2, 0, 1, 0.5), jitter=0.1, accelerates=True, acceleration=3, persistence=1),
    Model("struck", 0.01, 3, 0.03, (0.2, 0.3, 0.5, 0.2, 1, 0.5, 0, 0.05), damping=1, impulse=2),
    Model("struck", 0.02, 25, 0.01, (0.05, 0.3, 0.1, 0.1, 0.5, 1, 0.1, 0), damping=1, impulse=12, acceleration=4),
)
TURNING, FALLING, CURVING = 3, 4, 5
AIRBORNE = slice(FALLING, CURVING + 1)

LONGEST_SPAN = 2.0**12  # s
_SHORTEST_SPAN = 2.0**-12
_STEPS_PER_OCTAVE = 24
_TAYLOR_TERMS = 8


@dataclass(frozen=True)
class Dynamics:
    """What every model does along one level axis, tabulated over spans of time."""

    spans: Floats  # (s,) Ascending from 0.
    table: Floats  # (s, 3, m, 3, 3) The transition F, the noise Q, and Q with the impulse added.

    def over(self, span: Floats) -> Floats:
        """(..., 3, m, 3, 3) The table, interpolated at spans from 0 to `LONGEST_SPAN`."""
        below = self.spans[1:-1].searchsorted(span)
        start, low = self.spans[below], self.table[below]
        share = (span - start) / (self.spans[below + 1] - start)
        return low + (self.table[below + 1] - low) * share[..., None, None, None, None]


def column(name: str) -> Floats:
    """(m, ...) One field of every model."""
    return np.array([getattr(model, name) for model in MODELS], dtype=float)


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
