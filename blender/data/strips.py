"""Plain NLA tracks and strips, and moving the user's active action to one and back."""

from typing import Any

from . import keys
from .transaction import Transaction

_ENDLESS = (-10_000.0, 100_000.0)


def add_track(animation: Any, name: str) -> Any:
    """On top of all others."""
    tracks = animation.nla_tracks
    active = tracks.active
    track = tracks.new(prev=tracks[-1]) if tracks else tracks.new()
    track.name = name
    if active:
        tracks.active = active
    return track


def add_strip(track: Any, action: Any, slot: Any) -> Any:
    """After the track's other strips. The first one plays the action at its own frames."""
    start, end = action.frame_range
    is_first = not track.strips
    strip = track.strips.new(action.name, int(start if is_first else track.strips[-1].frame_end + 1), action)
    if slot:
        strip.action_slot = slot
    if is_first:
        _span(strip, start, max(end, start + 1))
    return strip


def topmost(owner: Any, name: str) -> Any:
    """Names are not unique among tracks."""
    tracks = owner.animation_data.nla_tracks if owner.animation_data else ()
    return next((track for track in reversed(tracks) if track.name == name), None)


def playing_above(animation: Any, track: Any) -> list[Any]:
    """The strips that play over this track."""
    tracks = list(animation.nla_tracks)
    above = [one for one in tracks[tracks.index(track) + 1 :] if not one.mute]
    return [strip for one in above for strip in one.strips if not strip.mute]


def is_untimed(strip: Any) -> bool:
    """Whether it plays its action's frames at those same frames of the scene, and does not fade."""
    shifted = abs(strip.frame_start - strip.action_frame_start) > 1e-3
    stretched = abs(strip.scale - 1) > 1e-6 or strip.repeat != 1 or strip.use_reverse or strip.use_animated_time
    return not (shifted or stretched or strip.blend_in or strip.blend_out or strip.modifiers)


def leave_tweak_mode(owner: Any, changes: Transaction) -> None:
    """While a strip is tweaked, its action stands in for the active one, and the tracks above it are silent."""
    if owner.animation_data and owner.animation_data.use_tweak_mode:
        owner.animation_data.use_tweak_mode = False
        changes.on_failure(lambda: setattr(owner.animation_data, "use_tweak_mode", True))


def push_down(owner: Any, name: str, changes: Transaction) -> None:
    """Move the active action to a new track, where it plays as it did."""
    animation = owner.animation_data
    action, slot = animation.action, keys.slot_of(animation)
    # Blender ignores the active action's blending unless some track plays.
    blended = any(track.strips and not track.mute for track in animation.nla_tracks)
    if earlier := topmost(owner, name):
        changes.on_failure(_rename, owner, list(animation.nla_tracks).index(earlier), name)
        _give_away(earlier)
    track = add_track(animation, name)
    changes.on_failure(remove_topmost, owner, name)
    strip = add_strip(track, action, slot)
    strip.mute = keys.HAS_SLOTS and slot is None
    if blended:
        strip.blend_type, strip.extrapolation = animation.action_blend_type, animation.action_extrapolation
        if animation.action_influence < 1:
            strip.influence = animation.action_influence
            strip.use_animated_influence = True
    if strip.extrapolation == "HOLD":
        # An active action plays past its range, where a strip would stop.
        curves = keys.curves_of(action)
        endless = any(curve.modifiers or curve.extrapolation != "CONSTANT" for curve in curves)
        start, end = _ENDLESS if endless else action.curve_frame_range
        _span(strip, min(start, strip.action_frame_start), max(end, strip.action_frame_end))
    else:
        strip.extrapolation = animation.action_extrapolation
    changes.on_failure(keys.activate, owner, action, slot)
    animation.action = None


def span_of(track: Any) -> list[float]:
    """The frames of their actions that its strips play."""
    return [frame for strip in track.strips for frame in (strip.action_frame_start, strip.action_frame_end)]


def lift(owner: Any, name: str, span: list[float] | None) -> None:
    """Make the pushed-down action active again, if it would play the same. If not, its track becomes the user's.

    `span` is the track's `span_of` when it was made, if that is known.
    """
    animation, track = owner.animation_data, topmost(owner, name)
    if track is None:
        return
    is_covered = animation.action or playing_above(animation, track)
    if is_covered or not _is_as_pushed(animation, track) or span not in (None, span_of(track)):
        _give_away(track)
        return
    keys.activate(owner, track.strips[0].action, keys.slot_of(track.strips[0]))
    animation.nla_tracks.remove(track)


def remove_topmost(owner: Any, name: str) -> None:
    owner.animation_data.nla_tracks.remove(topmost(owner, name))


def _is_as_pushed(animation: Any, track: Any) -> bool:
    if track.mute or len(track.strips) != 1:
        return False
    strip = track.strips[0]
    is_silenced = strip.mute and not (keys.HAS_SLOTS and strip.action_slot is None)
    influences = [point.co.y for curve in strip.fcurves for point in curve.keyframe_points]
    return (
        strip.action is not None
        and is_untimed(strip)
        and not is_silenced
        and strip.blend_type in ("REPLACE", animation.action_blend_type)
        and strip.extrapolation in ("HOLD", animation.action_extrapolation)
        and influences in ([], [animation.action_influence])
    )


def _give_away(track: Any) -> None:
    track.name = track.strips[0].name if track.strips else "Own action"


def _rename(owner: Any, place: int, name: str) -> None:
    owner.animation_data.nla_tracks[place].name = name


def _span(strip: Any, start: float, end: float) -> None:
    """Play the action's frames from `start` to `end` at those same frames of the scene."""
    strip.use_sync_length = False
    strip.action_frame_start, strip.action_frame_end = start, end
    strip.frame_start_ui = start
