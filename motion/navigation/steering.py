"""From the way that each body wishes to go, to what its legs are asked: it turns, gives way, queues and is nudged.

In metres and seconds; named lengths and speeds are an adult's.
"""

from dataclasses import dataclass

import cython
import numpy as np

from ...basics import geometry, noise
from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.clock import DECISION
from ...basics.geometry import clamp, dot, length, turned_by, unit
from ..body.figure import Piece
from ..body.skeleton import Joint
from ..locomotion.locomotion import pace_on
from ..moves.mechanics import Mechanics
from ..requests.kinds import CALM, Movement
from ..requests.vicinity import NOBODY, PERSON_RADIUS_METRES, STANDING_SPEED, Passers, Vicinity
from .atlas import Atlas
from .avoidance import Walkers, give_way
from .contact import Bounds, bounds_of_others, bounds_of_walls
from .manners import Manners
from .way import BRAKING

if not cython.compiled:
    from math import isnan

    from ...basics.rotations import heading_of
    from ...basics.scalars import ramp, smoothstep, square, wrapped
    from ...basics.vectors import TINY, ZERO, bool_at, float_at, put, put_vec, vec_at

_ARMS_SHARE = 1.17  # Of its shoulders' half width: how far out its arms reach.
_HANGING_ARM_METRES = 0.04
_KNEE_METRES = 0.16  # How far the toes of one who sits reach past its knees.
_NO_HEADING_METRES = 0.3
_A_STEP_OR_TWO_METRES = 0.7  # It does not turn round for a shorter way.
_TURNING_IN_METRES = 1.2
_EASY_TURN_RADIANS = 0.3  # It slows for a wider one.
_SHARP_TURN_RADIANS = 1.7  # It waits for a wider one.
_RUNNING_SPEED = 2.1
_RUNNING_URGENCY = 0.45
_HARD_BRAKING_SHARE = 1.1
_BRISK_SPEED = 0.9
_DODGING_URGENCY = 0.3
_PRESSED_URGENCY = 0.15
_NO_DODGE_SHARE = 0.01
_CLOSE_URGENCY = 0.15  # Among others, it takes up a gap smartly.
_CLOSE_METRES = 1.2
_MOST_DODGING_TURN_RADIANS = 0.6  # The rest of a dodge is side steps.
_HALTING_SECONDS = 0.3
_RUN_ON_METRES = 2.0  # Past a place at which it does not stop.
_RUN_ON_SECONDS = 0.15  # For which it goes on there, unless it is sent further.
_HELD_UP_SPEED = 0.2
_FREED_METRES = 1.5  # It has got through once it has come so far.
# Of two who have blocked each other for so long, one goes first. Their ranks are fixed, since each sees the other late
# and so could not tell who has waited longer.
_INSISTING_SECONDS = 0.8
_RANK_STEP = 1e-6
_PUSHING_SECONDS = 2.5  # It then edges past someone who only stands there.
_HEAD_ON_COSINE = 0.55
_BACKING_OFF_METRES = 1.1
_BACKING_OFF_SPEED = 0.7
_RECOVERING_SECONDS = 0.4  # After a shove, in which one who was standing catches itself.
_STAGGER_HALF_LIFE = 0.1
_STRAIGHTENING_SECONDS = 1.5  # After it has picked up or put down.
_SURVEY_SECONDS = 2.0  # For which one who only stands keeps its map.
_HINDERING_COST = 0.2
_HEAD = int(Piece.HEAD)
_SHIN_L = int(Joint.SHIN_L)
_SHIN_R = int(Joint.SHIN_R)


@dataclass(frozen=True)
class Course:
    """What a body would do, were it alone. Each has a row for every agent."""

    direction: Floats  # (A, 2)
    metres_left: Floats
    speed: Floats  # An adult's.
    facing: Floats  # In the end, or NaN.
    passes: Bools  # It does not stop at the end.
    is_on_way: Bools  # It has not been put so far aside that a wall may be between.
    is_tight: Bools  # Its end is nearer to things than it would otherwise come.
    edged: Floats  # As in `Path`.
    is_pressed: Bools  # It will be late, unless it makes up time.


class Steering:
    def __init__(self, mechanics: Mechanics, atlas: Atlas) -> None:
        agents, self._mechanics, self._atlas = mechanics.agents, mechanics, atlas
        self._locomotion, self._scale, self._tempo = mechanics.locomotion, mechanics.build.scale, mechanics.build.tempo
        self._manners = Manners(mechanics)
        # A cartoon's head may be wider than its shoulders.
        widths = (
            _ARMS_SHARE * self._atlas.half_width,
            PERSON_RADIUS_METRES * mechanics.body.size,
            mechanics.build.head * self._scale,
            mechanics.figure.radius,
            mechanics.figure.hip_width + _HANGING_ARM_METRES * self._scale,
        )
        self.radius: Floats = np.max(widths, axis=0)
        self._rank = 1 + noise.uniform(mechanics.setup.keys, "rank", 0)[:, 0]
        self._steered_at, self._surveyed_at, self._shoved_at, self._leaned_at = np.full((4, agents), -np.inf)
        self._runs_on, self._is_tight = np.zeros((2, agents), bool)
        self._wish, self._run_on_to = np.zeros((2, agents, 2))
        self._gained, self._claim, self._stuck_for = np.zeros((3, agents))
        self.waited = np.zeros(agents)  # The seconds for which it has been held up, since it last got on.
        self.hindrance: Ints = np.full(agents, NOBODY)  # Who was last in its way.
        self._shown = Passers.people(np.arange(agents), mechanics.position, mechanics.body.stature, self.radius)

    def as_passers(self) -> Passers:
        """The bodies as others find them, but for their velocities. The next call overwrites it."""
        shown, goes = self._shown, self._goes
        shown.place[:], shown.yields[:] = self._mechanics.position, self._yields(goes)
        for row in range(len(goes)):
            put_vec(vec_at(self._wish, row) if bool_at(goes, row) else ZERO, shown.wish, row)
            put(float_at(self._claim, row) if bool_at(goes, row) else 0.0, shown.claim, row)
        self._show_leans()
        return shown

    def is_stuck(self, seconds: float) -> Bools:
        """(A,) For so long, someone who only stands there has held it up."""
        return self._stuck_for > seconds

    def start_afresh(self, who: Bools) -> None:
        self.waited[who], self._stuck_for[who], self.hindrance[who] = 0.0, 0.0, NOBODY

    def steer(self, who: Bools, course: Course, vicinity: Vicinity) -> None:
        locomotion, size, way = self._locomotion, self._mechanics.body.size, course.direction
        left = course.metres_left + _RUN_ON_METRES * size * course.passes
        heading, pace, urgency, is_near = self._keep_course(who, course, left)
        rows = np.flatnonzero(who & self._wish.any(axis=1))
        if len(rows) and (passers := vicinity.seen(rows)) is not None:
            # From an adult's pace on the level to its own speed here.
            factor = self._tempo * pace_on(locomotion.footsteps.pace.grade)
            wished = np.minimum(pace * factor, np.sqrt(2 * BRAKING * left))[rows]
            wish = way[rows] * wished[:, None]
            velocity = self._give_way(rows, wish, left[rows], course.is_on_way[rows], passers)
            change = length(velocity - wish) / (wished + TINY)
            is_close = length(passers.place[..., :2] - locomotion.place[rows, None]) < _CLOSE_METRES * size[rows, None]
            is_among_others = (is_close & passers.wish.any(axis=-1) & (passers.who != NOBODY)).any(axis=1)
            haste = np.maximum(_CLOSE_URGENCY * is_among_others, _DODGING_URGENCY * np.minimum(change, 1.0))
            urgency[rows] = np.maximum(urgency[rows], haste)
            rows, velocity, way = rows[change > _NO_DODGE_SHARE], velocity[change > _NO_DODGE_SHARE], way.copy()
            swerve = geometry.wrapped(geometry.heading_of(velocity) - geometry.heading_of(way[rows]))
            swerve *= dot(velocity, way[rows]) > 0
            heading[rows] += clamp(swerve, -_MOST_DODGING_TURN_RADIANS, _MOST_DODGING_TURN_RADIANS) * ~is_near[rows]
            way[rows], pace[rows] = unit(velocity), length(velocity) / factor[rows]
        else:
            self._claim[rows] = self.waited[rows] = 0.0
        self._run_on_to[who] = (locomotion.place + way * left[:, None])[who]
        locomotion.go(who, self._run_on_to, heading, pace, urgency)

    def _keep_course(self, who: Bools, course: Course, metres_left: Floats) -> tuple[Floats, Floats, Floats, Bools]:
        """Were each alone: its heading, pace and urgency, and whether it is near enough to side-step to the end."""
        trajectory, count = self._locomotion.trajectory, len(who)
        headings, paces, urgencies, near = np.zeros(count), np.zeros(count), np.zeros(count), np.zeros(count, bool)
        for row in range(len(who)):
            if not bool_at(who, row):
                continue
            size, tempo = float_at(self._mechanics.body.size, row), float_at(self._tempo, row)
            way, left, edged = vec_at(course.direction, row), float_at(metres_left, row), float_at(course.edged, row)
            heading, speed = heading_of(way), float_at(course.speed, row)
            is_near = left < max(_A_STEP_OR_TWO_METRES * size, edged + _NO_HEADING_METRES * size)
            pace = speed
            if not is_near:
                turn = abs(wrapped(heading - float_at(trajectory.heading, row)))
                pace *= 1 - smoothstep(ramp(turn, _EASY_TURN_RADIANS, _SHARP_TURN_RADIANS))
            elif not isnan(float_at(course.facing, row)):
                heading = float_at(course.facing, row)
            elif left < _NO_HEADING_METRES * size:
                heading = float_at(trajectory.goal.heading, row)
            # One who has run must also brake as a runner does, or it would overshoot.
            onward = vec_at(trajectory.velocity, row).dot(way) * tempo
            must_brake = onward > _BRISK_SPEED * tempo and square(onward) > 2 * _HARD_BRAKING_SHARE * BRAKING * left
            urgency = _RUNNING_URGENCY if speed > _RUNNING_SPEED or must_brake else CALM
            # Not in the last steps, where haste would carry its hands and chest into things.
            if bool_at(course.is_pressed, row) and not is_near:
                urgency = max(urgency, _PRESSED_URGENCY)
            # It turns in smartly where it has to edge, or it would swing wide into the seat.
            if edged > 0 and left < edged + _TURNING_IN_METRES * size:
                urgency = max(urgency, _DODGING_URGENCY)
            put(heading, headings, row)
            put(pace, paces, row)
            put(urgency, urgencies, row)
            put(is_near, near, row)
            put(self._mechanics.now, self._steered_at, row)
            put(bool_at(course.passes, row), self._runs_on, row)
            put_vec(way if left > _NO_HEADING_METRES * size / 3 else ZERO, self._wish, row)
            put(is_near and bool_at(course.is_tight, row), self._is_tight, row)
        return headings, paces, urgencies, near

    def settle(self, vicinity: Vicinity) -> None:
        """Last in a decision."""
        mechanics, locomotion, now = self._mechanics, self._locomotion, self._mechanics.now
        if (
            np.count_nonzero(self._runs_on)
            and (lapsed := self._runs_on & (now > self._steered_at + _RUN_ON_SECONDS)).any()
        ):
            self._runs_on &= ~lapsed
            goal = locomotion.trajectory.goal.place * self._scale[:, None]
            locomotion.halt(lapsed & ((length(goal - self._run_on_to) < TINY) | self._atlas.is_carried))
        self._leaned_at[mechanics.rig.claims.running(Movement.HANDLE)] = now
        self._manners.show(now, goes := self._goes)
        (rows,) = self._yields(goes).nonzero()
        if len(rows):
            felt = vicinity.felt(rows)
            if felt or np.count_nonzero(goes) or np.count_nonzero(now < self._shoved_at + _RECOVERING_SECONDS):
                self._keep_clear(rows, goes[rows], felt, vicinity)

    def _keep_clear(self, rows: Ints, goes: Bools, felt: Passers | None, vicinity: Vicinity) -> None:
        """Nudge them out of the way of what they feel, and of walls."""
        mechanics, locomotion, now = self._mechanics, self._locomotion, self._mechanics.now
        velocity = locomotion.trajectory.velocity[rows] * self._tempo[rows, None]
        bounds = Bounds(np.zeros((len(rows), 0, 2)), np.zeros((len(rows), 0)))
        if felt is not None:
            # Two whom the animator has stood close together stay so.
            counts = goes[:, None] | (length(felt.velocity) > STANDING_SPEED) | felt.wish.any(axis=-1) | ~felt.is_person
            counts |= ~locomotion.stays_home[rows, None]
            bounds = bounds_of_others(locomotion.place[rows], velocity, self.radius[rows], felt, counts)
        is_nudged = bounds.are_broken_by(velocity)
        self._shoved_at[rows[is_nudged]] = now
        if (recovers := ~goes & ~is_nudged & (now < self._shoved_at[rows] + _RECOVERING_SECONDS)).any():
            locomotion.nudge(rows[recovers], velocity[recovers] * 0.5 ** (DECISION / _STAGGER_HALF_LIFE))
        for row in rows[is_nudged & ~goes & (now > self._surveyed_at[rows] + _SURVEY_SECONDS)].tolist():
            self._atlas.survey(row, vicinity.layout(row, is_told=False))
            self._surveyed_at[row] = now
        if (minds := is_nudged | (goes & self._wish[rows].any(axis=1) & ~self._is_tight[rows])).any():
            rows, velocity = rows[minds], velocity[minds]
            room, away = self._atlas.walls_near(rows, mechanics.position[rows, None])
            bounds = select(bounds, minds).joined(bounds_of_walls(room - self._atlas.half_width[rows, None], away))
            if (is_nudged := bounds.are_broken_by(velocity)).any():
                locomotion.nudge(rows[is_nudged], select(bounds, is_nudged).kept(velocity[is_nudged]))

    def _show_leans(self) -> None:
        """See `Passers`."""
        mechanics, shown, pose, middles = self._mechanics, self._shown, self._mechanics.pose, None
        is_seated, is_posturing = mechanics.rig.holds_posture, mechanics.rig.claims.running(Movement.POSTURE)
        straight_since: float = mechanics.now - _STRAIGHTENING_SECONDS
        for row in range(len(is_seated)):
            lean, place = ZERO, vec_at(shown.place, row)
            if bool_at(is_seated, row) or bool_at(is_posturing, row) or float_at(self._leaned_at, row) > straight_since:
                middles = mechanics.figure.posed(pose).middle if middles is None else middles
                head, knees = (vec_at(middles, row, _HEAD) - place).level(), ZERO
                if bool_at(is_seated, row):
                    knees = (
                        (vec_at(pose.position, row, _SHIN_L) + vec_at(pose.position, row, _SHIN_R)) / 2 - place
                    ).level()
                by_head = head.length() + float_at(mechanics.figure.head_radius, row)
                by_knees = knees.length() + _KNEE_METRES * float_at(self._scale, row)
                way = head if by_head > by_knees else knees
                lean = way.unit() * max(max(by_head, by_knees) - float_at(self.radius, row), 0.0)
            put_vec(lean, shown.lean, row)

    @property
    def _goes(self) -> Bools:
        return self._steered_at > self._mechanics.now - 1.5 * DECISION

    def _yields(self, goes: Bools) -> Bools:
        """Who can be nudged."""
        mechanics, yields, on_path = self._mechanics, self._mechanics.stands_free, self._locomotion.on_path
        always, follows, is_keyed = (
            mechanics.setup.always,
            mechanics.sources.placement.follows,
            mechanics.rig.legs_keyed,
        )
        for row in range(len(goes)):
            is_bound = bool_at(on_path, row) or bool_at(always, row) or bool_at(follows, row)
            idles = bool_at(yields, row) and not is_bound and float_at(mechanics.liveliness, row) > 0
            is_intent = bool_at(is_keyed, row) or bool_at(mechanics.charges, row)
            put((idles or bool_at(goes, row)) and not is_intent, yields, row)
        return yields

    def _give_way(self, rows: Ints, wish: Floats, left: Floats, is_on_way: Bools, passers: Passers) -> Floats:
        place, each = self._mechanics.position[rows], np.arange(len(rows))
        velocity = self._locomotion.trajectory.velocity[rows] * self._tempo[rows, None]
        onward, seconds = dot(velocity, self._wish[rows]), left / np.maximum(length(wish), TINY) + _HALTING_SECONDS
        self._claim[rows] = self._rank[rows] * (self.waited[rows] > _INSISTING_SECONDS)

        # It backs out of the way of one who insists and outranks it, and those behind it do the same for it.
        offset = place[:, None, :2] - passers.place[..., :2]
        is_opposed = (dot(passers.wish, self._wish[rows, None]) < -_HEAD_ON_COSINE) & (
            dot(passers.wish, unit(offset)) > _HEAD_ON_COSINE
        )
        is_close = (passers.who != NOBODY) & (length(offset) < _BACKING_OFF_METRES * self._scale[rows, None])
        claim = passers.claim * (is_opposed & is_close)
        first = each, claim.argmax(axis=1)
        if (backs := claim[first] > self._rank[rows]).any():
            theirs = passers.wish[first]
            aside = turned_by(theirs, np.array(np.pi / 2))
            away = unit(theirs + aside * np.where(dot(aside, offset[first]) < 0, -1.0, 1.0)[:, None])
            wish = np.where(backs[:, None], away * _BACKING_OFF_SPEED * self._tempo[rows, None], wish)
            self._wish[rows[backs]], self._claim[rows[backs]] = theirs[backs], claim[first][backs] - _RANK_STEP

        pushes = (self.waited[rows, None] > _PUSHING_SECONDS) & passers.yields & ~passers.wish.any(axis=-1)
        walkers = Walkers(place[:, :2], velocity, wish, seconds, self.radius[rows], is_on_way & ~backs)

        def room_at(points: Floats) -> Floats:
            level = np.broadcast_to(place[:, None, 2], points.shape[:2])
            return self._atlas.walls_near(rows, np.dstack([points, level]))[0]

        chosen, danger = give_way(walkers, passers, ~pushes, room_at)
        worst = each, danger.argmax(axis=1)
        is_hindered = danger[worst] > _HINDERING_COST
        self.hindrance[rows[is_hindered]] = passers.who[worst][is_hindered]
        is_held_up = (onward < _HELD_UP_SPEED * self._tempo[rows]) & (is_hindered | pushes.any(axis=1)) & ~backs
        self._gained[rows] = np.where(is_held_up, 0.0, self._gained[rows] + onward * DECISION)
        self.waited[rows] += DECISION * is_held_up
        self._stuck_for[rows] += DECISION * (is_held_up & passers.are_standing[worst])
        self._stuck_for[rows] *= self._gained[rows] < _FREED_METRES * self._scale[rows]
        self.waited[rows] *= self._gained[rows] < _FREED_METRES * self._scale[rows]
        self._manners.note(rows, passers, select(passers, worst), danger[worst], self.radius[rows])
        return chosen
