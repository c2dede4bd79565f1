"""The goalkeeper demo: a catch, a parry at full stretch, and a goal."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.progress import finish
from ...simulation.ball.flight import FOOTBALL_RADIUS
from ..agents import make_agents
from ..shots.editing import add_shot
from ..shots.goals import add_goal
from ..shots.outcomes import find_outcome
from .football_ground import add_football_ground
from .mannequin import add_mannequin
from .stage import add_camera, add_daylight, aim

_FPS, _SECONDS = 24, 12.0
# Where no take of a shot has the outcome, it is tried again this much nearer the middle and slower.
_EASINGS = (1.0, 0.93, 0.86, 0.78)


@dataclass(frozen=True)
class _Kick:
    time: float
    start: tuple[float, float]  # On the ground.
    aim: tuple[float, float]  # Across the goal, and up.
    speed: float
    curl: float
    wanted: str


_KICKS = (
    _Kick(1.0, (0.6, -12.0), (0.35, 1.45), 19.0, 0.0, "catch"),
    _Kick(4.5, (0.5, -12.0), (-2.7, 1.55), 21.0, 3.0, "parry"),
    _Kick(10.0, (0.0, -11.0), (2.9, 1.3), 24.0, -2.0, "near_miss"),
)
# The camera waits behind the ball, and closes in on the keeper as it flies: place, target and lens.
_WIDE = ((4.2, -19.5, 1.9), (-1.6, 0.0, -0.05), 56.0)
_CLOSE = ((3.6, -12.0, 1.6), (0.0, -0.4, 1.2), 72.0)


def build(scene: Scene) -> None:
    """Fill an empty scene. The takes are searched for each time, as an animator would."""
    scene.render.fps, scene.render.fps_base = _FPS, 1.0
    scene.frame_start, scene.frame_end = 1, round(_SECONDS * _FPS)
    add_football_ground(scene)
    add_daylight(scene)
    (net,) = add_goal(scene).children
    net.display.show_shadows = False
    _film(scene)
    make_agents(scene, [add_mannequin(scene, "Keeper", (0.0, -0.4, 0.0))], "goalkeeper")
    for kick in _KICKS:
        _stage(scene, kick)
    scene.frame_set(scene.frame_start)


def _frame(time: float) -> int:
    return 1 + round(time * _FPS)


def _stage(scene: Scene, kick: _Kick) -> None:
    (across, up), start = kick.aim, (*kick.start, FOOTBALL_RADIUS)
    shot: Any = add_shot(scene, start, (across, 0.0, up), kick.speed, _frame(kick.time), kick.curl)
    for easing in _EASINGS:
        shot.ava_shot.aim.location.x, shot.ava_shot.speed = across * easing, kick.speed * easing
        try:
            finish(find_outcome(scene, shot, kick.wanted))
            return
        except AvaError:
            if easing == _EASINGS[-1]:
                raise


def _film(scene: Scene) -> None:
    camera: Any = add_camera(scene, *_WIDE)
    for kick, following in zip(_KICKS, [*(kick.time for kick in _KICKS[1:]), _SECONDS + 2], strict=True):
        toward = np.array([0.6 * kick.aim[0], 0.0, 0.0])
        close = _CLOSE[0] + toward, _CLOSE[1] + toward, _CLOSE[2]
        views = {kick.time - 0.3: _WIDE, kick.time + 0.6: close, following - 1.6: close}
        for time, (place, target, lens) in views.items():
            aim(camera, place, target)
            camera.data.lens = lens
            for owner, path in ((camera, "location"), (camera, "rotation_euler"), (camera.data, "lens")):
                owner.keyframe_insert(path, frame=_frame(time))
