"""Shots that play a ball on from the one before."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import Floats, select
from ...basics.errors import AvaError
from ...basics.geometry import length
from ...basics.progress import finish
from ...football.shots import Shots
from ..agents import check_editable
from ..data.clock import SceneClock
from ..data.members import stimuli_in
from ..data.units import metres_per_unit
from ..session.session import Session
from ..session.states import peek, session_of
from .objects import metres_of, put_at
from .pitch import check_shots
from .properties import played_shots

# A shot that starts at a ball that is still in play is a rebound.
_REBOUND_WITHIN_METRES = 0.3
# After the ball arrives.
_IN_PLAY_SECONDS = 4.0


def arrival_for(scene: Scene, ball: Object, start: Sequence[float], frame: int | None) -> int | None:
    """For a new shot that would play the ball on: the frame on which the ball gets to `start`. Otherwise None."""
    if (last := _shot_before(scene, ball, np.inf if frame is None else frame)) is None:
        return None
    clock, place = SceneClock.of(scene), np.array(start) * metres_per_unit(scene)
    if last.receives(place)[0]:
        return round(clock.key_at(float(last.arrival_time[0])))
    # Only a take that the user has seen can have told them where a rebound goes.
    if frame is None or (session := peek(scene)) is None or not session.covers(clock.frame_of_key(frame)):
        return None
    is_in_play = clock.time_of_key(frame) < last.arrival_time[0] + _IN_PLAY_SECONDS
    return frame if is_in_play and length(_ball_at(session, ball, frame) - place) < _REBOUND_WITHIN_METRES else None


def meet_ball(scene: Scene, shot: Any) -> str:
    settings, clock = shot.ava_shot, SceneClock.of(scene)
    check_editable(scene, [shot], "a shot")
    if not settings.chained or (last := _shot_before(scene, settings.ball, settings.frame)) is None:
        raise AvaError(f"'{shot.name}' does not follow on from a shot with its ball. Turn on Follows On, after one.")
    if last.receives(metres_of(scene, shot))[0]:
        settings.frame = round(clock.key_at(float(last.arrival_time[0])))
        return f"'{shot.name}' is now struck on frame {settings.frame}, as the pass arrives"
    if (frame := clock.frame_of_key(settings.frame)) > scene.frame_end:
        raise AvaError(f"'{shot.name}' is after the last frame. Move it into the frame range.")
    session = session_of(scene)
    finish(session.extend(frame))
    put_at(scene, shot, _ball_at(session, settings.ball, settings.frame))
    return f"'{shot.name}' now starts where the ball is on frame {settings.frame}"


def _shot_before(scene: Scene, ball: Object, frame: float) -> Shots | None:
    rows = [
        row for row, one in enumerate(played_shots(scene)) if one.ava_shot.ball == ball and one.ava_shot.frame < frame
    ]
    return select(check_shots(scene, stimuli_in(scene)), np.array(rows[-1:])) if rows else None


def _ball_at(session: Session, ball: Object, key: float) -> Floats:
    props = session.take.simulation.world.props
    assert props and props.trails
    found = props.trails.of(session.stimuli.index(ball)).at(session.clock.time_of_key(key))
    assert found
    return found[0]
