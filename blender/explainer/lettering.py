"""Titles, captions, the strip of moments and the names of shapes, as text and colour strips."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ...presentation.explainer import page as sizes
from ...presentation.explainer.episodes import Kind
from ...presentation.explainer.marks import marks_after, places_on
from ...presentation.explainer.page import Page
from ...presentation.explainer.plan import Chapter, Clip, Stage
from ...presentation.overlays.layout import body_boxes, on_screen
from ...simulation.physics.contact import Capsules
from ..data.sequencer import anchor_text, new_effect
from ..overlays import font
from .channels import OURS_END, busy_channels
from .stages import Stages

Colour = Sequence[float]

# The channels below this one hold pictures and sound.
_FIRST_CHANNEL = 12
PLATE_COLOUR = (0.05, 0.07, 0.1)
WHITE = (1.0, 1.0, 1.0)
_DIM_COLOUR = (0.62, 0.67, 0.74)
_LIT_COLOUR = (1.0, 0.8, 0.25)
_PLATE_OPACITY = 0.85
_RULE_WIDTH_POINTS = 4.0
_POINTER_WIDTH_POINTS = 2.0
_BOX_MARGIN_POINTS = 8.0
_SHAPE_CLEARANCE_POINTS = 24.0


@dataclass(frozen=True)
class Pen:
    """Each strip lies above all that were made before it in the same frames."""

    edit: Any
    page: Page
    font: Any

    def text(
        self,
        frames: range,
        text: str,
        at: Floats,
        size: float,
        colour: Colour = WHITE,
        *,
        boxed: bool = False,
        across: str = "CENTER",
    ) -> Any:
        strip, half = self._new("TEXT", text, frames), self.page.half
        strip.text, strip.font_size, strip.color = text, size * self.page.scale, (*colour, 1.0)
        strip.location, strip.wrap_width = ((at / half + 1) / 2).tolist(), 1 - sizes.MARGIN_POINTS / half[0]
        strip.font = self.font if font.can_spell(text) else None
        strip.use_shadow, strip.use_box, strip.box_color = False, boxed, (*PLATE_COLOUR, _PLATE_OPACITY)
        strip.box_margin = _BOX_MARGIN_POINTS / (2 * half[0])
        anchor_text(strip, across)
        return strip

    def bar(self, frames: range, name: str, ends: Floats, width: float, colour: Colour, opacity: float = 1.0) -> None:
        """Between two points (2, 2)."""
        strip, (x, y) = self._new("COLOR", name, frames), ends[1] - ends[0]
        strip.color, strip.blend_alpha, transform = colour, opacity, strip.transform
        transform.scale_x, transform.scale_y = (np.array([np.hypot(x, y), width]) / (2 * self.page.half)).tolist()
        transform.offset_x, transform.offset_y = (ends.mean(axis=0) * self.page.scale).tolist()
        transform.rotation = np.arctan2(y, x)

    def title(self, frames: range, text: str) -> None:
        corner = (
            self.page.half - sizes.MARGIN_POINTS - np.array([_BOX_MARGIN_POINTS, sizes.TITLE_FONT_POINTS * 0.7])
        ) * (
            -1,
            1,
        )
        self.text(frames, text, corner, sizes.TITLE_FONT_POINTS, boxed=True, across="LEFT")

    def band(self, frames: range, height: float) -> None:
        """Along the bottom."""
        half = self.page.half
        ends = np.array([(side * half[0], height / 2 - half[1]) for side in (-1, 1)])
        self.bar(frames, "Band", ends, height, PLATE_COLOUR, _PLATE_OPACITY)

    def caption(self, frames: range, text: str, above: float = sizes.CHIPS_HEIGHT_POINTS) -> None:
        self.text(
            frames,
            text,
            np.array([0, above + self.page.caption_height / 2 - self.page.half[1]]),
            sizes.CAPTION_FONT_POINTS,
        )

    def _new(self, kind: str, name: str, frames: range) -> Any:
        below = [channel for channel in busy_channels(self.edit, frames) if channel < OURS_END]
        return new_effect(self.edit, kind, name, max([_FIRST_CHANNEL - 1, *below]) + 1, frames)


def frames_spanned(*clips: Clip) -> range:
    """Of the edit, from the first clip to the last."""
    return range(clips[0].start + 1, clips[-1].end + 1)


def letter_chapter(pen: Pen, stages: Stages, chapter: Chapter, heading: str) -> None:
    episode, clips = chapter.episode, chapter.on(Stage.REPLAY)
    whole, freezes = frames_spanned(*clips), [clip for clip in clips if clip.is_frozen]
    pen.title(frames_spanned(*chapter.on(Stage.ACTION)), f"{heading}: full speed")
    pen.title(whole, f"{heading}: replay" + f", {clips[0].slowing}× slower" * (clips[0].slowing > 1))  # noqa: RUF001
    pen.band(whole, sizes.CHIPS_HEIGHT_POINTS + pen.page.caption_height)
    width, bottom = 2 * (pen.page.half[0] - sizes.MARGIN_POINTS) / len(freezes), -pen.page.half[1]
    middles = (np.arange(len(freezes)) + 0.5 - len(freezes) / 2) * width
    rule = np.array(
        [
            (side * (width / 2 - _RULE_WIDTH_POINTS), bottom + sizes.CHIPS_HEIGHT_POINTS - _RULE_WIDTH_POINTS)
            for side in (-1, 1)
        ]
    )
    zero = next((moment.time for moment in episode.moments if moment.kind == Kind.STARTS), episode.start)
    for moment, freeze, middle in zip(episode.moments, freezes, middles.tolist(), strict=True):
        # Each is dim until its moment has come.
        is_timed = moment.kind != Kind.VERDICT and moment.time != zero
        timed = f"{moment.chip}\n{moment.time - zero:+.2f} s" if is_timed else moment.chip
        at = np.array([middle, bottom + sizes.CHIPS_HEIGHT_POINTS / 2 - _RULE_WIDTH_POINTS / 2])
        if freeze.start + 1 > whole.start:
            pen.text(range(whole.start, freeze.start + 1), moment.chip, at, sizes.CHIP_FONT_POINTS, _DIM_COLOUR)
        pen.text(frames_spanned(freeze, clips[-1]), timed, at, sizes.CHIP_FONT_POINTS)
    for moment, freeze, middle, following in zip(
        episode.moments, freezes, middles.tolist(), [*freezes[1:], None], strict=True
    ):
        lasting = range(freeze.start + 1, following.start + 1 if following else whole.stop)
        pen.bar(lasting, "Now", rule + np.array([middle, 0]), _RULE_WIDTH_POINTS, _LIT_COLOUR)
        pen.caption(lasting, moment.caption)
        _name_shapes(pen, stages, chapter, freeze)


def _name_shapes(pen: Pen, stages: Stages, chapter: Chapter, freeze: Clip) -> None:
    episode, time, frames = chapter.episode, chapter.time_of(freeze), frames_spanned(freeze)
    view, metres, free = (
        stages.views[episode, freeze.reached - 1],
        stages.story.footage[episode.take].unit,
        pen.page.free,
    )
    bodies = Capsules.through(episode.take.record_at(time).points / metres, episode.take.facts.part_radius / metres)
    shapes = stages.drawn(episode, time, marks_after(episode, freeze.reached))
    places = on_screen(np.vstack([shapes.origin, episode.truth_at(time) / metres]), view)[0]
    taken = np.vstack(
        [
            body_boxes(bodies, view),
            np.stack([places - _SHAPE_CLEARANCE_POINTS, places + _SHAPE_CLEARANCE_POINTS], axis=1),
        ]
    )
    subjects = [
        (mark.name, places_on(stages.drawn(episode, time, [mark])), stages.style.colours[mark.ink, :3].tolist())
        for mark in freeze.names
    ]
    if freeze.reached == 1 and len(episode.take.facts.names) > 1:
        subjects.append((episode.agent_name, episode.take.record_at(time).eye[[episode.agent]] / metres, WHITE))
    named = []
    for name, points, colour in subjects:
        places, zoom = on_screen(points, view)
        anchor = np.clip(places[((zoom > 0) & (np.clip(places, *free) == places).all(axis=1)).argmax()], *free)
        box = pen.page.place_name(name, anchor, taken)
        taken = np.append(taken, [box], axis=0)
        pen.bar(
            frames,
            "Pointer",
            np.array([anchor, np.clip(anchor, *(box.mean(axis=0) + 0.8 * (box - box.mean(axis=0))))]),
            _POINTER_WIDTH_POINTS,
            colour,
        )
        named.append((name, box.mean(axis=0), colour))
    for name, middle, colour in named:
        pen.text(frames, name, middle, sizes.NAME_FONT_POINTS, _legible(colour), boxed=True)


def _legible(colour: Colour) -> Colour:
    """On a dark plate."""
    return [0.35 + 0.65 * share for share in colour] if max(colour) > 0.5 else WHITE
