"""What can be asked of a video."""

from dataclasses import dataclass
from numbers import Integral
from pathlib import Path

import bpy
from bpy.types import MovieClip, Scene

from ...basics.errors import AvaError

ENGINES = ("workbench", "eevee", "cycles")
PLAYERS = ("shown", "ghosted", "hidden")
SLOWEST = 100
SMALLEST_SIDE_PIXELS = 16
LARGEST_SIDE_PIXELS = 16384


@dataclass(frozen=True)
class VideoOptions:
    """None leaves a setting as the scene has it."""

    engine: str | None = None
    size: tuple[int, int] | None = None  # Pixels.
    samples: int | None = None
    frames: tuple[int, int] | None = None  # The first and the last.
    slow: int = 1  # Pictures for each frame of the scene.
    overlays_only: bool = False
    view_of: str | None = None  # The name of the agent through whose eyes to look.
    style: str | Path | None = None  # A channel's file.
    footage: str | Path | MovieClip | None = None  # To render over.
    players: str = "shown"  # Over footage, with the ball.

    def frames_in(self, scene: Scene) -> tuple[int, int]:
        first, last = self.frames or (scene.frame_start, scene.frame_end)
        if not scene.frame_start <= first <= last <= scene.frame_end:
            raise AvaError(
                f"Frames {first} to {last} are not a part of the scene. "
                f"Give a range within {scene.frame_start} to {scene.frame_end}."
            )
        return first, last

    @property
    def style_file(self) -> Path | None:
        return None if self.style is None else Path(bpy.path.abspath(str(self.style)))

    def check(self) -> None:
        for name in ("samples", "slow"):
            check_whole(name, getattr(self, name), may_be_none=name == "samples")
        for name, example in (("size", "(1280, 720)"), ("frames", "(10, 40)")):
            pair = getattr(self, name)
            if pair is not None and not (hasattr(pair, "__len__") and len(pair) == 2 and all(map(_is_whole, pair))):
                raise AvaError(f"'{name}' is {pair!r}. Give two whole numbers, such as {example}.")
        for name, kinds in (("style", (str, Path)), ("footage", (str, Path, MovieClip))):
            if (value := getattr(self, name)) is not None and not isinstance(value, kinds):
                raise AvaError(f"'{name}' is {value!r}. Give the path of a file.")
        if self.players not in PLAYERS:
            raise AvaError(f"Players cannot be {self.players!r}. Use one of: {', '.join(PLAYERS)}.")
        if self.footage is None and self.players != PLAYERS[0]:
            raise AvaError(f"Players are {self.players} only over footage. Give some, or render the overlays only.")
        if self.footage is not None and (self.overlays_only or self.view_of is not None):
            raise AvaError("Footage goes with neither overlays only nor an agent's view. Leave one of them out.")
        if self.engine not in (None, *ENGINES):
            raise AvaError(f"There is no engine '{self.engine}'. Use one of: {', '.join(ENGINES)}.")
        if self.size and not all(SMALLEST_SIDE_PIXELS <= side <= LARGEST_SIDE_PIXELS for side in self.size):
            raise AvaError(
                f"The size is {self.size[0]}x{self.size[1]}. "
                f"Give sides from {SMALLEST_SIDE_PIXELS} to {LARGEST_SIDE_PIXELS} pixels."
            )
        if self.samples is not None and not 1 <= self.samples <= 2**24:
            raise AvaError(f"{self.samples} samples cannot be rendered. Give a number from 1 to {2**24}.")
        if not 1 <= self.slow <= SLOWEST:
            raise AvaError(f"Slow motion by {self.slow} is not possible. Give a whole number from 1 to {SLOWEST}.")


def check_whole(name: str, value: object, may_be_none: bool) -> None:
    if not (_is_whole(value) or (may_be_none and value is None)):
        raise AvaError(f"'{name}' is {value!r}. Give a whole number.")


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)
