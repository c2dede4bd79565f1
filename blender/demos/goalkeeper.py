"""The goalkeeper demo: a rebound with a second save, a free kick over a wall, and a penalty."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.progress import finish
from ...football.pitch import PENALTY_DISTANCE
from ...simulation.physics.flight import FOOTBALL_RADIUS
from .. import agents
from ..data import keys
from ..football.chains import meet_ball
from ..football.editing import add_shot
from ..football.goals import add_goal
from ..football.outcomes import find_outcome, shot_results
from ..football.stock.ground import add_match_day, add_pitch
from ..football.stock.kits import kits_for
from ..football.stock.players import add_player
from ..football.stock.stadium import add_stadium
from ..stock.stage import add_camera

_FPS = 24
_SECONDS = 22.0
# Each is a time, a start on the ground, an aim across the goal and up, and a speed.
_FIRST = (1.7, (1.0, -17.0), (-2.0, 0.75), 22.0)
_FOLLOW_UP = (5.1, (0.0, -6.0), (-0.6, 0.9), 12.0)
_FREE_KICK = (12.4, (-5.0, -22.0), (-2.4, 1.9), 24.0)
_PENALTY = (19.6, (0.0, -PENALTY_DISTANCE), (2.7, 0.9), 25.0)
# A good rebound ends between these distances from the line, and near the middle.
_REBOUND_DEPTHS_METRES = (5.5, 12.0)
_REBOUND_HALF_WIDTH_METRES = 6.0
_REBOUND_ATTEMPTS = 8
_SPEED_PER_METRE = 1.2  # What carries the follow-up to the goal.
# The guess and the seed that are tried first, which spares a search.
_FIRST_SAVE = "auto", 9
_SECOND_SAVE = "none", 10
# When the camera cuts to the free kick and to the penalty. The wall is moved on those frames.
_CUTS = (9.4, 16.2)
# For each player: its kit, and where it stands: at first or, for the wall, in each of the three scenes.
_PLAYERS = {
    "Shooter": ("attacker", ((-0.6, -20.6),)),
    "Striker": ("attacker", ((-4.5, -15.0),)),
    **{
        f"Wall {place + 1}": (
            "defender",
            ((9.0 + 2 * place, -17.0 - place), (-3.75 + 0.55 * place, -12.9), (-8.0 - 1.5 * place, -18.0)),
        )
        for place in range(3)
    },
}
# From when: the camera's place, its target and its lens.
_SHOTS = (
    (0.0, (6.5, -28.0, 3.2), (-0.6, -8.0, 0.2), 42.0),
    (2.1, (7.5, -14.0, 2.2), (-0.9, -3.5, 0.8), 42.0),
    (_CUTS[0], (-4.0, -34.0, 3.2), (-3.6, -8.0, 0.2), 50.0),
    (_CUTS[1], (5.0, -20.5, 2.2), (-0.6, -4.0, 0.5), 46.0),
)


def build(scene: Scene) -> None:
    """Fill an empty scene. A save that does not come by itself is searched for, as an animator would."""
    scene.render.fps, scene.render.fps_base = _FPS, 1.0
    scene.frame_start, scene.frame_end = 1, round(_SECONDS * _FPS)
    add_pitch(scene)
    add_stadium(scene, kits_for())
    add_match_day(scene)
    goal = add_goal(scene)
    # Long shadows are slow to draw without a graphics card.
    for part in (goal, *goal.children):
        part.display.show_shadows = False
    for start, place, target, lens in reversed(_SHOTS):
        scene.timeline_markers.new("Cut", frame=_frame(start)).camera = add_camera(scene, place, target, lens)
    keeper = add_player(scene, "keeper", (0.0, -2.0, 0.0), 0.0)
    agents.make_agents(scene, [keeper], "goalkeeper")
    players = {name: _add_player(scene, name, keeper) for name in _PLAYERS}
    follow_up = _stage_rebound(scene, players["Shooter"], players["Striker"])
    _add_shot(scene, *_FREE_KICK, kicker=players["Striker"], kind="free_kick", topspin=2.5)
    _add_shot(scene, *_PENALTY, kicker=players["Shooter"]).ava_shot.guess = "right"
    if not any(one.shot == follow_up and one.outcome in ("catch", "parry") for one in finish(shot_results(scene))):
        finish(find_outcome(scene, follow_up, "save"))
    scene.frame_set(scene.frame_start)


def _frame(time: float) -> int:
    return 1 + round(time * _FPS)


def _add_player(scene: Scene, name: str, like: Any) -> Any:
    kit, places = _PLAYERS[name]
    player: Any = add_player(scene, kit, (*places[0], 0.0), math.pi * (kit == "attacker"), like, name)
    agents.make_agents(scene, [player])
    frames = np.array([_frame(time) for time in (0.0, *_CUTS)], float)
    if kit == "defender":
        curves = [keys.Curve("location", axis, frames, np.array(places)[:, axis], "CONSTANT") for axis in range(2)]
        keys.assign_action(player, keys.write_curves(player, name, curves))
    agents.add_stimuli(scene, [player])
    agents.switch_overlays_off(player)
    player.ava.jumpiness = 0
    return player


def _add_shot(
    scene: Scene, time: float, start: Sequence[float], aim: Sequence[float], speed: float, **more: Any
) -> Any:
    return add_shot(scene, (*start, FOOTBALL_RADIUS), (aim[0], 0.0, aim[1]), speed, _frame(time), **more)


def _stage_rebound(scene: Scene, shooter: Any, striker: Any) -> Any:
    """Returns the second shot."""
    first, second = _add_shot(scene, *_FIRST, kicker=shooter), _add_shot(scene, *_FOLLOW_UP)
    first.ava_shot.guess, first.ava_shot.seed = _FIRST_SAVE
    second.ava_shot.chained, within_range = True, second.location.copy()
    for attempt in range(_REBOUND_ATTEMPTS):
        if attempt:
            finish(find_outcome(scene, first, "parry", another=attempt > 1))
        meet_ball(scene, second)
        across, along, _ = second.location
        if abs(across) < _REBOUND_HALF_WIDTH_METRES and _REBOUND_DEPTHS_METRES[0] < -along < _REBOUND_DEPTHS_METRES[1]:
            second.ava_shot.kicker = striker
            second.ava_shot.speed = max(second.ava_shot.speed, _SPEED_PER_METRE * math.hypot(across, along))
            second.ava_shot.guess, second.ava_shot.seed = _SECOND_SAVE
            return second
        second.location = within_range
    raise AvaError("No parry left the ball where a striker could follow up. Change the first shot of the demo.")
