"""Motion capture often has a rest pose that is no body's, with its bones laid along an axis. It is read as it moves."""

from typing import Any

import numpy as np
from mathutils import Euler, Quaternion

from ....basics.arrays import Floats
from ....basics.geometry import angle_between, from_quaternion
from ..armature.bones import NO_BONE, Bones
from ..armature.own_animation import own_curves
from ..armature.rig_map import Direction, RigMap
from .creatures import MOST_FOLD

_SAMPLES = 24
# The samples that are within this share of the tallest are those in which it stands.
_STANDING = 0.04


def stands(bones: Bones, found: RigMap) -> bool:
    """Whether it is a whole human, with its head in line with its legs."""
    if not (found["head"] and found.has_arms and found.has_legs):
        return False
    head, *legs = (bones.heads[bones.index[found[role]]] for role in ("head", "thigh_l", "thigh_r", "shin_l", "shin_r"))
    hips, knees = (legs[0] + legs[1]) / 2, (legs[2] + legs[3]) / 2
    return bool(angle_between(head - hips, hips - knees) < MOST_FOLD)


def standing_pose(obj: Any, bones: Bones, up: Direction) -> Floats:
    """(bones, 4, 4) In the armature's space: the mean of its most upright poses. A walk comes out as standing."""
    curves = {(curve.data_path, curve.array_index): curve for played in own_curves(obj) for curve in played}
    channels = [_sampled(obj.pose.bones[name], curves) for name in bones.names]
    locations, turns = map(np.array, zip(*channels, strict=True))
    heights = np.ptp(_posed(bones, locations, turns)[..., :3, 3] @ up, axis=0)
    upright = heights >= (1 - _STANDING) * heights.max()
    locations, turns = locations[:, upright], turns[:, upright]
    # The main axis of some quaternions is their mean, whatever their signs.
    means = np.linalg.eigh(turns.swapaxes(1, 2) @ turns)[1][..., -1]
    return _posed(bones, locations.mean(axis=1)[:, None], means[:, None])[:, 0]


def _posed(bones: Bones, locations: Floats, turns: Floats) -> Floats:
    """(bones, samples, 4, 4)"""
    poses = np.tile(np.eye(4), (*locations.shape[:2], 1, 1))
    poses[..., :3, :3], poses[..., :3, 3] = from_quaternion(turns), locations
    for bone, parent in enumerate(bones.parents):
        local = bones.local_rests[bone] @ poses[bone]
        poses[bone] = local if parent == NO_BONE else poses[parent] @ local
    return poses


def _sampled(holder: Any, curves: dict[tuple[str, int], Any]) -> tuple[Floats, Floats]:
    """A bone's locations and quaternions, spread over its keys."""

    def values(name: str) -> Floats:
        columns = np.tile(getattr(holder, name), (_SAMPLES, 1))
        for at in range(columns.shape[1]):
            if curve := curves.get((holder.path_from_id(name), at)):
                first, last = curve.range()
                columns[:, at] = list(map(curve.evaluate, np.linspace(first, last, _SAMPLES)))
        return columns

    if holder.rotation_mode == "QUATERNION":
        turns = [Quaternion(row).normalized() for row in values("rotation_quaternion")]
    elif holder.rotation_mode == "AXIS_ANGLE":
        turns = [Quaternion(row[1:], row[0]) for row in values("rotation_axis_angle")]
    else:
        turns = [Euler(row, holder.rotation_mode).to_quaternion() for row in values("rotation_euler")]
    return values("location"), np.array(turns)
