"""A scene's take while Blender runs. Nothing here is saved: it is rebuilt from the scene and its properties."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from bpy.types import Object, Scene, ViewLayer

from ...basics.clock import TICKS_PER_SECOND
from ...basics.equality import Equality
from ...basics.errors import AvaError
from ...basics.progress import Work, finish, portion
from ...simulation import limits
from ...simulation.scene_setup import SceneSetup, Stimuli
from ...simulation.take.take import FIRST_READ, Take
from ..capture.capture import Capture
from ..capture.inputs import watch_over
from ..capture.scenery import Shapes
from ..capture.timeline import frame_kept, go_to_key, last_cached_key
from ..data import edits, other_add_ons
from ..data.clock import SceneClock
from ..data.games import game
from ..data.members import is_directed, takes_over
from ..data.profiles import read_profile
from ..data.units import metres_per_unit
from ..direction.clip_sets import read_clips
from ..direction.reading import marks_of, read_beat_clips, read_beats, read_reactions
from ..direction.routes import read_routes
from ..rig.layer_batch import Clipping
from .validate import validate_scene

# Share of a cold run that capturing takes, for progress.
_CAPTURE_SHARE = 0.25


@dataclass(frozen=True)
class Earlier:
    """What a session hands on to the next. It holds no Blender data, so it outlives an edit and an undo."""

    take: Take
    shapes: Shapes
    is_unchanged: bool = False  # The scene is known to be as it was captured.


class Session:
    take: Take
    setup: SceneSetup

    def __init__(self, scene: Scene, earlier: Earlier | None) -> None:
        self.scene, self._earlier = scene, earlier
        self.agents, self.stimuli = validate_scene(scene)
        self.agent_uids = {agent.session_uid for agent in self.agents}
        self.unit, self.clock = metres_per_unit(scene), SceneClock.of(scene)
        self.last_cached_key = last_cached_key(scene)
        samples = earlier.take.samples if earlier and earlier.is_unchanged else None
        self._marks = marks_of(scene, self.agents)
        self._capture = Capture(
            scene, self.agents, self.stimuli, self._marks, earlier.shapes if earlier else {}, samples
        )
        self.samples, self.rigs, self.balls = self._capture.samples, self._capture.rigs, self._capture.balls
        self._reactions = read_reactions(scene, self.rigs, self.stimuli)
        self._clips, self._beat_clips = read_clips(scene, self.rigs), read_beat_clips(scene, self.rigs)
        self.problems = self._capture.sounds.problems
        self.focused, self.readers = self._capture.focused, self._capture.readers
        self._watch = edits.begin_watch(scene, watch_over(scene))
        self.on_show: float | None = None  # The frame at which the rigs are posed.
        # The counts of changed settings at which the set-up and the take were made.
        self._setup_as_of = self._take_as_of = -1
        self._alike = 0  # How many frames have been found to be as in the earlier take.
        self._equality = Equality()

    @property
    def layer(self) -> ViewLayer:
        return self._capture.layer

    @property
    def is_captured(self) -> bool:
        """The samples are still true to the scene."""
        # What a frame handler deletes is never seen as an edit.
        held = self._held_objects() if other_add_ons.have_frame_handlers() else ()
        return edits.watch_of(self.scene) is self._watch and all(map(other_add_ons.is_alive, held))

    @property
    def is_current(self) -> bool:
        """So is the take."""
        return self._take_as_of == edits.revision().settings and not self.take.is_cut_short and self.is_captured

    @property
    def last_frame(self) -> int:
        """The poses hold outside the frame range, with a frame to spare for motion blur."""
        scene = self.scene
        return max(scene.frame_end, scene.frame_preview_end if scene.use_preview_range else 0) + 1

    @property
    def ready_frame(self) -> float:
        """How far the take has come."""
        return self.frame_of(self.take.simulation.time)

    @property
    def next_frame(self) -> int:
        return round(self.ready_frame) + 1

    def time_of(self, frame: float) -> float:
        """Of a frame of the timeline."""
        return max(self.clock.time_of(min(frame, self.last_frame)), 0)

    def frame_of(self, time: float) -> float:
        return self.clock.frame_at(time)

    def covers(self, frame: float) -> bool:
        return self.take.covers(self.time_of(frame))

    def needs_capture(self, frame: float) -> bool:
        return self.take.frames_needed(self.time_of(frame)) > len(self.samples)

    def handed_on(self, is_unchanged: bool = False) -> Earlier | None:
        if self._take_as_of < 0:
            return self._earlier and Earlier(self._earlier.take, self._earlier.shapes)
        return Earlier(self.take, self._capture.first_shapes, is_unchanged)

    def catch_up(self) -> Work[None]:
        """Make the take that of the present settings. It keeps as much of the take before as they leave unchanged.

        Work that is cancelled goes on from where it stopped. The caller sets the scene's frame back.
        """
        if self._setup_as_of != edits.revision().settings:
            self._set_up()
            yield 0.0
        if self._take_as_of >= 0:
            self.take = self.take.resumed(self.setup, self.samples, len(self.samples))
        elif self._earlier:
            yield from self._compare(self._earlier.take)
            self.take = self._earlier.take.resumed(self.setup, self.samples, self._alike)
        else:
            self.take = Take(self.setup, self.samples)
        self._take_as_of, self.on_show = self._setup_as_of, None
        self._earlier, self._equality = None, Equality()

    def capture(self, frame: float, ahead: int = 0) -> Work[None]:
        """Capture what the take needs to reach `frame`, and if that is anything, up to `ahead` frames more."""
        # Playback goes ahead, and covers the scene's physics at once, so as never to interrupt it.
        least = max(frame, self.clock.frame_of_key(self.last_cached_key)) if ahead else frame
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
            self.take.extend(time)
            yield _CAPTURE_SHARE + (1 - _CAPTURE_SHARE) * max(time - start, 0) / max(end - start, 1 / self.clock.fps)

    def extend_over_captured(self, frame: float) -> Work[None]:
        """Toward `frame`, as far as needs no capture."""
        while not (self.covers(frame) or self.needs_capture(self.next_frame)):
            yield from self.extend(self.next_frame)

    def show(self, frame: float) -> None:
        """Pose the live rigs and balls for the evaluation that follows."""
        time = self.time_of(frame)
        with other_add_ons.deletions_refused():
            take, own = self.take, self.samples(time)
            clipping = Clipping(take.layers_at(time), time, self.samples)
            self.rigs.show(take.pose_at(time), own.base, take.gaze_at(time), take.roots_at(time), clipping)
            self.balls.show(self.take, time)
        self.on_show = frame

    def _set_up(self) -> None:
        if not self._capture.frames_read:
            # Samples that were handed on need only the first frame to be read again.
            finish(self._capture.record(1 if len(self.samples) else self.samples.frames_needed(FIRST_READ)))
        # Goals, shots, balls and keepers may be animated, and are read as they stand at the start.
        go_to_key(self.scene, self.clock.first_key)
        self.balls.measure()
        beats = read_beats(self.scene, self.agents, self._marks, self.samples[0], self._beat_clips)
        setup = replace(_setup(self.scene, self.agents, self.stimuli, self._capture), beats=beats)
        setup = game().set_up(setup, self.scene, self.agents, self.stimuli)
        beats = tuple(sorted(setup.beats, key=lambda beat: beat.time))
        routes = read_routes(self.scene, self.agents, self._marks, self.samples[0])
        self.setup = replace(setup, beats=beats, reactions=self._reactions, routes=routes, clips=self._clips)
        self._setup_as_of = edits.revision().settings

    def _compare(self, earlier: Take) -> Work[None]:
        """Capture for as long as the frames are as they were, and can be of use."""
        if earlier.samples is self.samples:
            self._alike = len(self.samples)
            return
        useful = min(self.setup.first_change(earlier.setup), earlier.simulation.time, self.time_of(self.last_frame))
        frames = min(earlier.frames_needed(max(useful, 0.0)), len(earlier.samples))
        if earlier.samples.fps != self.samples.fps or not self._has_stayed_alike(earlier):
            return
        with closing(self._record(frames)) as recording:
            for done in recording:
                if not self._has_stayed_alike(earlier):
                    return
                yield done

    def _has_stayed_alike(self, earlier: Take) -> bool:
        for frame in range(self._alike, min(len(self.samples), len(earlier.samples))):
            if not self._equality.alike(self.samples[frame], earlier.samples[frame]):
                return False
            self._alike += 1
        return True

    def _record(self, frames: int) -> Work[None]:
        if frames > len(self.samples):
            self.on_show = None
            with frame_kept(self.scene, evaluate=not edits.is_ignoring()):
                yield from self._capture.record(frames)

    def _held_objects(self) -> list[Object]:
        helpers = [helper for helpers in self.rigs.helpers_by_row.values() for helper in helpers.values()]
        return [*self.agents, *self.stimuli, *self._marks, *helpers, *self._capture.sounds.speakers]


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
        np.array([takes_over(obj) for obj in stimuli], bool),
        capture.rounded,
        np.array([obj.name for obj in stimuli]),
        capture.has_face,
        meshes=capture.meshes,
    )
    identity = np.array([agent.ava.identity for agent in agents])
    names = np.array([agent.name for agent in agents])
    rigs, perceived = capture.rigs, listed if marks else Stimuli.plain(1)
    return SceneSetup(
        rigs.body,
        profiles,
        identity,
        perceived,
        theirs=rigs.theirs,
        timed=rigs.timed,
        lively=rigs.lively,
        names=names,
        directed=np.array(list(map(is_directed, agents))),
    )
