"""A square that people cross from street to street, while some stroll round its fountain and some stand in pairs."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...basics.arrays import Floats
from ...basics.geometry import heading_of, length
from .. import agents, routing
from ..data.creation import add_object
from ..stock import stage
from .people import add_person

CROSSING = 36
_SECONDS = 12
# Where each street's walkers are bound, out of the picture. Opposite streets are two apart.
_STREETS = {"West": (-30.0, 0.0), "North": (0.0, 30.0), "East": (30.0, 0.0), "South": (0.0, -30.0)}
_STREET_WIDTH_METRES = 7.0
_SQUARE_METRES = (11.0, 9.0)  # From its middle to its houses.
_HOUSE_METRES = 12.0
_HOUSES = {(-1, 1): (7.0, (0.72, 0.5, 0.36)), (1, 1): (8.5, (0.78, 0.7, 0.52))}  # By corner: height and colour.
_FOUNTAIN = (0.0, 1.0)
_FOUNTAIN_RADIUS_METRES = 1.7
_STROLL_RADIUS_METRES = 3.3
_STROLLERS = 3
_STROLLING_SPEED = 0.85
_PLANTERS = ((-6.5, 4.5), (6.5, 4.5), (-6.0, -4.5), (6.0, -4.5))
_PAIRS = ((-4.6, -1.9), (-3.6, -2.3), (4.4, 6.2), (3.5, 6.7))
_ROOM_METRES = 1.5  # Round each walker at the start.
_STONE = (0.33, 0.3, 0.27)
_GLASS = (0.1, 0.15, 0.22)
_WINDOW_METRES = (1.1, 1.5)
_BAY_METRES = 2.5
_STOREY_METRES = 3.0
_WATER = (0.2, 0.45, 0.65)
_LEAVES = (0.12, 0.33, 0.1)


def build(scene: Scene) -> None:
    scene.frame_start, scene.frame_end = 1, _SECONDS * scene.render.fps
    _add_square(scene)
    dice, people = np.random.default_rng(2), list[Any]()

    def add(place: Floats, toward: Floats) -> Any:
        # A mannequin faces -Y.
        turn = float(heading_of(toward - place)) + math.pi
        return add_person(scene, people, f"Person {len(people) + 1:02}", (*place, 0.0), turn, dice)

    paired = np.array(_PAIRS)
    standing = [add(place, paired[number ^ 1]) for number, place in enumerate(paired)]
    turns = 2 * np.pi * (np.arange(_STROLLERS)[:, None] / _STROLLERS + (0, 0.05))
    on_ring = _FOUNTAIN + _STROLL_RADIUS_METRES * np.stack([np.cos(turns), np.sin(turns)], axis=-1)
    strollers = [add(*places) for places in on_ring]
    taken, ends = [*paired, *on_ring[:, 0], *np.array(_PLANTERS)], np.array(list(_STREETS.values()))
    bound_for: dict[int, list[Any]] = {street: [] for street in range(len(ends))}
    for number in range(CROSSING):
        street = number % len(ends)
        taken.append(place := _free_place(dice, taken, ends[street]))
        bound_for[street].append(add(place, ends[street]))

    agents.add_stimuli(scene, standing)
    agents.make_agents(scene, people)
    for person in people:
        agents.switch_overlays_off(person)
    for number, one in enumerate(standing):
        one.ava_stimulus.priority, one.ava.look_at = 1, standing[number ^ 1]
    for (name, end), walkers in zip(_STREETS.items(), bound_for.values(), strict=True):
        routing.set_route(scene, walkers, [add_object(scene, f"{name} Street", None, (*end, 0.0))], False, None)
    routing.set_route(scene, strollers, _add_ring(scene), True, None)
    for stroller in strollers:
        stroller.ava.walk_speed = _STROLLING_SPEED


def _free_place(dice: np.random.Generator, taken: list[Floats], end: Floats) -> Floats:
    """In the square or a street, with most of the square still to cross."""
    while True:
        place = dice.uniform(-1, 1, 2) * np.add(_SQUARE_METRES, _HOUSE_METRES / 2)
        is_in_square = (np.abs(place) < np.subtract(_SQUARE_METRES, 1)).all()
        is_open = is_in_square or np.abs(place).min() < _STREET_WIDTH_METRES / 2 - 1
        has_room = length(np.array(taken) - place).min() > _ROOM_METRES
        is_dry = length(place - _FOUNTAIN) > _FOUNTAIN_RADIUS_METRES + _ROOM_METRES
        if is_open and has_room and is_dry and place @ end < 0:
            return place


def _add_square(scene: Scene) -> None:
    stage.add_ground(scene, size=80.0)
    stage.add_daylight(scene)
    # Without a graphics card, so many shadows take many seconds for each frame.
    display: Any = scene.display
    display.shading.show_shadows = False
    stage.add_camera(scene, (4.0, -14.5, 6.0), (0.0, 0.3, 0.6), lens=28)
    (across, deep), side = _SQUARE_METRES, _STREET_WIDTH_METRES / 2
    for (x, y), (height, colour) in _HOUSES.items():
        # An L round the corner, from one street to the next.
        wings = (
            ((side, across + _HOUSE_METRES), (deep, deep + _HOUSE_METRES)),
            ((across, across + _HOUSE_METRES), (side, deep)),
        )
        boxes = [
            ((x * sum(wide) / 2, y * sum(long) / 2, height / 2), (wide[1] - wide[0], long[1] - long[0], height))
            for wide, long in wings
        ]
        stage.add_boxes(scene, "Houses", boxes, colour)
        stage.add_boxes(scene, "Windows", [pane for box in boxes for pane in _windows_of(box)], _GLASS)
    stage.add_boxes(scene, "Planters", [((*at, 0.25), (1.6, 1.0, 0.5)) for at in _PLANTERS], _STONE)
    stage.add_boxes(scene, "Hedges", [((*at, 0.7), (1.4, 0.8, 0.4)) for at in _PLANTERS], _LEAVES)
    _add_drums(scene, "Fountain", ((_FOUNTAIN_RADIUS_METRES, 0.6), (0.22, 1.7)), _STONE)
    _add_drums(scene, "Water", ((_FOUNTAIN_RADIUS_METRES - 0.2, 0.61),), _WATER)


def _windows_of(house: stage.Box) -> Iterator[stage.Box]:
    """Each goes right through, and so shows on two sides."""
    (middle, size), (width, height) = house, _WINDOW_METRES
    for axis, level in product((0, 1), np.arange(0.6, size[2] / _STOREY_METRES - 0.3) * _STOREY_METRES):
        bays = int(size[axis] // _BAY_METRES)
        for bay in range(bays):
            place, pane = [*middle[:2], level], [size[0] + 0.06, size[1] + 0.06, height]
            place[axis], pane[axis] = middle[axis] + (bay - (bays - 1) / 2) * _BAY_METRES, width
            yield place, pane


def _add_drums(scene: Scene, name: str, sizes: Any, colour: Any) -> None:
    """Each size is a radius and a height."""
    solid = bmesh.new()
    for radius, height in sizes:
        middle = Matrix.Translation((*_FOUNTAIN, height / 2))
        bmesh.ops.create_cone(
            solid, cap_ends=True, segments=24, radius1=radius, radius2=radius, depth=height, matrix=middle
        )
    stage.add_solid(scene, name, solid, colour)


def _add_ring(scene: Scene) -> Object:
    curve = bpy.data.curves.new("Stroll", "CURVE")
    curve.dimensions, spline = "3D", curve.splines.new("BEZIER")
    spline.use_cyclic_u = True
    spline.bezier_points.add(3)
    for point, (x, y) in zip(spline.bezier_points, ((1, 0), (0, 1), (-1, 0), (0, -1)), strict=True):
        point.co = x * _STROLL_RADIUS_METRES, y * _STROLL_RADIUS_METRES, 0.0
        point.handle_left_type = point.handle_right_type = "AUTO"
    return add_object(scene, "Stroll", curve, (*_FOUNTAIN, 0.0))
