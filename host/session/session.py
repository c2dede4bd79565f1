"""A scene's take while Blender runs. Nothing here is saved: it is rebuilt from the scene and its properties."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ...basics.clock import TICKS_PER_SECOND
from ...basics.errors import AvaError
from ...basics.progress import Work, finish, portion
from ...simulation import limits
from ...simulation.scene_setup import SceneSetup, Stimuli
from ...simulation.take.take import Take
from .. import football
from ..capture.capture import Capture
from ..capture.sounds import speaker_settings
from ..capture.timeline import frame_kept
from ..data import edits
from ..data.profiles import read_profile
from ..data.units import frames_per_second, metres_per_unit
from .validate import validate_scene

# Share of a cold run that capturing takes, for progress.
_CAPTURE_SHARE = 0.25

_sessions: dict[int, "Session"] = {}


class Session:
    take: Take
    setup: SceneSetup
    on_show: float | None  # The frame at which the rigs are posed.

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.agents, self.stimuli = validate_scene(scene)
        self.unit, self._fps, self._start = metres_per_unit(scene), frames_per_second(scene), scene.frame_start
        self._capture = Capture(scene, self.agents, self.stimuli)
        self.samples, self.rigs, self.balls = self._capture.samples, self._capture.rigs, self._capture.balls
        self.layer, self.problems = self._capture.layer, self._capture.sounds.problems
        self.focused = self._capture.focused
        edits.accept_members(scene)
        self._structure, self._settings = _structure_of(scene), -1

    @property
    def is_captured(self) -> bool:
        """The samples are still true to the scene."""
        return self._structure == _structure_of(self.scene)

    @property
    def is_current(self) -> bool:
        """So is the take."""
        return self._settings == edits.log.settings and self.is_captured

    def time_of(self, frame: float) -> float:
        """The first and last poses hold outside the frame range, with a frame to spare for motion blur."""
        scene = self.scene
        last = max(scene.frame_end, scene.frame_preview_end if scene.use_preview_range else 0) + 1
        return max(min(frame, last) - self._start, 0) / self._fps

    def frame_of(self, time: float) -> float:
        return self._start + time * self._fps

    def covers(self, frame: float) -> bool:
        return self.take.covers(self.time_of(frame))

    def restart(self) -> None:
        """Begin a new take with the present settings."""
        finish(self._record(1))
        self.setup = _setup(self.scene, self.agents, self.stimuli, self._capture)
        self.take = Take(self.setup, self.samples)
        self._settings, self.on_show = edits.log.settings, None

    def capture(self, frame: float, ahead: int = 0) -> Work[None]:
        """Capture what the take needs to reach `frame`, and if that is anything, up to `ahead` frames more."""
        time = self.time_of(frame)
        frames = self.take.frames_needed(time)
        if frames > len(self.samples):
            limits.check_take(*self.setup.shape, frames, round(time * TICKS_PER_SECOND))
            yield from self._record(self.take.frames_needed(self.time_of(frame + ahead)))

    def extend(self, frame: float, ahead: int = 0) -> Work[None]:
        """Make the take reach `frame`."""
        yield from portion(self.capture(frame, ahead), 0, _CAPTURE_SHARE)
        start, end = self.take.simulation.time, self.time_of(frame)
        while not self.take.covers(end):
            time = min(self.take.simulation.time + 1 / self._fps, end)
            try:
                self.take.extend(time)
            except BaseException:
                # A tick that was cut short cannot be continued.
                self._settings = -1
                raise
            yield _CAPTURE_SHARE + (1 - _CAPTURE_SHARE) * max(time - start, 0) / max(end - start, 1 / self._fps)

    def show(self, frame: float) -> None:
        """Pose the live rigs and balls for the evaluation that follows."""
        time = self.time_of(frame)
        self.rigs.show(self.take.pose_at(time), self.samples(time).base, self.take.gaze_at(time))
        self.balls.show(self.take, time)
        self.on_show = frame

    def _record(self, frames: int) -> Work[None]:
        if frames > len(self.samples):
            self.on_show = None
            with frame_kept(self.scene, evaluate=not edits.log.ignoring):
                yield from self._capture.record(frames)


def peek(scene: Scene) -> Session | None:
    """The scene's session if it is up to date. This never computes."""
    session = _sessions.get(scene.session_uid)
    if session is None:
        return None
    edits.note_pending(scene)
    return session if session.is_current else None


def session_of(scene: Scene) -> Session:
    """The scene's session, brought up to date. Its take may hold only the first frame."""
    edits.note_pending(scene)
    session = _sessions.get(scene.session_uid)
    if session is None or not session.is_current:
        with frame_kept(scene, evaluate=not edits.log.ignoring):
            if session is None or not session.is_captured:
                drop(scene)
                session = _sessions[scene.session_uid] = Session(scene)
            session.restart()
    return session


def drop(scene: Scene) -> None:
    _sessions.pop(scene.session_uid, None)


def drop_all() -> None:
    _sessions.clear()


def _structure_of(scene: Scene) -> tuple[object, ...]:
    physics = scene.use_gravity, scene.gravity[:], scene.render.frame_map_old, scene.render.frame_map_new
    return (
        edits.log.structure,
        scene.frame_start,
        frames_per_second(scene),
        metres_per_unit(scene),
        physics,
        speaker_settings(),
    )


def _setup(scene: Scene, agents: Sequence[Any], stimuli: Sequence[Object], capture: Capture) -> SceneSetup:
    profiles = []
    for agent in agents:
        try:
            profiles.append(read_profile(agent))
        except AvaError as error:
            raise AvaError(f"'{agent.name}': {error}") from error
    marks = [obj.ava_stimulus for obj in stimuli]  # type: ignore[attr-defined]
    listed = Stimuli(
        np.array([mark.identity for mark in marks]),
        np.array([mark.group for mark in marks]),
        np.array([mark.priority for mark in marks]),
        capture.owner,
        capture.sounds.fall_off(scene),
        np.array([football.takes_over(obj) for obj in stimuli], bool),
        capture.rounded,
    )
    identity = np.array([agent.ava.identity for agent in agents])
    pitch = football.pitch_of(scene, agents, stimuli)
    rigs, perceived = capture.rigs, listed if marks else Stimuli.plain(1)
    return SceneSetup(rigs.body, profiles, identity, perceived, pitch, theirs=rigs.theirs, lively=rigs.lively)
