"""Where the words go in a picture of any shape. Places are in points from its middle, as in the overlays."""

import textwrap
from dataclasses import dataclass
from unicodedata import east_asian_width

import numpy as np

from ...basics.arrays import Floats
from ..overlays.shapes import POINTS

TITLE_FONT_POINTS = 28.0
CAPTION_FONT_POINTS = 37.0
CHIP_FONT_POINTS = 22.0
NAME_FONT_POINTS = 26.0
NOTICE_FONT_POINTS = 19.0
NOTICE_HEIGHT_POINTS = 38.0
MARGIN_POINTS = 18.0
CHIPS_HEIGHT_POINTS = 68.0
_TITLE_HEIGHT_POINTS = 70.0
_LARGEST_LOGO_POINTS = np.array([170.0, 62.0])
_SMALLEST_CAPTION_POINTS = 16
_LINE_SPACING = 1.25
# A picture this wide has room for a caption on one line.
_ONE_LINE_WIDTH_POINTS = 1200.0
_LETTER_WIDTH_EMS = 0.52
# A name stands off its shape at the first bearing and distance that are free.
_NAME_BEARINGS_RADIANS = np.radians([60, 120, 20, 160, 90, -30, -150, -60, -120, -90])
_NAME_DISTANCES_POINTS = (70.0, 115.0, 170.0, 230.0, 320.0, 450.0)
# Covering what a name points to counts for so many times as much as covering anything else.
_OWN_WEIGHT = 1000.0


def ems_in(text: str) -> float:
    """About how wide its longest line is."""
    return max(
        sum(1.0 if east_asian_width(one) in "WF" else _LETTER_WIDTH_EMS for one in line) for line in text.split("\n")
    )


@dataclass(frozen=True)
class Page:
    pixels: tuple[int, int]
    has_notice: bool = False  # Under the title.

    @property
    def scale(self) -> float:
        """Pixels to a point."""
        return min(self.pixels) / POINTS

    @property
    def half(self) -> Floats:
        return np.array(self.pixels) / self.scale / 2

    @property
    def width(self) -> float:
        """Between the margins."""
        return 2 * (self.half[0] - MARGIN_POINTS)

    @property
    def title_width(self) -> float:
        """Beside a logo."""
        return self.width - _LARGEST_LOGO_POINTS[0] - MARGIN_POINTS

    @property
    def caption_height(self) -> float:
        lines = 1 if 2 * self.half[0] >= _ONE_LINE_WIDTH_POINTS else 2
        return lines * CAPTION_FONT_POINTS * _LINE_SPACING + MARGIN_POINTS

    def caption_size(self, text: str) -> float:
        """The largest at which its lines fit in the band."""
        for size in range(int(CAPTION_FONT_POINTS), _SMALLEST_CAPTION_POINTS, -1):
            lines = len(textwrap.wrap(text, max(int(self.width / size * len(text) / ems_in(text)), 1)))
            if lines * size * _LINE_SPACING <= self.caption_height:
                return size
        return _SMALLEST_CAPTION_POINTS

    @property
    def free(self) -> Floats:
        """(2, 2) The corners of what lies between the title and the caption."""
        below, above = (
            CHIPS_HEIGHT_POINTS + self.caption_height,
            _TITLE_HEIGHT_POINTS + NOTICE_HEIGHT_POINTS * self.has_notice,
        )
        return np.array([-self.half + np.array([MARGIN_POINTS, below]), self.half - np.array([MARGIN_POINTS, above])])

    @property
    def halves(self) -> tuple[Floats, Floats]:
        """The middles (2, 2) and the size (2,) of two panels, side by side or one above the other."""
        across = np.array([1.0, 0.0] if self.half[0] >= self.half[1] else [0.0, -1.0])
        return np.array([-across, across]) * self.half / 2, self.half * (2 - np.abs(across))

    def logo_box(self, size: Floats) -> Floats:
        """(2, 2) The corners of a picture of that shape, in the top right corner."""
        corner = self.half - MARGIN_POINTS
        return np.array([corner - size * (_LARGEST_LOGO_POINTS / size).min(), corner])

    def place_name(self, name: str, anchor: Floats, taken: Floats, own: Floats) -> Floats:
        """(2, 2) The corners of a box for it near `anchor`, clear of its `own` boxes and if it can of those `taken`."""
        half = np.array([ems_in(name) + 1, 1.7]) * NAME_FONT_POINTS / 2
        ways = np.column_stack([np.cos(_NAME_BEARINGS_RADIANS), np.sin(_NAME_BEARINGS_RADIANS)])
        middles = anchor + np.concatenate([ways * (reach + half * 0.8) for reach in _NAME_DISTANCES_POINTS])
        middles = np.clip(middles, self.free[0] + half, self.free[1] - half)
        boxes = np.stack([middles - half, middles + half], axis=1)
        return boxes[(_covered(boxes, taken) + _OWN_WEIGHT * _covered(boxes, own)).argmin()]


def _covered(boxes: Floats, others: Floats) -> Floats:
    """The area of those others that each box covers."""
    shared = np.minimum(boxes[:, None, 1], others[:, 1]) - np.maximum(boxes[:, None, 0], others[:, 0])
    return np.maximum(shared, 0).prod(axis=-1).sum(axis=1)
