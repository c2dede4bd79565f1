"""Chooses an agent's drive, from its behaviour, its liveliness and what the user has done with its rig."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...behaviours.traits import Traits
from ...motion.body.parts import PART_OF_JOINT, Part
from ...motion.body.skeleton import Joint
from .armature.mechanism import aims_of, moved_by
from .armature.own_animation import animated_paths
from .clip_bones import with_clip_bones
from .copy_constraints import working_constraints
from .detection.rigify import is_rigify, rigify_ik_controls
from .fitting.drive import ARM_PARTS, Drive, Handle, Mouth
from .fitting.fit import Fit
from .fitting.links import links_of
from .mouth import mouth_of
from .ownership import Owned, driver_bones, owned_in
from .part_bones import finger_bones
from .roots import free_root

_HAND_OF = {Part.ARM_L: Joint.HAND_L, Part.ARM_R: Joint.HAND_R}
_UPPER_ARM_OF = {Part.ARM_L: Joint.UPPER_ARM_L, Part.ARM_R: Joint.UPPER_ARM_R}


def drive_for(
    obj: Any, fit: Fit, meshes: Sequence[Any], traits: Traits, liveliness: float, judges: bool = True
) -> Drive:
    """`meshes` are its skins. See `owned_in`."""
    animated = animated_paths(obj)
    lively = liveliness > 0 or "ava.liveliness" in animated
    if not len(fit.bones):
        return Drive(lively=bool(lively), mouth=mouth_of(obj, fit, None, meshes) if lively else Mouth())
    owned = owned_in(obj, fit, judges)
    has = [Part.LEGS] * fit.rig_map.has_legs + [*ARM_PARTS] * fit.rig_map.has_arms
    # One that may be sent somewhere has even an animation that never ends placed where it arrives.
    timed = owned.timed_parts(steady_too=Part.LEGS in traits.takes).intersection([Part.SPINE, *has])
    if traits.needs_legs or not (has and (lively or traits.takes)):
        timed = set()
    moved = traits.parts_moved(np.isin(list(Part), list(owned.parts - timed)), lively)
    limbs = tuple(part for part in has if moved[part])
    riding = [part for part in has if part not in limbs] if Part.LEGS in limbs else []
    handles = tuple(handle for arm in riding for handle in _handles(obj, fit, arm, animated))
    twisted = tuple(joint for joint in fit.twists if PART_OF_JOINT[joint] in limbs and _are_free(obj, fit, joint))
    # An arm that is only at ease has no cause to curl fingers that the user has posed. Keys win on any arm.
    arms = [arm for arm in ARM_PARTS if arm in limbs]
    own_fingers = tuple(arm for arm in arms if _has_own_fingers(fit, owned, arm, poses_count=arm not in traits.takes))
    gripping = {
        bone for arm in arms if arm in traits.takes and arm not in own_fingers for bone in finger_bones(fit, arm)
    }
    reasons = tuple(one for one in owned.reasons.items() if has and one[0] in (Part.SPINE, *has))
    drive = Drive(
        limbs,
        tuple(owned.reasons),
        bool(lively),
        handles,
        twisted,
        fit.skin,
        own_fingers,
        reasons,
        owned.neutral,
        timed=tuple(sorted(timed)),
        mouth=mouth_of(obj, fit, owned, meshes) if lively else Mouth(),
    )
    if Part.LEGS in limbs:
        drive = replace(drive, root=free_root(obj, fit, links_of(fit, drive), owned, animated))
    return with_clip_bones(obj, fit, drive, owned.covered, gripping & {bone for bone, _ in owned.held.off_rest})


def _has_own_fingers(fit: Fit, owned: Owned, arm: Part, poses_count: bool) -> bool:
    """Other than by what has the whole arm while it plays."""
    others = (claim for claim in owned.claims if arm not in owned.parts_of(claim))
    if poses_count:
        return any(not claim.bones.isdisjoint(finger_bones(fit, arm)) for claim in others)
    keyed = {bone for claim in others if claim.player is not None for bone in claim.bones} - owned.held_by_imports
    return not keyed.isdisjoint(finger_bones(fit, arm))


def _are_free(obj: Any, fit: Fit, joint: int) -> bool:
    """Whether the rig itself turns none of that joint's twist bones, by a constraint or a driver."""
    twists = {twist.bone for twist in fit.twists[joint]} - {int(fit.own_bones[joint])}
    constraints = working_constraints(obj, fit.bones, animated_paths(obj))
    constrained = {bone for bone, one in constraints if one.type != "IK"}
    return twists.isdisjoint(constrained | driver_bones(obj, fit))


def _handles(obj: Any, fit: Fit, arm: Part, animated: set[str]) -> Iterator[Handle]:
    """The controls of an arm's IK. A hand that the user has tied to another object stays with that."""
    bones, constraints = fit.bones, working_constraints(obj, fit.bones, animated)
    upper = int(fit.own_bones[_UPPER_ARM_OF[arm]])
    if fit.rig_map.is_control_rig:
        moving = {joint: name for name, joint, mode in fit.rig_map.wiring.links if mode in ("place", "move")}
        pairs = [(moving.get(_HAND_OF[arm], ""), moving.get(_UPPER_ARM_OF[arm], ""))]
    elif is_rigify(bones):
        switch, hand, pole = rigify_ik_controls(bones, upper)
        holder = obj.pose.bones.get(switch)
        in_use = holder and (holder.get("IK_FK", 1) < 1 or holder.path_from_id() + '["IK_FK"]' in animated)
        pairs = [(hand, pole if holder.get("pole_vector") else "")] if in_use else []
    else:
        pairs = [
            (one.subtarget, one.pole_subtarget if one.pole_target == obj else "")
            for bone, one in constraints
            if one.type == "IK" and one.target == obj and upper in moved_by(bones, bone, one)
        ]
    tied = {bone for bone, one in constraints if any(target != obj for target, _ in aims_of(one))}
    carrying = tied if fit.rig_map.is_control_rig else tied | {int(fit.own_bones[Joint.HIPS])}
    for hand, pole in pairs:
        for name, joint, mode in ((hand, _HAND_OF[arm], "place"), (pole, _UPPER_ARM_OF[arm], "move")):
            if name in bones.index and carrying.isdisjoint(bones.lineage(bones.index[name])):
                yield name, int(joint), mode
