"""Whose body it is: the parts that the user has keyed, posed or constrained are theirs, and the rest may be ours."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...basics.geometry import length
from ...motion.body.parts import Part
from ..data.animated import working_drivers
from .bones import read_all
from .controls.mechanism import aims_of, moved_by
from .copy_constraints import working_constraints
from .detection.rigify import rigify_machinery
from .fit import Fit
from .own_animation import animated_paths, own_curves
from .part_bones import chains_of, gaze_bones, tried_controls, with_controls

# Importers round. Less than this is rest: in radians, as a share of the stature, and as a share of the scale.
_TURN, _SHIFT, _GROWTH = np.radians(0.25), 5e-4, 2e-3
_CHANNEL = re.compile(
    r'pose\.bones\["(.*)"\]\.(location|scale|rotation_quaternion|rotation_euler|rotation_axis_angle)$'
)
_AT_REST = {
    "location": (0, 0, 0),
    "scale": (1, 1, 1),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_euler": (0, 0, 0),
    "rotation_axis_angle": (0, 0, 1, 0),
}
# An IK control that rests further than this share of the stature from the end of its chain holds a pose.
_IK_SLACK = 0.02

Channel = tuple[int, str]  # A bone, and the name of one of its transform properties.


@dataclass(frozen=True)
class Owned:
    """What the user has keyed, posed or constrained."""

    parts: frozenset[Part] = frozenset()
    bones: frozenset[int] = frozenset()


def owned_in(obj: Any, fit: Fit) -> Owned:
    """A bake must be muted meanwhile, so that the bones hold the user's own values."""
    if not len(fit.bones):
        return Owned()
    constraints = working_constraints(obj, fit.bones, animated_paths(obj))
    covered = tried_controls(fit) if fit.rig_map.is_control_rig else with_controls(fit, _follows(obj, fit, constraints))

    def parts_of(bones: Iterable[int]) -> set[Part]:
        return {part for bone in set(bones) for part in Part if bone in covered[part]}

    machinery, keyed, touched = rigify_machinery(fit.bones), set[Channel](), set[int]()
    for curves in own_curves(obj):
        channels = list(_on_channels(fit, curves))
        keyed.update(channel for channel, _ in channels)
        # Importers key the whole skeleton, whatever moves, so then only the keys that leave the rest pose count.
        is_whole = parts_of(bone for (bone, _), _ in channels) == {part for part in Part if covered[part]}
        for (bone, name), curve in channels:
            if bone not in touched and not (is_whole and _holds_rest(fit, name, curve)):
                touched.add(bone)
    # Many rigs turn their twist bones by drivers.
    twists = {twist.bone for twists in fit.twists.values() for twist in twists} - set(fit.own_bones.tolist())
    driven = _driven_from_outside(obj, fit) if fit.rig_map.is_control_rig else driver_bones(obj, fit)
    touched |= ((driven - twists) | _posed(obj, fit, keyed)) - machinery
    for bone, constraint in constraints:
        if not _is_mechanism(obj, fit, bone, constraint):
            touched.update(moved_by(fit.bones, bone, constraint))
    return Owned(frozenset(parts_of(touched)), frozenset(touched))


def _follows(obj: Any, fit: Fit, constraints: list[tuple[int, Any]]) -> dict[int, list[int]]:
    follows: dict[int, list[int]] = {}
    for bone, constraint in constraints:
        aims = [fit.bones.index[name] for target, name in aims_of(constraint) if _is_own_bone(obj, target, name)]
        for moved in moved_by(fit.bones, bone, constraint):
            follows.setdefault(moved, []).extend(aims)
    return follows


def _driven_from_outside(obj: Any, fit: Fit) -> set[int]:
    """A driver that reads only the rig itself is a part of its mechanism."""

    def is_outside(curve: Any) -> bool:
        sources = {target.id for one in curve.driver.variables for target in one.targets}
        return not sources or not sources <= {obj, obj.data}

    return {bone for (bone, _), curve in _on_channels(fit, working_drivers(obj)) if is_outside(curve)}


def driver_bones(obj: Any, fit: Fit) -> set[int]:
    """The bones that drivers move."""
    return {bone for (bone, _), _ in _on_channels(fit, working_drivers(obj))}


def _is_own_bone(obj: Any, target: Any, name: str) -> bool:
    return bool(target == obj and name in obj.pose.bones)


def _is_mechanism(obj: Any, fit: Fit, bone: int, constraint: Any) -> bool:
    """Whether it only passes on what the rig's own controls do, as against tying the bone to something else."""
    bones, aims = fit.bones, aims_of(constraint)
    if not all(_is_own_bone(obj, *aim) for aim in aims):
        return False
    if fit.rig_map.is_control_rig:
        return True
    if machinery := rigify_machinery(bones):
        return bone in machinery or not aims
    others = set(gaze_bones(fit)).union(*(chain for chain in chains_of(fit).values() if bone not in chain))
    is_limb = bone in chains_of(fit)[Part.ARM_L] | chains_of(fit)[Part.ARM_R] | chains_of(fit)[Part.LEGS]
    if is_limb and (others - set(bones.lineage(bone))).intersection(bones.index[name] for _, name in aims):
        return False
    if constraint.type == "IK" and constraint.target:
        end = bones.tails[bone] if constraint.use_tail else bones.heads[bone]
        return bool(length(bones.heads[bones.index[constraint.subtarget]] - end) < _IK_SLACK * _stature(fit))
    # With no target, an Action constraint plays by a value that the user sets.
    return constraint.type != "ACTION" or bool(aims)


def _on_channels(fit: Fit, curves: Iterable[Any]) -> Iterator[tuple[Channel, Any]]:
    for curve in curves:
        if (match := _CHANNEL.match(curve.data_path)) and (
            (bone := fit.bones.index.get(bpy.utils.unescape_identifier(match[1]))) is not None
        ):
            yield (bone, match[2]), curve


def _holds_rest(fit: Fit, name: str, curve: Any) -> bool:
    if curve.sampled_points or any(one.type != "CYCLES" and not one.mute for one in curve.modifiers):
        return False
    values = read_all(curve.keyframe_points, "co", 2)[:, 1]
    return not _is_off_rest(fit, name, curve.array_index, values).any()


def _posed(obj: Any, fit: Fit, keyed: set[Channel]) -> set[int]:
    """The bones that are off their rest in a channel that no key overwrites."""
    pose, posed = obj.pose.bones, set()
    for name, rest in _AT_REST.items():
        columns = read_all(pose, name, len(rest)).T
        off = np.any([_is_off_rest(fit, name, index, column) for index, column in enumerate(columns)], axis=0)
        for holder in (pose[place] for place in np.flatnonzero(off).tolist()):
            bone = fit.bones.index[holder.name]
            if (bone, name) not in keyed and _is_in_use(holder, name):
                posed.add(bone)
    return posed


def _is_in_use(holder: Any, name: str) -> bool:
    """A bone keeps values for the rotation modes that it is not in, and a connected one ignores its location."""
    if name.startswith("rotation"):
        mode = holder.rotation_mode
        return name == (f"rotation_{mode.lower()}" if mode in ("QUATERNION", "AXIS_ANGLE") else "rotation_euler")
    return name == "scale" or not holder.bone.use_connect


def _is_off_rest(fit: Fit, name: str, index: int, values: Any) -> Any:
    """For the values of one component of a channel."""
    if name == "rotation_quaternion":
        # The first component tells nothing that the others do not, and may have either sign.
        tolerance = _TURN / 2 if index else np.inf
    elif name == "rotation_axis_angle":
        tolerance = np.inf if index else _TURN
    else:
        tolerance = {"location": _SHIFT * _stature(fit), "scale": _GROWTH, "rotation_euler": _TURN}[name]
    return np.abs(values - _AT_REST[name][index]) > tolerance


def _stature(fit: Fit) -> float:
    """In the armature's units."""
    return float(fit.body.stature[0] / abs(fit.scale))
