"""Makes the edit: an ordinary scene whose sequencer holds the explainer."""

from dataclasses import dataclass
from typing import Any

from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.progress import Work, portion
from ...presentation.explainer.page import Page
from ...presentation.explainer.plan import Stage, plan
from ..data.sequencer import all_strips, new_scene_strip
from ..data.transaction import Transaction
from ..overlays import font
from ..overlays.holder import marked
from ..video.changes import Changes
from ..video.delivery import size_of
from ..video.options import VideoOptions
from . import scenes
from .eyes import add_eyes
from .lettering import Pen, frames_spanned, letter_chapter
from .sound import add_sound
from .stages import Stages
from .story import Story, story_of

# On the edit: the frames that it was made from, and what its captions said then.
FRAMES, TOLD = "ava_frames", "ava_told"
SLOWEST = 16
# The fraction done when the story is known, and when the stages are set.
_TOLD_BY, _STAGED = 0.6, 0.9


@dataclass(frozen=True)
class ExplainerOptions:
    """As those of a video."""

    engine: str | None = None
    size: tuple[int, int] | None = None
    samples: int | None = None
    frames: tuple[int, int] | None = None
    slow: int | None = None  # Of the replays. None suits it to what happens.

    def checked(self) -> VideoOptions:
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
        making.on_failure(scenes.remove_explainer, scene)
        story = yield from portion(story_of(scene, *frames), 0, _TOLD_BY)
        stages = Stages(story, Page((width, height)))
        chapters = plan(story.episodes, list(map(story.frames_of, story.episodes)), options.slow, stages.drawn)
        stages.build(chapters)
        yield _STAGED
        edit = scenes.new_edit(scene, stages.page.pixels, chapters[-1].clips[-1].end)
        edit[FRAMES], edit[TOLD], pen = frames, told_in(story), Pen(edit, stages.page, marked(font.packed()))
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
        add_sound(edit, stages, chapters)
        for strip in all_strips(edit):
            strip.select = False
    return edit


def told_in(story: Story) -> str:
    return "\n".join(moment.caption for episode in story.episodes for moment in episode.moments)
