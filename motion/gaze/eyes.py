"""The eyes hold a point of the world, which makes them counter-rotate when the head moves.

The point jumps (a saccade), glides (pursuit) or stays (the paper's static tracking). Tracking starts at one boundary,
the required overlap, and ends at another, the centre; without that asymmetry the gaze oscillates along the boundary
when agent and object move in parallel.
"""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK, TICKS_PER_SECOND
from ...basics.geometry import (
    FORWARD,
    about,
    angle_between,
    cross,
    length,
    limit_length,
    reject,
    rotate,
    unit,
    unrotate,
)
from ...perception.vision_space import (
    angular_radius,
    by_attention,
    clear_zone,
    from_polar,
    overlap,
    required_overlap,
    to_polar,
)
from .aim import IDLE, IDLE_DISTANCE, Aim
from .saccade import saccade_progress, saccade_ticks
from .settings import GazeSettings

_PURSUIT_GAIN = 0.95
_REFRACTORY_TICKS = round(0.13 * TICKS_PER_SECOND)
_ACCOMMODATION_TIME = 0.08
# A saccade's latency varies by this factor, as a standard deviation of its logarithm.
_LATENCY_SPREAD = 0.25
# Even a large object is looked at in its middle.
_LARGEST_CIRCLE = np.radians(2.0)
_NEVER = 2**62


class Eyes:
    def __init__(self, settings: GazeSettings, vision_delay: Floats, size: Floats, keys: Ints) -> None:
        agents = len(keys)
        self._range, self._keys, self._size = settings.eye_range, keys, size
        self._pursuit_step = np.radians(settings.pursuit_speed) * TICK
        self._decision_time = np.maximum(settings.reaction_time - vision_delay, 0.0)
        self._due = np.full(agents, _NEVER)
        self._ticks = np.ones(agents, int)
        self._direction, self._start, self._idle_line = np.tile(FORWARD, (3, agents, 1))
        self.subject = np.full(agents, IDLE)
        self.fixation = np.zeros((agents, 3))
        self.pursued = np.zeros((agents, 3))  # The velocity that the fixation has.
        self.saccade_began = np.full(agents, -TICKS_PER_SECOND)
        self.amplitude = np.zeros(agents)
        self.shift = np.zeros(agents)  # The whole turn that the last saccade began, which may exceed the eyes' range.

    def track(self, tick: int, eye: Floats, own_head: Floats, head: Floats, aim: Aim, attention: Floats) -> None:
        """Move the fixation. `own_head` (A, 3, 3) is the character's own rotation, and `head` ours at the last tick."""
        idle = self.subject == IDLE
        if idle.any():
            carried = eye + rotate(own_head, self._idle_line) * IDLE_DISTANCE * self._size[:, None]
            self.fixation[idle] = carried[idle]
        if tick == 0:
            self._direction = unit(self.fixation - eye)
        held, wanted = self.fixation - eye, aim.point - eye
        error = angle_between(held, wanted)
        circle = np.minimum(angular_radius(aim.radius, length(wanted)), _LARGEST_CIRCLE)
        astray = overlap(clear_zone(attention), circle, error) < required_overlap(attention)
        changed = aim.subject != self.subject
        launch = self._decide(tick, changed | astray, aim.urgent & (~changed | (aim.subject < IDLE)), attention)
        gliding = ~changed & ~idle & (aim.urgent | (aim.centring & ~astray))
        self._glide(eye, held, wanted, aim, gliding, attention)
        if launch.any():
            self._launch(tick, launch, eye, own_head, head, aim)

    def direction(self, tick: int, eye: Floats, head: Floats) -> Floats:
        """(A, 3) The line of sight in the world, given where the head has come to."""
        goal = self._within_range(unit(self.fixation - eye), head)
        phase = (tick - self.saccade_began + 1) / self._ticks
        rows = np.flatnonzero(phase < 1)
        if len(rows):
            progress = saccade_progress(phase[rows], self.amplitude[rows], self._ticks[rows])
            start = self._start[rows]
            turn = about(unit(cross(start, goal[rows])), angle_between(start, goal[rows]) * progress)
            goal[rows] = rotate(turn, start)
        self._direction = goal
        return goal

    def _decide(self, tick: int, needed: Bools, urgent: Bools, attention: Floats) -> Bools:
        """Which agents start a saccade now, having needed one for their latency."""
        self._due[~needed] = _NEVER
        new = np.flatnonzero(needed & (self._due == _NEVER))
        if len(new):
            spread = np.exp(_LATENCY_SPREAD * noise.normal(self._keys[new], "latency", tick)[:, 0])
            latency = self._decision_time[new] * spread * by_attention(attention[new], 1.1, 0.8)
            self._due[new] = tick + np.rint(latency / TICK).astype(int)
        rested = tick >= self.saccade_began + self._ticks + _REFRACTORY_TICKS
        return needed & rested & (urgent | (tick >= self._due))

    def _glide(self, eye: Floats, held: Floats, wanted: Floats, aim: Aim, gliding: Bools, attention: Floats) -> None:
        line, distance, target_distance = unit(held), length(held)[:, None], length(wanted)[:, None]
        sweep = _PURSUIT_GAIN * reject(aim.velocity, line) / np.maximum(target_distance, 1e-3)
        correction = (unit(wanted) - line) * by_attention(attention, 3.0, 8.0)[:, None]
        line = unit(line + limit_length((sweep + correction) * TICK, self._pursuit_step))
        closing = (aim.velocity * line).sum(axis=1, keepdims=True)
        distance += (closing + (target_distance - distance) / _ACCOMMODATION_TIME) * TICK
        point = eye + line * np.maximum(distance, 0.05 * self._size[:, None])
        self.fixation = np.where(gliding[:, None], point, self.fixation)
        self.pursued = aim.velocity * gliding[:, None]

    def _launch(self, tick: int, launch: Bools, eye: Floats, own_head: Floats, head: Floats, aim: Aim) -> None:
        line = unit(aim.point - eye)
        self.fixation[launch], self.subject[launch] = aim.point[launch], aim.subject[launch]
        self._idle_line[launch] = unrotate(own_head, line)[launch]
        self._start[launch] = self._direction[launch]
        self.shift[launch] = angle_between(self._direction, line)[launch]
        self.amplitude[launch] = angle_between(self._direction, self._within_range(line, head))[launch]
        self._ticks[launch] = saccade_ticks(self.amplitude[launch])
        self.saccade_began[launch], self._due[launch] = tick, _NEVER

    def _within_range(self, line: Floats, head: Floats) -> Floats:
        eccentricity, bearing = to_polar(unrotate(head, line))
        # Straight behind, the bearing swings freely; easing back toward the middle keeps the eyes from rolling round.
        reach = self._range * np.minimum((np.pi - eccentricity) / (np.pi / 4), 1.0)
        return rotate(head, from_polar(np.minimum(eccentricity, reach), bearing))
