"""From a channel to the fewest curves and keys that play it."""

import math
from dataclasses import dataclass

import numpy as np
from bpy.types import Scene

from ...basics.arrays import Floats, Ints
from ...basics.geometry import length
from ..data.clock import SceneClock
from ..data.keys import Curve
from ..data.members import stored
from ..data.spans import played_frames
from . import bezier
from .channels import NOISE, Channel

# Curves with a key on every frame would be no easier to edit than lines, so a tolerance of 0 means this for them.
_BEZIER_TOLERANCE = math.radians(0.5)


@dataclass(frozen=True)
class Keying:
    frames: Floats  # Evenly spaced.
    tolerance: float = 0.0  # Radians that each channel may be off.
    is_bezier: bool = False

    def curves(self, channel: Channel) -> list[Curve]:
        """A component that never changes gets one key, or none if it plays rightly without."""
        columns = np.ascontiguousarray(channel.values.T)
        moves = ((columns.max(axis=1) - columns.min(axis=1)) * channel.radians > NOISE).tolist()
        curves = self.fitted(channel, [index for index, is_moving in enumerate(moves) if is_moving], slice(None))
        for index in (index for index, is_moving in enumerate(moves) if not is_moving):
            column, unkeyed = columns[index], np.inf if channel.unkeyed is None else channel.unkeyed[index]
            change = max(np.abs(column - channel.own[:, index]).max(), abs(column[0] - unkeyed))
            if change * channel.radians > NOISE:
                held = "CONSTANT" if channel.is_stepped else "LINEAR"
                curves.append(Curve(channel.path, index, self.frames[:1], column[:1], held, channel.group))
        return sorted(curves, key=lambda curve: curve.index)

    def fitted(self, channel: Channel, components: list[int], rows: slice) -> list[Curve]:
        """A curve for each of these components, with keys on the same frames, the first and last among them."""
        if not components:
            return []
        frames, values, slopes = self.frames[rows], channel.values[rows, components], None
        tolerance = self.tolerance / channel.radians
        if channel.is_stepped:
            steps = np.flatnonzero(np.diff(values, axis=0).any(axis=1)) + 1
            kept, interpolation = np.union1d(steps, [0, len(frames) - 1]), "CONSTANT"
        elif self.is_bezier and len(frames) > 1:
            kept, slopes = bezier.fit(values, tolerance)
            slopes, interpolation = slopes / (frames[1] - frames[0]), "BEZIER"
        else:
            kept, interpolation = reduced(frames, values, tolerance), "LINEAR"
        frames, values = frames[kept], values[kept]
        return [
            Curve(
                channel.path,
                index,
                frames,
                values[:, column],
                interpolation,
                channel.group,
                None if slopes is None else slopes[..., column],
            )
            for column, index in enumerate(components)
        ]


def exact_keying(scene: Scene, frames: range) -> Keying:
    """A key for each of these frames."""
    return Keying(np.array(list(map(SceneClock.of(scene).key_of, frames))))


def keying_of(scene: Scene) -> Keying:
    """As the user has chosen."""
    exact, settings = exact_keying(scene, played_frames(scene)), stored(scene, "ava")
    if settings and settings.key_curves == "bezier":
        return Keying(exact.frames, settings.key_tolerance or _BEZIER_TOLERANCE, is_bezier=True)
    return Keying(exact.frames, settings.key_tolerance if settings else 0.0)


def reduced(frames: Floats, values: Floats, tolerance: float) -> Ints:
    """The rows of `values` (n, k) between which straight lines stay within `tolerance` (Douglas & Peucker 1973)."""
    if tolerance <= 0:
        return np.arange(len(frames))
    kept = np.unique([0, len(frames) - 1])
    while True:
        lines = np.stack([np.interp(frames, frames[kept], column[kept]) for column in values.T], axis=1)
        error = length(lines - values)
        span = np.searchsorted(kept, np.arange(len(frames)), side="right") - 1
        worst = np.flatnonzero((error > tolerance) & (error == np.maximum.reduceat(error, kept)[span]))
        if not len(worst):
            return kept
        kept = np.union1d(kept, worst)
