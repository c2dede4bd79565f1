"""The linear part of every motion model, solved exactly for any span of time."""

import cython
import numpy as np

from ...basics.arrays import Floats
from .models import MODELS, column

if not cython.compiled:
    from math import log

    from ...basics.matrices import plus, scaled
    from ...basics.scalars import lerp
    from ...basics.vectors import Index, Mat, float_at, mat_at

_LONGEST_SPAN = 2.0**12  # s
_SHORTEST_SPAN = 2.0**-12
_STEPS_PER_OCTAVE = 24
_TAYLOR_TERMS = 8


def span_between(start: float, end: float) -> float:
    """One that the table covers; 0 if a time is NaN."""
    return min(end - start, _LONGEST_SPAN) if end > start else 0.0


def place_of(span: float) -> float:
    """Where it lies in the table, between two rows."""
    row: Index = 0
    if span > _SHORTEST_SPAN:
        row = int(_STEPS_PER_OCTAVE * log(span / _SHORTEST_SPAN) / log(2.0) + 1)
    start = float_at(_SPANS, row)
    return row + (span - start) / (float_at(_SPANS, row + 1) - start)


def transition_at(place: float, model: Index) -> Mat:
    """F: what a model does to position, velocity and acceleration along one axis."""
    row: Index = int(place)
    return plus(mat_at(_TRANSITION, row, model), scaled(mat_at(_TRANSITION_SLOPE, row, model), place - row))


def wander_at(place: float, model: Index) -> float:
    """The variance that a model's noise adds to the position along a level axis, if no impulse comes."""
    row: Index = int(place)
    return lerp(float_at(_WANDER, row, model), float_at(_WANDER, row + 1, model), place - row)


def of_all_models(place: Floats) -> tuple[Floats, Floats]:
    """(n, m, 3, 3) F, and the noise Q along a level axis with the impulse in it, at places (n,)."""
    row = place.astype(int)
    both = _SLOPES.take(row, axis=0)
    both *= (place - row)[:, None, None, None, None]
    both += _TABLE.take(row, axis=0)
    return both[:, 0], both[:, 1]


def _solve() -> tuple[Floats, Floats, Floats]:
    """Spans (s,) ascending from 0, with F and Q (s, m, 3, 3).

    The shortest are solved by series, and then doubled: F(2t) = F F and Q(2t) = F Q F' + Q.
    """
    span = _SHORTEST_SPAN * 2 ** (np.arange(_STEPS_PER_OCTAVE) / _STEPS_PER_OCTAVE)
    octaves = [(span, *_solve_short(span))]
    while span[0] < _LONGEST_SPAN:
        span, transition, noise = octaves[-1]
        span = 2 * span
        octaves.append((span, transition @ transition, transition @ noise @ transition.swapaxes(-1, -2) + noise))
    octaves.insert(0, (np.zeros(1), *_solve_short(np.zeros(1))))
    spans, transition, noise = map(np.concatenate, zip(*octaves, strict=True))
    return spans, transition, noise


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


_SPANS, _TRANSITION, _NOISE = _solve()
_TABLE = np.stack([_TRANSITION, _NOISE + _impulse_noise(_SPANS)], axis=1)
_SLOPES = np.diff(_TABLE, axis=0)
_TRANSITION_SLOPE = _SLOPES[:, 0]
_WANDER = _NOISE[..., 0, 0]
