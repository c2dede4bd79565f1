"""Chooses the arms and legs among the candidates, which tells where the trunk is and which way is up."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ....basics.arrays import Floats
from ....basics.geometry import IDENTITY, angle_between, cross, dot, length, reject, unit
from ..armature.bones import NO_BONE, Bones
from .hints import hint_of
from .pairs import Pair, limb_pairs

_WORST_FIGURE_COST = 26.0
_WORST_LONE_PAIR_COST = 4.0
_RIVAL_COST_MARGIN = 1.0


@dataclass(frozen=True)
class Figure:
    arms: Pair | None  # A quadruped's forelegs.
    legs: Pair | None
    on_all_fours: bool
    up: Floats
    across: Floats  # To the left or to the right.
    shoulders: Floats  # The point between them.
    torso: float  # From between the thighs to between the shoulders: the yardstick for the head.
    unsure: tuple[str, ...] = ()  # "arms" or "legs", where another pair would do nearly as well.

    def outside_limbs(self, bones: Bones) -> list[int]:
        roots = [bone for pair in (self.arms, self.legs) if pair for bone in pair.first_bones]
        inside = {bone for root in roots for bone in (root, *bones.descendants(root))}
        return [bone for bone in range(len(bones)) if bone not in inside]


def find_figure(bones: Bones, world_up: Floats) -> Figure | None:
    arms, legs = limb_pairs(bones)
    ranked = sorted(((_cost(bones, *pairs, legs), *pairs) for pairs in product(arms, legs)), key=lambda entry: entry[0])
    if not ranked or ranked[0][0] > _WORST_FIGURE_COST:
        return _half_figure(bones, arms, legs, world_up)
    cost, front, hind = ranked[0]
    rivals = [entry for entry in ranked if entry[0] < cost + _RIVAL_COST_MARGIN]
    unsure = ("arms",) * any(rival.bones != front.bones for _, rival, _ in rivals)
    unsure += ("legs",) * any(rival.bones != hind.bones for _, _, rival in rivals)
    on_all_fours = _on_all_fours(front, hind)
    upward = -hind.direction - front.direction if on_all_fours else front.root - hind.points[2].mean(axis=0)
    up = squared_up(upward, world_up)
    sideways = front.across + hind.across * np.sign(dot(front.across, hind.across))
    torso = float(length(front.root - hind.root))
    # A measured skeleton is a little lopsided; one that is exactly symmetric needs no squaring.
    across = (
        unit(reject(sideways, up)) if length(cross(front.across, hind.across)) < 1e-4 else _squared_across(sideways, up)
    )
    return Figure(front, hind, on_all_fours, up, across, front.root, torso, () if on_all_fours else unsure)


def _on_all_fours(arms: Pair, legs: Pair) -> bool:
    level = angle_between(legs.direction, legs.root - arms.root) > np.radians(55)
    return bool(level and dot(arms.direction, unit(legs.direction)) > 0.7 and arms.span > 0.5 * legs.span)


def _cost(bones: Bones, arms: Pair, legs: Pair, all_legs: list[Pair]) -> float:
    spine = arms.root - legs.root
    torso = float(length(spine))
    nested = any(bones.carries(a, b) or bones.carries(b, a) for a, b in product(arms.first_bones, legs.first_bones))
    if nested or torso < 0.15 * legs.span:
        return np.inf
    cost = arms.cost + legs.cost + (1 - dot(arms.across, legs.across) ** 2) / 0.04
    cost += (dot(spine, legs.across) / torso / 0.1) ** 2
    # Hierarchies run from the hips to the chest.
    if arms.trunk != legs.trunk:
        cost += 2.0 * (bones.carries(arms.trunk, legs.trunk) - bones.carries(legs.trunk, arms.trunk))
    if _on_all_fours(arms, legs):
        return float(cost + 3.0 + (np.log(arms.span / legs.span) / 0.4) ** 2)
    up = spine / torso
    cost += min((angle_between(legs.direction, -up) / np.radians(30)) ** 2, 9.0) + 9.0 * (length(legs.direction) < 0.6)
    cost += (np.log(torso / legs.span / 0.7) / 0.6) ** 2 + (np.log(arms.span / torso / 1.05) / 0.35) ** 2
    # A skirt stops short of the ground, a cape hangs straight, and wings start behind the back.
    lowest = min(dot(pair.points[2].mean(axis=0), up) for pair in all_legs)
    cost += min(float(dot(legs.points[2].mean(axis=0), up) - lowest) / torso / 0.15, 3.0)
    cost += 1.5 * (length(arms.direction) > 0.97)
    if arms.trunk != NO_BONE:
        cost += min((length(reject(arms.root - bones.heads[arms.trunk], up)) / torso / 0.15) ** 2, 3.0)
        # Pigtails hang from the head, and shoulders are not far below what carries them.
        cost += min((max(float(dot(bones.heads[arms.trunk] - arms.root, up)) / torso - 0.2, 0.0) / 0.1) ** 2, 3.0)
    return float(cost + 8.0 * (not _has_crown(bones, arms, up, torso)))


def _has_crown(bones: Bones, arms: Pair, up: Floats, torso: float) -> bool:
    """Whether some bone could be a head above these shoulders."""
    offset = bones.heads - arms.root
    central = np.abs(dot(offset, arms.across)) < 0.08 * torso
    above = np.flatnonzero(central & (dot(offset, up) > 0.04 * torso)).tolist()
    return any(not bones.carries(bone, arms.first_bones[0]) for bone in above)


def _half_figure(bones: Bones, arms: list[Pair], legs: list[Pair], world_up: Floats) -> Figure | None:
    """A bust with arms, or a bird on two legs. With one pair only, the scene must say which way is up."""
    up = squared_up(world_up, world_up)

    def plausible(pair: Pair) -> bool:
        on_head = any(hint_of(bones.names[bone]).part == "head" for bone in bones.lineage(pair.trunk))
        level = abs(float(dot(pair.across, up))) < 0.2
        return pair.cost < _WORST_LONE_PAIR_COST and level and not on_head and _has_crown(bones, pair, up, pair.span)

    options = [(pair, True) for pair in arms if plausible(pair) and dot(pair.direction, up) < 0.3]
    options += [(pair, False) for pair in legs if plausible(pair) and dot(pair.direction, up) < -0.8]
    if not options:
        return None
    pair, is_arms = min(options, key=lambda option: option[0].cost)
    across = _squared_across(pair.across, up)
    if is_arms:
        return Figure(pair, None, False, up, across, pair.root, pair.span / 1.05)
    return Figure(None, pair, False, up, across, pair.root + up * 0.6 * pair.span, 0.6 * pair.span)


def squared_up(measured: Floats, world_up: Floats) -> Floats:
    """Bodies lean a little, but are nearly always modelled along an axis of the armature or of the scene."""
    axis = nearest_axis(measured)
    if angle_between(axis, measured) < np.radians(7):
        return axis
    nearest = min(axis, world_up, key=lambda option: float(angle_between(option, measured)))
    return nearest if angle_between(nearest, measured) < np.radians(25) else unit(measured)


def _squared_across(measured: Floats, up: Floats) -> Floats:
    axis = nearest_axis(measured)
    return unit(reject(axis if angle_between(axis, measured) < np.radians(2) else measured, up))


def nearest_axis(vector: Floats) -> Floats:
    axis = int(np.abs(vector).argmax())
    return IDENTITY[axis] * np.sign(vector[axis])
