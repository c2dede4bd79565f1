"""Stands all round the pitch, full of spectators. Only the one behind the goal is there for agents and balls."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from ....basics.arrays import Floats, Ints
from ....basics.geometry import UP, about
from ....football.landmarks import PITCH_LENGTH, PITCH_WIDTH
from ...data.creation import Colour, add_object, material
from ...stock.looks import HAIRS, SKINS
from ..objects import mark_as_dressing
from .kits import WHITE, Kits

# Dark and quiet, so that the keeper, the net and the overlays stand out against them.
_BOARDS: tuple[Colour, ...] = ((0.02, 0.07, 0.16), (0.025, 0.11, 0.2))
_CONCRETE: Colour = (0.05, 0.06, 0.08)
_STEEL: Colour = (0.3, 0.33, 0.38)
_FLAG: Colour = (0.9, 0.7, 0.03)
_COATS: tuple[Colour, ...] = ((0.02, 0.025, 0.04), (0.05, 0.07, 0.13), (0.13, 0.13, 0.14), (0.3, 0.3, 0.3))
# Spectators are in the shade of the roof: so much of their colour is left, and the rest is the stand's.
_IN_SHADE = 0.42
_BOARDS_BEHIND_METRES = 4.5
_BOARD_METRES = 4
_STAND_BEHIND_METRES = 8.0
_ROWS = 16
_ROW_DEPTH_METRES = 0.8
_ROW_RISE_METRES = 0.4
_FIRST_ROW_METRES = 0.5
_ROOF_METRES = 10.0
_SEAT_METRES = 0.6
_SEATS_PER_BLOCK = 22
_FULL_SHARE = 0.9
_IN_COLOURS_SHARE = 0.45
_STANDING_SHARE = 0.15
_STANDING_RISE_METRES = 0.22
_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))
_PENNANT = ((0, 0, 1.5), (0, 0, 1.15), (0.35, 0.25, 1.3))
# A spectator is flat, and faces -Y: the outlines of the body, the face and the hair.
_BODY = ((-0.25, 0, 0), (0.25, 0, 0), (0.23, 0, 0.5), (0.07, 0, 0.6), (-0.07, 0, 0.6), (-0.23, 0, 0.5))
_FACE = ((-0.055, -0.03, 0.56), (0.055, -0.03, 0.56), (0.1, -0.03, 0.74), (-0.1, -0.03, 0.74))
_HAIR = ((-0.1, -0.03, 0.74), (0.1, -0.03, 0.74), (0.06, -0.03, 0.83), (-0.06, -0.03, 0.83))
# Far from the goal, each is a few pixels.
_FAR_BODY = ((-0.3, 0, 0), (0.3, 0, 0), (0.2, 0, 0.6), (-0.2, 0, 0.6))
_FAR_HEAD = ((0, -0.03, 0.52), (0.12, -0.03, 0.8), (-0.12, -0.03, 0.8))
_FAR_METRES = 45.0


class _Faces:
    """Flat faces of many colours, gathered for one mesh."""

    def __init__(self) -> None:
        self._corners: list[Floats] = []
        self._slots: list[Ints] = []
        self._colours: dict[Colour, int] = {}

    def add(self, corners: Floats, colours: Sequence[Colour], which: Ints | int = 0) -> None:
        """`corners` is (faces, n, 3), and each face has the colour `which`."""
        slots = np.array([self._colours.setdefault(colour, len(self._colours)) for colour in colours])
        self._corners.append(corners)
        self._slots.append(np.broadcast_to(slots[which], len(corners)))

    def add_box(self, side: "_Side", corner: Sequence[float], size: Sequence[float], colour: Colour) -> None:
        cube = np.array(list(product((0, 1), repeat=3)))
        self.add(side.placed(np.add(corner, cube * size))[np.array(_BOX_FACES)], [colour])

    def as_object(self, scene: Scene, name: str) -> Object:
        sizes = np.concatenate([np.full(len(one), one.shape[1]) for one in self._corners])
        points = np.concatenate([one.reshape(-1, 3) for one in self._corners])
        mesh: Any = bpy.data.meshes.new(name)
        mesh.vertices.add(len(points))
        mesh.loops.add(len(points))
        mesh.polygons.add(len(sizes))
        mesh.vertices.foreach_set("co", points.ravel())
        mesh.loops.foreach_set("vertex_index", np.arange(len(points), dtype=np.int32))
        mesh.polygons.foreach_set("loop_start", (np.cumsum(sizes) - sizes).astype(np.int32))
        mesh.polygons.foreach_set("material_index", np.concatenate(self._slots).astype(np.int32))
        mesh.update(calc_edges=True)
        mesh.shade_flat()
        for colour in self._colours:
            mesh.materials.append(material(name, colour, roughness=1.0))
        obj = add_object(scene, name, mesh)
        # Workbench's shadows are costly, and it would cast none that shows.
        obj.display.show_shadows = False
        return obj


class _Side:
    """Of the pitch. In its own frame, its line runs along X and its stand lies toward +Y."""

    def __init__(self, middle: Sequence[float], quarter_turns: int, length: float) -> None:
        self.half, self._middle = length / 2, np.array([*middle, 0.0])
        self._turn = about(UP, np.array(quarter_turns * np.pi / 2)).round()

    def placed(self, points: Floats) -> Floats:
        return self._middle + points @ self._turn.T


def add_stadium(scene: Scene, kits: Kits) -> Object:
    """Returns the stand behind the goal. The rest is its child."""
    solid, rest, draw = _Faces(), _Faces(), np.random.default_rng(0)
    sides = [
        _Side((0, 0), 0, PITCH_WIDTH),
        _Side((-PITCH_WIDTH / 2, -PITCH_LENGTH / 2), 1, PITCH_LENGTH),
        _Side((0, -PITCH_LENGTH), 2, PITCH_WIDTH),
        _Side((PITCH_WIDTH / 2, -PITCH_LENGTH / 2), 3, PITCH_LENGTH),
    ]
    for side, fans in zip(sides, (kits.defenders, kits.attackers, kits.attackers, kits.defenders), strict=True):
        _add_terraces(solid if side is sides[0] else rest, side)
        _add_roof_and_flag(rest, side)
        _add_spectators(rest, side, fans.jersey, draw)
    stand, crowd = solid.as_object(scene, "Stand"), rest.as_object(scene, "Spectators")
    crowd.parent, crowd.hide_select = stand, True
    mark_as_dressing(crowd)
    return stand


def _add_terraces(faces: _Faces, side: _Side) -> None:
    """Each row runs on to the corner, where it meets that of the next side."""
    for number, x in enumerate(np.arange(-side.half, side.half, _BOARD_METRES).tolist()):
        faces.add_box(side, (x, _BOARDS_BEHIND_METRES, 0), (_BOARD_METRES - 0.04, 0.15, 0.9), _BOARDS[number % 2])
    for row in range(_ROWS):
        y, z = _STAND_BEHIND_METRES + _ROW_DEPTH_METRES * row, _FIRST_ROW_METRES + _ROW_RISE_METRES * row
        size = 2 * (side.half + y) + _ROW_DEPTH_METRES, _ROW_DEPTH_METRES, z
        faces.add_box(side, (-side.half - y, y, 0), size, _CONCRETE)


def _add_roof_and_flag(faces: _Faces, side: _Side) -> None:
    back = _STAND_BEHIND_METRES + _ROW_DEPTH_METRES * _ROWS
    front, reach = (back + _STAND_BEHIND_METRES) / 2, side.half + back
    faces.add_box(
        side, (-reach, back, 0), (2 * reach, 0.3, _FIRST_ROW_METRES + _ROW_RISE_METRES * _ROWS + 1), _CONCRETE
    )
    faces.add_box(
        side, (-side.half - front, front, _ROOF_METRES), (reach + side.half + front, back - front, 0.5), _STEEL
    )
    for x in np.linspace(-reach, reach, 13)[1:].tolist():
        faces.add_box(side, (x - 0.3, back - 0.3, 0), (0.25, 0.25, _ROOF_METRES), _STEEL)
    faces.add_box(side, (side.half - 0.02, -0.02, 0), (0.04, 0.04, 1.5), WHITE)
    faces.add(side.placed(np.add([_PENNANT], (side.half, 0, 0))), [_FLAG])


def _add_spectators(faces: _Faces, side: _Side, shirt: Colour, draw: np.random.Generator) -> None:
    most = int((side.half + _STAND_BEHIND_METRES + _ROW_DEPTH_METRES * _ROWS) / _SEAT_METRES)
    seat, row = (one.ravel() for one in np.meshgrid(np.arange(-most, most), np.arange(_ROWS)))
    y = _STAND_BEHIND_METRES + _ROW_DEPTH_METRES * (row + 0.5)
    places = np.column_stack([_SEAT_METRES * (seat + row % 2 / 2), y, _FIRST_ROW_METRES + _ROW_RISE_METRES * row])
    is_seat = ((seat + _SEATS_PER_BLOCK // 2) % (_SEATS_PER_BLOCK + 2) < _SEATS_PER_BLOCK) & (
        abs(places[:, 0]) < side.half + y
    )
    places = places[is_seat & (draw.random(len(seat)) < _FULL_SHARE)]
    count = len(places)
    places[:, :2] += draw.uniform(-0.12, 0.12, (count, 2))
    tall = draw.uniform(0.88, 1.08, count) + _STANDING_RISE_METRES * (draw.random(count) < _STANDING_SHARE)
    sizes = np.column_stack([np.ones((count, 2)), tall])
    clothes = (
        [*_COATS, shirt],
        np.where(draw.random(count) < _IN_COLOURS_SHARE, -1, draw.integers(len(_COATS), size=count)),
    )
    skins, hairs = ((some, draw.integers(len(some), size=count)) for some in (SKINS[::2], HAIRS[:3:2]))
    is_far = np.linalg.norm(side.placed(places), axis=1) > _FAR_METRES
    near = (_BODY, clothes), (_FACE, skins), (_HAIR, hairs)
    for rows, parts in ((~is_far, near), (is_far, ((_FAR_BODY, clothes), (_FAR_HEAD, skins)))):
        for outline, (colours, which) in parts:
            corners = side.placed(places[rows, None] + np.array(outline) * sizes[rows, None])
            faces.add(corners, [_shaded(colour) for colour in colours], which[rows])


def _shaded(colour: Colour) -> Colour:
    red, green, blue = (_IN_SHADE * own + (1 - _IN_SHADE) * stand for own, stand in zip(colour, _CONCRETE, strict=True))
    return red, green, blue
