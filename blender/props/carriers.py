"""How a prop's layers, and the empties that they follow, are known."""

from collections import defaultdict
from typing import Any

from bpy.types import Object

CARRIER = "ava_ball_carrier"
# On a carrier: 1 while the simulation has the prop.
TAKEN = "taken"
# On a carrier: 0 while we read the prop's own animation.
ENABLED = "enabled"
CONSTRAINTS = {"AVA Ball Location": "COPY_LOCATION", "AVA Ball Rotation": "COPY_ROTATION"}


def is_generated(data: Any) -> bool:
    return isinstance(data, Object) and bool(data.get(CARRIER))


def layers_of(obj: Any) -> dict[Any, list[Any]]:
    """The constraints that follow each carrier. Only of those whose carrier has been deleted do the names tell."""
    layers = defaultdict(list)
    for one in (one for one in obj.constraints if one.type in CONSTRAINTS.values()):
        if is_generated(one.target) if one.target else one.name.startswith(tuple(CONSTRAINTS)):
            layers[one.target].append(one)
    return dict(layers)
