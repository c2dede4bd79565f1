"""Undoes Blender's fade of a strip or a constraint, which is toward the rest pose, so that it can be toward ours."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import IDENTITY, TINY, from_rotation_vector, length, slerp, to_rotation_vector, unit
from ..body.parts import PART_OF_JOINT, Part
from ..body.skeleton import JOINTS, Joint
from ..clips.clip import LocalPose
from ..clips.layers import AT_REST, Layer
from ..requests.plays import Plays

# The solver adds to the back, whatever its weight, so that stays faded.
_OF_BACK = PART_OF_JOINT == Part.SPINE
_ROUNDING = 0.02
_WIDEST_RADIANS = np.radians(110)  # A wider guess might be faded to from the other side.


def unfade(local: LocalPose, rest: Floats, rest_bones: Floats, plays: Plays) -> None:
    """In place: the hips and limbs as they are at full weight. `rest` (A, 3) is where the hips rest."""
    weight = plays.weight[:, PART_OF_JOINT]
    is_faded, is_known = (weight > 0) & (weight < 1), _are_known(plays)
    if (is_guessed := is_faded & ~is_known & ~_OF_BACK).any():
        local.rotation[is_guessed] = _at_full_weight(local.rotation[is_guessed], weight[is_guessed])
        local.hips[:] = rest + (local.hips - rest) / np.where(is_guessed, weight, 1.0)[:, Joint.HIPS, None]
    local.rotation[is_known], local.bones[is_known] = IDENTITY, rest_bones[is_known]
    so_far = np.zeros_like(weight)
    for fade in plays.fades:
        if fade.clip and (influence := fade.weight * is_known[fade.row]).any():
            pose, row = fade.clip.local_pose(fade.frame), local.row(fade.row)
            so_far[fade.row] += (1 - so_far[fade.row]) * influence
            share = np.where(_OF_BACK, influence, influence / np.maximum(so_far[fade.row], TINY))
            row.rotation[:] = slerp(row.rotation, pose.rotation, share)
            row.hips[:] += (pose.hips - row.hips) * share[Joint.HIPS]
            row.bones[:] += (pose.bones - row.bones) * influence[:, None]


def fading_layers(plays: Plays) -> list[Layer]:
    """What does the same for the bones that we do not map."""
    if not plays.fades:
        return []
    is_known = _are_known(plays)
    rows = np.flatnonzero(is_known.any(axis=1)).tolist()
    fades = (Layer(one.row, one.clip, one.frame, one.weight * is_known[one.row]) for one in plays.fades)
    return [
        *(Layer(row, None, AT_REST, is_known[row] * 1.0) for row in rows),
        *(one for one in fades if one.weight.any()),
    ]


def _are_known(plays: Plays) -> Bools:
    """(A, J) The joints that are faded, and by nothing but strips whose clips we have."""
    weight, left = plays.weight[:, PART_OF_JOINT], np.ones((len(plays.weight), JOINTS))
    for fade in plays.fades:
        left[fade.row] *= 1 - fade.weight
    return (weight > 0) & (weight < 1) & (left < 1) & (np.abs(1 - left - weight) < _ROUNDING)


def _at_full_weight(rotation: Floats, weight: Floats) -> Floats:
    """A guess, since IK does not fade joint by joint."""
    vector = to_rotation_vector(rotation)
    angle = length(vector)
    return from_rotation_vector(unit(vector) * np.minimum(angle / weight, np.maximum(angle, _WIDEST_RADIANS))[:, None])
