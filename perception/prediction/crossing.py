"""When and where forecast paths meet a plane. Between samples a path is straight."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import TINY, dot, rotate, unit
from .forecast import Forecast

_GRAZING = 0.2  # The sine of the shallowest angle at which a path counts as piercing a plane.


@dataclass(frozen=True)
class Crossing:
    """The first meeting within the forecast's times or, where there is none, the closest approach."""

    found: Bools  # (n,)
    time: Floats  # (n,)
    position: Floats  # (n, 3)
    spread: Floats  # (n,) Root mean square error of `position`, in metres.


def cross_plane(forecast: Forecast, point: Floats, normal: Floats) -> Crossing:
    """Where each path first passes, from either side, through the plane given by `point` and `normal` (n, 3).

    The spread lies in the plane: an error along the path changes when the object crosses, and not where.
    """
    normal = unit(normal)
    height = dot(forecast.position - point[:, None], normal[:, None])
    start, end = _segments(height)
    meets = start * end <= 0
    found = np.asarray(meets.any(axis=1))
    segment = np.where(found, meets.argmax(axis=1), np.abs(height).argmin(axis=1))
    shares = np.abs(start) / np.maximum(np.abs(start - end), TINY)
    share = np.where(found, shares[np.arange(len(found)), segment], 0.0)

    # Errors slide along the path onto the plane: e - v (n . e) / (n . v). The floor on n . v bounds a grazing path.
    heading = unit(_between(forecast.velocity, segment, share))
    incidence = dot(heading, normal)
    slide = heading * (found * incidence / np.maximum(incidence**2, _GRAZING**2))[:, None]
    covariance = _between(forecast.covariance, segment, share)
    across = rotate(covariance, normal)
    variance = _trace(covariance) - 2 * dot(slide, across) + dot(slide, slide) * dot(normal, across)
    return _crossing(forecast, found, segment, share, variance)


def _segments(samples: Floats) -> tuple[Floats, Floats]:
    """Each sample (n, H, ...) and the next. The last is paired with itself, so that one sample is a path too."""
    return samples, np.concatenate([samples[:, 1:], samples[:, -1:]], axis=1)


def _between(samples: Floats, segment: Ints, share: Floats) -> Floats:
    rows = np.arange(len(samples))
    start, end = samples[rows, segment], samples[rows, np.minimum(segment + 1, samples.shape[1] - 1)]
    return start + (end - start) * share.reshape(-1, *[1] * (start.ndim - 1))


def _trace(covariance: Floats) -> Floats:
    return np.einsum("nii->n", covariance)


def _crossing(forecast: Forecast, found: Bools, segment: Ints, share: Floats, variance: Floats) -> Crossing:
    time, position = _between(forecast.time, segment, share), _between(forecast.position, segment, share)
    return Crossing(found, time, position, np.sqrt(np.maximum(variance, 0.0)))
