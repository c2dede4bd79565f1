"""From where the palms should be to a natural pose: the torso helps, the shoulders lift and the elbows hang."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import (
    FORWARD,
    UP,
    about,
    cross,
    dot,
    from_rotation_vector,
    inverse,
    length,
    limit_length,
    rotate,
    smoothstep,
    unit,
)
from ..body.limbs import Limbs, hand_rotation, soften
from ..body.skeleton import CLAVICLES, FOREARMS, HANDS, SIDES, UPPER_ARMS, Body, Joint, Pose
from .arm import Arms, Forearms, elbow_direction

# The torso starts to lean once a reach needs this share of the arm, give or take the second.
_EASY_REACH, _ONSET = 0.8, 0.05
# A quick hand that leaves full stretch would snap the elbow out, unless the arm straightens gradually from here.
_SOFT_FROM = 0.86
_SHRUG, _SHOULDER_FORWARD = np.radians(20), np.radians(14)
# Skins pinch when the wrist takes the whole twist.
_FOREARM_TWIST = 0.6


def torso_length(body: Body) -> Floats:
    return length(body.rest[:, UPPER_ARMS].mean(axis=1) - body.rest[:, Joint.SPINE])


class Posture:
    def __init__(self, body: Body, most_lean: Floats) -> None:
        self._body, self._most_lean = body, most_lean
        self._limbs, self._arms, self._torso = Limbs.arms(body), Arms(body), torso_length(body)
        back = body.present[:, [Joint.SPINE, Joint.CHEST]] * np.array([0.7, 0.3])
        self._back_shares = back / np.maximum(back.sum(axis=1, keepdims=True), 0.1)
        at_rest = Forearms.of(unit(body.rest[:, HANDS] - body.rest[:, FOREARMS]), body.elbow_axis)
        self._rest_supination = np.arctan2(dot(body.palm, at_rest.upward), dot(body.palm, at_rest.inward))

    def place_hands(self, pose: Pose, palms: Floats, wrist: Floats, weight: Floats) -> None:
        """Put the palms of `pose` at the world points (A, 2, 3). Each shoulder helps by its `weight` (A, 2)."""
        self._shrug(pose, palms, weight)
        chest = pose.rotation[:, Joint.CHEST].copy()
        shoulders = pose.position[:, UPPER_ARMS]
        reach = self._arms.wrists((palms - shoulders) @ chest, wrist)
        reach = unit(reach) * (soften(length(reach) / self._limbs.span, _SOFT_FROM) * self._limbs.span)[..., None]
        self._limbs.solve(pose, shoulders + reach @ inverse(chest), elbow_direction(unit(reach)) @ inverse(chest))

        forearm, along = pose.rotation[:, FOREARMS], unit(pose.position[:, HANDS] - pose.position[:, FOREARMS])
        fingers, palm = Forearms.of(along, rotate(forearm, self._body.elbow_axis)).hand(wrist)
        pose.rotation[:, HANDS] = hand_rotation(self._body, fingers, palm)
        twist = _FOREARM_TWIST * SIDES * (wrist[..., 0] - self._rest_supination)
        pose.rotation[:, FOREARMS] = about(along, twist) @ forearm

    def _reach(self, pose: Pose, palms: Floats) -> Floats:
        """(A, 2, 3) In the chest's frame, and in arm's lengths."""
        return (palms - pose.position[:, UPPER_ARMS]) @ pose.rotation[:, Joint.CHEST] / self._arms.length[:, None, None]

    def lean(self, pose: Pose, palms: Floats, weight: Floats) -> None:
        """Bend and twist the back toward the world points (A, 2, 3), each counting by its `weight`."""
        reach = self._reach(pose, palms)
        beyond = _ONSET * np.logaddexp(0.0, np.minimum((length(reach) - _EASY_REACH) / _ONSET, 50.0))
        need = beyond * (self._arms.length / self._torso)[:, None]
        # Leaning lowers the shoulder, which helps a low reach and does nothing for a high one.
        toward = unit(reach * [1, 1, 0] + 0.1 * FORWARD) * smoothstep(1.6 * (1 - unit(reach)[..., 2:]))
        pull = need * weight
        pull *= pull.max(axis=1, keepdims=True) / np.maximum(pull.sum(axis=1, keepdims=True), 1e-9)
        bend = limit_length((cross(UP, toward) * pull[..., None]).sum(axis=1), self._most_lean)
        share = weight / np.maximum(weight.sum(axis=1, keepdims=True), 1.0)
        twist = (share * (0.3 * SIDES * reach[..., 1] - 0.35 * reach[..., 0])).sum(axis=1)
        turn = bend + UP * (twist * np.minimum(self._most_lean / 0.5, 1.0))[:, None]
        turn = rotate(pose.rotation[:, Joint.CHEST], turn)
        turns = from_rotation_vector(turn[:, None] * self._back_shares[..., None])
        pose.turn(Joint.SPINE, turns[:, 0])
        pose.turn(Joint.CHEST, turns[:, 1])

    def _shrug(self, pose: Pose, palms: Floats, weight: Floats) -> None:
        reach, chest = self._reach(pose, palms), pose.rotation[:, Joint.CHEST, None]
        lift, ahead = _SHRUG * smoothstep(reach[..., 2:] + 0.1), _SHOULDER_FORWARD * smoothstep(reach[..., 1:2])
        share = SIDES * weight * self._body.present[:, CLAVICLES]
        turns = from_rotation_vector((chest[..., 2] * ahead - chest[..., 1] * lift) * share[..., None])
        pose.turn(Joint.CLAVICLE_L, turns[:, 0])
        pose.turn(Joint.CLAVICLE_R, turns[:, 1])
