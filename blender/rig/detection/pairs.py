"""Candidates for a pair of arms or legs: two chains of matching lengths, and the three joints that best make a limb.

Costs here and in the other detectors are squared deviations from what is usual, so that they can be added up.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, pairwise, product

import numpy as np

from ....basics.arrays import Floats
from ....basics.geometry import angle_between, length, reject, unit
from ..armature.bones import NO_BONE, Bones
from ..armature.rig_map import ARM, LEG
from .hints import hint_of

Twins = list[tuple[int, int]]

_SHORTEST = 0.08  # Of the skeleton's extent.
_LONGEST_CHAIN = 12
_MOST_CANDIDATES = 12
_MOST_BRANCHES = 16
_MOST_ALIKE_BRANCHES = 8
_WORST_PAIR_COST = 16.0
_NAME_BONUS = 1.0
_NO_SKIN = 0.7  # For each bone of a pair.
# The end of a bone whose tail is a guess lies within this share of the segment before it.
_GUESSED_END = 0.35


@dataclass(frozen=True)
class Pair:
    """Which side is left is not yet known."""

    bones: tuple[tuple[int, int], ...]  # Upper, lower and end. The end is NO_BONE where only a tail marks it.
    points: Floats  # (3, 2, 3) Those joints, on both sides.
    girdle: tuple[tuple[int, int], ...]  # The bones between the trunk and the upper ones.
    trunk: int  # The bone that both hang from.
    cost: float

    @property
    def root(self) -> Floats:
        return self.points[0].mean(axis=0)

    @property
    def across(self) -> Floats:
        """The unit vector from the first side to the second."""
        return unit((self.points[:, 1] - self.points[:, 0]).sum(axis=0))

    @property
    def direction(self) -> Floats:
        """From the roots to the ends, in spans: short for limbs that are held out sideways."""
        return (self.points[2].mean(axis=0) - self.root) / self.span

    @property
    def span(self) -> float:
        return float(length(np.diff(self.points, axis=0)).sum() / 2)

    @property
    def first_bones(self) -> tuple[int, int]:
        return (self.girdle or self.bones)[0]


def limb_pairs(bones: Bones) -> tuple[list[Pair], list[Pair]]:
    """Candidates for the arms, and for the legs."""
    chains = list(_TwinFinder(bones).chains())
    found = []
    for limb in (ARM, LEG):
        pairs = [pair for chain in chains if (pair := _best_limb(bones, chain, limb))]
        named = _best_limb(bones, _named_chain(bones, limb), limb)
        if named and all(set(named.bones[0]) != set(pair.bones[0]) for pair in pairs):
            pairs.append(named)
        found.append(sorted(pairs, key=lambda pair: pair.cost)[:_MOST_CANDIDATES])
    return found[0], found[1]


class _TwinFinder:
    """Walks down two branches in step, so that what only one of them has, such as a sword, drops out."""

    def __init__(self, bones: Bones) -> None:
        self._bones = bones
        self._children = {bone: children + self._continuation(bone) for bone, children in bones.children.items()}

    def chains(self) -> Iterator[Twins]:
        for siblings in self._bones.children.values():
            for first, second in combinations(
                self._outstanding([bone for bone in siblings if self._children[bone]]), 2
            ):
                yield self._longest(first, second, _LONGEST_CHAIN)[1]

    def _outstanding(self, branches: list[int]) -> list[int]:
        """Limbs come in few. Of many branches with as many bones each, such as hair, only the longest may be one."""
        if len(branches) <= _MOST_BRANCHES:
            return branches
        bones, families = self._bones, defaultdict(list)
        for branch in branches:
            below = list(bones.descendants(branch))
            families[len(below)].append((length(bones.heads[below] - bones.heads[branch]).max(initial=0.0), branch))
        return sorted(branch for family in families.values() for _, branch in sorted(family)[-_MOST_ALIKE_BRANCHES:])

    def _continuation(self, bone: int) -> list[int]:
        """A hand or foot that starts at this bone's end, but hangs from a control elsewhere or from nothing."""
        bones = self._bones
        if bone == NO_BONE:
            return []
        loose = self._at_the_tail(bone) or self._near_the_end(bone)
        loose.sort(
            key=lambda other: (not bones.deforms[other], hint_of(bones.names[other]).part == "auxiliary", -other)
        )
        return loose[:1]

    def _at_the_tail(self, bone: int) -> list[int]:
        bones = self._bones
        if not bones.has_true_tail(bone):
            return []
        there = np.flatnonzero(length(bones.heads - bones.tails[bone]) < 1e-3 * bones.extent).tolist()
        if any(bones.parents[other] == bone for other in there):
            return []
        loose = [other for other in there if not (bones.connected[other] or bones.carries(other, bone))]
        # The wrist at the end of a twist bone or an IK chain is already its own limb's.
        return [other for other in loose if not bones.has_true_tail(other)]

    def _near_the_end(self, bone: int) -> list[int]:
        """Importers guess the tail of a last bone, so its end is also looked for straight on from its parent."""
        bones, parent = self._bones, self._bones.parents[bone]
        if parent == NO_BONE or not bones.deforms[bone] or bones.deforms[bones.children[bone]].any():
            return []
        segment = bones.distance(parent, bone)
        if segment < _SHORTEST * bones.extent:
            return []
        ends = np.array([bones.tails[bone], 2 * bones.heads[bone] - bones.heads[parent]])
        gaps = length(bones.heads[:, None] - ends).min(axis=1)
        near = np.flatnonzero(bones.deforms & ~bones.connected & (gaps < _GUESSED_END * segment)).tolist()
        limb = set(bones.lineage(bone))

        def is_loose_end(other: int) -> bool:
            carriers = [one for one in bones.lineage(other)[1:] if one not in limb]
            is_small = (length(bones.heads[list(bones.descendants(other))] - bones.heads[other]) < segment).all()
            is_loose = all(one in near or not bones.deforms[one] for one in carriers)
            is_beyond = bones.distance(bone, other) > segment / 2 and not bones.carries(parent, other)
            return bool(is_small and is_loose and is_beyond and other not in limb)

        loose = list(filter(is_loose_end, near))
        return sorted((one for one in loose if bones.parents[one] not in loose), key=lambda one: gaps[one])[:1]

    def _longest(self, first: int, second: int, depth: int) -> tuple[float, Twins]:
        bones, best = self._bones, (-1.0, Twins())
        for one, other in product(self._children[first], self._children[second]) if depth else ():
            steps = bones.distance(first, one), bones.distance(second, other)
            if abs(steps[0] - steps[1]) <= 0.15 * max(steps) + 0.004 * bones.extent:
                reach, chain = self._longest(one, other, depth - 1)
                # Controls often run alongside the bones that carry the skin.
                reach += (
                    min(steps) * (1.0 if bones.deforms[one] and bones.deforms[other] else 0.6) + 0.02 * bones.extent
                )
                best = max(best, (reach, chain))
        return max(best[0], 0.0), [(first, second), *best[1]]


def _named_chain(bones: Bones, limb: tuple[str, ...]) -> Twins:
    """For limbs whose hierarchy is broken, or differs between the sides."""
    named: dict[tuple[str, int], int] = {}
    for bone in sorted(range(len(bones)), key=lambda bone: not bones.deforms[bone]):
        hint = hint_of(bones.names[bone])
        named.setdefault((hint.part, hint.side), bone)
    if not all((part, side) in named for part in limb for side in (-1, 1)):
        return []
    return [(named[part, -1], named[part, 1]) for part in limb]


def _best_limb(bones: Bones, chain: Twins, limb: tuple[str, ...]) -> Pair | None:
    if len(chain) < 2:
        return None
    points = bones.heads[np.array(chain)]
    if len(chain) <= 3 and all(bones.has_true_tail(bone) and not bones.children[bone] for bone in chain[-1]):
        chain, points = [*chain, (NO_BONE, NO_BONE)], np.concatenate([points, bones.tails[np.array(chain[-1:])]])
    along = np.concatenate([[0.0], np.cumsum(length(np.diff(points, axis=0)).mean(axis=1))])
    if len(chain) < 3 or along[-1] < _SHORTEST * bones.extent:
        return None
    cost, joints = min(
        (_shape_cost(points, along, joints, limb) + _bone_cost(bones, chain, joints, limb), joints)
        for joints in combinations(range(len(chain)), 3)
    )
    if cost > _WORST_PAIR_COST:
        return None
    trunk = bones.common_ancestor(*chain[0])
    return Pair(tuple(chain[at] for at in joints), points[list(joints)], tuple(chain[: joints[0]]), trunk, cost)


def _shape_cost(points: Floats, along: Floats, joints: tuple[int, ...], limb: tuple[str, ...]) -> float:
    root, middle, end = joints
    upper, lower = along[middle] - along[root], along[end] - along[middle]
    span = upper + lower
    if min(upper, lower) < 0.2 * span or span < 0.2 * along[-1]:
        return np.inf
    gaps = points[list(joints), 1] - points[list(joints), 0]
    width, beyond = length(gaps[0]) / span, (along[-1] - along[end]) / span
    cost = (np.log(lower / upper / 0.95) / 0.25) ** 2 + (along[root] / span / 0.5) ** 2
    cost += (max(beyond - 0.38, 0.0) / 0.2) ** 2 + 0.5 * (beyond == 0)
    cost += (max((0.33 if limb == ARM else 0.08) - width, 0.0) / (0.12 if limb == ARM else 0.03)) ** 2
    cost += min((length(reject(gaps, unit(gaps.sum(axis=0)))).mean() / span / 0.15) ** 2, 5.0)
    # Only twist bones lie within a segment, and they lie along it.
    for start, stop in pairwise(joints):
        for at in range(start + 1, stop):
            before, after = points[at, 0] - points[start, 0], points[stop, 0] - points[at, 0]
            apart = min(length(before), length(after)) > 0.02 * span
            cost += 0.3 + apart * (angle_between(before, after) / np.radians(22)) ** 2
    if limb == LEG and beyond > 0:
        foot = angle_between(points[end, 0] - points[middle, 0], points[-1, 0] - points[end, 0])
        cost -= 1.5 * min(foot / np.radians(50), 1.0)
    return float(cost)


def _bone_cost(bones: Bones, chain: Twins, joints: tuple[int, ...], limb: tuple[str, ...]) -> float:
    # A limb forks at its end, not on the way there.
    cost = 1.5 * sum(len(bones.children[chain[at][0]]) > 1 for at in range(joints[1] + 1, joints[2]))
    for at, part in zip(joints, limb, strict=True):
        if chain[at][0] == NO_BONE:
            cost += 2.0
            continue
        for side in chain[at]:
            named = hint_of(bones.names[side]).part
            cost += _NAME_BONUS * ((named in ("auxiliary", "ornament")) - (named == part)) / 2
            cost += _NO_SKIN * (not bones.deforms[side])
    if limb == ARM and (hand := chain[joints[2]][0]) != NO_BONE:
        fingers = sum(bool(bones.children[child]) for child in bones.children[hand])
        cost -= 3.0 * (fingers >= 3) + 1.0 * (fingers == 2)
    return cost
