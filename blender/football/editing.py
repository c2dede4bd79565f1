"""Adding and removing shots."""

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Vector

from ...basics.arrays import Floats
from ...basics.errors import AvaError
from ...basics.geometry import UP, length
from ...files.formats import FORMATS
from ...football.goal_frame import GOAL_HEIGHT, HUMAN_SIZES
from ...football.keep_goal.briefing import RESTARTS
from ...football.launch import FASTEST_SHOT
from ...football.pitch import PENALTY_DISTANCE
from ...simulation.physics.flight import FOOTBALL_RADIUS
from ..agents import add_stimuli
from ..data import edits
from ..data.clock import SceneClock
from ..data.creation import add_object, delete, sign
from ..data.members import is_agent, stimuli_in
from ..data.numbers import are_numbers
from ..data.units import frames_per_second, metres_per_unit
from ..props.balls import ball_box
from ..props.layers import flown_balls, lay_layers
from ..props.sharing import carrier_of
from ..session.states import drop
from .chains import arrival_for
from .goals import measure_goals, nearest_goal
from .kicker_editing import check_kicker, set_kicker, time_to_run_up
from .meshes import football_mesh
from .objects import is_only_for, metres_of, placement
from .pitch import check_shots
from .properties import MOST_LOFT_RADIANS, MOST_SPIN, goals_in, is_shot, played_shots, shots_in

_FIRST_KICK_SECONDS = 1.5
# A keeper needs this long to get up and go back after a dive.
_BETWEEN_KICKS_SECONDS = 8.0
_DEFAULT_SPEED = 20.0
_LAST_FRAME = 1_048_574
# Where new shots are aimed in turn, as shares of the goal's width and height.
_AIMS = ((0.2, 0.45), (-0.3, 0.15), (0.32, 0.75), (-0.15, 0.6))
# On the objects that the shot tool made, and so may remove.
_FOOTBALL_MARK = "ava_football"
_AIM_MARK = "ava_aim"


def add_shot(
    scene: Scene,
    start: Sequence[float] | None = None,
    aim: Sequence[float] | None = None,
    speed: float | None = None,
    frame: int | None = None,
    curl: float = 0.0,
    topspin: float = 0.0,
    ball: Object | None = None,
    kicker: Object | None = None,
    loft: float | None = None,
    kind: str | None = None,
) -> Object:
    """Returns the shot: the empty at its start. Points are in scene units, speed in m/s, and spin in turns a second.

    What is left out is a penalty at the goal, after the last shot and with its ball, or else with a new football.
    """
    earlier, unit = shots_in(scene), metres_per_unit(scene)
    start, aim, scale = _points(scene, start, aim, earlier)
    speed = min(_DEFAULT_SPEED * math.sqrt(scale), FASTEST_SHOT) if speed is None else speed
    numbers = are_numbers((speed, curl, topspin), 3)
    if not (numbers and 0.1 <= speed <= FASTEST_SHOT and max(abs(curl), abs(topspin)) <= MOST_SPIN):
        raise AvaError(
            f"A shot's speed must be 0.1 to {FASTEST_SHOT:g} m/s, and its spin within {MOST_SPIN:g} turns a second."
        )
    if not (loft is None or (are_numbers([loft], 1) and abs(loft) <= MOST_LOFT_RADIANS)):
        raise AvaError(f"A shot's loft is in radians, and within {MOST_LOFT_RADIANS:.2f} of the level; not {loft!r}.")
    if not (kind is None or (isinstance(kind, str) and kind in RESTARTS)):
        raise AvaError(f"There is no kind of shot {kind!r}. Use one of: {', '.join(RESTARTS)}.")
    if kicker is not None:
        check_kicker(scene, kicker)
    first, is_timed = SceneClock.of(scene).first_key, frame is not None
    if frame is None:
        last = max(earlier[-1].ava_shot.frame, first) if earlier else first
        frame = last + round((_BETWEEN_KICKS_SECONDS if earlier else _FIRST_KICK_SECONDS) * frames_per_second(scene))
        if kicker is not None:
            frame += round(time_to_run_up(scene, kicker, start) * frames_per_second(scene))
    elif not (are_numbers([frame], 1) and first <= frame <= _LAST_FRAME and frame == int(frame)):
        raise AvaError(f"A shot needs a whole frame from the scene's first, {first}, on; not {frame}.")
    if ball is not None and (not isinstance(ball, Object) or is_agent(ball)):
        raise AvaError("The ball must be an object, and not an agent. Choose one, or none for a new football.")
    if ball is not None and scene not in ball.users_scene:
        raise AvaError(f"'{ball.name}' is not in the scene '{scene.name}'. Link it to the scene first.")

    made: list[Any] = []
    ball = ball or _ball_in_use(scene, earlier)
    if ball is None:
        ball = add_football(scene, start, scale)
        made.append(ball)
    arrival = arrival_for(scene, ball, start, frame if is_timed else None) if ball not in made else None
    name = _free_name(scene)
    shot, target = (
        _handle(scene, label, place, scale / unit) for label, place in ((name, start), (f"{name} Aim", aim))
    )
    made += [shot, target]
    target[_AIM_MARK] = True
    sign(target)
    settings = shot.ava_shot
    settings.format, settings.is_shot, settings.ball, settings.aim = FORMATS["blend"], True, ball, target
    settings.frame, settings.speed, settings.curl, settings.topspin = int(frame), speed, curl, topspin
    settings.kind, settings.chained = kind or "auto", arrival is not None
    if arrival is not None and not is_timed:
        settings.frame = arrival
    if loft is not None:
        settings.has_loft, settings.loft = True, loft
    scene.view_layers[0].update()
    try:
        shots = check_shots(scene, [*stimuli_in(scene), ball])
        if loft is not None:
            settings.speed = length(shots.velocity[played_shots(scene).index(shot)])
        if kicker is not None:
            set_kicker(scene, shot, kicker)
        add_stimuli(scene, [ball])
    except AvaError:
        delete(made)
        raise
    return shot


def add_rebound(scene: Scene, shot: Any, location: Sequence[float]) -> None:
    """It is removed with its shot."""
    shot.ava_shot.rebound = rebound = _handle(scene, f"{shot.name} Rebound", location, 1 / metres_per_unit(scene))
    rebound[_AIM_MARK] = True
    sign(rebound)


def add_football(scene: Scene, location: Sequence[float], scale: float = 1.0) -> Object:
    """It is removed with its last shot."""
    ball = add_object(scene, "Football", football_mesh(scale / metres_per_unit(scene)), location)
    ball[_FOOTBALL_MARK] = True
    sign(ball)
    return ball


def add_next_shot(scene: Scene, shot: Any) -> Object:
    """A shot at the goal from the aim of `shot`, which becomes a pass to it. The two are dragged together."""
    check_shot(scene, shot)
    check_shots(scene, stimuli_in(scene))
    aim, ball = shot.ava_shot.aim, shot.ava_shot.ball
    if shot != [one for one in shots_in(scene) if one.ava_shot.ball == ball][-1]:
        raise AvaError(f"'{shot.name}' is not the last shot with its ball. Play on from that one.")
    frames, place = measure_goals(scene, goals_in(scene)), metres_of(scene, aim)
    if (goal := nearest_goal(frames, place)) >= 0 and (place - frames.centre[goal]) @ frames.facing[goal, :, 1] < 1:
        raise AvaError(f"'{shot.name}' is aimed at the goal. Drag its aim to where the pass is to arrive.")
    following: Any = add_shot(scene, placement(aim).translation[:], ball=ball)
    following.parent, following.location = aim, (0, 0, 0)
    return following


def remove_shot(scene: Scene, shot: Any) -> None:
    """Also its aim, and a football that was made for shots and now has none."""
    check_shot(scene, shot)
    if shot.library or shot.override_library:
        raise AvaError(f"'{shot.name}' comes from another file. Remove it there.")
    others = [other.ava_shot for one in bpy.data.scenes for other in shots_in(one) if other != shot]
    used = {part for other in others for part in (other.aim, other.rebound, other.ball)}
    parts = {shot.ava_shot.aim, shot.ava_shot.rebound, shot.ava_shot.ball} - used - {None}
    drop(scene)
    with edits.ignored():
        for child in (child for part in parts for child in part.children if is_shot(child)):
            child.matrix_basis, child.parent = placement(child).copy(), None
        ours = (part for part in parts if part.get(_AIM_MARK) or part.get(_FOOTBALL_MARK))
        delete([shot, *(part for part in ours if is_only_for(part, shot))])
        lay_layers(scene, [ball for ball in flown_balls(scene, stimuli_in(scene)) if carrier_of(scene, ball)])
    edits.outdate()


def check_shot(scene: Scene, shot: Object) -> None:
    if not is_shot(shot) or scene not in shot.users_scene:
        raise AvaError(f"'{shot.name}' is not a shot of the scene '{scene.name}'. Choose the empty at a shot's start.")


def _points(
    scene: Scene, start: Sequence[float] | None, aim: Sequence[float] | None, earlier: Sequence[Any]
) -> tuple[Sequence[float], Sequence[float], float]:
    """The start and the aim, and the size of their goal as a multiple of a regulation one."""
    if any(point is not None and not are_numbers(point, 3) for point in (start, aim)):
        raise AvaError("A shot's start and aim must each be three finite numbers.")
    frames, unit = measure_goals(scene, goals_in(scene)), metres_per_unit(scene)
    last_aim = earlier[-1].ava_shot.aim if earlier else None
    near: Floats = metres_of(scene, last_aim) if last_aim else np.array(scene.cursor.location) * unit
    goal = nearest_goal(frames, near if aim is None else np.array(aim) * unit)
    if goal < 0:
        if start is None or aim is None:
            raise AvaError("The scene has no goal to shoot at. Use Add Goal first.")
        return start, aim, 1.0
    centre, (right, forward, _) = frames.centre[goal], frames.facing[goal].T
    scale, (across, up) = float(frames.height[goal] / GOAL_HEIGHT), _AIMS[len(earlier) % len(_AIMS)]
    ball_scale = _ball_scale(float(frames.height[goal]))
    spot = centre + scale * PENALTY_DISTANCE * forward + ball_scale * FOOTBALL_RADIUS * UP
    usual = centre + across * frames.width[goal] * right + up * frames.height[goal] * UP
    return (
        (spot / unit).tolist() if start is None else start,
        (usual / unit).tolist() if aim is None else aim,
        ball_scale,
    )


def next_ball(scene: Scene, goal_height: float) -> tuple[Object | None, float]:
    """The ball that a new shot at such a goal would have, or None for a new football; and its radius in metres."""
    ball = _ball_in_use(scene, shots_in(scene))
    return ball, ball_box(scene, ball)[1] if ball else FOOTBALL_RADIUS * _ball_scale(goal_height)


def _ball_scale(goal_height: float) -> float:
    """A junior goal is still played with a full-sized ball."""
    scale = goal_height / GOAL_HEIGHT
    return 1.0 if HUMAN_SIZES[0] < scale < HUMAN_SIZES[1] else scale


def _ball_in_use(scene: Scene, earlier: Sequence[Any]) -> Object | None:
    balls = [shot.ava_shot.ball for shot in reversed(earlier)] + [
        obj for obj in scene.objects if obj.get(_FOOTBALL_MARK)
    ]
    return next((ball for ball in balls if ball and scene in ball.users_scene), None)


def _free_name(scene: Scene) -> str:
    return next(name for number in range(1, len(scene.objects) + 2) if (name := f"Shot {number}") not in scene.objects)


def _handle(scene: Scene, name: str, location: Sequence[float], scale: float) -> Any:
    handle = add_object(scene, name, None, Vector(location)[:])
    handle.empty_display_type, handle.empty_display_size = "SPHERE", 1.6 * FOOTBALL_RADIUS * scale
    handle.show_name = handle.show_in_front = True
    return handle
