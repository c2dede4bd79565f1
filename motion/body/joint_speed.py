"""A limit on how fast arms and ankles turn. In a dive, a limb at a human speed can spin a joint past any person's."""

import numpy as np

from ...basics.arrays import Bools, Floats, assign, select
from ...basics.geometry import (
    UP,
    cross,
    from_rotation_vector,
    inverse,
    length,
    limit_length,
    rotate,
    to_rotation_vector,
)
from .controls import Root
from .skeleton import ARM_JOINTS, FEET, FOREARMS, HANDS, UPPER_ARMS, Body, Joint, Pose, repose

_LIMITED = np.r_[ARM_JOINTS, FEET]
_FASTEST_RADIANS_PER_SECOND = np.radians(900)
_LEAST_LEVER_METRES = 0.2  # For an adult.


class JointSpeedLimit:
    def __init__(self, body: Body, step: Floats) -> None:
        self._body, self._most = body, _FASTEST_RADIANS_PER_SECOND * step[:, None]
        self._joints: Floats | None = None  # Their local rotations at the last step.

    def apply(self, pose: Pose, root: Root, scale: Floats, who: Bools) -> None:
        before, self._joints = self._joints, pose.local_rotations()[:, _LIMITED]
        if before is None:
            return
        cosine = ((before * self._joints).sum(axis=(2, 3)) - 1) / 2
        (rows,) = (who & (cosine < np.cos(self._most)).any(axis=1)).nonzero()
        if len(rows):
            asked, turn = select(pose, rows), to_rotation_vector(inverse(before[rows]) @ self._joints[rows])
            local = asked.local_rotations()
            local[:, _LIMITED] = before[rows] @ from_rotation_vector(limit_length(turn, self._most[rows]))
            slowed = repose(asked, asked.position[:, Joint.HIPS], local)
            _lift_off_ground(slowed, select(self._body, rows), select(root, rows), scale[rows])
            self._joints[rows] = slowed.local_rotations()[:, _LIMITED]
            assign(pose, rows, slowed)


def _lift_off_ground(pose: Pose, body: Body, root: Root, scale: Floats) -> None:
    """An arm that lags may be left in the ground, and is swung up about its shoulder."""
    wrists = pose.position[:, HANDS]
    tips = wrists + rotate(pose.rotation[:, HANDS], body.fingertip)
    points = np.stack([pose.position[:, FOREARMS], wrists, tips], axis=2)
    heights = points[..., 2] - np.dstack([root.floor_under(points[:, :, point], scale) for point in range(3)])
    lowest = np.take_along_axis(points, heights.argmin(axis=2)[..., None, None], axis=2)[:, :, 0]
    axis = cross(lowest - pose.position[:, UPPER_ARMS], UP)
    lever = np.maximum(length(axis), _LEAST_LEVER_METRES * body.size[:, None])
    turns = from_rotation_vector(axis * (np.maximum(-heights.min(axis=2), 0.0) / lever**2)[..., None])
    for side, joint in enumerate((Joint.UPPER_ARM_L, Joint.UPPER_ARM_R)):
        pose.turn(joint, turns[:, side])
