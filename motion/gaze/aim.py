"""Where the gaze should go: to the belief, ahead of it, to the animator's target, or idly about."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT, TICKS_PER_SECOND
from ...basics.geometry import GRAVITY, UP, clamp, from_spherical, heading_of, length, rotate, turned_by, unit, wrapped
from ...perception.attention.focus import Focus
from ...perception.senses.self_knowledge import SelfKnowledge
from .prompts import Prompts
from .settings import GazeSettings

IDLE = -1
DIRECTED = -2
FOLLOWED = -3  # The place at which someone else is looking.
IDLE_DISTANCE = 5.0  # Metres, for an adult.
_LINGERING_TICKS = TICKS_PER_SECOND // 2
_GLANCE_SECONDS_RANGE = (0.8, 2.5)
_WIDE_GLANCE_CHANCE = 0.1  # It makes some five head turns a minute.
_WIDE_GLANCE_FACTOR = 5.0
_SECONDS_BEFORE_PURSUIT = 0.11
_LONGEST_PURSUED_PAUSE_SECONDS = 0.3
_BOUNCE_LEAD_SECONDS = 0.16  # The eyes jump to a predicted bounce before the ball gets there.
_SLOWEST_BOUNCE_SPEED = 2.0  # m/s
_WALKING_SPEED = 0.35  # m/s for an adult, from which idle eyes go along its way.
_PATH_DIP_SLOPE = 0.1
_OVER_THE_SHOULDER = np.radians(60)
_BACKWARD = np.radians(115)


@dataclass(frozen=True)
class Direction:
    """The animator's "look at this now"."""

    point: Floats  # (A, 3)
    weight: Floats  # (A,)
    face: Floats | float = 0.0  # (A,) The radius of the face that is at the point, if one is.
    step: Ints | int = 0  # (A,) It changes when the point jumps, which the eyes must not take for speed.
    lead: Floats | float = 0.0  # (A, 3) From the point to where the head should aim meanwhile.

    def or_else(self, point: Floats) -> "Direction":
        """With `point` (A, 3), unless that is NaN, for the agents that the animator does not direct."""
        own = (self.weight == 0) & ~np.isnan(point[:, 0])
        if not own.any():
            return self
        point = np.where(own[:, None], point, self.point)
        return replace(self, point=point, weight=self.weight + own, face=self.face * ~own, step=self.step - own)


@dataclass(frozen=True)
class Aim:
    subject: Ints  # (A,) A stimulus, `IDLE` or `DIRECTED`.
    point: Floats  # (A, 3)
    velocity: Floats  # (A, 3) Zero for a point that is not to be pursued.
    radius: Floats  # (A,)
    urgent: Bools  # (A,) Already under way or foreseen, so no reaction time applies.
    centring: Bools  # (A,) Keep it in the very centre, and not merely in the clear zone.
    detail: Floats  # (A, 3) The part of the point that is for the eyes alone, and that the head does not follow.
    jumps: Bools  # (A,) The point has moved on purpose, so a saccade follows however short it is.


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
        self._widest = np.where(looks_round, _WIDE_GLANCE_FACTOR, 1.0)
        self._moves_on, self._curious_at = moves_on, np.zeros(len(keys), int)
        self._convincing = np.maximum(decision_time, _SECONDS_BEFORE_PURSUIT)
        self._moved_for: Floats = np.zeros(len(keys))
        self._stimulus: Ints = np.full(len(keys), IDLE)
        self._glance = from_spherical(*np.zeros((2, len(keys))))
        self._next_glance = self._glance_ticks(noise.uniform(keys, "first glance", 0)[:, 0])
        self._last_directed: Direction | None = None

    def aim(self, tick: int, eye: Floats, head: Floats, prompts: Prompts, directed: Direction) -> Aim:
        """Asked once a thought. `head` (A, 3, 3) is the character's own."""
        focus, expected = prompts.focus, prompts.expected
        moving = self._keeps_moving(focus)
        ahead = np.where(np.isnan(expected), _coming_bounce(focus, moving), expected)
        waiting = ~np.isnan(ahead[:, :1])
        self._curious_at[~(self._moves_on & focus.identified)] = tick
        subject = np.where(tick - self._curious_at > _LINGERING_TICKS, IDLE, focus.stimulus)
        idle = subject == IDLE
        point = np.where(waiting, ahead, np.where((focus.moving & ~moving)[:, None], focus.perceived, focus.position))
        if np.count_nonzero(idle):
            line = _along_the_way(rotate(head, self._idle_glance(tick)), head, prompts.own, self._size)
            point[idle] = (eye + line * IDLE_DISTANCE * self._size[:, None])[idle]
        if np.count_nonzero(following := ~np.isnan(prompts.followed[:, 0])):
            subject[following], point[following], idle = FOLLOWED, prompts.followed[following], idle | following
        moving &= ~idle
        velocity = focus.velocity * (moving[:, None] & ~waiting)
        centring, never = moving | ~focus.identified, np.zeros_like(idle)
        aim = Aim(subject, point, velocity, focus.radius * ~idle, moving, centring, 0 * point, never)
        last, self._last_directed = self._last_directed, directed
        if not np.count_nonzero(directed.weight):
            return aim
        last = last or directed
        steady = (last.weight > 0) & (last.step == directed.step)
        return _directed(aim, eye, directed, (directed.point - last.point) * steady[:, None] / THOUGHT, ~steady)

    def _keeps_moving(self, focus: Focus) -> Bools:
        """For a moment a jump looks like a great speed, and eyes that believed it would overshoot."""
        moved_for = self._moved_for * (focus.stimulus == self._stimulus) + np.where(focus.moving, THOUGHT, -THOUGHT)
        self._moved_for, self._stimulus = (
            clamp(moved_for, 0.0, self._convincing + _LONGEST_PURSUED_PAUSE_SECONDS),
            focus.stimulus,
        )
        return focus.moving & (self._moved_for > self._convincing)

    def _idle_glance(self, tick: int) -> Floats:
        # Catching up on glances that fell due while busy would make one agent's timing depend on the others'.
        while (due := np.flatnonzero(self._next_glance <= tick)).size:
            draw = noise.uniform(self._keys[due], "glance", self._next_glance[due], 4)
            spread = (2 * draw[:, :2] - 1) * self._amplitude[due, None]
            spread[:, 0] *= np.where(draw[:, 3] < _WIDE_GLANCE_CHANCE, self._widest[due], 1.0)
            self._glance[due] = from_spherical(spread[:, 0], 0.4 * spread[:, 1])
            self._next_glance[due] += self._glance_ticks(draw[:, 2])
        return self._glance

    @staticmethod
    def _glance_ticks(draw: Floats) -> Ints:
        return (np.interp(draw, (0, 1), _GLANCE_SECONDS_RANGE) * TICKS_PER_SECOND).astype(int)


def _along_the_way(line: Floats, head: Floats, own: SelfKnowledge, size: Floats) -> Floats:
    """`line` (A, 3), turned with the way that it is going, unless that is backward."""
    going = clamp(length(own.velocity) / (_WALKING_SPEED * np.sqrt(size)) - 1, 0.0, 1.0) * own.liveliness
    if not np.count_nonzero(going):
        return line
    turn = wrapped(heading_of(own.velocity) - heading_of(head[:, :, 1]))
    going = going * (np.abs(turn) < _BACKWARD)
    return (
        turned_by(line, going * clamp(turn, -_OVER_THE_SHOULDER, _OVER_THE_SHOULDER))
        - UP * _PATH_DIP_SLOPE * going[:, None]
    )


def _coming_bounce(focus: Focus, moving: Bools) -> Floats:
    """(A, 3) Where a falling focus is about to meet the surface under it, or NaN."""
    height, fall = focus.position[:, 2] - focus.floor, -focus.velocity[:, 2]
    bounce = np.full(focus.position.shape, np.nan)
    near = height < (fall + GRAVITY * _BOUNCE_LEAD_SECONDS / 2) * _BOUNCE_LEAD_SECONDS
    (rows,) = (moving & near & (height > 0) & (fall > _SLOWEST_BOUNCE_SPEED)).nonzero()
    if len(rows):
        time = (np.sqrt(fall[rows] ** 2 + 2 * GRAVITY * height[rows]) - fall[rows]) / GRAVITY
        bounce[rows] = focus.position[rows] + focus.velocity[rows] * time[:, None]
        bounce[rows, 2] = focus.floor[rows]
    return bounce


def _directed(aim: Aim, eye: Floats, directed: Direction, velocity: Floats, new: Bools) -> Aim:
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
        -directed.lead * weight,
        active & new,
    )
