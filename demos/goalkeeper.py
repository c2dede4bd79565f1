"""The goalkeeper demo: three penalties, for a catch, a parry at full stretch, and a goal."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Scene

from ..basics.errors import AvaError
from ..basics.progress import finish
from ..football.pitch import PENALTY_DISTANCE
from ..host.agents import make_agents
from ..host.football.editing import add_shot
from ..host.football.goals import add_goal
from ..host.football.outcomes import find_outcome
from ..simulation.world.flight import FOOTBALL_RADIUS
from .football_ground import add_football_ground
from .mannequin import add_mannequin
from .stage import add_camera, add_daylight, aim

_FPS, _SECONDS = 24, 11.5
# Where no take of a shot has the outcome, it is tried again this much nearer the middle and slower.
_EASINGS = (1.0, 0.93, 0.86, 0.78)


@dataclass(frozen=True)
class _Kick:
    time: float
    aim: tuple[float, float]  # Across the goal, and up.
    speed: float
    curl: float
    wanted: str
    framed: tuple[float, float]  # How far across the goal the camera closes in, and its lens there.


_KICKS = (
    _Kick(0.9, (0.45, 1.25), 17.0, 0.0, "catch", (0.3, 72.0)),
    _Kick(4.0, (-2.8, 1.6), 20.0, 3.0, "parry", (-2.3, 72.0)),
    _Kick(9.7, (-2.7, 0.5), 24.0, -2.0, "wrong_way", (0.3, 52.0)),
)
# The camera waits behind the ball, and closes in on the keeper as it flies: place, target, lens.
_WIDE = ((3.3, -18.0, 1.6), (-0.9, 0.0, 0.15), 58.0)
_CLOSE = ((3.0, -12.0, 1.6), (0.0, -0.4, 1.2))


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
    (across, up), start = kick.aim, (0.0, -PENALTY_DISTANCE, FOOTBALL_RADIUS)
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
        toward = np.array([kick.framed[0], 0.0, 0.0])
        close = _CLOSE[0] + toward, _CLOSE[1] + toward, kick.framed[1]
        views = {kick.time - 0.15: _WIDE, kick.time + 0.6: close, following - 1.6: close}
        for time, (place, target, lens) in views.items():
            aim(camera, place, target)
            camera.data.lens = lens
            for owner, path in ((camera, "location"), (camera, "rotation_euler"), (camera.data, "lens")):
                owner.keyframe_insert(path, frame=_frame(time))
