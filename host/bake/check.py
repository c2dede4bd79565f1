"""Plays a few frames of a new bake, and refuses it if they are not as they played live."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ...basics.arrays import Bools, Floats, Ints
from ...basics.errors import AvaError
from ...basics.geometry import inverse, length, to_rotation_vector
from ..data.animated import working_drivers
from ..rig import names
from ..rig.bones import NO_BONE, read_all
from ..rig.copy_constraints import holder_of
from ..rig.frames import as_matrices, rotation_of, sizes_of
from ..rig.rig_batch import pose_places
from .recording import BakedBone, Recording, bare_channels

# What a bone may be off by, besides the key tolerance: for an adult, and as a share of its size or a shape key's range.
_METRES, _RADIANS, _SHARE = 0.001, np.radians(0.1), 0.005
# Constraints work in world space, in single precision, so live playback is off by this share of its distance from 0.
_ROUNDING = 2e-6
_MOST_SUSPECTS = 6
_CHANNELS = ("location", "rotation", "scale")


def rows_to_check(recordings: Sequence[Recording], wanted: Bools) -> list[int]:
    """Among the `wanted` frames: the first, the middle and the last, and those on which a fault would be largest."""
    rows = np.flatnonzero(wanted)
    if not len(rows):
        return []
    suspects = sorted((one for recording in recordings for one in _suspects(recording, rows)), reverse=True)
    worst = list(dict.fromkeys(row for _, _, row in suspects))[:_MOST_SUSPECTS]
    return sorted({*rows[[0, len(rows) // 2, -1]].tolist(), *worst})


def check(recording: Recording, depsgraph: Depsgraph, row: int, tolerance: float, metres_per_unit: float) -> None:
    """Raise AvaError, with the first bone that differs on this frame and the likely cause."""
    obj, fit = recording.obj.evaluated_get(depsgraph), recording.plan.fit
    bones = [one for one in recording.bones if one.shown[row]]
    if bones:
        expected = np.array([_expected(one, row) for one in bones])
        found = _found(recording, obj, bones)
        metres = abs(fit.scale) if len(fit.bones) else metres_per_unit
        moved = length((found - expected)[:, :3, 3]) * metres
        turned = length(to_rotation_vector(inverse(rotation_of(expected)) @ rotation_of(found)))
        grown = np.abs(sizes_of(found) / sizes_of(expected) - 1).max(axis=1)
        rounding = _ROUNDING * obj.matrix_world.translation.length * metres_per_unit
        slack = _METRES * max(fit.body.size[0], 1) + rounding + tolerance * fit.body.stature[0]
        matches = (moved <= slack) & (turned <= _RADIANS + tolerance) & (grown <= _SHARE + tolerance)
        for at in np.flatnonzero(~matches)[:1].tolist():
            amount = f"{np.degrees(turned[at]):.1f}°, {moved[at] * 1000:.0f} mm and {grown[at]:.0%} in size"
            holder = holder_of(recording.obj, recording.plan, bones[at].bone)
            part = "it" if bones[at].bone == NO_BONE else f"the bone '{holder.name}'"
            raise _refusal(recording, depsgraph, f"{part} would be off by {amount}", _cause(recording, holder))
    for block, value in zip(
        blinks := recording.constraints.blinks, recording.blinks[row] if blinks else (), strict=True
    ):
        if abs(block.id_data.evaluated_get(depsgraph).key_blocks[block.name].value - value) > _SHARE + tolerance:
            raise _refusal(recording, depsgraph, f"the shape key '{block.name}' would be off", _UNKNOWN)


_UNKNOWN = "Something other than keys moves it, such as another add-on's handler. Switch that off while you bake."


def _refusal(recording: Recording, depsgraph: Any, fault: str, cause: str) -> AvaError:
    frame = depsgraph.scene.frame_current
    return AvaError(f"'{recording.obj.name}' cannot be baked as it plays: on frame {frame}, {fault}. {cause}")


def _expected(one: BakedBone, row: int) -> Floats:
    if one.pose is not None:
        return one.pose[row]
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = one.baked.rotation[row] * one.baked.scale[row], one.baked.location[row]
    return matrix


def _found(recording: Recording, evaluated: Any, bones: Sequence[BakedBone]) -> Floats:
    if bones[0].bone == NO_BONE:
        return bare_channels(evaluated)[0][None]
    places = pose_places(evaluated, recording.plan, [one.bone for one in bones])
    poses, bases = (read_all(evaluated.pose.bones, name, 16)[places] for name in ("matrix", "matrix_basis"))
    return as_matrices(np.where([[one.pose is None] for one in bones], bases, poses))


def _suspects(recording: Recording, rows: Ints) -> list[tuple[bool, float, int]]:
    """For each bone: whether anything works against its keys, the most that the bake changes it, and on which row."""
    driven = [curve.data_path for curve in working_drivers(recording.obj)]
    found = []
    for one in recording.bones:
        holder, baked, own = holder_of(recording.obj, recording.plan, one.bone), one.baked, one.own
        change = np.abs(baked.rotation - own.rotation).max(axis=(1, 2))
        if holder.name in recording.sheared:
            change = np.ptp(baked.scale, axis=1)
        change = (change * one.shown)[rows]
        is_rivalled = holder.name in recording.sheared or any(path.startswith(_prefix(holder)) for path in driven)
        found.append((is_rivalled or bool(_own_constraints(holder)), float(change.max()), int(rows[change.argmax()])))
    # Of the bones that nothing works against, the one that moves most is enough.
    return [one for one in found if one[0]] or [max(found)]


def _cause(recording: Recording, holder: Any) -> str:
    driven = [curve.data_path for curve in working_drivers(recording.obj)]
    for name in _CHANNELS:
        if any(path.startswith(_prefix(holder) + name) for path in driven):
            return f"A driver sets its {name}, and drivers override keys. Remove or mute that driver."
    for constraint in _own_constraints(holder):
        if not constraint.mute:
            return f"Its constraint '{constraint.name}' acts on top of the keys. Remove it, or keep it switched off."
    if recording.sheared:
        bone = recording.sheared[0]
        return f"'{bone}' inherits a shear from its unevenly scaled parent. Set its Inherit Scale to None."
    for parent in getattr(holder, "parent_recursive", ()):
        for constraint in (one for one in _own_constraints(parent) if not one.mute):
            return f"It follows '{parent.name}', which the constraint '{constraint.name}' moves. Switch that off."
    return _UNKNOWN


def _prefix(holder: Any) -> str:
    """With which the paths of its properties begin."""
    return holder.path_from_id("location").removesuffix("location")


def _own_constraints(holder: Any) -> list[Any]:
    return [one for one in holder.constraints if not one.name.startswith(names.CONSTRAINTS)]
