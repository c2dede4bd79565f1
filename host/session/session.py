"""A scene's take while Blender runs. Nothing here is saved: it is rebuilt from the scene and its properties."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Object, Scene, ViewLayer

from ...basics.clock import TICKS_PER_SECOND
from ...basics.errors import AvaError
from ...basics.progress import Work, finish, portion
from ...simulation import limits
from ...simulation.scene_setup import SceneSetup, Stimuli
from ...simulation.take.take import Take
from .. import football
from ..capture.capture import Capture
from ..capture.sizes import may_change_size
from ..capture.sounds import speaker_settings
from ..capture.timeline import frame_kept, go_to_key, last_cached_key
from ..data import edits, other_add_ons
from ..data.clock import SceneClock
from ..data.members import background_scenes
from ..data.profiles import read_profile
from ..data.units import metres_per_unit
from .validate import validate_scene

# Share of a cold run that capturing takes, for progress.
_CAPTURE_SHARE = 0.25


class Session:
    take: Take
    setup: SceneSetup
    on_show: float | None  # The frame at which the rigs are posed.

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.agents, self.stimuli = validate_scene(scene)
        self.unit, self.clock = metres_per_unit(scene), SceneClock.of(scene)
        self._capture = Capture(scene, self.agents, self.stimuli)
        self.samples, self.rigs, self.balls = self._capture.samples, self._capture.rigs, self._capture.balls
        self.problems = self._capture.sounds.problems
        self.focused = self._capture.focused
        edits.accept_members(scene)
        self._last_cached_key = last_cached_key(scene)
        self._is_sized_by_range = any(map(may_change_size, self.agents))
        self._structure = self._present_structure()
        self._settings = -1

    @property
    def layer(self) -> ViewLayer:
        return self._capture.layer

    @property
    def is_captured(self) -> bool:
        """The samples are still true to the scene."""
        # What a frame handler deletes is never seen as an edit.
        held = self._held_objects() if other_add_ons.have_frame_handlers() else ()
        return self._structure == self._present_structure() and all(map(other_add_ons.is_alive, held))

    @property
    def is_current(self) -> bool:
        """So is the take."""
        return self._settings == edits.log.settings and self.is_captured

    def time_of(self, frame: float) -> float:
        """Of a frame of the timeline. The poses hold outside the frame range, with a frame to spare for motion blur."""
        scene = self.scene
        last = max(scene.frame_end, scene.frame_preview_end if scene.use_preview_range else 0) + 1
        return max(self.clock.time_of(min(frame, last)), 0)

    def frame_of(self, time: float) -> float:
        return self.clock.frame_at(time)

    def covers(self, frame: float) -> bool:
        return self.take.covers(self.time_of(frame))

    def restart(self) -> None:
        """Begin a new take with the present settings."""
        finish(self._record(1))
        # Goals, shots, balls and keepers may be animated, and are read as they stand at the start.
        go_to_key(self.scene, self.clock.first_key)
        self.balls.measure()
        self.setup = _setup(self.scene, self.agents, self.stimuli, self._capture)
        self.take = Take(self.setup, self.samples)
        self._settings, self.on_show = edits.log.settings, None

    def capture(self, frame: float, ahead: int = 0) -> Work[None]:
        """Capture what the take needs to reach `frame`, and if that is anything, up to `ahead` frames more."""
        # Playback goes ahead, and covers the scene's physics at once, so as never to interrupt it.
        least = max(frame, self.clock.frame_of_key(self._last_cached_key)) if ahead else frame
        time = self.time_of(least)
        frames = self.take.frames_needed(time)
        if frames > len(self.samples):
            limits.check_take(*self.setup.shape, frames, round(time * TICKS_PER_SECOND))
            yield from self._record(self.take.frames_needed(self.time_of(max(least, frame + ahead))))

    def extend(self, frame: float, ahead: int = 0) -> Work[None]:
        """Make the take reach `frame`."""
        yield from portion(self.capture(frame, ahead), 0, _CAPTURE_SHARE)
        start, end = self.take.simulation.time, self.time_of(frame)
        while not self.take.covers(end):
            time = min(self.take.simulation.time + 1 / self.clock.fps, end)
            try:
                self.take.extend(time)
            except BaseException:
                # A tick that was cut short cannot be continued.
                self._settings = -1
                raise
            yield _CAPTURE_SHARE + (1 - _CAPTURE_SHARE) * max(time - start, 0) / max(end - start, 1 / self.clock.fps)

    def show(self, frame: float) -> None:
        """Pose the live rigs and balls for the evaluation that follows."""
        time = self.time_of(frame)
        with other_add_ons.deletions_refused():
            self.rigs.show(self.take.pose_at(time), self.samples(time).base, self.take.gaze_at(time))
            self.balls.show(self.take, time)
        self.on_show = frame

    def _record(self, frames: int) -> Work[None]:
        if frames > len(self.samples):
            self.on_show = None
            with frame_kept(self.scene, evaluate=not edits.log.ignoring):
                yield from self._capture.record(frames)

    def _held_objects(self) -> list[Object]:
        helpers = [helper for helpers in self.rigs.helpers_by_row.values() for helper in helpers.values()]
        return [*self.agents, *self.stimuli, *helpers, *self._capture.sounds.speakers]

    def _present_structure(self) -> object:
        """What the samples depend on: the count of edits, and all that Blender changes without announcing one."""
        scene = self.scene
        scenes = (scene, *background_scenes(scene))
        return (
            edits.log.structure,
            SceneClock.of(scene),
            scene.frame_end if self._is_sized_by_range else None,
            metres_per_unit(scene),
            (scene.use_gravity, scene.gravity[:]),
            [(one.session_uid, layer.name, layer.use) for one in scenes for layer in one.view_layers],
            speaker_settings(),
        )


@dataclass
class SceneState:
    """All that is remembered of a scene while Blender runs. Loading and undo forget it."""

    session: Session | None = None  # It may be out of date.
    error: str | None = None  # What stopped the last frame.
    is_live: bool = False  # Some agent is unbaked.
    is_live_as_of: int | None = None  # The count of edits at which that was found.


_states: dict[int, SceneState] = {}


def state_of(scene: Scene) -> SceneState:
    if scene.session_uid not in _states:
        _states[scene.session_uid] = SceneState()
    return _states[scene.session_uid]


def peek(scene: Scene) -> Session | None:
    """The scene's session if it is up to date. This never computes."""
    session = state_of(scene).session
    if session is None:
        return None
    edits.note_pending(scene)
    return session if session.is_current else None


def session_of(scene: Scene) -> Session:
    """The scene's session, brought up to date. Its take may hold only the first frame."""
    edits.note_pending(scene)
    session = state_of(scene).session
    if session is None or not session.is_current:
        with frame_kept(scene, evaluate=not edits.log.ignoring):
            if session is None or not session.is_captured:
                drop(scene)
                session = state_of(scene).session = Session(scene)
            session.restart()
    return session


def drop(scene: Scene) -> None:
    state_of(scene).session = None


def forget_all() -> None:
    _states.clear()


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
        np.array([obj.name for obj in stimuli]),
    )
    identity = np.array([agent.ava.identity for agent in agents])
    names = np.array([agent.name for agent in agents])
    pitch = football.pitch_of(scene, agents, stimuli)
    rigs, perceived = capture.rigs, listed if marks else Stimuli.plain(1)
    return SceneSetup(
        rigs.body, profiles, identity, perceived, pitch, theirs=rigs.theirs, lively=rigs.lively, names=names
    )
