"""The key to the layers on show, pinned to the top left of the picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .shapes import SHARED, Sketch
from .styles import Ink
from .templates import Form

_MARGIN_POINTS = 18.0
_PADDING_POINTS = 11.0
_ROW_HEIGHT_POINTS = 27.0
_SWATCH_WIDTH_POINTS = 26.0
_CAP_HEIGHT_POINTS = 13.0
_LETTER_WIDTH_POINTS = 9.5
_TOP_LEFT = np.array([-1.0, 1.0, 0.0])


@dataclass(frozen=True)
class Key:
    """One row of the legend."""

    text: str
    ink: Ink
    form: Form = Form.BAR
    weight: float = 1.0  # Of the swatch's line.


def draw_legend(sketch: Sketch, keys: Sequence[Key]) -> None:
    def put(form: int, ink: Ink, x: float, y: float, size: tuple[float, float]) -> None:
        sketch.add(
            form,
            ink,
            np.array([SHARED]),
            _TOP_LEFT,
            size=size,
            offset=(_MARGIN_POINTS + x, -_MARGIN_POINTS - y),
            pinned=True,
        )

    if not keys:
        return
    text_at, height = 2 * _PADDING_POINTS + _SWATCH_WIDTH_POINTS, len(keys) * _ROW_HEIGHT_POINTS + _PADDING_POINTS
    put(
        Form.RECTANGLE,
        Ink.PLATE,
        0,
        height,
        (text_at + _LETTER_WIDTH_POINTS * max(len(key.text) for key in keys) + _PADDING_POINTS, height),
    )
    for row, key in enumerate(keys):
        y, width = _PADDING_POINTS / 2 + (row + 0.5) * _ROW_HEIGHT_POINTS, sketch.line * key.weight
        if key.ink == Ink.AGENT_MOTION:
            # It is black in every style, and would be lost on a dark plate.
            put(Form.BAR, Ink.MAP, _PADDING_POINTS, y, (_SWATCH_WIDTH_POINTS, width + 4))
        if key.form in (Form.BAR, Form.DASHED_BAR):
            put(key.form, key.ink, _PADDING_POINTS, y, (_SWATCH_WIDTH_POINTS, width))
        else:
            put(key.form, key.ink, _PADDING_POINTS + _SWATCH_WIDTH_POINTS / 2, y, (6.5, 0.8 * width))
        put(sketch.library.lettering(key.text, "left"), Ink.TEXT, text_at, y, (_CAP_HEIGHT_POINTS, 0))
