"""An action of the user's, on the standard skeleton."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...basics.arrays import Bools, Floats, select
from ...basics.geometry import mix_quaternions, slerp
from ..body.skeleton import JOINTS, Joint, Pose, bones_of

# A basis is what a bone's own channels hold, in its own space.
LOCATION = slice(0, 3)
ROTATION = slice(3, 7)  # A quaternion.
SCALE = slice(7, 10)
UNPOSED = np.array([0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0])
_POSE_SECONDS = 0.1  # An action that is no longer is a pose.
_HOLDING_SECONDS = 0.6


class LocalPose(NamedTuple):
    """Of one body, or with a first axis, of several."""

    hips: Floats  # (3,)
    rotation: Floats  # (J, 3, 3) Each in its parent's frame.
    bones: Floats  # (J, 3) See `bones_of`.
    grip: Floats
    toes: Floats

    def row(self, at: int) -> "LocalPose":
        """A view."""
        return LocalPose(*(one[at] for one in self))


@dataclass(frozen=True)
class Clip:
    """As it plays alone on a character that stands at the origin, facing +Y. It never changes.

    Its poses are evenly spread from the action's first key to its last, so `fps` may differ a little from the scene's.
    """

    key: int  # Clips with the same key hold the same.
    fps: float
    poses: Pose = field(compare=False)  # A row for each frame.
    moves: Bools = field(compare=False)  # (J,) The joints that it has a say in.
    bones: tuple[str, ...] = field(default=(), compare=False)  # Those that it moves, and that are no joint's.
    bases: Floats = field(default_factory=lambda: np.empty((1, 0, len(UNPOSED))), compare=False)  # (F, bones, 10)

    def __len__(self) -> int:
        return len(self.poses.position)

    def __deepcopy__(self, memo: Any) -> "Clip":
        return self

    @property
    def seconds(self) -> float:
        return (len(self) - 1) / self.fps

    @property
    def seconds_played(self) -> float:
        """A single pose is held for a moment."""
        return self.seconds if self.seconds > _POSE_SECONDS else _HOLDING_SECONDS

    def local_pose(self, frame: float) -> LocalPose:
        first, second, share = self.around(frame)
        ends, shares = select(self.poses, np.array([first, second])), np.array([1 - share, share])
        before, after = ends.local_rotations()
        rotation, bones = slerp(before, after, np.full(JOINTS, share)), np.tensordot(shares, bones_of(ends), 1)
        return LocalPose(shares @ ends.position[:, Joint.HIPS], rotation, bones, shares @ ends.grip, shares @ ends.toes)

    def around(self, frame: float) -> tuple[int, int, float]:
        """The poses on either side of a frame, and its share of the way. The ends are held."""
        frame = min(max(frame, 0.0), len(self) - 1)
        return int(frame), int(np.ceil(frame)), frame % 1


def bases_between(first: Floats, second: Floats, share: float) -> Floats:
    mixed = first + (second.astype(float) - first) * share
    mixed[:, ROTATION] = mix_quaternions(first[:, ROTATION], second[:, ROTATION], share)
    return mixed
