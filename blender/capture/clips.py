"""An action as it plays alone on a rig, read from a copy of the rig, and kept until it changes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import UP, heading_of, inverse, length, spherical_frame, to_rotation_vector
from ...motion.body.parts import PART_OF_JOINT, PARTS
from ...motion.body.skeleton import EYES, FEET, GAZE_JOINTS, HANDS, Body, Joint, Pose
from ...motion.clips.clip import Clip
from ..data import keys, stamps
from ..data.animated import channels_of
from ..data.contents import digest_of
from ..rig.alone import copy_at_rest, poses_of
from ..rig.armature.bones import NO_BONE, read_all
from ..rig.armature.frames import rotation_of
from ..rig.armature.mechanism import own_constraints
from ..rig.clip_bones import channels_moved
from ..rig.fitting.fit import Fit
from ..rig.layer_batch import bases_from

LONGEST_CLIP_SECONDS = 1800.0
_CLIPS_KEPT = 256
# A part that never leaves its rest by more than this, in radians or in shares of the stature, is not played.
_AT_REST = 0.005
# A clip has its say in whole parts, of which the neck and head are one more.
_PART_OF_JOINT = PART_OF_JOINT.copy()
_PART_OF_JOINT[GAZE_JOINTS] = PARTS
_PLACING = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle")
_SET_IN_BULK = ("location", "rotation_euler", "rotation_quaternion", "scale")


@dataclass(frozen=True)
class _Reading:
    """Equal for two that give the same clip."""

    content: int
    fit: Fit
    fps: float
    unit: float
    frames: tuple[float, float]
    rig: Any = field(compare=False)
    curves: list[Any] = field(compare=False)


def bone_curves(action: Any, agent: Any) -> list[Any]:
    """Those of its curves that move the agent's bones."""
    return [curve for curve in _curves_for(action, agent) if _moves_a_bone(curve, agent)]


def moves_bones(action: Any, agent: Any) -> bool:
    return any(_moves_a_bone(curve, agent) for curve in _curves_for(action, agent))


def moves_object(action: Any, rig: Any) -> bool:
    return any(curve.data_path in _PLACING for curve in _curves_for(action, rig))


def clip_of(action: Any, rig: Any, fit: Fit, fps: float, unit: float) -> Clip:
    playing = _curves_for(action, rig)
    curves = [curve for curve in playing if _moves_a_bone(curve, rig) or curve.data_path in _PLACING]
    channels = tuple((curve.data_path, curve.array_index) for curve in curves)
    content = hash((digest_of(action), channels, *_mechanism_of(rig)))
    return _read(_Reading(content, fit, fps, unit, tuple(action.frame_range), rig, curves))


def _curves_for(action: Any, rig: Any) -> list[Any]:
    """Of the slot that is named for it, or else that moves the most of its bones."""
    slots: list[Any] = [None]
    if keys.HAS_SLOTS:
        slots = sorted(action.slots, key=lambda slot: slot.name_display != rig.name)
    found = [[one for one in keys.curves_of(action, slot) if not (one.mute or one.is_empty)] for slot in slots]
    if len(found) < 2:
        return found[0] if found else []
    counts = [sum(_moves_a_bone(curve, rig) for curve in curves) for curves in found]
    return found[0 if slots[0].name_display == rig.name and counts[0] else counts.index(max(counts))]


def _moves_a_bone(curve: Any, rig: Any) -> bool:
    path = curve.data_path
    return path.startswith("pose.bones[") and stamps.read(rig, path, curve.array_index) is not None


def _mechanism_of(rig: Any) -> Iterator[object]:
    """What settles how an action poses it, besides its bones. Switches that are keyed change with the playhead."""
    keyed = {channel.path for channel in channels_of(rig)}
    yield rig.rotation_mode
    for bone in rig.pose.bones if rig.pose else ():
        yield bone.rotation_mode
        yield from ((one.type, getattr(one, "subtarget", "")) for one in own_constraints(bone))
        for name, value in bone.items():
            if isinstance(value, int | float) and f'{bone.path_from_id()}["{name}"]' not in keyed:
                yield value


@lru_cache(maxsize=_CLIPS_KEPT)
def _read(reading: _Reading) -> Clip:
    rig, fit, fps, (first, last) = reading.rig, reading.fit, reading.fps, reading.frames
    span = min(last - first, LONGEST_CLIP_SECONDS * fps)
    frames = np.linspace(first, first + span, round(span) + 1)
    is_placed = any(curve.data_path in _PLACING for curve in reading.curves)
    others = {bone for bone, _ in channels_moved(fit, reading.curves)}.difference(fit.own_bones.tolist())
    names, columns, scales = tuple(fit.bones.names[bone] for bone in sorted(others)), [], []
    with copy_at_rest(rig) as copy:
        places = [copy.pose.bones.find(name) for name in names]

        def posings() -> Iterator[None]:
            for _ in _posings(copy, reading.curves, frames.tolist()):
                columns.append(read_all(copy.pose.bones, "matrix_basis", 16)[places])
                scales.append(read_all(copy.pose.bones, "scale", 3)[places])
                yield

        if is_placed:
            copy.parent, copy.matrix_parent_inverse = rig.parent, rig.matrix_parent_inverse
            copy.matrix_basis = rig.matrix_basis
        poses = poses_of(copy, fit, reading.unit, posings())
    origin, facing = _start_of(poses, fit.body) if is_placed else _place_of(rig, fit, reading.unit)
    poses.position, poses.rotation = (poses.position - origin) @ facing, inverse(facing) @ poses.rotation
    rate = (len(frames) - 1) / span * fps if len(frames) > 1 else fps
    clip = Clip(hash(reading), rate, poses, _joints_moved(poses, fit.body))
    if not names:
        return clip
    return replace(clip, bones=names, bases=bases_from(np.array(columns), np.array(scales)).astype(np.float32))


def _posings(copy: Any, curves: list[Any], frames: list[float]) -> Iterator[None]:
    """Poses the copy for each frame. Changing its scene's frame would call every add-on's handlers."""
    bones, in_bulk, singly = copy.pose.bones, defaultdict(list), []
    for curve in curves:
        holder, name, _ = stamps.split(curve.data_path)
        values = np.array([curve.evaluate(frame) for frame in frames], np.float32)
        if name in _SET_IN_BULK and holder and (bone := copy.path_resolve(holder)).bl_rna.identifier == "PoseBone":
            in_bulk[name].append((bones.find(bone.name) * len(getattr(bone, name)) + curve.array_index, values))
        else:
            singly.append((curve.data_path, curve.array_index, values.tolist()))
    tables = []
    for name, channels in in_bulk.items():
        row = np.empty(len(bones) * len(getattr(bones[0], name)), np.float32)
        bones.foreach_get(name, row)
        tables.append((name, row, [place for place, _ in channels], np.array([one for _, one in channels]).T))
    for at in range(len(frames)):
        for name, row, places, table in tables:
            row[places] = table[at]
            bones.foreach_set(name, row)
        for path, index, listed in singly:
            stamps.write(copy, path, index, type(stamps.read(copy, path, index))(listed[at]))
        yield


def _place_of(rig: Any, fit: Fit, unit: float) -> tuple[Floats, Floats]:
    """The character's origin and frame in the world. A capture's bones at rest may be in no pose that tells them."""
    world, own = np.array(rig.matrix_world), fit.rests[NO_BONE]
    return (world @ np.linalg.inv(own))[:3, 3] * unit, rotation_of(world) @ inverse(rotation_of(own))


def _start_of(poses: Pose, body: Body) -> tuple[Floats, Floats]:
    """Where an action that moves the object itself begins, and its frame there. It knows of no other origin."""
    heading = heading_of(poses.rotation[0, Joint.HIPS, :, 0]) + np.pi / 2
    floor = (poses.position[:, FEET, 2] - body.rest[:, FEET, 2]).min()
    return poses.position[0, Joint.HIPS] * (1 - UP) + floor * UP, spherical_frame(heading, 0 * heading)


def _joints_moved(poses: Pose, body: Body) -> Bools:
    moved = length(to_rotation_vector(poses.local_rotations())).max(axis=0) > _AT_REST
    shift = poses.position[:, Joint.HIPS] - body.rest[0, Joint.HIPS]
    moved[Joint.HIPS] |= length(shift).max() > _AT_REST * body.stature[0]
    moved[HANDS] |= np.abs(poses.grip).max(axis=0) > _AT_REST
    moved[EYES] = False
    return np.isin(_PART_OF_JOINT, _PART_OF_JOINT[moved])
