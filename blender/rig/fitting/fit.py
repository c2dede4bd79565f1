"""Fits the standard skeleton to a rig at rest: its proportions, and how each joint rides on a bone."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from ....basics.arrays import Floats, Ints
from ....basics.digits import Digits, hand_frames
from ....basics.errors import AvaError
from ....basics.geometry import FORWARD, RIGHT, UP, angle_between, cross, dot, frame_from, inverse, length, unit
from ....motion.body.skeleton import (
    ARM_JOINTS,
    EYES,
    FEET,
    FOREARMS,
    HANDS,
    HUMAN_STATURE,
    JOINTS,
    LEG_JOINTS,
    PARENT,
    SHINS,
    SIDES,
    THIGHS,
    UPPER_ARMS,
    Body,
    Joint,
)
from ....motion.body.standard_body import standard_body, usual_figure
from ...data.members import stored
from ..armature.bones import NO_BONE, NO_BONES, Bones
from ..armature.frames import rotation_of
from ..armature.rig_map import JOINT_ROLES, RigMap
from ..detection.feet import Foot, find_foot
from ..detection.hands import Hand, find_hand
from ..detection.twists import Twist, find_twists
from .amounts import UPPER_JOINTS
from .properties import as_tried, parts_in, shape_of, survey

_USUAL = standard_body().rest[0]
_TAIL_TO_TIP_SHARE = 0.12  # Of the hand.
_OUT_OF_PAD_COSINE = 0.8
_SOLE_ROUNDING = 0.01  # Of the stature.
# A pose that scales the body by less than this share leaves it as it is.
_SLIGHT_GROWTH = 0.005

# As shares of the leg's length: how far the skin of the feet reaches under the ankles, and ahead of them.
Soles = tuple[float, float]
# The rows of `Body.figure`, as shares of `Fit.height`. A piece that has no skin is all zeros.
FigureShares = tuple[tuple[float, ...], ...]


class SkinEyes(NamedTuple):
    """What the skin says of the eyes."""

    reach: tuple[float, ...]  # As in `Body.eye_reach`.
    are_boneless: bool = False  # They are shape keys or objects.
    places: tuple[float, ...] = ()  # Left and then right, in the armature's space, if no bones say where they are.


class SkinHand(NamedTuple):
    """What the skin says of a hand, as in `Body`."""

    tips: tuple[float, ...]  # Three numbers for each digit.
    radii: tuple[float, ...]
    palm_depth: float


class SkinMeasures(NamedTuple):
    """What the skin says of the body. Where it says nothing, the bones are judged."""

    soles: Soles | None = None
    eyes: SkinEyes | None = None
    seat: float | None = None  # `Body.seat_depth`, as a share of the leg's length.
    hands: tuple[SkinHand, ...] = ()
    figure: FigureShares | None = None


NO_SKIN = SkinMeasures()


@dataclass(frozen=True, eq=False)
class Fit:
    """Shared by all rigs of one skeleton, map and scale."""

    bones: Bones  # Those of the armature, which all indices are of.
    skeleton: Bones  # In which the parts were found: the same, only the deforming ones, or the same in a pose.
    rig_map: RigMap
    body: Body  # Of one agent.
    own_bones: Ints  # (J,) The bone of each joint, or NO_BONE.
    carriers: Ints  # (J,) The bone on which each joint rides. NO_BONE is the object itself.
    rests: Floats  # (bones + 1, 4, 4) From each bone's space to the character's, in metres. The object comes last.
    hands: tuple[Hand, ...]  # Left and right, if it has arms.
    feet: tuple[Foot, ...]  # Likewise, if it has legs.
    twists: dict[int, list[Twist]]  # By the joint at which their segment starts.
    skin: SkinMeasures
    scale: float  # Metres per unit of the object, on average; negative if it is mirrored.
    is_uneven: bool  # Scaled more along one axis than another.

    @property
    def height(self) -> float:
        """Of its joints, which no measure of the skin changes."""
        return _height_of(self.body.rest[0])

    @property
    def joint_of_skin(self) -> dict[int, int]:
        """For each bone of a control rig's skin, the joint with which it moves. Empty for other rigs."""
        skeleton = self.skeleton if self.rig_map.is_control_rig else NO_BONES
        joints = {self.bones.names[bone]: joint for joint, bone in enumerate(self.own_bones) if bone != NO_BONE}
        for name, parent in zip(skeleton.names, skeleton.parents, strict=True):
            joints.setdefault(name, Joint.HIPS if parent == NO_BONE else joints[skeleton.names[parent]])
        return {self.bones.index[name]: int(joints[name]) for name in skeleton.names}

    def carried_by(self, bone: int) -> list[int]:
        """The bones below one in the skeleton."""
        skeleton = self.skeleton
        below = skeleton.descendants(skeleton.index[self.bones.names[bone]])
        return [self.bones.index[skeleton.names[one]] for one in below]

    @property
    def offsets(self) -> Floats:
        """(J, 4) Each joint in its carrier's space."""
        points = np.concatenate([self.body.rest[0], np.ones((JOINTS, 1))], axis=1)
        return np.linalg.solve(self.rests[self.carriers], points[..., None])[..., 0]

    @property
    def turns(self) -> Floats:
        """(J, 3, 3) Each joint's rotation in its carrier's frame."""
        return inverse(rotation_of(self.rests[self.carriers]))


def fit_of(obj: Any, metres_per_unit: float, skin: SkinMeasures = NO_SKIN) -> Fit:
    return fitter_of(obj, metres_per_unit)(skin)


def fitter_of(obj: Any, metres_per_unit: float) -> Callable[[SkinMeasures], Fit]:
    """Reads the rig once, for fits with any skin."""
    seen, group = survey(obj), stored(obj, "ava_rig")
    found = as_tried(obj, parts_in(obj, seen))
    matrix = shape_of(obj) * metres_per_unit * ((group and group.growth) or growth_of(obj, found) or 1.0)
    scale = float(np.cbrt(np.linalg.det(matrix)))
    if not abs(scale) > 1e-9:
        raise AvaError(f"'{obj.name}' has a scale of zero, so it has no shape. Give it a size on every axis.")
    # What is left of the matrix without its rotation, rounded so that the members of a crowd share one fit.
    _, stretches, axes = np.linalg.svd(matrix)
    shape = tuple(((axes.T * (stretches / abs(scale))) @ axes).round(5).ravel().tolist())
    return partial(_fit, seen.bones, seen.skeleton, found, float(f"{scale:.6g}"), shape)


def untried_fit(obj: Any) -> Fit:
    """In the armature's own units, with all its parts, whether or not they follow."""
    seen, mirror = survey(obj), -1.0 if np.linalg.det(shape_of(obj)) < 0 else 1.0
    return _fit(seen.bones, seen.skeleton, parts_in(obj, seen), mirror, tuple(np.eye(3).ravel().tolist()), NO_SKIN)


def growth_of(evaluated: Any, found: RigMap) -> float:
    """By how much its pose scales the whole body, as a root bone does."""
    if not (found["head"] and evaluated.pose):
        return 1.0
    lowest = next(found[role] for role in JOINT_ROLES if found[role])
    growth = abs(float(np.cbrt(evaluated.pose.bones[lowest].matrix.determinant())))
    return 1.0 if abs(growth - 1) < _SLIGHT_GROWTH else float(f"{growth:.4g}")


@lru_cache(maxsize=256)
def _fit(
    bones: Bones, skeleton: Bones, rig_map: RigMap, scale: float, shape: tuple[float, ...], skin: SkinMeasures
) -> Fit:
    fit = _fit_skeleton(skeleton, rig_map, scale, shape, skin)
    return _on_controls(fit, bones) if rig_map.is_control_rig else replace(fit, bones=bones)


def _on_controls(fit: Fit, bones: Bones) -> Fit:
    """From a fit of the deforming bones alone to one of the whole rig, which does its own twisting."""
    places = np.array([*(bones.index[name] for name in fit.skeleton.names), NO_BONE])
    own = places[fit.own_bones]
    read = {joint: bones.index[name] for joint, name in fit.rig_map.wiring.readers if name in bones.index}
    reader_of = {int(own[joint]): bone for joint, bone in read.items() if own[joint] != NO_BONE}
    carriers = np.array([reader_of.get(bone, bone) for bone in places[fit.carriers].tolist()])
    hands = (
        replace(
            one,
            curls={int(places[bone]): curl for bone, curl in one.curls.items()},
            chains=tuple(tuple(places[list(chain)].tolist()) for chain in one.chains),
        )
        for one in fit.hands
    )
    feet = (replace(one, toes=tuple(places[list(one.toes)].tolist())) for one in fit.feet)
    rests = fit.rests[NO_BONE] @ np.concatenate([bones.matrices, np.eye(4)[None]])
    return replace(
        fit, bones=bones, own_bones=own, carriers=carriers, rests=rests, hands=tuple(hands), feet=tuple(feet), twists={}
    )


def _fit_skeleton(bones: Bones, rig_map: RigMap, scale: float, shape: tuple[float, ...], skin: SkinMeasures) -> Fit:
    stretch = np.reshape(shape, (3, 3)) * scale
    to_character = np.eye(4)
    to_character[:3, :3] = frame_from(stretch @ rig_map.forward, stretch @ rig_map.up).T @ stretch
    rests = to_character @ np.concatenate([bones.matrices, np.eye(4)[None]])
    heads, tails = rests[:, :3, 3], bones.tails @ to_character[:3, :3].T

    own = np.array([bones.index.get(rig_map[role], NO_BONE) for role in JOINT_ROLES])
    own[ARM_JOINTS] = own[ARM_JOINTS] if rig_map.has_arms else NO_BONE
    own[LEG_JOINTS] = own[LEG_JOINTS] if rig_map.has_legs else NO_BONE
    present = own != NO_BONE
    present[Joint.HEAD] = True
    ground, stature = _height(bones, heads, tails, own)
    rest = _joints(heads, tails, own, stature / HUMAN_STATURE)

    hands: tuple[Hand, ...] = ()
    body = standard_body(1, stature)
    if eyes := skin.eyes:
        body = replace(body, eye_reach=np.array([eyes.reach]))
        present[EYES] |= eyes.are_boneless
        if eyes.places:
            rest[EYES] = np.reshape(eyes.places, (2, 3)) @ to_character[:3, :3].T
    if rig_map.has_arms:
        forearms = rest[HANDS] - rest[FOREARMS]
        hands = tuple(find_hand(bones, heads, *side) for side in zip(own[HANDS].tolist(), forearms, SIDES, strict=True))
        body = replace(
            body,
            elbow_axis=_hinges(rest[UPPER_ARMS], rest[FOREARMS], rest[HANDS], FORWARD)[None],
            palm=np.array([[hand.palm for hand in hands]]),
            fingertip=np.array([[hand.fingertip for hand in hands]]),
            digits=np.array([[hand.digits for hand in hands]]),
            digit_joints=np.array([[[len(chain) or 3 for chain in hand.chains] for hand in hands]]),
        )
        for side, measured in enumerate(skin.hands):
            body.digits[0, side, :, -1] = np.reshape(measured.tips, (-1, 3))
            body.digit_radius[0, side], body.palm_depth[0, side] = measured.radii, measured.palm_depth
        body = replace(body, digit_tails=_digit_tails(body, hands, rest[HANDS], tails))
    feet: list[Foot] = []
    if rig_map.has_legs:
        sole, leg = None, length(rest[THIGHS] - rest[FEET]).mean()
        if skin.seat:
            body = replace(body, seat_depth=np.array([skin.seat * leg]))
        if skin.soles:
            depth, sole = (np.array(skin.soles) * leg).tolist()
            level = rest[FEET, 2].mean() - depth
            # Subdivision rounds a sole off, so one that is modelled on the origin is believed before its vertices.
            ground = ground if ground == 0 and abs(level) < _SOLE_ROUNDING * stature else level
        for foot, ankle in zip(own[FEET].tolist(), rest[FEET, 2], strict=True):
            usual = np.append(body.toe[0, 0, :2], ground - ankle)
            feet.append(find_foot(bones, heads, tails, foot, usual, sole))
        body = replace(
            body,
            knee_axis=_hinges(rest[THIGHS], rest[SHINS], rest[FEET], -FORWARD)[None],
            toe=np.array([[foot.tip for foot in feet]]),
            ball=np.array([[foot.ball for foot in feet]]),
        )

    origin = np.array([*rest[Joint.HIPS, :2], ground])
    rests[:, :3, 3] -= origin
    able = {"has_arms": np.array([rig_map.has_arms]), "has_legs": np.array([rig_map.has_legs])}
    body = replace(body, rest=(rest - origin)[None], present=present[None], **able)
    body = replace(body, figure=usual_figure(body))
    if skin.figure:
        figure = np.array([skin.figure]) * _height_of(rest)
        body = replace(body, figure=np.where(figure.any(axis=2, keepdims=True), figure, body.figure))
    is_uneven = not np.allclose(shape, np.eye(3).ravel(), atol=1e-4)
    twists = _twists(bones, rests[:, :3, 3], own)
    carriers = _carriers(bones, own)
    return Fit(bones, bones, rig_map, body, own, carriers, rests, hands, tuple(feet), twists, skin, scale, is_uneven)


def _digit_tails(body: Body, hands: tuple[Hand, ...], wrists: Floats, tails: Floats) -> Floats:
    """See `Body`. Importers invent tails, so only one that is at the tip, or sticks out of the pad, counts."""
    tips, frames = body.digits[0, :, :, -1], hand_frames(body.fingertip[0], body.palm[0])
    last = np.array([[chain[-1] if chain else NO_BONE for chain in hand.chains] for hand in hands])
    ends = (tails[last] - wrists[:, None]) @ frames / length(body.fingertip[0])[:, None, None]
    digits = Digits.of(body.digits[0], body.digit_joints[0])
    bones, is_at_tip = ends - digits.points[:, :, -2], length(ends - tips) < _TAIL_TO_TIP_SHARE
    is_in_pad = (dot(unit(bones), digits.pads) > _OUT_OF_PAD_COSINE) & (length(bones) < 2 * _TAIL_TO_TIP_SHARE)
    return np.where(((last != NO_BONE) & (is_at_tip | is_in_pad))[..., None], ends, tips)[None]


def _height_of(rest: Floats) -> float:
    return max(float(length(rest[Joint.HEAD] - rest[FEET].mean(axis=0))), 1e-6)


def _height(bones: Bones, heads: Floats, tails: Floats, own: Ints) -> tuple[float, float]:
    """The level of the ground, and the stature."""
    head, usual_head = heads[own[Joint.HEAD], 2], _USUAL[Joint.HEAD, 2]
    if own[Joint.THIGH_L] != NO_BONE:
        feet = [bone for foot in own[FEET].tolist() if foot != NO_BONE for bone in (foot, *bones.descendants(foot))]
        ankle = heads[own[FEET], 2].min() if (own[FEET] != NO_BONE).all() else tails[own[SHINS], 2].min()
        leg, lowest = heads[own[THIGHS], 2].mean() - ankle, heads[feet, 2].min(initial=ankle)
        ground = min(lowest - 0.015 * leg, ankle - 0.07 * leg)
        # Most characters are modelled standing on their origin.
        if -0.01 * leg <= lowest <= max(0.2 * leg, 0.14 * (head - lowest)):
            ground = 0.0
        return float(ground), float(max(head - ground, leg, 1e-6) * HUMAN_STATURE / usual_head)
    if own[Joint.UPPER_ARM_L] != NO_BONE:
        size = length(heads[own[FOREARMS]] - heads[own[UPPER_ARMS]]).mean() / 0.3
    elif own[Joint.HIPS] != NO_BONE:
        size = max(head - heads[:-1, 2].min(), length(heads[own[Joint.HEAD]] - heads[own[Joint.HIPS]])) / usual_head
        return float(heads[:-1, 2].min()), float(max(size, 1e-6) * HUMAN_STATURE)
    else:
        # A head alone says little about the size of its owner.
        size = 1.0
    return float(head - usual_head * size), float(size * HUMAN_STATURE)


def _joints(heads: Floats, tails: Floats, own: Ints, size: float) -> Floats:
    """(J, 3) A joint that the rig lacks is placed where a human's would be."""
    rest, present = heads[own], own != NO_BONE
    if present[Joint.THIGH_L]:
        thighs = rest[THIGHS].mean(axis=0)
        # Some hips are a root on the floor.
        if length(rest[Joint.HIPS] - thighs) > 0.7 * length(rest[Joint.SHIN_L] - rest[Joint.THIGH_L]):
            rest[Joint.HIPS] = thighs
    if not present[Joint.HIPS]:
        rest[Joint.HIPS] = rest[Joint.HEAD] + (_USUAL[Joint.HIPS] - _USUAL[Joint.HEAD]) * size
    for joint in range(1, JOINTS):
        parent = PARENT[joint]
        if present[joint] or joint == Joint.HEAD:
            continue
        if joint < Joint.HEAD:
            above = next(one for one in range(joint + 1, JOINTS) if present[one] or one == Joint.HEAD)
            share = (_USUAL[joint, 2] - _USUAL[parent, 2]) / (_USUAL[above, 2] - _USUAL[parent, 2])
            rest[joint] = rest[parent] + (rest[above] - rest[parent]) * share
        elif joint in (Joint.HAND_L, Joint.HAND_R, Joint.FOOT_L, Joint.FOOT_R) and present[parent]:
            rest[joint] = tails[own[parent]]
        elif joint in (Joint.CLAVICLE_L, Joint.CLAVICLE_R) and present[joint + 1]:
            rest[joint] = rest[joint + 1] + (rest[parent] - rest[joint + 1]) * RIGHT * 0.85
        else:
            rest[joint] = rest[parent] + (_USUAL[joint] - _USUAL[parent]) * size
    if not present[Joint.HEAD]:
        rest[EYES] = rest[Joint.HEAD]
    elif present[EYES].sum() == 1:
        rest[EYES] = rest[EYES][present[EYES]]
    return rest


def _carriers(bones: Bones, own: Ints) -> Ints:
    carriers = own.copy()
    if own[Joint.HIPS] == NO_BONE and own[Joint.HEAD] != NO_BONE:
        lowest = next(bone for bone in own.tolist() if bone != NO_BONE)
        carriers[Joint.HIPS] = bones.parents[lowest]
    for joint in range(1, JOINTS):
        if own[joint] == NO_BONE:
            carriers[joint] = carriers[PARENT[joint]]
    return carriers


def _hinges(root: Floats, middle: Floats, end: Floats, usual_way: Floats) -> Floats:
    """(2, 3) The plane of the bend at rest, unless that is too slight or too odd to have been meant."""
    upper, lower = unit(middle - root), unit(end - middle)
    usual = unit(cross(upper, np.where(np.abs(upper[:, 1:2]) < 0.9, usual_way, UP)))
    own, bend = unit(cross(upper, lower)), angle_between(upper, lower)
    meant = dot(own, usual) > np.where(bend > np.radians(15), 0.0, 0.8)
    return np.where((meant & (bend > np.radians(3)))[:, None], own, usual)


def _twists(bones: Bones, heads: Floats, own: Ints) -> dict[int, list[Twist]]:
    """Lower segments come first: a Biped's forearm twist starts at the elbow and hangs from the upper arm."""
    found: dict[int, list[Twist]] = {}
    taken: set[int] = set()
    for joint in (*(upper + 1 for upper in UPPER_JOINTS), *UPPER_JOINTS):
        start, end = own[joint : joint + 2].tolist()
        twists = find_twists(bones, heads, start, end) if NO_BONE not in (start, end) else []
        twists = [one for one in twists if one.bone not in taken and (one.bone == start or one.bone not in own)]
        if twists:
            found[int(joint)] = twists
            taken.update(one.bone for one in twists)
    return found
