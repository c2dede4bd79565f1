"""Things that ride on an agent's joint, such as its face, or a prop that is parented to its hand.

What each rides on is a pair of an agent and a joint; the agent is -1 for what rides on none.
"""

import cython

from ...basics.arrays import Floats, Ints
from ...motion.body.skeleton import Pose

if not cython.compiled:
    from ...basics.vectors import int_at, mat_at, put_vec, vec_at

NOTHING = (-1, 0)


def ridden(points: Floats, rides: Ints, base: Pose, pose: Pose) -> Floats:
    """Where points (..., n, 3) of the characters' own animation, `base`, are in `pose`."""
    moved = points
    for point in range(len(rides)):
        agent, joint = int_at(rides, point, 0), int_at(rides, point, 1)
        if agent < 0:
            continue
        if moved is points:
            moved = points.copy()
            worlds = moved.reshape(-1, len(rides), 3)
        turn = mat_at(pose.rotation, agent, joint) * mat_at(base.rotation, agent, joint).inverse()
        start, end = vec_at(base.position, agent, joint), vec_at(pose.position, agent, joint)
        for world in range(len(worlds)):
            put_vec(end + turn * (vec_at(worlds, world, point) - start), worlds, world, point)
    return moved
