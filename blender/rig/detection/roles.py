"""Puts the detectors together: from a skeleton to a map of it."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ....basics.arrays import Floats
from ....basics.geometry import UP, dot, frame_from, length, reject, unit
from ..armature.bones import NO_BONE, Bones
from ..armature.rig_map import ARM, LEG, ROLES, SIDE_NAMES, Axes, Direction, Doubt, RigMap
from .creatures import called_head, explains, level_frame, trunk_of
from .face import find_eyes, find_head, find_lid, head_by_name, named
from .facing import find_forward, forward_of_head, usual_forward
from .figure import Figure, find_figure, nearest_axis
from .hints import hint_of
from .pairs import Pair
from .rigify import is_rigify, rigify_roles

Roles = dict[str, int]

_LIMBS = (("arms", ARM), ("legs", LEG))
_UPRIGHT = 0.99  # The least cosine between a sure up and the scene's, or an axis of the armature.


@lru_cache(maxsize=64)
def find_map(bones: Bones, axes: Axes) -> RigMap:
    """The head is empty if none is found."""
    world_up = np.array(axes.up or axes.world_up, float)
    if is_rigify(bones):
        up = np.array(axes.up or UP, float)
        return _as_map(bones, rigify_roles(bones), _frame(usual_forward(up), up, axes.forward), [])
    labelled, figure = bones, find_figure(bones, world_up)
    right, wrong = _name_record(bones, figure)
    called = called_head(bones)
    if wrong >= 0.5:
        bones = bones.unnamed()
        figure = find_figure(bones, world_up) or figure
    trusted = right > 0.6
    # A bone that is called head is believed, unless names were wrong about the limbs.
    weight = 5.0 if trusted or called != NO_BONE else 1.5
    head, sure = find_head(bones, figure, weight) if figure else (head_by_name(bones), True)
    is_explained = explains(bones, figure, head, world_up) and (head == called or (wrong >= 0.5 and sure))
    if called != NO_BONE and not is_explained and (level := level_frame(labelled, figure, called, world_up)):
        return _creature(labelled, called, _frame(level[0], level[1], axes.forward))
    if figure and axes.up:
        across = reject(figure.across, world_up)
        figure = replace(figure, up=world_up, across=unit(across)) if length(across) > 0.5 else None
    up = figure.up if figure else nearest_axis(world_up)
    if head == NO_BONE:
        return _as_map(bones, {}, frame_from(np.roll(up, 1), up), [])
    unsure = figure.unsure if figure else ()
    doubts = [Doubt(f"{limb[0]}_l", f"Other bones could be the {name}.") for name, limb in _LIMBS if name in unsure]
    if not sure or head not in (named(labelled, "head") or [head]):
        doubts.append(Doubt("head", f"The head may not be '{labelled.names[head]}'."))

    ahead, sure = find_forward(bones, figure, head) if figure else forward_of_head(bones, head, up)
    if not (sure or _is_level(axes.forward, up)):
        doubts.append(Doubt("forward", "Which way it faces is a guess."))
    if not axes.up and max(dot(up, world_up), np.abs(up).max()) < _UPRIGHT:
        doubts.append(Doubt("up", "Which way is up is a guess."))
    frame = _frame(ahead, up, axes.forward)

    roles = _trunk_and_limbs(bones, figure, head, frame) if figure else _trunk_by_name(bones, head)
    upright = figure is not None and not figure.on_all_fours
    eyes = find_eyes(bones, head, frame, figure.torso if figure else bones.extent, by_shape=upright and not trusted)
    limbs = (roles.get(f"{part}_l", NO_BONE) for part in ("forearm", "shin"))
    for role, bone in zip(("head", "forearm_l", "shin_l"), (head, *limbs), strict=True):
        if bone != NO_BONE and bones.deforms.any() and not bones.deforms[[bone, *bones.descendants(bone)]].any():
            doubts.append(Doubt(role, f"'{labelled.names[bone]}' carries no deforming bone, so no skin may follow it."))
    if eyes and hint_of(bones.names[eyes[0]]).part != "eye":
        doubts.append(Doubt("eye_l", "The eyes were chosen by their place alone."))
    return _as_map(labelled, roles | _face(bones, head, eyes, frame), frame, doubts)


def _creature(bones: Bones, head: int, frame: Floats) -> RigMap:
    eyes = find_eyes(bones, head, frame, bones.extent, by_shape=False)
    return _as_map(bones, trunk_of(bones, head) | _face(bones, head, eyes, frame), frame, [])


def _face(bones: Bones, head: int, eyes: tuple[int, ...], frame: Floats) -> Roles:
    roles = {"head": head}
    for side, eye in zip(SIDE_NAMES, eyes, strict=False):
        roles |= {f"eye_{side}": eye, f"lid_{side}": find_lid(bones, head, eye, frame)}
    return roles


def _frame(ahead: Floats, up: Floats, told: Direction | None) -> Floats:
    """`told` is the user's word on which way it faces."""
    return frame_from(reject(np.array(told), up) if _is_level(told, up) else ahead, up)


def _is_level(direction: Direction | None, up: Floats) -> bool:
    return direction is not None and bool(length(reject(np.array(direction), up)) > 0.5)


def _as_map(bones: Bones, roles: Roles, frame: Floats, doubts: list[Doubt]) -> RigMap:
    names = tuple(bones.names[roles[role]] if roles.get(role, NO_BONE) != NO_BONE else "" for role in ROLES)
    return RigMap(names, tuple(frame[:, 1].tolist()), tuple(frame[:, 2].tolist()), tuple(doubts))


def _name_record(bones: Bones, figure: Figure | None) -> tuple[float, float]:
    """The shares of the limbs' bones that are named as what they are, and as something else."""
    if figure is None or figure.on_all_fours:
        return 0.0, 0.0
    claims = [
        (hint_of(bones.names[bone]).part, part)
        for pair, limb in ((figure.arms, ARM), (figure.legs, LEG))
        if pair
        for both, part in zip(pair.bones, limb, strict=True)
        for bone in both
        if bone != NO_BONE
    ]
    right = sum(claim == part for claim, part in claims) / len(claims)
    return right, sum(claim not in ("", part) for claim, part in claims) / len(claims)


def _trunk_by_name(bones: Bones, head: int) -> Roles:
    line = bones.lineage(head)[:0:-1]
    back = named(bones, "spine", line)
    return _first_of(hips=named(bones, "hips", line), neck=named(bones, "neck", line), chest=back[-1:], spine=back[:-1])


def _first_of(**options: list[int]) -> Roles:
    return {role: bones[0] for role, bones in options.items() if bones}


def _trunk_and_limbs(bones: Bones, figure: Figure, head: int, frame: Floats) -> Roles:
    arms, legs = figure.arms, figure.legs
    height = dot(bones.heads - figure.shoulders, figure.up) / figure.torso
    line = bones.lineage(head)[:0:-1]
    if legs:
        hips = bones.common_ancestor(legs.trunk, head)
        hips = legs.trunk if hips == NO_BONE else _pelvis(bones, hips, legs)
        line = [bone for bone in line if not bones.carries(bone, legs.first_bones[0])]
    else:
        line = [bone for bone in line if height[bone] > -1.2]
        hips = line.pop(0) if line and arms and line[0] != arms.trunk else NO_BONE

    back = [bone for bone in line if arms and bones.carries(bone, arms.first_bones[0])]
    back = back or [bone for bone in line if height[bone] < 0 and bone not in named(bones, "neck", line)]
    neck = [bone for bone in line if bone not in back]
    # 3ds Max hangs the clavicles from the neck. They are held in place, unless they are welded to it.
    loose = len(back) > 1 and arms and not bones.connected[arms.first_bones[0]] and not figure.on_all_fours
    if loose and (named(bones, "neck", back[-1:]) or (not neck and height[back[-1]] > 0.02)):
        neck.insert(0, back.pop())
    roles = _first_of(hips=[hips], spine=back[:-1], chest=back[-1:], neck=neck)
    if figure.on_all_fours:
        return roles
    for pair, limb in ((arms, ARM), (legs, LEG)):
        if pair:
            sides = SIDE_NAMES if dot(pair.across, frame[:, 0]) > 0 else SIDE_NAMES[::-1]
            parts = dict(zip(limb, pair.bones, strict=True))
            if limb == ARM:
                parts["clavicle"] = _clavicles(bones, pair)
            roles |= {f"{part}_{side}": both[at] for part, both in parts.items() for at, side in enumerate(sides)}
    return roles


def _pelvis(bones: Bones, fork: int, legs: Pair) -> int:
    """The bone where legs and spine part, or its parent if that is nearer the thighs, as in some Bipeds."""
    parent = bones.parents[fork]
    if parent == NO_BONE:
        return fork
    return parent if length(bones.heads[parent] - legs.root) < 0.5 * length(bones.heads[fork] - legs.root) else fork


def _clavicles(bones: Bones, arms: Pair) -> tuple[int, int]:
    if arms.girdle:
        return arms.girdle[0]
    first, second = (bones.parents[bone] for bone in arms.bones[0])
    return (first, second) if arms.trunk not in (first, second) else (NO_BONE, NO_BONE)
