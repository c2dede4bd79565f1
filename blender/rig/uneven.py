"""On an unevenly scaled object a limb changes its length as it turns. This bends it to end where the pose has it."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import angle_between, inverse, length, reject, rotate, rotation_between, unit
from ...motion.body.parts import PART_OF_JOINT
from ...motion.body.skeleton import JOINTS, PARENT, THIGHS, UPPER_ARMS, Joint, Pose
from .armature.bones import NO_BONE
from .armature.frames import rotation_of
from .plan import Plan

# A limb that falls short is not pulled straighter than this, so that arms at ease stay soft.
_LEAST_BEND = np.radians(8)


def bend_to_fit(pose: Pose, own: Pose, row: int, plan: Plan) -> None:
    """Changes that row of `pose`. Bones are rigid only in the armature's own space, so it is done there."""
    fit = plan.fit
    to_world = own.rotation[row, Joint.HIPS] @ fit.rests[NO_BONE, :3, :3]
    to_armature, frames = np.linalg.inv(to_world), inverse(fit.turns)
    bones, own_bones = (rotation_of(to_armature @ one.rotation[row] @ frames) for one in (pose, own))
    wanted, own_places = (one.position[row] @ to_armature.T for one in (pose, own))
    places, turns = wanted.copy(), bones @ inverse(own_bones)
    for joint, parent in enumerate(PARENT[1:JOINTS], 1):
        places[joint] = places[parent] + rotate(turns[parent], own_places[joint] - own_places[parent])
    for upper in np.arange(JOINTS)[np.r_[UPPER_ARMS, THIGHS]].tolist():
        if PART_OF_JOINT[upper] in plan.drive.limbs:
            limb, segments = slice(upper, upper + 3), slice(upper, upper + 2)
            reached = _reaching(places[limb], wanted[upper + 2])
            swings = rotation_between(unit(np.diff(places[limb], axis=0)), unit(np.diff(reached, axis=0)))
            pose.rotation[row, segments] = rotation_of(to_world @ swings @ bones[segments]) @ fit.turns[segments]
            pose.position[row, limb] = reached @ to_world.T


def _reaching(limb: Floats, goal: Floats) -> Floats:
    """(3, 3) Its joints, with the last as near the goal as it gets and the middle one on the side that it was."""
    (root, middle, end), (upper, lower) = limb, length(np.diff(limb, axis=0))
    bend = min(float(angle_between(middle - root, end - middle)), _LEAST_BEND)
    longest = np.sqrt(upper**2 + lower**2 + 2 * upper * lower * np.cos(bend))
    way, span = unit(goal - root), np.clip(length(goal - root), abs(upper - lower) + 1e-6 * upper, longest)
    along = (upper**2 - lower**2 + span**2) / (2 * span)
    aside = unit(reject(rotate(rotation_between(unit(end - root), way), middle - root), way))
    return root + np.array([0 * way, way * along + aside * np.sqrt(max(upper**2 - along**2, 0.0)), way * span])
