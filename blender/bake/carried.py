"""A control rig's own constraints on the controls that we key. Those that only carry a control stay on in a bake."""

from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ..rig.armature.mechanism import own_constraints
from ..rig.copy_constraints import holder_of
from ..rig.fitting.links import Link
from ..rig.plan import Plan

_WHOLE_CHILD = [f"use_{channel}_{axis}" for channel in ("location", "rotation", "scale") for axis in "xyz"]


class Carried:
    """It is noted on every frame, since a switch of space may be keyed."""

    def __init__(self, obj: Any, plan: Plan) -> None:
        links = plan.links if plan.fit.rig_map.is_control_rig else []
        self._obj, self._plan = obj, plan
        self._links = [link for link in links if own_constraints(holder_of(obj, plan, link.bone))]
        # By bone and constraint, and then by frame: what it does to the control's pose, or None if it does more.
        self._effects: dict[tuple[int, str], list[Floats | None]] = {}

    def sample(self, evaluated: Any) -> None:
        for link in self._links:
            for one in own_constraints(holder_of(evaluated, self._plan, link.bone)):
                self._effects.setdefault((link.bone, one.name), []).append(_effect(evaluated, link, one))

    def not_kept(self, constraints: list[Any]) -> list[Any]:
        kept = [holder_of(self._obj, self._plan, bone).constraints[name] for bone, name in self._kept]
        return [one for one in constraints if one not in kept]

    def carriers(self) -> dict[int, Floats]:
        """By bone: (frames, 4, 4) what the constraints that stay on do to its pose, in the armature's space."""
        found: dict[int, Floats] = {}
        for (bone, _), effects in self._kept.items():
            found[bone] = np.array(effects) @ found.get(bone, np.eye(4))
        return found

    @property
    def _kept(self) -> dict[tuple[int, str], list[Any]]:
        return {key: effects for key, effects in self._effects.items() if all(one is not None for one in effects)}


def _effect(evaluated: Any, link: Link, constraint: Any) -> Floats | None:
    if constraint.mute or constraint.influence == 0 or (constraint.type == "COPY_LOCATION" and not link.moves):
        return np.eye(4)
    if constraint.influence < 1:
        return None
    if constraint.type == "CHILD_OF" and constraint.target and all(getattr(constraint, one) for one in _WHOLE_CHILD):
        world, target = np.array(evaluated.matrix_world), constraint.target
        bone = target.pose.bones.get(constraint.subtarget) if target.pose else None
        carrier = np.array(target.matrix_world @ bone.matrix if bone else target.matrix_world)
        effect = np.linalg.pinv(world) @ carrier @ np.array(constraint.inverse_matrix)
        return effect if constraint.owner_space == "POSE" else effect @ world
    if constraint.type == "ARMATURE" and not constraint.use_bone_envelopes:
        targets = [one for one in constraint.targets if one.weight > 0]
        bone = evaluated.pose.bones.get(targets[0].subtarget) if len(targets) == 1 else None
        if bone and targets[0].target == evaluated and bone.bone.bbone_segments == 1:
            return np.array(bone.matrix @ bone.bone.matrix_local.inverted())
    return None
