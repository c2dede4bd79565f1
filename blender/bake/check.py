"""Plays a few frames of a new bake, and refuses it if they are not as they played live."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ...basics.arrays import Bools, Floats, Ints
from ...basics.errors import AvaError
from ...basics.geometry import inverse, length, to_rotation_vector
from ..data.animated import working_drivers
from ..rig.armature.bones import NO_BONE, read_all
from ..rig.armature.frames import as_matrices, rotation_of, sizes_of
from ..rig.armature.mechanism import own_constraints
from ..rig.copy_constraints import holder_of
from ..rig.rig_batch import pose_places
from .recording import Baked, Recording, bare_channels
from .transforms import Transforms

# What a bone of an adult may be off by, besides the key tolerance.
_POSITION_SLACK_METRES = 0.001
_ROTATION_SLACK_RADIANS = np.radians(0.1)
# Of a bone's size, or of a shape key's range.
_SLACK_SHARE = 0.005
# Constraints work in world space, in single precision, so live playback is off by this share of its distance from 0.
_ROUNDING_SHARE = 2e-6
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


class Check:
    """Of all the rigs at once, on those rows."""

    def __init__(
        self, recordings: Sequence[Recording], rows: list[int], tolerance: float, metres_per_unit: float
    ) -> None:
        self._recordings, self._rows, self._tolerance, self._unit = recordings, rows, tolerance, metres_per_unit
        # All their bones lie in one flat array.
        self._bones = [(one, bone) for one in recordings for bone in one.baked.bones]
        self._rig = np.repeat(np.arange(len(recordings)), [len(one.baked.bones) for one in recordings])
        self._places = [pose_places(one.obj, one.plan, one.baked.bones) for one in recordings]
        self._expected = np.concatenate([_expected(one.baked, rows) for one in recordings])
        self._shown = np.concatenate([one.baked.shown[:, rows] for one in recordings])
        fits = [one.plan.fit for one in recordings]
        self._metres = np.array([abs(fit.scale) if len(fit.bones) else metres_per_unit for fit in fits])
        self._slack = np.array(
            [_POSITION_SLACK_METRES * max(fit.body.size[0], 1) + tolerance * fit.body.stature[0] for fit in fits]
        )

    def compare(self, depsgraph: Depsgraph, row: int) -> None:
        """Raise AvaError, with the first bone that differs on this frame and the likely cause."""
        self._compare_bones(depsgraph, self._rows.index(row))
        for recording in self._recordings:
            settings = recording.constraints.face.settings
            for setting, values in zip(settings, recording.face_values[row] if settings else (), strict=True):
                found = setting.values(setting.holder.id_data.evaluated_get(depsgraph))
                if np.abs(np.subtract(found, values)).max() > _SLACK_SHARE + self._tolerance:
                    kind = "shape key" if setting.name == "value" else "eye"
                    raise _refusal(recording, depsgraph, f"the {kind} '{setting.holder.name}' would be off", _UNKNOWN)

    def _compare_bones(self, depsgraph: Depsgraph, column: int) -> None:
        objects = [one.obj.evaluated_get(depsgraph) for one in self._recordings]
        shown = np.flatnonzero(self._shown[:, column])
        found = np.concatenate(list(map(_found, self._recordings, objects, self._places)))[shown]
        expected, rig = self._expected[shown, column], self._rig[shown]
        moved = length((found - expected)[:, :3, 3]) * self._metres[rig]
        turned = length(to_rotation_vector(inverse(rotation_of(expected)) @ rotation_of(found)))
        grown = np.abs(sizes_of(found) / sizes_of(expected) - 1).max(axis=1)
        distance = np.array([obj.matrix_world.translation.length for obj in objects]) * self._unit
        slack = (self._slack + _ROUNDING_SHARE * distance)[rig]
        matches = (
            (moved <= slack)
            & (turned <= _ROTATION_SLACK_RADIANS + self._tolerance)
            & (grown <= _SLACK_SHARE + self._tolerance)
        )
        for at in np.flatnonzero(~matches)[:1].tolist():
            recording, bone = self._bones[shown[at]]
            amount = f"{np.degrees(turned[at]):.1f}°, {moved[at] * 1000:.0f} mm and {grown[at]:.0%} in size"
            holder = holder_of(recording.obj, recording.plan, bone)
            part = "it" if bone == NO_BONE else f"the bone '{holder.name}'"
            raise _refusal(recording, depsgraph, f"{part} would be off by {amount}", _cause(recording, holder))


_UNKNOWN = "Something other than keys moves it, such as another add-on's handler. Switch that off while you bake."


def _refusal(recording: Recording, depsgraph: Any, fault: str, cause: str) -> AvaError:
    frame = depsgraph.scene.frame_current
    return AvaError(f"'{recording.obj.name}' cannot be baked as it plays: on frame {frame}, {fault}. {cause}")


def _expected(baked: Baked, rows: list[int]) -> Floats:
    """(bones, rows, 4, 4)"""
    channels = baked.channels
    expected = Transforms(channels.location[:, rows], channels.rotation[:, rows], channels.scale[:, rows]).matrices
    for at, pose in baked.poses.items():
        expected[at] = pose[rows]
    return expected


def _found(recording: Recording, evaluated: Any, places: list[int]) -> Floats:
    if recording.baked.bones == [NO_BONE]:
        return bare_channels(evaluated)[0][None]
    bones, posed = evaluated.pose.bones, list(recording.baked.poses)
    found = read_all(bones, "matrix", 16)[places]
    if len(posed) < len(places):
        poses, found = found, read_all(bones, "matrix_basis", 16)[places]
        found[posed] = poses[posed]
    return as_matrices(found)


def _suspects(recording: Recording, rows: Ints) -> list[tuple[bool, float, int]]:
    """For each bone: whether anything works against its keys, the most that the bake changes it, and on which row."""
    driven, baked = [curve.data_path for curve in working_drivers(recording.obj)], recording.baked
    turn = baked.channels.rotation - baked.own.rotation
    changes, found = np.sqrt(np.einsum("...ij,...ij->...", turn, turn) / 2), []
    for at, holder in enumerate(recording.holders):
        is_sheared = holder.name in recording.sheared
        change = ((np.ptp(baked.channels.scale[at], axis=1) if is_sheared else changes[at]) * baked.shown[at])[rows]
        is_rivalled = is_sheared or any(path.startswith(_prefix(holder)) for path in driven)
        worst = change.argmax()
        found.append((is_rivalled or bool(own_constraints(holder)), float(change[worst]), int(rows[worst])))
    # Of the bones that nothing works against, the one that moves most is enough.
    return [one for one in found if one[0]] or [max(found)]


def _cause(recording: Recording, holder: Any) -> str:
    driven = [curve.data_path for curve in working_drivers(recording.obj)]
    for name in _CHANNELS:
        if any(path.startswith(_prefix(holder) + name) for path in driven):
            return f"A driver sets its {name}, and drivers override keys. Remove or mute that driver."
    for constraint in own_constraints(holder):
        if not constraint.mute:
            return f"Its constraint '{constraint.name}' acts on top of the keys. Remove it, or keep it switched off."
    if recording.sheared:
        bone = recording.sheared[0]
        return f"'{bone}' inherits a shear from its unevenly scaled parent. Set its Inherit Scale to None."
    for parent in getattr(holder, "parent_recursive", ()):
        for constraint in (one for one in own_constraints(parent) if not one.mute):
            return f"It follows '{parent.name}', which the constraint '{constraint.name}' moves. Switch that off."
    return _UNKNOWN


def _prefix(holder: Any) -> str:
    """With which the paths of its properties begin."""
    return holder.path_from_id("location").removesuffix("location")
