"""Until when a prop has motion of its own to play."""

import math
from typing import Any

from .. import props
from ..data.animated import curves_played_by, players_of, working_drivers

_TRANSFORMS = ("location", "rotation", "scale", "delta_")


def last_moving_key(obj: Any) -> float:
    """By its keys and those of its parents. It is infinite if anything else may move it."""
    constraints = (one for one in obj.constraints if not one.mute)
    is_bound = any(not (getattr(one, "target", None) and props.is_generated(one.target)) for one in constraints)
    is_driven = any(curve.data_path.startswith(_TRANSFORMS) for curve in working_drivers(obj))
    is_simulated = obj.rigid_body is not None and obj.rigid_body.type == "ACTIVE"
    if is_bound or is_driven or is_simulated or (obj.parent and _is_led_by_data(obj)):
        return math.inf
    last = last_moving_key(obj.parent) if obj.parent else -math.inf
    for player in players_of(obj):
        curves = [curve for curve in curves_played_by(player) if curve.data_path.startswith(_TRANSFORMS)]
        if curves and player != obj.animation_data:
            last = max(last, player.frame_end)
        last = max([last, *map(_last_change, curves)])
    return last


def _is_led_by_data(obj: Any) -> bool:
    return obj.parent_type != "OBJECT" or obj.parent.type in ("ARMATURE", "CURVE")


def _last_change(curve: Any) -> float:
    if curve.modifiers or curve.extrapolation != "CONSTANT" or curve.sampled_points:
        return math.inf
    keys = [tuple(point.co) for point in curve.keyframe_points]
    changes = (frame for (frame, value), (_, before) in zip(keys[1:], keys, strict=False) if value != before)
    return max(changes, default=-math.inf)
