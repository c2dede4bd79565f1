"""Which bones carry skin. Importers flag every bone as deforming, the IK chains and controls of an export too."""

from collections.abc import Iterator
from typing import Any

import bpy

from . import names
from .bones import Bones

# Skin on fewer bones than this is a prop or a face, and says nothing of the body.
_FEWEST_CARRIERS = 8
_LEAST_WEIGHT = 0.01
# Enough to tell a mesh that has been weighted anew from the one that was read.
_SAMPLED_VERTICES = 64

# Reading weights is slow, and the members of a crowd share theirs.
_weighted: dict[tuple[Any, ...], set[int]] = {}


def bare_bones(obj: Any, bones: Bones) -> list[str]:
    """Those on which, and below which, there is no skin. Empty for a rig that has no body's skin."""
    direct = {bones.index[name] for name in _carriers(obj, bones) if name in bones.index}
    if len(direct) < _FEWEST_CARRIERS:
        return []
    carrying = {above for bone in direct for above in bones.lineage(bone)}
    return [name for bone, name in enumerate(bones.names) if bone not in carrying]


def _carriers(obj: Any, bones: Bones) -> Iterator[str]:
    """A robot's parts may hang from its bones, with no weights."""
    meshes: list[Any] = [one for one in bpy.data.objects if one.type == "MESH" and not names.is_generated(one)]
    for mesh in meshes:
        if any(one.type == "ARMATURE" and one.object == obj for one in mesh.modifiers):
            used = _weighted_groups(mesh.data)
            weighted = (group.name for group in mesh.vertex_groups if group.index in used)
            yield from (name for name in weighted if name in bones.index and bones.deforms[bones.index[name]])
        while mesh.parent and mesh.parent != obj:
            mesh = mesh.parent
        if mesh.parent and mesh.parent_type == "BONE":
            yield mesh.parent_bone


def _weighted_groups(data: Any) -> set[int]:
    vertices = data.vertices
    sampled = (vertices[at] for at in range(0, len(vertices), len(vertices) // _SAMPLED_VERTICES + 1))
    known = data.session_uid, len(vertices), *((one.group, one.weight) for vertex in sampled for one in vertex.groups)
    if known not in _weighted:
        _weighted[known] = {one.group for vertex in vertices for one in vertex.groups if one.weight > _LEAST_WEIGHT}
    return _weighted[known]


def forget_weights() -> None:
    _weighted.clear()
