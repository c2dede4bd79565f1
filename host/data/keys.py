"""Keys in bulk, and NLA tracks that play over a user's own animation, on every supported Blender."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Action, FCurve, NlaStrip, NlaTrack, Object

from ...basics.arrays import Floats
from ...basics.errors import AvaError

_HAS_SLOTS = bpy.app.version >= (4, 4, 0)
_INTERPOLATIONS = {"CONSTANT": 0, "LINEAR": 1, "BEZIER": 2}
# On an action that we put on a track: the values that its curves cover, and whether its owner had animation data.
_COVERED = "ava_covered"
_OWN_ACTION = "Own action under "
_ENDLESS = (-10_000.0, 100_000.0)


@dataclass(frozen=True)
class Curve:
    path: str
    index: int
    frames: Floats  # (n,) Ascending.
    values: Floats  # (n,)
    interpolation: str = "LINEAR"  # Or "CONSTANT" or "BEZIER".
    group: str = ""


def write_curves(owner: ID, action_name: str, curves: Iterable[Curve]) -> Action:
    """A new action made for `owner`, but not yet given to it: see `assign_action` and `put_on_track`."""
    action: Any = bpy.data.actions.new(action_name)
    holder = action
    if _HAS_SLOTS:
        slot = action.slots.new(owner.id_type, owner.name)
        holder = action.layers.new("Layer").strips.new(type="KEYFRAME").channelbag(slot, ensure=True)
    for curve in curves:
        fcurve = holder.fcurves.new(curve.path, index=curve.index)
        if curve.group:
            fcurve.group = holder.groups.get(curve.group) or holder.groups.new(curve.group)
        points, count = fcurve.keyframe_points, len(curve.frames)
        coordinates = np.empty((count, 2), np.float32)
        coordinates[:, 0], coordinates[:, 1] = curve.frames, curve.values
        points.add(count)
        points.foreach_set("co", coordinates.ravel())
        points.foreach_set("interpolation", [_INTERPOLATIONS[curve.interpolation]] * count)
        fcurve.update()
    return action


def curves_of(action: Any) -> list[FCurve]:
    """The curves of all of the action's slots."""
    if not _HAS_SLOTS:
        return list(action.fcurves)
    bags = (bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags)
    return [curve for bag in bags for curve in bag.fcurves]


def assign_action(owner: Any, action: Any) -> None:
    """Make an action from `write_curves` the active one."""
    animation = owner.animation_data or owner.animation_data_create()
    animation.action = action
    if _HAS_SLOTS:
        animation.action_slot = action.slots[0]


def check_tracks_play(owner: Any) -> None:
    """Raise AvaError if a new track on `owner` would be silent, or could not be kept."""
    animation = owner.animation_data
    if owner.library:
        raise AvaError(f'"{owner.name}" is linked and cannot be keyed. Make a library override of it.')
    if animation and not animation.use_nla:
        raise AvaError(f'The NLA stack of "{owner.name}" is switched off. Switch it on in the NLA editor.')
    if animation and any(track.is_solo for track in animation.nla_tracks):
        raise AvaError(f'An NLA track of "{owner.name}" plays solo. Clear its star in the NLA editor.')


def put_on_track(owner: Any, action: Any, track_name: str) -> None:
    """Play `action` over all of the owner's own animation, in place of an earlier track of this name.

    An active action would override every track, so it moves to a track under ours until `remove_track`.
    """
    check_tracks_play(owner)
    remove_track(owner, track_name)
    covered = [(curve.data_path, curve.array_index) for curve in curves_of(action)]
    values = [[path, index, _read(owner, path, index)] for path, index in covered]
    action[_COVERED] = json.dumps({"animated": owner.animation_data is not None, "values": values})
    animation = owner.animation_data or owner.animation_data_create()
    animation.use_tweak_mode = False
    if animation.action:
        _push_down(animation, _OWN_ACTION + track_name)
    _add_track(animation, track_name, action, action.slots[0] if _HAS_SLOTS else None)


def find_track(owner: Any, track_name: str) -> NlaTrack | None:
    """The track that `put_on_track` made. One that the user has given another name is theirs."""
    for track in owner.animation_data.nla_tracks if owner.animation_data else ():
        if track.name.startswith(track_name) and all(_COVERED in (strip.action or ()) for strip in track.strips):
            return track
    return None


def remove_track(owner: Any, track_name: str) -> None:
    """Undo `put_on_track`, if it was done: the track, its action, and the values that it left behind."""
    animation = owner.animation_data
    if animation is None:
        return
    was_animated = True
    if track := find_track(owner, track_name):
        animation.use_tweak_mode = False
        actions = {strip.action for strip in track.strips if strip.action}
        animation.nla_tracks.remove(track)
        for action in actions:
            was_animated = _uncover(owner, action)
            if not action.users:
                bpy.data.actions.remove(action)
    _lift(animation, _OWN_ACTION + track_name)
    if not (was_animated or animation.action or animation.nla_tracks or animation.drivers):
        owner.animation_data_clear()
    owner.update_tag()


@contextmanager
def track_muted(owners: Iterable[ID], track_name: str) -> Iterator[None]:
    """Within this, the owners play only their own animation, and unkeyed channels have their own values."""
    found = [(owner, track) for owner in owners if (track := find_track(owner, track_name))]
    playing = [(owner, track) for owner, track in found if not track.mute]
    try:
        # A track that the user has muted has left its last values behind too.
        for owner, track in found:
            track.mute = True
            for strip in track.strips:
                _uncover(owner, strip.action)
            owner.update_tag()
        yield
    finally:
        for _, track in playing:
            track.mute = False
        # Relations that were rebuilt meanwhile lack the muted tracks. Setting this asks for another rebuild.
        if obj := next((owner for owner, _ in playing if isinstance(owner, Object)), None):
            obj.hide_viewport = obj.hide_viewport


def _add_track(animation: Any, name: str, action: Any, slot: Any) -> NlaStrip:
    tracks = animation.nla_tracks
    active = tracks.active
    track = tracks.new(prev=tracks[-1]) if tracks else tracks.new()
    track.name = name
    start, end = action.frame_range
    strip = track.strips.new(action.name, int(start), action)
    if slot:
        strip.action_slot = slot
    _span(strip, start, max(end, start + 1))
    if active:
        tracks.active = active
    return strip


def _span(strip: NlaStrip, start: float, end: float) -> None:
    """Play the action's frames from `start` to `end` at those same frames of the scene."""
    strip.use_sync_length = False
    strip.action_frame_start, strip.action_frame_end = start, end
    strip.frame_start_ui = start


def _push_down(animation: Any, name: str) -> None:
    action, slot = animation.action, animation.action_slot if _HAS_SLOTS else None
    # Blender ignores the active action's blending unless some track plays.
    blended = any(track.strips and not track.mute for track in animation.nla_tracks)
    strip = _add_track(animation, name, action, slot)
    strip.mute = _HAS_SLOTS and slot is None
    if blended:
        strip.blend_type, strip.extrapolation = animation.action_blend_type, animation.action_extrapolation
        if animation.action_influence < 1:
            strip.influence = animation.action_influence
            strip.use_animated_influence = True
    if strip.extrapolation == "HOLD":
        # An active action plays past its range, where a strip would stop.
        curves = curves_of(action)
        endless = any(curve.modifiers or curve.extrapolation != "CONSTANT" for curve in curves)
        start, end = _ENDLESS if endless else action.curve_frame_range
        _span(strip, min(start, strip.action_frame_start), max(end, strip.action_frame_end))
    else:
        strip.extrapolation = animation.action_extrapolation
    animation.action = None


def _lift(animation: Any, name: str) -> None:
    """Make the pushed-down action active again, unless the user has since keyed a new one over it."""
    track = animation.nla_tracks.get(name)
    if track is None:
        return
    animation.use_tweak_mode = False
    if animation.action or len(track.strips) != 1:
        track.name = track.strips[0].name if track.strips else "Own action"
        return
    strip = track.strips[0]
    animation.action = strip.action
    if _HAS_SLOTS:
        animation.action_slot = strip.action_slot
    animation.nla_tracks.remove(track)


def _read(owner: ID, path: str, index: int) -> Any:
    value: Any = owner.path_resolve(path)
    return value[index] if hasattr(value, "__len__") and not isinstance(value, str) else value


def _uncover(owner: ID, action: Any) -> bool:
    """Put back what the action's curves overwrote. Returns whether the owner had animation data before."""
    covered = json.loads(action[_COVERED])
    for path, index, value in covered["values"]:
        try:
            current: Any = owner.path_resolve(path)
        except ValueError:
            continue  # The bone or property has been renamed or deleted since.
        if hasattr(current, "__len__") and not isinstance(current, str):
            current[index] = value
        elif path.endswith('"]'):
            holder, _, key = path[:-2].rpartition('["')
            (owner.path_resolve(holder) if holder else owner)[bpy.utils.unescape_identifier(key)] = value
        else:
            holder, _, name = path.rpartition(".")
            setattr(owner.path_resolve(holder) if holder else owner, name, value)
    return covered["animated"]
