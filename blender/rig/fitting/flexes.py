"""The small bones that turn on top of their own animation: lids, brows, fingers, toes, twist bones and clips' bones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ....basics.arrays import Floats
from ....basics.digits import Digits, hand_frames
from ....basics.geometry import FORWARD, RIGHT, length, unrotate
from ....motion.body.parts import Part
from ....motion.body.skeleton import CLOSURE_PER_RADIAN, FINGER_ANGLES, SIDES, Joint
from ..armature.bones import NO_BONE
from ..armature.frames import rotation_of
from ..armature.rig_map import SIDE_NAMES
from ..detection.face import find_brows, find_jaw, find_lid
from ..detection.rigify import is_rigify, rigify_lower_lid
from ..detection.twists import Twist
from .amounts import AMOUNTS, BROWS, GRIP, JAW, LIDS, LOWER_LIDS, RIDING, TOES, UPPER_JOINTS, only, roll_of
from .drive import ARM_PARTS, Drive, Mouth
from .fit import Fit

NO_JOINT = -1
# An upper lid turns this far about the eye to shut.
_LID_SWEEP_RADIANS = np.radians(42)
_RIGIFY_RIDING_SHARE = 0.5
_JAW_SWEEP_RADIANS = np.radians(9)
# A brow slides up the forehead by turning about a point behind it.
_BROW_SWEEP_RADIANS = np.radians(4.5)
# Of the stature.
_BROW_RADIUS_SHARE = 0.05


@dataclass(frozen=True)
class Flex:
    """Vectors are in the bone's own space."""

    bone: int
    gains: Floats  # (AMOUNTS,) The bone's own amount is the pose's amounts, weighted by these.
    turn: Floats  # The rotation vector when that is 1.
    pivot: Floats
    # A joint that the bone does not hang from, but must turn with. Such a flex comes before the bone's own animation.
    follows: int = NO_JOINT
    # The turns that come after that one: each an index among the angles of `Pose.fingers`, and its axis.
    angles: tuple[tuple[int, Floats], ...] = ()


def flexes_of(fit: Fit, drive: Drive) -> list[Flex]:
    """A joint's own bone is among them if it shares its roll with twist bones in its chain."""
    flexes = _on_the_skin(fit, drive)
    if fit.rig_map.is_control_rig:
        flexes = _on_controls(fit, flexes)
    only_played = {fit.bones.index[name] for name in drive.played} - {flex.bone for flex in flexes}
    return flexes + [Flex(bone, np.zeros(AMOUNTS), np.zeros(3), np.zeros(3)) for bone in sorted(only_played)]


def _on_controls(fit: Fit, flexes: list[Flex]) -> list[Flex]:
    by_name, index = {fit.bones.names[flex.bone]: flex for flex in flexes}, fit.bones.index
    pairs = ((by_name[name], index.get(control)) for name, control in fit.rig_map.wiring.small if name in by_name)
    return list({control: _moved_to(fit, flex, control) for flex, control in pairs if control is not None}.values())


def small_bones(fit: Fit) -> list[int]:
    """All that may ever be flexed."""
    return [flex.bone for flex in _on_the_skin(fit, Drive((Part.LEGS, *ARM_PARTS), lively=True, mouth=Mouth(1.0)))]


def _moved_to(fit: Fit, flex: Flex, control: int) -> Flex:
    rest = fit.rests[flex.bone]
    pivot = (rest @ np.append(flex.pivot, 1.0))[:3] if flex.pivot.round(6).any() else None
    turn = rotation_of(fit.rests[control]).T @ rotation_of(rest)
    angles = tuple((angle, turn @ axis) for angle, axis in flex.angles)
    return replace(_flex(fit, control, flex.gains, rotation_of(rest) @ flex.turn, pivot), angles=angles)


def _on_the_skin(fit: Fit, drive: Drive) -> list[Flex]:
    flexes = [*_lids(fit), *(_lower_lids(fit) if drive.lively else ()), *(_brows(fit) if drive.lively else ())]
    if drive.mouth.bone and (jaw := jaw_of(fit)) != NO_BONE:
        flexes.append(_flex(fit, jaw, only(JAW) * drive.mouth.bone, -RIGHT * _JAW_SWEEP_RADIANS))
    for side in range(len(fit.hands)):
        if ARM_PARTS[side] in drive.limbs and ARM_PARTS[side] not in drive.own_fingers:
            flexes += _fingers(fit, side)
    for side, foot in enumerate(fit.feet if Part.LEGS in drive.limbs else ()):
        flexes += [_flex(fit, bone, only(TOES + side), foot.bend) for bone in foot.toes]
    for joint in drive.twisted:
        flexes += _twists(fit, joint)
    return flexes


def _flex(
    fit: Fit, bone: int, gains: Floats, turn: Floats, pivot: Floats | None = None, follows: int = NO_JOINT
) -> Flex:
    """From vectors in the character's frame. With no pivot, the bone turns about its own head."""
    rest = fit.rests[bone]
    local = np.linalg.solve(rest, np.append(rest[:3, 3] if pivot is None else pivot, 1.0))[:3]
    return Flex(bone, gains, unrotate(rotation_of(rest), turn), local, follows)


def _fingers(fit: Fit, side: int) -> Iterator[Flex]:
    body, hand = fit.body, fit.hands[side]
    # An axis that is mirrored points the other way.
    frame = hand_frames(body.fingertip[0], body.palm[0])[side] * SIDES[side]
    axes = Digits.of(body.digits[0, side], body.digit_joints[0, side]).axes @ frame.T
    numbers = np.arange(np.prod(FINGER_ANGLES)).reshape(FINGER_ANGLES)[side].tolist()
    places = {bone: (digit, joint) for digit, chain in enumerate(hand.chains) for joint, bone in enumerate(chain)}
    for bone, curl in hand.curls.items():
        if bone not in fit.own_bones:
            flex = _flex(fit, bone, only(GRIP + side), curl)
            if bone in places:
                digit, joint = places[bone]
                own = axes[digit] @ rotation_of(fit.rests[bone])
                turns = (joint + 1,) if joint else (0, 1)
                flex = replace(flex, angles=tuple((numbers[digit][angle], own[angle]) for angle in turns))
            yield flex


def jaw_of(fit: Fit) -> int:
    """Or NO_BONE."""
    jaw = find_jaw(fit.skeleton, fit.skeleton.index.get(fit.rig_map["head"], NO_BONE))
    return _unmapped(fit, jaw)


def _unmapped(fit: Fit, bone: int) -> int:
    """A bone of the skeleton as one of the rig, or NO_BONE if it has a role already."""
    if bone == NO_BONE or (name := fit.skeleton.names[bone]) in fit.rig_map.bones:
        return NO_BONE
    return fit.bones.index[name]


def _lids(fit: Fit) -> Iterator[Flex]:
    for side, name in enumerate(SIDE_NAMES):
        if (lid := fit.bones.index.get(fit.rig_map[f"lid_{name}"], NO_BONE)) != NO_BONE:
            yield _lid(fit, lid, side, LIDS)


def _lower_lids(fit: Fit) -> Iterator[Flex]:
    # The character's axes, in the armature's space.
    skeleton, frame = fit.skeleton, np.linalg.inv(fit.rests[NO_BONE, :3, :3])
    for side, name in enumerate(SIDE_NAMES):
        head, upper = (skeleton.index.get(fit.rig_map[role], NO_BONE) for role in ("head", f"lid_{name}"))
        if NO_BONE in (head, upper):
            continue
        found = (
            rigify_lower_lid(skeleton, name)
            if is_rigify(skeleton)
            else find_lid(skeleton, head, upper, frame, "lower_lid")
        )
        if (lid := _unmapped(fit, found)) != NO_BONE:
            yield _lid(fit, lid, side, LOWER_LIDS)


def _lid(fit: Fit, lid: int, side: int, amount: int) -> Flex:
    """Less the share of its eye's turn that the rig gives it already."""
    joint = Joint.EYE_L + side
    carried = _RIGIFY_RIDING_SHARE if is_rigify(fit.bones) else float(fit.own_bones[joint] in fit.bones.lineage(lid))
    gains = only(amount) - carried / (CLOSURE_PER_RADIAN * _LID_SWEEP_RADIANS) * only(RIDING)
    eye, own = fit.body.rest[0, joint], fit.rests[lid, :3, 3]
    near = fit.body.present[0, joint] and length(eye - own) < 0.04 * fit.body.stature[0]
    return _flex(fit, lid, gains, -RIGHT * _LID_SWEEP_RADIANS, eye if near else own)


def _brows(fit: Fit) -> Iterator[Flex]:
    behind = FORWARD * _BROW_RADIUS_SHARE * fit.body.stature[0]
    for brow in find_brows(fit.skeleton, fit.skeleton.index.get(fit.rig_map["head"], NO_BONE)):
        if (bone := _unmapped(fit, brow)) != NO_BONE:
            yield _flex(fit, bone, only(BROWS), RIGHT * _BROW_SWEEP_RADIANS, fit.rests[bone, :3, 3] - behind)


def _twists(fit: Fit, joint: int) -> Iterator[Flex]:
    """The skin's roll grows evenly along a segment, from none at its start to all at its end."""
    added: dict[int, Floats] = {}
    for twist in fit.twists.get(joint, ()):
        added[twist.bone] = _roll_added(twist, joint)
        carrier = next((added[one] for one in fit.bones.lineage(twist.bone)[1:] if one in added), np.zeros(AMOUNTS))
        gains = added[twist.bone] - carrier
        if twist.is_apart:
            yield _flex(fit, twist.bone, gains, twist.axis, fit.body.rest[0, joint], joint)
        else:
            yield _flex(fit, twist.bone, gains, twist.axis)


def _roll_added(twist: Twist, joint: int) -> Floats:
    """The gains that take it from the roll of the segment's joint to its own share."""
    own = (twist.share - 1) * roll_of(joint)
    return own if joint in UPPER_JOINTS else own + twist.share * roll_of(joint + 1)
