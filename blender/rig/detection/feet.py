"""Finds the toes of a foot, and from them how long it is and where it bends."""

from dataclasses import dataclass

import numpy as np

from ....basics.arrays import Floats
from ....basics.geometry import UP, cross, length, unit
from ..armature.bones import NO_BONE, Bones
from .hints import hint_of
from .rigify import rigify_controls, rigify_toe

# Where toes bend, along the way from the ankle to the tip of the foot.
_USUAL_BALL_SHARE = 0.7
_NEAREST_BALL_SHARE = 0.3
_FURTHEST_BALL_SHARE = 0.93
# Bones that reach less than this share of a usual foot say nothing of its length.
_LEAST_REACH = 0.3
_LEVEL = np.array([1.0, 1.0, 0.0])


@dataclass(frozen=True)
class Foot:
    """In the character's frame."""

    tip: Floats  # From the ankle to the front of the sole.
    ball: Floats  # From the ankle to where the toes bend; `tip` if they cannot.
    toes: tuple[int, ...]  # The bones to turn.

    @property
    def bend(self) -> Floats:
        """The axis about which the toes bend up."""
        return unit(cross(self.tip, UP))


def find_foot(bones: Bones, heads: Floats, tails: Floats, foot: int, usual: Floats, sole: float | None) -> Foot:
    """`usual` is the tip of a usual foot at this ankle's height, and `sole` how far the skin reaches, if known."""
    control_toe = rigify_toe(bones, foot) if foot != NO_BONE else NO_BONE
    beyond = list(bones.descendants(foot)) if foot != NO_BONE else []
    ends = (tails[[control_toe]] if control_toe != NO_BONE else heads[beyond]) - heads[foot]
    tip = usual * _LEVEL
    if len(ends) and ends[:, 1].max() >= _LEAST_REACH * usual[1]:
        # A lone toe bone starts at the ball of the foot.
        tip = ends[ends[:, 1].argmax()] * _LEVEL / (_USUAL_BALL_SHARE if len(beyond) == 1 else 1.0)
    if sole is not None:
        tip *= sole / length(tip)
    toes = [control_toe] if control_toe != NO_BONE else _toes(bones, heads, foot, tip) if beyond else []
    tip[2] = usual[2]
    if not toes:
        return Foot(tip, tip, ())
    turned = [control for control, _ in rigify_controls(bones, toes[0])] or toes
    return Foot(tip, heads[toes].mean(axis=0) - heads[foot], tuple(turned))


def _toes(bones: Bones, heads: Floats, foot: int, tip: Floats) -> list[int]:
    """On each branch of the foot, the bone that starts nearest to the ball."""
    shares = (heads - heads[foot]) @ tip / (tip @ tip)
    toes = []
    for branch in bones.children[foot]:
        likely = [
            bone
            for bone in (branch, *bones.descendants(branch))
            if _NEAREST_BALL_SHARE < shares[bone] < _FURTHEST_BALL_SHARE
            and bones.deforms[bone]
            and hint_of(bones.names[bone]).part != "auxiliary"
        ]
        if likely:
            first = min(likely, key=lambda bone: abs(shares[bone] - _USUAL_BALL_SHARE))
            # Toes that fork further back bend side by side.
            toes += [first, *(one for one in bones.children[bones.parents[first]] if one in likely and one != first)]
    return toes
