"""The armature that is exported: bones that only keys move, under a root, with an action for each clip."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ....basics.arrays import Floats
from ....basics.progress import Work
from ....football.clips import Clip
from ...bake.channels import Channel, transform_channels
from ...bake.keying import Keying
from ...bake.solving import Solver
from ...bake.transforms import Transforms
from ...data import keys, strips
from ...rig.armature.bones import NO_BONE, bones_of
from ...rig.armature.frames import rotation_of, sizes_of
from ...rig.armature.mechanism import Mechanism, ties_of
from ...rig.detection.rigify import is_rigify
from ...rig.detection.skin_skeleton import skin_skeleton
from .skins import dress
from .stand_in import HALF_TURN, StandIn
from .workshop import Workshop

_ROOT = "root"
_ROOT_LENGTH_SHARE = 0.2  # Of the stature.
_JOINED_SHARE = 1e-3  # Of its length: a bone that starts this near its parent's end goes on from there.


class GameRig:
    """A plain rig keeps all its bones. A control rig keeps those that deform, as a skeleton."""

    def __init__(self, shop: Workshop, stand_in: StandIn, name: str) -> None:
        self._shop, self._stand_in, self.skins = shop, stand_in, stand_in.skins
        source, fit = stand_in.obj, stand_in.fit
        self.obj = shop.add(bpy.data.objects.new(name, shop.own(source.data.copy(), name)), name)
        self.obj.matrix_world = source.matrix_world
        self._is_reduced = fit.rig_map.is_control_rig or is_rigify(fit.bones)
        self.root = fit.bones.names[stand_in.root] if stand_in.root != NO_BONE else ""
        with shop.editing(self.obj) as edit_bones:
            if self._is_reduced:
                _reduce(edit_bones, self._skin_parents())
            if self._is_reduced or not self.root:
                self.root = self._add_root(edit_bones)
        self.bones = bones_of(self.obj.data)
        for bone in () if self._is_reduced else self.obj.pose.bones:
            if original := source.pose.bones.get(bone.name):
                bone.rotation_mode, bone.scale = original.rotation_mode, original.scale
        dress(self.skins, self.obj)
        self.actions: list[Any] = []

    def key(self, clips: Sequence[Clip], in_place: bool) -> Work[None]:
        """Every action keys the same channels, so that none shows what the one before it left."""
        stand_in, frames = self._stand_in, sum(clip.frames for clip in clips)
        sources = np.array([stand_in.fit.bones.index.get(name, NO_BONE) for name in self.bones.names])
        stand_in.wake()
        played: list[Floats] = []
        for clip in clips:
            for row in range(clip.frames):
                played.append(stand_in.posed(clip.poses, row)[sources])
                yield len(played) / frames
        stand_in.dismiss()
        poses, root = np.array(played).swapaxes(0, 1), self.bones.index[self.root]
        if self._is_reduced:
            # Stretch would shear the bones below, which no engine can play.
            poses[..., :3, :3] = rotation_of(poses) * np.median(sizes_of(poses[:, 0]))
        if self._is_reduced or stand_in.root == NO_BONE:
            poses[root] = self.bones.matrices[root]
        if not in_place:
            travel = np.concatenate([clip.travel for clip in clips]) @ HALF_TURN / self._shop.unit
            poses[..., :3, 3] += travel @ np.linalg.inv(np.array(self.obj.matrix_world)[:3, :3]).T
        channels, first = self._channels(poses), 0
        for clip in clips:
            self.actions.append(self._action(clip, channels, slice(first, first + clip.frames)))
            first += clip.frames
            yield 1.0

    def show(self, action: Any, frame: int) -> None:
        keys.assign_action(self.obj, action)
        self._shop.scene.frame_set(frame)

    def lay_out(self, plays_tracks: bool) -> None:
        """A track for each action, which is how exporters tell them from the others in the file."""
        self.show(self.actions[0], 0)
        scene, animation = self._shop.scene, self.obj.animation_data
        scene.frame_start, scene.frame_end = 0, round(max(action.frame_end for action in self.actions))
        for action in self.actions:
            track = strips.add_track(animation, action.name)
            strips.add_strip(track, action, keys.first_slot(action))
            track.strips[0].name, track.mute = action.name, not plays_tracks
        if plays_tracks:
            animation.action = None

    def _skin_parents(self) -> dict[str, str]:
        """Of the bones that deform or carry a mesh. Empty for one at the top."""
        fit = self._stand_in.fit
        bones, skeleton = fit.bones, fit.skeleton
        if not fit.rig_map.is_control_rig:
            skeleton = skin_skeleton(Mechanism(bones, ties_of(self._stand_in.obj, bones)))
        names = (*skeleton.names, "")
        parents = {name: names[parent] for name, parent in zip(skeleton.names, skeleton.parents, strict=True)}
        for name in (skin.parent_bone for skin in self.skins if skin.parent_type == "BONE"):
            if name in bones.index and name not in parents:
                above = (bones.names[bone] for bone in bones.lineage(bones.index[name]))
                parents[name] = next((one for one in above if one in skeleton.index), "")
        return parents

    def _add_root(self, edit_bones: Any) -> str:
        """At the origin, along the world's axes."""
        tops, inward = [bone for bone in edit_bones if not bone.parent], self.obj.matrix_world.inverted()
        root, size = edit_bones.new(_ROOT), _ROOT_LENGTH_SHARE * self._stand_in.body.stature[0] / self._shop.unit
        root.head, root.tail = inward.translation, (inward @ Matrix.Translation((0, size, 0))).translation
        root.align_roll(inward.col[2].xyz)
        root.use_deform = False
        for bone in tops:
            bone.parent = root
        return str(root.name)

    def _channels(self, poses: Floats) -> list[Channel]:
        """Of (bones, frames, 4, 4) in the armature's space."""
        count, frames = poses.shape[:2]
        holders = [self.obj.pose.bones[name] for name in self.bones.names]
        scales = np.array([holder.scale for holder in holders])[:, None].repeat(frames, axis=1)
        own = Transforms(np.zeros((count, frames, 3)), np.tile(np.eye(3), (count, frames, 1, 1)), scales)
        solver = Solver(self.obj, self.bones, dict(enumerate(poses)), np.ones(frames, bool))
        baked, _ = solver.solve(range(count), poses, own, [True] * count, [False] * count)
        fit = self._stand_in.fit
        return transform_channels(holders, baked, own, abs(fit.scale) / fit.body.stature[0])

    def _action(self, clip: Clip, channels: list[Channel], rows: slice) -> Any:
        keying = Keying(np.arange(float(clip.frames)))
        parts = (replace(one, values=one.values[rows], own=one.own[rows], unkeyed=None) for one in channels)
        curves = [curve for part in parts for curve in keying.curves(part)]
        action = self._shop.own(keys.write_curves(self.obj, clip.name, curves), clip.name)
        action.use_frame_range, action.use_cyclic, action.use_fake_user = True, clip.loops, True
        action.frame_start, action.frame_end = 0, clip.frames - 1
        for name, frame in clip.markers.items():
            action.pose_markers.new(name).frame = frame
        return action


def _reduce(edit_bones: Any, parents: dict[str, str]) -> None:
    for bone in edit_bones:
        bone.use_connect, bone.parent = False, None
    for bone in [one for one in edit_bones if one.name not in parents]:
        edit_bones.remove(bone)
    for bone in edit_bones:
        bone.parent, bone.bbone_segments, bone.hide = edit_bones.get(parents[bone.name]), 1, False
        bone.use_inherit_rotation, bone.use_local_location, bone.inherit_scale = True, True, "FULL"
        # FBX importers connect such a bone, and drop its location. So it has none in any format.
        bone.use_connect = bool(bone.parent) and (bone.head - bone.parent.tail).length < _JOINED_SHARE * bone.length
        for collection in bone.collections[:]:
            collection.unassign(bone)
