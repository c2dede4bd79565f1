"""Where the gaze should go: to the belief, ahead of it, to the animator's target, or idly about."""

from dataclasses import dataclass

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT, TICKS_PER_SECOND
from ...basics.geometry import GRAVITY, clamp, from_spherical, length, rotate, unit
from ...perception.attention.focus import Focus
from .settings import GazeSettings

IDLE = -1
DIRECTED = -2
IDLE_DISTANCE = 5.0
_LINGERING_TICKS = TICKS_PER_SECOND // 2
_GLANCE_TIMES = (0.8, 2.5)
# For a lively agent this share of idle glances is so many times wider, which makes some five head turns a minute.
_LOOKS_ROUND, _LOOKING_ROUND = 0.1, 5.0
# Motion must last this many seconds to be pursued, and may then pause for this long.
_CONVINCING, _LONGEST_PAUSE = 0.11, 0.3
# The eyes jump to a predicted bounce this long before the ball gets there, if it is falling at least this fast.
_BOUNCE_LEAD, _BOUNCE_SPEED = 0.16, 2.0


@dataclass(frozen=True)
class Direction:
    """The animator's "look at this now"."""

    point: Floats  # (A, 3)
    weight: Floats  # (A,)

    def or_else(self, point: Floats) -> "Direction":
        """With `point` (A, 3), unless that is NaN, for the agents that the animator does not direct."""
        own = (self.weight == 0) & ~np.isnan(point[:, 0])
        return Direction(np.where(own[:, None], point, self.point), self.weight + own) if own.any() else self


@dataclass(frozen=True)
class Aim:
    subject: Ints  # (A,) A stimulus, `IDLE` or `DIRECTED`.
    point: Floats  # (A, 3)
    velocity: Floats  # (A, 3) Zero for a point that is not to be pursued.
    radius: Floats  # (A,)
    urgent: Bools  # (A,) Already under way or foreseen, so no reaction time applies.
    centring: Bools  # (A,) Keep it in the very centre, and not merely in the clear zone.


class Aimer:
    def __init__(
        self,
        settings: GazeSettings,
        decision_time: Floats,
        size: Floats,
        keys: Ints,
        moves_on: Bools,
        looks_round: Bools,
    ) -> None:
        self._amplitude, self._size, self._keys = settings.idle_glances, size, keys
        self._widest = np.where(looks_round, _LOOKING_ROUND, 1.0)
        self._moves_on, self._curious_at = moves_on, np.zeros(len(keys), int)
        self._convincing = np.maximum(decision_time, _CONVINCING)
        self._moved_for: Floats = np.zeros(len(keys))
        self._stimulus: Ints = np.full(len(keys), IDLE)
        self._glance = from_spherical(*np.zeros((2, len(keys))))
        self._next_glance = self._glance_ticks(noise.uniform(keys, "first glance", 0)[:, 0])
        self._last_directed: Direction | None = None

    def aim(self, tick: int, eye: Floats, head: Floats, focus: Focus, expected: Floats, directed: Direction) -> Aim:
        """Asked once a thought. `head` (A, 3, 3) is the character's own.

        `expected` (A, 3) is where a hidden focus should reappear, or NaN.
        """
        moving = self._keeps_moving(focus)
        ahead = np.where(np.isnan(expected), _coming_bounce(focus, moving), expected)
        waiting = ~np.isnan(ahead[:, :1])
        self._curious_at[~(self._moves_on & focus.identified)] = tick
        subject = np.where(tick - self._curious_at > _LINGERING_TICKS, IDLE, focus.stimulus)
        idle = subject == IDLE
        point = np.where(waiting, ahead, np.where((focus.moving & ~moving)[:, None], focus.perceived, focus.position))
        if np.count_nonzero(idle):
            point[idle] = (eye + rotate(head, self._idle_glance(tick)) * IDLE_DISTANCE * self._size[:, None])[idle]
        moving &= ~idle
        velocity = focus.velocity * (moving[:, None] & ~waiting)
        aim = Aim(subject, point, velocity, focus.radius * ~idle, moving, moving | ~focus.identified)
        last, self._last_directed = self._last_directed, directed
        if not np.count_nonzero(directed.weight):
            return aim
        last = last or directed
        return _directed(aim, eye, directed, (directed.point - last.point) * (last.weight > 0)[:, None] / THOUGHT)

    def _keeps_moving(self, focus: Focus) -> Bools:
        """For a moment a jump looks like a great speed, and eyes that believed it would overshoot."""
        moved_for = self._moved_for * (focus.stimulus == self._stimulus) + np.where(focus.moving, THOUGHT, -THOUGHT)
        self._moved_for, self._stimulus = clamp(moved_for, 0.0, self._convincing + _LONGEST_PAUSE), focus.stimulus
        return focus.moving & (self._moved_for > self._convincing)

    def _idle_glance(self, tick: int) -> Floats:
        # Catching up on glances that fell due while busy would make one agent's timing depend on the others'.
        while (due := np.flatnonzero(self._next_glance <= tick)).size:
            draw = noise.uniform(self._keys[due], "glance", self._next_glance[due], 4)
            spread = (2 * draw[:, :2] - 1) * self._amplitude[due, None]
            spread[:, 0] *= np.where(draw[:, 3] < _LOOKS_ROUND, self._widest[due], 1.0)
            self._glance[due] = from_spherical(spread[:, 0], 0.4 * spread[:, 1])
            self._next_glance[due] += self._glance_ticks(draw[:, 2])
        return self._glance

    @staticmethod
    def _glance_ticks(draw: Floats) -> Ints:
        return (np.interp(draw, (0, 1), _GLANCE_TIMES) * TICKS_PER_SECOND).astype(int)


def _coming_bounce(focus: Focus, moving: Bools) -> Floats:
    """(A, 3) Where a falling focus is about to meet the surface under it, or NaN."""
    height, fall = focus.position[:, 2] - focus.floor, -focus.velocity[:, 2]
    bounce = np.full(focus.position.shape, np.nan)
    near = height < (fall + GRAVITY * _BOUNCE_LEAD / 2) * _BOUNCE_LEAD
    (rows,) = (moving & near & (height > 0) & (fall > _BOUNCE_SPEED)).nonzero()
    if len(rows):
        time = (np.sqrt(fall[rows] ** 2 + 2 * GRAVITY * height[rows]) - fall[rows]) / GRAVITY
        bounce[rows] = focus.position[rows] + focus.velocity[rows] * time[:, None]
        bounce[rows, 2] = focus.floor[rows]
    return bounce


def _directed(aim: Aim, eye: Floats, directed: Direction, velocity: Floats) -> Aim:
    """`aim` pulled toward the animator's target by its weight."""
    weight, active = directed.weight[:, None], directed.weight > 0
    own, wanted = aim.point - eye, directed.point - eye
    distance = length(own)[:, None] * (1 - weight) + length(wanted)[:, None] * weight
    point = eye + unit(unit(own) * (1 - weight) + unit(wanted) * weight) * distance
    return Aim(
        np.where(active, DIRECTED, aim.subject),
        np.where(active[:, None], point, aim.point),
        aim.velocity * (1 - weight) + velocity * weight,
        aim.radius * ~active,
        aim.urgent | active,
        aim.centring | active,
    )
