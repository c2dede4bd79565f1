"""Poses a rig on the bench as live playback would, and measures on its deforming bones how well it has followed."""

from collections.abc import Iterable, Mapping

import numpy as np

from ....basics.arrays import Floats
from ....basics.geometry import (
    IDENTITY,
    angle_between,
    dot,
    from_rotation_vector,
    inverse,
    length,
    to_rotation_vector,
    unit,
)
from ....motion.body.skeleton import JOINTS, Joint, Pose, rest_pose
from ..armature.bones import NO_BONE
from ..armature.frames import rotation_of
from ..armature.rig_map import JOINT_ROLES
from ..detection.rigify import rigify_deformers
from ..fitting.fit import Fit
from ..fitting.links import Link
from .bench import Bench

# Of each joint, a turn in degrees about the character's right, forward and up. The left side mirrors the right.
_TURNS = {
    "hips": (8, 10, 30), "spine": (-12, 8, 15), "chest": (-12, 8, 20), "neck": (-10, 8, 20), "head": (15, 8, 30),
    "eye": (8, 0, 12), "clavicle": (0, -12, 12), "upper_arm": (35, 10, 25), "hand": (25, 20, 20),
    "thigh": (35, -10, -25), "foot": (20, 10, -20),
}  # fmt: skip
_BEND = np.radians(60)  # Of an elbow or a knee.
_STEP = np.array([0.1, 0.2, -0.05])  # Of the hips, as shares of the stature.
# Of the stature: the arms on which a joint's rotation is measured.
_LEVER_SHARE = 0.06
# Of the stature: how near to its joint a twin starts.
_TWIN_REACH_SHARE = 0.01
# How much the other deforming bones count together, against the joints.
_SKIN_WEIGHT = 0.5
# Of the stature. A part follows the pose if it is within all three limits.
_MOST_SHIFT_SHARE = 0.025
_MOST_TURN_RADIANS = np.radians(7)
# Of the limb's length.
_MOST_STRETCH_SHARE = 0.04
# Elbows and knees go where the rig's own IK sends them.
_MIDDLE_SLACK = 4.5
_UPPERS = (Joint.UPPER_ARM_L, Joint.UPPER_ARM_R, Joint.THIGH_L, Joint.THIGH_R)
_MIDDLES = tuple(joint + 1 for joint in _UPPERS)
# Rigs spread the roll of these along the limb, so only their places count.
_SEGMENTS = (*_UPPERS, *_MIDDLES)


class Trial:
    """All is in the armature's space."""

    def __init__(self, bench: Bench, fit: Fit) -> None:
        self.bench, self.fit = bench, fit
        self.stature = float(fit.body.stature[0])
        self.points = _transformed(np.linalg.inv(fit.rests[NO_BONE]), fit.body.rest[0])
        self.witnesses = {joint: bone for joint in range(JOINTS) if (bone := self._witness(joint)) != NO_BONE}
        marks = [(joint, bone, self.points[joint]) for joint, bone in self.witnesses.items()]
        marks += [(joint, bone, at + lever) for joint, bone, at in marks for lever in self._levers(joint)]
        others = [(joint, bone, fit.bones.heads[bone]) for bone, joint in fit.joint_of_skin.items()]
        self._weights = np.repeat([1 / len(marks), _SKIN_WEIGHT / max(len(others), 1)], [len(marks), len(others)])
        self._joints, self._bones, self._marks = map(np.array, zip(*marks, *others, strict=True))
        self._unrest = np.linalg.inv(fit.bones.matrices)

    def moves(self, joints: Iterable[int]) -> Floats:
        """(J, 4, 4) What takes each joint from rest to a pose in which those are turned, outermost first."""
        body = self.fit.body
        pose: Pose = rest_pose(body, np.zeros((1, 3)), IDENTITY[None])
        for joint in joints:
            pose.turn(joint, from_rotation_vector(self._turn_of(joint))[None])
            pose.position += _STEP * self.stature * (joint == Joint.HIPS)
        moves = np.tile(np.eye(4), (JOINTS, 1, 1))
        moves[:, :3, :3] = pose.rotation[0]
        moves[:, :3, 3] = pose.position[0] - _transformed(moves, body.rest[0])
        return np.linalg.inv(self.fit.rests[NO_BONE]) @ moves @ self.fit.rests[NO_BONE]

    def play(self, links: Iterable[Link], moves: Floats | Mapping[int, Floats]) -> Floats:
        """(bones, 4, 4) What has taken each bone from rest, with the links following those moves of their joints."""
        rests = self.fit.bones.matrices
        placings = {link.bone: (moves[link.joint] @ rests[link.bone], link.turns, link.moves) for link in links}
        return self.bench.pose(placings) @ self._unrest

    def error(self, links: Iterable[Link], moves: Floats) -> float:
        """How far the skin is from the pose, as a share of how far the pose is from rest."""
        wanted = _transformed(moves[self._joints], self._marks)
        reached = _transformed(self.play(links, moves)[self._bones], self._marks)
        return float(self._weights @ length(reached - wanted) / (self._weights @ length(wanted - self._marks)))

    def follows(self, links: Iterable[Link], turned: Iterable[int], measured: Iterable[int]) -> bool:
        moves = self.moves(turned)
        played = self.play(links, moves)
        joints = [joint for joint in measured if joint in self.witnesses]
        reached = {joint: _transformed(played[self.witnesses[joint]], self.points[joint]) for joint in joints}
        for joint in joints:
            move = played[self.witnesses[joint]]
            shift, _ = self.miss(move, moves[joint], joint)
            turns = [angle_between(move[:3, :3] @ one, moves[joint, :3, :3] @ one) for one in self._levers(joint)]
            if not shift < _MOST_SHIFT_SHARE * (_MIDDLE_SLACK if joint in _MIDDLES else 1.0):
                return False
            if not np.max(turns, initial=0.0) < _MOST_TURN_RADIANS:
                return False
            if joint in _SEGMENTS and joint + 1 in reached:
                own = length(self.points[joint + 1] - self.points[joint])
                if abs(length(reached[joint + 1] - reached[joint]) / own - 1) > _MOST_STRETCH_SHARE:
                    return False
        return True

    def miss(self, played: Floats, move: Floats, joint: int) -> tuple[float, float]:
        """Between two moves: the distance at the joint as a share of the stature, and the angle."""
        shift = length(_transformed(played, self.points[joint]) - _transformed(move, self.points[joint]))
        turn = length(to_rotation_vector(inverse(rotation_of(played)) @ move[:3, :3]))
        return float(shift / self.stature), float(turn)

    def _levers(self, joint: int) -> Floats:
        """(n, 3) The ways along which a joint's rotation is measured. A bendy bone rolls without its matrix."""
        bone = self.witnesses[joint]
        ways = self.fit.bones.matrices[bone, :3, 1:2].T if self.bench.is_bendy[bone] else IDENTITY
        return ways[: 0 if joint in _SEGMENTS else None] * _LEVER_SHARE * self.stature

    def _turn_of(self, joint: int) -> Floats:
        if joint in _MIDDLES:
            body = self.fit.body
            return np.concatenate([body.elbow_axis[0], body.knee_axis[0]])[_MIDDLES.index(joint)] * _BEND
        role = JOINT_ROLES[joint]
        is_mirrored = role.endswith("_l") and joint != Joint.EYE_L
        return np.radians(_TURNS[role.removesuffix("_l").removesuffix("_r")]) * ([1, -1, -1] if is_mirrored else 1)

    def _witness(self, joint: int) -> int:
        """The deforming bone at a joint: its own, or else its twin."""
        bones, own = self.fit.bones, int(self.fit.own_bones[joint])
        if own == NO_BONE or bones.deforms[own]:
            return own
        if twins := rigify_deformers(bones, own):
            return twins[0]
        ways = unit(bones.tails - bones.heads)
        is_there = bones.deforms & (length(bones.heads - bones.heads[own]) < _TWIN_REACH_SHARE * self.stature)
        likeness = np.where(is_there, dot(ways, ways[own]), -1.0)
        return int(likeness.argmax()) if likeness.max() > np.cos(_MOST_TURN_RADIANS) else NO_BONE


def _transformed(matrices: Floats, points: Floats) -> Floats:
    return (matrices[..., :3, :3] @ points[..., None])[..., 0] + matrices[..., :3, 3]
