"""Actions and their keys, in bulk, on every supported Blender."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Action, FCurve

from ...basics.arrays import Floats
from .transaction import Transaction

HAS_SLOTS = bpy.app.version >= (4, 4, 0)
INTERPOLATIONS = {"CONSTANT": 0, "LINEAR": 1, "BEZIER": 2}
_HANDLE_FREE = 0
_HANDLE_ALIGNED = 3
# Blender takes keys that are nearer than this many frames for one.
_SAME_FRAME = 0.01


@dataclass(frozen=True)
class Curve:
    path: str
    index: int
    frames: Floats  # (n,) Ascending.
    values: Floats  # (n,)
    interpolation: str = "LINEAR"  # Or "CONSTANT" or "BEZIER".
    group: str = ""
    slopes: Floats | None = None  # (n, 2) Per frame, into and out of each key. Without them, handles are automatic.


def write_curves(owner: ID, action_name: str, curves: Iterable[Curve]) -> Action:
    """A new action made for `owner`, but not yet given to it: see `assign_action` and `nla.put_on_track`."""
    action = bpy.data.actions.new(action_name)
    add_curves(action, add_slot(action, owner), curves)
    return action


def new_action(name: str, changes: Transaction) -> Any:
    action = bpy.data.actions.new(name)
    changes.on_failure(bpy.data.actions.remove, action)
    return action


def add_slot(action: Any, owner: ID) -> Any:
    """None before Blender 4.4, where an action animates only one thing."""
    if not HAS_SLOTS:
        return None
    if not action.layers:
        action.layers.new("Layer").strips.new(type="KEYFRAME")
    return action.slots.new(owner.id_type, owner.name)


def first_slot(action: Any) -> Any:
    return action.slots[0] if HAS_SLOTS else None


def slot_of(player: Any) -> Any:
    """Of a strip, or of animation data."""
    return player.action_slot if HAS_SLOTS else None


def add_curves(action: Any, slot: Any, curves: Iterable[Curve]) -> None:
    """Where the action has such a curve already, the new keys replace its own from the first of them to the last."""
    holder = action.layers[0].strips[0].channelbag(slot, ensure=True) if HAS_SLOTS else action
    present = {(one.data_path, one.array_index): one for one in holder.fcurves}
    for curve in curves:
        if fcurve := present.get((curve.path, curve.index)):
            _splice(fcurve, curve)
        else:
            fcurve = holder.fcurves.new(curve.path, index=curve.index)
            if curve.group:
                fcurve.group = holder.groups.get(curve.group) or holder.groups.new(curve.group)
            _fill(fcurve, curve)
        fcurve.update()


def curves_of(action: Any, slot: Any = None) -> list[FCurve]:
    """The curves of that slot, or of all."""
    if not HAS_SLOTS:
        return list(action.fcurves)
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [curve for bag in bags if slot is None or bag.slot == slot for curve in bag.fcurves]


def copy_of(action: Any, slot: Any, name: str, changes: Transaction) -> Any:
    """A copy that holds only that slot."""
    copy = action.copy()
    changes.on_failure(bpy.data.actions.remove, copy)
    copy.name, copy.use_fake_user = name, False
    for other in [one for one in copy.slots if one.identifier != slot.identifier] if slot else ():
        copy.slots.remove(other)
    return copy


def assign_action(owner: Any, action: Any) -> None:
    """Make an action from `write_curves` the active one."""
    activate(owner, action, first_slot(action))


def activate(owner: Any, action: Any, slot: Any) -> None:
    animation = owner.animation_data or owner.animation_data_create()
    animation.action = action
    if HAS_SLOTS:
        animation.action_slot = slot


def _fill(fcurve: Any, curve: Curve) -> None:
    points, count = fcurve.keyframe_points, len(curve.frames)
    coordinates = np.empty((count, 2), np.float32)
    coordinates[:, 0], coordinates[:, 1] = curve.frames, curve.values
    points.add(count)
    points.foreach_set("co", coordinates.ravel())
    points.foreach_set("interpolation", [INTERPOLATIONS[curve.interpolation]] * count)
    if curve.slopes is not None:
        kinds = np.where(curve.slopes[:, 0] == curve.slopes[:, 1], _HANDLE_ALIGNED, _HANDLE_FREE).tolist()
        for side, handles in zip(("left", "right"), _handles(curve, curve.slopes), strict=True):
            points.foreach_set(f"handle_{side}_type", kinds)
            points.foreach_set(f"handle_{side}", handles.astype(np.float32).ravel())


def _handles(curve: Curve, slopes: Floats) -> tuple[Floats, Floats]:
    """(n, 2) twice. A third of the way to the next key, a handle makes the curve a cubic in time."""
    gaps = np.concatenate([[1.0], np.diff(curve.frames), [1.0]]) / 3
    left = np.column_stack([curve.frames - gaps[:-1], curve.values - gaps[:-1] * slopes[:, 0]])
    right = np.column_stack([curve.frames + gaps[1:], curve.values + gaps[1:] * slopes[:, 1]])
    return left, right


def _splice(fcurve: Any, curve: Curve) -> None:
    """Before the first of the new keys and after the last, the curve keeps its keys and its shape."""
    points, last = fcurve.keyframe_points, len(curve.frames) - 1
    start, end = _cut(fcurve, curve.frames[0]), _cut(fcurve, curve.frames[-1])
    for at in range(end - 1, start, -1):
        points.remove(points[at], fast=True)
    count = len(points)
    points.add(max(last - 1, 0))
    places = [start, *range(count, len(points)), start + 1][: last + 1]
    handles = None if curve.slopes is None else _handles(curve, curve.slopes)
    for key, at in enumerate(places):
        point = points[at]
        point.co = curve.frames[key], curve.values[key]
        if key < last:
            point.interpolation = curve.interpolation
        if handles:
            point.handle_left_type = point.handle_right_type = "FREE"
            if key > 0:
                point.handle_left = handles[0][key]
            if key < last:
                point.handle_right = handles[1][key]


def _cut(fcurve: Any, frame: float) -> int:
    """The place of a key on that frame, which is added if there is none."""
    points = fcurve.keyframe_points
    at = sum(point.co.x < frame - _SAME_FRAME for point in points)
    # Automatic handles would follow the new keys.
    for point in points[max(at - 1, 0) : at + 2]:
        point.handle_left_type = point.handle_right_type = "FREE"
    if at == len(points) or points[at].co.x > frame + _SAME_FRAME:
        point = points.insert(frame, fcurve.evaluate(frame), options={"FAST"})
        point.handle_left_type = point.handle_right_type = "FREE"
    return at


def keep_in_file(actions: Iterable[Any]) -> None:
    """For the user's actions that we have let go of. Blender saves none that nothing uses."""
    for action in filter(None, actions):
        if action.is_editable and not action.users:
            action.use_fake_user = True
