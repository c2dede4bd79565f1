"""Mannequins in the kits of two teams and a goalkeeper."""

from collections.abc import Sequence

from bpy.types import Object, Scene

from ...data.creation import Colour
from ...data.units import metres_per_unit
from ...stock.mannequin import Colours, add_mannequin, copy_mannequin


def _kit(shirt: Colour, shorts: Colour) -> Colours:
    return Colours(jersey=shirt, socks=shirt, shorts=shorts, gloves=Colours.skin)


KITS = {
    "attacker": _kit((0.7, 0.04, 0.04), (0.85, 0.85, 0.85)),
    "defender": _kit((0.04, 0.16, 0.62), (0.025, 0.035, 0.07)),
    "keeper": Colours(),
}


def add_player(
    scene: Scene, kit: str, location: Sequence[float], turn: float, like: Object | None = None, name: str = ""
) -> Object:
    """It shares the mesh of a player that it is `like`. `location` is in the scene's units."""
    name = name or kit.title()
    if like:
        player = copy_mannequin(scene, like, name, location, turn, KITS[kit])
    else:
        player = add_mannequin(scene, name, location, turn, KITS[kit])
    player.scale = [1 / metres_per_unit(scene)] * 3
    return player
