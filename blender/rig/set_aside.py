"""Sets aside all that makes parts of a rig the user's, so that the agent has them, and brings it back.

Nothing is deleted or rewritten. Actions and the pose go to muted NLA tracks, and the rest is muted where it is.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha1
from itertools import count
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...basics.geometry import UP
from ...motion.body.skeleton import Joint
from ..data import keys, notices, stamps, strips
from ..data.animated import curves_played_by, working_drivers
from ..data.members import stored
from ..data.transaction import Transaction
from .armature.bones import NO_BONE, read_all
from .armature.own_animation import own_players
from .channels import AT_REST, Channel, on_channels
from .fitting.drive import drive_of
from .fitting.fit import Fit
from .ownership import Owned, owned_in

_TRACK = "Handed Over"
# On the copy that plays an action's other keys meanwhile: a digest that tells an edit.
_AS_MADE = "ava_as_made"
# Soles that rest further than this share of the stature under the object's origin are under the floor.
_SUNK = 0.25
_KEY_POINTS = ("co", "handle_left", "handle_right")
_POSE = "pose"
_ACTION = "action"
_STRIP = "strip"
_DRIVER = "driver"
_CONSTRAINT = "constraint"


class _Step(NamedTuple):
    """One thing that was set aside."""

    kind: str
    name: str = ""  # Of a strip, which is empty for the active action; or the path of a driver or constraint.
    place: int = 0  # Of a driver, in its array.
    track: str = ""  # That keeps an action or the pose.


def has_set_aside(obj: Any) -> bool:
    return bool(_steps(obj))


def set_aside(obj: Any, fit: Fit, owned: Owned) -> None:
    """Our constraints must be off."""
    held, bones = owned.held, _handed_bones(fit, owned)
    channels = {(bone, name) for bone in bones for name in AT_REST} - held.sizes
    constraints = [one for moved, one in owned.constraints if not bones.isdisjoint(moved)]
    switches = {one.path_from_id(name) for one in constraints for name in ("mute", "enabled")}
    paths = switches | {_path_of(obj, fit, channel) for channel in channels}
    drivers = [one for one in working_drivers(obj) if one.data_path in switches]
    driven = {(bone, name) for bone in bones & owned.driven for name in AT_REST}
    drivers += [one for channel, one in on_channels(fit, working_drivers(obj)) if channel in driven]
    at_rest = {_path_of(obj, fit, one) for one in held.keyed - held.off_rest}
    steps = []
    with Transaction() as changes:
        strips.leave_tweak_mode(obj, changes)
        if posed := sorted((held.values.keys() & channels) - held.keyed - driven):
            steps.append(_Step(_POSE, track=_keep(obj, *_as_action(obj, fit, posed))))
        for player in own_players(obj):
            if any(curve.data_path in paths for curve in curves_played_by(player)):
                steps.append(_silence(obj, player, paths, at_rest, changes))
    for one in drivers:
        one.mute = True
        steps.append(_Step(_DRIVER, one.data_path, one.array_index))
    for one in constraints:
        one.mute = True
        steps.append(_Step(_CONSTRAINT, one.path_from_id()))
    for bone, name in channels & held.off_rest:
        setattr(obj.pose.bones[fit.bones.names[bone]], name, AT_REST[name])
    if owned.plays_a_clip:
        _stand_up(obj, fit, channels & held.keyed)
    obj.ava_rig.set_aside = json.dumps(_steps(obj) + steps)
    obj.update_tag()


def bring_back(obj: Any) -> None:
    """What would displace the user's later work stays on its track, and they are told."""
    steps = _steps(obj)
    if not steps:
        return
    with Transaction() as changes:
        strips.leave_tweak_mode(obj, changes)
    for step in reversed(steps):
        if not step.track:
            if muted := _muted(obj, step):
                muted.mute = False
        elif (track := strips.topmost(obj, step.track)) and track.strips and track.strips[0].action:
            _restore(obj, step, track)
    if (animation := obj.animation_data) and not (animation.action or animation.nla_tracks or animation.drivers):
        obj.animation_data_clear()
    obj.ava_rig.property_unset("set_aside")
    obj.update_tag()


def _steps(obj: Any) -> list[_Step]:
    group = stored(obj, "ava_rig")
    return [_Step(*one) for one in json.loads(group.set_aside)] if group else []


def _handed_bones(fit: Fit, owned: Owned) -> set[int]:
    """A clip for the whole body goes whole, or its head and fingers would play on. A face that moves is left to."""
    if not owned.plays_a_clip:
        return {bone for part in owned.parts for bone in owned.covered[part]}
    face = set(fit.bones.descendants(int(fit.own_bones[Joint.HEAD])))
    return set(range(len(fit.bones))) - (face & {bone for bone, _ in owned.held.moving})


def _stand_up(obj: Any, fit: Fit, freed: set[Channel]) -> None:
    """Motion capture rests with its hips on the floor, or in no body's pose at all. What mends that is nobody's."""
    if fit.rig_map.is_control_rig or not fit.rig_map.has_legs:
        return
    bones, standing = fit.bones, fit.skeleton.matrices.copy()
    depth = fit.rests[NO_BONE, 2, 3]
    if depth > _SUNK * fit.body.stature[0]:
        standing[:, :3, 3] += np.linalg.solve(fit.rests[NO_BONE, :3, :3], UP * depth)
    elif np.array_equal(standing, bones.matrices):
        return
    bases = np.linalg.solve(bones.local_rests, bones.posed(standing).local_rests)
    for bone in {bone for bone, _ in freed}:
        obj.pose.bones[bones.names[bone]].matrix_basis = Matrix(bases[bone].tolist())
    neutral = owned_in(obj, fit, judges=False).figure.as_nobodys()
    obj.ava_rig.drive = replace(drive_of(obj), neutral=neutral).to_text()


def _path_of(obj: Any, fit: Fit, channel: Channel) -> str:
    return str(obj.pose.bones[fit.bones.names[channel[0]]].path_from_id(channel[1]))


def _as_action(obj: Any, fit: Fit, channels: list[Channel]) -> tuple[Any, Any]:
    """The pose of those channels, and its slot."""
    paths = [_path_of(obj, fit, channel) for channel in channels]
    curves = [
        keys.Curve(path, at, np.ones(1), np.array([value]))
        for path in paths
        for at, value in enumerate(obj.path_resolve(path))
    ]
    action = keys.write_curves(obj, f"{obj.name} Pose", curves)
    return action, keys.first_slot(action)


def _keep(obj: Any, action: Any, slot: Any) -> str:
    """On a new muted track, whose name is returned."""
    animation = obj.animation_data or obj.animation_data_create()
    name = next(name for number in count(1) if (name := f"{_TRACK} {number}") not in animation.nla_tracks)
    track = strips.add_track(animation, name)
    strips.add_strip(track, action, slot)
    track.mute = True
    return name


def _silence(obj: Any, player: Any, paths: set[str], at_rest: set[str], changes: Transaction) -> _Step:
    """Its other keys, such as the object's path, play on in a copy. Other characters may share the action."""
    action, slot, is_strip = player.action, keys.slot_of(player), player != obj.animation_data
    has_more = any(
        curve.data_path not in paths and curve.data_path not in at_rest for curve in curves_played_by(player)
    )
    if is_strip and not has_more:
        player.mute = True
        return _Step(_STRIP, player.name)
    track = _keep(obj, action, slot)
    if has_more:
        rest = keys.copy_of(action, slot, f"{action.name} (no body)", changes)
        holder = rest.layers[0].strips[0].channelbags[0] if keys.HAS_SLOTS else rest
        for curve in [one for one in holder.fcurves if one.data_path in paths]:
            holder.fcurves.remove(curve)
        _play(player, rest, keys.first_slot(rest))
        rest[_AS_MADE] = _digest(rest)
    else:
        player.action = None
    return _Step(_ACTION, player.name if is_strip else "", track=track)


def _digest(action: Any) -> str:
    held = [read_all(curve.keyframe_points, name, 2) for curve in keys.curves_of(action) for name in _KEY_POINTS]
    return sha1(b"".join(one.tobytes() for one in held)).hexdigest()


def _play(player: Any, action: Any, slot: Any) -> None:
    player.action = action
    if keys.HAS_SLOTS:
        player.action_slot = slot


def _muted(obj: Any, step: _Step) -> Any:
    """None if it has been renamed or deleted since."""
    if step.kind == _CONSTRAINT:
        return stamps.resolved(obj, step.name)
    if step.kind == _DRIVER:
        return obj.animation_data and obj.animation_data.drivers.find(step.name, index=step.place)
    return _strip_named(obj, step.name)


def _strip_named(obj: Any, name: str) -> Any:
    def within(holder: Any) -> Iterator[Any]:
        for strip in holder.strips:
            yield strip
            yield from within(strip)

    tracks = obj.animation_data.nla_tracks if obj.animation_data else ()
    own = (strip for track in tracks if not track.name.startswith(_TRACK) for strip in within(track))
    return next((strip for strip in own if strip.name == name), None)


def _restore(obj: Any, step: _Step, track: Any) -> None:
    action, slot = track.strips[0].action, keys.slot_of(track.strips[0])
    if not (_restore_pose(obj, action) if step.kind == _POSE else _restore_action(obj, step, action, slot)):
        notices.tell(
            f"'{action.name}' would replace what you have done to '{obj.name}' since. "
            f"It stays on the muted NLA track '{track.name}'."
        )
        return
    obj.animation_data.nla_tracks.remove(track)
    if not action.users:
        bpy.data.actions.remove(action)


def _restore_pose(obj: Any, action: Any) -> bool:
    """Whether all of it is back."""
    curves = keys.curves_of(action)
    now = {curve.data_path: stamps.resolved(obj, curve.data_path) for curve in curves}
    at_rest = {path for path, held in now.items() if held and np.allclose(held, AT_REST[stamps.split(path)[1] or ""])}
    for curve in (one for one in curves if one.data_path in at_rest):
        stamps.write(obj, curve.data_path, curve.array_index, curve.evaluate(1))
    return len(at_rest) == len(now)


def _restore_action(obj: Any, step: _Step, action: Any, slot: Any) -> bool:
    player = _strip_named(obj, step.name) if step.name else obj.animation_data
    if player is None or ((rest := player.action) and rest.get(_AS_MADE) != _digest(rest)):
        return False
    _play(player, action, slot)
    if rest and not rest.users:
        bpy.data.actions.remove(rest)
    return True
