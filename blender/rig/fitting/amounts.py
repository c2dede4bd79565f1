"""The numbers of a pose that turn small bones: grips, the face, toes, and how far each limb's joints have rolled."""

import numpy as np

from ....basics.arrays import Floats
from ....basics.geometry import dot, inverse, to_quaternion, unit
from ....motion.body.skeleton import PARENT, Feature, Joint, Pose

# The first column of each. Grips and toes have one for the left, and then one for the right.
GRIP = 0
_FACE = 2
LIDS = _FACE + Feature.LIDS
RIDING = _FACE + Feature.RIDING
LOWER_LIDS = _FACE + Feature.LOWER_LIDS
BROWS = _FACE + Feature.BROWS
JAW = _FACE + Feature.JAW
TOES = _FACE + len(Feature)
_ROLLS = TOES + 2

UPPER_JOINTS = (Joint.UPPER_ARM_L, Joint.UPPER_ARM_R, Joint.THIGH_L, Joint.THIGH_R)
_ROLLING = np.add.outer(UPPER_JOINTS, [0, 1, 2]).ravel()
# The joint at the start of the segment about which each rolls: a hand rolls about its forearm.
_SEGMENTS = np.add.outer(UPPER_JOINTS, [0, 1, 1]).ravel()
AMOUNTS = _ROLLS + len(_ROLLING)
# Half a turn one way is half a turn the other, so past this a roll is eased back to none, and no twist bone flips.
_MOST_ROLL = np.radians(140)


def only(amount: int) -> Floats:
    """(AMOUNTS,) The gains of a bone that follows that one amount."""
    return np.eye(AMOUNTS)[amount]


def roll_of(joint: int) -> Floats:
    """The gains of a bone that follows the roll of one of a limb's joints."""
    return only(_ROLLS + _ROLLING.tolist().index(joint))


def amounts_of(pose: Pose, own: Pose | None, rest: Floats) -> Floats:
    """(A, AMOUNTS) Rolls are what `pose` adds to the character's `own`; without that they are left at 0."""
    rolls = _rolls(pose, rest) - _rolls(own, rest) if own else np.zeros((len(rest), len(_ROLLING)))
    return np.column_stack([pose.grip, pose.face, pose.toes, rolls])


def _rolls(pose: Pose, rest: Floats) -> Floats:
    """(A, 12) The twist of each joint in its parent's frame, once its swing is taken out."""
    turn = to_quaternion(inverse(pose.rotation[:, PARENT[_ROLLING]]) @ pose.rotation[:, _ROLLING])
    sine = dot(turn[..., 1:], unit(rest[:, _SEGMENTS + 1] - rest[:, _SEGMENTS]))
    roll = 2 * np.arctan2(sine * np.copysign(1.0, turn[..., 0]), np.abs(turn[..., 0]))
    return np.sign(roll) * np.interp(np.abs(roll), (0, _MOST_ROLL, np.pi), (0, _MOST_ROLL, 0))
