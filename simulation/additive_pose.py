"""Poses as what they add to the character's own, which is how they are kept and mixed."""

from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Floats, Ints, shared
from ..basics.rotations import joints_between, packed_turns
from ..motion.body.skeleton import Joint, Pose, turned


@dataclass(frozen=True)
class AdditivePose:
    """Between two of these, the joints that neither moves still play just as they were animated."""

    turns: Floats  # (A, joints, 4) In the world.
    amounts: Floats  # (A, 13) The hips' shift, grip, toes and face.
    shifts: Floats | None = None  # (A, J, 3) Of each joint besides, while clips move bones as well as turn them.
    fingers: Floats | None = None  # As in `Pose`, unless all are zero.

    @classmethod
    def of(cls, pose: Pose, own: Pose, joints: slice = slice(None), shifts: bool = False) -> "AdditivePose":
        """With `shifts`, it must be of all joints."""
        turns = packed_turns(own.rotation[:, joints], pose.rotation[:, joints])
        shift = pose.position[:, Joint.HIPS] - own.position[:, Joint.HIPS]
        amounts = np.concatenate([shift, pose.grip, pose.toes, pose.face], axis=1)
        added = cls(turns, amounts, None, pose.fingers if np.count_nonzero(pose.fingers) else None)
        return replace(added, shifts=pose.position - added.laid_on(own).position) if shifts else added

    def packed(self, last: "AdditivePose | None" = None) -> "AdditivePose":
        """In single precision. Fingers that have not moved are shared with the `last` that was packed."""
        shifts, fingers = (None if one is None else one.astype(np.float32) for one in (self.shifts, self.fingers))
        if fingers is not None and last and last.fingers is not None:
            fingers = shared(fingers, last.fingers)
        return AdditivePose(self.turns.astype(np.float32), self.amounts.astype(np.float32), shifts, fingers)

    def laid_on(
        self, own: Pose, toward: "AdditivePose | None" = None, share: float = 0.0, carriers: Ints | None = None
    ) -> Pose:
        """`own` with what this adds, mixed by `share` with what another does.

        `carriers` (J,) names the turn that each joint takes, if some have none of their own.
        """
        other, amounts = toward or self, self.amounts.astype(float)
        turns = joints_between(self.turns, other.turns, share)
        if share:
            amounts += (other.amounts - amounts) * share
        pose = turned(own, turns if carriers is None else turns.take(carriers, 1))
        pose.position += amounts[:, None, :3]
        if (shifts := _mixed(self.shifts, other.shifts, share)) is not None:
            pose.position += shifts
        fingers = _mixed(self.fingers, other.fingers, share)
        pose.grip, pose.toes, pose.face = amounts[:, 3:5], amounts[:, 5:7], amounts[:, 7:]
        pose.fingers[:] = 0.0 if fingers is None else fingers
        return pose


def _mixed(first: Floats | None, second: Floats | None, share: float) -> Floats | None:
    """None stands for zeros."""
    if first is None:
        return None if second is None else second * share
    return first * (1 - share) if second is None else np.add(first * (1 - share), second * share, dtype=float)


def pose_between(start: Pose, end: Pose, share: float) -> Pose:
    """For two poses whose bases differ by a jump, so that what they add to those cannot be mixed."""
    return AdditivePose.of(start, start).laid_on(start, AdditivePose.of(end, start, shifts=True), share)
