"""A net from the inside: it gives, takes all the life out of a ball, and keeps it."""

import cython
import numpy as np

from ..basics.arrays import Floats
from ..basics.clock import TICK
from ..simulation.physics.state import Mode, PropState
from .goal_frame import GoalFrames

if not cython.compiled:
    from math import exp

    from ..basics.scalars import clamp
    from ..basics.vectors import TINY, ZERO, Flag, Index, Vec, bool_at, float_at, int_at, mat_at, put, put_vec, vec_at
    from .goal_frame import in_goal_frame

# A ball this fast stretches a net by all of its give.
_FULL_STRETCH_SPEED = 34.0
_SPRING_BACK_SECONDS = 0.22
_LEAST_SPRING_BACK_SPEED = 0.15
# A ball that has been in the folds drags the loose foot of the net, which stops it.
_TANGLED_STOP_SECONDS = 0.35


def stretch_of(goals: GoalFrames, goal: Index, centres: Floats, radius: float) -> Floats:
    """(n, 3) How far a ball inside a goal pushes the net out from each of those places, in the world."""
    stretches = np.empty((len(centres), 3))
    for row in range(len(centres)):
        put_vec(_stretch(goals, goal, vec_at(centres, row), radius), stretches, row)
    return stretches


@cython.cfunc
def _stretch(goals: GoalFrames, goal: Index, centre: Vec, radius: float) -> Vec:
    local = in_goal_frame(goals, goal, centre)
    # In the mouth it is the frame that a ball meets.
    if local.y >= -radius:
        return ZERO
    post, depth = float_at(goals.post_radius, goal), float_at(goals.depth, goal)
    side, top = float_at(goals.width, goal) / 2 + post - radius, float_at(goals.height, goal) + post - radius
    beyond = Vec(local.x - clamp(local.x, -side, side), min(local.y + depth - radius, 0.0), max(local.z - top, 0.0))
    return mat_at(goals.facing, goal) * beyond


class Nets:
    def __init__(self, goals: GoalFrames, props: int) -> None:
        self._goals = goals
        self.goal_of = np.full(props, -1)  # The goal that each prop is in, or -1.
        self._tangled = np.zeros(props, bool)
        self._last = np.full((props, 3), np.nan)
        self.changes: list[tuple[float, int, int]] = []  # When a prop came into which goal, or -1 as it left.

    def hold(self, now: float, props: PropState) -> None:
        """After the props have moved."""
        goals, inside = self._goals, self.goal_of
        for row in range(len(inside)):
            was_in, mode = int_at(inside, row), int_at(props.mode, row)
            last, centre = vec_at(self._last, row), vec_at(props.position, row)
            goal = -1 if mode == Mode.PLACED else _goal_after(goals, was_in, last, centre)
            put_vec(centre, self._last, row)
            if goal != was_in:
                self.changes.append((now, row, goal))
                inside[row] = goal
                self._tangled[row] &= goal >= 0
            if goal >= 0 and mode == Mode.FREE:
                put(_brake(goals, goal, props, row, bool_at(self._tangled, row)), self._tangled, row)


@cython.cfunc
def _goal_after(goals: GoalFrames, inside: Index, start: Vec, end: Vec) -> Index:
    """The goal that a prop is in, or -1, once it has moved so."""
    for goal in range(len(goals.width)):
        local = in_goal_frame(goals, goal, end)
        if local.y >= 0:
            inside = -1 if inside == goal else inside
        elif abs(local.x) < float_at(goals.width, goal) / 2 and local.z < float_at(goals.height, goal):
            inside = goal if in_goal_frame(goals, goal, start).y >= 0 else inside
    return inside


@cython.cfunc
def _brake(goals: GoalFrames, goal: Index, props: PropState, row: Index, is_tangled: Flag) -> Flag:
    """Gives whether the ball has been in the folds."""
    stretch = _stretch(goals, goal, vec_at(props.position, row), float_at(props.radius, row))
    depth, velocity = stretch.length(), vec_at(props.velocity, row)
    if not (depth or is_tangled):
        return False
    stop = max(float_at(goals.give, goal), TINY) / _FULL_STRETCH_SPEED if depth else _TANGLED_STOP_SECONDS
    kept = exp(-TICK / stop)
    # The net's own velocity, which the ball takes on. It falls freely once it has stopped driving into the folds.
    springing = -stretch * (1 / _SPRING_BACK_SECONDS + _LEAST_SPRING_BACK_SPEED / (depth + TINY))
    if velocity.dot(stretch) <= 0:
        springing = Vec(springing.x, springing.y, velocity.z)
    put_vec(springing + (velocity - springing) * kept, props.velocity, row)
    put_vec(vec_at(props.spin, row) * kept, props.spin, row)
    return True
