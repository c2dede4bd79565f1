"""From where the palms should be to a natural pose: the torso helps, the shoulders lift and the elbows hang."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import (
    FORWARD,
    UP,
    about,
    clamp,
    cross,
    dot,
    from_rotation_vector,
    inverse,
    length,
    limit_length,
    rotate,
    smoothstep,
    to_quaternion,
    to_rotation_vector,
    unit,
    unrotate,
)
from ..limbs import Limbs, hand_rotation
from ..skeleton import FOREARMS, HANDS, SIDES, UPPER_ARMS, Body, Joint, Pose

_OUTWARD = np.outer(SIDES, [1.0, 0.0, 0.0])
_ELBOW = _OUTWARD * 0.6 + [0.0, -0.35, -0.7]
# The torso starts to lean once a reach needs this share of the arm.
_EASY_REACH = 0.8
_SHRUG = np.radians(18)
_WRIST_BEND = np.radians(65)
# Skins pinch when the wrist takes the whole twist.
_FOREARM_TWIST = 0.6


class Posture:
    def __init__(self, body: Body, most_lean: Floats) -> None:
        self._body, self._most_lean = body, most_lean
        self._arms = Limbs.arms(body)
        self.arm = (self._arms.span + length(body.fingertip) / 2).mean(axis=1)
        self.torso = length(body.rest[:, UPPER_ARMS].mean(axis=1) - body.rest[:, Joint.SPINE])
        back = body.present[:, [Joint.SPINE, Joint.CHEST]] * np.array([0.7, 0.3])
        self._back_shares = back / np.maximum(back.sum(axis=1, keepdims=True), 0.1)

    def lean(self, pose: Pose, palms: Floats, weight: Floats) -> None:
        """Bend and twist the back toward the world points `palms` (A, 2, 3), each counting by its `weight`."""
        chest, arm = pose.rotation[:, Joint.CHEST], self.arm[:, None]
        reach = unrotate(chest[:, None], palms - pose.position[:, UPPER_ARMS])
        need = np.maximum(length(reach) - _EASY_REACH * arm, 0.0) / self.torso[:, None]
        # Leaning lowers the shoulder, which helps a low reach and does nothing for a high one.
        toward = unit(reach * [1, 1, 0] + 0.05 * arm[..., None] * FORWARD) * smoothstep(
            1.6 * (1 - unit(reach)[..., 2:])
        )
        share = weight / np.maximum(weight.sum(axis=1, keepdims=True), 1.0)
        bend = limit_length((cross(UP, toward) * (1.2 * need * share)[..., None]).sum(axis=1), self._most_lean)
        twist = (share * (0.2 * SIDES * reach[..., 1] - 0.3 * reach[..., 0]) / arm).sum(axis=1)
        turn = rotate(chest, bend + UP * (twist * np.minimum(self._most_lean / 0.5, 1.0))[:, None])
        turns = from_rotation_vector(turn[:, None] * self._back_shares[..., None])
        pose.turn(Joint.SPINE, turns[:, 0])
        pose.turn(Joint.CHEST, turns[:, 1])

    def place_hands(self, pose: Pose, palms: Floats, facing: Floats) -> None:
        """Put the palms at the world points (A, 2, 3), turned toward the world directions `facing`."""
        body, chest, arm = self._body, pose.rotation[:, Joint.CHEST, None], self.arm[:, None]
        reach = unrotate(chest, palms - pose.position[:, UPPER_ARMS]) / arm[..., None]
        lift = _SHRUG * smoothstep(reach[..., 2] + 0.2) * body.present[:, [Joint.CLAVICLE_L, Joint.CLAVICLE_R]]
        shrugs = about(chest[..., 1], -SIDES * lift)
        pose.turn(Joint.CLAVICLE_L, shrugs[:, 0])
        pose.turn(Joint.CLAVICLE_R, shrugs[:, 1])

        # Fingers point up for a high ball and down for a low one, and pass between those by the outside.
        fingers = unit(reach) + UP * clamp(2.5 * (reach[..., 2:] + 0.45), -0.5, 0.7) + 0.3 * _OUTWARD
        hand = hand_rotation(body, rotate(chest, fingers), facing)
        # An elbow that trails the reach can never lie along it.
        pole = rotate(
            chest,
            _ELBOW - 0.9 * unit(reach) * np.maximum(dot(unit(reach), unit(_ELBOW)), 0.0)[..., None] - 0.2 * FORWARD,
        )
        for _ in range(2):
            self._arms.solve(pose, palms - rotate(hand, body.fingertip / 2), pole)
            hand = self._turn_wrists(pose, hand)

    def _turn_wrists(self, pose: Pose, hand: Floats) -> Floats:
        forearm = pose.rotation[:, FOREARMS]
        axis = unit(pose.position[:, HANDS] - pose.position[:, FOREARMS])
        turn = to_quaternion(hand @ inverse(forearm))
        twist = 2 * np.arctan2(dot(turn[..., 1:], axis), turn[..., 0])
        twisted = about(axis, twist) @ forearm
        bend = limit_length(to_rotation_vector(hand @ inverse(twisted)), _WRIST_BEND)
        # Fading out toward half a turn hides the jump from +180 to -180 degrees.
        shared = _FOREARM_TWIST * twist * smoothstep((np.pi - np.abs(twist)) / 1.0)
        pose.rotation[:, FOREARMS] = about(axis, shared) @ forearm
        pose.rotation[:, HANDS] = from_rotation_vector(bend) @ twisted
        return pose.rotation[:, HANDS].copy()
