"""The standard skeleton onto which every rig is mapped, and poses of it.

A joint's rotation is the character's frame (x right, y forward, z up) as its bone carries it. At rest all joints
therefore share one rotation, whatever the bones' own axes are. Lengths are metres; A counts agents and J joints.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import inverse

if not cython.compiled:
    from ...basics.rotations import slerp
    from ...basics.vectors import Index, Mat, Vec, float_at, int_at, mat_at, put, put_mat, put_vec, vec_at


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
_SUBTREE_END = np.array([21, 15, 15, 7, 7, 6, 7, 11, 11, 11, 11, 15, 15, 15, 15, 18, 18, 18, 21, 21, 21])
# For compiled code, which would have to look up a `Joint`. Only that can see them.
HIPS, SPINE, CHEST, NECK, HEAD = range(Joint.HEAD + 1)
_PARENT = PARENT
_UPPER_ARM_L, _UPPER_ARM_R, _THIGH_L, _THIGH_R = map(
    int, (Joint.UPPER_ARM_L, Joint.UPPER_ARM_R, Joint.THIGH_L, Joint.THIGH_R)
)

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
_DIGITS, _ANGLES = FINGER_ANGLES[1:]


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
    def of_joints(cls, position: Floats, rotation: Floats) -> Pose:
        """With nothing added to the fingers, face and toes."""
        agents = len(position)
        grip, toes, fingers = np.zeros((agents, 2)), np.zeros((agents, 2)), np.zeros((agents, *FINGER_ANGLES))
        return cls(position, rotation, grip, np.zeros((agents, len(Feature))), toes, fingers)

    @property
    def lids(self) -> Floats:
        return self.face[:, Feature.LIDS]

    def copy(self) -> Pose:
        return self.with_joints(self.position.copy(), self.rotation.copy())

    def with_joints(self, position: Floats, rotation: Floats) -> Pose:
        return Pose(
            position,
            rotation,
            self.grip.copy(),
            self.face.copy(),
            self.toes.copy(),
            self.fingers.copy(),
        )

    def turn(self, joint: Index, turn: Floats) -> None:
        """Apply a world rotation (A, 3, 3) about `joint` to it and to all that it carries."""
        for row in range(len(self.position)):
            turn_joint(self, row, joint, mat_at(turn, row))

    def local_rotations(self) -> Floats:
        """(A, J, 3, 3) Each rotation in its parent's frame; the hips' is in the world's."""
        rotation, local = self.rotation, np.empty(self.rotation.shape)
        for row in range(len(rotation)):
            for joint in range(len(_PARENT)):
                put_mat(local_rotation(rotation, row, joint), local, row, joint)
        return local


def side_sign(side: Index) -> float:
    """The left side is 0, and lies toward -x."""
    return 1.0 if side else -1.0


def arm_joints(side: Index) -> tuple[Index, Index, Index]:
    """Those at the shoulder, the elbow and the wrist."""
    upper = _UPPER_ARM_R if side else _UPPER_ARM_L
    return upper, upper + 1, upper + 2


def leg_joints(side: Index) -> tuple[Index, Index, Index]:
    """Those at the hip, the knee and the ankle."""
    upper = _THIGH_R if side else _THIGH_L
    return upper, upper + 1, upper + 2


def local_rotation(rotation: Floats, row: Index, joint: Index) -> Mat:
    """From a pose's `rotation`."""
    if joint == HIPS:
        return mat_at(rotation, row, joint)
    return mat_at(rotation, row, int_at(_PARENT, joint)).inverse() * mat_at(rotation, row, joint)


def turn_joint(pose: Pose, row: Index, joint: Index, turn: Mat) -> None:
    """In the world, with all that it carries."""
    position, rotation = pose.position, pose.rotation
    pivot = vec_at(position, row, joint)
    for carried in range(joint, int_at(_SUBTREE_END, joint)):
        put_vec(pivot + turn * (vec_at(position, row, carried) - pivot), position, row, carried)
        put_mat(turn * mat_at(rotation, row, carried), rotation, row, carried)


def set_local_rotation(pose: Pose, row: Index, joint: Index, local: Mat) -> None:
    """Of any joint but the hips. Those that it carries keep theirs."""
    parent = mat_at(pose.rotation, row, int_at(_PARENT, joint))
    turn_joint(pose, row, joint, parent * local * mat_at(pose.rotation, row, joint).inverse())


def rest_pose(body: Body, ground: Floats, facing: Floats) -> Pose:
    """`body` at rest, standing on the points `ground` (A, 3) with the frames `facing` (A, 3, 3)."""
    position = ground[:, None] + body.rest @ inverse(facing)
    return Pose.of_joints(position, np.repeat(facing[:, None], JOINTS, axis=1))


def bones_of(pose: Pose) -> Floats:
    """(A, J, 3) From each joint's parent to the joint, in the parent's frame."""
    position, rotation, bones = pose.position, pose.rotation, np.empty(pose.position.shape)
    for row in range(len(position)):
        for joint in range(len(_PARENT)):
            put_vec(_bone(position, rotation, row, joint), bones, row, joint)
    return bones


@cython.cfunc
def _bone(position: Floats, rotation: Floats, row: Index, joint: Index) -> Vec:
    parent = int_at(_PARENT, joint)
    return mat_at(rotation, row, parent).unrotate(vec_at(position, row, joint) - vec_at(position, row, parent))


def hang(position: Floats, rotation: Floats, row: Index, joint: Index, bone: Vec, local: Mat) -> None:
    """Place a joint of a pose from its parent, which has been placed."""
    parent = int_at(_PARENT, joint)
    frame = mat_at(rotation, row, parent)
    put_vec(vec_at(position, row, parent) + frame * bone, position, row, joint)
    put_mat(frame * local, rotation, row, joint)


def repose(base: Pose, hips: Floats, local: Floats, bones: Floats | None = None) -> Pose:
    """Forward kinematics from the hips' position (A, 3) and local rotations (A, J, 3, 3).

    Unless given, `bones_of` come from `base`, so bones that lie between our joints keep their own animation.
    """
    position, rotation = np.empty(base.position.shape), np.empty(base.rotation.shape)
    bones = bones_of(base) if bones is None else bones
    for row in range(len(position)):
        put_vec(vec_at(hips, row), position, row, HIPS)
        put_mat(mat_at(local, row, HIPS), rotation, row, HIPS)
        for joint in range(SPINE, len(_PARENT)):
            hang(position, rotation, row, joint, vec_at(bones, row, joint), mat_at(local, row, joint))
    return base.with_joints(position, rotation)


def turned(base: Pose, turns: Floats) -> Pose:
    """`base` with its first n joints turned in the world by `turns` (A, n, 3, 3), about hips that stay in place.

    The joints that are left must be whole legs, and the hips must then not turn.
    """
    pose = base.copy()
    before, position, rotation = base.position, pose.position, pose.rotation
    count: Index = turns.shape[1]
    for row in range(len(position)):
        for joint in range(count):
            parent = int_at(_PARENT, joint)
            offset = mat_at(turns, row, parent) * (vec_at(before, row, joint) - vec_at(before, row, parent))
            put_vec(vec_at(position, row, parent) + offset, position, row, joint)
            put_mat(mat_at(turns, row, joint) * mat_at(rotation, row, joint), rotation, row, joint)
    return pose


def blend(base: Pose, pose: Pose, weight: Floats) -> Pose:
    """Each joint `weight` (A, J) of the way from `base` to `pose`, in its parent's frame."""
    mixed = pose.copy()
    for row in range(len(weight)):
        _blend_row(base, mixed, weight, row)
    return mixed


def fade(base: Pose, pose: Pose, weight: Floats) -> None:
    """`blend` in place. A row whose weights are all 1 is left as it is."""
    joints = len(_PARENT)
    for row in range(len(weight)):
        for joint in range(joints):
            if float_at(weight, row, joint) < 1:
                _blend_row(base, pose, weight, row)
                break


@cython.cfunc
def _blend_row(base: Pose, pose: Pose, weight: Floats, row: Index) -> None:
    position, rotation, base_position, base_rotation = pose.position, pose.rotation, base.position, base.rotation
    # From the last, so that each joint is made local while its parent is still in the world.
    for joint in range(len(_PARENT) - 1, -1, -1):
        put_mat(_mixed_local(base_rotation, rotation, row, joint, float_at(weight, row, joint)), rotation, row, joint)
    start = vec_at(base_position, row, HIPS)
    put_vec(start + (vec_at(position, row, HIPS) - start) * float_at(weight, row, HIPS), position, row, HIPS)
    for joint in range(SPINE, len(_PARENT)):
        bone = _bone(base_position, base_rotation, row, joint)
        hang(position, rotation, row, joint, bone, mat_at(rotation, row, joint))

    for side in range(2):
        hand, foot = float_at(weight, row, arm_joints(side)[2]), float_at(weight, row, leg_joints(side)[2])
        put(float_at(pose.grip, row, side) * hand, pose.grip, row, side)
        put(float_at(pose.toes, row, side) * foot, pose.toes, row, side)
        scale_fingers(pose, row, side, hand)
    face, head = pose.face, float_at(weight, row, HEAD)
    features: Index = face.shape[1]
    for feature in range(features):
        put(float_at(face, row, feature) * head, face, row, feature)


@cython.cfunc
def _mixed_local(first: Floats, second: Floats, row: Index, joint: Index, share: float) -> Mat:
    if share == 0 or share == 1:
        return local_rotation(second if share else first, row, joint)
    return slerp(local_rotation(first, row, joint), local_rotation(second, row, joint), share)


def scale_fingers(pose: Pose, row: Index, side: Index, share: float) -> None:
    """Leave that share of what a pose adds to the angles of one hand."""
    if share == 1:
        return
    fingers = pose.fingers
    for digit in range(_DIGITS):
        for angle in range(_ANGLES):
            put(float_at(fingers, row, side, digit, angle) * share, fingers, row, side, digit, angle)
