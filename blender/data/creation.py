"""Adding and deleting plain objects, and materials that look alike in Workbench, EEVEE and Cycles."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import bpy
from bpy.types import Material, Object, Scene
from mathutils import Vector

from ...basics.noise import name_key

_MADE_AS = "ava_made_as"
# Linear red, green and blue.
Colour: TypeAlias = tuple[float, float, float]


def material(name: str, colour: Colour, roughness: float = 0.6) -> Material:
    """A new plain material. Workbench reads its viewport colour, and the other engines its shader."""
    paint = bpy.data.materials.new(name)
    paint.diffuse_color, paint.roughness = (*colour, 1.0), roughness
    inputs = shader_of(paint).inputs
    inputs["Base Color"].default_value, inputs["Roughness"].default_value = (*colour, 1.0), roughness
    return paint


def shader_of(owner: Material | bpy.types.World) -> Any:
    """The default shader node. It is found by type, since node names follow the user's language."""
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    assert owner.node_tree is not None
    return next(node for node in owner.node_tree.nodes if node.type in ("BSDF_PRINCIPLED", "BACKGROUND"))


def add_object(scene: Scene, name: str, data: Any, location: Sequence[float] = (0, 0, 0)) -> Object:
    obj = bpy.data.objects.new(name, data)
    obj.location = Vector(location)
    scene.collection.objects.link(obj)
    return obj


def sign(obj: Any) -> None:
    """Note the name of an object that we may delete again. A copy has all its stamps, but another name."""
    obj[_MADE_AS] = name_key(obj.name)


def is_as_made(obj: Any) -> bool:
    """Whether it is neither a copy nor renamed, and so is not the user's. Earlier releases signed nothing."""
    return obj.get(_MADE_AS, name_key(obj.name)) == name_key(obj.name)


def delete(objects: Iterable[Any]) -> None:
    """Also the meshes, materials and actions that nothing else uses."""
    for obj in list(objects):
        mesh, action = obj.data, obj.animation_data and obj.animation_data.action
        bpy.data.objects.remove(obj)
        if action and not action.users:
            bpy.data.actions.remove(action)
        if mesh and not mesh.users:
            paints = set(filter(None, mesh.materials))
            bpy.data.meshes.remove(mesh)
            bpy.data.batch_remove([paint for paint in paints if not paint.users])
