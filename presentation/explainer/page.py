"""Where the words go in a picture of any shape. Places are in points from its middle, as in the overlays."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from ..overlays.shapes import POINTS

TITLE_FONT_POINTS = 28.0
CAPTION_FONT_POINTS = 37.0
CHIP_FONT_POINTS = 22.0
NAME_FONT_POINTS = 26.0
MARGIN_POINTS = 18.0
CHIPS_HEIGHT_POINTS = 68.0
_TITLE_HEIGHT_POINTS = 70.0
_LINE_SPACING = 1.25
# A picture this wide has room for a caption on one line.
_ONE_LINE_WIDTH_POINTS = 1200.0
_LETTER_WIDTH_EMS = 0.52
# A name stands off its shape at the first bearing and distance that are free.
_NAME_BEARINGS_RADIANS = np.radians([60, 120, 20, 160, 90, -30, -150, -60, -120, -90])
_NAME_DISTANCES_POINTS = (70.0, 115.0, 170.0, 230.0)


@dataclass(frozen=True)
class Page:
    pixels: tuple[int, int]

    @property
    def scale(self) -> float:
        """Pixels to a point."""
        return min(self.pixels) / POINTS

    @property
    def half(self) -> Floats:
        return np.array(self.pixels) / self.scale / 2

    @property
    def caption_height(self) -> float:
        return (
            1 if 2 * self.half[0] >= _ONE_LINE_WIDTH_POINTS else 2
        ) * CAPTION_FONT_POINTS * _LINE_SPACING + MARGIN_POINTS

    @property
    def free(self) -> Floats:
        """(2, 2) The corners of what lies between the title and the caption."""
        below, above = CHIPS_HEIGHT_POINTS + self.caption_height, _TITLE_HEIGHT_POINTS
        return np.array([-self.half + np.array([MARGIN_POINTS, below]), self.half - np.array([MARGIN_POINTS, above])])

    @property
    def halves(self) -> tuple[Floats, Floats]:
        """The middles (2, 2) and the size (2,) of two panels, side by side or one above the other."""
        across = np.array([1.0, 0.0] if self.half[0] >= self.half[1] else [0.0, -1.0])
        return np.array([-across, across]) * self.half / 2, self.half * (2 - np.abs(across))

    def place_name(self, name: str, anchor: Floats, taken: Floats) -> Floats:
        """(2, 2) The corners of a box for it near `anchor`, which covers as little as can be of those `taken`."""
        half = np.array([_LETTER_WIDTH_EMS * len(name) + 1, 1.7]) * NAME_FONT_POINTS / 2
        ways = np.column_stack([np.cos(_NAME_BEARINGS_RADIANS), np.sin(_NAME_BEARINGS_RADIANS)])
        middles = anchor + np.concatenate([ways * (reach + half * 0.8) for reach in _NAME_DISTANCES_POINTS])
        middles = np.clip(middles, self.free[0] + half, self.free[1] - half)
        boxes = np.stack([middles - half, middles + half], axis=1)
        shared = np.minimum(boxes[:, None, 1], taken[:, 1]) - np.maximum(boxes[:, None, 0], taken[:, 0])
        return boxes[np.maximum(shared, 0).prod(axis=-1).sum(axis=1).argmin()]
