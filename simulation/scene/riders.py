"""Things that ride on an agent's joint, such as its face, or a prop that is parented to its hand.

What each rides on is a pair of an agent and a joint; the agent is -1 for what rides on none.
"""

from ...basics.arrays import Floats, Ints
from ...basics.geometry import rotate, unrotate
from ...motion.body.skeleton import Pose

NOTHING = (-1, 0)


def ridden(points: Floats, rides: Ints, base: Pose, pose: Pose) -> Floats:
    """Where points (..., n, 3) of the characters' own animation, `base`, are in `pose`."""
    (rows,) = (rides[:, 0] >= 0).nonzero()
    if not len(rows):
        return points
    joint, moved = (rides[rows, 0], rides[rows, 1]), points.copy()
    local = unrotate(base.rotation[joint], points[..., rows, :] - base.position[joint])
    moved[..., rows, :] = pose.position[joint] + rotate(pose.rotation[joint], local)
    return moved
