"""An action of the user's, on the standard skeleton."""

from dataclasses import dataclass, field
from typing import Any

from ...basics.arrays import Bools
from ..body.skeleton import Pose


@dataclass(frozen=True)
class Clip:
    """As it plays alone on a character that stands at the origin, facing +Y. It never changes.

    Its poses are evenly spread from the action's first key to its last, so `fps` may differ a little from the scene's.
    """

    key: int  # Clips with the same key hold the same.
    fps: float
    poses: Pose = field(compare=False)  # A row for each frame.
    moves: Bools = field(compare=False)  # (J,) The joints that it has a say in.

    def __len__(self) -> int:
        return len(self.poses.position)

    def __deepcopy__(self, memo: Any) -> "Clip":
        return self

    @property
    def seconds(self) -> float:
        return (len(self) - 1) / self.fps
