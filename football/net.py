"""A net from the inside: it gives, takes all the life out of a ball, and keeps it."""

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.clock import TICK
from ..basics.geometry import TINY, dot, length, rotate, unrotate
from ..simulation.physics.state import Mode, PropState
from .goal_frame import GoalFrames

# A ball this fast stretches a net by all of its give.
_FULL_STRETCH_SPEED = 34.0
_SPRING_BACK_SECONDS = 0.22
_LEAST_SPRING_BACK_SPEED = 0.15
# A ball that has been in the folds drags the loose foot of the net, which stops it.
_TANGLED_STOP_SECONDS = 0.35


def stretch_of(goals: GoalFrames, goal: Ints | int, centre: Floats, radius: Floats | float) -> Floats:
    """(n, 3) How far balls inside those goals have pushed the net out, in the world."""
    facing, post = goals.facing[goal], goals.post_radius[goal]
    x, y, z = unrotate(facing, centre - goals.centre[goal]).T
    side, top = goals.width[goal] / 2 + post - radius, goals.height[goal] + post - radius
    # In the mouth it is the frame that a ball meets.
    behind = y < -radius
    beyond = x - np.clip(x, -side, side), np.minimum(y + goals.depth[goal] - radius, 0.0), np.maximum(z - top, 0.0)
    return rotate(facing, np.column_stack(beyond) * behind[:, None])


class Nets:
    def __init__(self, goals: GoalFrames, props: int) -> None:
        self._goals = goals
        self.goal_of = np.full(props, -1)  # The goal that each prop is in, or -1.
        self._tangled = np.zeros(props, bool)
        self._last = np.full((props, 3), np.nan)
        self.changes: list[tuple[float, int, int]] = []  # When a prop came into which goal, or -1 as it left.

    def hold(self, now: float, props: PropState) -> None:
        """After the props have moved."""
        before = self.goal_of.copy()
        for goal in range(len(self._goals.width)):
            self._find_entries(goal, props)
        self._last[:] = props.position
        self.changes += [(now, row, self.goal_of[row]) for row in np.flatnonzero(self.goal_of != before).tolist()]
        self._tangled &= self.goal_of >= 0
        (rows,) = ((self.goal_of >= 0) & (props.mode == Mode.FREE)).nonzero()
        if len(rows):
            self._brake(rows, props)

    def _find_entries(self, goal: int, props: PropState) -> None:
        goals = self._goals
        before, after = ((place - goals.centre[goal]) @ goals.facing[goal] for place in (self._last, props.position))
        x, y, z = after.T
        through_mouth = (before[:, 1] >= 0) & (y < 0) & (np.abs(x) < goals.width[goal] / 2) & (z < goals.height[goal])
        self.goal_of[(self.goal_of == goal) & ((y >= 0) | (props.mode == Mode.PLACED))] = -1
        self.goal_of[through_mouth & (props.mode != Mode.PLACED)] = goal

    def _brake(self, rows: Ints, props: PropState) -> None:
        goal = self.goal_of[rows]
        stretch = stretch_of(self._goals, goal, props.position[rows], props.radius[rows])
        depth = length(stretch)
        self._tangled[rows] |= depth > 0
        rate = np.where(
            depth > 0, _FULL_STRETCH_SPEED / self._goals.give[goal], self._tangled[rows] / _TANGLED_STOP_SECONDS
        )
        kept = np.exp(-rate * TICK)[:, None]
        # The net's own velocity, which the ball takes on. It falls freely once it has stopped driving into the folds.
        is_caught = dot(props.velocity[rows], stretch) > 0
        springing = -stretch * (1 / _SPRING_BACK_SECONDS + _LEAST_SPRING_BACK_SPEED / (depth + TINY))[:, None]
        springing[:, 2] += (props.velocity[rows, 2] - springing[:, 2]) * ~is_caught
        props.velocity[rows] = springing + (props.velocity[rows] - springing) * kept
        props.spin[rows] *= kept
