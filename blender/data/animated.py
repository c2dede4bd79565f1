"""The single values that keys and drivers set. Blender overwrites them at every change of frame."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from . import keys, stamps


class Channel(NamedTuple):
    path: str
    place: int  # In an array.


def playing_curves(owner: Any, left_out: Any = None) -> list[list[Any]]:
    """The curves of each action that plays on `owner`, as its active action or in a strip, less one track."""
    return [curves_played_by(player) for player in players_of(owner, left_out)]


def players_of(owner: Any, left_out: Any = None, baked: bool = True) -> list[Any]:
    """The strips that play an action, from the lowest up, and then the animation data if it has an active one."""
    animation = owner.animation_data
    if not animation:
        return []
    tracks = [track for track in animation.nla_tracks if animation.use_nla and track != left_out]
    solo = [track for track in tracks if track.is_solo]
    players = [strip for track in solo or tracks if solo or not track.mute for strip in _playing(track.strips)]
    if not solo:
        players.append(animation)
    return [player for player in players if player.action and (baked or not stamps.is_baked(player.action))]


def working_drivers(owner: Any) -> list[Any]:
    return [curve for curve in owner.animation_data.drivers if not curve.mute] if owner.animation_data else []


def channels_of(owner: Any) -> set[Channel]:
    if not getattr(owner, "animation_data", None):
        return set()
    groups = working_drivers(owner), *playing_curves(owner)
    return {Channel(curve.data_path, curve.array_index) for curves in groups for curve in curves}


def values_of(owner: Any) -> dict[Channel, Any]:
    return {channel: stamps.read(owner, *channel) for channel in channels_of(owner)}


def restore(owner: Any, values: dict[Channel, Any]) -> None:
    for channel, value in values.items():
        if value is not None and stamps.read(owner, *channel) != value:
            stamps.write(owner, *channel, value)
            owner.update_tag()


def _playing(strips: Any) -> Iterator[Any]:
    for strip in strips:
        if not strip.mute:
            yield strip
            yield from _playing(strip.strips)


def curves_played_by(player: Any) -> list[Any]:
    """`player` is a strip or animation data. The other slots of its action belong to other objects."""
    slot = keys.slot_of(player)
    curves = [] if slot is None and hasattr(player, "action_slot") else keys.curves_of(player.action, slot)
    return [curve for curve in curves if not (curve.mute or curve.is_empty or (curve.group and curve.group.mute))]
