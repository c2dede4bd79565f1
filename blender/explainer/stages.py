"""Sets up what the edit films: a camera for every shot, and the replay's overlays."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from ...basics.arrays import Floats, concatenate
from ...presentation.explainer.episodes import Episode
from ...presentation.explainer.marks import WAKE, Mark, marks_after, sketch_marks
from ...presentation.explainer.page import Page
from ...presentation.explainer.plan import Chapter, Stage
from ...presentation.explainer.shots import SENSOR, Shot, eye_lens, shot_of_action, shot_of_moments
from ...presentation.explainer.tracking import Track, track_of_action, track_of_moments
from ...presentation.overlays.library import Library
from ...presentation.overlays.shapes import Shapes
from ...presentation.overlays.styles import Ink, Style
from ...presentation.overlays.triangles import View
from ..data import keys
from ..data.explainers import Explainer
from ..data.marks import marked
from ..overlays import font, holder, materials, storage
from ..overlays.properties import Look, look_of
from ..overlays.views import camera_view
from ..video import cameras
from .handiwork import seal_camera
from .scenes import new_backdrop, new_stage, set_size, set_timing
from .story import Story

# In the agent's own sizes.
_NEAREST = 0.1
# A replay has few shapes, and is watched small.
_BOLDER = 1.4
_ACTION_FILLS = 0.85


@dataclass
class Stages:
    story: Story
    page: Page
    look: Look
    library: Library
    scenes: dict[Stage, Any] = field(default_factory=dict)
    views: dict[tuple[Episode, int], View] = field(default_factory=dict)  # Of each moment, by its number.
    # By stage and marker name, in order: the user's camera to cut to in place of a new one, or None.
    users_cameras: dict[tuple[str, str], list[Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, story: Story, pixels: tuple[int, int]) -> "Stages":
        look, page = look_of(story.scene), Page(pixels, any(one.billing for one in story.episodes))
        return cls(story, page, look, Library(partial(font.outline, file=look.channel.font)))

    @property
    def style(self) -> Style:
        return self.look.inks

    def drawn(self, episode: Episode, time: float, marks: Sequence[Mark]) -> Shapes:
        """In Blender units."""
        shapes = sketch_marks(episode, time, marks, self.style, self.library)
        return shapes.scaled(1 / self.story.footage[episode.take].unit, _BOLDER)

    def frame_of(self, chapter: Chapter, stage: Stage, step: int) -> int:
        """On the stage's timeline."""
        return self.story.footage[chapter.episode.take].first_key * chapter.on(stage)[0].slowing + step

    def build(self, explainer: Explainer, chapters: Sequence[Chapter]) -> None:
        panel = np.ceil(self.page.halves[1] * self.page.scale).astype(int).tolist()
        slowings = {clip.stage: clip.slowing for chapter in chapters for clip in chapter.clips}
        for kind, slowing in slowings.items():
            stage = self.scenes[kind] = explainer.stages.get(kind.value) or new_stage(explainer, kind)
            set_size(stage, (panel[0], panel[1]) if kind == Stage.EYES else self.page.pixels)
            set_timing(stage, self.story.keys, slowing)
            stage.render.fps, stage.render.fps_base = explainer.edit.render.fps, explainer.edit.render.fps_base
            stage.world = stage.world or new_backdrop()
        for chapter in chapters:
            (self._follow_play if chapter.episode.billing else self._place_cameras)(chapter)
            if chapter.on(Stage.EYES):
                self._follow_eye(chapter)
        self._draw_replays(chapters, slowings[Stage.REPLAY])
        if billed := [chapter for chapter in chapters if chapter.episode.billing]:
            self._draw_wakes(billed)

    def _place_cameras(self, chapter: Chapter) -> None:
        episode, side = chapter.episode, 2 * self.page.half.max()
        shot = shot_of_action(
            episode, np.array([-self.page.half, self.page.half]) * _ACTION_FILLS / side, self.story.obstructions
        )
        self._cut_to(Stage.ACTION, episode, chapter.clips[0].step, shot, "Action")
        for cut in chapter.cuts:
            shot = shot_of_moments(episode, cut.moments, self.page.free / side, self.story.obstructions)
            camera = self._cut_to(Stage.REPLAY, episode, cut.frame, shot, episode.moments[cut.moments[0]].chip)
            self.views |= {(episode, number): camera_view(self.scenes[Stage.REPLAY], camera) for number in cut.moments}

    def _follow_play(self, chapter: Chapter) -> None:
        episode, window, replay = chapter.episode, self.page.free / (2 * self.page.half.max()), chapter.on(Stage.REPLAY)
        fps, slowing, frames = episode.take.fps, replay[0].slowing, chapter.clips[0].steps
        # No caption lies over the action.
        whole = np.array([_ACTION_FILLS * -self.page.half / (2 * self.page.half.max()), window[1]])
        track = track_of_action(episode, np.array(frames) / fps, whole, self.story.obstructions)
        self._cut_to(Stage.ACTION, episode, frames[0], track.shot, "Action", track)
        ends = [cut.frame * slowing for cut in chapter.cuts[1:]] + [replay[-1].step + 1]
        freezes = [clip for clip in replay if clip.is_frozen]
        for cut, end in zip(chapter.cuts, ends, strict=True):
            steps = range(cut.frame * slowing, max(end, cut.frame * slowing + 1))
            marked_places = [self._places_marked(chapter, step) for step in steps]
            times = np.array(steps) / slowing / fps
            track = track_of_moments(episode, cut.moments, times, marked_places, window, self.story.obstructions)
            camera = self._cut_to(
                Stage.REPLAY, episode, cut.frame, track.shot, episode.moments[cut.moments[0]].chip, track
            )
            for number in cut.moments:
                self._pose(camera, self.story.key_at(episode, chapter.time_of(freezes[number])))
                self.views[episode, number] = camera_view(self.scenes[Stage.REPLAY], camera)

    def _places_marked(self, chapter: Chapter, step: int) -> Floats:
        """(n, 3) In metres. The true path leads back to where the ball has been, and may leave the picture."""
        shapes = self._drawn_at(chapter, step)
        return shapes.origin[shapes.ink != Ink.CELL] * self.story.footage[chapter.episode.take].unit

    def _drawn_at(self, chapter: Chapter, step: int) -> Shapes:
        episode, clips = chapter.episode, chapter.on(Stage.REPLAY)
        reached = sum(clip.is_frozen and clip.step <= step for clip in clips)
        return self.drawn(episode, step / clips[0].slowing / episode.take.fps, marks_after(episode, reached))

    def _pose(self, camera: Any, key: float) -> None:
        """As its keys have it, without a change of frame."""
        for owner in (camera, camera.data):
            action = owner.animation_data and owner.animation_data.action
            for curve in keys.curves_of(action, keys.slot_of(owner.animation_data)) if action else ():
                if curve.data_path == "lens":
                    owner.lens = curve.evaluate(key)
                elif curve.data_path in ("location", "rotation_euler"):
                    getattr(owner, curve.data_path)[curve.array_index] = curve.evaluate(key)
        camera.matrix_world = camera.matrix_basis

    def _cut_to(
        self, stage: Stage, episode: Episode, frame: int, shot: Shot, name: str, track: Track | None = None
    ) -> Any:
        scene, footage = self.scenes[stage], self.story.footage[episode.take]
        theirs = self.users_cameras.get((stage.value, name))
        if (camera := theirs.pop(0) if theirs else None) is None:
            nearest = max(_NEAREST, shot.cut_away / episode.take.facts.size[episode.agent])
            camera = self._add_camera(scene, episode, shot.lens, nearest, name)
            cameras.put(camera, shot.position / footage.unit, shot.rotation)
            if track:
                frames = np.array([footage.key_at(time) for time in track.times.tolist()])
                _key_placings(
                    camera, frames, [(shot.position / footage.unit, one) for one in track.rotations], ["rotation_euler"]
                )
                _key(camera.data, [keys.Curve("lens", 0, frames, track.lenses)])
            seal_camera(camera)
        scene.camera = scene.camera or camera
        scene.timeline_markers.new(name, frame=footage.first_key + frame).camera = camera
        return camera

    def _add_camera(self, scene: Any, episode: Episode, lens: float, nearest: float, name: str) -> Any:
        size = episode.take.facts.size[episode.agent]
        camera = cameras.new_camera(lens, nearest * size, self.story.footage[episode.take].unit)
        camera.name, camera.data.sensor_width = f"AVA {name} Camera", SENSOR
        scene.collection.objects.link(camera)
        return camera

    def _follow_eye(self, chapter: Chapter) -> None:
        episode, footage = chapter.episode, self.story.footage[chapter.episode.take]
        camera = self._add_camera(
            self.scenes[Stage.EYES], episode, eye_lens(episode, chapter.time_of(chapter.clips[-1])), cameras.FACE, "Eye"
        )
        self.scenes[Stage.EYES].camera = camera
        shown = chapter.clips[0].steps
        placings = [cameras.eye_at(footage, episode.agent, frame / episode.take.fps) for frame in shown]
        _key_placings(camera, footage.first_key + np.array(shown, float), placings, ["location", "rotation_euler"])

    def _draw_replays(self, chapters: Sequence[Chapter], slowing: int) -> None:
        """Also the steps that a cut leaves out, so that a strip can be lengthened."""
        drawn = {}
        for chapter in chapters:
            clips = chapter.on(Stage.REPLAY)
            for step in range(clips[0].step, clips[-1].step + 1):
                drawn[self.frame_of(chapter, Stage.REPLAY, step)] = self._drawn_at(chapter, step)
        self._show(Stage.REPLAY, drawn, slowing)

    def _draw_wakes(self, chapters: Sequence[Chapter]) -> None:
        drawn = {
            self.frame_of(one, Stage.ACTION, step): self.drawn(one.episode, step / one.episode.take.fps, [WAKE])
            for one in chapters
            for step in one.clips[0].steps
        }
        self._show(Stage.ACTION, drawn, 1)

    def _show(self, kind: Stage, drawn: dict[int, Shapes], slowing: int) -> None:
        """By the frames of that stage."""
        stage, obj = self.scenes[kind], holder.new_fixed_holder(slowing)
        obj.name = f"AVA {kind.value} Overlays"
        stage.collection.objects.link(obj)
        frames = np.repeat(list(drawn), [len(shapes.ink) for shapes in drawn.values()])
        storage.write(obj.data, storage.Reel(concatenate(list(drawn.values())), frames, self.library.atlas))
        materials.tint(stage, obj.data)


def _key_placings(camera: Any, frames: Floats, placings: Sequence[tuple[Floats, Floats]], paths: Sequence[str]) -> None:
    """Each placing is a position and a rotation."""
    rows = []
    for placing in placings:
        previous = camera.rotation_euler.copy()
        cameras.put(camera, *placing)
        camera.rotation_euler.make_compatible(previous)
        rows.append([getattr(camera, path)[:] for path in paths])
    values = np.array(rows)
    _key(
        camera,
        [keys.Curve(path, axis, frames, values[:, row, axis]) for row, path in enumerate(paths) for axis in range(3)],
    )


def _key(owner: Any, curves: Sequence[keys.Curve]) -> None:
    keys.assign_action(owner, marked(keys.write_curves(owner, owner.name, curves)))
