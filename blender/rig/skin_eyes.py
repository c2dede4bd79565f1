"""Measures on a character's skin how far its eyes can turn, and finds eyes that no bone moves."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ...motion.body.skeleton import EYES, Joint
from .armature.bones import NO_BONE
from .fitting.fit import Fit, SkinEyes
from .skin import LOOK_KEY_SWEEP, eye_objects, look_keys, mount_of
from .skin_points import Measured, carried_points
from .vrm import declared_degrees

_FREE_REACH_RADIANS = np.pi / 2
# From an eye's pivot. Lengths are for an adult.
_SKIN_SEARCH_METRES = 0.15
_LARGEST_EYEBALL_RADIUS_METRES = 0.025
# An iris that is further out is painted on a flat eye, in which it can slide by this share of its own width.
_SLIDE = 0.4
_LEAST_REACH_RADIANS = np.radians(5)


def eyes_of(obj: Any, fit: Fit, meshes: Sequence[Any], measured: Measured) -> SkinEyes | None:
    """None if the skin has nothing to add to the bones."""
    if not fit.rig_map["head"] or "eye_l" in fit.rig_map.wiring.stuck:
        return None
    if (fit.own_bones[EYES] != NO_BONE).any():
        declared = declared_degrees(obj.data)
        reach = np.radians(declared) if declared else _reach_of_bones(obj, fit, meshes, measured)
        return SkinEyes(_each_way(np.round(reach, 4))) if np.min(reach) < _FREE_REACH_RADIANS else None
    if eyes := eye_objects(obj, meshes):
        places = np.array([(mount_of(eye) @ np.array(eye.matrix_basis))[:3, 3] for eye in eyes])
        return SkinEyes(
            _each_way(_FREE_REACH_RADIANS), True, tuple(places[:: int(np.sign(fit.scale))].round(5).ravel().tolist())
        )
    return SkinEyes(_each_way(LOOK_KEY_SWEEP), True) if look_keys(meshes) else None


def _each_way(reach: Floats | float) -> tuple[float, ...]:
    return tuple(np.broadcast_to(reach, 4).tolist())


def _reach_of_bones(obj: Any, fit: Fit, meshes: Sequence[Any], measured: Measured) -> float:
    joint = Joint.EYE_L if fit.own_bones[Joint.EYE_L] != NO_BONE else Joint.EYE_R
    size = float(fit.body.size[0])
    offsets: Floats = carried_points(obj, fit, meshes, joint, _SKIN_SEARCH_METRES * size, measured)
    if not len(offsets) or (depth := offsets[:, 1].mean()) <= _LARGEST_EYEBALL_RADIUS_METRES * size:
        return _FREE_REACH_RADIANS
    width = np.ptp(offsets[:, 0])
    # Half an eyeball of any size lies round its pivot.
    if depth < width / 2:
        return _FREE_REACH_RADIANS
    return max(float(np.arctan(_SLIDE * width / depth)), _LEAST_REACH_RADIANS)
