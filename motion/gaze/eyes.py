"""The eyes hold a point of the world, which makes them counter-rotate when the head moves.

The point jumps (a saccade), glides (pursuit) or stays (the paper's static tracking). Tracking starts at one boundary,
the required overlap, and ends at another, the centre; without that asymmetry the gaze oscillates along the boundary
when agent and object move in parallel.
"""

from math import inf, pi

import cython
import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import THOUGHT, TICK, TICKS_PER_SECOND
from ...basics.noise import name_key
from .aim import DIRECTED, IDLE, IDLE_DISTANCE, Aim
from .eye_limits import are_limited
from .saccade import saccade_progress, saccade_ticks
from .settings import GazeSettings

if not cython.compiled:
    from math import cos, exp, isinf, sin

    from ...basics.noise import address, normal_at
    from ...basics.rotations import angle_between
    from ...basics.scalars import lag, radians
    from ...basics.vectors import ZERO, Flag, Index, Mat, Vec, bool_at, float_at, int_at, mat_at, put, put_vec, vec_at
    from ...perception.senses.vision_space import (
        angular_radius,
        by_attention,
        clear_zone,
        from_polar,
        overlap,
        required_overlap,
        to_polar,
    )
    from .eye_limits import held_line

_PURSUIT_GAIN = 0.95
_REFRACTORY_TICKS = round(0.13 * TICKS_PER_SECOND)
_ACCOMMODATION_HALF_LIFE_SECONDS = 0.0495
_LATENCY = name_key("latency")
_LOG_LATENCY_DEVIATION = 0.25
_LARGEST_CIRCLE = radians(2.0)  # Even a large object is looked at in its middle.
_CENTRE_RADIUS = radians(0.15)
_CENTRED_TICKS = TICKS_PER_SECOND // 2  # After which tracking ends.
_NEAREST_METRES = 0.05  # For an adult.


class Eyes:
    def __init__(
        self, settings: GazeSettings, reach: Floats, decision_time: Floats, size: Floats, keys: Ints, line: Floats
    ) -> None:
        agents = len(keys)
        self._range, self._keys, self._size = settings.eye_range, keys, size
        self._reach, self._is_limited = reach, are_limited(reach)
        self._pursuit_step = np.radians(settings.pursuit_speed) * THOUGHT
        self._decision_time = decision_time
        self._due = np.full(agents, inf)  # The tick of the next saccade.
        self._tracks_until = np.zeros(agents, int)
        self._ticks, self._start = np.ones(agents, int), line.copy()  # Of the last saccade.
        self._idle_offset = np.outer(IDLE_DISTANCE * size, [0.0, 1.0, 0.0])
        self._detail = np.zeros((agents, 3))
        self._drift = np.zeros((agents, 3))  # Of the fixation, per tick.
        self.subject = np.full(agents, IDLE)
        self.line = line.copy()  # Of sight, in the world.
        self.fixation = np.zeros((agents, 3))
        self.pursued = np.zeros((agents, 3))  # The velocity of what they follow.
        self.quarry = np.zeros((agents, 3))  # Where that is, even if it outruns them; or else the fixation.
        self.saccade_began = np.full(agents, -TICKS_PER_SECOND)
        self.amplitude = np.zeros(agents)
        self.shift = np.zeros(agents)  # The whole turn that the last saccade began, which may exceed the eyes' range.
        self.catching_up = np.zeros(agents, bool)  # The last saccade stayed with a moving subject.

    def carry(self, eye: Floats, own_head: Floats) -> None:
        """Move the fixation on by a tick. Idle eyes ride on the character's own head, `own_head` (A, 3, 3)."""
        fixation, subject, drift = self.fixation, self.subject, self._drift
        for row in range(len(eye)):
            if int_at(subject, row) == IDLE:
                put_vec(vec_at(eye, row) + mat_at(own_head, row) * vec_at(self._idle_offset, row), fixation, row)
            else:
                put_vec(vec_at(fixation, row) + vec_at(drift, row), fixation, row)

    def track(self, tick: Index, eye: Floats, own_head: Floats, head: Floats, aim: Aim) -> None:
        """Decide, once a thought, how the fixation moves. `head` (A, 3, 3) is our rotation at the last tick."""
        for row in range(len(eye)):
            origin, attention = vec_at(eye, row), float_at(aim.attention, row)
            wanted = vec_at(aim.point, row) - origin
            error = angle_between(vec_at(self.fixation, row) - origin, wanted)
            circle = min(angular_radius(float_at(aim.radius, row), wanted.length()), _LARGEST_CIRCLE)
            astray: Flag = overlap(clear_zone(attention), circle, error) < required_overlap(attention)
            launches = self._launches(row, tick, aim, astray)
            if launches:
                self._launch(row, tick, wanted.unit(), mat_at(own_head, row), mat_at(head, row), aim)
            tracks: Flag = tick < int_at(self._tracks_until, row)
            if launches or bool_at(aim.centring, row) or (tracks and error > _CENTRE_RADIUS):
                tracks = True
                put(tick + _CENTRED_TICKS, self._tracks_until, row)
            subject, urgent = int_at(aim.subject, row), bool_at(aim.urgent, row)
            glides: Flag = (
                tracks and subject == int_at(self.subject, row) and subject != IDLE and (urgent or not astray)
            )
            put_vec(vec_at(aim.velocity, row) if glides else ZERO, self.pursued, row)
            put_vec(self._glide(row, origin, wanted, attention) if glides else ZERO, self._drift, row)
            if glides and urgent:
                put_vec(vec_at(aim.point, row) - vec_at(aim.detail, row), self.quarry, row)
            else:
                put_vec(vec_at(self.fixation, row) - vec_at(self._detail, row), self.quarry, row)

    def look(self, tick: Index, eye: Floats, head: Floats) -> None:
        """Renew `line`, given where the head has come to."""
        fixation, began, duration = self.fixation, self.saccade_began, self._ticks
        for row in range(len(eye)):
            line = self._within_range(row, (vec_at(fixation, row) - vec_at(eye, row)).unit(), mat_at(head, row))
            age, ticks = tick + 1 - int_at(began, row), int_at(duration, row)
            if age < ticks:
                amplitude = float_at(self.amplitude, row)
                progress: float = saccade_progress(age / ticks, amplitude, ticks)
                arc = max(amplitude, 1e-6)
                line = (vec_at(self._start, row) * sin(arc * (1 - progress)) + line * sin(arc * progress)).unit()
            put_vec(line, self.line, row)

    def _launches(self, row: Index, tick: Index, aim: Aim, astray: Flag) -> Flag:
        """A saccade starts now: the aim has jumped, or has needed one for its latency."""
        subject = int_at(aim.subject, row)
        changed: Flag = subject != int_at(self.subject, row)
        landed = int_at(self.saccade_began, row) + int_at(self._ticks, row)
        if bool_at(aim.jumps, row) and (subject == DIRECTED or (not changed and tick >= landed)):
            return True
        if not (changed or astray):
            put(inf, self._due, row)
            return False
        urgent: Flag = bool_at(aim.urgent, row) and (not changed or subject < IDLE)
        if not urgent and isinf(float_at(self._due, row)):
            spread = exp(_LOG_LATENCY_DEVIATION * normal_at(address(self._keys.item(row), _LATENCY, tick), 0, 1))
            latency = float_at(self._decision_time, row) * spread * by_attention(float_at(aim.attention, row), 1.1, 0.8)
            put(tick + int(latency / TICK), self._due, row)
        return tick >= landed + _REFRACTORY_TICKS and (urgent or tick >= float_at(self._due, row))

    def _launch(self, row: Index, tick: Index, line: Vec, own_head: Mat, head: Mat, aim: Aim) -> None:
        subject, start = int_at(aim.subject, row), vec_at(self.line, row)
        amplitude = angle_between(start, self._within_range(row, line, head))
        put(bool_at(aim.urgent, row) and subject == int_at(self.subject, row), self.catching_up, row)
        put(subject, self.subject, row)
        put_vec(vec_at(aim.point, row), self.fixation, row)
        put_vec(vec_at(aim.detail, row), self._detail, row)
        put_vec(own_head.unrotate(line) * IDLE_DISTANCE * float_at(self._size, row), self._idle_offset, row)
        put_vec(start, self._start, row)
        put(angle_between(start, line), self.shift, row)
        put(amplitude, self.amplitude, row)
        put(saccade_ticks(amplitude), self._ticks, row)
        put(tick, self.saccade_began, row)
        put(inf, self._due, row)

    def _glide(self, row: Index, eye: Vec, wanted: Vec, attention: float) -> Vec:
        """The drift that keeps up with what is pursued, and closes on it."""
        held, velocity = vec_at(self.fixation, row) - eye, vec_at(self.pursued, row)
        distance, target_distance = max(held.length(), 1e-6), max(wanted.length(), 1e-6)
        line = held / distance
        sweep = velocity.reject(line) * _PURSUIT_GAIN / target_distance
        correction = (wanted / target_distance - line) * by_attention(attention, 4.0, 9.0)
        line = (line + ((sweep + correction) * THOUGHT).limited(float_at(self._pursuit_step, row))).unit()
        distance = lag(distance, target_distance, THOUGHT, _ACCOMMODATION_HALF_LIFE_SECONDS)
        distance = max(distance + velocity.dot(line) * THOUGHT, _NEAREST_METRES * float_at(self._size, row))
        return (line * distance - held) * (TICK / THOUGHT)

    def _within_range(self, row: Index, line: Vec, head: Mat) -> Vec:
        """The nearest to `line` that the eyes can make."""
        widest = float_at(self._range, row)
        if line.dot(head.forward) < cos(widest):
            eccentricity, bearing = to_polar(head.unrotate(line))
            # Straight behind, the bearing swings freely; easing back to the middle keeps the eyes from rolling round.
            line = head * from_polar(widest * min((pi - eccentricity) / (pi / 4), 1.0), bearing)
        return head * held_line(head.unrotate(line), self._reach, row) if bool_at(self._is_limited, row) else line
