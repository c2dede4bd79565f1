"""Whether the motion in a recording speaks against the unit and the up axis that we would take it to have."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import GRAVITY, length
from .options import ASK_UNIT, ASK_UP, AXES

Motion = tuple[Floats, Floats]  # Seconds (k,), and positions (k, 3) on the file's own axes.

_UNITS = {"metres": 1.0, "centimetres": 0.01, "millimetres": 0.001, "feet": 0.3048, "inches": 0.0254}
_MOST_PATHS = 100
_MOST_SAMPLES = 2000
# To each side of a sample, for measuring its acceleration.
_SHORTEST_SPAN_SECONDS = 0.1
# Sparser samples cannot show a fall.
_LONGEST_SPAN_SECONDS = 0.25
# Both are shares of gravity.
_LEAST_ACCELERATION_SHARE = 0.3
_FALL_TOLERANCE_SHARE = 0.3
_FEWEST_FALLING_SAMPLES = 5
# Nothing that a character would watch keeps up this speed or height.
_TOP_SPEED = 100.0
_TOP_HEIGHT_METRES = 300.0
# A level axis is taken for up if the stated one goes this far below zero.
_UNDERGROUND_METRES = 0.5
# An axis is level if its range is under this share of the stated one's.
_LEVEL_RANGE_SHARE = 0.25


def falling(paths: Sequence[Motion]) -> tuple[str, str] | None:
    """The axis that is up and the name of the unit, if most of its acceleration is that of a free fall."""
    accelerations = np.concatenate([np.zeros((0, 3)), *_accelerations(paths)]) / GRAVITY
    for name, metres in _UNITS.items():
        scaled = accelerations * metres
        accelerating = np.count_nonzero(length(scaled) > _LEAST_ACCELERATION_SHARE)
        for up in ("z", "y"):
            falls = np.count_nonzero(length(scaled + np.eye(3)[AXES.index(up)]) < _FALL_TOLERANCE_SHARE)
            if falls >= max(_FEWEST_FALLING_SAMPLES, accelerating / 2):
                return up, name
    return None


def doubt_of_unit(paths: Sequence[Motion], up: str) -> str | None:
    """Why it is not in metres."""
    if fall := falling(paths):
        return None if fall[1] == "metres" else f"it falls as if it were in {fall[1]}, not metres. {ASK_UNIT}"
    speeds = [np.median(length(np.diff(places, axis=0)) / np.diff(time)) for time, places in paths if len(time) > 1]
    if (speed := max(speeds, default=0.0)) > _TOP_SPEED:
        return f"in metres, it would move at {speed:,.0f} m/s. {ASK_UNIT}"
    if (height := np.median(_points(paths)[:, AXES.index(up)])) > _TOP_HEIGHT_METRES:
        return f"in metres, it would be {height:,.0f} m above the ground. {ASK_UNIT}"
    return None


def doubt_of_up(paths: Sequence[Motion], up: str) -> str | None:
    """Why the other axis is up."""
    other = "y" if up == "z" else "z"
    if fall := falling(paths):
        return None if fall[0] == up else f"it falls along {other}, so {up} cannot be up. {ASK_UP}"
    heights, others = (_points(paths)[:, AXES.index(axis)] for axis in (up, other))
    if (
        heights.min() < -_UNDERGROUND_METRES
        and others.min() > 0
        and np.ptp(others) < _LEVEL_RANGE_SHARE * np.ptp(heights)
    ):
        return f"it keeps level in {other} and goes below zero in {up}, so {up} may not be up. {ASK_UP}"
    return None


def _points(paths: Sequence[Motion]) -> Floats:
    return np.concatenate([places for _, places in paths])


def _accelerations(paths: Sequence[Motion]) -> Iterator[Floats]:
    for time, places in paths[:_MOST_PATHS]:
        if (
            len(time) < 3
            or (span := max(float(np.median(np.diff(time))), _SHORTEST_SPAN_SECONDS)) > _LONGEST_SPAN_SECONDS
        ):
            continue
        inner = time[(time - span >= time[0]) & (time + span <= time[-1])]
        middle = inner[:: 1 + len(inner) // _MOST_SAMPLES]
        before, now, after = (
            np.column_stack([np.interp(middle + shift, time, axis) for axis in places.T]) for shift in (-span, 0, span)
        )
        yield (before - 2 * now + after) / span**2
