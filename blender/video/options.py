"""What can be asked of a video."""

from dataclasses import dataclass

from bpy.types import Scene

from ...basics.errors import AvaError

ENGINES = ("workbench", "eevee", "cycles")
SLOWEST = 100
SMALLEST, LARGEST = 16, 16384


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

    def frames_in(self, scene: Scene) -> tuple[int, int]:
        first, last = self.frames or (scene.frame_start, scene.frame_end)
        if not scene.frame_start <= first <= last <= scene.frame_end:
            raise AvaError(
                f"Frames {first} to {last} are not a part of the scene. "
                f"Give a range within {scene.frame_start} to {scene.frame_end}."
            )
        return first, last

    def check(self) -> None:
        if self.engine not in (None, *ENGINES):
            raise AvaError(f"There is no engine '{self.engine}'. Use one of: {', '.join(ENGINES)}.")
        if self.size and not all(SMALLEST <= side <= LARGEST for side in self.size):
            raise AvaError(
                f"The size is {self.size[0]}x{self.size[1]}. Give sides from {SMALLEST} to {LARGEST} pixels."
            )
        if self.samples is not None and not 1 <= self.samples <= 2**24:
            raise AvaError(f"{self.samples} samples cannot be rendered. Give a number from 1 to {2**24}.")
        if not 1 <= self.slow <= SLOWEST:
            raise AvaError(f"Slow motion by {self.slow} is not possible. Give a whole number from 1 to {SLOWEST}.")
