"""From a bone's sampled transforms to the fewest curves that play them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Euler, Quaternion

from ...basics.arrays import Floats, Ints
from ...basics.geometry import dot, length, to_quaternion
from ..data.keys import Curve
from ..rig.frames import rotation_of

# Less than this is the noise of single precision: radians, or a share of the rig's size.
_NOISE = 4e-5


@dataclass(frozen=True)
class Channels:
    """Writes the curves of one rig."""

    frames: Floats
    tolerance: float  # Radians that each bone may be off.
    reach: float  # A shift of this length counts as much as a radian, in the rig's units.

    def location(self, holder: Any, baked: Floats, own: Floats) -> list[Curve]:
        """`baked` and `own` (frames, 4, 4) are what the holder's channels must give, and what they give without us."""
        values, own = baked[:, :3, 3], own[:, :3, 3]
        if np.abs(values - own).max() < _NOISE * self.reach:
            return []
        return list(self._curves(holder, "location", values, own, 1 / self.reach))

    def rotation(self, holder: Any, baked: Floats, own: Floats) -> list[Curve]:
        baked, own = rotation_of(baked), rotation_of(own)
        if np.abs(baked - own).max() < _NOISE:
            return []
        turns, mode = _continuous(to_quaternion(np.stack([baked, own]))), holder.rotation_mode
        if mode == "QUATERNION":
            return list(self._curves(holder, "rotation_quaternion", turns[0], turns[1], 2.02))
        if mode == "AXIS_ANGLE":
            return list(
                self._curves(holder, "rotation_axis_angle", _axis_angles(turns[0]), _axis_angles(turns[1]), 3.0)
            )
        return list(self._curves(holder, "rotation_euler", _eulers(turns[0], mode), _eulers(turns[1], mode), 3**0.5))

    def value(self, holder: Any, values: Floats) -> list[Curve]:
        """For a shape key, whose whole range counts as a radian."""
        kept = reduced(self.frames, values[:, None], self.tolerance) if np.ptp(values) > _NOISE else [0]
        if len(kept) == 1 and abs(values[0] - holder.value) < _NOISE:
            return []
        return [Curve(holder.path_from_id("value"), 0, self.frames[kept], values[kept])]

    def _curves(self, holder: Any, name: str, values: Floats, own: Floats, radians: float) -> Iterator[Curve]:
        """A difference of 1 between two rows of `values` is at most that many `radians`."""
        path, noise = holder.path_from_id(name), _NOISE / radians
        kept = reduced(self.frames, values, self.tolerance / radians)
        # The NLA resets the unkeyed parts of a quaternion, and leaves other channels as they are.
        unkeyed = (1, 0, 0, 0) if name == "rotation_quaternion" else getattr(holder, name)
        for index, (column, own_column) in enumerate(zip(values.T, own.T, strict=True)):
            if np.ptp(column) > noise:
                yield Curve(path, index, self.frames[kept], column[kept], group=holder.name)
            elif max(np.abs(column - own_column).max(), abs(column[0] - unkeyed[index])) > noise:
                yield Curve(path, index, self.frames[:1], column[:1], group=holder.name)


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


def _continuous(quaternions: Floats) -> Floats:
    """(..., n, 4), with each on the side of the one before."""
    flips = np.copysign(1.0, dot(quaternions[..., 1:, :], quaternions[..., :-1, :]))
    quaternions[..., 1:, :] *= np.cumprod(flips, axis=-1)[..., None]
    return quaternions


def _eulers(quaternions: Floats, order: Any) -> Floats:
    last, rows = Euler((0, 0, 0), order), []
    for quaternion in quaternions.tolist():
        last = Quaternion(quaternion).to_euler(order, last)
        rows.append(last[:])
    return np.array(rows)


def _axis_angles(quaternions: Floats) -> Floats:
    """(n, 4) The axis never reverses, so the angle passes smoothly through zero."""
    sine = length(quaternions[:, 1:])
    turned = np.flatnonzero(sine > 1e-7)
    if not len(turned):
        return np.tile([0.0, 0.0, 1.0, 0.0], (len(sine), 1))
    nearest = turned[np.minimum(np.searchsorted(turned, np.arange(len(sine))), len(turned) - 1)]
    axes = _continuous(quaternions[nearest, 1:] / sine[nearest, None])
    return np.column_stack([2 * np.unwrap(np.arctan2(dot(axes, quaternions[:, 1:]), quaternions[:, 0])), axes])
