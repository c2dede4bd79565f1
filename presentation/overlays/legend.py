"""The key to the layers on show, pinned to the top left of the picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .shapes import SHARED, Sketch
from .styles import Ink
from .templates import Form

# In points.
_MARGIN, _PADDING, _ROW, _SWATCH, _CAPITALS, _LETTER = 18.0, 11.0, 27.0, 26.0, 13.0, 9.5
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
        sketch.add(form, ink, np.array([SHARED]), _TOP_LEFT, size=size, offset=(_MARGIN + x, -_MARGIN - y), pinned=True)

    if not keys:
        return
    text_at, height = 2 * _PADDING + _SWATCH, len(keys) * _ROW + _PADDING
    put(
        Form.RECTANGLE,
        Ink.PLATE,
        0,
        height,
        (text_at + _LETTER * max(len(key.text) for key in keys) + _PADDING, height),
    )
    for row, key in enumerate(keys):
        y, width = _PADDING / 2 + (row + 0.5) * _ROW, sketch.line * key.weight
        if key.ink == Ink.AGENT_MOTION:
            # It is black in every style, and would be lost on a dark plate.
            put(Form.BAR, Ink.MAP, _PADDING, y, (_SWATCH, width + 4))
        if key.form in (Form.BAR, Form.DASHED_BAR):
            put(key.form, key.ink, _PADDING, y, (_SWATCH, width))
        else:
            put(key.form, key.ink, _PADDING + _SWATCH / 2, y, (6.5, 0.8 * width))
        put(sketch.library.lettering(key.text, "left"), Ink.TEXT, text_at, y, (_CAPITALS, 0))
