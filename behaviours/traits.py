"""What the rest of the product may know of a behaviour, so that nothing else need test its name."""

from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Bools
from ..motion.body.parts import Part


@dataclass(frozen=True)
class Traits:
    description: str
    task: str = ""  # For messages: it cannot ...
    settings: str = ""  # The section of the settings that only this behaviour reads.
    needs_arms: bool = False
    needs_legs: bool = False
    takes: tuple[Part, ...] = ()  # Parts that it moves even where the user has animated them.
    steps: bool = False  # It moves legs that the user has left at rest, whatever its liveliness.
    keeps_goal: bool = False
    moves_on: bool = False  # It looks where it is going again once it has identified a thing.
    distractible: bool = False  # It gets bored, and follows other people's looks.

    def parts_moved(self, theirs: Bools, lively: bool) -> Bools:
        """(PARTS,) What it may move besides turning to look. `theirs` (PARTS,) marks the user's own parts."""
        moved = ~theirs & (lively or self.steps)
        return moved | np.isin(list(Part), self.takes)


_ALL = tuple(Part)
BUILT_IN = {
    "look": Traits("Turns its eyes, head and spine", distractible=True),
    "reach": Traits(
        "Also catches what comes near",
        settings="reach",
        takes=(Part.SPINE, Part.ARM_L, Part.ARM_R),
        steps=True,
    ),
    "keep": Traits(
        "Keeps goal with its whole body",
        task="keep goal",
        settings="keeper",
        needs_arms=True,
        needs_legs=True,
        takes=_ALL,
        keeps_goal=True,
    ),
    "walk": Traits(
        "Walks among the stimuli and identifies each",
        task="walk",
        settings="walk",
        needs_legs=True,
        takes=_ALL,
        moves_on=True,
    ),
}
REGISTERED = Traits("A behaviour that a script has registered", takes=_ALL, distractible=True)


def traits_of(behaviour: str, custom_behaviour: str, is_directed: bool = False, has_route: bool = False) -> Traits:
    """From an agent's two settings, and whether beats, reactions or a route may need its whole body."""
    traits = REGISTERED if custom_behaviour else BUILT_IN[behaviour]
    if custom_behaviour or not is_directed:
        return traits
    # One that only looks would otherwise walk its route with its head turned back.
    return replace(traits, takes=_ALL, moves_on=traits.moves_on or (has_route and traits.distractible))
