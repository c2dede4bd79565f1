"""One kicker's way to the ball: to its mark, a run whose steps are timed, and the strike.

In metres and seconds. Named lengths, times and speeds are an adult's.
"""

import numpy as np

from ...basics.arrays import Floats, columns, select
from ...basics.clock import DECISION
from ...basics.geometry import clamp, direction_of, heading_of, length, turned_by, unit, wrapped
from ...basics.table import Table
from ..body.parts import WHOLE_BODY
from ..requests.kinds import CALM, URGENT, Movement, Technique
from ..requests.problems import Problem
from . import acrobatics, kick
from .mechanics import Mechanics
from .timed_run import run_at, velocity_for

# By the speed of the ball.
_RUNNING_SPEED = Table({6.0: 1.6, 22.0: 4.1})
_RUNNING_SECONDS = Table({6.0: 0.7, 22.0: 1.0})  # Before its last stride.
_APPROACH_RADIANS = np.radians(24)  # To the side of the line of the shot.
_WIDEST_APPROACH_RADIANS = np.radians(55)  # From further off, it hurries round to its mark if it can.
_SETTING_OFF_SECONDS = 0.28
_WALKING_SPEED = 1.4
_WALKING_SPARE_SECONDS = 1.5
_HURRYING_SPEED = 4.5
_SPRINTING_SPEED = 6.0
_LONGEST_STRIDE_METRES = 2.3
_LONGEST_LAST_STRIDE_METRES = 3.2
_LONGEST_LEAP_METRES = 1.0
_WIDEST_SWIVEL_RADIANS = np.radians(150)  # For a ball that will not wait.
_DRIBBLING_PLACE = np.array([-0.1, -0.56])  # Of the pelvis from the ball, at a touch with the right foot.
_TURNING_SECONDS = 0.2  # Before a touch, it turns to where that sends the ball.
_TOUCH_BEFORE_LANDING_SECONDS = 0.04
_AT_ITS_MARK_METRES = 0.5
_STEP_STRETCHES = (0.75, 1.35)
_SHORTEST_STRIDE_SECONDS = 0.4  # Its last stride may wait this long for the kicking foot to come down.


class RunUp:
    def __init__(
        self,
        mechanics: Mechanics,
        row: int,
        ball: Floats,
        velocity: Floats,
        radius: float,
        side: float,
        technique: Technique,
        is_at_rest: bool,
    ) -> None:
        """`side` is 1 for the right foot, and -1 for the left."""
        self._mechanics, self._locomotion, self._row, self._me = (
            mechanics,
            mechanics.locomotion,
            row,
            mechanics.only(row),
        )
        self._build = build = select(mechanics.build, slice(row, row + 1))
        self._scale, self._tempo = float(build.scale[0]), float(build.tempo[0])
        self.ball, self._side, self._heading = ball.copy(), side, float(heading_of(velocity))
        self._speed = float(length(velocity)) / self._tempo
        height = np.array([ball[2] / self._scale - mechanics.rig.root.origin[row, 2]])
        if technique == Technique.USUAL and height[0] > kick.HEADING_HEIGHT:
            technique = Technique.HEADER
        self._technique, self._feat, self._is_at_rest = technique, acrobatics.FEATS.get(technique), is_at_rest
        self._heads = technique == Technique.HEADER
        self._stands = self._heads or self._feat is not None  # It gets to its place first, and strikes from there.
        self._pace = _RUNNING_SPEED.at(self._speed)
        self._run_time = _RUNNING_SECONDS.at(self._speed) * self._tempo
        self._lead = float(kick.header_lead(build, height)[0] if self._heads else kick.LAST_STRIDE) * self._tempo
        self._radius = np.array([radius / self._scale])
        offset = kick.STRIKING_PLACE * [side, 1.0]
        if self._heads:
            offset = kick.heading_place(build, columns(0.0, 0.0, height), self._radius)[0, :2]
        elif self._feat:
            self._heading += np.pi * self._feat.is_backward
            offset, self._lead = np.array(self._feat.place) * [side, 1.0], self._feat.lead * self._tempo
        elif technique == Technique.TOUCH:
            offset, self._lead = _DRIBBLING_PLACE * [side, 1.0], 0.0
        self._place = ball[:2] + turned_by(offset * self._scale, np.array(self._heading))
        back = -direction_of(np.array(self._heading - _APPROACH_RADIANS * side))
        run = self._pace * (self._run_time - _SETTING_OFF_SECONDS * self._tempo + self._lead) / self._tempo
        self._mark = self._place + back * run * self._scale * (not self._stands)
        self._uses_mark: bool | None = None
        self.has_struck = False  # Its last stride has begun.

    def seconds(self) -> float:
        """That it likes to have from here to the strike."""
        walk = length(self._mark - self._locomotion.place[self._row]) / (_WALKING_SPEED * self._scale)
        return float(self._lead + self._run_time + (walk + _WALKING_SPARE_SECONDS) * self._tempo + DECISION / 2)

    def adjust(self, ball: Floats) -> None:
        """To a ball that is a little way from where it was taken to be."""
        self._place, self.ball = self._place + (ball - self.ball)[:2], ball.copy()

    def pursue(self, now: float, time: float) -> Problem:
        """Go on, so as to strike at that `time`."""
        left, here = time - self._lead - now, self._locomotion.place[self._row]
        if self.has_struck:
            return Problem.NONE
        if self._technique == Technique.TOUCH:
            return self._dribble(now, left)
        if self._uses_mark is None:
            spare, to_mark = (left - self._run_time) / self._tempo, float(length(self._mark - here)) / self._scale
            off_line = abs(wrapped(heading_of(self._place - here) - self._heading)) > _WIDEST_APPROACH_RADIANS
            speed = _HURRYING_SPEED if off_line else _WALKING_SPEED
            self._uses_mark = bool(
                to_mark < _AT_ITS_MARK_METRES or spare > to_mark / speed + _WALKING_SPARE_SECONDS / 2
            ) and (self._is_at_rest or off_line)
            self._uses_mark &= bool(spare > _WALKING_SPARE_SECONDS / 2 or to_mark < _AT_ITS_MARK_METRES)
        must_go = time - now < _SHORTEST_STRIDE_SECONDS * self._tempo
        if left < DECISION and (self._stands or self._is_on_kicking_foot() or must_go):
            return self._let_fly(time)
        if self._stands:
            self._go(self._place, left, self._heading)
        elif self._uses_mark and left > self._run_time:
            self._go(self._mark, left - self._run_time, float(heading_of(self._place - self._mark)))
        elif left > self._run_time and self._can_wait(left) and not self._is_running():
            self._locomotion.turn_to(self._me, heading_of(self._place - self._locomotion.place))
        else:
            self._run(left)
        return Problem.NONE

    def _dribble(self, now: float, seconds: float) -> Problem:
        """The touch is a stride like any other, whose foot comes down at the ball."""
        mechanics, locomotion = self._mechanics, self._locomotion
        distance = float(length(self._place - locomotion.place[self._row])) / self._scale
        if seconds > self._run_time and distance < _WALKING_SPEED * seconds / self._tempo and not self._is_running():
            return Problem.NONE
        velocity = velocity_for(mechanics, self._place, np.full(mechanics.agents, seconds))
        if now == 0:
            locomotion.set_off(self._me, velocity)
        is_turning = seconds < _TURNING_SECONDS * self._tempo or distance < _AT_ITS_MARK_METRES
        run_at(mechanics, self._me, velocity, np.where(is_turning, self._heading, heading_of(velocity)))
        self._time_steps(seconds / self._tempo + _TOUCH_BEFORE_LANDING_SECONDS)
        if seconds < DECISION:
            locomotion.footsteps.pace.stretch[self._row] = 1.0
        return Problem.TOO_LATE if seconds < DECISION and distance > _LONGEST_LEAP_METRES else Problem.NONE

    def _is_running(self) -> bool:
        return (
            bool(length(self._locomotion.trajectory.velocity[self._row]) > _WALKING_SPEED / 2) and not self._is_at_rest
        )

    def _can_wait(self, seconds: float) -> bool:
        """To set off at once would be to stroll up to the ball."""
        distance = length(self._place - self._locomotion.place[self._row]) / self._scale
        return bool(distance < self._pace * ((seconds + self._lead) / self._tempo - _SETTING_OFF_SECONDS))

    def _go(self, place: Floats, seconds: float, heading: float) -> None:
        way = place - self._locomotion.place[self._row]
        distance = float(length(way)) / self._scale
        speed = min(max(distance / max(seconds / self._tempo - 0.6, DECISION), _WALKING_SPEED), _SPRINTING_SPEED)
        facing = heading_of(way) if distance > 2 * _AT_ITS_MARK_METRES else heading
        self._locomotion.go(
            self._me, place[None], np.array([facing]), speed, URGENT if speed > _WALKING_SPEED else CALM
        )

    def _run(self, seconds: float) -> None:
        """At the speed that brings it to the ball on time, if it keeps that up through its last stride."""
        locomotion, way = self._locomotion, self._place - self._locomotion.place[self._row]
        distance, going = float(length(way)) / self._scale, float(length(locomotion.trajectory.velocity[self._row]))
        time = (seconds + self._lead) / self._tempo
        speed = min(
            distance / time * (1 + _SETTING_OFF_SECONDS / time * max(1 - going * time / max(distance, 1e-6), 0.0)),
            _SPRINTING_SPEED,
        )
        is_near = distance < _LONGEST_STRIDE_METRES / 2
        heading = self._heading if is_near else float(heading_of(way))
        if seconds < 2 * _TURNING_SECONDS * self._tempo:
            # Its last stride can turn it only so far.
            askew = wrapped(np.array(heading - self._heading))
            heading = self._heading + float(clamp(askew, -_WIDEST_APPROACH_RADIANS, _WIDEST_APPROACH_RADIANS))
        beyond = self._place + unit(way) * _SPRINTING_SPEED * self._scale * (not is_near)
        locomotion.go(self._me, beyond[None], np.array([heading]), speed, URGENT * 0.7)
        self._time_steps(seconds / self._tempo)

    def _time_steps(self, seconds: float) -> None:
        """As a long jumper does, so that the kicking foot comes down just as the last stride is to begin."""
        steps, foot = self._locomotion.footsteps, int(self._side > 0)
        pace = steps.pace
        if steps.settled[self._row] or seconds <= 0:
            return
        # In steps from now: that foot's next landing, and then each later one.
        first = (
            pace.swing_share[self._row]
            - steps.phase[self._row]
            + (steps.last[self._row] != foot)
            + 2 * np.arange(-1, 12)
        )
        ratios = seconds / (first[first > 0] * pace.step_time[self._row] / pace.stretch[self._row])
        pace.stretch[self._row] = clamp(ratios[np.abs(np.log(ratios)).argmin()], *_STEP_STRETCHES)

    def _is_on_kicking_foot(self) -> bool:
        return bool(self._locomotion.footsteps.feet.planted[self._row, int(self._side > 0)])

    def _let_fly(self, time: float) -> Problem:
        rig, rows = self._mechanics.rig, np.array([self._row])
        self._locomotion.footsteps.pace.stretch[self._row] = 1.0
        reach = (_LONGEST_LEAP_METRES if self._stands else _LONGEST_LAST_STRIDE_METRES) * self._scale
        askew = abs(wrapped(self._heading - rig.root.heading[self._row])) > (
            np.pi / 2 if self._is_at_rest else _WIDEST_SWIVEL_RADIANS
        )
        if askew or length(self._place - self._locomotion.place[self._row]) > reach:
            self._locomotion.halt(self._me)
            return Problem.TOO_LATE
        rig.claim(rows, Movement.KICK, WHOLE_BODY, np.inf, np.array([self._heading]))
        side = np.array([self._side])
        move, ball = rig.move(rows, side), rig.local(rows, self.ball[None]) * columns(side, 1.0, 1.0)
        due = time / self._tempo - rig.now[rows]
        if self._heads:
            duration = kick.header(move, self._build, ball, self._radius, due)
        elif self._feat:
            duration = self._feat.play(move, self._build, ball, self._radius, due)
        else:
            duration = kick.kick(move, self._build, ball, self._radius, np.array([self._speed]), due)
        rig.claim(rows, Movement.KICK, WHOLE_BODY, duration)
        self._locomotion.halt(self._me)
        self.has_struck = True
        return Problem.NONE
