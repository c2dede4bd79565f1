"""A control rig's deforming bones as a plain skeleton. Their own parents are machinery, so each is hung anew."""

from collections.abc import Iterator

import numpy as np

from ....basics.geometry import dot, length, unit
from ..armature.bones import NO_BONE, Bones
from ..armature.mechanism import Mechanism

# Two points within this share of the rig's extent are one.
_SAME = 2e-3
# A bone stands for a deforming one that starts at the same point, if the cosine between them is at least this.
_PARALLEL = 0.9


def skin_skeleton(mechanism: Mechanism) -> Bones:
    bones = mechanism.bones
    skin: list[int] = np.flatnonzero(bones.deforms).tolist()
    parents = dict.fromkeys(skin, NO_BONE)

    def hangs_from(bone: int, other: int) -> bool:
        return bone == other or (bone != NO_BONE and hangs_from(parents[bone], other))

    # All take the surest kind of evidence first, so that a weaker kind cannot turn a chain round.
    for evidence in (_own_parent, _ending_at_it, _stood_for_above):
        for bone in skin:
            if parents[bone] == NO_BONE:
                options = (one for one in evidence(mechanism, bone) if not hangs_from(one, bone))
                parents[bone] = next(options, NO_BONE)
    return bones.rehung(parents)


def _own_parent(mechanism: Mechanism, bone: int) -> Iterator[int]:
    parent = mechanism.bones.parents[bone]
    if parent != NO_BONE and mechanism.bones.deforms[parent] and _is_near_parent(mechanism, bone):
        yield parent


def _is_near_parent(mechanism: Mechanism, bone: int) -> bool:
    """A flat rig hangs all from one root, and places each bone by a constraint."""
    bones = mechanism.bones
    return bones.parents[bones.parents[bone]] != NO_BONE or not any(tie.places for tie in mechanism.ties[bone])


def _ending_at_it(mechanism: Mechanism, bone: int) -> Iterator[int]:
    """Of several, the shortest is the last of a chain."""
    bones = mechanism.bones
    ending = bones.deforms & (length(bones.tails - bones.heads[bone]) < _SAME * bones.extent)
    yield from sorted(np.flatnonzero(ending).tolist(), key=lambda one: bones.distance(one, bone))


def _stood_for_above(mechanism: Mechanism, bone: int) -> Iterator[int]:
    """The deforming bones for which the bones that carry it stand."""
    bones = mechanism.bones
    ways = unit(bones.tails - bones.heads)
    for above in mechanism.upstream([bone], only_placing=True):
        there = length(bones.heads - bones.heads[above]) < _SAME * bones.extent
        yield from np.flatnonzero(there & bones.deforms & (dot(ways, ways[above]) > _PARALLEL)).tolist()
