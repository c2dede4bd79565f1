"""A crowd watches a bouncing ball, until a firework goes off behind it, and people turn round."""

import math
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import Floats
from .. import agents
from ..data import keys
from ..stock import stage
from .people import add_person

ROWS = 8
COLUMNS = 13
BANG_FRAME = 112
LAST_FRAME = 192
_BALL_RADIUS = 0.2
_FIREWORK = (-4.6, 8.2, 3.0)


def build(scene: Scene) -> None:
    scene.frame_start, scene.frame_end = 1, LAST_FRAME
    stage.add_ground(scene)
    stage.add_daylight(scene)
    # Without a graphics card, a hundred shadows take most of a minute for each frame.
    display: Any = scene.display
    display.shading.show_shadows = False
    stage.add_camera(scene, (0.0, -7.6, 4.3), (-0.1, 1.6, 0.85), lens=27)
    dice = np.random.default_rng(1)
    people: list[Any] = _add_people(scene, dice)
    ball, firework = _add_ball(scene), _add_firework(scene)
    agents.add_stimuli(scene, [ball, firework])
    _reveal(firework)
    # The first agent of a crowd gets the overlays.
    people.insert(0, people.pop(COLUMNS // 2))
    agents.make_agents(scene, people)
    bang = firework.ava_stimulus.sounds.add()
    bang.frame, bang.loudness, bang.duration, firework.ava_stimulus.priority = BANG_FRAME, 125, 0.6, 9
    for person in people:
        person.ava_overlays.gaze = True
        person.ava.reaction_time, person.ava.alertness = dice.uniform(0.15, 0.45), dice.uniform(0.3, 0.9)


def _add_people(scene: Scene, dice: np.random.Generator) -> list[Object]:
    people: list[Object] = []
    for row, column in np.ndindex(ROWS, COLUMNS):
        across = 0.72 * (column - (COLUMNS - 1.5) / 2 - row % 2 / 2) + dice.uniform(-0.12, 0.12)
        place = across, 0.85 * row - 0.03 * across**2 + dice.uniform(-0.15, 0.15), 0.0
        turn = -0.04 * across
        add_person(scene, people, f"Spectator {len(people) + 1:03}", place, turn, dice)
    return people


def _add_ball(scene: Scene) -> Any:
    ball = stage.add_sphere(scene, "Ball", _BALL_RADIUS, (0.95, 0.35, 0.02))
    frames = np.arange(1.0, LAST_FRAME + 1)
    seconds = (frames - 1) / scene.render.fps
    hop = seconds / 1.25 % 1
    height = _BALL_RADIUS + 9.81 / 2 * 1.25**2 * hop * (1 - hop)
    _key(ball, "location", frames, [-3.0 * np.cos(seconds * math.pi / 4.4), np.full(len(frames), -2.0), height])
    return ball


def _add_firework(scene: Scene) -> Any:
    burst: Any = stage.add_sphere(scene, "Firework", 0.7, (1.0, 0.85, 0.15), spiky=True)
    burst.location = _FIREWORK
    sizes = np.array([0.0, 0.8, 1.15, 1.0, 0.9])
    _key(burst, "scale", BANG_FRAME + np.array([-1.0, 0, 3, 10, LAST_FRAME - BANG_FRAME]), [sizes] * 3)
    return burst


def _reveal(firework: Any) -> None:
    """It cannot be seen until it bursts."""
    for frame, firework.ava_stimulus.visible in ((1, False), (BANG_FRAME, True)):
        firework.keyframe_insert("ava_stimulus.visible", frame=frame)


def _key(obj: Object, path: str, frames: Floats, axes: list[Floats]) -> None:
    curves = [keys.Curve(path, index, frames, values) for index, values in enumerate(axes)]
    keys.assign_action(obj, keys.write_curves(obj, obj.name, curves))
