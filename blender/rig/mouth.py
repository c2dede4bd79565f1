"""What opens a mouth, and whether anything else animates it."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from ..data.animated import working_drivers
from .armature.bones import NO_BONE
from .armature.mechanism import aims_of
from .armature.own_animation import animated_paths, own_curves
from .channels import on_channels
from .copy_constraints import working_constraints
from .detection.hints import is_of_mouth
from .detection.rigify import is_rigify
from .fitting.drive import Mouth
from .fitting.fit import Fit
from .fitting.flexes import jaw_of
from .ownership import Owned
from .skin import jaw_keys

# Rhubarb, Papagayo and MMD name a key by its sound alone.
_SOUNDS = {
    *"aiueo",
    "aa",
    "ah",
    "ai",
    "ch",
    "ee",
    "ih",
    "oh",
    "oo",
    "ou",
    "th",
    "etc",
    "fv",
    "mbp",
    "wq",
    *"あいうえお",
}
_VISEME = re.compile(r"(^|\.)v_", re.IGNORECASE)
_PROPERTY = re.compile(r'\["([^"]*)"\]$')


def mouth_of(obj: Any, fit: Fit, owned: Owned | None, meshes: Sequence[Any]) -> Mouth:
    """`owned` is None for an object with no bones."""
    jaw = jaw_of(fit) if owned else NO_BONE
    keyed = [mesh for mesh in meshes if jaw_keys(mesh)]
    shapes = {mesh.data.shape_keys for mesh in meshes} - {None}
    if jaw == NO_BONE and not shapes:
        return Mouth()
    if any(_has_lip_sync(one, obj, shapes) for one in shapes) or _has_keyed_switch(obj):
        return Mouth()
    # A jaw that shape keys drive goes where they take it.
    drivers = [curve for (bone, _), curve in on_channels(fit, working_drivers(obj)) if bone == jaw]
    follows_keys = bool(drivers) and all(_reads_only_mouth(curve, obj, shapes) for curve in drivers)
    if owned and _has_animated_bones(obj, fit, owned, jaw, {jaw} if follows_keys else set()):
        return Mouth()
    if jaw == NO_BONE or follows_keys:
        return Mouth(keys=1.0)
    # Where both open the same skin, each does half.
    groups = {fit.bones.names[bone] for bone in (jaw, *fit.carried_by(jaw))}
    is_shared = any(is_rigify(fit.bones) or not groups.isdisjoint(mesh.vertex_groups.keys()) for mesh in keyed)
    return Mouth(1 / 2, 1 / 2) if is_shared else Mouth(1.0, 1.0)


def _has_lip_sync(shapes: Any, obj: Any, own: set[Any]) -> bool:
    drivers = [curve for curve in working_drivers(shapes) if not _reads_only_mouth(curve, obj, own)]
    paths = {curve.data_path for curves in (drivers, *own_curves(shapes)) for curve in curves}
    animated = (block.name for block in shapes.key_blocks if paths and block.path_from_id("value") in paths)
    return any(is_of_mouth(name) or name.lower() in _SOUNDS or _VISEME.search(name) for name in animated)


def _reads_only_mouth(curve: Any, obj: Any, shapes: set[Any]) -> bool:
    """Such a driver is a corrective, and moves nothing of its own accord."""
    targets = [target for variable in curve.driver.variables for target in variable.targets]
    return bool(targets) and all(
        (one.id in shapes or one.id == obj)
        and is_of_mouth(one.bone_target or one.data_path)
        and not _PROPERTY.search(one.data_path)
        for one in targets
    )


def _has_keyed_switch(obj: Any) -> bool:
    """A custom property, such as the number of a viseme."""
    return any(is_of_mouth(found[1]) for path in animated_paths(obj) if (found := _PROPERTY.search(path)))


def _has_animated_bones(obj: Any, fit: Fit, owned: Owned, jaw: int, left_out: Iterable[int]) -> bool:
    """A pose that is not keyed, and an importer's still keys, only say how the mouth rests."""
    bones, passed_on = fit.bones, set[int]()
    mouth = {bone for bone, name in enumerate(bones.names) if is_of_mouth(name)} | {jaw}
    mouth |= {bones.index[control] for name, control in fit.rig_map.wiring.small if bones.index[name] in mouth}
    has_machinery = fit.rig_map.is_control_rig or is_rigify(bones)
    for bone, constraint in working_constraints(obj, bones, animated_paths(obj)):
        if bone not in mouth:
            continue
        aims = aims_of(constraint)
        is_tied = any(target != obj for target, _ in aims) or (constraint.type == "ACTION" and not aims)
        if is_tied or (aims and bone == jaw and not fit.rig_map.is_control_rig):
            return True
        # Other constraints only pass on what the rig's own controls do.
        controls = () if has_machinery else (bones.index[name] for _, name in aims if name in bones.index)
        passed_on |= {control for control in controls if not bones.deforms[control]}
    keyed = {bone for bone, _ in owned.held.keyed} & (owned.bones - owned.held_by_imports)
    return not (mouth | passed_on).isdisjoint(keyed | owned.driven.difference(left_out))
