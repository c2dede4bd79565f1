"""How far under its hip joints a character's skin reaches when it sits.

Rays go down from inside the seated hips and thighs, so a skirt, a coat tail or a scabbard that hangs beside or well
under them is not taken for the body.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ...basics.arrays import Floats
from ...basics.geometry import FORWARD, RIGHT, length, rotation_between, unit
from ...motion.body.skeleton import FEET, SHINS, THIGHS, Joint
from .armature.bones import read_all
from .fitting.fit import Fit
from .skin_points import Measured, measure_skins, rest_points, weights_on

# These lengths are shares of the leg's.
_READ_RADIUS = 0.4  # Round the hip joints: faces with a vertex within it are bent.
_RAYS_ACROSS = np.linspace(-0.04, 0.04, 3)
_RAYS_ALONG = np.linspace(-0.06, 0.18, 9)
_LAYER_GAP = 0.03  # A surface this near under another is clothing that is sat on.
_LEAST_DEPTH = 0.02
_MOST_DEPTH = 0.45
_SKIN_OFFSET = 1e-4  # A ray goes on from this far past its hit.

_DEPTH_QUANTILE = 0.9  # Of the rays: a few may meet a buckle or a stray vertex.
_LEAST_HIT_SHARE = 0.25  # Of the rays. A mirrored half of a body meets half of them.
_DOWN = Vector((0, 0, -1))


def seat_of(obj: Any, fit: Fit, meshes: Sequence[Any], measured: Measured) -> float | None:
    """As a share of the leg's length. None if there is no skin there."""
    if not fit.rig_map.has_legs:
        return None
    hits = measure_skins(obj, fit, meshes, "seat", lambda mesh, place: _hits(fit, mesh, place), measured)
    rays = len(_RAYS_ACROSS) * len(_RAYS_ALONG) * 2
    depths = [_outer_layer(hits[hits[:, 0] == ray, 1]) for ray in np.unique(hits[:, 0])] if len(hits) else []
    if len(depths) < _LEAST_HIT_SHARE * rays:
        return None
    return round(float(np.quantile(depths, _DEPTH_QUANTILE)), 4)


def _outer_layer(depths: Floats) -> float:
    depths = np.sort(depths)
    return float(depths[np.argmax(np.diff(depths, append=np.inf) > _LAYER_GAP)])


def _hits(fit: Fit, mesh: Any, place: Floats) -> Floats:
    """(n, 2) The ray and the depth of each."""
    rest = fit.body.rest[0]
    leg, hips = length(rest[THIGHS] - rest[FEET]).mean(), rest[THIGHS]
    points = rest_points(mesh, place)
    is_near = length(points[:, None] - hips).min(axis=1) < _READ_RADIUS * leg
    if not is_near.any():
        return np.zeros((0, 2))
    triangles = read_all(mesh.data.loop_triangles, "vertices", 3, np.int32).astype(int)
    used, corners = np.unique(triangles[is_near[triangles].any(axis=1)], return_inverse=True)
    seated = points[used]
    turns = rotation_between(unit(rest[SHINS] - hips), np.tile(FORWARD, (2, 1)))
    for thigh, hip, turn in zip((Joint.THIGH_L, Joint.THIGH_R), hips, turns, strict=True):
        offsets = points[used] - hip
        seated += weights_on(fit, mesh, thigh, used.tolist())[:, None] * (offsets @ turn.T - offsets)
    tree: Any = BVHTree.FromPolygons((seated / leg).tolist(), corners.reshape(-1, 3).tolist())
    starts = (hip / leg + x * RIGHT + y * FORWARD for hip in hips for x in _RAYS_ACROSS for y in _RAYS_ALONG)
    found = []
    for ray, start in enumerate(map(Vector, starts)):
        depth = _LEAST_DEPTH
        while (gap := tree.ray_cast(start + _DOWN * depth, _DOWN)[3]) is not None and depth + gap < _MOST_DEPTH:
            found.append((ray, depth + gap))
            depth += gap + _SKIN_OFFSET
    return np.reshape(found, (-1, 2))
