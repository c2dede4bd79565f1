"""An action as it plays alone on a rig, read from a copy of the rig in a scene of its own."""

from typing import Any

import numpy as np

from ...basics.arrays import concatenate
from ...basics.geometry import inverse, length, to_rotation_vector
from ...motion.body.parts import PART_OF_JOINT, PARTS
from ...motion.body.skeleton import EYES, GAZE_JOINTS, HANDS, Joint, Pose
from ...motion.requests.requests import Clip
from ..data import keys, stamps
from ..rig.alone import copy_at_rest, pose_of
from ..rig.fitting.fit import Fit

_LONGEST = 60.0  # Seconds.
# A part that never leaves its rest by more than this, in radians or in shares of the stature, is not played.
_AT_REST = 0.005
# A clip has its say in whole parts, of which the neck and head are one more.
_PART_OF_JOINT = PART_OF_JOINT.copy()
_PART_OF_JOINT[GAZE_JOINTS] = PARTS


def bone_curves(action: Any, agent: Any) -> list[Any]:
    """Those of its curves that move the agent's bones, from the slot that is named for it or else that has the most."""
    slots: list[Any] = [None]
    if keys.HAS_SLOTS:
        slots = sorted(action.slots, key=lambda slot: slot.name_display != agent.name)
    found = [[curve for curve in keys.curves_of(action, slot) if _moves_a_bone(curve, agent)] for slot in slots]
    is_named = bool(slots and slots[0] and slots[0].name_display == agent.name)
    return found[0] if is_named and found[0] else max(found, key=len, default=[])


def clip_of(action: Any, agent: Any, fit: Fit, fps: float, unit: float) -> Clip:
    curves, (first, last) = bone_curves(action, agent), action.frame_range
    with copy_at_rest(agent) as copy:

        def posed(frame: float | None) -> Pose:
            for curve in curves if frame is not None else ():
                stamps.write(copy, curve.data_path, curve.array_index, curve.evaluate(frame))
            return pose_of(copy, fit, unit)

        rest = posed(None)
        poses = concatenate(
            [posed(frame) for frame in np.arange(first, min(last, first + _LONGEST * fps) + 0.5).tolist()]
        )
    facing, local = rest.rotation[0, Joint.HIPS], poses.local_rotations()
    shift = (poses.position[:, Joint.HIPS] - rest.position[0, Joint.HIPS]) @ facing
    moved = length(to_rotation_vector(inverse(rest.local_rotations()) @ local)).max(axis=0) > _AT_REST
    moved[Joint.HIPS] |= length(shift).max() > _AT_REST * fit.body.stature[0]
    moved[HANDS] |= np.abs(poses.grip).max(axis=0) > _AT_REST
    moved[EYES] = False
    local[:, Joint.HIPS] = inverse(facing) @ local[:, Joint.HIPS]
    hips = fit.body.rest[0, Joint.HIPS] + shift
    return Clip(fps, local, hips, poses.grip, np.isin(_PART_OF_JOINT, _PART_OF_JOINT[moved]))


def _moves_a_bone(curve: Any, agent: Any) -> bool:
    is_playing = curve.data_path.startswith("pose.bones[") and not (curve.mute or curve.is_empty)
    return bool(is_playing and stamps.read(agent, curve.data_path, curve.array_index) is not None)
