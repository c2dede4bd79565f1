"""A football ground and its light. The goal line runs along X through the origin, and the pitch lies toward -Y."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ....basics.arrays import Floats
from ....football.goal_frame import GOAL_WIDTH
from ....football.landmarks import CIRCLE_RADIUS, GOAL_AREA, PENALTY_AREA, PITCH_LENGTH, PITCH_WIDTH
from ....football.pitch import PENALTY_DISTANCE
from ...data.creation import Colour, add_object, material, shader_of
from ...data.units import metres_per_unit
from ...stock.stage import add_daylight
from .kits import Kits
from .stadium import add_stadium

_LINE_WIDTH_METRES = 0.12
_PAINT_HEIGHT_METRES = 0.004
_WHITE: Colour = (0.85, 0.87, 0.83)
_GRASS: Colour = (0.115, 0.315, 0.07)
# The mower leaves bands across the pitch, and every other one is darker by this share.
_MOWN_SHARE = 0.2
_STRIP_METRES = 2.75
_STRIPS_PER_BAND = 2
# In such strips: to each side and behind the goal, and before it.
_GRASS_AROUND = 24
_GRASS_BEFORE = 48
# For worn patches and for tufts: how many to a metre, and by what share they vary the colour.
_MOTTLES = ((0.35, 0.25), (22.0, 0.6))
_SKY: Colour = (0.3, 0.52, 0.9)
_HAZE: Colour = (0.85, 0.9, 1.0)
_ZENITH: Colour = (0.3, 0.45, 0.8)
_SUN_STRENGTH = 2.8


def add_ground(scene: Scene, kits: Kits, placing: Matrix) -> list[Object]:
    """The pitch and the stadium, round a goal that is placed so. Returns the objects that have no parent."""
    objects = [*add_pitch(scene), add_stadium(scene, kits)]
    place_at(scene, objects, placing)
    return objects


def place_at(scene: Scene, objects: Sequence[Object], placing: Matrix) -> None:
    """They keep their size in metres."""
    location, turn, _ = placing.decompose()
    for obj in objects:
        obj.matrix_basis = Matrix.LocRotScale(location, turn, [1 / metres_per_unit(scene)] * 3) @ obj.matrix_basis


def add_match_day(scene: Scene) -> Object:
    """A sun, which it returns, and a sky in place of the scene's world."""
    sun: Any = add_daylight(scene, _SKY)
    sun.data.energy = _SUN_STRENGTH
    world: Any = scene.world
    nodes, link = world.node_tree.nodes, world.node_tree.links.new
    way, height, ramp = map(nodes.new, ("ShaderNodeTexCoord", "ShaderNodeSeparateXYZ", "ShaderNodeValToRGB"))
    way.location, height.location, ramp.location = (-700, 300), (-500, 300), (-300, 300)
    low, high = ramp.color_ramp.elements
    low.color, high.color, high.position = (*_HAZE, 1), (*_ZENITH, 1), 0.35
    link(way.outputs["Generated"], height.inputs[0])
    link(height.outputs["Z"], ramp.inputs[0])
    link(ramp.outputs[0], shader_of(world).inputs["Color"])
    return sun


def add_pitch(scene: Scene) -> list[Object]:
    objects = [_add_grass(scene), _add_markings(scene)]
    for obj in objects:
        # Workbench's shadows are costly, and it would cast none that shows.
        obj.display.show_shadows = False
    return objects


def _add_grass(scene: Scene) -> Object:
    rows = np.arange(-_GRASS_BEFORE, _GRASS_AROUND + 1)
    corners = [(side * _STRIP_METRES * _GRASS_AROUND, _STRIP_METRES * row, 0.0) for row in rows for side in (-1, 1)]
    mesh = bpy.data.meshes.new("Ground")
    mesh.from_pydata(corners, [], [(one, one + 1, one + 3, one + 2) for one in range(0, len(corners) - 2, 2)])
    for shade in (1.0, 1 - _MOWN_SHARE):
        mesh.materials.append(_grass(shade))
    mesh.polygons.foreach_set("material_index", (rows[:-1] // _STRIPS_PER_BAND % 2).tolist())
    return add_object(scene, "Ground", mesh)


def _grass(shade: float) -> Any:
    """Plain in Workbench, and mottled in the other engines."""
    red, green, blue = (shade * part for part in _GRASS)
    paint: Any = material("Grass", (red, green, blue), roughness=1.0)
    nodes, link, shader = paint.node_tree.nodes, paint.node_tree.links.new, shader_of(paint)
    shader.inputs["Specular IOR Level"].default_value = 0.05
    place, colour = nodes.new("ShaderNodeTexCoord"), nodes.new("ShaderNodeRGB")
    place.location, colour.location = (-1100, 0), (-1100, 300)
    result = colour.outputs[0]
    result.default_value = red, green, blue, 1.0
    for row, (scale, share) in enumerate(_MOTTLES):
        noise, spread, product = map(nodes.new, ("ShaderNodeTexNoise", "ShaderNodeMapRange", "ShaderNodeVectorMath"))
        for column, node in enumerate((noise, spread, product)):
            node.location = 250 * column - 800, 300 - 350 * row
        noise.noise_dimensions, noise.inputs["Scale"].default_value, product.operation = "2D", scale, "MULTIPLY"
        spread.inputs["To Min"].default_value, spread.inputs["To Max"].default_value = 1 - share, 1 + share
        link(place.outputs["Object"], noise.inputs["Vector"])
        link(noise.outputs[0], spread.inputs[0])
        link(result, product.inputs[0])
        link(spread.outputs[0], product.inputs[1])
        result = product.outputs[0]
    link(result, shader.inputs["Base Color"])
    return paint


def _add_markings(scene: Scene) -> Object:
    half_width, half_length = PITCH_WIDTH / 2, PITCH_LENGTH / 2
    goal_line = np.array([[-half_width, 0], [half_width, 0]])
    lines = [goal_line]
    for half, depth in [(GOAL_WIDTH / 2 + area, area) for area in (GOAL_AREA, PENALTY_AREA)] + [
        (half_width, half_length)
    ]:
        lines.append(np.array([[-half, 0], [-half, -depth], [half, -depth], [half, 0]]))
    beyond = np.arccos((PENALTY_AREA - PENALTY_DISTANCE) / CIRCLE_RADIUS)
    lines += [_arc(CIRCLE_RADIUS, beyond)]
    lines.append(_arc(CIRCLE_RADIUS, np.pi / 2) * (1, -1) - (0, PENALTY_DISTANCE + half_length))
    corners: list[Sequence[float]] = []
    for line in lines:
        for index, (start, end) in enumerate(pairwise(line)):
            way = (end - start) / np.linalg.norm(end - start) * _LINE_WIDTH_METRES / 2
            left = np.array([-way[1], way[0]])
            # Pieces overlap at their ends, and Cycles draws faces that share a plane black.
            height = _PAINT_HEIGHT_METRES + 1e-4 * (index % 8) + 1e-3 * (line is goal_line)
            ends = start - way - left, end + way - left, end + way + left, start - way + left
            corners += [(*corner, height) for corner in ends]
    spot = _arc(_LINE_WIDTH_METRES, np.pi)
    for first in range(0, len(spot) - 1, 2):
        corners += [(*corner, _PAINT_HEIGHT_METRES) for corner in ((0, -PENALTY_DISTANCE), *spot[first : first + 3])]
    # The far half is the near one turned about, and a little lower.
    corners += [(-x, -PITCH_LENGTH - y, z - _PAINT_HEIGHT_METRES / 2) for x, y, z in corners]
    mesh = bpy.data.meshes.new("Markings")
    mesh.from_pydata(corners, [], np.arange(len(corners)).reshape(-1, 4).tolist())
    mesh.materials.append(material("Markings", _WHITE, roughness=1.0))
    return add_object(scene, "Markings", mesh)


def _arc(radius: float, half_angle: float) -> Floats:
    """Round the penalty spot, away from the goal."""
    angle = np.linspace(-half_angle, half_angle, 33)
    return np.stack([radius * np.sin(angle), -PENALTY_DISTANCE - radius * np.cos(angle)], axis=1)
