"""A kicker's way to the ball: to its mark, a run whose steps are timed, and the strike. In metres and seconds."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import DECISION
from ...basics.geometry import clamp, direction_of, heading_of, length, turned_by, unit, wrapped
from ...motion.body.controls import columns
from ...motion.body.parts import WHOLE_BODY
from ...motion.control.claims import Rank
from ...motion.controller import Controller
from ...motion.locomotion.trajectory import CALM, URGENT
from ...motion.moves import kick
from ...motion.requests.problems import Problem
from .beats import Strike

_ME, _ROWS = np.ones(1, bool), np.zeros(1, int)
# For an adult, by the speed of the ball: how fast it runs up, and for how long before its last stride.
_BALL_SPEEDS, _RUNNING_SPEEDS, _RUNNING_TIMES = (6.0, 22.0), (1.6, 3.5), (0.7, 1.15)
# It comes in from this far to the side of the line of the shot, and loses so many seconds in setting off.
_ANGLE, _SETTING_OFF = np.radians(24), 0.28
_WALKING_SPEED, _WALKING_SPARE, _HURRYING_SPEED, _SPRINT = 1.4, 1.5, 4.5, 6.0
# From further off that line than this, it hurries round to its mark if it can.
_WIDEST_ANGLE = np.radians(55)
# For an adult: the furthest that a last stride, or a header's leap, can take it.
_LONGEST_STRIDE, _LONGEST_LEAP, _AT_ITS_MARK = 2.3, 1.0, 0.5
# How much a step may be stretched or cut, and how late a last stride may begin for the right foot to be down.
_STEP_STRETCH, _SHORTEST_STRIDE = (0.75, 1.35), 0.4
# It lifts its eyes from the ball this long after the strike.
_EYES_DOWN = 0.15


class RunUp:
    """For a body that is one agent's alone."""

    def __init__(self, body: Controller, strike: Strike, time: float) -> None:
        self._body, self._strike, self._time, build = body, strike, time, body.build
        self._scale, self._tempo = float(build.scale[0]), float(build.tempo[0])
        self._ball, self._heading = np.array(strike.place), float(heading_of(np.array(strike.velocity)))
        self._speed = float(length(np.array(strike.velocity))) / self._tempo
        self._height = np.array([self._ball[2] / self._scale - body.rig.root.origin[0, 2]])
        self._heads = bool(self._height[0] > kick.HEADING_HEIGHT)
        self._pace = float(np.interp(self._speed, _BALL_SPEEDS, _RUNNING_SPEEDS))
        self._run_time = float(np.interp(self._speed, _BALL_SPEEDS, _RUNNING_TIMES)) * self._tempo
        self._lead = float(kick.header_lead(build, self._height)[0] if self._heads else kick.LAST_STRIDE) * self._tempo
        self._radius = np.array([strike.radius / self._scale])
        offset = kick.STRIKING_PLACE * [strike.side, 1.0]
        if self._heads:
            offset = kick.heading_place(build, columns(0.0, 0.0, self._height), self._radius)[0, :2]
        self._place = self._ball[:2] + turned_by(offset * self._scale, np.array(self._heading))
        back = -direction_of(np.array(self._heading - _ANGLE * strike.side))
        run = self._pace * (self._run_time - _SETTING_OFF * self._tempo + self._lead) / self._tempo
        self._mark = self._place + back * run * self._scale * (not self._heads)
        self._uses_mark: bool | None = None
        self._has_struck = False

    @property
    def in_view(self) -> Floats:
        return self._ball

    def is_due(self, now: float) -> bool:
        """Whether it must be on its way by now."""
        walk = length(self._mark - self._body.locomotion.place[0]) / (_WALKING_SPEED * self._scale) + _WALKING_SPARE
        return bool(now >= self._time - self._lead - self._run_time - walk * self._tempo - DECISION)

    def pursue(self, now: float) -> Problem | None:
        """None until the ball has been struck, or cannot be."""
        body, left = self._body, self._time - self._lead - now
        if self._has_struck:
            return Problem.NONE if now >= self._time + _EYES_DOWN else None
        to_mark = float(length(self._mark - body.locomotion.place[0])) / self._scale
        if self._uses_mark is None:
            spare = (left - self._run_time) / self._tempo
            off_line = abs(wrapped(heading_of(self._place - body.locomotion.place[0]) - self._heading)) > _WIDEST_ANGLE
            speed = _HURRYING_SPEED if off_line else _WALKING_SPEED
            self._uses_mark = bool(to_mark < _AT_ITS_MARK or spare > to_mark / speed + _WALKING_SPARE / 2)
        body.locomotion.keeps_place[:] = True
        if left < DECISION and (
            self._heads or self._is_on_kicking_foot() or self._time - now < _SHORTEST_STRIDE * self._tempo
        ):
            return self._let_fly(now)
        if self._heads:
            self._go(self._place, left, self._heading)
        elif self._uses_mark and left > self._run_time:
            self._go(self._mark, left - self._run_time, float(heading_of(self._place - self._mark)))
        elif left > self._run_time and self._can_wait(left):
            body.locomotion.turn_to(_ME, heading_of(self._place - body.locomotion.place))
        else:
            self._run(left)
        return None

    def _can_wait(self, seconds: float) -> bool:
        """To set off at once would be to stroll up to the ball."""
        distance = length(self._place - self._body.locomotion.place[0]) / self._scale
        return bool(distance < self._pace * ((seconds + self._lead) / self._tempo - _SETTING_OFF))

    def _go(self, place: Floats, seconds: float, heading: float) -> None:
        way = place - self._body.locomotion.place[0]
        distance = float(length(way)) / self._scale
        speed = min(max(distance / max(seconds / self._tempo - 0.6, DECISION), _WALKING_SPEED), _SPRINT)
        facing = heading_of(way) if distance > 2 * _AT_ITS_MARK else heading
        self._body.locomotion.go(
            _ME, place[None], np.array([facing]), speed, URGENT if speed > _WALKING_SPEED else CALM
        )

    def _run(self, seconds: float) -> None:
        """At the speed that brings it to the ball on time, if it keeps that up through its last stride."""
        locomotion, way = self._body.locomotion, self._place - self._body.locomotion.place[0]
        distance, going = float(length(way)) / self._scale, float(length(locomotion.trajectory.velocity[0]))
        time = (seconds + self._lead) / self._tempo
        speed = min(
            distance / time * (1 + _SETTING_OFF / time * max(1 - going * time / max(distance, 1e-6), 0.0)), _SPRINT
        )
        is_near = distance < _LONGEST_STRIDE / 2
        heading = self._heading if is_near else float(heading_of(way))
        beyond = self._place + unit(way) * _SPRINT * self._scale * (not is_near)
        locomotion.go(_ME, beyond[None], np.array([heading]), speed, URGENT * 0.7)
        self._time_steps(seconds / self._tempo)

    def _time_steps(self, seconds: float) -> None:
        """As a long jumper does, so that the kicking foot comes down just as the last stride is to begin."""
        steps, foot = self._body.locomotion.footsteps, int(self._strike.side > 0)
        pace = steps.pace
        if steps.settled[0] or seconds <= 0:
            return
        # In steps from now: that foot's next landing, and then each later one.
        first = pace.swing_share[0] - steps.phase[0] + (steps.last[0] != foot) + 2 * np.arange(-1, 12)
        ratios = seconds / (first[first > 0] * pace.step_time[0] / pace.stretch[0])
        pace.stretch[0] = clamp(ratios[np.abs(np.log(ratios)).argmin()], *_STEP_STRETCH)

    def _is_on_kicking_foot(self) -> bool:
        return bool(self._body.locomotion.footsteps.feet.planted[0, int(self._strike.side > 0)])

    def _let_fly(self, now: float) -> Problem | None:
        body, rig = self._body, self._body.rig
        body.locomotion.footsteps.pace.stretch[:] = 1.0
        reach = (_LONGEST_LEAP if self._heads else _LONGEST_STRIDE) * self._scale
        askew = abs(wrapped(self._heading - rig.root.heading[0])) > np.pi / 2
        if askew or length(self._place - body.locomotion.place[0]) > reach:
            body.locomotion.halt(_ME)
            return Problem.TOO_LATE
        rig.claim(_ROWS, Rank.KICK, WHOLE_BODY, np.inf, np.array([self._heading]))
        side = np.array([self._strike.side])
        move, ball = rig.move(_ROWS, side), rig.local(_ROWS, self._ball[None]) * columns(side, 1.0, 1.0)
        due = self._time / self._tempo - rig.now
        if self._heads:
            duration = kick.header(move, body.build, ball, self._radius, due)
        else:
            duration = kick.kick(move, body.build, ball, self._radius, np.array([self._speed]), due)
        rig.claim(_ROWS, Rank.KICK, WHOLE_BODY, duration)
        body.locomotion.halt(_ME)
        self._has_struck = True
        return None
