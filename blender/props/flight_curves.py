"""The keys of a ball's flight: on each frame in which it moves, and between frames at each bounce and cut."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import continuous, dot
from ..data import keys
from ..data.spans import Span
from .carriers import TAKEN

_TAKEN_PATH = f'["{TAKEN}"]'
_PATHS = {"location": slice(0, 3), "rotation_quaternion": slice(3, 7), "scale": slice(7, 10)}


@dataclass(frozen=True)
class Flight:
    frames: Floats  # (n,) Of the scene.
    keyed: Floats  # (n,) The frames of their keys, which Time Stretching makes others.
    taken: Floats  # (n,) 1 while the simulation has the ball.
    poses: Floats  # (n, 10) Location, quaternion and scale, where it is taken.


def whole_curves(flight: Flight) -> list[keys.Curve]:
    rows = np.flatnonzero(flight.taken)
    if not len(rows):
        return [keys.Curve(_TAKEN_PATH, 0, flight.keyed[:1], np.zeros(1), "CONSTANT")]
    frames, poses = flight.keyed[rows], flight.poses[rows]
    poses[:, 3:7] = continuous(poses[:, 3:7])
    curves = [keys.Curve(_TAKEN_PATH, 0, frames[0] - np.array([1, 0]), np.array([rows[0] == 0, 1]), "CONSTANT")]
    for path, columns in _PATHS.items():
        moves = (np.abs(np.diff(poses[:, columns], axis=0)) > 1e-9).any(axis=1)
        # A stretch of rest needs no keys inside it.
        needed = np.append(True, moves) | np.append(moves, False)
        curves += _curves(path, frames[needed], poses[needed, columns])
    return curves


def part_curves(flight: Flight, span: Span, earlier: Any) -> list[keys.Curve]:
    """Keys for the span only, which blend in from the `earlier` action, if there is one, and out again."""
    rows = (flight.frames >= span.first) & (flight.frames <= span.last)
    frames, weights, poses = flight.keyed[rows], span.weights(flight.frames[rows]), flight.poses[rows]
    curves = {(one.data_path, one.array_index): one for one in keys.curves_of(earlier)} if earlier else {}

    def before(path: str, index: int, default: float = 0.0) -> list[float]:
        curve = curves.get((path, index))
        return [curve.evaluate(frame) if curve else default for frame in frames.tolist()]

    places = [before("location", axis) for axis in range(3)]
    scales = [before("scale", axis, 1.0) for axis in range(3)]
    old = np.transpose(places + [before("rotation_quaternion", axis, axis == 0) for axis in range(4)] + scales)
    new_share = weights * flight.taken[rows]
    taken = new_share + (1 - weights) * before(_TAKEN_PATH, 0)
    # The quaternions start on the side of the earlier ones, and return to it.
    turns = continuous(poses[:, 3:7])
    poses[:, 3:7] = turns * np.where(weights < 1, np.copysign(1.0, dot(turns, old[:, 3:7])), 1.0)[:, None]
    mixed = old + (new_share / np.maximum(taken, 1e-9))[:, None] * (poses - old)
    moving = [curve for path, columns in _PATHS.items() for curve in _curves(path, frames, mixed[:, columns])]
    return [keys.Curve(_TAKEN_PATH, 0, frames, taken, "CONSTANT"), *moving]


def _curves(path: str, frames: Floats, values: Floats) -> list[keys.Curve]:
    return [keys.Curve(path, axis, frames, column, group="Flight") for axis, column in enumerate(values.T)]
