"""The vertices of a character's skin at rest, and the joints that carry them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import length
from .armature.bones import NO_BONE, read_all
from .detection.rigify import rigify_deformers
from .fitting.fit import Fit

_MOSTLY = 0.5  # A vertex belongs to a joint from this weight on.

# By mesh, its place, the fit and what was measured. Members of a crowd share theirs, and reading weights is slow.
Measured = dict[tuple[Any, ...], Floats]


def measure_skins(
    obj: Any, fit: Fit, meshes: Sequence[Any], what: Any, measure: Callable[[Any, Floats], Floats], measured: Measured
) -> Floats:
    """The rows that `measure` gives for each mesh that the rig deforms, and its place in the character's frame."""
    found = []
    for mesh in meshes:
        if any(one.type == "ARMATURE" and one.object == obj for one in mesh.modifiers):
            place = fit.rests[NO_BONE] @ np.array(_placement(mesh, obj))
            known = mesh.data, place.round(5).tobytes(), fit, what
            if known not in measured:
                measured[known] = measure(mesh, place)
            found.append(measured[known])
    return np.concatenate(found) if found else np.zeros((0, 3))


def carried_points(obj: Any, fit: Fit, meshes: Sequence[Any], joint: int, reach: float, measured: Measured) -> Floats:
    """(n, 3) From the joint, in the character's frame, of those within `reach` metres of it."""

    def carried(mesh: Any, place: Floats) -> Floats:
        offsets = rest_points(mesh, place) - fit.body.rest[0, joint]
        near = np.flatnonzero(length(offsets) < reach)
        return offsets[near[weights_on(fit, mesh, joint, near.tolist()) > _MOSTLY]]

    return measure_skins(obj, fit, meshes, joint, carried, measured)


def rest_points(mesh: Any, place: Floats) -> Floats:
    return read_all(mesh.data.vertices, "co", 3) @ place[:3, :3].T + place[:3, 3]


def bones_carried(fit: Fit, joint: int) -> set[int]:
    """The joint's own bones, and those below them."""
    bone = int(fit.own_bones[joint])
    tops = (bone, *rigify_deformers(fit.bones, bone), *(twist.bone for twist in fit.twists.get(joint, ())))
    return {one for top in tops for one in (top, *fit.carried_by(top))}


def weights_on(fit: Fit, mesh: Any, joint: int, vertices: Sequence[int]) -> Floats:
    """(n,) The share of each of those vertices that the joint carries, by its own bone or one below it."""
    bones, carried = fit.bones, bones_carried(fit, joint)
    bone_of = {group.index: bones.index[group.name] for group in mesh.vertex_groups if group.name in bones.index}
    groups = {group for group, one in bone_of.items() if one in carried}
    if not groups:
        return np.zeros(len(vertices))
    deforming = groups | {group for group, one in bone_of.items() if bones.deforms[one]}
    points = mesh.data.vertices
    return np.array([_share(points[at], groups, deforming) for at in vertices])


def _placement(mesh: Any, obj: Any) -> Any:
    """In the armature's space. The world matrix of a mesh that is hidden or new may be out of date."""
    if mesh.parent == obj and mesh.parent_type != "BONE":
        return mesh.matrix_parent_inverse @ mesh.matrix_basis
    return obj.matrix_world.inverted_safe() @ mesh.matrix_world


def _share(vertex: Any, groups: set[int], deforming: set[int]) -> float:
    """Blender scales a vertex's weights to a sum of 1."""
    own = total = 0.0
    for one in vertex.groups:
        if (group := one.group) in deforming:
            total += (weight := one.weight)
            own += weight * (group in groups)
    return own / total if own else 0.0
