"""Mannequins that differ in colour, size and the way they stand."""

from collections.abc import Sequence

import numpy as np
from bpy.types import Object, Scene

from ..stock.mannequin import Colours, add_mannequin, copy_mannequin

_SHIRTS = ((0.75, 0.06, 0.05), (0.05, 0.2, 0.62), (0.9, 0.62, 0.05), (0.85, 0.85, 0.85), (0.05, 0.42, 0.25))
_SKINS = ((0.72, 0.46, 0.33), (0.55, 0.3, 0.18), (0.3, 0.15, 0.08), (0.78, 0.56, 0.42))
_HAIR = ((0.045, 0.025, 0.015), (0.01, 0.01, 0.01), (0.35, 0.2, 0.06), (0.2, 0.06, 0.02))


def add_person(
    scene: Scene, people: list[Object], name: str, place: Sequence[float], turn: float, dice: np.random.Generator
) -> Object:
    """One more of `people`, who share the first one's mesh."""
    shirt, skin, hair = (options[dice.integers(len(options))] for options in (_SHIRTS, _SKINS, _HAIR))
    colours = Colours(jersey=shirt, socks=shirt, gloves=skin, skin=skin, hair=hair)
    look = name, place, turn + dice.uniform(-0.15, 0.15), colours
    person = copy_mannequin(scene, people[0], *look) if people else add_mannequin(scene, *look)
    person.scale = (dice.uniform(0.88, 1.06),) * 3
    people.append(person)
    return person
