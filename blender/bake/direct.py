"""Works out how plain rigs play from the take alone, so that Blender need not pose them on every frame.

A rig is plain when only keys move the bones that we drive, and those above them. The bake's check holds us to that.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from bpy.types import Depsgraph

from ...basics.arrays import Floats
from ...basics.geometry import inverse
from ...basics.progress import Work
from ..data import other_add_ons
from ..data.animated import working_drivers
from ..data.members import is_agent
from ..rig.armature.bones import NO_BONE, read_all
from ..rig.armature.frames import as_matrices, sizes_of
from ..rig.armature.mechanism import moved_by
from ..rig.armature.own_animation import animated_paths
from ..rig.clip_bones import scales_any
from ..rig.copy_constraints import working_constraints
from ..rig.layer_batch import Clipping
from ..rig.plan import Plan
from ..rig.rig_batch import pose_places
from ..session.session import Session
from .recording import Played, Recording, flexed_bases
from .solving import inherits_all

# A scale is even if its axes differ by less than this share.
_EVEN = 1e-4


class OwnChannels:
    """One rig's own animation, noted while the scene is captured."""

    def __init__(self, obj: Any, plan: Plan) -> None:
        self._obj, self.bones = obj, _bones_needed(plan)
        self._places = pose_places(obj, plan, self.bones)
        self._frames: list[tuple[Floats, Floats, Floats]] = []

    def read(self, depsgraph: Depsgraph, changed: Mapping[int, bool]) -> None:
        if self._frames and self._obj.session_uid not in changed:
            self._frames.append(self._frames[-1])
            return
        obj = self._obj.evaluated_get(depsgraph)
        bases, scales = (read_all(obj.pose.bones, *one)[self._places] for one in (("matrix_basis", 16), ("scale", 3)))
        self._frames.append((bases, scales, np.array(obj.matrix_world)))

    @property
    def is_evenly_scaled(self) -> bool:
        distinct = {id(frame): frame for frame in self._frames}.values()
        _, scales, world = map(np.array, zip(*distinct, strict=True))
        sizes = np.concatenate([scales.reshape(-1, 3), sizes_of(world)])
        volumes = np.linalg.det(world[:, :3, :3]) / sizes_of(world).prod(axis=1).clip(1e-30)
        return bool((sizes.min(axis=1) > (1 - _EVEN) * np.abs(sizes).max(axis=1)).all() and volumes.min() > 1 - _EVEN)

    def on(self, rows: Sequence[int]) -> tuple[Floats, Floats, Floats]:
        """Bases (bones, frames, 4, 4), scales (bones, frames, 3) and the object's matrices."""
        bases, scales, world = map(np.array, zip(*(self._frames[row] for row in rows), strict=True))
        return as_matrices(bases).swapaxes(0, 1), scales.swapaxes(0, 1), world


def note_own_channels(session: Session) -> list[OwnChannels]:
    """For a session that has read no frame yet. It gives none unless every rig may be plain."""
    rigs = list(zip(session.rigs.objects, session.rigs.plans, strict=True))
    if other_add_ons.have_frame_handlers() or session.clock.stretch != 1 or not all(_is_plain(*rig) for rig in rigs):
        return []
    noted = [OwnChannels(*rig) for rig in rigs]
    session.readers.extend(own.read for own in noted)
    return noted


def can_work_out(recordings: Sequence[Recording], noted: Sequence[OwnChannels]) -> bool:
    settings = (one for recording in recordings for one in recording.constraints.face.settings)
    are_keyed = any(one.path in animated_paths(one.holder.id_data) for one in settings)
    return bool(noted) and not are_keyed and all(own.is_evenly_scaled for own in noted)


def work_out(
    session: Session, recordings: Sequence[Recording], noted: Sequence[OwnChannels], frames: range
) -> Work[None]:
    """In place of sampling those frames."""
    times, copied = list(map(session.time_of, frames)), []
    with_faces = [(row, one) for row, one in enumerate(recordings) if not one.constraints.face.is_empty]
    for done, time in enumerate(times):
        pose, sample = session.take.pose_at(time), session.samples(time)
        clipping = Clipping(session.take.layers_at(time), time, session.samples)
        copied.append(session.rigs.copied(pose, sample.base, session.take.roots_at(time), clipping))
        for row, recording in with_faces:
            recording.constraints.wake()
            recording.constraints.show_face(pose, row)
            recording.sample_face()
        yield done / len(frames) / 2
    session.balls.show(session.take, times[-1])
    rows = [session.samples.frames_needed(time) - 1 for time in times]
    for row, (recording, own) in enumerate(zip(recordings, noted, strict=True)):
        helper = np.array([frame[row] for frame in copied], float).swapaxes(0, 1)
        recording.played = _played(recording, own, rows, helper)
        yield (1 + row / len(recordings)) / 2


def _played(recording: Recording, own: OwnChannels, rows: Sequence[int], helper: Floats) -> Played:
    """Does what our constraints do. `helper` (links and then flexes, frames, 4, 4) is what they copy."""
    plan, bones = recording.plan, recording.plan.fit.bones
    bases, scales, world = own.on(rows)
    local, driven = dict(zip(own.bones, bases, strict=True)), [own.bones.index(bone) for bone in recording.driven]
    flexing = slice(len(plan.links), None)
    flexed = flexed_bases(plan, bases[driven[flexing]], helper[flexing])
    local.update(zip(recording.driven[flexing], flexed, strict=True))
    inward, world_turn = np.linalg.inv(world), world[:, :3, :3] / sizes_of(world)[:, None]
    links = {link.bone: (link, copied) for link, copied in zip(plan.links, helper, strict=False)}
    poses: dict[int, Floats] = {}
    for bone in sorted({one for linked in links for one in bones.lineage(linked)}):
        parent, rest = bones.parents[bone], bones.local_rests[bone]
        poses[bone] = pose = (rest if parent == NO_BONE else poses[parent] @ rest) @ local[bone]
        if bone in links:
            link, copied = links[bone]
            if link.turns:
                pose[:, :3, :3] = inverse(world_turn) @ copied[:, :3, :3] * sizes_of(pose)[:, None]
            if link.moves and not bones.connected[bone]:
                pose[:, :, 3:] = inward @ copied[:, :, 3:]
    return Played(poses, bases[driven], scales[driven], {}, flexed, world)


def _bones_needed(plan: Plan) -> list[int]:
    above = (one for link in plan.links for one in plan.fit.bones.lineage(link.bone))
    return sorted({*above, *plan.driven_bones})


def _is_plain(obj: Any, plan: Plan) -> bool:
    is_linked_once = len({link.bone for link in plan.links}) == len(plan.links)
    if not (obj.pose and is_linked_once) or any(link.bone == NO_BONE or link.mode == "swivel" for link in plan.links):
        return False
    bones, needed = plan.fit.bones, _bones_needed(plan)
    constraints = working_constraints(obj, bones, animated_paths(obj))
    moved = {one for bone, constraint in constraints for one in moved_by(bones, bone, constraint)}
    inherit_all = all(inherits_all(obj.data.bones[bones.names[bone]]) for bone in needed)
    above = {one for link in plan.links for one in bones.lineage(link.bone) if bones.names[one] in plan.drive.played}
    if above and scales_any(obj, plan.fit, above):
        return False
    return inherit_all and moved.isdisjoint(needed) and _stands_by_keys(obj)


def _stands_by_keys(obj: Any) -> bool:
    """Then it is in the same place whether or not the agents act."""
    if obj.constraints or obj.rigid_body or working_drivers(obj):
        return False
    parent = obj.parent
    return not parent or (obj.parent_type == "OBJECT" and not is_agent(parent) and _stands_by_keys(parent))
