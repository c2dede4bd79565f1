"""Where the words go in a picture of any shape. Places are in points from its middle, as in the overlays."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from ..overlays.shapes import POINTS

TITLE_SIZE, CAPTION_SIZE, CHIP_SIZE, NAME_SIZE = 28.0, 37.0, 22.0, 26.0
MARGIN, CHIPS_HEIGHT, _TITLE_HEIGHT = 18.0, 68.0, 70.0
_LINE_SPACING = 1.25
# A picture this many points wide has room for a caption on one line.
_ONE_LINE = 1200.0
# A letter's mean width, in sizes of the font.
_LETTER = 0.52
# A name stands off its shape in one of these directions, by one of these many points, the first that is free.
_BEARINGS, _REACHES = np.radians([60, 120, 20, 160, 90, -30, -150, -60, -120, -90]), (70.0, 115.0, 170.0, 230.0)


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
        return (1 if 2 * self.half[0] >= _ONE_LINE else 2) * CAPTION_SIZE * _LINE_SPACING + MARGIN

    @property
    def free(self) -> Floats:
        """(2, 2) The corners of what lies between the title and the caption."""
        below, above = CHIPS_HEIGHT + self.caption_height, _TITLE_HEIGHT
        return np.array([-self.half + np.array([MARGIN, below]), self.half - np.array([MARGIN, above])])

    @property
    def halves(self) -> tuple[Floats, Floats]:
        """The middles (2, 2) and the size (2,) of two panels, side by side or one above the other."""
        across = np.array([1.0, 0.0] if self.half[0] >= self.half[1] else [0.0, -1.0])
        return np.array([-across, across]) * self.half / 2, self.half * (2 - np.abs(across))

    def place_name(self, name: str, anchor: Floats, taken: Floats) -> Floats:
        """(2, 2) The corners of a box for it near `anchor`, which covers as little as can be of those `taken`."""
        half = np.array([_LETTER * len(name) + 1, 1.7]) * NAME_SIZE / 2
        ways = np.column_stack([np.cos(_BEARINGS), np.sin(_BEARINGS)])
        middles = anchor + np.concatenate([ways * (reach + half * 0.8) for reach in _REACHES])
        middles = np.clip(middles, self.free[0] + half, self.free[1] - half)
        boxes = np.stack([middles - half, middles + half], axis=1)
        shared = np.minimum(boxes[:, None, 1], taken[:, 1]) - np.maximum(boxes[:, None, 0], taken[:, 0])
        return boxes[np.maximum(shared, 0).prod(axis=-1).sum(axis=1).argmin()]
