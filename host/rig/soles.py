"""Measures the soles of a character's skin. Bones tell only roughly how thick and how long its shoes are."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import Floats
from ...basics.geometry import length, unit
from ...motion.body.skeleton import FEET, THIGHS
from ..data.units import metres_per_unit
from .bones import NO_BONE, read_all
from .detection.rigify import rigify_deformers
from .fit import Fit, Soles, fitter_of
from .skin import skins_of

# As shares of the leg: how far from the ankle a shoe can reach, and the least that it does.
_MOST_REACH, _LEAST_REACH = 1.0, 0.05
_MOSTLY = 0.5  # A vertex belongs to the foot from this weight on.

# By mesh, its place and the fit. Members of a crowd share theirs, and reading weights is slow.
Measured = dict[tuple[Any, ...], Floats]


def skinned_fits(scene: Scene, objects: Sequence[Object]) -> list[Fit]:
    """The fit of each, with the soles of its skin."""
    scale, measured = metres_per_unit(scene), Measured()
    fitters = (fitter_of(obj, scale) for obj in objects)
    return [
        fitted(_soles(obj, fitted(None), meshes, measured))
        for obj, fitted, meshes in zip(objects, fitters, skins_of(objects, scene), strict=True)
    ]


def _soles(obj: Any, fit: Fit, meshes: Iterable[Any], measured: Measured) -> Soles | None:
    """From the vertices that the feet carry at rest. None if there are none."""
    if not fit.rig_map.has_legs or NO_BONE in fit.own_bones[FEET]:
        return None
    found: list[Floats] = [np.zeros((0, 2))]
    for mesh in meshes:
        if any(one.type == "ARMATURE" and one.object == obj for one in mesh.modifiers):
            place = fit.rests[NO_BONE] @ np.array(_placement(mesh, obj))
            known = mesh.data, place.round(5).tobytes(), fit
            if known not in measured:
                measured[known] = _foot_points(fit, mesh, place)
            found.append(measured[known])
    points = np.concatenate(found)
    if not len(points) or points[:, 1].max() < _LEAST_REACH * _leg(fit):
        return None
    depth, reach = (points.max(axis=0) / _leg(fit)).round(4).tolist()
    return depth, reach


def _placement(mesh: Any, obj: Any) -> Any:
    """In the armature's space. The world matrix of a mesh that is hidden or new may be out of date."""
    if mesh.parent == obj and mesh.parent_type != "BONE":
        return mesh.matrix_parent_inverse @ mesh.matrix_basis
    return obj.matrix_world.inverted_safe() @ mesh.matrix_world


def _foot_points(fit: Fit, mesh: Any, place: Floats) -> Floats:
    """(n, 2) For the vertices of both feet: how far each is under its ankle, and ahead of it."""
    bones, vertices = fit.bones, mesh.data.vertices
    points = read_all(vertices, "co", 3) @ place[:3, :3].T + place[:3, 3]
    found = []
    for foot, ankle, toe in zip(fit.own_bones[FEET].tolist(), fit.body.rest[0, FEET], fit.body.toe[0], strict=True):
        carried = {one for top in (foot, *rigify_deformers(bones, foot)) for one in (top, *bones.descendants(top))}
        groups = {group.index for group in mesh.vertex_groups if bones.index.get(group.name) in carried}
        offsets = points - ankle
        near = np.flatnonzero((offsets[:, 2] < 0) & (length(offsets) < _MOST_REACH * _leg(fit))).tolist()
        own = [at for at in near if groups and _share(vertices[at], groups) > _MOSTLY]
        found.append(np.column_stack([-offsets[own, 2], offsets[own, :2] @ unit(toe[:2])]))
    return np.concatenate(found)


def _share(vertex: Any, groups: set[int]) -> float:
    return float(sum(one.weight for one in vertex.groups if one.group in groups))


def _leg(fit: Fit) -> float:
    rest = fit.body.rest[0]
    return float(length(rest[THIGHS] - rest[FEET]).mean())
