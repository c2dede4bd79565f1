"""Playing a scene's shots out, and searching for the take in which one ends as the animator wants."""

from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.progress import Work, portion
from ...football.keep_goal.briefing import CUE_LEAD_SECONDS
from ...football.pitch import Pitch
from ...football.referee import LONGEST_AFTERMATH_SECONDS
from ...football.scripted import with_scripted_shot
from ...football.search import find_attempt
from ...football.wanted_outcomes import WANTED_OUTCOMES
from ...simulation.scene_setup import SceneSetup
from ..data.members import agents_in, is_stimulus, takes_over
from ..data.migration import upgrade
from ..data.units import frames_per_second
from ..rig import is_baked
from ..session import takes
from ..session.session import Session
from ..session.states import session_of
from .editing import check_shot
from .properties import is_shot, played_shots
from .results import ShotResult, baked_results, results_of

# Seconds after a ball arrives that the frame range must still cover.
_LEAST_AFTERMATH = 0.5
_CAPTURE_SHARE = 0.05
_SHARED_SHARE = 0.25


def shot_results(scene: Scene) -> Work[list[ShotResult]]:
    """In the order of the kicks, for each shot that arrives within the frame range."""
    if baked := list(filter(is_baked, agents_in(scene))):
        upgrade([scene, *baked])
        takes.check_stored(baked)
        return baked_results(scene)
    session = session_of(scene)
    if isinstance(session.setup.pitch, Pitch) and len((shots := session.setup.pitch.shots).time):
        end = float((shots.time + shots.flight_time).max()) + LONGEST_AFTERMATH_SECONDS + 0.1
        yield from session.extend(min(session.frame_of(end), scene.frame_end))
    return results_of(scene, session.take)


def find_outcome(scene: Scene, shot: Any, wanted: str, another: bool = False) -> Work[str]:
    """Set the shot's guess, timing and seed to those of a take that ends as `wanted`, and describe it.

    With `another`, it is one that differs from the present take. Nothing changes unless one is found.
    """
    is_own_ball = is_stimulus(shot) and not is_shot(shot)
    if not is_own_ball:
        check_shot(scene, shot)
    if wanted not in WANTED_OUTCOMES:
        raise AvaError(f"'{wanted}' is not an outcome to ask for. Choose from {', '.join(WANTED_OUTCOMES)}.")
    if shot.library or (shot.override_library and shot.override_library.is_system_override):
        raise AvaError(f"'{shot.name}' is linked, so its take cannot be stored. Make a library override of it.")
    if not is_own_ball and shot not in played_shots(scene):
        raise AvaError(f"'{shot.name}' is kicked before the first frame. Move it into the frame range.")
    session = session_of(scene)
    if is_own_ball:
        yield from portion(session.capture(scene.frame_end), 0, 0)
        setup, row = _with_own_ball(session, shot)
    else:
        setup, row = session.setup, played_shots(scene).index(shot)
    assert isinstance(setup.pitch, Pitch)
    arrival = float(setup.pitch.shots.arrival_time[row])
    if (needed := int(session.frame_of(arrival + _LEAST_AFTERMATH)) + 1) > scene.frame_end:
        raise AvaError(f"'{shot.name}' is not over by the last frame. Set the end to frame {needed} or later.")
    end = min(arrival + LONGEST_AFTERMATH_SECONDS + 1 / frames_per_second(scene), session.time_of(scene.frame_end))
    yield from portion(session.capture(session.frame_of(end)), 0, _CAPTURE_SHARE)
    if not is_own_ball:
        # The session keeps what no attempt can change, for the next search and for playback.
        shared = session.frame_of(max(float(setup.pitch.shots.time[row]) - CUE_LEAD_SECONDS, 0.0))
        yield from portion(session.extend(shared), _CAPTURE_SHARE, _SHARED_SHARE)
    try:
        search = find_attempt(session.take, setup, row, wanted, end, another)
        attempt = yield from portion(search, _SHARED_SHARE, 1)
    except AvaError as error:
        raise AvaError(f"'{shot.name}': {error}") from error
    settings = shot.ava_shot
    settings.wanted, settings.guess, settings.guess_timing = wanted, attempt.guess, attempt.timing
    settings.seed, settings.in_doubt = attempt.seed, False
    return f"'{shot.name}' now ends in a {wanted.replace('_', ' ')}" + " dive" * (wanted == "wrong_way")


def _with_own_ball(session: Session, ball: Any) -> tuple[SceneSetup, int]:
    """The set-up with that ball's own flight as its last shot, and the row of that."""
    if ball not in session.stimuli or not takes_over(ball):
        raise AvaError(f"'{ball.name}' is not a shot, nor a ball that a keeper can stop. Turn on its Take Over.")
    if any(shot.ava_shot.ball == ball for shot in played_shots(session.scene)):
        raise AvaError(f"'{ball.name}' is the ball of a shot. Choose the empty at that shot's start.")
    pitch, stimulus, samples = session.setup.pitch, session.stimuli.index(ball), session.samples
    assert isinstance(pitch, Pitch)
    path = np.array([samples[frame].position[0, stimulus] for frame in range(len(samples))])
    if (judged := with_scripted_shot(pitch, stimulus, path, samples.fps)) is None:
        raise AvaError(
            f"'{ball.name}' never comes near a goal line. Animate it toward the goal, within the frame range."
        )
    return replace(session.setup, pitch=judged), len(pitch.shots.time)
