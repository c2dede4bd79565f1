"""Motion capture often has a rest pose that is no body's, with its bones laid along an axis. It is read as it moves."""

from typing import Any

import numpy as np
from mathutils import Euler, Matrix, Quaternion

from ....basics.arrays import Floats
from ....basics.geometry import angle_between
from ..bones import NO_BONE, Bones
from ..own_animation import own_curves
from ..rig_map import RigMap

# The most that a standing body folds between its legs and its trunk.
_MOST_FOLD = np.radians(35)
_SAMPLES = 16


def stands(bones: Bones, found: RigMap) -> bool:
    """Whether it is a whole human, with its head in line with its legs."""
    if not (found["head"] and found.has_arms and found.has_legs):
        return False
    head, *legs = (bones.heads[bones.index[found[role]]] for role in ("head", "thigh_l", "thigh_r", "shin_l", "shin_r"))
    hips, knees = (legs[0] + legs[1]) / 2, (legs[2] + legs[3]) / 2
    return bool(angle_between(head - hips, hips - knees) < _MOST_FOLD)


def mean_pose(obj: Any, bones: Bones) -> Floats:
    """(bones, 4, 4) In the armature's space, with each bone at the mean of its keys: a walk comes out as standing."""
    curves = {(curve.data_path, curve.array_index): curve for played in own_curves(obj) for curve in played}
    poses = np.empty((len(bones), 4, 4))
    for bone, name in enumerate(bones.names):
        holder, parent = obj.pose.bones[name], bones.parents[bone]
        local = bones.local_rests[bone] @ np.array(_mean_basis(holder, curves))
        poses[bone] = local if parent == NO_BONE else poses[parent] @ local
    return poses


def _mean_basis(holder: Any, curves: dict[tuple[str, int], Any]) -> Matrix:
    def sampled(name: str) -> Floats:
        keyed = ((curves.get((holder.path_from_id(name), at)), value) for at, value in enumerate(getattr(holder, name)))
        return np.transpose(
            [
                list(map(curve.evaluate, np.linspace(*curve.range(), _SAMPLES))) if curve else [value] * _SAMPLES
                for curve, value in keyed
            ]
        )

    if holder.rotation_mode == "QUATERNION":
        turns = sampled("rotation_quaternion")
    elif holder.rotation_mode == "AXIS_ANGLE":
        turns = np.array([Quaternion(row[1:], row[0]) for row in sampled("rotation_axis_angle")])
    else:
        turns = np.array([Euler(row, holder.rotation_mode).to_quaternion() for row in sampled("rotation_euler")])
    # The main axis of the quaternions is their mean, whatever their signs.
    mean = np.linalg.eigh(turns.T @ turns)[1][:, -1]
    return Matrix.LocRotScale(sampled("location").mean(axis=0), Quaternion(mean), None)
