"""From a body, its own animation and the controls to a pose, on any proportions, with nothing under the ground."""

import numpy as np

from ...basics.arrays import Bools, Floats, columns
from ...basics.geometry import IDENTITY, arctan2, clamp, from_rotation_vector, rotate, slerp, turn_matrix
from .arms import Aim, Arms
from .base_pose import BasePose
from .build import Build
from .clearance import Clearance
from .controls import BEND, FACING, HEAD_TURN, PELVIS, TUMBLE, TURN, Root
from .joint_speed import JointSpeedLimit
from .legs import Legs
from .parts import ARMS, PART_OF_JOINT, Part
from .skeleton import ARM_JOINTS, THIGHS, Body, Joint, Pose, bones_of, fade, repose

_SHOULDER_RADIUS = 0.085
# How much of a bend of the spine shows in the line from the pelvis to the shoulders.
_BEND_LEVER = 0.6
# The neck takes back these shares of the trunk's yaw, roll and pitch, to keep the head up and to the front.
_RIGHTING = np.array([0.5, 0.3, 0.6])
_MOST_RIGHTING = 38.0
_SAFE_ROLL = 30.0  # Degrees, at which no shoulder is near the ground.
_LYING_HEIGHTS = (0.25, 0.75)  # Of the pelvis: between these the body goes from lying along a slope to being upright.
_BACK = slice(Joint.SPINE, Joint.HEAD + 1)


class Solver:
    """It remembers only what has inertia: where the hands were, and which way the knees and elbows pointed."""

    def __init__(self, body: Body, build: Build, hand_speed: Floats, replaces_spine: Bools) -> None:
        self._build, self._replaces_spine = build, replaces_spine
        self._scale = build.scale[:, None]
        self._hips_offset = body.rest[:, Joint.HIPS] - body.rest[:, THIGHS].mean(axis=1)
        spine = body.present[:, [Joint.SPINE, Joint.CHEST]]
        self._spine_share = (spine / np.maximum(spine.sum(axis=1, keepdims=True), 1))[..., None]
        self._bends = spine.sum(axis=1) > 0
        self._neck_share = body.present[:, [Joint.NECK, Joint.HEAD], None] / 2
        self._own: tuple[Pose, Floats] | None = None
        self._joint_speed = JointSpeedLimit(body, build.step)
        self._clearance = Clearance(body, build, replaces_spine)
        self.legs, self.arms = Legs(body, build), Arms(body, build, hand_speed)

    def solve(
        self,
        own: Pose,
        controls: Floats,
        root: Root,
        weight: Floats,
        aim: Aim,
        most_lean: Floats,
        base: BasePose | None = None,
        aside: Floats | None = None,
    ) -> Pose:
        """`weight` (A, PARTS) is each part's, against `own`.

        The spine's bend is added to its own: by up to `most_lean` (A,) degrees, on hips that are the character's own.
        Each wrist is moved `aside` (A, 2, 3).
        """
        pose = self._trunk(own, controls, root, weight, most_lean[:, None], base)
        if np.count_nonzero(weight[:, Part.LEGS]):
            self.legs.pose(pose, controls, root, weight[:, Part.LEGS], base.legs if base else 0.0)
        if np.count_nonzero(weight[:, ARMS]):
            self.arms.pose(pose, controls, root, aim)
            if base and np.count_nonzero(base.arms):
                pose = _with_arms_of(base, pose)
            self._clearance.apply(pose, controls, aside, base)
            if self._replaces_spine.any():
                self._joint_speed.apply(pose, root, self._scale, self._replaces_spine)
        else:
            self.arms.forget()
        of_joint = weight[:, PART_OF_JOINT]
        of_joint[:, : Joint.CLAVICLE_L] = 1.0
        fade(own, pose, of_joint)
        return pose

    def _trunk(
        self, own: Pose, controls: Floats, root: Root, weight: Floats, most_lean: Floats, base: BasePose | None
    ) -> Pose:
        legs, spine = weight[:, Part.LEGS, None], weight[:, Part.SPINE, None]
        turn, bend = controls[:, TURN], controls[:, BEND] * self._bends[:, None]
        self._keep_shoulders_up(turn, bend, controls[:, PELVIS[2]])
        shared = legs.min() < 1
        if shared:
            # What the hips are not free to do, the spine does.
            bend += (1 - legs) * (clamp(turn + bend, -most_lean, most_lean) - bend)
        tilt = (turn - base.turn if base else turn) * legs + bend
        tilt[:, 0] -= controls[:, FACING[0]]
        righting = clamp(-_RIGHTING * tilt, -_MOST_RIGHTING, _MOST_RIGHTING)
        righting[:, 0] += controls[:, HEAD_TURN[0]]
        turn[:, 0] += np.degrees(root.heading)
        angles = [(bend * spine)[:, None] * self._spine_share, (righting * spine)[:, None] * self._neck_share]
        turns = turn_matrix(np.concatenate([turn[:, None], *angles], axis=1))

        if np.count_nonzero(tumble := controls[:, TUMBLE]):
            turns[:, 0] = turns[:, 0] @ turn_matrix(tumble * [1.0, 0.0, 0.0])

        if np.count_nonzero(root.slope):
            lying = np.interp(controls[:, PELVIS[2]], _LYING_HEIGHTS, (1.0, 0.0))
            tilt_axis = columns(root.slope[:, 1], -root.slope[:, 0], 0.0)
            turns[:, 0] = from_rotation_vector(tilt_axis * lying[:, None]) @ turns[:, 0]

        local, bones, hips_offset = self._own_back(own).copy(), None, self._hips_offset
        if base:
            local[:, _BACK] = slerp(local[:, _BACK], base.local[:, : Joint.HEAD], base.back[:, None])
            bones = bones_of(own)
            moved = (base.bones - bones) * base.weight[..., None]
            bones, hips_offset = bones + moved, hips_offset - moved[:, THIGHS].mean(axis=1)
        local[:, Joint.HIPS], local[:, _BACK] = turns[:, 0], local[:, _BACK] @ turns[:, 1:]
        hips = root.world(controls[:, PELVIS]) * self._scale + rotate(turns[:, 0], hips_offset)
        if shared:
            local[:, Joint.HIPS] = slerp(own.rotation[:, Joint.HIPS], turns[:, 0], legs[:, 0])
            hips += (own.position[:, Joint.HIPS] - hips) * (1 - legs)
        return repose(own, hips, local, bones)

    def _own_back(self, own: Pose) -> Floats:
        """(A, J, 3, 3) The character's own local rotations of back, neck and eyes, with its limbs at rest."""
        if self._own is None or self._own[0] is not own:
            local = np.where(self._replaces_spine[:, None, None, None], IDENTITY, own.local_rotations())
            local[:, Joint.CLAVICLE_L :] = IDENTITY
            self._own = own, local
        return self._own[1]

    def _keep_shoulders_up(self, turn: Floats, bend: Floats, height: Floats) -> None:
        """Take from the roll whatever would put the lower shoulder, or a large head, into the ground."""
        if np.abs(turn[:, 1]).max() < _SAFE_ROLL:
            return
        build = self._build
        diagonal = np.hypot(build.trunk, build.shoulder)
        drop = clamp((_SHOULDER_RADIUS * build.girth - height) / diagonal, -1.0, 1.0)
        most = np.degrees(np.arccos(drop) - arctan2(build.shoulder, build.trunk))
        drop = clamp((build.head - height) / (build.trunk + build.neck), -1.0, 1.0)
        most = np.minimum(most, np.degrees(np.arccos(drop)))
        lean = turn[:, 1] + _BEND_LEVER * bend[:, 1]
        excess = lean - clamp(lean, -most, most)
        turn[:, 1] -= excess * np.where(self._bends, 1 - _BEND_LEVER, 1.0)
        bend[:, 1] -= excess * self._bends


def _with_arms_of(base: BasePose, pose: Pose) -> Pose:
    local, weight = pose.local_rotations(), base.weight[:, ARM_JOINTS]
    local[:, ARM_JOINTS] = slerp(local[:, ARM_JOINTS], base.local[:, ARM_JOINTS.start - Joint.SPINE :], weight)
    mixed = repose(pose, pose.position[:, Joint.HIPS], local)
    mixed.grip += (base.grip - mixed.grip) * base.arms * base.fingers
    mixed.fingers *= 1 - (base.arms * base.fingers)[..., None, None]
    return mixed
