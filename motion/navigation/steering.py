"""From the way that each body wishes to go, to what its legs are asked: it turns, gives way, queues and is nudged.

In metres and seconds; named lengths and speeds are an adult's.
"""

from dataclasses import dataclass

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.clock import DECISION
from ...basics.geometry import TINY, clamp, dot, heading_of, length, smoothstep, turned_by, unit, wrapped
from ..body.figure import Piece
from ..body.skeleton import SHINS
from ..locomotion.locomotion import pace_on
from ..moves.mechanics import Mechanics
from ..requests.kinds import CALM, Movement
from ..requests.vicinity import NOBODY, PERSON_RADIUS_METRES, STANDING_SPEED, Passers, Vicinity
from .atlas import Atlas
from .avoidance import Walkers, give_way
from .contact import Bounds, bounds_of_others, bounds_of_walls
from .manners import Manners
from .way import BRAKING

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

    def as_passers(self) -> Passers:
        """The bodies as others find them, but for their velocities."""
        mechanics, goes = self._mechanics, self._goes
        shown = Passers.people(np.arange(mechanics.agents), mechanics.position, mechanics.body.stature, self.radius)
        shown.yields[:], shown.wish[:], shown.claim[:] = self._yields, self._wish * goes[:, None], self._claim * goes
        shown.lean[:] = self._lean
        return shown

    def is_stuck(self, seconds: float) -> Bools:
        """(A,) For so long, someone who only stands there has held it up."""
        return self._stuck_for > seconds

    def start_afresh(self, who: Bools) -> None:
        self.waited[who], self._stuck_for[who], self.hindrance[who] = 0.0, 0.0, NOBODY

    def steer(self, who: Bools, course: Course, vicinity: Vicinity) -> None:
        locomotion, size, way, left = self._locomotion, self._mechanics.body.size, course.direction, course.metres_left
        left = left + _RUN_ON_METRES * size * course.passes
        kept = np.where(left < _NO_HEADING_METRES * size, locomotion.trajectory.goal.heading, heading_of(way))
        is_near = left < np.maximum(_A_STEP_OR_TWO_METRES * size, course.edged + _NO_HEADING_METRES * size)
        heading = np.where(is_near, np.where(np.isnan(course.facing), kept, course.facing), heading_of(way))
        turn = np.abs(wrapped(heading - locomotion.trajectory.heading))
        slowed = smoothstep((turn - _EASY_TURN_RADIANS) / (_SHARP_TURN_RADIANS - _EASY_TURN_RADIANS)) * ~is_near
        pace = course.speed * (1 - slowed)
        # One who has run must also brake as a runner does, or it would overshoot.
        onward = np.maximum(dot(locomotion.trajectory.velocity, way), 0.0) * self._tempo
        must_brake = (onward**2 > 2 * _HARD_BRAKING_SHARE * BRAKING * left) & (onward > _BRISK_SPEED * self._tempo)
        urgency = np.where((course.speed > _RUNNING_SPEED) | must_brake, _RUNNING_URGENCY, CALM)
        # It turns in smartly where it has to edge, or it would swing wide into the seat.
        is_turning_in = (course.edged > 0) & (left < course.edged + _TURNING_IN_METRES * size)
        urgency = np.maximum(urgency, _DODGING_URGENCY * is_turning_in)
        self._steered_at[who], self._runs_on[who] = self._mechanics.now, course.passes[who]
        self._wish[who] = (way * (left > _NO_HEADING_METRES * size / 3)[:, None])[who]
        self._is_tight[who] = (course.is_tight & is_near)[who]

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
            swerve = wrapped(heading_of(velocity) - heading_of(way[rows])) * (dot(velocity, way[rows]) > 0)
            heading[rows] += clamp(swerve, -_MOST_DODGING_TURN_RADIANS, _MOST_DODGING_TURN_RADIANS) * ~is_near[rows]
            way[rows], pace[rows] = unit(velocity), length(velocity) / factor[rows]
        else:
            self._claim[rows] = self.waited[rows] = 0.0
        self._run_on_to[who] = (locomotion.place + way * left[:, None])[who]
        locomotion.go(who, self._run_on_to, heading, pace, urgency)

    def settle(self, vicinity: Vicinity) -> None:
        """Last in a decision."""
        mechanics, locomotion, now = self._mechanics, self._locomotion, self._mechanics.now
        if (lapsed := self._runs_on & (now > self._steered_at + _RUN_ON_SECONDS)).any():
            self._runs_on &= ~lapsed
            goal = locomotion.trajectory.goal.place * self._scale[:, None]
            locomotion.halt(lapsed & ((length(goal - self._run_on_to) < TINY) | self._atlas.is_carried))
        self._leaned_at[mechanics.rig.claims.running(Movement.HANDLE)] = now
        self._manners.show(now, self._goes)
        rows = np.flatnonzero(self._yields)
        if not len(rows):
            return
        goes, velocity = self._goes[rows], locomotion.trajectory.velocity[rows] * self._tempo[rows, None]
        bounds = Bounds(np.zeros((len(rows), 0, 2)), np.zeros((len(rows), 0)))
        if (felt := vicinity.felt(rows)) is not None:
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

    @property
    def _lean(self) -> Floats | float:
        """See `Passers`."""
        mechanics, rig = self._mechanics, self._mechanics.rig
        leans = rig.holds_posture | rig.claims.running(Movement.POSTURE)
        if not (leans := leans | (self._leaned_at > mechanics.now - _STRAIGHTENING_SECONDS)).any():
            return 0.0
        pose, place = mechanics.pose, mechanics.position[:, :2]
        head = mechanics.figure.posed(pose).middle[:, Piece.HEAD, :2] - place
        knees = (pose.position[:, SHINS, :2].mean(axis=1) - place) * rig.holds_posture[:, None]
        reaches = length(head) + mechanics.figure.head_radius, length(knees) + _KNEE_METRES * self._scale
        way = unit(np.where((reaches[0] > reaches[1])[:, None], head, knees))
        return way * (np.maximum(np.maximum(*reaches) - self.radius, 0.0) * leans)[:, None]

    @property
    def _goes(self) -> Bools:
        return self._steered_at > self._mechanics.now - 1.5 * DECISION

    @property
    def _yields(self) -> Bools:
        mechanics = self._mechanics
        idles = mechanics.stands_free & (mechanics.liveliness > 0) & ~self._locomotion.on_path & ~mechanics.setup.always
        idles &= ~mechanics.sources.placement.follows
        return (self._goes | idles) & ~mechanics.rig.legs_keyed & ~mechanics.charges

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
