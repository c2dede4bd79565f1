"""Mannequins in the kits of two teams and a goalkeeper."""

from collections.abc import Sequence

from bpy.types import Object, Scene

from ....basics.noise import name_key
from ....football.shot_record import Person
from ...data.units import metres_per_unit
from ...stock.looks import Look, restyle
from ...stock.mannequin import add_mannequin, copy_mannequin
from .kits import Kits, kits_for

KITS = dict(zip(("attacker", "defender", "keeper"), vars(kits_for()).values(), strict=True))
_NUMBER = "ava_shirt_number"
_OUTFIELD_NUMBERS = range(2, 30)


def add_player(
    scene: Scene, kit: str, location: Sequence[float], turn: float, like: Object | None = None, name: str = ""
) -> Object:
    """The plain mannequin. It shares the mesh of a player that it is `like`. `location` is in the scene's units."""
    name = name or kit.title()
    if like:
        player = copy_mannequin(scene, like, name, location, turn, KITS[kit])
    else:
        player = add_mannequin(scene, name, location, turn, KITS[kit])
    player.scale = [1 / metres_per_unit(scene)] * 3
    return player


def add_person(scene: Scene, person: Person, kits: Kits, location: Sequence[float], turn: float, name: str) -> Object:
    """With the team's kit and a made-up look, and number if need be. Those with a role have the standard height."""
    keeps_goal = person.role == "keeper" or person.position == "Goalkeeper"
    kit = kits.keeper if keeps_goal else kits.attackers if person.attacks else kits.defenders
    look = Look.drawn_for(person.name or f"{name} {len(scene.objects)}")
    number = _free_number(scene, keeps_goal, person.name or name) if person.number is None else person.number
    player = add_mannequin(scene, name, location, turn, look.wearing(kit))
    player[_NUMBER] = number
    restyle(player.children[0].data, look, number, bare_arms=not keeps_goal)
    player.scale = [(1.0 if person.role else look.stature) / metres_per_unit(scene)] * 3
    return player


def _free_number(scene: Scene, keeps_goal: bool, name: str) -> int:
    worn = {obj.get(_NUMBER) for obj in scene.objects}
    free = [number for number in _OUTFIELD_NUMBERS if number not in worn] or _OUTFIELD_NUMBERS
    return 1 if keeps_goal else free[name_key(name) % len(free)]
