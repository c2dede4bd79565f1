"""A guard walks its beat. An intruder slips by behind its back and waits behind a wall, but is seen on coming out."""

import math
from typing import Any

from bpy.types import Scene

from .. import agents, directing, routing
from ..stock import stage
from ..stock.mannequin import Colours, add_mannequin

_SECONDS = 20
_CAUGHT_SECONDS = 18
# Boxes, by their middles and their sizes.
_YARD = (
    ((0.0, 7.6, 1.4), (17.3, 0.3, 2.8)),
    ((8.5, 2.2, 1.4), (0.3, 10.5, 2.8)),
    ((-8.5, 2.2, 1.4), (0.3, 10.5, 2.8)),
)
_WALL = (((-2.0, 3.0, 1.15), (0.3, 3.6, 2.3)),)
_CHEST = (((4.0, 6.8, 0.35), (1.1, 0.7, 0.7)),)
_PLASTER = (0.7, 0.64, 0.54)
_BRICK = (0.55, 0.27, 0.18)
_GOLD = (0.85, 0.6, 0.08)
_UNIFORM = Colours(jersey=(0.04, 0.12, 0.5), socks=(0.04, 0.12, 0.5), gloves=Colours.skin)
_DISGUISE = Colours(jersey=(0.7, 0.04, 0.04), socks=(0.02, 0.02, 0.02), gloves=(0.02, 0.02, 0.02))
# Each stop is a place and a pause.
_PATROL = (((5.0, 0.0, 0.0), 1.2), ((-5.0, 0.0, 0.0), 1.0))
_BREAK_IN = (((-3.1, 2.8, 0.0), 4.4), ((-2.6, 5.7, 0.0), 0.0), ((3.8, 5.9, 0.0), 0.0))
_HURRIED_SPEED = 1.5


def build(scene: Scene) -> None:
    scene.frame_start, scene.frame_end = 1, _SECONDS * scene.render.fps
    stage.add_ground(scene, size=60.0)
    stage.add_daylight(scene)
    stage.add_camera(scene, (-1.9, -9.4, 6.0), (0.3, 1.9, 0.4), lens=31)
    for name, boxes, colour in (("Yard", _YARD, _PLASTER), ("Wall", _WALL, _BRICK), ("Chest", _CHEST, _GOLD)):
        stage.add_boxes(scene, name, boxes, colour)
    guard: Any = add_mannequin(scene, "Guard", (-1.5, 0.0, 0.0), math.pi / 2, _UNIFORM)
    intruder: Any = add_mannequin(scene, "Intruder", (-4.7, -2.0, 0.0), 0.9 * math.pi, _DISGUISE)
    agents.add_stimuli(scene, [guard, intruder])
    agents.make_agents(scene, [guard, intruder])
    for agent, stops in ((guard, _PATROL), (intruder, _BREAK_IN)):
        for place, pause in stops:
            routing.add_stop(scene, [agent], place).name = f"{agent.name} Stop"
            agent.ava_direction.stops[-1].pause = pause
        agents.switch_overlays_off(agent)
    guard.ava_direction.loop, intruder.ava.walk_speed = True, _HURRIED_SPEED
    for event in ("first seen", "seen again"):
        directing.add_reaction(scene, guard, event, "follow", intruder)
    directing.add_beat(scene, intruder, "face", _CAUGHT_SECONDS * scene.render.fps, guard, None)
    for layer in ("field_of_view", "sight_lines", "belief", "labels"):
        setattr(guard.ava_overlays, layer, True)
