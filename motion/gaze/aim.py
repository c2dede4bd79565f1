"""Where the gaze should go: to the belief, ahead of it, to the animator's target, or idly about."""

from dataclasses import dataclass
from math import nan

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT, TICKS_PER_SECOND
from ...basics.geometry import GRAVITY
from ...basics.noise import name_key, uniform
from ...perception.attention.focus import Focus
from ...perception.senses.self_knowledge import SelfKnowledge
from .prompts import Prompts
from .settings import GazeSettings

if not cython.compiled:
    from math import isnan, sqrt

    from ...basics.noise import address, uniform_at
    from ...basics.rotations import from_spherical, heading_of, turned_by
    from ...basics.scalars import clamp, lerp, radians, wrapped
    from ...basics.vectors import (
        UP,
        ZERO,
        Flag,
        Index,
        Mat,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_vec,
        vec_at,
    )

IDLE = -1
DIRECTED = -2
FOLLOWED = -3  # The place at which someone else is looking.
IDLE_DISTANCE = 5.0  # Metres, for an adult.
_TASK_STEP = -1.0  # No `Direction` has it.
_LINGERING_TICKS = TICKS_PER_SECOND // 2
_GLANCE = name_key("glance")
_SHORTEST_GLANCE_SECONDS = 0.8
_LONGEST_GLANCE_SECONDS = 2.5
_GLANCE_HEIGHT_SHARE = 0.4  # Of its width.
_WIDE_GLANCE_CHANCE = 0.1  # It makes some five head turns a minute.
_WIDE_GLANCE_FACTOR = 5.0
_SECONDS_BEFORE_PURSUIT = 0.11
_LONGEST_PURSUED_PAUSE_SECONDS = 0.3
_BOUNCE_LEAD_SECONDS = 0.16  # The eyes jump to a predicted bounce before the ball gets there.
_SLOWEST_BOUNCE_SPEED = 2.0  # m/s
_WALKING_SPEED = 0.35  # m/s for an adult, from which idle eyes go along its way.
_PATH_DIP_SLOPE = 0.1
_OVER_THE_SHOULDER = radians(60)
_BACKWARD = radians(115)


@dataclass(frozen=True)
class Direction:
    """The animator's "look at this now"."""

    point: Floats  # (A, 3)
    weight: Floats  # (A,)
    face: Floats | float = 0.0  # (A,) The radius of the face that is at the point, if one is.
    step: Ints | int = 0  # (A,) It changes when the point jumps, which the eyes must not take for speed.
    lead: Floats | float = 0.0  # (A, 3) From the point to where the head should aim meanwhile.


@dataclass(frozen=True)
class Aim:
    """It is written anew at each thought."""

    subject: Ints  # (A,) A stimulus, `IDLE`, `DIRECTED` or `FOLLOWED`.
    point: Floats  # (A, 3)
    velocity: Floats  # (A, 3) Zero for a point that is not to be pursued.
    detail: Floats  # (A, 3) The part of the point that is for the eyes alone, and that the head does not follow.
    radius: Floats  # (A,)
    face: Floats  # (A,) The radius of the face to which it is directed, or 0.
    attention: Floats  # (A,) The factor that paces the look.
    urgent: Bools  # (A,) Already under way or foreseen, so no reaction time applies.
    centring: Bools  # (A,) Keep it in the very centre, and not merely in the clear zone.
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
        eyeless: Bools,
    ) -> None:
        agents = len(keys)
        self._amplitude, self._size, self._keys = settings.idle_glances, size, keys
        self._widest = np.where(looks_round, _WIDE_GLANCE_FACTOR, 1.0)
        self._moves_on, self._curious_at = moves_on, np.zeros(agents, int)
        self._convincing = np.maximum(decision_time, _SECONDS_BEFORE_PURSUIT)
        self._moved_for, self._stimulus = np.zeros(agents), np.full(agents, IDLE)
        self._glance = np.tile([0.0, 1.0, 0.0], (agents, 1))
        self._next_glance = np.array([_glance_ticks(draw) for draw in uniform(keys, "first glance", 0).ravel()], int)
        # A look that must land on its frame is paced alike, whatever is on the mind, and tightly if the head makes it.
        self._timed_attention = np.where(eyeless, 10.0, 1.0)
        # Of the direction at the last thought. The step is NaN if there was none.
        self._last_point, self._last_step = np.zeros((agents, 3)), np.full(agents, np.nan)
        self.aim = Aim(
            np.full(agents, IDLE), *np.zeros((3, agents, 3)), *np.zeros((3, agents)), *np.zeros((3, agents), bool)
        )

    def decide(
        self, tick: Index, eye: Floats, head: Floats, prompts: Prompts, directed: Direction, task: Floats
    ) -> None:
        """Renew `aim`, once a thought. `head` (A, 3, 3) is the character's own.

        An agent that the animator does not direct looks where its `task` (A, 3) needs, unless that is NaN.
        """
        for row in range(len(eye)):
            origin = vec_at(eye, row)
            self._aim_freely(row, tick, origin, head, prompts)
            weight, step = float_at(directed.weight, row), _given(directed.step, row)
            if step > 0:
                put(float_at(self._timed_attention, row), self.aim.attention, row)
            if weight > 0:
                lead = vec_at(directed.lead, row) if isinstance(directed.lead, np.ndarray) else ZERO
                self._direct(row, tick, origin, vec_at(directed.point, row), weight, step)
                put_vec(-lead * weight, self.aim.detail, row)
                put(_given(directed.face, row), self.aim.face, row)
            elif not isnan(float_at(task, row, 0)):
                self._direct(row, tick, origin, vec_at(task, row), 1.0, _TASK_STEP)
            else:
                put(nan, self._last_step, row)

    def _aim_freely(self, row: Index, tick: Index, eye: Vec, head: Floats, prompts: Prompts) -> None:
        aim, focus = self.aim, prompts.focus
        moving, identified = self._keeps_moving(row, focus), bool_at(focus.identified, row)
        if not (identified and bool_at(self._moves_on, row)):
            put(tick, self._curious_at, row)
        subject: Index = int_at(focus.stimulus, row)
        velocity, radius = ZERO, 0.0
        if not isnan(float_at(prompts.followed, row, 0)):
            subject, moving, point = FOLLOWED, False, vec_at(prompts.followed, row)
        elif subject < 0 or tick - int_at(self._curious_at, row) > _LINGERING_TICKS:
            subject, moving, point = IDLE, False, eye + self._idle_way(row, tick, mat_at(head, row), prompts.own)
        else:
            point, velocity = _on_focus(row, focus, vec_at(prompts.expected, row), moving)
            radius = float_at(focus.radius, row)
        put(subject, aim.subject, row)
        put_vec(point, aim.point, row)
        put_vec(velocity, aim.velocity, row)
        put_vec(ZERO, aim.detail, row)
        put(radius, aim.radius, row)
        put(0.0, aim.face, row)
        put(float_at(focus.attention, row), aim.attention, row)
        put(moving, aim.urgent, row)
        put(moving or not identified, aim.centring, row)
        put(False, aim.jumps, row)

    def _direct(self, row: Index, tick: Index, eye: Vec, point: Vec, weight: float, step: float) -> None:
        """Pull the aim toward `point` by its weight."""
        aim, is_steady = self.aim, float_at(self._last_step, row) == step
        velocity = (point - vec_at(self._last_point, row)) / THOUGHT if is_steady else ZERO
        put_vec(point, self._last_point, row)
        put(step, self._last_step, row)
        own, wanted = vec_at(aim.point, row) - eye, point - eye
        line = (own.unit() * (1 - weight) + wanted.unit() * weight).unit()
        put(DIRECTED, aim.subject, row)
        put_vec(eye + line * (own.length() * (1 - weight) + wanted.length() * weight), aim.point, row)
        put_vec(vec_at(aim.velocity, row) * (1 - weight) + velocity * weight, aim.velocity, row)
        put(0.0, aim.radius, row)
        put(True, aim.urgent, row)
        put(True, aim.centring, row)
        put(tick > 0 and not is_steady, aim.jumps, row)

    def _keeps_moving(self, row: Index, focus: Focus) -> Flag:
        """For a moment a jump looks like a great speed, and eyes that believed it would overshoot."""
        stimulus, moving = int_at(focus.stimulus, row), bool_at(focus.moving, row)
        convincing = float_at(self._convincing, row)
        moved_for = float_at(self._moved_for, row) if stimulus == int_at(self._stimulus, row) else 0.0
        moved_for += THOUGHT if moving else -THOUGHT
        moved_for = clamp(moved_for, 0.0, convincing + _LONGEST_PURSUED_PAUSE_SECONDS)
        put(moved_for, self._moved_for, row)
        put(stimulus, self._stimulus, row)
        return moving and moved_for > convincing

    def _idle_way(self, row: Index, tick: Index, head: Mat, own: SelfKnowledge) -> Vec:
        """From the eye to where it glances."""
        # It makes up the glances that fell due while it was busy, so that their times depend on nothing else.
        while int_at(self._next_glance, row) <= tick:
            self._glance_anew(row)
        size = float_at(self._size, row)
        distance: float = IDLE_DISTANCE * size
        return _along_the_way(row, head * vec_at(self._glance, row), head, own, size) * distance

    def _glance_anew(self, row: Index) -> None:
        due, amplitude = int_at(self._next_glance, row), float_at(self._amplitude, row)
        draw = address(self._keys.item(row), _GLANCE, due)
        across, up = (2 * uniform_at(draw, 0) - 1) * amplitude, (2 * uniform_at(draw, 1) - 1) * amplitude
        if uniform_at(draw, 3) < _WIDE_GLANCE_CHANCE:
            across *= float_at(self._widest, row)
        put_vec(from_spherical(across, _GLANCE_HEIGHT_SHARE * up), self._glance, row)
        put(due + _glance_ticks(uniform_at(draw, 2)), self._next_glance, row)


@cython.cfunc
def _given(values: Floats | float, row: Index) -> float:
    return float_at(values, row) if isinstance(values, np.ndarray) else values


@cython.cfunc
def _glance_ticks(draw: float) -> Index:
    return int(lerp(_SHORTEST_GLANCE_SECONDS, _LONGEST_GLANCE_SECONDS, draw) * TICKS_PER_SECOND)


@cython.cfunc
def _along_the_way(row: Index, line: Vec, head: Mat, own: SelfKnowledge, size: float) -> Vec:
    """`line`, turned with the way that it is going, unless that is backward."""
    velocity = vec_at(own.velocity, row)
    going = clamp(velocity.length() / (_WALKING_SPEED * sqrt(size)) - 1, 0.0, 1.0) * float_at(own.liveliness, row)
    if not going:
        return line
    turn = wrapped(heading_of(velocity) - heading_of(head.forward))
    if abs(turn) >= _BACKWARD:
        return line
    return turned_by(line, going * clamp(turn, -_OVER_THE_SHOULDER, _OVER_THE_SHOULDER)) - UP * _PATH_DIP_SLOPE * going


@cython.cfunc
def _on_focus(row: Index, focus: Focus, expected: Vec, keeps_moving: Flag) -> tuple[Vec, Vec]:
    """The point and the velocity to pursue. The eyes wait where it should reappear, or is about to bounce."""
    if not isnan(expected.x):
        return expected, ZERO
    if not keeps_moving:
        return vec_at(focus.perceived if bool_at(focus.moving, row) else focus.position, row), ZERO
    position, velocity, floor = vec_at(focus.position, row), vec_at(focus.velocity, row), float_at(focus.floor, row)
    height, fall = position.z - floor, -velocity.z
    if fall > _SLOWEST_BOUNCE_SPEED and 0 < height < (fall + GRAVITY * _BOUNCE_LEAD_SECONDS / 2) * _BOUNCE_LEAD_SECONDS:
        bounce = position + velocity * ((sqrt(fall * fall + 2 * GRAVITY * height) - fall) / GRAVITY)
        return Vec(bounce.x, bounce.y, floor), ZERO
    return position, velocity
