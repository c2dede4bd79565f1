"""Makes the edit: an ordinary scene whose sequencer holds the explainer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.progress import Work, portion
from ...presentation.explainer.page import Page
from ...presentation.explainer.plan import Chapter, Stage, plan
from ..data.explainers import Explainer
from ..data.marks import marked
from ..data.sequencer import new_scene_strip, strips_of
from ..data.transaction import Transaction
from ..overlays import font
from ..video.changes import Changes
from ..video.delivery import size_of
from ..video.options import VideoOptions, check_whole
from . import handiwork, ownership, scenes
from .eyes import add_eyes
from .following import fill_caches, follow
from .lettering import Pen, frames_spanned, letter_chapter
from .sound import add_knocks, follow_sound
from .stages import Stages
from .story import story_of

SLOWEST = 16
# The fraction done when the story is known.
_TOLD_BY = 0.8


@dataclass(frozen=True)
class ExplainerOptions:
    """As those of a video."""

    engine: str | None = None
    size: tuple[int, int] | None = None
    samples: int | None = None
    frames: tuple[int, int] | None = None
    slow: int | None = None  # Of the replays. None suits it to what happens.

    def checked(self) -> VideoOptions:
        check_whole("slow", self.slow, may_be_none=True)
        if self.slow is not None and not 1 <= self.slow <= SLOWEST:
            raise AvaError(f"A replay cannot be slowed by {self.slow}. Give a whole number from 1 to {SLOWEST}.")
        options = VideoOptions(self.engine, self.size, self.samples, self.frames)
        options.check()
        return options


def make_edit(scene: Scene, options: ExplainerOptions) -> Work[Any]:
    """Returns the new scene. A failure or a cancellation leaves nothing behind."""
    if existing := scenes.edit_of(scene):
        raise AvaError(f"There is an explainer already, in the scene '{existing.name}'. Remove it to make a new one.")
    frames = options.checked().frames_in(scene)
    width, height = (side + side % 2 for side in options.size or size_of(scene))
    with Changes() as changes, Transaction() as making:
        changes.keep_frame(scene)
        story = yield from portion(story_of(scene, *frames), 0, _TOLD_BY)
        stages = Stages(story, Page((width, height)))
        chapters = planned(stages, options.slow)
        yield _TOLD_BY
        explainer = Explainer.new(scene)
        making.on_failure(ownership.remove, explainer)
        explainer.note(frames=options.frames and list(map(int, frames)), slow=options.slow and int(options.slow))
        edit = scenes.new_edit(explainer, stages.page.pixels)
        cut(explainer, stages, chapters)
        follow_sound(explainer)
        fill_caches(scene)
    return edit


def planned(stages: Stages, slow: int | None) -> list[Chapter]:
    story = stages.story
    spans, cuts = list(map(story.frames_of, story.episodes)), list(map(story.cuts_in, story.episodes))
    return plan(story.episodes, spans, cuts, slow, stages.drawn)


def cut(explainer: Explainer, stages: Stages, chapters: Sequence[Chapter]) -> None:
    """Fill the edit and its stages, and note how they are left."""
    edit, story, length = explainer.edit, stages.story, chapters[-1].clips[-1].end
    strips, markers = set(strips_of(edit).keys()), handiwork.markers_in(explainer)
    # A frame range that the user has chosen stays.
    if edit.frame_end == explainer.notes.get("length", edit.frame_end):
        edit.frame_end = length
    edit.render.fps, edit.render.fps_base = story.scene.render.fps, story.scene.render.fps_base
    follow(explainer)
    with ownership.making_for(explainer):
        stages.build(explainer, chapters)
        pen = Pen(edit, stages.page, marked(font.packed()))
        for number, chapter in enumerate(chapters, 1):
            for clip in chapter.on(Stage.ACTION) + chapter.on(Stage.REPLAY):
                first = stages.frame_of(chapter, clip.stage, clip.step)
                new_scene_strip(
                    edit, stages.scenes[clip.stage], 1, frames_spanned(clip), range(first, first + len(clip.steps))
                )
            counted = f", {number} of {len(chapters)}" * (len(chapters) > 1)
            letter_chapter(pen, stages, chapter, f"{chapter.episode.agent_name}{counted}")
            if chapter.on(Stage.EYES):
                add_eyes(pen, stages, chapter)
        add_knocks(edit, chapters)
    ours = [strip for strip in strips_of(edit) if strip.name not in strips]
    for strip in ours:
        strip.select = False
    explainer.note(
        captions=story.captions,
        figures=story.figures,
        length=length,
        strips=handiwork.described(ours),
        markers={
            name: [one for one in all_markers if one not in markers.get(name, ())]
            for name, all_markers in handiwork.markers_in(explainer).items()
        },
    )
