"""The curves of the user's own animation: those that play, less our bake."""

from typing import Any

from ...data import nla
from ...data.animated import curves_played_by, players_of, working_drivers
from . import names


def own_players(owner: Any) -> list[Any]:
    return players_of(owner, left_out=nla.find_track(owner, names.BAKE_TRACK))


def own_curves(owner: Any) -> list[list[Any]]:
    return [curves_played_by(player) for player in own_players(owner)]


def animated_paths(owner: Any) -> set[str]:
    """The data paths that the user has keyed or driven."""
    return {curve.data_path for curves in (working_drivers(owner), *own_curves(owner)) for curve in curves}
