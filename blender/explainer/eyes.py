"""The agent's own view twice over: as the world is, and as it perceives it, late and sharp only in the middle."""

from typing import Any

import bpy
import numpy as np

from ...basics.arrays import Floats
from ...perception.senses.vision_space import clear_zone
from ...presentation.explainer import page as sizes
from ...presentation.explainer.episodes import duration_text
from ...presentation.explainer.plan import Chapter, Stage, eyes_delay
from ...presentation.explainer.shots import SENSOR
from ..data.marks import marked
from ..data.sequencer import mask_strip, new_effect, new_scene_strip
from .lettering import Pen, frames_spanned
from .stages import Stages

# For each coarser copy of the picture: its blur, as a share of the panel's longer side, and the multiples of the clear
# zone at which it begins and is whole. It is a likeness: the mind itself gets cells, not pixels.
_BLURS = ((0.01, 1.0, 3.0), (0.028, 3.0, 7.0))
# A share of the panel. A smaller clear zone would be lost on a viewer.
_LEAST_CLEAR = 0.05
_OUTLINE = np.radians(np.arange(0, 360, 45))
_DIVIDER = 4.0


def add_eyes(pen: Pen, stages: Stages, chapter: Chapter) -> None:
    episode, clips, page = chapter.episode, chapter.on(Stage.EYES), pen.page
    (middles, size), stage = page.halves, stages.scenes[Stage.EYES]
    attention = episode.take.record_at(chapter.time_of(clips[-1])).attention_factor[episode.agent]
    clear = float(np.tan(clear_zone(attention))) * stage.camera.data.lens / SENSOR * size.max()
    clear = max(clear, _LEAST_CLEAR * size.max())
    masks = [_outside_of(middles[1], clear * begins, clear * whole, page.half) for _, begins, whole in _BLURS]
    for clip in clips:
        frames = frames_spanned(clip)
        # The true view lies above, and so hides what the blur spreads over the divide.
        for channel, middle, delay in ((3 + len(_BLURS), middles[0], 0), (1, middles[1], eyes_delay(episode))):
            first = stages.frame_of(chapter, Stage.EYES, clip.step - delay)
            strip = new_scene_strip(pen.edit, stage, channel, frames, range(first, first + len(clip.steps)))
            strip.blend_type = "ALPHA_OVER"
            strip.transform.offset_x, strip.transform.offset_y = np.rint(middle * page.scale).tolist()
        # A strip that an effect takes in no longer shows by itself.
        sharp = new_effect(pen.edit, "GAUSSIAN_BLUR", "Sharp", 2, frames, strip)
        sharp.size_x = sharp.size_y = 0
        for channel, ((share, _, _), mask) in enumerate(zip(_BLURS, masks, strict=True), 3):
            blur = new_effect(pen.edit, "GAUSSIAN_BLUR", "Coarse", channel, frames, strip)
            blur.size_x = blur.size_y = share * size.max() * page.scale
            mask_strip(pen.edit, blur, "Edge", mask)
    whole, lag = frames_spanned(*clips), duration_text(episode.take.facts.vision_lag[episode.agent])
    along = page.half * (middles[0] == 0)
    pen.bar(whole, "Divide", np.array([-along, along]), _DIVIDER, pen.colour("plate"))
    for middle, text in zip(middles, ("What is there", f"What {episode.agent_name} perceives"), strict=True):
        pen.text(
            whole,
            text,
            middle + np.array([0, size[1] / 2 - sizes.MARGIN_POINTS - sizes.TITLE_FONT_POINTS * 0.7]),
            sizes.TITLE_FONT_POINTS,
            boxed=True,
            room=size[0] - 2 * sizes.MARGIN_POINTS,
        )
    pen.band(whole, pen.page.caption_height)
    told = (
        "In the simulation, " * bool(episode.billing)
        + f"{episode.agent_name} sees {lag} late, and sharply only in the middle"
    )
    pen.caption(whole, told, above=0.0)


def _outside_of(middle: Floats, inner: float, outer: float, half_page: Floats) -> Any:
    """A mask that is clear within one radius and solid beyond the other."""
    mask: Any = marked(bpy.data.masks.new("AVA Coarse Vision"))
    mask.use_fake_user = False
    layer = mask.layers.new(name="Clear zone")
    spline = layer.splines.new()
    layer.invert, spline.use_cyclic = True, True
    spline.points.add(len(_OUTLINE) - len(spline.points))
    # A mask's square has the picture's longer side.
    side = 2 * half_page.max()
    for point, angle in zip(spline.points, _OUTLINE.tolist(), strict=True):
        outward = np.array([np.cos(angle), np.sin(angle)])
        place, tangent = (
            0.5 + (middle + inner * outward) / side,
            outward[::-1] * (-1, 1) * inner / side / len(_OUTLINE) * 2,
        )
        point.co, point.handle_left, point.handle_right = (
            one.tolist() for one in (place, place - tangent, place + tangent)
        )
        point.weight = (outer - inner) / side
    return mask
