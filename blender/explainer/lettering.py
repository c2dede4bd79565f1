"""Titles, captions, the strip of moments and the names of shapes, as text and colour strips."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Floats, select
from ...presentation.explainer import page as sizes
from ...presentation.explainer.episodes import Billing, Kind
from ...presentation.explainer.marks import marks_after, places_on
from ...presentation.explainer.page import Page, ems_in
from ...presentation.explainer.phrases import capitalised
from ...presentation.explainer.plan import Chapter, Clip, Stage
from ...presentation.overlays.layout import body_boxes, on_screen, shape_boxes
from ...presentation.overlays.styles import Style, rgb_of
from ...simulation.physics.contact import Capsules
from ..data.sequencer import anchor_text, new_effect
from ..overlays import font
from .channels import OURS_END, busy_channels
from .stages import Stages

Colour = Sequence[float]

# The channels below this one hold pictures and sound.
_FIRST_CHANNEL = 12
# So much of the text's colour is left in dim words, and the rest is the plate's.
_DIM_SHARE = 0.62
# A name takes the colour of its shape if that differs so much in brightness from the plate.
_LEGIBLE_CONTRAST = 0.35
_LUMA_WEIGHTS = np.array([0.3, 0.59, 0.11])
_CARD_LINE_POINTS = 38.0
_CARD_FONT_POINTS = 28.0
_CARD_WIDTH_POINTS = 900.0
_PLATE_OPACITY = 0.85
_RULE_WIDTH_POINTS = 4.0
_POINTER_WIDTH_POINTS = 2.0
_BOX_MARGIN_POINTS = 8.0
_BALL_CLEARANCE_POINTS = 24.0


@dataclass(frozen=True)
class Pen:
    """Each strip lies above all that were made before it in the same frames."""

    edit: Any
    page: Page
    font: Any
    style: Style

    def colour(self, name: str) -> Colour:
        """Of the palette."""
        return rgb_of(self.style.hex_of(name))

    @property
    def dim(self) -> Colour:
        return (_DIM_SHARE * np.array(self.colour("text")) + (1 - _DIM_SHARE) * np.array(self.colour("plate"))).tolist()

    def legible(self, colour: Colour) -> Colour:
        """On a plate."""
        contrast = abs(np.subtract(colour, self.colour("plate")) @ _LUMA_WEIGHTS)
        return colour if contrast > _LEGIBLE_CONTRAST else self.colour("text")

    def text(
        self,
        frames: range,
        text: str,
        at: Floats,
        size: float,
        colour: Colour | None = None,
        *,
        boxed: bool = False,
        across: str = "CENTER",
        room: float = np.inf,
    ) -> Any:
        """It is set smaller if it would be wider than `room`."""
        size, colour = min(size, room / max(ems_in(text), 1)), colour or self.colour("text")
        strip, half = self._new("TEXT", text, frames), self.page.half
        strip.text, strip.font_size, strip.color = text, size * self.page.scale, (*colour, 1.0)
        strip.location, strip.wrap_width = ((at / half + 1) / 2).tolist(), 1 - sizes.MARGIN_POINTS / half[0]
        strip.font = self.font if font.can_spell(text) else None
        strip.use_shadow, strip.use_box, strip.box_color = False, boxed, (*self.colour("plate"), _PLATE_OPACITY)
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
        corner, room = self._title_corner, self.page.title_width
        self.text(frames, text, corner, sizes.TITLE_FONT_POINTS, boxed=True, across="LEFT", room=room)

    def notice(self, frames: range, text: str) -> None:
        at, size = self._title_corner - (0, sizes.NOTICE_HEIGHT_POINTS + _BOX_MARGIN_POINTS), sizes.NOTICE_FONT_POINTS
        colour = self.legible(self.colour("accent"))
        self.text(frames, text, at, size, colour, boxed=True, across="LEFT", room=self.page.width)

    @property
    def _title_corner(self) -> Floats:
        inset = sizes.MARGIN_POINTS + np.array([_BOX_MARGIN_POINTS, sizes.TITLE_FONT_POINTS * 0.7])
        return (self.page.half - inset) * (-1, 1)

    def band(self, frames: range, height: float) -> None:
        """Along the bottom."""
        half = self.page.half
        ends = np.array([(side * half[0], height / 2 - half[1]) for side in (-1, 1)])
        self.bar(frames, "Band", ends, height, self.colour("plate"), _PLATE_OPACITY)

    def caption(self, frames: range, text: str, above: float = sizes.CHIPS_HEIGHT_POINTS) -> None:
        self.text(
            frames,
            text,
            np.array([0, above + self.page.caption_height / 2 - self.page.half[1]]),
            self.page.caption_size(text),
        )

    def _new(self, kind: str, name: str, frames: range) -> Any:
        below = [channel for channel in busy_channels(self.edit, frames) if channel < OURS_END]
        return new_effect(self.edit, kind, name, max([_FIRST_CHANNEL - 1, *below]) + 1, frames)


def frames_spanned(*clips: Clip) -> range:
    """Of the edit, from the first clip to the last."""
    return range(clips[0].start + 1, clips[-1].end + 1)


def letter_chapter(pen: Pen, stages: Stages, chapter: Chapter, counted: str) -> None:
    """`counted` tells its place among the chapters."""
    episode, clips = chapter.episode, chapter.on(Stage.REPLAY)
    whole, freezes = frames_spanned(*clips), [clip for clip in clips if clip.is_frozen]
    billing = episode.billing
    heading = (billing.subject if billing else episode.agent_name) + counted
    pen.title(frames_spanned(*chapter.on(Stage.ACTION)), f"{heading}: {(billing and billing.occasion) or 'full speed'}")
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
    room = width - _BOX_MARGIN_POINTS
    zero = next((moment.time for moment in episode.moments if moment.kind == Kind.STARTS), episode.start)
    for moment, freeze, middle in zip(episode.moments, freezes, middles.tolist(), strict=True):
        # Each is dim until its moment has come.
        is_timed = moment.kind != Kind.VERDICT and moment.time != zero
        timed = f"{moment.chip}\n{moment.time - zero:+.2f} s" if is_timed else moment.chip
        at = np.array([middle, bottom + sizes.CHIPS_HEIGHT_POINTS / 2 - _RULE_WIDTH_POINTS / 2])
        if freeze.start + 1 > whole.start:
            pen.text(range(whole.start, freeze.start + 1), moment.chip, at, sizes.CHIP_FONT_POINTS, pen.dim, room=room)
        pen.text(frames_spanned(freeze, clips[-1]), timed, at, sizes.CHIP_FONT_POINTS, room=room)
    for moment, freeze, middle, following in zip(
        episode.moments, freezes, middles.tolist(), [*freezes[1:], None], strict=True
    ):
        lasting = range(freeze.start + 1, following.start + 1 if following else whole.stop)
        pen.bar(lasting, "Now", rule + np.array([middle, 0]), _RULE_WIDTH_POINTS, pen.colour("accent"))
        pen.caption(lasting, moment.caption)
        _name_shapes(pen, stages, chapter, freeze)


def letter_card(pen: Pen, frames: range, billings: Sequence[Billing]) -> None:
    """The small print of them all, over the whole picture."""
    sections: dict[str, dict[str, None]] = {}
    for heading, phrases in (section for billing in billings for section in billing.small_print):
        sections.setdefault(heading, {}).update(dict.fromkeys(phrases))
    width = min(_CARD_WIDTH_POINTS, pen.page.width - 2 * sizes.MARGIN_POINTS)
    letters = int(width / _CARD_FONT_POINTS / ems_in("n"))
    rows: list[tuple[str, Colour | None]] = []
    for heading, listed in sections.items():
        lines = textwrap.wrap(capitalised(", ".join(listed)), letters)
        rows += [(heading, pen.legible(pen.colour("accent"))), *((line, None) for line in lines), ("", None)]
    pen.band(frames, 2 * pen.page.half[1])
    shrink = min(1.0, 2 * pen.page.half[1] / (len(rows) + 2) / _CARD_LINE_POINTS)
    for row, (text, colour) in enumerate(rows):
        at = np.array([-width / 2, (len(rows) / 2 - 1 - row) * _CARD_LINE_POINTS * shrink])
        if text:
            pen.text(frames, text, at, _CARD_FONT_POINTS * shrink, colour, across="LEFT", room=width)


def _name_shapes(pen: Pen, stages: Stages, chapter: Chapter, freeze: Clip) -> None:
    episode, time, frames = chapter.episode, chapter.time_of(freeze), frames_spanned(freeze)
    view, metres = stages.views[episode, freeze.reached - 1], stages.story.footage[episode.take].unit
    record, free = episode.take.record_at(time), pen.page.free
    bodies = Capsules.through(record.points / metres, episode.take.facts.part_radius / metres)
    drawn = {mark: stages.drawn(episode, time, [mark]) for mark in marks_after(episode, freeze.reached)}
    inked = {mark: shape_boxes(shapes, stages.library.atlas, view) for mark, shapes in drawn.items()}
    ball = on_screen(episode.truth_at(time) / metres, view)[0] + _BALL_CLEARANCE_POINTS * np.array([[[-1], [1]]])
    taken = np.vstack([body_boxes(bodies, view), *inked.values()])
    # No name may cover the ball, the agent or another name, any more than its own shape.
    barred = np.vstack([ball, body_boxes(select(bodies, np.array([episode.agent])), view)])
    subjects = [
        (mark.name, places_on(drawn[mark]), inked[mark], stages.style.colours[mark.ink, :3].tolist())
        for mark in freeze.names
    ]
    for agent, name in _people_named(chapter, freeze).items():
        own = body_boxes(select(bodies, np.array([agent])), view)
        subjects.insert(0, (name, record.eye[[agent]] / metres, own, pen.colour("text")))
    named = []
    for name, points, own, colour in subjects:
        places, zoom = on_screen(points, view)
        anchor = np.clip(places[((zoom > 0) & (np.clip(places, *free) == places).all(axis=1)).argmax()], *free)
        box = pen.page.place_name(name, anchor, taken, np.vstack([own, barred]))
        barred, middle = np.append(barred, [box], axis=0), box.mean(axis=0)
        ends = np.array([anchor, np.clip(anchor, *(middle + 0.8 * (box - middle)))])
        taken = np.append(taken, [np.sort(ends, axis=0) + _POINTER_WIDTH_POINTS * np.array([[-1], [1]])], axis=0)
        pen.bar(frames, "Pointer", ends, _POINTER_WIDTH_POINTS, colour)
        named.append((name, middle, colour))
    for name, middle, colour in named:
        pen.text(frames, name, middle, sizes.NAME_FONT_POINTS, pen.legible(colour), boxed=True)


def _people_named(chapter: Chapter, freeze: Clip) -> dict[int, str]:
    episode = chapter.episode
    if episode.billing:
        is_kick = episode.moments[freeze.reached - 1].kind == Kind.STARTS
        return {agent: capitalised(name) for agent, name in episode.billing.names.items()} if is_kick else {}
    return {episode.agent: episode.agent_name} if freeze.reached == 1 and len(episode.take.facts.names) > 1 else {}
