"""Which way a skeleton faces: everything that differs between front and back gets a vote."""

import numpy as np

from ....basics.arrays import Floats
from ....basics.geometry import FORWARD, UP, cross, dot, length, reject, unit
from ..armature.bones import NO_BONE, Bones
from .face import named
from .figure import Figure
from .hints import hint_of
from .pairs import Pair


def usual_forward(up: Floats) -> Floats:
    """Blender's characters face -Y, and those from Y-up programs +Z."""
    return unit(reject(-FORWARD if abs(up[1]) < 0.7 else UP * np.sign(up[1]), up))


def find_forward(bones: Bones, figure: Figure, head: int) -> tuple[Floats, bool]:
    """The unit vector, and whether it is certain."""
    ahead = cross(figure.up, figure.across)
    if figure.on_all_fours:
        return ahead * np.copysign(1.0, dot(bones.heads[head] - figure.shoulders, ahead)), True

    def vote(offset: Floats, clear: float) -> float:
        """From -1 to 1: full when `offset` points `clear` torso lengths forward."""
        return float(np.clip(dot(offset, ahead) / (clear * figure.torso), -1, 1))

    votes = 0.3 * dot(usual_forward(figure.up), ahead)
    for pair, bend in ((figure.legs, 1.0), (figure.arms, -0.7)):
        if pair:
            root, middle, end = pair.points.mean(axis=1)
            votes += bend * vote(middle - (root + end) / 2, 0.04) + 0.8 * _named_side(bones, pair, figure.across)
    if figure.legs and (foot := figure.legs.bones[2][0]) != NO_BONE:
        if toes := list(bones.descendants(foot)):
            offsets = bones.heads[toes] - bones.heads[foot]
            votes += 4.0 * vote(offsets[length(offsets).argmax()], 0.15)
        else:
            both = list(figure.legs.bones[2])
            tails = bones.tails[both] - bones.heads[both]
            alike = dot(*unit(tails)) > 0.8
            votes += (3.0 if bones.has_true_tail(foot) else 1.0 * alike) * vote(tails.mean(axis=0), 0.15)
    face = list(bones.descendants(head))
    if eyes := named(bones, "eye", face):
        votes += 2.0 * vote(bones.heads[eyes].mean(axis=0) - bones.heads[head], 0.1)
    elif features := [bone for bone in bones.children[head] if len(list(bones.descendants(bone))) < 2]:
        # Longer chains are hair, which hangs behind.
        votes += 1.2 * vote(bones.heads[features].mean(axis=0) - bones.heads[head], 0.1)
    return ahead * np.copysign(1.0, votes), bool(abs(votes) > 1.2)


def _named_side(bones: Bones, pair: Pair, right: Floats) -> float:
    """1 if the names agree that `right` is the character's right, and -1 if they say that it is the left."""
    first, second = (hint_of(bones.names[bone]).side for bone in pair.bones[0])
    return float((second - first) / 2 * np.sign(dot(pair.across, right)))


def forward_of_head(bones: Bones, head: int, up: Floats) -> tuple[Floats, bool]:
    """For a skeleton without limbs, where only eyes can tell."""
    eyes = named(bones, "eye", list(bones.descendants(head)))
    if len(eyes) >= 2:
        ahead = unit(cross(up, bones.heads[eyes[0]] - bones.heads[eyes[1]]))
        lead = dot(bones.heads[eyes[:2]].mean(axis=0) - bones.heads[head], ahead)
        if abs(lead) > 0.01 * bones.extent:
            return ahead * np.sign(lead), True
    return usual_forward(up), False
