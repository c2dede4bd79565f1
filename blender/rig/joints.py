"""Between one rig's bones and the standard joints."""

from typing import Any

import numpy as np

from ...basics.geometry import length
from ...motion.body.skeleton import Pose
from .armature.bones import NO_BONE
from .armature.frames import rotation_of
from .fitting.fit import Fit

# A bone that begins within this share of the stature from a joint stands for it, as a deforming twin does.
_AT_THE_JOINT = 0.003


def joints_of(evaluated: Any, fit: Fit, unit: float) -> Pose:
    """Of one evaluated armature, in metres."""
    bones = evaluated.pose.bones
    local = [np.eye(4) if bone == NO_BONE else bones[fit.bones.names[bone]].matrix for bone in fit.carriers.tolist()]
    return pose_on(np.array(evaluated.matrix_world) @ np.array([local]), fit.offsets[None], fit.turns[None], unit)


def pose_on(carriers: Any, offsets: Any, turns: Any, unit: float) -> Pose:
    """From the world matrices (A, J, 4, 4) of the bones that carry the joints. See `Fit` for the rest."""
    return Pose.of_joints((carriers @ offsets[..., None])[..., :3, 0] * unit, rotation_of(carriers) @ turns)


def joint_carrying(fit: Fit, name: str) -> int | None:
    """The joint with which that bone moves."""
    own = fit.own_bones.tolist()
    if (joint := fit.joint_of_skin.get(fit.bones.index.get(name, NO_BONE))) is not None:
        return joint
    for bone in fit.bones.lineage(fit.bones.index[name]) if name in fit.bones.index else ():
        if bone in own:
            return int(own.index(bone))
        distance = np.where(fit.body.present[0], length(fit.body.rest[0] - fit.rests[bone, :3, 3]), np.inf)
        if distance.min() < _AT_THE_JOINT * fit.body.stature[0]:
            return int(distance.argmin())
    return None
