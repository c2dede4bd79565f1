"""The standard skeleton onto which every rig is mapped, and poses of it.

A joint's rotation is the character's frame (x right, y forward, z up) as its bone carries it. At rest all joints
therefore share one rotation, whatever the bones' own axes are. Lengths are metres; A counts agents and J joints.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import inverse, rotate, slerp, unrotate


class Joint(IntEnum):
    """In depth-first order, so that a joint and all that it carries are one slice."""

    HIPS = 0
    SPINE = 1
    CHEST = 2
    NECK = 3
    HEAD = 4
    EYE_L = 5
    EYE_R = 6
    CLAVICLE_L = 7
    UPPER_ARM_L = 8
    FOREARM_L = 9
    HAND_L = 10
    CLAVICLE_R = 11
    UPPER_ARM_R = 12
    FOREARM_R = 13
    HAND_R = 14
    THIGH_L = 15
    SHIN_L = 16
    FOOT_L = 17
    THIGH_R = 18
    SHIN_R = 19
    FOOT_R = 20


JOINTS = len(Joint)
# The hips are their own parent.
PARENT = np.array([0, 0, 1, 2, 3, 4, 4, 2, 7, 8, 9, 2, 11, 12, 13, 0, 15, 16, 0, 18, 19])
_SUBTREE_END = (21, 15, 15, 7, 7, 6, 7, 11, 11, 11, 11, 15, 15, 15, 15, 18, 18, 18, 21, 21, 21)
_LEVELS = [
    np.array(level) for level in ([1, 15, 18], [2, 16, 19], [3, 7, 11, 17, 20], [4, 8, 12], [5, 6, 9, 13], [10, 14])
]

_LEVEL_PARENTS = [PARENT[level] for level in _LEVELS]
# Row j marks the joints from the hips down to j, so that it sums their offsets.
_CHAINS = np.array([[first <= joint < end for first, end in enumerate(_SUBTREE_END)] for joint in Joint], float)

# Pairs, left then right. A joint is named for the bone that starts at it: UPPER_ARMS are the shoulders.
EYES = slice(5, 7)
CLAVICLES = slice(7, 12, 4)
UPPER_ARMS = slice(8, 13, 4)
FOREARMS = slice(9, 14, 4)
HANDS = slice(10, 15, 4)
THIGHS = slice(15, 19, 3)
SHINS = slice(16, 20, 3)
FEET = slice(17, 21, 3)
SIDES = np.array([-1.0, 1.0])

GAZE_JOINTS = slice(3, 7)
ARM_JOINTS = slice(7, 15)
LEG_JOINTS = slice(15, 21)

HUMAN_STATURE = 1.8
CLOSURE_PER_RADIAN = 1.1  # Of the lids, as the eyes look down. A lid turns four fifths as far as its eye.
FINGER_ANGLES = (2, 5, 4)  # Hands, digits, and the angles of each.


@dataclass(frozen=True)
class Body:
    """Proportions at rest, in the character's frame, with the origin on the ground under the hips."""

    rest: Floats  # (A, J, 3) A joint that the rig lacks is placed where it would be.
    present: Bools  # (A, J) A joint that the rig lacks can only follow its parent.
    stature: Floats  # (A,) Ground to crown.
    elbow_axis: Floats  # (A, 2, 3) Turning the forearm positively about it bends the elbow.
    knee_axis: Floats  # (A, 2, 3) Likewise.
    palm: Floats  # (A, 2, 3) Unit normal, out of the palm.
    fingertip: Floats  # (A, 2, 3) From the wrist to the tip of the open hand.
    # In each hand's own frame and unit: see `basics.digits`. A digit that the rig lacks is placed where it would be.
    digits: Floats  # (A, 2, 5, 4, 3) The three joints and the tip of each.
    digit_tails: Floats  # (A, 2, 5, 3) Where the last bone ends, which may be off the tip of the skin.
    digit_joints: Ints  # (A, 2, 5) How many of them bend.
    digit_radius: Floats  # (A, 2, 5) From the last bone to its pad.
    palm_depth: Floats  # (A, 2) From the bones to the skin of the palm.
    toe: Floats  # (A, 2, 3) From the ankle to the front of the sole, on the ground.
    ball: Floats  # (A, 2, 3) From the ankle to the joint at which the toes bend; `toe` if they cannot.
    seat_depth: Floats  # (A,) From the hip joints down to the skin that it sits on, with level thighs.
    figure: Floats  # (A, pieces, 8) The room that it takes up: see `figure`.
    eye_reach: Floats  # (A, 4) Radians: how far the face lets each eye turn inward, outward, up and down.
    has_arms: Bools  # (A,) Two human arms; false for a quadruped.
    has_legs: Bools  # (A,) Stands on two legs.

    @property
    def size(self) -> Floats:
        """(A,) Stature as a multiple of an adult's."""
        return self.stature / HUMAN_STATURE


class Feature(IntEnum):
    """Each is from 0 to 1."""

    LIDS = 0  # Shut at 1, and wider below 0.
    RIDING = 1  # The part of that which comes of looking down, or below 0, up.
    LOWER_LIDS = 2  # How far down, as for the upper ones.
    BROWS = 3  # Raised.
    JAW = 4
    FRIGHT = 5  # The others show it already. It is for a face that has it as one shape.


@dataclass
class Pose:
    """Joints in world space."""

    position: Floats  # (A, J, 3)
    rotation: Floats  # (A, J, 3, 3)
    grip: Floats  # (A, 2) Finger curl added to the character's own: 0 none, 1 a fist.
    face: Floats  # (A, 6) Each `Feature`, added to the character's own.
    toes: Floats  # (A, 2) Radians by which the toes bend up, added to the character's own.
    fingers: Floats  # (A, 2, 5, 4) Radians added to each angle of each digit, besides the grip: see `basics.digits`.

    @classmethod
    def of_joints(cls, position: Floats, rotation: Floats) -> "Pose":
        """With nothing added to the fingers, face and toes."""
        agents = len(position)
        grip, toes, fingers = np.zeros((agents, 2)), np.zeros((agents, 2)), np.zeros((agents, *FINGER_ANGLES))
        return cls(position, rotation, grip, np.zeros((agents, len(Feature))), toes, fingers)

    @property
    def lids(self) -> Floats:
        return self.face[:, Feature.LIDS]

    def copy(self) -> "Pose":
        return self.with_joints(self.position.copy(), self.rotation.copy())

    def with_joints(self, position: Floats, rotation: Floats) -> "Pose":
        return Pose(
            position,
            rotation,
            self.grip.copy(),
            self.face.copy(),
            self.toes.copy(),
            self.fingers.copy(),
        )

    def turn(self, joint: int, turn: Floats) -> None:
        """Apply a world rotation (A, 3, 3) about `joint` to it and to all that it carries."""
        carried = slice(joint, _SUBTREE_END[joint])
        pivot = self.position[:, joint, None]
        self.position[:, carried] = pivot + (self.position[:, carried] - pivot) @ inverse(turn).copy()
        self.rotation[:, carried] = turn[:, None] @ self.rotation[:, carried]

    def local_rotations(self, joints: slice = slice(0, JOINTS)) -> Floats:
        """(A, J, 3, 3) Each rotation in its parent's frame; the hips' is in the world's."""
        local = inverse(self.rotation).take(PARENT[joints], 1) @ self.rotation[:, joints]
        if joints.start == Joint.HIPS:
            local[:, Joint.HIPS] = self.rotation[:, Joint.HIPS]
        return local


def rest_pose(body: Body, ground: Floats, facing: Floats) -> Pose:
    """`body` at rest, standing on the points `ground` (A, 3) with the frames `facing` (A, 3, 3)."""
    position = ground[:, None] + body.rest @ inverse(facing)
    return Pose.of_joints(position, np.repeat(facing[:, None], JOINTS, axis=1))


def bones_of(pose: Pose) -> Floats:
    """(A, J, 3) From each joint's parent to the joint, in the parent's frame."""
    return unrotate(pose.rotation.take(PARENT, 1), _offsets(pose))


def repose(base: Pose, hips: Floats, local: Floats, bones: Floats | None = None) -> Pose:
    """Forward kinematics from the hips' position (A, 3) and local rotations (A, J, 3, 3).

    Unless given, `bones_of` come from `base`, so bones that lie between our joints keep their own animation.
    """
    rotation = local.copy()
    for level, parents in zip(_LEVELS, _LEVEL_PARENTS, strict=True):
        rotation[:, level] = rotation.take(parents, 1) @ local.take(level, 1)
    offsets = rotate(rotation.take(PARENT, 1), bones_of(base) if bones is None else bones)
    return base.with_joints(hips[:, None] + _CHAINS @ offsets, rotation)


def turned(base: Pose, turns: Floats) -> Pose:
    """`base` with its first n joints turned in the world by `turns` (A, n, 3, 3), about hips that stay in place.

    The joints that are left must be whole legs, and the hips must then not turn.
    """
    pose, first = base.copy(), slice(turns.shape[1])
    offsets = _offsets(base)[:, first]
    pose.position[:, first] += _CHAINS[first, first] @ (rotate(turns.take(PARENT[first], 1), offsets) - offsets)
    pose.rotation[:, first] = turns @ base.rotation[:, first]
    return pose


def _offsets(pose: Pose) -> Floats:
    return pose.position - pose.position.take(PARENT, 1)


def blend(base: Pose, pose: Pose, weight: Floats) -> Pose:
    """Each joint `weight` (A, J) of the way from `base` to `pose`, in its parent's frame."""
    start = base.position[:, Joint.HIPS]
    hips = start + (pose.position[:, Joint.HIPS] - start) * weight[:, Joint.HIPS, None]
    mixed = repose(base, hips, slerp(base.local_rotations(), pose.local_rotations(), weight))
    mixed.grip = pose.grip * weight[:, HANDS]
    mixed.fingers = pose.fingers * weight[:, HANDS, None, None]
    mixed.toes = pose.toes * weight[:, FEET]
    mixed.face = pose.face * weight[:, Joint.HEAD, None]
    return mixed
