"""The eyes hold a point of the world, which makes them counter-rotate when the head moves.

The point jumps (a saccade), glides (pursuit) or stays (the paper's static tracking). Tracking starts at one boundary,
the required overlap, and ends at another, the centre; without that asymmetry the gaze oscillates along the boundary
when agent and object move in parallel.
"""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT, TICK, TICKS_PER_SECOND
from ...basics.geometry import angle_between, dot, length, limit_length, reject, rotate, unit, unrotate
from ...basics.springs import lag
from ...perception.senses.vision_space import (
    angular_radius,
    by_attention,
    clear_zone,
    each_from_polar,
    each_to_polar,
    overlap,
    required_overlap,
)
from .aim import DIRECTED, IDLE, IDLE_DISTANCE, Aim
from .eye_limits import EyeLimits
from .saccade import saccade_progress, saccade_ticks
from .settings import GazeSettings

_PURSUIT_GAIN = 0.95
_REFRACTORY_TICKS = round(0.13 * TICKS_PER_SECOND)
_ACCOMMODATION_HALF_LIFE_SECONDS = 0.0495
_LOG_LATENCY_DEVIATION = 0.25
_LARGEST_CIRCLE = np.radians(2.0)  # Even a large object is looked at in its middle.
_CENTRE_RADIUS = np.radians(0.15)
_CENTRED_TICKS = TICKS_PER_SECOND // 2  # After which tracking ends.
_NEVER = 2**62


class Eyes:
    def __init__(
        self,
        settings: GazeSettings,
        limits: EyeLimits,
        decision_time: Floats,
        size: Floats,
        keys: Ints,
        first_line: Floats,
    ) -> None:
        agents = len(keys)
        self._range, self._keys, self._size = settings.eye_range, keys, size
        self._limits = limits
        self._pursuit_step = np.radians(settings.pursuit_speed) * THOUGHT
        self._decision_time = decision_time
        self._due = np.full(agents, _NEVER)
        self._tracks_until = np.zeros(agents, int)
        self._ticks = np.ones(agents, int)
        self._line, self._start = first_line, first_line.copy()
        self._idle_offset = np.outer(IDLE_DISTANCE * size, [0.0, 1.0, 0.0])
        self._detail = np.zeros((agents, 3))
        self._drift = np.zeros((agents, 3))  # Of the fixation, per tick.
        self.subject = np.full(agents, IDLE)
        self.fixation: Floats = np.zeros((agents, 3))
        self.pursued: Floats = np.zeros((agents, 3))  # The velocity of what they follow.
        self.quarry: Floats = np.zeros((agents, 3))  # Where that is, even if it outruns them; or else the fixation.
        self.saccade_began = np.full(agents, -TICKS_PER_SECOND)
        self.amplitude = np.zeros(agents)
        self.shift = np.zeros(agents)  # The whole turn that the last saccade began, which may exceed the eyes' range.
        self.catching_up = np.zeros(agents, bool)  # The last saccade stayed with a moving subject.

    def carry(self, eye: Floats, own_head: Floats) -> None:
        """Move the fixation on by a tick. Idle eyes ride on the character's own head, `own_head` (A, 3, 3)."""
        self.fixation = self.fixation + self._drift
        idle = self.subject == IDLE
        if np.count_nonzero(idle):
            self.fixation[idle] = (eye + rotate(own_head, self._idle_offset))[idle]

    def track(self, tick: int, eye: Floats, own_head: Floats, head: Floats, aim: Aim, attention: Floats) -> None:
        """Decide, once a thought, how the fixation moves. `head` (A, 3, 3) is our rotation at the last tick."""
        wanted = aim.point - eye
        error = angle_between(self.fixation - eye, wanted)
        circle = np.minimum(np.vectorize(angular_radius, "d")(aim.radius, length(wanted)), _LARGEST_CIRCLE)
        astray = np.vectorize(overlap, "d")(np.vectorize(clear_zone, "d")(attention), circle, error) < np.vectorize(
            required_overlap, "d"
        )(attention)
        changed = aim.subject != self.subject
        launch = self._decide(tick, changed | astray, aim.urgent & (~changed | (aim.subject < IDLE)), attention)
        launch |= aim.jumps & ((aim.subject == DIRECTED) | (~changed & (tick >= self.saccade_began + self._ticks)))
        if np.count_nonzero(launch):
            self._launch(tick, launch, eye, own_head, head, aim)
        tracking = launch | aim.centring | ((tick < self._tracks_until) & (error > _CENTRE_RADIUS))
        self._tracks_until[tracking] = tick + _CENTRED_TICKS
        gliding = (aim.subject == self.subject) & (aim.subject != IDLE) & (tick < self._tracks_until)
        self._glide(eye, wanted, aim, (gliding & (aim.urgent | ~astray))[:, None], attention)

    def direction(self, tick: int, eye: Floats, head: Floats) -> Floats:
        """(A, 3) The line of sight in the world, given where the head has come to."""
        line = self._within_range(unit(self.fixation - eye), head)
        phase = (tick + 1 - self.saccade_began) / self._ticks
        (rows,) = (phase < 1).nonzero()
        if len(rows):
            progress = saccade_progress(phase[rows], self.amplitude[rows], self._ticks[rows])[:, None]
            arc = np.maximum(self.amplitude[rows, None], 1e-6)
            line[rows] = unit(self._start[rows] * np.sin(arc * (1 - progress)) + line[rows] * np.sin(arc * progress))
        self._line = line
        return line

    def _decide(self, tick: int, needed: Bools, urgent: Bools, attention: Floats) -> Bools:
        """Which agents start a saccade now, having needed one for their latency."""
        self._due[~needed] = _NEVER
        (new,) = (needed & ~urgent & (self._due == _NEVER)).nonzero()
        if len(new):
            spread = np.exp(_LOG_LATENCY_DEVIATION * noise.normal(self._keys[new], "latency", tick)[:, 0])
            latency = self._decision_time[new] * spread * np.vectorize(by_attention, "d")(attention[new], 1.1, 0.8)
            self._due[new] = tick + (latency / TICK).astype(int)
        rested = tick >= self.saccade_began + self._ticks + _REFRACTORY_TICKS
        return needed & rested & (urgent | (tick >= self._due))

    def _glide(self, eye: Floats, wanted: Floats, aim: Aim, gliding: Bools, attention: Floats) -> None:
        self.pursued = aim.velocity * gliding
        self.quarry = np.where(gliding & aim.urgent[:, None], aim.point - aim.detail, self.fixation - self._detail)
        if not np.count_nonzero(gliding):
            self._drift = np.zeros_like(self._drift)
            return
        held = self.fixation - eye
        distance, target_distance = (np.maximum(length(offset), 1e-6)[:, None] for offset in (held, wanted))
        line = held / distance
        sweep = _PURSUIT_GAIN * reject(aim.velocity, line) / target_distance
        correction = (wanted / target_distance - line) * np.vectorize(by_attention, "d")(attention, 4.0, 9.0)[:, None]
        line = unit(line + limit_length((sweep + correction) * THOUGHT, self._pursuit_step))
        distance = lag(distance, target_distance, THOUGHT, half_life=_ACCOMMODATION_HALF_LIFE_SECONDS)
        distance += dot(aim.velocity, line)[:, None] * THOUGHT
        self._drift = (line * np.maximum(distance, 0.05 * self._size[:, None]) - held) * gliding * (TICK / THOUGHT)

    def _launch(self, tick: int, launch: Bools, eye: Floats, own_head: Floats, head: Floats, aim: Aim) -> None:
        line = unit(aim.point - eye)
        self.catching_up[launch] = (aim.urgent & (aim.subject == self.subject))[launch]
        self.fixation[launch], self.subject[launch] = aim.point[launch], aim.subject[launch]
        self._idle_offset[launch] = (unrotate(own_head, line) * IDLE_DISTANCE * self._size[:, None])[launch]
        self._start[launch], self._detail[launch] = self._line[launch], aim.detail[launch]
        self.shift[launch] = angle_between(self._line, line)[launch]
        self.amplitude[launch] = angle_between(self._line, self._within_range(line, head))[launch]
        self._ticks[launch] = saccade_ticks(self.amplitude[launch])
        self.saccade_began[launch], self._due[launch] = tick, _NEVER

    def _within_range(self, line: Floats, head: Floats) -> Floats:
        """`line`, changed in place to the nearest that the eyes can make."""
        (rows,) = (dot(line, head[:, :, 1]) < np.cos(self._range)).nonzero()
        if len(rows):
            eccentricity, bearing = each_to_polar(unrotate(head[rows], line[rows]))
            # Straight behind, the bearing swings freely; easing back to the middle keeps the eyes from rolling round.
            reach = self._range[rows] * np.minimum((np.pi - eccentricity) / (np.pi / 4), 1.0)
            line[rows] = rotate(head[rows], each_from_polar(reach, bearing))
        self._limits.hold_line(line, head)
        return line
