"""One end of a football ground. The goal line runs along X through the origin, and the pitch lies toward -Y."""

from collections.abc import Sequence
from itertools import pairwise, product

import bpy
import numpy as np
from bpy.types import Object, Scene

from ....basics.arrays import Floats
from ....football.goal_frame import GOAL_WIDTH
from ....football.pitch import PENALTY_DISTANCE
from ...data.creation import Colour, add_object, material
from ...stock.stage import GRASS, add_ground

_LINE_WIDTH_METRES = 0.12
_PAINT_HEIGHT_METRES = 0.004
_HALF_WIDTH_METRES = 34.0
_HALF_LENGTH_METRES = 52.5
_ARC_RADIUS_METRES = 9.15
# The goal area and the penalty area reach this far from the posts and from the goal line.
_AREAS = (5.5, 16.5)
_WHITE: Colour = (0.85, 0.87, 0.83)
# Dark and quiet, so that the keeper, the net and the overlays stand out against them.
_BOARDS: tuple[Colour, ...] = ((0.02, 0.07, 0.16), (0.025, 0.11, 0.2))
_CONCRETE: Colour = (0.05, 0.06, 0.08)
_SEATS: tuple[Colour, ...] = ((0.035, 0.075, 0.17), (0.045, 0.1, 0.22))
_BOARDS_BEHIND_METRES = 4.5
_STAND_BEHIND_METRES = 8.0
_SEAT_ROWS = 16
_SEATS_PER_BLOCK = 12
_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


def add_pitch(scene: Scene) -> list[Object]:
    return [_shadowless(obj) for obj in (add_ground(scene, 132.0, GRASS, (132.0, 2.75)), _add_markings(scene))]


def _shadowless(obj: Object) -> Object:
    """Workbench's shadows are costly, and it would cast none that shows."""
    obj.display.show_shadows = False
    return obj


def _add_markings(scene: Scene) -> Object:
    lines = [np.array([[-_HALF_WIDTH_METRES, 0], [_HALF_WIDTH_METRES, 0]])]
    for half, depth in [(GOAL_WIDTH / 2 + area, area) for area in _AREAS] + [(_HALF_WIDTH_METRES, _HALF_LENGTH_METRES)]:
        lines.append(np.array([[-half, 0], [-half, -depth], [half, -depth], [half, 0]]))
    beyond = np.arccos((_AREAS[1] - PENALTY_DISTANCE) / _ARC_RADIUS_METRES)
    lines += [_arc(_ARC_RADIUS_METRES, beyond), _arc(_LINE_WIDTH_METRES / 2, np.pi)]
    corners: list[Sequence[float]] = []
    for line in lines:
        for index, (start, end) in enumerate(pairwise(line)):
            way = (end - start) / np.linalg.norm(end - start) * _LINE_WIDTH_METRES / 2
            left = np.array([-way[1], way[0]])
            # Pieces overlap at their ends, and Cycles draws faces that share a plane black.
            height = _PAINT_HEIGHT_METRES + 1e-4 * (index % 8) + 1e-3 * (line is lines[0])
            ends = start - way - left, end + way - left, end + way + left, start - way + left
            corners += [(*corner, height) for corner in ends]
    mesh = bpy.data.meshes.new("Markings")
    mesh.from_pydata(corners, [], np.arange(len(corners)).reshape(-1, 4).tolist())
    mesh.materials.append(material("Markings", _WHITE, roughness=1.0))
    return add_object(scene, "Markings", mesh)


def _arc(radius: float, half_angle: float) -> Floats:
    """Round the penalty spot, away from the goal."""
    angle = np.linspace(-half_angle, half_angle, 33)
    return np.stack([radius * np.sin(angle), -PENALTY_DISTANCE - radius * np.cos(angle)], axis=1)


def add_stand(scene: Scene) -> Object:
    # Each is its lowest corner, its size and its colour.
    boxes: list[tuple[Sequence[float], Sequence[float], Colour]] = [
        ((x, _BOARDS_BEHIND_METRES, 0), (3.96, 0.15, 0.9), _BOARDS[x // 4 % 2]) for x in range(-22, 22, 4)
    ]
    for row in range(_SEAT_ROWS):
        y, z = _STAND_BEHIND_METRES + 0.8 * row, 0.5 + 0.4 * row
        boxes.append(((-22, y, 0), (44, 0.8, z), _CONCRETE))
        places = [
            place
            for place in range(-42, 42)
            if (place + _SEATS_PER_BLOCK // 2) % (_SEATS_PER_BLOCK + 2) < _SEATS_PER_BLOCK
        ]
        boxes += [((0.5 * place + 0.04, y + 0.4, z), (0.42, 0.3, 0.34), _SEATS[row // 3 % 2]) for place in places]
    colours = [*_BOARDS, _CONCRETE, *_SEATS]
    cube = np.array(list(product((0, 1), repeat=3)))
    corners = np.concatenate([np.add(corner, cube * size) for corner, size, _ in boxes])
    mesh = bpy.data.meshes.new("Stand")
    mesh.from_pydata(corners.tolist(), [], np.add.outer(8 * np.arange(len(boxes)), _BOX_FACES).reshape(-1, 4).tolist())
    mesh.polygons.foreach_set("material_index", [colours.index(box[2]) for box in boxes for _ in _BOX_FACES])
    mesh.shade_flat()
    for colour in colours:
        mesh.materials.append(material("Stand", colour, roughness=0.9))
    return _shadowless(add_object(scene, "Stand", mesh))
