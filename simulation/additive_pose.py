"""Poses as what they add to the character's own, which is how they are kept and mixed."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.geometry import from_quaternion, inverse, mix_quaternions, to_quaternion
from ..motion.body.skeleton import Joint, Pose, turned


@dataclass(frozen=True)
class AdditivePose:
    """Between two of these, the joints that neither moves still play just as they were animated."""

    turns: Floats  # (A, joints, 4) In the world.
    amounts: Floats  # (A, 9) The hips' shift, grip, toes, lids and brows.

    @classmethod
    def of(cls, pose: Pose, own: Pose, joints: slice = slice(None)) -> "AdditivePose":
        turns = pose.rotation[:, joints] @ inverse(own.rotation[:, joints]).copy()
        shift = pose.position[:, Joint.HIPS] - own.position[:, Joint.HIPS]
        return cls(to_quaternion(turns), np.column_stack([shift, pose.grip, pose.toes, pose.lids, pose.brows]))

    def toward(self, other: "AdditivePose", share: float) -> "AdditivePose":
        """In double precision."""
        turns, amounts = self.turns.astype(float), self.amounts.astype(float)
        if share:
            turns, amounts = mix_quaternions(turns, other.turns, share), amounts + (other.amounts - amounts) * share
        return AdditivePose(turns, amounts)

    def laid_on(self, own: Pose, carriers: Ints | slice = slice(None)) -> Pose:
        """`carriers` (J,) names the turn that each joint takes, if some have none of their own."""
        pose = turned(own, from_quaternion(self.turns)[:, carriers])
        pose.position += self.amounts[:, None, :3]
        pose.grip, pose.toes = self.amounts[:, 3:5], self.amounts[:, 5:7]
        pose.lids, pose.brows = self.amounts[:, 7], self.amounts[:, 8]
        return pose
