"""A channel is one property's value on every frame. These are made from transforms, or read from the playing scene."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Depsgraph
from mathutils import Euler, Quaternion

from ...basics.arrays import Floats
from ...basics.geometry import continuous, dot, length, to_quaternion
from ..data import stamps
from ..rig.face import Setting
from .transforms import Transforms, on_each_frame

# Less than this is the noise of single precision: radians, or a share of the rig's size.
NOISE = 4e-5
# By rotation property: a difference of 1 between two values is at most this many radians.
_RADIANS = {"rotation_quaternion": 2.02, "rotation_axis_angle": 3.0, "rotation_euler": 3**0.5}


@dataclass(frozen=True)
class Channel:
    path: str
    values: Floats  # (frames, components)
    own: Floats  # The same, as the character's own animation has them.
    unkeyed: Sequence[float] | None = None  # What a component plays if it gets no curve. None gives each a curve.
    radians: float = 1.0  # What a difference of 1 between two rows counts as.
    group: str = ""
    is_stepped: bool = False  # A switch, or a whole number.

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


def transform_channels(holders: Sequence[Any], baked: Transforms, own: Transforms, per_unit: float) -> list[Channel]:
    """Of each holder, those that the bake changes. Moving one by a unit counts as `per_unit` radians."""
    moved, turned, scaled = (
        np.abs(values - own_values).reshape(len(holders), -1).max(axis=1) * radians >= NOISE
        for values, own_values, radians in (
            (baked.location, own.location, per_unit),
            (baked.rotation, own.rotation, 1.0),
            (baked.scale, own.scale, 1.0),
        )
    )
    turns, own_turns = (continuous(on_each_frame(to_quaternion, one.rotation)) for one in (baked, own))
    found = []
    for at, holder in enumerate(holders):
        if moved[at]:
            found.append(_vector_channel(holder, "location", baked.location[at], own.location[at], per_unit))
        if turned[at]:
            found.append(_rotation_channel(holder, [turns[at], own_turns[at]]))
        if scaled[at]:
            found.append(_vector_channel(holder, "scale", baked.scale[at], own.scale[at], 1.0))
    return found


def _vector_channel(holder: Any, name: str, values: Floats, own: Floats, radians: float) -> Channel:
    return Channel(holder.path_from_id(name), values, own, getattr(holder, name)[:], radians, holder.name)


def _rotation_channel(holder: Any, turns: list[Floats]) -> Channel:
    """In the holder's own rotation mode, from its quaternions as baked and as its own."""
    mode = holder.rotation_mode
    if mode == "QUATERNION":
        # The NLA resets the unkeyed parts of a quaternion, and leaves other channels as they are.
        name, values, unkeyed = "rotation_quaternion", turns, (1.0, 0.0, 0.0, 0.0)
    elif mode == "AXIS_ANGLE":
        name, values, unkeyed = "rotation_axis_angle", list(map(_axis_angles, turns)), holder.rotation_axis_angle[:]
    else:
        name, values, unkeyed = "rotation_euler", [_eulers(one, mode) for one in turns], holder.rotation_euler[:]
    return Channel(holder.path_from_id(name), values[0], values[1], unkeyed, _RADIANS[name], holder.name)


def face_channel(setting: Setting, values: Floats) -> list[Channel]:
    """Of values (frames, components). A shape key's whole range counts as a radian."""
    own = np.tile(setting.values(), (len(values), 1))
    return [] if np.abs(values - own).max() < NOISE else [Channel(setting.path, values, own)]


def switch_channel(path: str, frames: int) -> Channel:
    """A switch that the bake turns on."""
    return Channel(path, np.ones((frames, 1)), np.zeros((frames, 1)), is_stepped=True)


class ChannelReader:
    """Reads the properties that some curves animate, frame by frame."""

    def __init__(self, owner: Any, curves: Iterable[Any]) -> None:
        self.owner = owner
        groups = {curve.data_path: curve.group.name if curve.group else "" for curve in curves}
        self._groups = {path: group for path, group in groups.items() if stamps.resolved(owner, path) is not None}
        self._rows: dict[str, list[list[Any]]] = {path: [] for path in self._groups}

    def sample(self, depsgraph: Depsgraph) -> None:
        evaluated = self.owner.evaluated_get(depsgraph)
        for path, rows in self._rows.items():
            value = evaluated.path_resolve(path)
            if isinstance(value, str):
                # A curve holds the number of an enumeration's item.
                named = evaluated.path_resolve(path, False)
                value = named.data.bl_rna.properties[path.rpartition(".")[2]].enum_items[value].value
            rows.append(list(value) if stamps.is_array(value) else [value])

    def channels(self) -> list[Channel]:
        found = []
        for path, rows in self._rows.items():
            values, radians = np.array(rows, float), _RADIANS.get(path.rpartition(".")[2], 1.0)
            is_stepped = not isinstance(rows[0][0], float)
            found.append(Channel(path, values, values, None, radians, self._groups[path], is_stepped))
        return found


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
    axes = continuous(quaternions[nearest, 1:] / sine[nearest, None])
    return np.column_stack([2 * np.unwrap(np.arctan2(dot(axes, quaternions[:, 1:]), quaternions[:, 0])), axes])
