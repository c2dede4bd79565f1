"""A T- or A-pose is nobody's animation, even where an importer has posed it or holds it with keys.

It is judged by the shape of the whole figure when it appears. What was so found stays nobody's until it changes.
"""

from collections.abc import Collection, Sequence
from hashlib import sha1
from typing import Any, NamedTuple

import numpy as np
from mathutils import Matrix

from ...basics.arrays import Bools, Floats
from ...basics.geometry import UP, angle_between, inverse, length, rotate, to_rotation_vector, unit
from ...motion.body.parts import ARMS
from ...motion.body.skeleton import FEET, FOREARMS, HANDS, SHINS, SIDES, THIGHS, UPPER_ARMS, Joint, Pose
from .alone import copy_at_rest, pose_of
from .channels import HeldPose
from .fitting.drive import Neutral
from .fitting.fit import Fit
from .fitting.properties import shape_of


class _ArmShape(NamedTuple):
    """Degrees, in the chest's frame."""

    highest: float  # Of the upper arm, below level.
    lowest: float
    ahead: float  # The most that the arm points forward or back.
    elbow: float  # The most that it bends.


_T_POSE = _ArmShape(highest=-12, lowest=20, ahead=18, elbow=20)
_A_POSE = _ArmShape(highest=20, lowest=60, ahead=20, elbow=40)
# Beside an arm that the user has posed, only this is sure to be left over from a T-pose.
_STRICT_T_POSE = _ArmShape(highest=-8, lowest=8, ahead=10, elbow=12)
_MOST_WRIST_BEND = 30  # Degrees, as is the next.
_MODELLED_SLACK = 3
_MOST_UNLIKE = np.radians(10)  # Between the arms, mirrored.
_MOST_LEAN = np.radians(12)  # Of the trunk or a leg.
_MOST_FOOT_TURN = np.radians(20)
_OPEN_HAND = 0.3  # Of a fist.


class Figure:
    """The groups are the bones of each `Part`, and then the fingers of each hand."""

    def __init__(self, obj: Any, fit: Fit, held: HeldPose, groups: Sequence[Collection[int]]) -> None:
        self._obj, self._fit, self._held, self._groups = obj, fit, held, groups
        moving = {bone for bone, _ in held.moving}
        values = sorted((*channel, (one.round(4) + 0.0).tolist()) for channel, one in held.values.items())
        self._digests = [
            _digest(at, obj.data.pose_position, [one for one in values if one[0] in group])
            if moving.isdisjoint(group)
            else ""
            for at, group in enumerate(groups)
        ]

    def nobodys_bones(self, neutral: Neutral) -> set[int]:
        found = zip(self._groups, self._digests, strict=True)
        return {bone for group, digest in found if digest in neutral.found for bone in group}

    def as_nobodys(self) -> Neutral:
        return Neutral(found=tuple(filter(None, self._digests)))

    def judged(self, earlier: Neutral, has_stub: bool) -> Neutral:
        """`has_stub` is whether an action keys it as importers do, so that its arms may be at rest in their pose."""
        digest, arms = _digest(self._digests, has_stub), self._digests[ARMS]
        if digest == earlier.judged:
            return earlier
        off_rest = {bone for bone, _ in self._held.off_rest}
        are_posed = all(off_rest.intersection(group) for group in self._groups[ARMS])
        # While an arm is as it was found, whatever else has changed is the user's doing.
        is_new = not set(arms).intersection(earlier.found)
        found = [one for one in earlier.found if one in self._digests or not is_new]
        has_arms = self._fit.rig_map.has_arms and not self._held.is_folded
        if is_new and has_arms and any(arms) and (are_posed or has_stub):
            neutral = self._neutral_groups(one_arm_will_do=are_posed and not earlier.judged)
            found += [one for one, is_neutral in zip(self._digests, neutral, strict=True) if one and is_neutral]
        return Neutral(digest, tuple(dict.fromkeys(found)))

    def _neutral_groups(self, one_arm_will_do: bool) -> Bools:
        fit = self._fit
        with copy_at_rest(self._obj) as copy:
            copy.matrix_world = Matrix(shape_of(self._obj).tolist()).to_4x4()
            rest = pose_of(copy, fit, 1.0)
            for (bone, name), values in self._held.values.items():
                setattr(copy.pose.bones[fit.bones.names[bone]], name, values)
            pose = pose_of(copy, fit, 1.0)
        segments, at_rest = _arm_segments(pose, fit), _arm_segments(rest, fit)
        is_pair = all(self._digests[ARMS]) and angle_between(*segments[:, :2]).max() < _MOST_UNLIKE
        arms: Bools
        if is_pair:
            arms = np.full(2, (_has_shape(segments, at_rest, _T_POSE) | _has_shape(segments, at_rest, _A_POSE)).all())
        else:
            arms = _has_shape(segments, at_rest, _STRICT_T_POSE) & one_arm_will_do
        trunk = np.array([_legs_stand(pose, rest), _is_straight(pose, Joint.CHEST, _MOST_LEAN)])
        return np.concatenate([trunk & arms.any(), arms, arms & (pose.grip[0] < _OPEN_HAND)])


def _digest(*facts: object) -> str:
    return sha1(repr(facts).encode()).hexdigest()[:12]


def _arm_segments(pose: Pose, fit: Fit) -> Floats:
    """(2, 3, 3) The ways of each upper arm, forearm and hand in the chest's frame, the left mirrored to the right."""
    shoulders, elbows, wrists = (pose.position[0, joints] for joints in (UPPER_ARMS, FOREARMS, HANDS))
    hands = rotate(pose.rotation[0, HANDS], fit.body.fingertip[0])
    segments = unit(np.stack([elbows - shoulders, wrists - elbows, hands], axis=1)) @ pose.rotation[0, Joint.CHEST]
    segments[..., 0] *= SIDES[:, None]
    return segments


def _has_shape(segments: Floats, at_rest: Floats, shape: _ArmShape) -> Bools:
    """(2,) An elbow or a wrist may always bend as much as it was modelled to."""
    upper, lower, hand = segments.swapaxes(0, 1)
    elbow, wrist = (np.degrees(angle_between(at_rest[:, at], at_rest[:, at + 1])) + _MODELLED_SLACK for at in (0, 1))
    droop, forearm_droop = (np.degrees(np.arctan2(-way[:, 2], way[:, 0])) for way in (upper, lower))
    ahead = np.degrees(np.arcsin(np.minimum(np.abs(upper[:, 1]), np.abs(unit(upper + lower)[:, 1]))))
    is_out = (shape.highest <= droop) & (droop <= shape.lowest) & (ahead <= shape.ahead)
    is_long = np.degrees(angle_between(upper, lower)) <= np.maximum(shape.elbow, elbow)
    # An elbow may bend forward, but a forearm that goes up or in makes a gesture.
    is_long &= np.abs(forearm_droop - droop) <= np.maximum(_T_POSE.elbow, elbow)
    return is_out & is_long & (np.degrees(angle_between(lower, hand)) <= np.maximum(_MOST_WRIST_BEND, wrist))


def _legs_stand(pose: Pose, rest: Pose) -> bool:
    """Each segment is as at rest or straight down, under hips that are as at rest or upright."""

    def segments(one: Pose) -> Floats:
        return np.diff([one.position[0, joints] for joints in (THIGHS, SHINS, FEET)], axis=0) @ one.rotation[0, 0]

    def is_near(way: Floats, *others: Floats) -> bool:
        return bool((np.min([angle_between(way, other) for other in others], axis=0) < _MOST_LEAN).all())

    is_upright = is_near(pose.rotation[0, Joint.HIPS, :, 2], rest.rotation[0, Joint.HIPS, :, 2], UP)
    are_flat = all(_is_straight(pose, foot, _MOST_FOOT_TURN) for foot in (Joint.FOOT_L, Joint.FOOT_R))
    return is_upright and are_flat and is_near(segments(pose), segments(rest), -UP)


def _is_straight(pose: Pose, joint: int, most: float) -> bool:
    """Whether it has turned no more than that against the hips."""
    return bool(length(to_rotation_vector(inverse(pose.rotation[0, Joint.HIPS]) @ pose.rotation[0, joint])) < most)
