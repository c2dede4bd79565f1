"""Clears the pose that a bake leaves in the bones when the user deletes its track by hand."""

import math
from typing import Any

import bpy
import numpy as np

from ..data import keys, stamps
from .armature import names

_SAME = 1e-5


def clear_leftovers(obj: Any) -> None:
    """For an agent that has neither a bake nor helpers. A channel that the user has since set keeps its value."""
    action: Any = bpy.data.actions.get(names.bake_name(obj))
    if not stamps.is_baked(action) or action.users:
        return
    slot = keys.first_slot(action)
    curves = [one for one in keys.curves_of(action, slot) if stamps.is_array(stamps.resolved(obj, one.data_path))]
    held = {curve.data_path: obj.path_resolve(curve.data_path) for curve in curves}
    left = _left_by(action, curves, held)
    for path, index, value in stamps.notes_of(action, slot)["values"]:
        if path in left and value is not None:
            held[path][index] = value


def _left_by(action: Any, curves: list[Any], held: dict[str, Any]) -> set[str]:
    """The channels that hold just what the curves give, on the one frame at which most of them do."""
    first, last = action.frame_range
    frames = range(math.floor(first), math.ceil(last) + 1)
    same = {path: np.ones(len(frames), bool) for path in held}
    for curve in curves:
        played = np.array([curve.evaluate(frame) for frame in frames])
        same[curve.data_path] &= np.abs(played - held[curve.data_path][curve.array_index]) < _SAME
    shown = np.argmax(sum(same.values()))
    return {path for path, matches in same.items() if matches[shown]}
