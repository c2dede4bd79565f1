"""Playing a scene's shots out, and searching for the take in which one ends as the animator wants."""

from typing import Any

from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.progress import Work, portion
from ...football.pitch import Pitch
from ...football.referee import LONGEST_AFTERMATH
from ...football.search import find_attempt
from ...football.wanted_outcomes import WANTED_OUTCOMES
from ..data.units import frames_per_second
from ..session.states import session_of
from .editing import check_shot
from .properties import played_shots
from .results import ShotResult, results_of

# Seconds after a ball arrives that the frame range must still cover.
_LEAST_AFTERMATH = 0.5
_CAPTURE_SHARE = 0.1


def shot_results(scene: Scene) -> Work[list[ShotResult]]:
    """In the order of the kicks, for each shot that arrives within the frame range."""
    session = session_of(scene)
    if isinstance(session.setup.pitch, Pitch) and len((shots := session.setup.pitch.shots).time):
        end = float((shots.time + shots.flight_time).max()) + LONGEST_AFTERMATH + 0.1
        yield from session.extend(min(session.frame_of(end), scene.frame_end))
    return results_of(scene, session.take)


def find_outcome(scene: Scene, shot: Any, wanted: str, another: bool = False) -> Work[str]:
    """Set the shot's guess, timing and seed to those of a take that ends as `wanted`, and describe it.

    With `another`, it is one that differs from the present take. Nothing changes unless one is found.
    """
    check_shot(scene, shot)
    if wanted not in WANTED_OUTCOMES:
        raise AvaError(f"'{wanted}' is not an outcome to ask for. Choose from {', '.join(WANTED_OUTCOMES)}.")
    if shot.library or (shot.override_library and shot.override_library.is_system_override):
        raise AvaError(f"'{shot.name}' is linked, so its take cannot be stored. Make a library override of it.")
    if shot not in played_shots(scene):
        raise AvaError(f"'{shot.name}' is kicked before the first frame. Move it into the frame range.")
    session, row = session_of(scene), played_shots(scene).index(shot)
    assert isinstance(session.setup.pitch, Pitch)
    arrival = float(session.setup.pitch.shots.time[row] + session.setup.pitch.shots.flight_time[row])
    if (needed := int(session.frame_of(arrival + _LEAST_AFTERMATH)) + 1) > scene.frame_end:
        raise AvaError(f"'{shot.name}' is not over by the last frame. Set the end to frame {needed} or later.")
    end = min(arrival + LONGEST_AFTERMATH + 1 / frames_per_second(scene), session.time_of(scene.frame_end))
    yield from portion(session.capture(session.frame_of(end)), 0, _CAPTURE_SHARE)
    try:
        search = find_attempt(session.setup, session.samples, row, wanted, end, another)
        attempt = yield from portion(search, _CAPTURE_SHARE, 1)
    except AvaError as error:
        raise AvaError(f"'{shot.name}': {error}") from error
    settings = shot.ava_shot
    settings.wanted, settings.guess, settings.guess_timing = wanted, attempt.guess, attempt.timing
    settings.seed, settings.in_doubt = attempt.seed, False
    return f"'{shot.name}' now ends in a {wanted.replace('_', ' ')}" + " dive" * (wanted == "wrong_way")
