"""The one footstep planner: standing, turning, side steps, walking and running.

A foot stays on its print, rolling from heel to ball, until the course leaves it behind. It then swings to where the
course will be. Places are in the world, in the body's own units; pairs are left then right.
"""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import clamp, direction_of, dot, heading_of, length, limit_length, smoothstep, turned_by, unit
from ...basics.springs import lag
from ..body.build import STANDING_HEIGHT, Build
from ..body.ground import Surfaces
from ..body.legs import HEEL_SHARE
from ..body.skeleton import FEET, SIDES, THIGHS, Body
from ..poses import gait
from ..poses.stances import HALF_STANCE, TOE_OUT
from .course import URGENT, Course
from .footing import find_footholds, ground_at

# A swing lasts this share of a step in a hurry. In a run a foot is down for at most a share of a step,
# and for no longer than it takes to pass over a distance.
_HURRIED_SWING, _RUNNING_STANCE, _LONGEST_STANCE = 0.94, 0.68, 0.76
# The share of its time on the ground that a foot spends ahead of the pelvis.
_WALKING_LEAD, _RUNNING_LEAD, _BACKWARD_LEAD = 0.39, 0.34, 0.56
# Steps are kept short enough to rise no more than this, and to go no further sideways and backward than those.
_HIGHEST_STEP, _WIDEST_STEP, _LONGEST_BACK_STEP, _QUICKEST_STEP = 0.165, 0.3, 0.47, 0.17
# Where along its way it feels the ground, and over how many of those points it takes the grade: two usual treads.
_GRADE_LINE, _GRADE_SPAN = np.linspace(-0.28, 1.12, 11), 4
# How far a foot may be from its place before it steps, and how many radians; with no liveliness, how nearly exact.
_ASTRAY, _ASTRAY_TURN, _EXACT = 0.07, 0.3, 0.08
_NARROWEST = 0.055  # From the middle, for an adult's girth.
_STRADDLING = 0.4  # From this far to the side of a planted foot, the pelvis is hard to push further.
_BESIDE = 0.2  # Feet that are much further apart than this cannot get in each other's way.
_WALKING_TOE_OUT = np.radians(6)
# How far a foot may be turned out from the other, and in.
_OPENEST, _MOST_PIGEON = np.radians(100), np.radians(12)
# The shares of a swing at which it is aimed again.
_AIMS = np.array([0.0, 0.25, 0.5, 0.68, np.inf])
_SWERVE = 9.0  # A swing's aim can change by this times the square of the time that is left.
_URGENT_SWERVE = 1.2  # And in a hurry, by this times that time.
_TRAVEL_FROM, _TRAVEL_TO = 0.03, 0.95
# On stairs, a foot rises in the first part of its swing or sinks in the last, and travels later or sooner by a share.
_STAIR_SHARE, _STAIR_DELAY = 0.55, 0.13
# The shares of a swing at which its way is checked, the room that it leaves, and the most that it is raised.
_CHECKED, _SWING_ROOM, _HIGHEST_HUMP = np.linspace(0.12, 0.88, 9), 0.015, 0.2
# The pelvis falls by this times the square of the time; and a leg's reach changes by these shares of the way gone.
_FALLING, _LEAVING_SLOPE, _LANDING_SLOPE = 3.0, 0.75, 0.33
_ABRUPT_START, _QUICKEST_START = 0.5, 2.6
_FLATTENING_TIME = 0.11
_USUAL_FOOT = 0.225  # As a share of the leg. One that is longer must roll less, or it would fold the knee up.
# A planted foot that the pelvis has left this far behind hurries the step.
_OVERSTRETCHED = 0.58


class Footsteps:
    def __init__(self, body: Body, build: Build, course: Course, step: Floats) -> None:
        agents = len(step)
        self._course, self._build, self._step = course, build, step
        self._at_rest = (body.rest[:, FEET] - body.rest[:, THIGHS].mean(axis=1, keepdims=True))[..., :2]
        self._at_rest /= build.scale[:, None, None]
        self._rest_yaw = heading_of(body.toe)
        self._sole = build.foot[:, None] * [-HEEL_SHARE, 1.0]
        self._suppleness = (_USUAL_FOOT / np.maximum(build.foot / build.leg, _USUAL_FOOT))[:, None]
        # What the body asks of it.
        self.spread: Floats = np.zeros(agents)
        self.life: Floats = np.zeros(agents)
        self.stagger = np.zeros(agents)  # How far the left foot stands ahead of its place, and the right behind.
        self.habit = np.zeros((agents, 2, 2))  # Where each foot likes to stand from its rest: forward, and turned out.
        self.own_level: Floats = np.zeros(agents)  # The height of the ground where there is no surface.
        self.own_rise = np.zeros(agents)  # And how fast that changes.
        self.lifted = np.zeros(agents, bool)  # The animator has keyed it well above where it began.
        # Each foot's print, where it is now and where it is going.
        self.place, self._from, self._aim, self._to = np.zeros((4, agents, 2, 3))
        self.slope, self._from_slope, self._to_slope = np.zeros((3, agents, 2, 2))
        self.yaw, self._from_yaw, self._to_yaw = np.zeros((3, agents, 2))
        self.lift, self.pitch, self._push, self._landing, self._stride, self._climb = np.zeros((6, agents, 2))
        self._hump = np.zeros((agents, 2))  # What a swing is raised by to clear the ground.
        self.swing: Floats = np.ones((agents, 2))  # From 0 at lift-off to 1 on the ground.
        self._down_for: Floats = np.ones((agents, 2))
        self._aims = np.zeros((agents, 2), int)
        self.phase: Floats = np.ones(agents)  # From one lift-off to the next.
        self.last = np.zeros(agents, int)  # The foot that lifted last.
        self.settled = np.ones(agents, bool)
        self._quickness = np.ones(agents)
        self.grade = np.zeros(agents)
        self.speed, self.running, self.forwardness = np.zeros((3, agents))
        self.step_time, self.swing_share = np.ones((2, agents))

    @property
    def slack(self) -> Floats:
        """(A, 2) How far each foot may be out of reach: the pelvis has time to fall to one that is still aloft."""
        duration, speed = (self.step_time * self.swing_share)[:, None], self.speed[:, None]
        since, until = self.swing * duration, (1 - self.swing) * duration
        return np.minimum(
            since * (_LEAVING_SLOPE * speed + _FALLING * since), until * (_LANDING_SLOPE * speed + _FALLING * until)
        )

    @property
    def yielding(self) -> Floats:
        """(A, 2) How readily each foot leaves the ground rather than be dragged: in a run, and when left far behind."""
        behind = length(self.place[..., :2] - self._course.place[:, None])
        return np.maximum(gait.RUNNING(self.speed)[:, None], smoothstep((behind - _OVERSTRETCHED) / _BESIDE))

    @property
    def straddle(self) -> Floats:
        """(A,) From 0 to 1: how far the pelvis has got to the side of a planted foot that it can still be pushed by."""
        course = self._course
        sideways = turned_by(course.place[:, None] - self.place[..., :2], -course.heading[:, None])[..., 0]
        onward = np.sign(turned_by(course.wanted, -course.heading)[:, :1])
        return smoothstep(((sideways * onward * (self.swing >= 1)).max(axis=1) - _STRADDLING) / _BESIDE)

    def stand(self, rows: Ints, surfaces: Surfaces | None) -> None:
        """Put both feet at their places."""
        course = self._course
        for foot in range(2):
            feet = np.full(len(rows), foot)
            place, yaw = self._neutral(rows, feet, course.place[rows], 0 * course.place[rows], course.heading[rows])
            wanted = np.column_stack([place, self.own_level[rows]])
            place, self.slope[rows, foot] = self._foothold(rows, wanted, yaw, 0.0, surfaces)
            self.place[rows, foot], self.yaw[rows, foot] = place, yaw
        self.plant(rows)

    def plant(self, rows: Ints) -> None:
        """Take both feet to be at rest at `place`."""
        self.swing[rows] = self._down_for[rows] = self.phase[rows] = 1.0
        self.lift[rows] = self.pitch[rows] = self._landing[rows] = 0.0
        self.settled[rows] = True

    def carry(self, rows: Ints, motion: Floats) -> None:
        """Move the prints by the rigid `motion` (n, 4, 4) of what they stand on."""
        rotation, turn = motion[:, :3, :3].swapaxes(1, 2), heading_of(motion[:, :3, 1])
        for points in (self.place, self._from, self._aim, self._to):
            points[rows] = points[rows] @ rotation + motion[:, None, :3, 3]
        for slope in (self.slope, self._from_slope, self._to_slope):
            normal = np.dstack([-slope[rows], np.ones((len(rows), 2))]) @ rotation
            slope[rows] = -normal[..., :2] / np.maximum(normal[..., 2:], 0.5)
        for yaw in (self.yaw, self._from_yaw, self._to_yaw):
            yaw[rows] += turn[:, None]

    def advance(self, free: Bools, surfaces: Surfaces | None) -> None:
        """A tick for the `free` (A,), whose legs no keyed move has."""
        self._set_pace()
        course = self._course
        behind = length(self.place[..., :2] - course.place[:, None]) * (self.swing >= 1)
        haste = 1 + 1.5 * smoothstep((behind.max(axis=1) - _OVERSTRETCHED - 0.1 * self.running) / 0.15)
        rate = np.maximum(haste, self._quickness) * self._step / self.step_time
        self.phase = np.minimum(self.phase + rate, 1.0)
        self.swing = np.minimum(self.swing + (rate / self.swing_share)[:, None], 1.0)
        self._down_for = (self._down_for + self._step[:, None]) * (self.swing >= 1)
        (rows,) = (free & (self.phase >= 1)).nonzero()
        if len(rows):
            self._begin_steps(rows)
        if surfaces is not None and (self.phase == 0).any():
            self._feel_grade(np.flatnonzero(self.phase == 0), surfaces)
            self._set_pace()
        rows, feet = ((self.swing >= _AIMS[self._aims]) & (self.swing < 1)).nonzero()
        if len(rows):
            self._aim_steps(rows, feet, surfaces)
        self._move_feet()

    def _set_pace(self) -> None:
        course = self._course
        self.speed = length(course.velocity)
        # It sets off with the steps of the pace that it means to reach.
        pace = np.maximum(self.speed, np.minimum(0.6 * length(course.wanted), self.speed + 1))
        hurry = course.goal.urgency * (course.goal.urgency <= 1)
        time = gait.STEP_TIME(pace)
        time += hurry * (gait.HURRIED_STEP_TIME(pace) - time)
        across, along = turned_by(course.velocity, -course.heading).T
        self.forwardness = (along + 0.05) / (self.speed + 0.05)
        shortest = np.hypot(across / _WIDEST_STEP, np.minimum(along, 0.0) / _LONGEST_BACK_STEP)
        shortest = np.maximum(shortest, pace * self.grade / _HIGHEST_STEP)
        self.step_time = np.maximum(time / np.maximum(time * shortest, 1.0), _QUICKEST_STEP)
        self.running = gait.RUNNING(pace)
        walking = gait.WALKING_SWING(pace) * (1 - hurry) + _HURRIED_SWING * hurry
        stance = np.minimum(_RUNNING_STANCE, _LONGEST_STANCE / np.maximum(pace * self.step_time, 0.1))
        self.swing_share = walking + self.running * (2 - stance - walking)

    def _begin_steps(self, rows: Ints) -> None:
        """Lift a foot of each of `rows` that has one astray."""
        course, both, feet = self._course, rows.repeat(2), np.tile([0, 1], len(rows))
        place, yaw = self._neutral(both, feet, *course.ahead(both, self.step_time[both]))
        way, turn = place.reshape(-1, 2, 2) - self.place[rows, :, :2], yaw.reshape(-1, 2) - self.yaw[rows]
        tolerance = _EXACT + (1 - _EXACT) * ((self.life[rows] > 0) | (self.spread[rows] > 0))
        astray = np.maximum(length(way) / _ASTRAY, np.abs(turn) / _ASTRAY_TURN) / tolerance[:, None]
        # From a stand, the foot on the side to which it goes or turns leads; after that they take turns.
        leading = SIDES * (turned_by(way.sum(axis=1), -course.heading[rows])[:, :1] - 0.15 * turn.sum(axis=1)[:, None])
        first = (np.minimum(astray, 1.0) + 0.5 * np.tanh(5 * leading) * (astray > 1) + 0.01 * astray).argmax(axis=1)
        at, foot = np.arange(len(rows)), np.where(self.settled[rows], first, 1 - self.last[rows])
        moving = self.speed[rows] > 0.3
        foot = np.where((astray[at, foot] > 0.5) | moving, foot, 1 - foot)
        wanted = (astray.max(axis=1) > 1) | moving
        from_stand = self.settled[rows]
        self.settled[rows] = ~wanted & (self.swing[rows] >= 1).all(axis=1)
        going = wanted & (self.swing[rows, foot] >= 1)
        pair = rows, foot = rows[going], foot[going]
        self._from[pair] = self._to[pair] = self._aim[pair] = self.place[pair]
        self._from_slope[pair], self._from_yaw[pair], self._push[pair] = (
            self.slope[pair],
            self.yaw[pair],
            self.pitch[pair],
        )
        self.swing[pair] = self._aims[pair] = self.phase[rows] = 0
        self.last[rows] = foot
        # Keys that set off at speed leave the first step less time, since the other foot is already under the body.
        abrupt = from_stand[going] & (course.goal.urgency[rows] > URGENT)
        self._quickness[rows] = np.minimum(1 + _ABRUPT_START * length(course.wanted[rows]) * abrupt, _QUICKEST_START)

    def _aim_steps(self, rows: Ints, feet: Ints, surfaces: Surfaces | None) -> None:
        course, pair, other = self._course, (rows, feet), (rows, 1 - feet)
        time, share, running = self.step_time[rows], self.swing_share[rows], self.running[rows]
        to_land = (1 - self.swing[pair]) * share * time / self._quickness[rows]
        ahead = _WALKING_LEAD + running * (_RUNNING_LEAD - _WALKING_LEAD)
        lead = (
            (2 - share) * time * (ahead + (_BACKWARD_LEAD - ahead) * np.minimum(1 - self.forwardness[rows], 1.3) / 1.4)
        )
        centre, velocity, heading = course.ahead(rows, to_land + lead)
        place, yaw = self._neutral(rows, feet, centre, velocity, heading)

        planted, side = self.swing[other] >= 1, SIDES[feet]
        other_yaw = np.where(planted, self.yaw[other], self._to_yaw[other])
        yaw = other_yaw - side * clamp(side * (other_yaw - yaw), -_MOST_PIGEON, _OPENEST)
        # Feet never cross or tread on each other, though a stride may land in line with the last.
        outward = side[:, None] * direction_of((yaw + other_yaw) / 2 - np.pi / 2)
        apart = place - self.place[other][:, :2]
        least = 2 * _NARROWEST * self._build.girth[rows]
        beside = planted * smoothstep(2.5 - length(apart) / _BESIDE)
        place += outward * np.maximum(least - dot(apart, outward), 0.0)[:, None] * beside[:, None]

        wanted = np.column_stack([place, np.where(planted, self.place[other][:, 2], self._to[other][:, 2])])
        first = self._aims[pair] == 0
        yaw = self._to_yaw[pair] = np.where(first, yaw, self._to_yaw[pair])
        change = wanted[:, :2] - self._to[pair][:, :2]
        wanted[:, :2] += (
            limit_length(
                change,
                np.where(
                    first,
                    np.inf,
                    to_land * (_SWERVE * to_land + _URGENT_SWERVE * np.minimum(course.goal.urgency[rows], 1.0)),
                ),
            )
            - change
        )
        self._to[pair], self._to_slope[pair] = self._foothold(rows, wanted, yaw, to_land + lead, surfaces)
        self._aim[pair] = np.where(first[:, None], self._to[pair], self._aim[pair])
        self._aims[pair] += 1
        if first.any():
            self._shape_swings(rows[first], feet[first], surfaces)

    def _shape_swings(self, rows: Ints, feet: Ints, surfaces: Surfaces | None) -> None:
        """Settle, at lift-off, how high each swing goes and how it lands."""
        pair = rows, feet
        way = self._to[pair] - self._from[pair]
        stride = length(way[:, :2])
        forward = dot(way[:, :2], direction_of(self._course.heading[rows])) / gait.FULL_STRIDE
        self._stride[pair] = clamp(forward, 0.0, 1.15)
        sloped = dot(self._from_slope[pair] + self._to_slope[pair], way[:, :2]) / 2
        self._climb[pair] = clamp((way[:, 2] - sloped) / 0.08, -1.0, 1.0)
        heel_first = gait.HEEL_STRIKE * self._stride[pair] * (1 - 0.55 * self.running[rows])
        toe_first = gait.FOREFOOT_STRIKE * clamp(2 * (stride / gait.FULL_STRIDE - forward), 0.0, 1.6)
        self._landing[pair] = (heel_first * (1 - np.abs(self._climb[pair])) + toe_first) * self._suppleness[rows, 0]
        self._hump[pair] = 0.0
        if surfaces is not None:
            self._clear_the_way(rows, feet, surfaces)

    def _feel_grade(self, rows: Ints, surfaces: Surfaces) -> None:
        way = unit(self._course.wanted[rows] + self._course.velocity[rows])
        line = self._course.place[rows, None] + way[:, None] * _GRADE_LINE[:, None]
        height, _ = ground_at(surfaces, line, self.place[rows, :, 2].mean(axis=1), self._build.scale[rows])
        rise = np.nan_to_num(np.abs(height[:, _GRADE_SPAN:] - height[:, :-_GRADE_SPAN]))
        self.grade[rows] = rise.max(axis=1) / (_GRADE_LINE[_GRADE_SPAN] - _GRADE_LINE[0])

    def _clear_the_way(self, rows: Ints, feet: Ints, surfaces: Surfaces) -> None:
        """Raise each swing over whatever its heel or toe would meet."""
        pair = rows, feet
        share, risen = _progress(_CHECKED, self._climb[pair][:, None])
        place = self._from[pair][:, None] + (self._to[pair] - self._from[pair])[:, None] * np.dstack(
            [share, share, risen]
        )
        yaw = self._from_yaw[pair][:, None] + (self._to_yaw[pair] - self._from_yaw[pair])[:, None] * share
        ends = direction_of(yaw)[:, :, None] * (self._sole[rows] + _SWING_ROOM * SIDES)[:, None, :, None]
        points = (place[:, :, None, :2] + ends).reshape(len(rows), -1, 2)
        ground, slope = ground_at(surfaces, points, place[..., 2].mean(axis=1), self._build.scale[rows])
        above = (ground - dot(slope, ends.reshape(points.shape))).reshape(ends.shape[:-1]) - place[..., 2:]
        needed = np.where(above > _SWING_ROOM, above + _SWING_ROOM, 0.0).max(axis=-1) / gait.STEP_LIFT(_CHECKED)
        self._hump[pair] = np.minimum(needed.max(axis=1), _HIGHEST_HUMP)
        # Aimed again, a foot on stairs might end between two treads.
        self._aims[pair] = np.where(
            (self._hump[pair] > 0) | (np.abs(self._climb[pair]) > 0.3), len(_AIMS) - 1, self._aims[pair]
        )

    def _neutral(
        self, rows: Ints, feet: Ints, centre: Floats, velocity: Floats, heading: Floats
    ) -> tuple[Floats, Floats]:
        """The place (n, 2) and yaw (n,) of `feet` under a body that is at `centre`."""
        pair, side, spread = (rows, feet), SIDES[feet], self.spread[rows]
        habit = self.habit[pair] * self.life[rows, None]
        offset = self._at_rest[pair] * (1 - spread[:, None])
        offset[:, 0] += side * HALF_STANCE * spread
        offset[:, 1] += (habit[:, 0] - side * self.stagger[rows]) * (1 - spread)
        yaw = (self._rest_yaw[pair] - side * habit[:, 1]) * (1 - spread) - side * np.radians(TOE_OUT) * spread
        across, along = np.abs(turned_by(velocity, -heading)).T
        striding, narrowest = smoothstep(along / 0.8), _NARROWEST * self._build.girth[rows]
        track = np.maximum(narrowest, self._build.hip[rows] * (0.7 - 0.2 * self.running[rows]))
        width = side * offset[:, 0] * (1 - striding) + track * striding
        offset[:, 0] = side * np.maximum(width, (narrowest + across * self.step_time[rows] / 2) * (across > 0.05))
        offset[:, 1] *= 1 - striding
        return centre + turned_by(offset, heading), heading + yaw + striding * (-side * _WALKING_TOE_OUT - yaw)

    def _foothold(
        self, rows: Ints, wanted: Floats, yaw: Floats, time: Floats | float, surfaces: Surfaces | None
    ) -> tuple[Floats, Floats]:
        """The print (n, 3) and its slope (n, 2), for a foot that stands near `wanted` in `time` from now."""
        place = np.column_stack([wanted[:, :2], self.own_level[rows] + self.own_rise[rows] * time])
        if surfaces is None:
            return place, np.zeros((len(rows), 2))
        hold = find_footholds(surfaces, wanted, yaw, self._sole[rows], self._build.scale[rows])
        flying = self.lifted[rows] & (place[:, 2] > hold.place[:, 2] + STANDING_HEIGHT / 2)
        found = (hold.found & ~flying)[:, None]
        return np.where(found, hold.place, place), np.where(found, hold.slope, 0.0)

    def _move_feet(self) -> None:
        course, swing, climb = self._course, self.swing, self._climb
        moving = self._down_for <= self._step[:, None]
        # A step is steered less and less as it goes, so that the foot lands still.
        steering = np.maximum(0.93 - swing, 1e-3) * (self.step_time * self.swing_share / 4)[:, None]
        self._aim = lag(self._aim, self._to, steering[..., None], self._step[:, None, None])
        share, risen = _progress(swing, climb)
        way = self._aim - self._from
        place = self._from + way * np.dstack([share, share, risen])
        place = np.where(moving[..., None], place, self.place)
        place[..., :2] += self._detour(place[..., :2], share)
        self.place = place
        self.yaw = np.where(moving, self._from_yaw + (self._to_yaw - self._from_yaw) * share, self.yaw)
        slope = self._from_slope + (self._to_slope - self._from_slope) * share[..., None]
        self.slope = np.where(moving[..., None], slope, self.slope)

        stride, kick = (
            self._stride,
            gait.KICK_BACK(self.speed)[:, None] * np.minimum(self._stride, 1.0) * gait.KICK(swing),
        )
        short = gait.SHORT_STEP_LIFT * gait.STEP_LIFT(swing) * (1 + 0.6 * np.abs(climb))
        self.lift = short + stride * (gait.FOOT_LIFT * gait.LIFT(swing) - short) + kick
        self.lift += self._hump * gait.STEP_LIFT(swing)
        swinging = self._push * gait.PUSH_KEPT(swing) + self._landing * gait.LANDING_TAKEN(swing)
        swinging += gait.KICK_PITCH * kick * self._suppleness
        offset = course.place[:, None] - self.place[..., :2]
        behind = dot(offset, direction_of(self.yaw)) * (1 - 0.12 * self.running[:, None])
        # A foot that is low or far to the side reaches for the ground with its toes too.
        below = self.place[:, ::-1, 2] - self.place[..., 2]
        behind += 1.2 * np.maximum(below, 0.0) * smoothstep(behind / 0.1 + 0.5)
        planted = gait.HEEL_RISE(behind) * self._suppleness
        planted += self._landing * (1 - smoothstep(self._down_for / _FLATTENING_TIME))
        planted = self.pitch + clamp(planted - self.pitch, -500 * self._step[:, None], 500 * self._step[:, None])
        self.pitch = np.where(swing < 1, swinging, planted)

    def _detour(self, place: Floats, share: Floats) -> Floats:
        """(A, 2, 2) What keeps a swinging foot from cutting through the other."""
        right = direction_of(self._course.heading - np.pi / 2)[:, None]
        apart = place[:, 1:] - place[:, :1]
        lacking = np.maximum(2.2 * _NARROWEST * self._build.girth[:, None] - dot(apart, right), 0.0)
        passing = smoothstep(1.5 - length(apart) / 0.25) * 4 * share * (1 - share)
        return right * (SIDES * np.minimum(lacking, 0.15) * passing)[..., None]


def _progress(swing: Floats, climb: Floats) -> tuple[Floats, Floats]:
    """The shares of its way, and of its rise, that a foot has made. `climb` is from -1 down a stair to 1 up one."""
    up, down = np.maximum(climb, 0.0), np.maximum(-climb, 0.0)
    start, end = _TRAVEL_FROM + _STAIR_DELAY * up, _TRAVEL_TO - _STAIR_DELAY * down
    share = smoothstep((swing - start) / (end - start))
    early, late = smoothstep(swing / _STAIR_SHARE), 1 - smoothstep((1 - swing) / _STAIR_SHARE)
    return share, share + up * (early - share) + down * (late - share)
