"""Finds the head, and the eyes, lids, brows and jaw on it."""

from collections.abc import Iterator

import numpy as np
from mathutils.kdtree import KDTree

from ....basics.arrays import Floats
from ....basics.geometry import dot, length, reject, unit
from ..armature.bones import NO_BONE, Bones
from .figure import Figure
from .hints import hint_of, is_brow, is_jaw, is_skull
from .rigify import is_rigify, rigify_brows

# Above the shoulders. All measures are in torso lengths.
_HEAD_PIVOT_HEIGHT = 0.29
_SHORT_NECK_SPREAD = 0.12
_LONG_NECK_SPREAD = 0.18
# An eye from that pivot: sideways, forward and up.
_EYE_OFFSET = np.array([0.062, 0.15, 0.15])
_EYE_SPREAD = np.array([0.025, 0.09, 0.08])
_WORST_EYE_COST = 4.5
# What an eye's surroundings and its tail can take off the cost of its place.
_MOST_EYE_DISCOUNT = 2.3
_MOST_IN_LINE = 16


def named(bones: Bones, part: str, among: list[int] | None = None) -> list[int]:
    """The bones that are called `part`, deforming ones first."""
    found = [
        bone for bone in (range(len(bones)) if among is None else among) if hint_of(bones.names[bone]).part == part
    ]
    return sorted(found, key=lambda bone: (not bones.deforms[bone], is_skull(bones.names[bone])))


def _parts_of_the_skull(bones: Bones) -> set[int]:
    """A skull is the head only where no bone is called head. Beside one, it shapes a part of it."""
    heads = named(bones, "head")
    skulls = {bone for bone in heads if is_skull(bones.names[bone])}
    return skulls if skulls and heads[0] not in skulls else set()


def head_by_name(bones: Bones) -> int:
    """For a skeleton whose shape says nothing."""
    if heads := named(bones, "head"):
        return heads[0]
    if (eyes := named(bones, "eye")) and (parent := bones.common_ancestor(bones.parents[eyes[0]], eyes[-1])) != NO_BONE:
        return parent
    necks = named(bones, "neck")
    return next(iter(bones.children[necks[-1]]), necks[-1]) if necks else NO_BONE


def find_head(bones: Bones, figure: Figure, name_weight: float) -> tuple[int, bool]:
    """The head, and whether it is certain."""
    pair = figure.arms or figure.legs
    assert pair
    onward = unit(figure.up + unit(pair.root - figure.legs.root)) if figure.on_all_fours and figure.legs else figure.up
    upright = figure.arms is not None and not figure.on_all_fours
    ranked = []
    for bone in sorted(set(figure.outside_limbs(bones)) - _parts_of_the_skull(bones)):
        offset = (bones.heads[bone] - figure.shoulders) / figure.torso
        height, part = float(dot(offset, onward)), hint_of(bones.names[bone]).part
        if abs(dot(offset, figure.across)) > 0.1 or height < -0.3 or bones.carries(bone, pair.first_bones[0]):
            continue
        if upright:
            spread = _SHORT_NECK_SPREAD if height < _HEAD_PIVOT_HEIGHT else _LONG_NECK_SPREAD
            cost = min(((height - _HEAD_PIVOT_HEIGHT) / spread) ** 2, 4.5 + abs(height)) + 3.0 * (height < 0)
            cost += _place_cost(bones, bone, len(_neck_of(bones, bone, pair.first_bones[0])))
            cost += min((float(length(reject(offset, onward))) / 0.2) ** 2, 3.0)
        else:
            cost = 3.0 - 0.8 * min(len(bones.lineage(bone)) - len(bones.lineage(pair.trunk)), 3) - min(height, 0.5)
        cost += 3.0 * (pair.trunk != NO_BONE and not bones.carries(pair.trunk, bone)) + 1.5 * (not bones.deforms[bone])
        cost -= 3.0 * _bears_face(bones, bone, figure)
        cost += 3.0 * any(_bears_face(bones, above, figure) for above in _neck_of(bones, bone, pair.first_bones[0]))
        cost += name_weight * ((part in ("auxiliary", "ornament", "neck")) / 2 - (part == "head"))
        ranked.append((float(cost), bone))
    if not ranked:
        return head_by_name(bones), False
    (cost, head), *others = sorted(ranked)
    sure = cost < 2.0 and (not others or others[0][0] > cost + 1.0)
    # A face may hang from a bone of its own, as in Rigify's metarigs.
    for above in _neck_of(bones, head, pair.first_bones[0]):
        part = hint_of(bones.names[head]).part
        if part == "face" or (part != "head" and bones.distance(above, head) < 1e-3 * bones.extent):
            head = above
    return head, sure


def _place_cost(bones: Bones, bone: int, necks: int) -> float:
    """Most rigs have a neck, with a longer head on it, and many end in a marker that is no longer than the head."""
    if necks == 0:
        return 1.5 * bool(bones.children[bone])
    own, before = float(length(bones.tails[bone] - bones.heads[bone])), bones.distance(bone, bones.parents[bone])
    if own > 1.8 * before > 0 and bones.has_true_tail(bone):
        return -1.2
    return 1.2 * (necks > 1 and own < 1.4 * before and not bones.children[bone])


def _neck_of(bones: Bones, head: int, limb: int) -> list[int]:
    return [bone for bone in bones.lineage(head)[1:] if not bones.carries(bone, limb)]


def _bears_face(bones: Bones, bone: int, figure: Figure) -> bool:
    """Eyes, ears and hair come in pairs. So do a collar's flaps, but they do not rise above the neck."""
    return any(
        dot(bones.heads[first] - bones.heads[bone], figure.up) > 0
        for first, _ in _mirrored(bones, bones.children[bone], bones.heads[bone], figure.across, figure.torso)
    )


def _mirrored(bones: Bones, among: list[int], centre: Floats, right: Floats, size: float) -> Iterator[tuple[int, int]]:
    """Pairs, left then right, that mirror each other about `centre`."""
    listed = np.array(among, int)
    offset = bones.heads[listed] - centre
    sideways, on_mirror = dot(offset, right), reject(offset, right)
    rights = np.flatnonzero(sideways > 0.01 * size)
    # Each pair of twins lies on one line through the mirror, so a tree finds them without trying every pair.
    tree = KDTree(len(rights))
    for at in rights.tolist():
        tree.insert(on_mirror[at].tolist(), at)
    tree.balance()
    for left in np.flatnonzero(sideways < -0.01 * size).tolist():
        for _, at, askew in tree.find_n(on_mirror[left].tolist(), _MOST_IN_LINE):
            gap = sideways[at] - sideways[left]
            if abs(sideways[at] + sideways[left]) < 0.3 * gap and askew < 0.08 * gap:
                yield among[left], among[at]


def find_eyes(bones: Bones, head: int, frame: Floats, torso: float, by_shape: bool) -> tuple[int, ...]:
    """Left and right, or none. `frame` holds the character's right, forward and up as columns."""
    face = list(bones.descendants(head))
    places = (bones.heads - bones.heads[head]) @ frame / torso
    # An export can flatten the hierarchy.
    face += [eye for eye in named(bones, "eye") if eye not in face and bones.deforms[eye] and length(places[eye]) < 0.5]
    ranked, on_face = [], places[face]
    for left, right in _mirrored(bones, face, bones.heads[head], frame[:, 0], torso):
        parts = {hint_of(bones.names[bone]).part for bone in (left, right)}
        place = places[right]
        cost = float((((place - _EYE_OFFSET) / _EYE_SPREAD) ** 2).sum())
        is_named = parts == {"eye"} and (place[1] < 1.0 or bones.deforms[right])
        if not (is_named or (by_shape and parts == {""} and cost < _WORST_EYE_COST + _MOST_EYE_DISCOUNT)):
            continue
        # An eye's pivot lies behind its lids or its end marker.
        around = on_face - place
        near = around[length(around) < 1.2 * place[0], 1] / place[0]
        cost += 2.0 * (int(np.any(near < -0.25)) - int(np.any(near > 0.25)))
        cost -= 0.3 * float(dot(unit(bones.tails[right] - bones.heads[right]), frame[:, 1]))
        cost += 2.0 * (not bones.deforms[right])
        ranked.append((min(cost, 20.0) / 100 - 5.0 if is_named else cost, left, right))
    if ranked and min(ranked)[0] < _WORST_EYE_COST:
        return min(ranked)[1:]
    return ()


def find_lid(bones: Bones, head: int, eye: int, frame: Floats, part: str = "lid") -> int:
    """The upper lid, or the "lower_lid", on the side of `eye`. Only its name tells a lid from a brow."""
    side = dot(bones.heads - bones.heads[head], frame[:, 0])
    lids = [bone for bone in named(bones, part, list(bones.descendants(head))) if side[bone] * side[eye] > 0]
    lids = [bone for bone in lids if bones.parents[bone] not in lids]
    return max(lids, key=lambda bone: dot(bones.heads[bone] + bones.tails[bone], frame[:, 2]), default=NO_BONE)


def find_jaw(bones: Bones, head: int) -> int:
    """By its name. Of several, the one that carries the most."""
    if is_rigify(bones):
        return bones.index.get("jaw_master", NO_BONE)
    jaws = [bone for bone in (() if head == NO_BONE else bones.descendants(head)) if is_jaw(bones.names[bone])]

    def skin_carried(jaw: int) -> int:
        return sum(bool(bones.deforms[bone]) for bone in (jaw, *bones.descendants(jaw)))

    return max(jaws, key=skin_carried, default=NO_BONE)


def find_brows(bones: Bones, head: int) -> list[int]:
    """The bones that carry the brows, by their names. One that is welded to its parent cannot slide."""
    if is_rigify(bones):
        return rigify_brows(bones)
    brows = {bone for bone in (() if head == NO_BONE else bones.descendants(head)) if is_brow(bones.names[bone])}
    return sorted(bone for bone in brows if brows.isdisjoint(bones.lineage(bone)[1:]) and not bones.connected[bone])
