"""The curves of the user's own animation: those that play, less our bake."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..data import keys, nla
from . import names


def playing_curves(owner: Any) -> list[list[Any]]:
    """The curves of each action that plays on `owner`, as its active action or in a strip."""
    animation = owner.animation_data
    if not animation:
        return []
    ours = nla.find_track(owner, names.BAKE_TRACK)
    tracks = [track for track in animation.nla_tracks if animation.use_nla and track != ours]
    solo = [track for track in tracks if track.is_solo]
    players = [strip for track in solo or tracks if solo or not track.mute for strip in _playing(track.strips)]
    if not solo:
        players.append(animation)
    return [_curves_played_by(player) for player in players if player.action]


def working_drivers(owner: Any) -> list[Any]:
    return [curve for curve in owner.animation_data.drivers if not curve.mute] if owner.animation_data else []


def animated_paths(owner: Any) -> set[str]:
    """The data paths that the user has keyed or driven."""
    return {curve.data_path for curves in (working_drivers(owner), *playing_curves(owner)) for curve in curves}


def _playing(strips: Iterable[Any]) -> Iterator[Any]:
    for strip in strips:
        if not strip.mute:
            yield strip
            yield from _playing(strip.strips)


def _curves_played_by(player: Any) -> list[Any]:
    """`player` is a strip or animation data. The other slots of its action belong to other objects."""
    slot = keys.slot_of(player)
    curves = [] if slot is None and hasattr(player, "action_slot") else keys.curves_of(player.action, slot)
    return [curve for curve in curves if not (curve.mute or curve.is_empty or (curve.group and curve.group.mute))]
