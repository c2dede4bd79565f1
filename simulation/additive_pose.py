"""Poses as what they add to the character's own, which is how they are kept and mixed."""

from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.geometry import from_quaternion, inverse, mix_quaternions, to_quaternion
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
        turns = pose.rotation[:, joints] @ inverse(own.rotation[:, joints]).copy()
        shift = pose.position[:, Joint.HIPS] - own.position[:, Joint.HIPS]
        amounts = np.column_stack([shift, pose.grip, pose.toes, pose.face])
        added = cls(to_quaternion(turns), amounts, None, pose.fingers if np.count_nonzero(pose.fingers) else None)
        return replace(added, shifts=pose.position - added.laid_on(own).position) if shifts else added

    def packed(self) -> "AdditivePose":
        """In single precision."""
        shifts, fingers = (None if one is None else one.astype(np.float32) for one in (self.shifts, self.fingers))
        return AdditivePose(self.turns.astype(np.float32), self.amounts.astype(np.float32), shifts, fingers)

    def toward(self, other: "AdditivePose", share: float) -> "AdditivePose":
        """In double precision."""
        turns, amounts = self.turns.astype(float), self.amounts.astype(float)
        if share:
            turns, amounts = mix_quaternions(turns, other.turns, share), amounts + (other.amounts - amounts) * share
        shifts, fingers = _mixed(self.shifts, other.shifts, share), _mixed(self.fingers, other.fingers, share)
        return AdditivePose(turns, amounts, shifts, fingers)

    def laid_on(self, own: Pose, carriers: Ints | slice = slice(None)) -> Pose:
        """`carriers` (J,) names the turn that each joint takes, if some have none of their own."""
        pose = turned(own, from_quaternion(self.turns)[:, carriers])
        pose.position += self.amounts[:, None, :3]
        if self.shifts is not None:
            pose.position += self.shifts
        pose.grip, pose.toes = self.amounts[:, 3:5], self.amounts[:, 5:7]
        pose.face = self.amounts[:, 7:]
        pose.fingers[:] = 0.0 if self.fingers is None else self.fingers
        return pose


def _mixed(first: Floats | None, second: Floats | None, share: float) -> Floats | None:
    """None stands for zeros."""
    parts = [one * part for one, part in ((first, 1 - share), (second, share)) if one is not None]
    return np.sum(parts, axis=0, dtype=float) if parts else None


def pose_between(start: Pose, end: Pose, share: float) -> Pose:
    """For two poses whose bases differ by a jump, so that what they add to those cannot be mixed."""
    return AdditivePose.of(start, start).toward(AdditivePose.of(end, start, shifts=True), share).laid_on(start)
