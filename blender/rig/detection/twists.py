"""Finds the twist bones of a limb's segment: those that lie along it, in its chain or beside it."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ....basics.arrays import Floats
from ....basics.geometry import length, reject, unit
from ..armature.bones import Bones
from .hints import hint_of
from .rigify import is_rigify

_CALLED_TWIST = re.compile(r"twist|roll|捩", re.IGNORECASE)
# Of the segment: how far from its line a twist bone may start.
_OFF_LINE_SHARE = 0.05
_NAMED_OFF_LINE_SHARE = 0.15
# What starts nearer than this share to either joint may as well be a pad, a corrective bone or an end marker.
_AT_JOINT_SHARE = 0.08


@dataclass(frozen=True)
class Twist:
    bone: int
    share: float  # How far along the segment the middle of its skin is.
    axis: Floats  # In the character's frame. For a bone in the chain it passes through the next, which then stays put.
    is_apart: bool  # It hangs from the segment's parent, and so does not follow the segment by itself.


def find_twists(bones: Bones, heads: Floats, start: int, end: int) -> list[Twist]:
    """Of the segment between two joints' bones, parents first. With any in the chain, the first bone is one too."""
    if is_rigify(bones) or not bones.carries(start, end):
        return []
    line = heads[end] - heads[start]
    along = (heads - heads[start]) @ line / (line @ line)
    off = length(reject(heads - heads[start], unit(line))) / length(line)
    chain = bones.lineage(end)[: bones.lineage(end).index(start) + 1][::-1]

    def is_named(bone: int) -> bool:
        return bool(_CALLED_TWIST.search(bones.names[bone]))

    def is_on_line(bone: int) -> bool:
        return bool(
            off[bone] < (_NAMED_OFF_LINE_SHARE if is_named(bone) else _OFF_LINE_SHARE) and abs(along[bone] - 0.5) < 0.55
        )

    def is_midway(bone: int) -> bool:
        return bool(_AT_JOINT_SHARE < along[bone] < 1 - _AT_JOINT_SHARE and is_on_line(bone))

    def is_twist(bone: int) -> bool:
        if not (bones.deforms[bone] and is_on_line(bone)):
            return False
        if is_named(bone):
            return bool(along[bone] < 1 - _AT_JOINT_SHARE or not is_named(bones.parents[bone]))
        leads_on = along[bone] < _AT_JOINT_SHARE and any(map(is_midway, bones.children[bone]))
        return hint_of(bones.names[bone]).part not in ("auxiliary", "ornament") and (is_midway(bone) or leads_on)

    def branch(root: int) -> list[int]:
        """Its twist bones, if it keeps to the line or is called a twist: a cape or a second arm does neither."""
        members = [root, *bones.descendants(root)]
        return (
            list(filter(is_twist, members))
            if is_twist(root) and (is_named(root) or all(map(is_on_line, members)))
            else []
        )

    inner = [bone for bone in chain[1:-1] if bones.deforms[bone] and (is_midway(bone) or is_named(bone))]
    beside = [one for link in chain[:-1] for root in bones.children[link] if root not in chain for one in branch(root)]
    # A bone of the segment above that is as near as this to the joint cannot be told from one of this by its place.
    roots = [root for root in bones.children[bones.parents[start]] if root != start and along[root] > -_AT_JOINT_SHARE]
    apart = [one for root in roots for one in branch(root)]
    found = [start] * bool(inner) + inner + beside + apart
    following = dict(pairwise(chain))
    twists = []
    for bone in sorted(found):
        reach = min((along[one] for one in found if along[one] > along[bone] + _AT_JOINT_SHARE), default=1.0)
        step = heads[following[bone]] - heads[bone] if bone in following else line
        axis = unit(step if length(step) > _AT_JOINT_SHARE * length(line) else line)
        twists.append(Twist(bone, float(min(along[bone] + reach, 2.0) / 2), axis, bone in roots))
    return twists
