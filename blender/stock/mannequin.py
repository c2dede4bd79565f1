"""A skinned person in a football kit or in plain clothes, generated from code, with the standard body's proportions."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Material, Mesh, Object, Scene
from mathutils import Vector

from ...basics.geometry import FORWARD, UP
from ..data.creation import Colour, add_object, material, shader_of
from .mannequin_body import add_body, bones
from .mannequin_cage import Cage
from .mannequin_head import add_head

# From the character's frame to Blender's habit, in which a character faces -Y.
_HALF_TURN = np.array([-1.0, -1.0, 1.0])
_GLOSSY = ("boots", "eye", "iris", "pupil")


@dataclass(frozen=True)
class Colours:
    jersey: Colour = (0.9, 0.24, 0.03)
    trim: Colour = (0.85, 0.85, 0.85)
    shorts: Colour = (0.025, 0.035, 0.07)
    socks: Colour = (0.9, 0.24, 0.03)
    boots: Colour = (0.02, 0.02, 0.025)
    gloves: Colour = (0.9, 0.9, 0.86)
    skin: Colour = (0.62, 0.36, 0.23)
    hair: Colour = (0.045, 0.025, 0.015)
    iris: Colour = (0.06, 0.16, 0.24)


def add_mannequin(
    scene: Scene,
    name: str = "Mannequin",
    location: Sequence[float] = (0, 0, 0),
    turn: float = 0.0,
    colours: Colours | None = None,
    plain_clothes: bool = False,
) -> Object:
    """The armature of a new mannequin, in a T-pose, with its skin as its only child.

    It stands on `location`, and faces -Y when `turn`, in radians about Z, is 0.
    """
    paints = paints_of(colours or Colours())
    rig = add_object(scene, name, bpy.data.armatures.new(name))
    skin = add_object(scene, f"{name} Skin", bpy.data.meshes.new(name))
    layer = scene.view_layers[0]
    context: Any = bpy.context
    with context.temp_override(scene=scene, view_layer=layer):
        _add_bones(rig, layer)
        _shape(skin, list(paints), plain_clothes)
        _subdivide(skin)
    for slot, (part, colour) in zip(skin.material_slots, paints.items(), strict=True):
        slot.material = _material(part, colour)
    modifier: Any = skin.modifiers.new("Armature", "ARMATURE")
    modifier.use_deform_preserve_volume = True
    _stand(rig, skin, location, turn)
    return rig


def copy_mannequin(
    scene: Scene,
    original: Object,
    name: str = "Mannequin",
    location: Sequence[float] = (0, 0, 0),
    turn: float = 0.0,
    colours: Colours | None = None,
) -> Object:
    """Another mannequin, at rest and no agent, that shares the mesh and bones of `original`."""
    rig = add_object(scene, name, original.data)
    skin = next(child for child in original.children if child.find_armature()).copy()
    skin.name = f"{name} Skin"
    scene.collection.objects.link(skin)
    if colours is not None:
        for slot, (part, colour) in zip(skin.material_slots, paints_of(colours).items(), strict=True):
            slot.link = "OBJECT"
            slot.material = _material(part, colour)
    _stand(rig, skin, location, turn)
    return rig


def paints_of(colours: Colours) -> dict[str, Colour]:
    red, green, blue = colours.skin
    lips = (0.5 * red, 0.32 * green, 0.36 * blue)
    return {
        **asdict(colours),
        "lips": lips,
        "mouth": (0.06, 0.008, 0.01),
        "eye": (0.95, 0.95, 0.95),
        "pupil": (0.003, 0.003, 0.003),
    }


def _material(part: str, colour: Colour) -> Material:
    """Mannequins share a material wherever they share a colour."""
    name = f"Mannequin {part}"
    for paint in bpy.data.materials:
        if paint.name.startswith(name) and np.allclose(shader_of(paint).inputs[0].default_value[:3], colour):
            return paint
    return material(name, colour, roughness=0.3 if part in _GLOSSY else 0.7)


def _stand(rig: Object, skin: Object, location: Sequence[float], turn: float) -> None:
    rig.location, rig.rotation_euler.z = Vector(location), turn
    modifier: Any = skin.modifiers[0]
    skin.parent = modifier.object = rig


def _add_bones(rig: Object, layer: bpy.types.ViewLayer) -> None:
    armature: Any = rig.data
    armature.display_type = "STICK"
    active, layer.objects.active = layer.objects.active, rig
    bpy.ops.object.mode_set(mode="EDIT")
    for bone in bones():
        for side, mirror in (("L", -1), ("R", 1)) if "{}" in bone.name else (("", 1),):
            made = armature.edit_bones.new(bone.name.format(side))
            made.head, made.tail = (point * _HALF_TURN * (mirror, 1, 1) for point in (bone.head, bone.tail))
            made.align_roll(_HALF_TURN * (FORWARD if abs(made.vector.normalized().z) > 0.9 else UP))
            made.parent = armature.edit_bones.get(bone.parent.format(side))
    bpy.ops.object.mode_set(mode="OBJECT")
    rig.select_set(False, view_layer=layer)
    layer.objects.active = active


@cache
def _cage(plain_clothes: bool) -> Cage:
    cage = Cage()
    add_body(cage, plain_clothes)
    add_head(cage)
    return cage


def _shape(skin: Object, paints: list[str], plain_clothes: bool) -> None:
    cage = _cage(plain_clothes)
    mesh: Any = skin.data
    mesh.from_pydata((np.array(cage.points) * _HALF_TURN).tolist(), [], cage.faces, shade_flat=False)
    for _ in paints:
        mesh.materials.append(None)
    mesh.polygons.foreach_set("material_index", [paints.index(paint) for paint in cage.paints])
    for vertex, weights in enumerate(cage.weights):
        for bone, weight in weights.items():
            if weight > 0:
                (skin.vertex_groups.get(bone) or skin.vertex_groups.new(name=bone)).add([vertex], weight, "REPLACE")
    surface = bmesh.new()
    surface.from_mesh(mesh)
    bmesh.ops.delete(surface, geom=[vertex for vertex in surface.verts if not vertex.link_faces])
    bmesh.ops.recalc_face_normals(surface, faces=list(surface.faces))
    surface.to_mesh(mesh)
    surface.free()


def _subdivide(skin: Object) -> None:
    """Applied once, since a live modifier would be worked out for every copy at every frame."""
    modifier: Any = skin.modifiers.new("Smooth", "SUBSURF")
    modifier.levels = 1
    depsgraph = bpy.context.evaluated_depsgraph_get()
    cage = skin.data
    assert isinstance(cage, Mesh)
    smooth = bpy.data.meshes.new_from_object(
        skin.evaluated_get(depsgraph), preserve_all_data_layers=True, depsgraph=depsgraph
    )
    skin.modifiers.remove(modifier)
    skin.data, name = smooth, cage.name
    bpy.data.meshes.remove(cage)
    smooth.name = name
