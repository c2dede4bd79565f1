"""Add Move: the shot that brings a move out of a keeper, with the touch on a chosen frame."""

import math
from functools import partial
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import select
from ...basics.errors import AvaError
from ...basics.geometry import length
from ...basics.progress import Work, portion
from ...football.keep_goal.briefing import OPEN_PLAY
from ...football.launch import solve_launch
from ...football.moves import check_moves
from ...football.pitch import Pitch
from ...football.shots import LEAST_AFTERMATH_SECONDS, LEAST_PLACE_LEAD_SECONDS
from ...football.staging import LEAST_KICK_SECONDS, Candidates, Staging, stage_move
from ..data.clock import SceneClock
from ..data.members import agents_in
from ..data.numbers import are_numbers
from ..data.units import metres_per_unit
from ..session.session import Session
from ..session.states import session_of
from .editing import add_shot, next_ball, remove_shot
from .goals import keepers_among
from .properties import played_shots

# Of these many balls, the one with the middle flight time must fit into the scene.
_SAMPLED_BALLS = 32
_PREPARING_SHARE = 0.2


def add_move(scene: Scene, keeper: Any, name: str, frame: int) -> Work[Object]:
    """Returns the shot. Nothing changes unless a take is found."""
    _check(scene, keeper, name, frame)
    clock, session = SceneClock.of(scene), session_of(scene)
    pitch, row, touch = session.setup.pitch, session.agents.index(keeper), clock.time_of_key(frame)
    assert isinstance(pitch, Pitch)
    goal = select(pitch.kept, np.array([row]))
    ball, radius = next_ball(scene, float(goal.height[0]))
    staging = Staging(name, row, goal, radius, touch, clock.time_of_key(frame + 1) - touch)
    if (needed := math.ceil(clock.frame_at(staging.end)) + 1) > scene.frame_end:
        raise AvaError(
            f"A {name} on frame {frame} is not over by the last frame. Set the end to frame {needed} or later."
        )
    yield from portion(session.capture(needed), 0, 0)
    usual = staging.candidates(session.take, np.arange(_SAMPLED_BALLS))
    if not len(usual.draw):
        raise AvaError(f"No kick can bring a {name} out of '{keeper.name}'. Scale it and its goal to about life size.")
    usual = select(usual, np.argsort(usual.frames)[[len(usual.frames) // 2]])
    _check_room(scene, session, staging, ball, frame, int(usual.frames[0]))

    kicks, unit = staging.kicks(session.take, usual.draw), metres_per_unit(scene)
    start, aim, loft = (kicks.start[0] / unit).tolist(), (kicks.aim[0] / unit).tolist(), float(kicks.loft[0])
    kick, loft_given = frame - int(usual.frames[0]), None if math.isnan(loft) else loft
    shot: Any = add_shot(scene, start, aim, float(kicks.speed[0]), kick, ball=ball, loft=loft_given, kind=OPEN_PLAY)
    is_found = False
    try:
        shot.ava_shot.guess, shot.ava_shot.chained = "none", False
        session = session_of(scene)
        yield from portion(session.capture(needed), 0, 0)
        yield from portion(session.extend(clock.frame_at(touch)), 0, _PREPARING_SHARE)
        confirm = partial(_try_in_scene, scene, shot, staging, frame, needed)
        search = stage_move(staging, session.take, played_shots(scene).index(shot), confirm)
        is_found = yield from portion(search, _PREPARING_SHARE, 1)
    finally:
        if not is_found:
            remove_shot(scene, shot)
    if not is_found:
        raise AvaError(
            f"No ball brought a {name} out of '{keeper.name}' on frame {frame}. It must be on its feet, with "
            "a clear view, near the middle of a goal of its own size. Choose a frame further from other shots, "
            "or clear the way."
        )
    made: Object = shot
    return made


def _check(scene: Scene, keeper: Any, name: str, frame: int) -> None:
    check_moves([name])
    if keeper not in keepers_among(agents_in(scene)):
        raise AvaError(f"'{keeper.name}' is not a goalkeeper. Use Make Agent with the Goalkeeper preset on it.")
    if keeper.ava.keeper == "paper":
        raise AvaError(f"'{keeper.name}' is the paper's keeper, which only steps. Set its Keeper to Human.")
    if not (are_numbers([frame], 1) and frame == int(frame)):
        raise AvaError(f"A move needs a whole frame for its touch, not {frame!r}.")


def _check_room(scene: Scene, session: Session, staging: Staging, ball: Object | None, frame: int, flight: int) -> None:
    """`flight` is in frames."""
    clock, pitch = session.clock, session.setup.pitch
    assert isinstance(pitch, Pitch)
    kick, between = clock.time_of_key(frame - flight), LEAST_AFTERMATH_SECONDS + LEAST_PLACE_LEAD_SECONDS

    def frame_for(kick: float) -> int:
        return math.ceil(clock.key_at(kick)) + flight

    if frame < (first := frame_for(LEAST_KICK_SECONDS)):
        raise AvaError(
            f"Frame {frame} is too early for a {staging.move}: the keeper must get set, and the ball must fly. "
            f"Use frame {first} or later."
        )
    for other, time, arrival in zip(played_shots(scene), pitch.shots.time, pitch.shots.arrival_time, strict=True):
        if (
            other.ava_shot.ball == ball
            and time - between - staging.frame_seconds < staging.touch
            and kick < arrival + between
        ):
            raise AvaError(
                f"'{other.name}' has the ball about frame {frame}. "
                f"Use frame {frame_for(arrival + between)} or later, or move that shot."
            )


def _try_in_scene(scene: Scene, shot: Any, staging: Staging, frame: int, last: int, one: Candidates) -> Work[bool]:
    settings, kicks = shot.ava_shot, staging.kicks(session_of(scene).take, one.draw)
    settings.aim.location = (kicks.aim[0] / metres_per_unit(scene)).tolist()
    settings.frame, settings.seed = frame - int(one.frames[0]), int(one.draw[0])
    settings.speed = length(solve_launch(kicks).velocity[0])
    if settings.has_loft:
        settings.loft = kicks.loft[0]
    scene.view_layers[0].update()
    session = session_of(scene)
    yield from portion(session.capture(last), 0, 0)
    # The session keeps what is played before the kick, for the next try and for playback.
    yield from portion(session.extend(session.clock.frame_of_key(settings.frame - 1)), 0, 0.5)
    return (yield from portion(staging.comes_out(session.take, played_shots(scene).index(shot)), 0.5, 1))
