"""Sets up what the edit films: a camera for every shot, and the replay's overlays."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...basics.arrays import Floats, concatenate
from ...presentation.explainer.episodes import Episode
from ...presentation.explainer.marks import Mark, marks_after, sketch_marks
from ...presentation.explainer.page import Page
from ...presentation.explainer.plan import Chapter, Stage
from ...presentation.explainer.shots import SENSOR, Shot, eye_lens, shot_of_action, shot_of_moments
from ...presentation.overlays.library import Library
from ...presentation.overlays.shapes import Shapes
from ...presentation.overlays.styles import STYLES, Style
from ...presentation.overlays.triangles import View
from ..data import keys
from ..data.explainers import Explainer
from ..data.marks import marked
from ..overlays import font, holder, materials, storage
from ..overlays.properties import look_of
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
    scenes: dict[Stage, Any] = field(default_factory=dict)
    views: dict[tuple[Episode, int], View] = field(default_factory=dict)  # Of each moment, by its number.
    # By stage and marker name, in order: the user's camera to cut to in place of a new one, or None.
    users_cameras: dict[tuple[str, str], list[Any]] = field(default_factory=dict)
    library: Library = field(default_factory=lambda: Library(font.outline))

    @property
    def style(self) -> Style:
        return STYLES[look_of(self.story.scene).style]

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
            self._place_cameras(chapter)
            if chapter.on(Stage.EYES):
                self._follow_eye(chapter)
        self._draw_replays(chapters, slowings[Stage.REPLAY])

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

    def _cut_to(self, stage: Stage, episode: Episode, frame: int, shot: Shot, name: str) -> Any:
        scene, footage = self.scenes[stage], self.story.footage[episode.take]
        theirs = self.users_cameras.get((stage.value, name))
        if (camera := theirs.pop(0) if theirs else None) is None:
            nearest = max(_NEAREST, shot.cut_away / episode.take.facts.size[episode.agent])
            camera = self._add_camera(scene, episode, shot.lens, nearest, name)
            cameras.put(camera, shot.position / footage.unit, shot.rotation)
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
        shown, placings = chapter.clips[0].steps, list[Floats]()
        for frame in shown:
            previous = camera.rotation_euler.copy()
            cameras.put(camera, *cameras.eye_at(footage, episode.agent, frame / episode.take.fps))
            camera.rotation_euler.make_compatible(previous)
            placings.append(np.array([camera.location, camera.rotation_euler]))
        frames, values = footage.first_key + np.array(shown, float), np.array(placings)
        curves = [
            keys.Curve(path, axis, frames, values[:, row, axis])
            for row, path in enumerate(("location", "rotation_euler"))
            for axis in range(3)
        ]
        keys.assign_action(camera, marked(keys.write_curves(camera, camera.name, curves)))

    def _draw_replays(self, chapters: Sequence[Chapter], slowing: int) -> None:
        """Also the steps that a cut leaves out, so that a strip can be lengthened."""
        stage, parts, frames = self.scenes[Stage.REPLAY], [], []
        for chapter in chapters:
            episode, clips = chapter.episode, chapter.on(Stage.REPLAY)
            for step in range(clips[0].step, clips[-1].step + 1):
                reached = sum(clip.is_frozen and clip.step <= step for clip in clips)
                parts.append(self.drawn(episode, step / slowing / episode.take.fps, marks_after(episode, reached)))
                frames.append(np.full(len(parts[-1].ink), self.frame_of(chapter, Stage.REPLAY, step)))
        obj = holder.new_fixed_holder(slowing)
        obj.name = "AVA Replay Overlays"
        stage.collection.objects.link(obj)
        storage.write(obj.data, storage.Reel(concatenate(parts), np.concatenate(frames), self.library.atlas))
        materials.tint(stage, obj.data)
