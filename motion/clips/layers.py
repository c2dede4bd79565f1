"""Which clips play on a body. The pose holds what they do to its joints; the rig shows the rest of their bones."""

from dataclasses import dataclass, replace
from itertools import groupby

from ...basics.arrays import Floats
from .clip import Clip

AT_REST = -10.0  # See `Layer`.
_ONE_STEP_FRAMES = 2.0  # A layer whose frame changes by more between two steps has looped or jumped.


@dataclass(frozen=True)
class Layer:
    """It lies over the body's earlier layers, so a cross-fade is one clip at full weight and another at its share."""

    row: int  # The body's.
    clip: Clip | None  # None is the character's own animation, held still.
    frame: float  # Counted in the clip's poses. With no clip, it is the time of that animation, or `AT_REST`.
    weight: Floats  # (J,) For the bones that each joint carries, as a hand does its fingers.


Layers = tuple[Layer, ...]  # By row, and for each from the lowest up.


def layers_between(first: Layers, second: Layers, share: float) -> Layers:
    """`share` of the way from one step to the next."""
    if not 0 < share < 1:
        return second if share else first
    earlier = {row: list(own) for row, own in groupby(first, lambda layer: layer.row)}
    found = []
    for layer in second:
        for at, before in enumerate(earlier.get(layer.row, ())):
            if before.clip == layer.clip and abs(layer.frame - before.frame) < _ONE_STEP_FRAMES:
                frame = before.frame + (layer.frame - before.frame) * share
                found.append(replace(layer, frame=frame, weight=before.weight + (layer.weight - before.weight) * share))
                del earlier[layer.row][at]
                break
        else:
            found.append(layer)
    return tuple(found)
