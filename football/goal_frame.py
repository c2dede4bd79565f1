"""A goal's posts, bar and net, and where a loose prop meets them."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats, select
from ..basics.clock import TICK
from ..basics.geometry import IDENTITY, closest_on_segment, dot, length, rotate, unit, unrotate
from ..simulation.physics.contact import first_contact
from ..simulation.physics.obstacles import CLEARANCE, HARD, SLIDING, SOFT, Hits, Paths, still_hits
from .keep_goal.briefing import Goals

# A regulation goal, in metres.
GOAL_WIDTH = 7.32
GOAL_HEIGHT = 2.44
GOAL_DEPTH = 1.8
POST_RADIUS = 0.06
NET_GIVE = 0.6
# Between these multiples of an adult's stature, a keeper plays with regulation gear; beyond them, gear to its scale.
HUMAN_SIZES = (0.6, 1.4)
_POST_RESTITUTION_FRICTION = (0.72, 0.2)
_NET_RESTITUTION_FRICTION = (0.07, 1.5)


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
        return cls(np.zeros((count, 3)), np.tile(IDENTITY, (count, 1, 1)), *sizes)


def sweep_goal(paths: Paths, goals: GoalFrames, goal: int, netted: Bools) -> list[Hits]:
    """`netted` (N,) marks the props that are inside a goal, which are left to `Nets`."""
    facing, post = goals.facing[goal], goals.post_radius[goal]
    side, top, back = goals.width[goal] / 2 + post, goals.height[goal] + post, -goals.depth[goal]
    start = unrotate(facing, paths.start - goals.centre[goal])
    margin = (paths.radius + post + TICK * length(paths.velocity))[:, None]
    near = ((start + margin > [-side, back, 0.0]) & (start - margin < [side, 0.0, top])).all(axis=1)
    if not near.any():
        return []
    paths, start = select(paths, near), start[near]
    velocity, left, radius = unrotate(facing, paths.velocity), TICK - paths.elapsed, paths.radius[:, None]
    step, found = velocity * left[:, None], []

    if (start[:, 1] > -margin[near, 0]).any():
        corners = np.array([[-side, 0.0, 0.0], [-side, 0.0, top], [side, 0.0, top], [side, 0.0, 0.0]])
        shares = first_contact(start[:, None], (start + step)[:, None], corners[:-1], corners[1:], radius + post)
        rows, bar = np.nonzero(np.isfinite(shares))
        centre = start[rows] + step[rows] * shares[rows, bar, None]
        normal = unit(centre - closest_on_segment(centre, corners[bar], corners[bar + 1]))
        met = dot(velocity[rows], normal) < -SLIDING
        if met.any():
            wait = shares[rows, bar] * left[rows]
            found.append(
                still_hits(paths, rows[met], wait[met], rotate(facing, normal[met]), _POST_RESTITUTION_FRICTION, HARD)
            )

    # Four sheets, taut from outside: two sides, the back and the roof.
    axis, level = np.array([0, 0, 1, 2]), np.array([-side, side, back, top])
    outward = np.where(start[:, axis] < level, -1.0, 1.0)
    gap, closing = (start[:, axis] - level) * outward - radius, -velocity[:, axis] * outward
    rows, sheet = np.nonzero((closing > SLIDING) & (gap < closing * left[:, None]) & ~netted[paths.prop, None])
    if len(rows):
        wait = np.maximum(gap[rows, sheet], 0.0) / closing[rows, sheet]
        x, y, z = (start[rows] + velocity[rows] * wait[:, None]).T
        edge = radius[rows, 0] + CLEARANCE
        met = (np.abs(x) < side + edge) & (y > back - edge) & (y < 0) & (z < top + edge)
        if met.any():
            normal = facing.T[axis[sheet]] * outward[rows, sheet, None]
            found.append(still_hits(paths, rows[met], wait[met], normal[met], _NET_RESTITUTION_FRICTION, SOFT))
    return found
