"""A game of catch in a yard: true throws, a wide one to run for, and one that drops and is fetched."""

import math
from typing import Any

from bpy.types import Scene

from ...presentation.overlays.layers import LAYERS
from .. import agents
from ..stock import stage
from ..stock.mannequin import Colours, add_mannequin

_SECONDS = 29
_APART = 5.6
_BALL_RADIUS = 0.11
# The walls of the yard, by their middles and their sizes.
_WALLS = (
    ((0.0, 3.6, 2.0), (11.3, 0.3, 4.0)),
    ((5.5, 0.45, 1.0), (0.3, 6.0, 2.0)),
    ((-5.5, 0.45, 1.0), (0.3, 6.0, 2.0)),
)
_BRICK = (0.62, 0.5, 0.4)
_PLAYERS = {"Red": (-1, (0.75, 0.06, 0.05)), "Blue": (1, (0.05, 0.2, 0.62))}


def build(scene: Scene) -> None:
    scene.frame_start, scene.frame_end = 1, _SECONDS * scene.render.fps
    stage.add_ground(scene, colours=stage.GRASS)
    stage.add_daylight(scene)
    stage.add_camera(scene, (1.2, -9.6, 3.3), (0.35, 0.3, 1.05), lens=35)
    stage.add_boxes(scene, "Walls", _WALLS, _BRICK)
    ball: Any = stage.add_sphere(scene, "Ball", _BALL_RADIUS, (0.95, 0.35, 0.02))
    ball.location = (1.3 - _APART / 2, 0.2, _BALL_RADIUS)
    players: list[Any] = []
    for name, (end, shirt) in _PLAYERS.items():
        colours = Colours(jersey=shirt, socks=shirt, gloves=Colours.skin)
        players.append(add_mannequin(scene, name, (end * _APART / 2, 0.0, 0.0), -end * math.pi / 2, colours))
    agents.add_stimuli(scene, [ball, *players])
    ball.ava_stimulus.take_over = True
    agents.make_agents(scene, players, "catcher")
    for player in players:
        player.ava.custom_behaviour, player.ava.memory_span = "play_catch", _SECONDS
        for layer in LAYERS:
            setattr(player.ava_overlays, layer, False)
