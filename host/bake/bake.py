"""The bake: live playback, written down as plain keys."""

import math
from typing import Any

from bpy.types import Scene

from ...basics.clock import TICKS_PER_SECOND
from ...basics.errors import AvaError
from ...basics.progress import Work, portion
from ...simulation import limits
from .. import football, overlays, rig
from ..capture.timeline import frame_kept
from ..data import edits, keys
from ..data.members import agents_in, stimuli_in, stored
from ..data.migration import upgrade
from ..data.units import frames_per_second
from ..session import handlers
from ..session.session import Session, drop, session_of
from . import recolouring
from .recorder import BakeRecorder

# The fraction done when the take is complete, and when the rigs have been sampled.
_SIMULATED, _SAMPLED = 0.65, 0.9


def poll_reason(scene: Scene) -> str | None:
    """Why the scene cannot be baked."""
    agents: list[Any] = agents_in(scene)
    if not agents:
        return "The scene has no agent. Select an armature and click Make Agent."
    if not stimuli_in(scene) and not any(agent.ava.look_at for agent in agents):
        return "The scene has no stimulus, so there is nothing to perceive. Select an object and click Add Stimulus."
    if scene.frame_end <= scene.frame_start:
        return f"The frame range, {scene.frame_start} to {scene.frame_end}, is empty. Set the end after the start."
    return None


def bake(scene: Scene) -> Work[str]:
    """Bake every agent over the frame range, and return a summary. Until the last step nothing is changed for good."""
    if reason := poll_reason(scene):
        raise AvaError(reason)
    frames, agents = range(scene.frame_start, scene.frame_end + 1), agents_in(scene)
    ticks = round(len(frames) / frames_per_second(scene) * TICKS_PER_SECOND)
    limits.check_take(len(agents), len(stimuli_in(scene)), len(frames), ticks)
    for agent in agents:
        keys.check_tracks_play(agent)
    # Some edits, to a sound file or a driver's namespace, cannot be noticed, so a bake trusts no earlier capture.
    drop(scene)
    with frame_kept(scene):
        session = session_of(scene)
        if session.problems:
            raise AvaError(session.problems[0])
        yield from portion(session.extend(frames[-1]), 0, _SIMULATED)
        recorder = BakeRecorder(session.rigs)
        yield from portion(_sample(session, recorder, frames), _SIMULATED, _SAMPLED)
        drawings = yield from portion(overlays.prepare_bake(session, frames), _SAMPLED, 1)
        settings = stored(scene, "ava")
        recorder.commit(math.degrees(settings.key_tolerance) if settings else 0.0)
        session.balls.commit()
        recolouring.commit(session)
        overlays.commit_bake(scene, drawings)
        handlers.forget_liveness()
        handlers.clear_error(scene)
    edits.accept_members(scene)
    return f"Baked {len(agents)} agent{'s' * (len(agents) > 1)} over frames {frames[0]} to {frames[-1]}"


def go_live(scene: Scene) -> None:
    """Remove the bakes, so that the agents answer to the scene again."""
    agents = agents_in(scene)
    upgrade([scene, *agents])
    with edits.ignored():
        rig.go_live(scene, agents)
        football.go_live(scene)
        overlays.go_live(scene)
    edits.log.structure += 1


def _sample(session: Session, recorder: BakeRecorder, frames: range) -> Work[None]:
    scene = session.scene
    layer: Any = session.layer
    with recorder.live(), session.balls.live(), session.focused(len(frames)):
        for done, frame in enumerate(frames):
            session.show(frame)
            scene.frame_set(frame)
            recorder.sample(frame, layer.depsgraph)
            session.balls.sample(frame, layer.depsgraph)
            session.on_show = None
            yield done / len(frames)
