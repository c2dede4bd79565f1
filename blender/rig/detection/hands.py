"""Finds the fingers of a hand, and from them which way its palm faces."""

from dataclasses import dataclass

import numpy as np

from ....basics.arrays import Floats
from ....basics.digits import FIST, THUMB
from ....basics.geometry import FORWARD, UP, angle_between, cross, dot, length, reject, unit
from ....motion.body.standard_body import DIGITS
from ..armature.bones import NO_BONE, Bones
from .hints import hint_of
from .rigify import is_rigify, rigify_fingers

_HAND_PER_FOREARM = 0.74


@dataclass(frozen=True)
class Hand:
    """In the character's frame."""

    fingertip: Floats
    palm: Floats
    curls: dict[int, Floats]  # For each finger bone, the rotation vector that closes it into a fist.
    chains: tuple[tuple[int, ...], ...]  # The bones that bend in each digit, as in `Body`. A missing one has none.
    digits: Floats  # (5, 4, 3) As in `Body`.


def find_hand(bones: Bones, heads: Floats, hand: int, forearm: Floats, side: float) -> Hand:
    """`heads` (n, 3) and `forearm`, from elbow to wrist, are in the character's frame. `side` is 1 on the right."""
    chains = _finger_chains(bones, heads, hand, float(length(forearm))) if hand != NO_BONE else []
    thumb = _thumb(bones, heads, hand, chains)
    fingers = [_without_metacarpal(heads, hand, chain) for chain in chains if chain is not thumb]
    fingertip = forearm * _HAND_PER_FOREARM
    if jointed := [chain for chain in fingers if len(chain) > 1]:
        knuckles = heads[[chain[0] for chain in jointed]].mean(axis=0) - heads[hand]
        reach = max(_finger_length(heads, chain) for chain in jointed)
        fingertip = unit(knuckles + 0.1 * forearm) * (length(knuckles) + reach)
    along = unit(fingertip)

    # With nothing to go by, thumbs point forward, as they do in both the T-pose and the A-pose.
    thumbward = unit(reject(FORWARD if abs(along[1]) < 0.85 else UP, along))
    if thumb and length(offset := reject(heads[thumb[-1]] - heads[hand], along)) > 0.05 * length(fingertip):
        # A thumb droops toward the palm, so it overrules the usual direction only when far from it.
        thumbward = thumbward if dot(unit(offset), thumbward) > 0.6 else unit(offset)
    if len(fingers) > 1:
        knuckles = reject(heads[[chain[0] for chain in fingers]], along)
        gaps = (knuckles[:, None] - knuckles).reshape(-1, 3)
        if length(row := gaps[length(gaps).argmax()]) > 0.05 * length(fingertip):
            thumbward = unit(row) * np.copysign(1.0, dot(row, thumbward))
    palm = side * cross(thumbward, along)

    curls: dict[int, Floats] = {}
    for chain in fingers:
        curls |= dict(zip(chain, FIST[-1, 1:, None] * cross(along, palm), strict=False))
    if len(thumb) > 1:
        axis = unit(cross(heads[thumb[-1]] - heads[thumb[0]], palm - 0.8 * thumbward))
        curls |= dict(zip(thumb, FIST[THUMB, 1:, None] * axis, strict=False))
    frame = np.array([thumbward, along, palm]) / length(fingertip)
    chains = [thumb, *_in_order(fingers, dot(heads, thumbward))]
    digits = [
        _points_of((heads[chain[:4]] - heads[hand]) @ frame.T, usual) if chain else usual
        for chain, usual in zip(chains, DIGITS, strict=True)
    ]
    return Hand(fingertip, palm, curls, tuple(tuple(chain[:3]) for chain in chains), np.array(digits))


def _in_order(fingers: list[list[int]], thumbward: Floats) -> list[list[int]]:
    """Four, from the index on. A mitten is the middle one."""
    missing: list[list[int]] = [[]]
    ordered = missing * (len(fingers) == 1) + sorted(fingers, key=lambda chain: -thumbward[chain[0]])
    return (ordered + missing * 4)[:4]


def _points_of(joints: Floats, usual: Floats) -> Floats:
    """(4, 3) Those that a digit lacks go straight on, in the usual proportions."""
    points, lengths = list(joints), length(np.diff(usual, axis=0))
    if len(points) == 1:
        points.append(points[0] + usual[1] - usual[0])
    while len(points) < len(usual):
        points.append(points[-1] + (points[-1] - points[-2]) * lengths[len(points) - 1] / lengths[len(points) - 2])
    return np.array(points)


def _finger_chains(bones: Bones, heads: Floats, hand: int, forearm: float) -> list[list[int]]:
    if is_rigify(bones):
        return rigify_fingers(bones, hand)
    chains, waiting = [], list(bones.children[hand])
    while waiting:
        chain = [waiting.pop(0)]
        while len(bones.children[chain[-1]]) == 1:
            chain += bones.children[chain[-1]]
        waiting += bones.children[chain[-1]]
        near = length(heads[chain] - heads[hand]).max() < 1.3 * forearm
        if near and not bones.children[chain[-1]] and hint_of(bones.names[chain[0]]).part != "auxiliary":
            chains.append(chain)
    called = [
        chain for chain in chains if any(hint_of(bones.names[bone]).part in ("finger", "thumb") for bone in chain)
    ]
    jointed = [chain for chain in chains if len(chain) > 1]
    # A lone chain with no such name is more likely the holder of a prop.
    return called if len(called) >= len(jointed) or len(jointed) < 2 else jointed


def _thumb(bones: Bones, heads: Floats, hand: int, chains: list[list[int]]) -> list[int]:
    if len(chains) < 2:
        return []
    if len(called := [chain for chain in chains if hint_of(bones.names[chain[0]]).part == "thumb"]) == 1:
        return called[0]
    tips = heads[[chain[-1] for chain in chains]] - heads[hand]
    # The thumb stands apart from the rest, and reaches least far.
    others = unit(tips.sum(axis=0) - tips)
    apart = angle_between(tips, others)
    odd = int((apart - dot(tips, others) / length(tips).max()).argmax())
    return chains[odd] if len(chains) == 5 or apart[odd] > np.radians(22) else []


def _without_metacarpal(heads: Floats, hand: int, chain: list[int]) -> list[int]:
    if len(chain) > 1 and length(heads[chain[0]] - heads[hand]) < 0.55 * length(heads[chain[1]] - heads[hand]):
        return chain[1:]
    return chain


def _finger_length(heads: Floats, chain: list[int]) -> float:
    """A chain of three joints or fewer has no marker at its tip, so its last segment is estimated."""
    segments = length(np.diff(heads[chain], axis=0))
    return float(segments.sum() + (0.85 * segments[-1] if len(chain) <= 3 else 0.0))
