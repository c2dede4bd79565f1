"""The path that each agent expects of its focus, as a take records it.

A whole path costs more than all the rest of a frame's thinking. An agent that glimpses seldom therefore has its path
forecast seldom too, and in between the last one is carried along with its belief.
"""

import numpy as np

from ..basics.arrays import Floats, Ints
from ..perception.mind import Mind

# The times ahead at which a record holds the forecast.
PATH_AHEAD = np.linspace(0.0, 0.8, 13)
_STEP = PATH_AHEAD[1]
# The most steps for which a path is carried, which it must be longer by.
_SPARE = 2
_AHEAD = np.arange(len(PATH_AHEAD) + _SPARE) * _STEP


class PathCache:
    def __init__(self, mind: Mind, glimpse_stride: Ints) -> None:
        self._mind = mind
        self._lifetime = np.maximum(np.minimum(glimpse_stride - 1, _SPARE) * _STEP, 1e-6)
        self._made = np.full(len(glimpse_stride), -1.0)
        self._subject: Ints = np.full(len(glimpse_stride), -1)
        self._samples = np.zeros((len(glimpse_stride), len(_AHEAD), 4))

    def paths(self, time: float, belief: Floats) -> tuple[Floats, Floats]:
        """Positions (A, H, 3) and spreads (A, H) at `time + PATH_AHEAD`, given all beliefs (A, S, 3) at `time`."""
        focus = self._mind.attention.focus
        # Paths expire together, so that a crowd is forecast as one batch.
        expired = time // self._lifetime != self._made // self._lifetime
        (rows,) = (expired | (focus != self._subject)).nonzero()
        if len(rows):
            forecast = self._mind.forecast(rows, (time + _AHEAD)[None].repeat(len(rows), axis=0))
            self._samples[rows, :, :3] = forecast.position
            self._samples[rows, :, 3] = np.sqrt(np.einsum("nhii->nh", forecast.covariance) / 3)
            self._made[rows], self._subject = time, focus
        if len(rows) == len(focus):
            samples = self._samples[:, :-_SPARE].copy()
            return samples[..., :3], samples[..., 3]
        steps = (PATH_AHEAD + (time - self._made)[:, None]) / _STEP
        samples = np.maximum(1 - np.abs(steps[..., None] - np.arange(len(_AHEAD))), 0.0) @ self._samples
        drift = (belief[np.arange(len(focus)), focus] - samples[:, 0, :3]) * (self._made < time)[:, None]
        return samples[..., :3] + drift[:, None], samples[..., 3]
