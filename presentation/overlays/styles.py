"""The inks in which overlays are drawn, and the styles that give each ink its colour."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np

from ...basics.arrays import Floats


class Ink(IntEnum):
    """Where two shapes lie at one depth, the later ink is on top. Baked overlays store these numbers."""

    FIELD_WASH = 0
    CONE_WASH = 1
    PATH_WASH = 2  # Only in bakes of the first release.
    PLATE = 3
    ZONE = 4
    MAP = 5
    FAINT_MEMORY = 6
    FADING_MEMORY = 7
    MEMORY = 8
    FIELD = 9
    FOCAL_DISTANCE = 10
    RINGS = 11
    CLEAR_ZONE = 12
    CLEAR_SIGHT = 13
    BLOCKED_SIGHT = 14
    SOUND = 15
    GAZE = 16
    AGENT_MOTION = 17
    OBJECT_MOTION = 18
    OBJECT = 19
    CELL = 20
    PATH = 21
    ATTENTION = 22
    BELIEF = 23
    INTERCEPTION = 24
    TOUCH = 25
    TEXT = 26


OPACITY = np.ones(len(Ink))
OPACITY[[Ink.FIELD_WASH, Ink.CONE_WASH, Ink.PATH_WASH]] = 0.12, 0.14, 0.13
OPACITY[[Ink.FAINT_MEMORY, Ink.FADING_MEMORY]] = 0.25, 0.55

# As the screen should show them, in sRGB: broadcast, paper, and colour-blind (the Okabe-Ito palette).
_COLOURS = {
    Ink.FIELD_WASH: ("ffe066", "ffe600", "f0e442"),
    Ink.CONE_WASH: ("9be2ff", "6f9bff", "56b4e9"),
    Ink.PATH_WASH: ("ffc53d", "b45cf0", "e69f00"),
    Ink.PLATE: ("161c25", "ffffff", "101010"),
    Ink.ZONE: ("2c6b4c", "b5e8b5", "0072b2"),
    Ink.MAP: ("b9c6d6", "66707a", "bbbbbb"),
    Ink.FAINT_MEMORY: ("d9c8ff", "8a5a2b", "cc79a7"),
    Ink.FADING_MEMORY: ("d9c8ff", "8a5a2b", "cc79a7"),
    Ink.MEMORY: ("d9c8ff", "8a5a2b", "cc79a7"),
    Ink.FIELD: ("ffe066", "ffe600", "f0e442"),
    Ink.FOCAL_DISTANCE: ("ff9a4d", "ff8c00", "e69f00"),
    Ink.RINGS: ("5aa2ff", "1f4fff", "0072b2"),
    Ink.CLEAR_ZONE: ("9be2ff", "1f9bff", "56b4e9"),
    Ink.CLEAR_SIGHT: ("a5f2d5", "00a88f", "56b4e9"),
    Ink.BLOCKED_SIGHT: ("ff7a70", "b3261e", "d55e00"),
    Ink.SOUND: ("ff9fe0", "e0409a", "cc79a7"),
    Ink.GAZE: ("ff5d55", "f01818", "d55e00"),
    Ink.AGENT_MOTION: ("15191f", "000000", "000000"),
    Ink.OBJECT_MOTION: ("c08bff", "9020d0", "cc79a7"),
    Ink.OBJECT: ("6dff9a", "10d020", "009e73"),
    Ink.CELL: ("ffffff", "00d5e8", "ffffff"),
    Ink.PATH: ("ffc53d", "b45cf0", "e69f00"),
    Ink.ATTENTION: ("52e884", "10c020", "f0e442"),
    Ink.BELIEF: ("3fe6ff", "202020", "ffffff"),
    Ink.INTERCEPTION: ("ff5fa2", "e0007a", "f0e442"),
    Ink.TOUCH: ("fff3a6", "ff5a00", "ffffff"),
    Ink.TEXT: ("f4f7fa", "000000", "ffffff"),
}


# The colours that a channel may choose: what each is for, and the inks that take it.
PALETTE = {
    "plate": ("Behind captions and labels", (Ink.PLATE,)),
    "text": ("Captions and labels", (Ink.TEXT,)),
    "accent": ("An explainer's notice and headings, and the rule over its present moment", ()),
    "forecast": ("Where the agent expects a thing to go", (Ink.PATH, Ink.PATH_WASH)),
    "belief": ("Where the agent believes it to be", (Ink.BELIEF,)),
    "truth": ("Its true path", (Ink.CELL,)),
    "interception": ("Where the agent means to meet it", (Ink.INTERCEPTION,)),
    "attention": ("What the agent attends to", (Ink.ATTENTION,)),
    "sight": ("Clear sight", (Ink.CLEAR_SIGHT, Ink.CLEAR_ZONE, Ink.CONE_WASH)),
}
_ACCENT = "ffcc40"
# Names from `PALETTE`, each with six hexadecimal digits of sRGB.
Palette: TypeAlias = tuple[tuple[str, str], ...]


def rgb_of(digits: str) -> list[float]:
    return [part / 255 for part in bytes.fromhex(digits)]


@dataclass(frozen=True)
class Style:
    label: str
    description: str
    column: int  # Of the table of colours.
    line: float  # The width of an ordinary line, in points.
    palette: Palette = ()  # A channel's, which comes before the table.

    def hex_of(self, name: str) -> str:
        """Of a colour of `PALETTE`."""
        inks = PALETTE[name][1]
        return dict(self.palette).get(name, _COLOURS[inks[0]][self.column] if inks else _ACCENT)

    @cached_property
    def colours(self) -> Floats:
        """(inks, 4) sRGB and opacity."""
        chosen = {ink: digits for name, digits in self.palette for ink in PALETTE[name][1]}
        rgb = [rgb_of(chosen.get(ink, _COLOURS[ink][self.column])) for ink in Ink]
        return np.column_stack([rgb, OPACITY]).astype(np.float32)


STYLES = {
    "broadcast": Style("Broadcast", "Clean, light colours with dark plates, for video", 0, 2.6),
    "paper": Style("Paper", "The colours of the paper's figures, with thin lines and white plates", 1, 2.0),
    "colour_blind": Style("Colour-Blind Safe", "The Okabe-Ito palette, with heavier lines", 2, 3.2),
}


@lru_cache(maxsize=16)
def styled(name: str, palette: Palette = ()) -> Style:
    return replace(STYLES[name], palette=palette)
