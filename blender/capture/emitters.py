"""The speakers and assigned strips of a scene, each with all that decides what it plays.

Blender announces no change to a strip, and none to a file, so these are listed and compared on every frame.
"""

import math
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import ID, Scene

from ...simulation.scene.voices import FORESIGHT_SECONDS
from ..data.animated import curves_played_by, players_of, working_drivers
from ..data.members import objects_shown
from ..data.sequencer import frames_of
from ..data.units import frames_per_second
from .sound_files import version_of
from .voice_strips import VOICE_OF, assigned_strips

# Sounds are mixed up to a multiple of this many frames, so that most changes of the frame range need no new mix.
_FRAMES_AT_A_TIME = 500
# Every other plain property counts, also one that a later Blender adds.
_INAUDIBLE = ("select", "show_", "lock", "color_", "active", "name", "tag", "use_fake_user", "use_extra_user")
# Blender 5 has each of these under a second name too, and warns of the first.
_SUPERSEDED = ("frame_", "animation_offset_")
_MUTES = ("mute", "muted")
_VOLUMES = ("volume", "audio_volume")
_KEY_NUMBERS = {"co": 2, "handle_left": 2, "handle_right": 2, "amplitude": 1, "back": 1, "period": 1}
_KEY_CHOICES = ("interpolation", "easing")


class Emitter(NamedTuple):
    """A speaker, or a strip. It names the parts of data-blocks, since a change of frame may free them."""

    obj: Any  # The speaker, or the object that the strip is assigned to.
    strip: str | None
    sound: Any
    frames: range  # Of the timeline. It is silent outside them, or of no use to the take.
    is_muted: bool  # Throughout.
    # The paths to what changes as it plays, and what a mixdown would hold as it is on one frame. See `owner_of`.
    changing_mutes: tuple[str, ...]
    changing_volumes: tuple[str, ...]
    is_animated: bool  # In other ways than those.
    has_unseen_inputs: bool  # It depends on more than its `state`, as it does if it has a driver.
    state: Hashable

    def owner_of(self, path: str, depsgraph: Any) -> Any:
        """The evaluated data from which one of those paths leads."""
        return self.obj.evaluated_get(depsgraph).data if path == "volume" else depsgraph.scene_eval


def emitters_of(scene: Scene) -> list[Emitter]:
    strips = assigned_strips(scene)
    speakers = [obj for obj in objects_shown(scene) if obj.type == "SPEAKER"] if bpy.data.speakers else []
    if not (strips or speakers):
        return []
    listing = _Listing(scene)
    return [*map(listing.strip, strips), *(listing.speaker(obj) for obj in speakers if obj.data.sound)]  # type: ignore[union-attr]


class _Animation:
    """The curves and drivers that play on a scene or a speaker, by the path of the part that they animate."""

    def __init__(self, owner: Any) -> None:
        self.curves: dict[str, list[tuple[str, Any, Any]]] = {}
        played = [(curve, player) for player in players_of(owner) for curve in curves_played_by(player)]
        for curve, player in [*played, *((curve, None) for curve in working_drivers(owner))]:
            part, _, name = curve.data_path.rpartition(".")
            self.curves.setdefault(part, []).append((name, curve, player))


class _Reading:
    """What has been read of the parts that make up one emitter."""

    def __init__(self) -> None:
        self.state: list[Hashable] = []
        self.changing_mutes: list[str] = []
        self.changing_volumes: list[str] = []
        self.is_muted = self.is_animated = self.has_unseen_inputs = False

    def add(self, part: Any, animation: _Animation, *only: str) -> None:
        """Its plain properties, or `only` those. An animated one counts by its curve, whatever the frame."""
        names = only or _names(part.__class__)
        path = _path_of(part) if animation.curves else ""
        curves = [one for one in animation.curves.get(path, ()) if one[0] in names]
        keyed = {name for name, _, _ in curves}
        self.state.append(_getter(tuple(name for name in names if name not in keyed) if keyed else names)(part))
        self.is_muted |= any(getattr(part, name) for name in _MUTES if name in names and name not in keyed)
        for name, curve, player in curves:
            self.state += [name, *_curve(curve), *(_playing(player) if player else _driver(curve.driver))]
            if name in _MUTES:
                self.changing_mutes.append(curve.data_path)
            elif name in _VOLUMES and not _is_mixed_in(part, is_driven=not player):
                self.changing_volumes.append(curve.data_path)
            else:
                self.is_animated = True
                self.has_unseen_inputs |= not player


def _is_mixed_in(part: Any, is_driven: bool) -> bool:
    """Whether a mixdown follows its volume as that changes."""
    is_keyed_strip = getattr(part, "type", None) == "SOUND" and not is_driven
    return bpy.app.build_options.audaspace and (is_keyed_strip or isinstance(part, bpy.types.Speaker))


class _Listing:
    def __init__(self, scene: Any) -> None:
        self._scene, self._animation = scene, _Animation(scene)
        render, fps = scene.render, frames_per_second(scene)
        last = max(scene.frame_end, scene.frame_preview_end * scene.use_preview_range)
        # One who speaks knows what is coming, in the take's own time.
        last += 2 * FORESIGHT_SECONDS * fps * render.frame_map_new / render.frame_map_old + 2
        self._frames = range(max(scene.frame_start - 1, 0), math.ceil(last / _FRAMES_AT_A_TIME) * _FRAMES_AT_A_TIME)
        self._clock = fps, render.frame_map_old, render.frame_map_new

    def strip(self, strip: Any) -> Emitter:
        reading = _Reading()
        # The strip, and each meta strip round it.
        level = strip
        while level:
            meta = level.parent_meta()
            reading.add(level, self._animation)
            channel = (meta or self._scene.sequence_editor).channels[level.channel]
            reading.add(channel, self._animation, "mute")
            reading.state += map(_modifier, level.modifiers)
            level = meta
        if hasattr(strip, "retiming_keys"):
            # A key does not tell which moment of the sound it holds. That is set when it is made, which moves them all.
            reading.state += [(key.timeline_frame, key.as_pointer()) for key in strip.retiming_keys]
        else:
            # Older Blenders keep the keys from Python, but they can only be edited while they are shown.
            reading.state.append(strip.show_retiming_keys)
            reading.has_unseen_inputs |= strip.show_retiming_keys
        return self._emitter(strip[VOICE_OF], strip.name, strip.sound, frames_of(strip), reading)

    def speaker(self, obj: Any) -> Emitter:
        reading, starts = _Reading(), sound_starts(obj)
        reading.add(obj.data, _Animation(obj.data))
        reading.state += starts
        # A sound plays to its own end, whatever the length of its NLA strip.
        frames = range(math.floor(min(starts)), self._frames.stop) if starts else range(0)
        return self._emitter(obj, None, obj.data.sound, frames, reading)

    def _emitter(self, obj: Any, strip: str | None, sound: Any, frames: range, reading: _Reading) -> Emitter:
        reading.add(self._scene, self._animation, "audio_volume")
        frames = range(max(frames.start, self._frames.start), min(frames.stop, self._frames.stop))
        state = version_of(sound), frames, self._clock, *reading.state
        return Emitter(
            obj,
            strip,
            sound,
            frames,
            is_muted=reading.is_muted,
            changing_mutes=tuple(reading.changing_mutes),
            changing_volumes=tuple(set(reading.changing_volumes)),
            is_animated=reading.is_animated,
            has_unseen_inputs=reading.has_unseen_inputs,
            state=state,
        )


def sound_starts(speaker: Any) -> list[float]:
    """Blender heeds the mute of an NLA sound strip, and not that of its track."""
    tracks = speaker.animation_data.nla_tracks if speaker.animation_data else ()
    return [one.frame_start for track in tracks for one in track.strips if one.type == "SOUND" and not one.mute]


def _path_of(part: Any) -> str:
    return "" if isinstance(part, ID) else part.path_from_id()


@cache
def _names(kind: Any) -> tuple[str, ...]:
    declared = kind.bl_rna.properties
    left_out = _INAUDIBLE + (_SUPERSEDED if "content_start" in declared else ())
    plain = [one for one in declared if one.type in ("BOOLEAN", "INT", "FLOAT", "ENUM") and not one.is_readonly]
    single = [one.identifier for one in plain if not getattr(one, "is_array", False)]
    return tuple(name for name in single if not name.startswith(left_out))


@cache
def _getter(names: tuple[str, ...]) -> Callable[[Any], Hashable]:
    return attrgetter(*names) if names else lambda part: None


def _values(part: Any) -> Hashable:
    return _getter(_names(part.__class__))(part)


def _curve(curve: Any) -> Iterator[Hashable]:
    points = curve.keyframe_points
    yield curve.extrapolation
    for name, size in _KEY_NUMBERS.items():
        numbers = np.empty(size * len(points), np.float32)
        points.foreach_get(name, numbers)
        yield numbers.tobytes()
    for name in _KEY_CHOICES:
        choices = np.empty(len(points), np.int32)
        points.foreach_get(name, choices)
        yield choices.tobytes()
    yield from (one.co[:] for one in curve.sampled_points)
    for modifier in curve.modifiers:
        yield _values(modifier), tuple(getattr(modifier, "coefficients", ()))
        yield from map(_values, getattr(modifier, "control_points", ()))


def _playing(player: Any) -> Iterator[Hashable]:
    """`player` is an NLA strip, or animation data."""
    own_curves = getattr(player, "fcurves", ())
    keyed = {curve.data_path for curve in own_curves}
    # Blender works these out on each frame, unless they are set by hand.
    keyed |= {"influence", "strip_time"}
    yield _getter(tuple(name for name in _names(player.__class__) if name not in keyed))(player)
    for curve in own_curves:
        yield from _curve(curve)


def _driver(driver: Any) -> Iterator[Hashable]:
    yield driver.type, driver.expression
    for variable in driver.variables:
        yield variable.name, variable.type
        for target in variable.targets:
            yield target.id and target.id.session_uid, target.data_path, target.bone_target, _values(target)


def _modifier(modifier: Any) -> Hashable:
    bands = [graph.curve_mapping for graph in getattr(modifier, "graphics", ())]
    points = [point.location[:] for band in bands for curve in band.curves for point in curve.points]
    return _values(modifier), *map(_values, bands), *points
