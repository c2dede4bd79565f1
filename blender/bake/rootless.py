"""An earlier bake may have travelled by its hips alone. A range that travels by its root cannot blend into that."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from mathutils import Euler, Quaternion

from ...basics.arrays import Floats
from ...basics.geometry import heading_of, length
from ...motion.body.skeleton import Joint
from ..rig.armature.bones import NO_BONE
from ..rig.armature.frames import rotation_of
from ..rig.channels import AT_REST, on_channels
from ..rig.copy_constraints import holder_of
from ..rig.plan import Plan

# Hips that are further than this from their rest would swing wide while a root took over their travel.
_MOST_METRES = 0.35  # For an adult.
_MOST_RADIANS = np.radians(60)


def left_root_behind(obj: Any, plan: Plan, curves: Sequence[Any], frames: Sequence[float]) -> bool:
    """Whether the curves of that bake key no root, and have the body away from it on any of those frames."""
    keyed = list(on_channels(plan.fit, curves))
    if plan.root == NO_BONE or any(bone == plan.root for (bone, _), _ in keyed):
        return False
    for hips in (link.bone for link in plan.links if link.joint == Joint.HIPS):
        rest, mode = plan.fit.rests[hips], holder_of(obj, plan, hips).rotation_mode
        for frame in frames:
            values = {name: np.array(at_rest, float) for name, at_rest in AT_REST.items()}
            for (bone, name), curve in keyed:
                if bone == hips:
                    values[name][curve.array_index] = curve.evaluate(frame)
            right = (rotation_of(rest) @ _rotation(values, mode) @ rotation_of(rest).T)[:, 0]
            is_far = length(rest[:2, :3] @ values["location"]) > _MOST_METRES * plan.fit.body.size[0]
            if is_far or abs(heading_of(np.array([-right[1], right[0]]))) > _MOST_RADIANS:
                return True
    return False


def _rotation(values: dict[str, Any], mode: Any) -> Floats:
    if mode == "QUATERNION":
        return np.array(Quaternion(values["rotation_quaternion"]).normalized().to_matrix())
    if mode == "AXIS_ANGLE":
        angle, *axis = values["rotation_axis_angle"]
        return np.array(Quaternion(axis, angle).to_matrix())
    return np.array(Euler(values["rotation_euler"], mode).to_matrix())
