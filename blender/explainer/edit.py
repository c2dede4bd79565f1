"""Makes the edit: an ordinary scene whose sequencer holds the explainer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bpy.types import Scene

from ...basics.errors import AvaError
from ...basics.progress import Work, portion
from ...presentation.explainer.plan import Chapter, Stage, plan
from ..data.explainers import Explainer
from ..data.marks import marked
from ..data.sequencer import new_scene_strip, strips_of
from ..data.transaction import Transaction
from ..overlays import font
from ..overlays.properties import look_of
from ..video.changes import Changes
from ..video.delivery import size_of
from ..video.logo import add_logo
from ..video.options import VideoOptions, check_whole
from ..video.render import use_style
from . import handiwork, ownership, scenes
from .channels import OURS_END
from .eyes import add_eyes
from .following import fill_caches, follow
from .lettering import Pen, frames_spanned, letter_card, letter_chapter
from .sound import add_knocks, follow_sound
from .stages import Stages
from .story import story_of

SLOWEST = 16
# The fraction done when the story is known.
_TOLD_BY = 0.8
_CARD_SECONDS = 5.0


@dataclass(frozen=True)
class ExplainerOptions:
    """As those of a video."""

    engine: str | None = None
    size: tuple[int, int] | None = None
    samples: int | None = None
    frames: tuple[int, int] | None = None
    slow: int | None = None  # Of the replays. None suits it to what happens.
    overlays_only: bool = False  # With the captions.
    style: str | Path | None = None

    def checked(self) -> VideoOptions:
        check_whole("slow", self.slow, may_be_none=True)
        if self.slow is not None and not 1 <= self.slow <= SLOWEST:
            raise AvaError(f"A replay cannot be slowed by {self.slow}. Give a whole number from 1 to {SLOWEST}.")
        options = VideoOptions(
            self.engine, self.size, self.samples, self.frames, overlays_only=self.overlays_only, style=self.style
        )
        options.check()
        return options


def make_edit(scene: Scene, options: ExplainerOptions) -> Work[Any]:
    """Returns the new scene. A failure or a cancellation leaves nothing behind."""
    if existing := scenes.edit_of(scene):
        raise AvaError(f"There is an explainer already, in the scene '{existing.name}'. Remove it to make a new one.")
    frames = options.checked().frames_in(scene)
    width, height = (side + side % 2 for side in options.size or size_of(scene))
    with Changes() as changes, Changes() as restyling, Transaction() as making:
        changes.keep_frame(scene)
        # An edit has the style of its scene, so one that is given stays unless the making fails.
        use_style(restyling, scene, options.checked())
        story = yield from portion(story_of(scene, *frames), 0, _TOLD_BY)
        stages = Stages.of(story, (width, height))
        chapters = planned(stages, options.slow)
        yield _TOLD_BY
        explainer = Explainer.new(scene)
        making.on_failure(ownership.remove, explainer)
        explainer.note(style=style_of(scene))
        explainer.note(frames=options.frames and list(map(int, frames)), slow=options.slow and int(options.slow))
        edit = scenes.new_edit(explainer, stages.page.pixels)
        cut(explainer, stages, chapters)
        follow_sound(explainer)
        fill_caches(scene)
        restyling.pop_all()
    return edit


def style_of(scene: Scene) -> list[Any]:
    """As an edit's notes keep it. Files go by their names, since a project may be moved."""
    channel = look_of(scene).channel
    return [*map(list, channel.palette), *(Path(name).name for name in (channel.font, channel.logo) if name)]


def planned(stages: Stages, slow: int | None) -> list[Chapter]:
    story = stages.story
    spans, cuts = list(map(story.frames_of, story.episodes)), list(map(story.cuts_in, story.episodes))
    return plan(story.episodes, spans, cuts, slow, stages.drawn)


def cut(explainer: Explainer, stages: Stages, chapters: Sequence[Chapter]) -> None:
    """Fill the edit and its stages, and note how they are left."""
    edit, story, channel = explainer.edit, stages.story, stages.look.channel
    billings, told = [one.episode.billing for one in chapters if one.episode.billing], chapters[-1].clips[-1].end
    length = told + round(_CARD_SECONDS * chapters[-1].episode.take.fps) * bool(billings)
    strips, markers = set(strips_of(edit).keys()), handiwork.markers_in(explainer)
    # A frame range that the user has chosen stays.
    if edit.frame_end == explainer.notes.get("length", edit.frame_end):
        edit.frame_end = length
    edit.render.fps, edit.render.fps_base = story.scene.render.fps, story.scene.render.fps_base
    follow(explainer)
    with ownership.making_for(explainer):
        stages.build(explainer, chapters)
        pen = Pen(edit, stages.page, marked(font.packed(channel.font)), stages.style)
        for number, chapter in enumerate(chapters, 1):
            for clip in chapter.on(Stage.ACTION) + chapter.on(Stage.REPLAY):
                first = stages.frame_of(chapter, clip.stage, clip.step)
                new_scene_strip(
                    edit, stages.scenes[clip.stage], 1, frames_spanned(clip), range(first, first + len(clip.steps))
                )
            counted = f", {number} of {len(chapters)}" * (len(chapters) > 1)
            letter_chapter(pen, stages, chapter, counted)
            if chapter.on(Stage.EYES):
                add_eyes(pen, stages, chapter)
            if chapter.episode.billing:
                pen.notice(frames_spanned(*chapter.clips), chapter.episode.billing.notice)
        if billings:
            card, last = range(told + 1, length + 1), stages.frame_of(chapter, Stage.ACTION, chapter.clips[0].steps[-1])
            new_scene_strip(edit, stages.scenes[Stage.ACTION], 1, card, range(last, last + 1))
            letter_card(pen, card, billings)
        if channel.logo:
            add_logo(edit, channel.logo, stages.page, OURS_END - 1, range(1, length + 1))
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
