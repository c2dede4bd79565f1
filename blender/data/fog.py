"""Meshes that are only volumes, such as a box of fog. They are not solid, and hide nothing."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Scene

from .members import objects_shown


def is_fog(materials: Iterable[Any]) -> bool:
    """For those of one mesh."""
    materials = list(materials)
    return bool(materials) and all(map(_is_only_a_volume, materials))


def materials_of(obj: Any) -> list[Any]:
    return [slot.material for slot in obj.material_slots]


def fog_in(scene: Scene) -> object:
    """What to compare to notice a change, since a take does not follow the edits of materials."""
    found = [material.session_uid for material in bpy.data.materials if _is_only_a_volume(material)]
    return found and (found, [obj.session_uid for obj in objects_shown(scene) if is_fog(materials_of(obj))])


def _is_only_a_volume(material: Any) -> bool:
    tree = material and material.original.node_tree
    # Before Blender 5, a material may have nodes that it does not use.
    if not tree or (bpy.app.version < (5, 0) and not material.use_nodes):
        return False
    output = tree.get_output_node("CYCLES") or tree.get_output_node("EEVEE")
    if not (output and output.inputs["Volume"].is_linked and _shaders(output.inputs["Volume"])):
        return False
    return all(node.bl_idname == "ShaderNodeBsdfTransparent" for node in _shaders(output.inputs["Surface"]))


def _shaders(socket: Any) -> list[Any]:
    return [link.from_node for link in socket.links if not (link.is_muted or link.from_node.mute)]
