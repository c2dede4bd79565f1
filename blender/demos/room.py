"""A furnished room, open toward -Y. Places and sizes are in metres, and a box is its middle and its size."""

import math
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import bmesh
from bpy.types import Scene
from mathutils import Vector

from ..data.creation import Colour
from ..stock import stage
from ..stock.stage import Box

TABLE_TOP = 0.74
_SIDEBOARD_TOP = 0.92
_BACK = 2.6
_SIDE = 3.1
_HEIGHT = 3.2
_DOORWAY = (-2.35, -1.35)
_DOOR_HEIGHT = 2.1
_PICTURE_SIZE = (0.8, 0.04, 0.6)
PICTURE_HALF_HEIGHT = _PICTURE_SIZE[2] / 2
# Round a cup, from the middle of its foot to the middle of its inside: each a radius and a height.
_CUP_PROFILE = ((0, 0), (0.028, 0), (0.034, 0.03), (0.037, 0.105), (0.033, 0.105), (0.031, 0.075), (0, 0.075))
_POT_PROFILE = ((0, 0), (0.14, 0), (0.19, 0.36), (0.17, 0.36), (0.17, 0.32), (0, 0.32))
_STAND_PROFILE = ((0, 0), (0.15, 0), (0.15, 0.02), (0.012, 0.04), (0.012, 1.5), (0, 1.5))
_SHADE_PROFILE = ((0, 1.42), (0.22, 1.42), (0.13, 1.74), (0, 1.74))
_TURNING_STEPS = 24
_OAK = (0.42, 0.24, 0.1)
_WALNUT = (0.17, 0.085, 0.04)
_BOARDS = ((0.5, 0.34, 0.19), (0.45, 0.3, 0.165))
_PLASTER = (0.78, 0.74, 0.64)
_PAINT = (0.86, 0.86, 0.83)
_SAGE = (0.3, 0.42, 0.36)
_BOOKS = ((0.45, 0.08, 0.06), (0.08, 0.17, 0.35), (0.75, 0.6, 0.25), (0.1, 0.28, 0.18))


@dataclass(frozen=True)
class Room:
    """What a scene is played with."""

    door: Any
    picture: Any
    cup: Any
    chairs: tuple[Any, Any]  # To the left of the table, and to its right.


def add_room(scene: Scene) -> Room:
    stage.add_ground(scene, 12.0, _BOARDS, tile=(0.16, 12.0))
    stage.add_boxes(scene, "Rug", [((1.0, -0.35, 0.003), (3.0, 2.0, 0.006))], (0.4, 0.13, 0.09))
    _add_walls(scene)
    _add_furniture(scene)
    width = _DOORWAY[1] - _DOORWAY[0]
    panels: list[Box] = [((width / 2, 0.0, z), (width - 0.3, 0.06, height)) for z, height in ((0.5, 0.6), (1.45, 0.95))]
    leaf: Box = (width / 2, 0.0, _DOOR_HEIGHT / 2), (width, 0.04, _DOOR_HEIGHT)
    door = stage.add_boxes(scene, "Door", [leaf, *panels, ((width - 0.09, 0.0, 1.02), (0.04, 0.14, 0.04))], _SAGE)
    door.location = _DOORWAY[0], _BACK, 0.0
    cup = _add_turned(scene, "Cup", _CUP_PROFILE, (0.9, 0.62, 0.08), (1.55, _BACK - 0.36, _SIDEBOARD_TOP))
    chairs = _add_chair(scene, (0.16, -0.06), math.radians(62)), _add_chair(scene, (1.9, 0.0), math.radians(-64))
    return Room(door, _add_picture(scene), cup, chairs)


def _add_walls(scene: Scene) -> None:
    (left, right), y = _DOORWAY, _BACK + 0.08
    middle, width = (left + right) / 2, right - left
    spans = (-_SIDE, left), (right, _SIDE)
    walls: list[Box] = [(((a + b) / 2, y, _HEIGHT / 2), (b - a, 0.12, _HEIGHT)) for a, b in spans]
    walls += [((middle, y, (_HEIGHT + _DOOR_HEIGHT) / 2), (width, 0.12, _HEIGHT - _DOOR_HEIGHT))]
    walls += [((x, 1.6, _HEIGHT / 2), (0.12, 7.0, _HEIGHT)) for x in (-_SIDE, _SIDE)]
    walls += [((0.0, 5.0, _HEIGHT / 2), (2 * _SIDE, 0.12, _HEIGHT))]
    # Walls that cast shadows would put the whole room in shade.
    stage.add_boxes(scene, "Walls", walls, _PLASTER).display.show_shadows = False
    trim: list[Box] = [(((a + b) / 2, y, 0.06), (b - a, 0.15, 0.12)) for a, b in spans]
    trim += [((x, 1.6, 0.06), (0.15, 7.0, 0.12)) for x in (-_SIDE, _SIDE)]
    trim += [((x, y, _DOOR_HEIGHT / 2), (0.08, 0.17, _DOOR_HEIGHT)) for x in (left - 0.035, right + 0.035)]
    trim += [((middle, y, _DOOR_HEIGHT + 0.035), (width + 0.15, 0.17, 0.08))]
    trim += [((_SIDE - 0.07, 0.6 + across, 1.6), (0.05, 0.06, 1.3)) for across in (-0.75, 0.0, 0.75)]
    trim += [((_SIDE - 0.07, 0.6, z), (0.06, 1.56, 0.06)) for z in (0.95, 1.6, 2.25)]
    stage.add_boxes(scene, "Woodwork", trim, _PAINT)
    stage.add_boxes(scene, "Window", [((_SIDE - 0.06, 0.6, 1.6), (0.02, 1.5, 1.3))], stage.SKY)


def _add_furniture(scene: Scene) -> None:
    top: Box = (1.0, -0.66, TABLE_TOP - 0.02), (0.72, 0.72, 0.04)
    stage.add_boxes(scene, "Table", [top, *_legs((1.0, -0.66), (0.3, 0.3), TABLE_TOP - 0.04, 0.05)], _OAK)
    x, y = 1.75, _BACK - 0.24
    case: list[Box] = [((x, y, 0.53), (1.5, 0.42, 0.72)), ((x, y, _SIDEBOARD_TOP - 0.015), (1.56, 0.46, 0.03))]
    doors: list[Box] = [((x + across, y - 0.21, 0.53), (0.45, 0.02, 0.64)) for across in (-0.49, 0.0, 0.49)]
    stage.add_boxes(scene, "Sideboard", [*case, *doors, *_legs((x, y), (0.68, 0.16), 0.17, 0.05)], _WALNUT)
    for place, colour in enumerate(_BOOKS):
        height = 0.2 + 0.025 * (place % 3)
        book: Box = (2.2 + 0.046 * place, y + 0.08, _SIDEBOARD_TOP + height / 2), (0.04, 0.16, height)
        stage.add_boxes(scene, "Book", [book], colour)
    _add_turned(scene, "Lamp Stand", _STAND_PROFILE, _WALNUT, (-2.7, 0.9, 0.0))
    _add_turned(scene, "Lampshade", _SHADE_PROFILE, (0.95, 0.85, 0.6), (-2.7, 0.9, 0.0))
    _add_turned(scene, "Pot", _POT_PROFILE, (0.5, 0.18, 0.08), (2.7, 1.55, 0.0))
    for middle, radius in (((2.7, 1.55, 0.58), 0.27), ((2.64, 1.5, 0.9), 0.21), ((2.74, 1.58, 1.13), 0.15)):
        stage.add_sphere(scene, "Plant", radius, (0.08, 0.25, 0.07)).location = Vector(middle)


def _add_picture(scene: Scene) -> Any:
    width, depth, height = _PICTURE_SIZE
    picture = stage.add_boxes(scene, "Picture", [((0.0, 0.0, 0.0), _PICTURE_SIZE)], _WALNUT)
    picture.location = -0.1, _BACK - depth / 2, 1.75
    for name, colour, z, share in (("Sky", (0.45, 0.62, 0.8), 0.09, 0.53), ("Field", (0.62, 0.5, 0.12), -0.16, 0.3)):
        paint: Box = (0.0, -depth / 2, z), (width - 0.1, 0.004, share * height)
        stage.add_boxes(scene, f"Painted {name}", [paint], colour).parent = picture
    return picture


def _add_chair(scene: Scene, place: tuple[float, float], turn: float) -> Any:
    """It faces -Y, turned by those radians."""
    posts: list[Box] = [((x, 0.19, 0.68), (0.04, 0.04, 0.44)) for x in (-0.19, 0.19)]
    rails: list[Box] = [((0.0, 0.19, z), (0.4, 0.025, 0.09)) for z in (0.68, 0.84)]
    seat: Box = (0.0, 0.0, 0.44), (0.44, 0.44, 0.04)
    chair = stage.add_boxes(scene, "Chair", [seat, *_legs((0.0, 0.0), (0.19, 0.19), 0.42, 0.04), *posts, *rails], _OAK)
    chair.location, chair.rotation_euler.z = (*place, 0.0), turn
    return chair


def _legs(middle: tuple[float, float], apart: tuple[float, float], height: float, width: float) -> list[Box]:
    corners = product(*((at - half, at + half) for at, half in zip(middle, apart, strict=True)))
    return [((x, y, height / 2), (width, width, height)) for x, y in corners]


def _add_turned(
    scene: Scene, name: str, profile: tuple[tuple[float, float], ...], colour: Colour, place: tuple[float, ...]
) -> Any:
    solid: Any = bmesh.new()
    points = [solid.verts.new((radius, 0.0, height)) for radius, height in profile]
    edges = [solid.edges.new(pair) for pair in pairwise(points)]
    bmesh.ops.spin(solid, geom=edges + points, axis=(0, 0, 1), angle=2 * math.pi, steps=_TURNING_STEPS)
    bmesh.ops.remove_doubles(solid, verts=solid.verts, dist=1e-5)
    bmesh.ops.recalc_face_normals(solid, faces=solid.faces)
    turned = stage.add_solid(scene, name, solid, colour)
    turned.data.shade_smooth()
    turned.data.set_sharp_from_angle(angle=math.radians(40))
    turned.location = place
    return turned
