"""Writes live playback down as keys on the driven bones, on a track of its own."""

from dataclasses import replace
from typing import Any

from bpy.types import Depsgraph

from ..data import keys, nla, notices
from ..data.clock import SceneClock
from ..data.other_add_ons import is_alive
from ..data.spans import Span
from ..data.transaction import Transaction
from ..rig.armature import names
from ..rig.lifecycle import baked_groups, is_baked, rig_up, unrig
from ..rig.rig_batch import RigBatch
from . import part
from .channels import Channel, ChannelReader
from .keying import Keying
from .recording import Recording
from .rootless import left_root_behind


class BakeRecorder:
    """Once this is made, earlier bakes are silent and every rig follows `RigBatch.show`.

    `sample` each frame, then `write`, and then `finish`. If the transaction fails, all of that is undone.
    """

    def __init__(self, rigs: RigBatch, span: Span, changes: Transaction) -> None:
        self._rigs, self._span, self._changes = rigs, span, changes
        groups = baked_groups(rigs.scene, rigs.objects)
        # For the data whose earlier bake is kept outside the span: what its channels play without that bake.
        self._kept: dict[Any, ChannelReader] = {}
        for owner in () if span.is_whole else (owner for group in groups for owner in group):
            if track := nla.find_track(owner, names.BAKE_TRACK):
                part.check_can_keep(owner, track)
                self._kept[owner] = ChannelReader(owner, _curves_on(track))
        self._keep_rootless()
        plans = dict(zip(rigs.objects, rigs.plans, strict=True))
        baked = list(filter(is_baked, plans))
        self._live = {obj: plan for obj, plan in plans.items() if obj not in baked}
        self._earlier = nla.set_aside(groups, names.BAKE_TRACK, changes)
        if baked:
            # Another add-on may have deleted one of them by then.
            changes.on_failure(lambda: unrig(rigs.scene, list(filter(is_alive, baked))))
            rig_up(rigs.scene, baked, [plans[obj] for obj in baked])
            rigs.bind()
        self.recordings = [Recording(one, rigs.helpers_by_row[row]) for row, one in rigs.constraints.items()]
        for recording in self.recordings:
            for data in recording.owners:
                nla.check_tracks_play(data)

    @property
    def reads_earlier_bakes(self) -> bool:
        return bool(self._kept)

    def sample(self, depsgraph: Depsgraph) -> None:
        for recording in self.recordings:
            recording.sample(depsgraph)
        for reader in self._kept.values():
            reader.sample(depsgraph)

    def write(self, keying: Keying, bake: str) -> None:
        """Put the keys on tracks. No bone strays by more than the tolerance, with all its parents' errors."""
        wanted = {owner: (reader.channels(), keying) for owner, reader in self._kept.items()}
        for recording in self.recordings:
            recording.close()
            shared = replace(keying, tolerance=keying.tolerance / recording.depth)
            for owner, channels in recording.channels().items():
                if channels or owner == recording.obj:
                    wanted[owner] = (wanted[owner][0] if owner in wanted else []) + channels, shared
            if recording.sheared:
                self._changes.on_success(notices.tell, _shear_notice(recording))
        for owner, (channels, owner_keying) in wanted.items():
            action = self._action(owner, {channel.path: channel for channel in channels}, owner_keying)
            nla.put_on_track(owner, action, keys.first_slot(action), names.BAKE_TRACK, bake, self._changes)
            if owner in self._kept:
                nla.note_copy_of(owner, self._earlier, names.BAKE_TRACK, self._changes)

    def finish(self) -> None:
        """Remove the helpers."""
        rigs = self._rigs
        self._changes.on_failure(rig_up, rigs.scene, list(self._live), list(self._live.values()))
        unrig(rigs.scene, rigs.objects)
        rigs.bind()

    def _keep_rootless(self) -> None:
        rigs, span, clock = self._rigs, self._span, SceneClock.of(self._rigs.scene)
        joins = [clock.key_of(frame) for frame in [span.first] * span.blends_in + [span.last] * span.blends_out]
        for row, (obj, plan) in enumerate(zip(rigs.objects, rigs.plans, strict=True)):
            track = obj in self._kept and nla.find_track(obj, names.BAKE_TRACK)
            if track and left_root_behind(obj, plan, _curves_on(track), joins):
                rigs.leave_root(row)
                self._changes.on_success(notices.tell, _rootless_notice(obj))

    def _action(self, owner: Any, channels: dict[str, Channel], keying: Keying) -> Any:
        if owner in self._kept:
            (strip,) = nla.find_track(owner, self._earlier).strips
            action = keys.copy_of(strip.action, keys.slot_of(strip), names.bake_name(owner), self._changes)
        else:
            action = keys.new_action(names.bake_name(owner), self._changes)
            keys.add_slot(action, owner)
        earlier: dict[str, dict[int, Any]] = {}
        for curve in keys.curves_of(action):
            earlier.setdefault(curve.data_path, {})[curve.array_index] = curve
        curves = []
        for path, channel in channels.items():
            if self._span.is_whole:
                curves += keying.curves(channel)
            else:
                curves += part.curves_in(self._span, keying, channel, earlier.get(path, {}))
        keys.add_curves(action, keys.first_slot(action), curves)
        return action


def _curves_on(track: Any) -> list[Any]:
    return keys.curves_of(track.strips[0].action, keys.slot_of(track.strips[0]))


def _rootless_notice(obj: Any) -> str:
    return f"The bake of '{obj.name}' has no root motion, so the range has none either. Bake all frames to get it."


def _shear_notice(recording: Recording) -> str:
    return (
        f"In the bake of '{recording.obj.name}', '{recording.sheared[0]}' and the bones below it inherit a shear from "
        "an unevenly scaled parent. Head and limbs are where they played, but skin and fingers may differ. "
        "For an exact bake, set Inherit Scale to None on that parent's children."
    )
