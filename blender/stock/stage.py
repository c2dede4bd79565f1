"""Ground, light and camera that look alike in Workbench, EEVEE and Cycles."""

import math
from collections.abc import Sequence
from typing import Any

import bmesh
import bpy
from bpy.types import Object, Scene
from mathutils import Matrix, Vector

from ..data.creation import Colour, add_object, material, shader_of

SKY: Colour = (0.62, 0.74, 0.88)
PAVING: tuple[Colour, Colour] = ((0.6, 0.59, 0.565), (0.545, 0.535, 0.51))
GRASS: tuple[Colour, Colour] = ((0.13, 0.34, 0.10), (0.105, 0.29, 0.08))

Box = tuple[Sequence[float], Sequence[float]]  # A middle and a size.

_TOWARD_SUN = Vector((-0.4, -0.5, 0.85)).normalized()


def add_ground(
    scene: Scene,
    size: float = 120.0,
    colours: tuple[Colour, Colour] = PAVING,
    tile: tuple[float, float] = (2.0, 2.0),
) -> Object:
    """A square floor at height 0, chequered so that movement reads. A tile as wide as the floor gives stripes."""
    columns, rows = (max(1, round(size / edge)) for edge in tile)
    corners = [
        (size * (column / columns - 0.5), size * (row / rows - 0.5), 0.0)
        for row in range(rows + 1)
        for column in range(columns + 1)
    ]
    tiles = [(row, column) for row in range(rows) for column in range(columns)]
    firsts = [row * (columns + 1) + column for row, column in tiles]
    mesh = bpy.data.meshes.new("Ground")
    mesh.from_pydata(corners, [], [(first, first + 1, first + columns + 2, first + columns + 1) for first in firsts])
    for colour in colours:
        mesh.materials.append(material("Ground", colour, roughness=1.0))
    mesh.polygons.foreach_set("material_index", [(row + column) % 2 for row, column in tiles])
    return add_object(scene, "Ground", mesh)


def add_sphere(scene: Scene, name: str, radius: float, colour: Colour, spiky: bool = False) -> Object:
    surface, mesh = bmesh.new(), bpy.data.meshes.new(name)
    bmesh.ops.create_icosphere(surface, subdivisions=1 if spiky else 3, radius=radius * (0.4 if spiky else 1))
    if spiky:
        bmesh.ops.poke(surface, faces=list(surface.faces), offset=radius)
    surface.to_mesh(mesh)
    surface.free()
    if not spiky:
        mesh.shade_smooth()
    mesh.materials.append(material(name, colour))
    return add_object(scene, name, mesh)


def add_daylight(scene: Scene, sky: Colour = SKY) -> Object:
    """A sun and a sky, and the Workbench settings that resemble them. Returns the sun."""
    scene.world = world = bpy.data.worlds.new("Sky")
    world.color = sky
    shader_of(world).inputs["Color"].default_value = (*sky, 1.0)
    shader_of(world).inputs["Strength"].default_value = 0.7
    light: Any = bpy.data.lights.new("Sun", "SUN")
    light.energy, light.angle, light.color = 1.9, math.radians(4), (1.0, 0.93, 0.82)
    sun = add_object(scene, "Sun", light, (12 * _TOWARD_SUN).to_tuple())
    sun.rotation_euler = _TOWARD_SUN.to_track_quat("Z", "Y").to_euler()

    settings: Any = scene
    # A filmic transform would grey the overlays, whose colours carry meaning.
    settings.view_settings.view_transform = "Standard"
    shading = settings.display.shading
    shading.light, shading.color_type = "STUDIO", "MATERIAL"
    shading.studio_light = "paint.sl"
    shading.show_shadows, shading.shadow_intensity = True, 0.3
    # Workbench's light direction has y up.
    settings.display.light_direction = (_TOWARD_SUN.x, _TOWARD_SUN.z, -_TOWARD_SUN.y)
    return sun


def add_camera(scene: Scene, location: Sequence[float], target: Sequence[float], lens: float = 35.0) -> Object:
    """The scene's camera, with a focal length in millimetres and a 1280 by 720 picture."""
    data = bpy.data.cameras.new("Camera")
    data.lens, data.clip_end = lens, 500.0
    scene.camera = camera = add_object(scene, "Camera", data)
    aim(camera, location, target)
    scene.render.resolution_x, scene.render.resolution_y, scene.render.resolution_percentage = 1280, 720, 100
    return camera


def aim(camera: Object, location: Sequence[float], target: Sequence[float]) -> None:
    """Place `camera` upright. Its angles stay near their last values, so that they can be keyed."""
    camera.location = Vector(location)
    turn = (Vector(target) - Vector(location)).to_track_quat("-Z", "Y")
    camera.rotation_euler = turn.to_euler("XYZ", camera.rotation_euler)


def add_boxes(scene: Scene, name: str, boxes: Sequence[Box], colour: Colour) -> Any:
    solid = bmesh.new()
    for middle, size in boxes:
        bmesh.ops.create_cube(solid, size=1.0, matrix=Matrix.LocRotScale(middle, None, size))
    return add_solid(scene, name, solid, colour)


def add_solid(scene: Scene, name: str, solid: bmesh.types.BMesh, colour: Colour) -> Any:
    """It frees `solid`."""
    mesh = bpy.data.meshes.new(name)
    solid.to_mesh(mesh)
    solid.free()
    mesh.materials.append(material(name, colour, roughness=1.0))
    return add_object(scene, name, mesh)
