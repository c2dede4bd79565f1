"""When each NLA strip plays and how far, worked out as Blender does, which tells it only to its own interface."""

from collections.abc import Iterator
from typing import Any, NamedTuple

Address = tuple[int, ...]  # A strip's track, its place on that, and its places in any meta strips.
_LEAST_FRAMES = 1e-3


class Playing(NamedTuple):
    address: Address
    influence: float
    side: int  # -1 while it is held before its start, 1 after its end, and otherwise 0.


def strips_on(animation: Any, frame: float) -> Iterator[Playing]:
    """Those with an action. It does not ask whether their tracks are muted."""
    for at, track in enumerate(animation.nla_tracks):
        yield from _within(track.strips[:], (at,), frame, 1.0)


def addresses_in(animation: Any) -> dict[Any, Address]:
    def within(strips: Any, above: Address) -> Iterator[tuple[Any, Address]]:
        for at, strip in enumerate(strips):
            yield strip, (*above, at)
            yield from within(strip.strips, (*above, at))

    return dict(one for at, track in enumerate(animation.nla_tracks) for one in within(track.strips, (at,)))


def strip_at(animation: Any, address: Address) -> Any:
    holder = animation.nla_tracks[address[0]]
    for at in address[1:]:
        holder = holder.strips[at]
    return holder


def action_frame_of(strip: Any, frame: float) -> float:
    """The frame of its action that it plays or holds."""
    frame = min(max(frame, strip.frame_start), strip.frame_end)
    if strip.use_animated_time:
        curve = strip.fcurves.find("strip_time")
        return float(curve.evaluate(frame) if curve and not curve.is_empty else strip.strip_time)
    span, gone = (
        max(strip.action_frame_end - strip.action_frame_start, _LEAST_FRAMES),
        (frame - strip.frame_start) / strip.scale,
    )
    gone = span if frame == strip.frame_end and strip.repeat % 1 == 0 else gone % span
    return float(strip.action_frame_end - gone if strip.use_reverse else strip.action_frame_start + gone)


def may_fade(strip: Any) -> bool:
    return bool(strip.blend_in or strip.blend_out or strip.use_animated_influence)


def is_steady(owner: Any, player: Any) -> bool:
    """Whether the animation data or the strip plays in full on every frame."""
    if player == owner.animation_data:
        return True
    is_alone = any(track.strips[:] == [player] for track in owner.animation_data.nla_tracks)
    return is_alone and player.extrapolation == "HOLD" and not may_fade(player)


def _within(strips: list[Any], above: Address, frame: float, outer: float) -> Iterator[Playing]:
    if not strips:
        return
    inside = (at for at, strip in enumerate(strips) if strip.frame_start <= frame <= strip.frame_end)
    at = next(inside, max(sum(strip.frame_end < frame for strip in strips) - 1, 0))
    strip = strips[at]
    side = int(frame > strip.frame_end) - int(frame < strip.frame_start)
    is_held = strip.extrapolation == "HOLD" or (side > 0 and strip.extrapolation == "HOLD_FORWARD")
    if strip.mute or (side and not is_held):
        return
    frame = min(max(frame, strip.frame_start), strip.frame_end)
    influence = outer * _influence_of(strip, frame)
    if strip.type == "META":
        inner = _within(strip.strips[:], (*above, at), frame, influence)
        yield from (one._replace(side=side or one.side) for one in inner)
    elif strip.type == "TRANSITION":
        yield from (Playing((*above, at + step), 1.0, -step) for step in (-1, 1))
    elif influence > 0:
        yield Playing((*above, at), influence, side)


def _influence_of(strip: Any, frame: float) -> float:
    if strip.use_animated_influence:
        curve = strip.fcurves.find("influence")
        is_keyed = curve and not (curve.mute or curve.is_empty)
        return float(min(max(curve.evaluate(frame) if is_keyed else strip.influence, 0.0), 1.0))
    if strip.blend_in and frame <= strip.frame_start + strip.blend_in:
        return float((frame - strip.frame_start) / strip.blend_in)
    if strip.blend_out and frame >= strip.frame_end - strip.blend_out:
        return float((strip.frame_end - frame) / strip.blend_out)
    return 1.0
