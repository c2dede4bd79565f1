"""A goal's posts, bar and net, and where a loose prop meets them."""

from dataclasses import dataclass

import cython
import numpy as np

from ..basics import geometry
from ..basics.arrays import Floats
from ..basics.clock import TICK
from ..simulation.physics.obstacles import CLEARANCE, HARD, SLIDING, SOFT
from .keep_goal.briefing import Goals

if not cython.compiled:
    from ..basics.closest import closest_on_segment
    from ..basics.vectors import FORWARD, RIGHT, UP, ZERO, Flag, Index, Mat, Vec, float_at, mat_at, vec_at
    from ..simulation.physics.contact import first_contact
    from ..simulation.physics.obstacles import Path

# A regulation goal, in metres.
GOAL_WIDTH = 7.32
GOAL_HEIGHT = 2.44
GOAL_DEPTH = 1.8
POST_RADIUS = 0.06
NET_GIVE = 0.6
# Between these multiples of an adult's stature, a keeper plays with regulation gear; beyond them, gear to its scale.
HUMAN_SIZES = (0.6, 1.4)
_POST_RESTITUTION = 0.72
_POST_FRICTION = 0.2
_NET_RESTITUTION = 0.07
_NET_FRICTION = 1.5


@dataclass(frozen=True)
class GoalFrames(Goals):
    """Goals as things to hit. The posts stand on the goal line, and the net is a box behind them."""

    depth: Floats  # (G,)
    post_radius: Floats  # (G,)
    give: Floats  # (G,) How far the hardest shot stretches the net.

    @classmethod
    def regulation(cls, count: int = 1) -> "GoalFrames":
        """At the origin, with the pitch toward +Y."""
        sizes = (np.full(count, size) for size in (GOAL_WIDTH, GOAL_HEIGHT, GOAL_DEPTH, POST_RADIUS, NET_GIVE))
        return cls(np.zeros((count, 3)), np.tile(geometry.IDENTITY, (count, 1, 1)), *sizes)


def in_goal_frame(goals: GoalFrames, goal: Index, point: Vec) -> Vec:
    """From the middle of the goal line, with the pitch toward +Y."""
    return mat_at(goals.facing, goal).unrotate(point - vec_at(goals.centre, goal))


def sweep_goal(path: Path, goals: GoalFrames, goal: Index, is_netted: Flag) -> None:
    """A prop that is inside a goal meets only the frame. The rest is left to `Nets`."""
    facing, post = mat_at(goals.facing, goal), float_at(goals.post_radius, goal)
    side, top = float_at(goals.width, goal) / 2 + post, float_at(goals.height, goal) + post
    back, start = -float_at(goals.depth, goal), in_goal_frame(goals, goal, path.start)
    margin = path.radius + post + TICK * path.velocity.length()
    if not (abs(start.x) < side + margin and back - margin < start.y < margin and -margin < start.z < top + margin):
        return
    left, right, rise = RIGHT * -side, RIGHT * side, UP * top
    _sweep_bar(path, facing, start, left, left + rise, post)
    _sweep_bar(path, facing, start, left + rise, right + rise, post)
    _sweep_bar(path, facing, start, right + rise, right, post)
    if not is_netted:
        corner = Vec(side, back, top)
        _sweep_sheet(path, facing, start, RIGHT, -side, corner)
        _sweep_sheet(path, facing, start, RIGHT, side, corner)
        _sweep_sheet(path, facing, start, FORWARD, back, corner)
        _sweep_sheet(path, facing, start, UP, top, corner)


@cython.cfunc
def _sweep_bar(path: Path, facing: Mat, start: Vec, root: Vec, tip: Vec, radius: float) -> None:
    """Points are in the goal's frame."""
    velocity = facing.unrotate(path.velocity)
    share = first_contact(start, velocity * path.left, root, tip, path.radius + radius)
    if share <= 1:
        centre = start + velocity * (path.left * share)
        normal = (centre - closest_on_segment(centre, root, tip)).unit()
        if velocity.dot(normal) < -SLIDING:
            path.meet(share * path.left, facing * normal, ZERO, _POST_RESTITUTION, _POST_FRICTION, HARD, -1)


@cython.cfunc
def _sweep_sheet(path: Path, facing: Mat, start: Vec, axis: Vec, level: float, corner: Vec) -> None:
    """One side of the net, which is taut from outside. `corner` is the far one of the net's box."""
    velocity, height = facing.unrotate(path.velocity), start.dot(axis) - level
    normal = -axis if height < 0 else axis
    gap, closing = abs(height) - path.radius, -velocity.dot(normal)
    if closing > SLIDING and gap < closing * path.left:
        wait, edge = max(gap, 0.0) / closing, path.radius + CLEARANCE
        centre = start + velocity * wait
        if abs(centre.x) < corner.x + edge and corner.y - edge < centre.y < 0 and centre.z < corner.z + edge:
            path.meet(wait, facing * normal, ZERO, _NET_RESTITUTION, _NET_FRICTION, SOFT, -1)
