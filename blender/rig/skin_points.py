"""The vertices of a character's skin that one joint carries, at rest."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import length
from .armature.bones import NO_BONE, read_all
from .detection.rigify import rigify_deformers
from .fitting.fit import Fit

_MOSTLY = 0.5  # A vertex belongs to a joint from this weight on.

# By mesh, its place, the fit and the joint. Members of a crowd share theirs, and reading weights is slow.
Measured = dict[tuple[Any, ...], Floats]


def carried_points(obj: Any, fit: Fit, meshes: Sequence[Any], joint: int, reach: float, measured: Measured) -> Floats:
    """(n, 3) From the joint, in the character's frame, of those within `reach` metres of it."""
    found: list[Floats] = [np.zeros((0, 3))]
    for mesh in meshes:
        if any(one.type == "ARMATURE" and one.object == obj for one in mesh.modifiers):
            place = fit.rests[NO_BONE] @ np.array(_placement(mesh, obj))
            known = mesh.data, place.round(5).tobytes(), fit, joint
            if known not in measured:
                measured[known] = _points(fit, mesh, place, joint, reach)
            found.append(measured[known])
    return np.concatenate(found)


def _placement(mesh: Any, obj: Any) -> Any:
    """In the armature's space. The world matrix of a mesh that is hidden or new may be out of date."""
    if mesh.parent == obj and mesh.parent_type != "BONE":
        return mesh.matrix_parent_inverse @ mesh.matrix_basis
    return obj.matrix_world.inverted_safe() @ mesh.matrix_world


def _points(fit: Fit, mesh: Any, place: Floats, joint: int, reach: float) -> Floats:
    bone, vertices = int(fit.own_bones[joint]), mesh.data.vertices
    carried = {one for top in (bone, *rigify_deformers(fit.bones, bone)) for one in (top, *fit.carried_by(top))}
    groups = {group.index for group in mesh.vertex_groups if fit.bones.index.get(group.name) in carried}
    if not groups:
        return np.zeros((0, 3))
    offsets = read_all(vertices, "co", 3) @ place[:3, :3].T + place[:3, 3] - fit.body.rest[0, joint]
    near = np.flatnonzero(length(offsets) < reach).tolist()
    return offsets[[at for at in near if _share(vertices[at], groups) > _MOSTLY]]


def _share(vertex: Any, groups: set[int]) -> float:
    return float(sum(one.weight for one in vertex.groups if one.group in groups))
