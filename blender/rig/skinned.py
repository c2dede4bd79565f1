"""Fits characters with their skins. Bones tell only roughly how big shoes and thighs are, and how eyes turn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.geometry import length, unit
from ...motion.body.skeleton import FEET, THIGHS, Joint
from ..data.units import metres_per_unit
from .armature.bones import NO_BONE
from .fitting.fit import NO_SKIN, Fit, SkinMeasures, Soles, fitter_of
from .skin import skins_of
from .skin_eyes import eyes_of
from .skin_figure import figure_of
from .skin_hands import hands_of
from .skin_points import Measured, carried_points
from .skin_seat import seat_of

# Of the leg's length, from the ankle.
_MOST_SHOE_REACH_SHARE = 1.0
_LEAST_SHOE_REACH_SHARE = 0.05


def skinned_fits(scene: Scene, objects: Sequence[Object]) -> list[Fit]:
    scale, measured, fits = metres_per_unit(scene), Measured(), []
    for obj, meshes in zip(objects, skins_of(objects, scene), strict=True):
        fitted = fitter_of(obj, scale)
        bare = fitted(NO_SKIN)
        skin = obj, bare, meshes, measured
        fits.append(
            fitted(SkinMeasures(_soles(*skin), eyes_of(*skin), seat_of(*skin), hands_of(*skin), figure_of(*skin)))
        )
    return fits


def _soles(obj: Any, fit: Fit, meshes: Sequence[Any], measured: Measured) -> Soles | None:
    """From the vertices that the feet carry at rest. None if there are none."""
    if not fit.rig_map.has_legs or NO_BONE in fit.own_bones[FEET]:
        return None
    rest, found = fit.body.rest[0], []
    leg = float(length(rest[THIGHS] - rest[FEET]).mean())
    for foot, toe in zip((Joint.FOOT_L, Joint.FOOT_R), fit.body.toe[0], strict=True):
        offsets = carried_points(obj, fit, meshes, foot, _MOST_SHOE_REACH_SHARE * leg, measured)
        under = offsets[offsets[:, 2] < 0]
        found.append(np.column_stack([-under[:, 2], under[:, :2] @ unit(toe[:2])]))
    points = np.concatenate(found)
    if not len(points) or points[:, 1].max() < _LEAST_SHOE_REACH_SHARE * leg:
        return None
    depth, reach = (points.max(axis=0) / leg).round(4).tolist()
    return depth, reach
