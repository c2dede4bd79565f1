"""The one footstep planner: which foot steps, when and where, in standing, turning, side steps, walking and running.

A foot stays on its print until the trajectory leaves it behind. It then swings to where the trajectory will be.
Places are in the world, in the body's own units; pairs are left then right.
"""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import (
    TINY,
    UP,
    clamp,
    direction_of,
    dot,
    heading_of,
    length,
    limit_length,
    smoothstep,
    turned_by,
    unit,
)
from ..body.build import STANDING_HEIGHT, Build
from ..body.ground import Surfaces
from ..body.skeleton import FEET, SIDES, THIGHS, Body
from ..poses import gait
from ..poses.stances import HALF_STANCE, TOE_OUT
from ..requests.kinds import CALM, URGENT
from .cues import Cues
from .feet import BESIDE, NARROWEST, Feet, Which
from .footing import ANOTHER_TREAD, find_footholds
from .pace import QUICKEST_STEP_TIME, Pace
from .style import Style
from .trajectory import Trajectory

# A foot steps when it is this far from its place.
_ASTRAY_DISTANCE = 0.07
_ASTRAY_RADIANS = 0.3
_LIFELESS_ASTRAY_SHARE = 0.08
_MOVING_SPEED = 0.3  # Above it the feet take turns, whatever their places.
_WAY_PER_RADIAN = 0.15  # In choosing the foot that leads, a turn counts as way to the side.

_STRIDING_SPEED = 0.8  # From it on, the feet keep to a narrower track.
_WALKING_TRACK_SHARE = 0.7  # Of the hips' width.
_RUNNING_TRACK_SHARE = 0.5
_WALKING_TOE_OUT = np.radians(6)
_REAR_TOE_OUT_RADIANS_PER_STAGGER = 2.8
_NARROWING_PER_STAGGER = 1.6
_TURNING_EXTRA_WIDTH = 0.035  # When it is in no hurry, and has a radian or more still to turn.
# From the other foot.
_MOST_TURNED_OUT = np.radians(100)
_MOST_TURNED_IN = np.radians(12)

_AIMED_AT_SHARES = np.array([0.0, 0.25, 0.5, 0.68, np.inf])  # Of a swing.
# How far a swing's aim can change, by the time that is left.
_SWERVE_PER_TIME_SQUARED = 9.0
_URGENT_SWERVE_PER_TIME = 1.2
_JERK_SPEED = 0.4  # Keys that change the velocity by this much at once make each swing be aimed again.
_LAST_AIM_SHARE = 0.8
_LEAST_CROSSING = 0.2  # Nothing fits between two prints that are nearer.
# Of the first step of a keyed path.
_START_HASTE_PER_SPEED = 0.5
_MOST_START_HASTE = 2.6

# How far a hip can be from over its foot before the pelvis must sink.
_FLAT_REACH = 0.28
_URGENT_FLAT_REACH = 0.35
_LANDING_REACH = 0.365
_ROLLED_REACH = 0.58  # Ahead of a foot that rolls onto its toes.
_RUNNING_EXTRA_REACH = 0.1
_USUAL_LEG = 0.8  # A shorter one, on a high ankle, reaches less.

_MOST_HASTE = 2.5
_QUICK_STEP_TIME = 0.35
# A foot may take a tread that the body comes to just after passing over the foot.
_ONWARD_TIME = 0.35
_ONWARD_DISTANCE = 0.2
_FEET = np.arange(2)
_STRADDLING_WIDTH = 0.4  # From this far to the side of a planted foot, the pelvis is hard to push further.


class Footsteps:
    def __init__(self, body: Body, build: Build, trajectory: Trajectory, step: Floats, style: Style) -> None:
        agents, self.style = len(step), style
        self._trajectory, self._build, self._step = trajectory, build, step
        self.pace = Pace(trajectory, build.scale)
        self.feet = Feet(build, trajectory, self.pace, step)
        self._at_rest = (body.rest[:, FEET] - body.rest[:, THIGHS].mean(axis=1, keepdims=True))[..., :2]
        self._at_rest /= build.scale[:, None, None]
        self._leg_share = np.minimum(build.leg / _USUAL_LEG, 1.0)
        self._rest_yaw = heading_of(body.toe)
        # What the body asks of it.
        self.spread: Floats = np.zeros(agents)
        self.life: Floats = np.zeros(agents)
        self.stagger = np.zeros(agents)  # How far the left foot stands ahead of its place, and the right behind.
        self.habit = np.zeros((agents, 2, 2))  # Where each foot likes to stand from its rest: forward, and turned out.
        self.own_level: Floats = np.zeros(agents)  # The height of the ground where there is no surface.
        self.own_rise = np.zeros(agents)  # And how fast that changes.
        self.lifted = np.zeros(agents, bool)  # The animator has keyed it well above where it began.
        self.cues: Cues | None = None  # Of its own clips.

        self.phase: Floats = np.ones(agents)  # From one lift-off to the next.
        self.last = np.zeros(agents, int)  # The foot that lifted last.
        self.settled = np.ones(agents, bool)
        self._quickness = np.ones(agents)
        self._aims = np.zeros((agents, 2), int)
        # How far each print had to be from its place, to fit a tread or clear the other foot. That is not straying.
        self._shift = np.zeros((agents, 2, 2))

    @property
    def ease(self) -> Floats:
        """(A,) From 0 to 1: how far it walks in its own style. A sport's steps are timed, and have none."""
        urgency = self._trajectory.goal.urgency
        return self.life * ((self.spread == 0) & ((urgency == CALM) | (urgency > URGENT)))

    @property
    def is_unhurried(self) -> Bools:
        """(A,) It walks or runs as it likes, and not in a sport's stance or by counted steps."""
        urgency = self._trajectory.goal.urgency
        return ((urgency < URGENT / 2) | (urgency > URGENT)) & (self.spread == 0) & (self.pace.stretch == 1)

    @property
    def yielding(self) -> Floats:
        """(A, 2) How readily each foot leaves the ground rather than be dragged: in a run, and when left far behind."""
        stretched = smoothstep((self._left_behind - _ROLLED_REACH) / BESIDE)
        return np.maximum((gait.RUNNING(self.pace.speed) * (self._quickness == 1))[:, None], stretched)

    @property
    def straddle(self) -> Floats:
        """(A,) From 0 to 1: how far the pelvis has got to the side of the planted foot that pushes it."""
        trajectory, feet = self._trajectory, self.feet
        sideways = turned_by(trajectory.place[:, None] - feet.place[..., :2], -trajectory.heading[:, None])[..., 0]
        onward = np.sign(turned_by(trajectory.wanted, -trajectory.heading)[:, :1])
        return smoothstep(((sideways * onward * feet.planted).max(axis=1) - _STRADDLING_WIDTH) / BESIDE)

    @property
    def stride_ahead(self) -> Floats:
        """(A,) From 0 to 1: how far a print is out on the side of the body that is away from its goal."""
        trajectory, feet = self._trajectory, self.feet
        prints = np.where(feet.planted[..., None], feet.place, feet.to)[..., :2] - trajectory.place[:, None]
        beyond = dot(prints, unit(trajectory.place - trajectory.goal.place)[:, None]).max(axis=1)
        return smoothstep(beyond / BESIDE - 1)

    @property
    def _is_jerked(self) -> Bools:
        """(A,) Its keyed path has just started, stopped or turned dead."""
        trajectory = self._trajectory
        return (trajectory.goal.urgency > URGENT) & (length(trajectory.wanted - trajectory.velocity) > _JERK_SPEED)

    @property
    def _left_behind(self) -> Floats:
        return length(self.feet.place[..., :2] - self._trajectory.place[:, None])

    def stand(self, rows: Ints, surfaces: Surfaces | None) -> None:
        """Put both feet at their places."""
        trajectory, feet, which = self._trajectory, self.feet, _both_feet(rows)
        each = which[0]
        place, yaw = self._neutral(which, trajectory.place[each], 0 * trajectory.place[each], trajectory.heading[each])
        wanted = np.column_stack([place, self.own_level[each]])
        feet.place[which], feet.slope[which] = self._foothold(
            each, wanted, yaw, trajectory.place[each, None], 0.0, surfaces
        )
        feet.yaw[which] = yaw
        self.plant(rows)
        self._shift[which] = feet.place[which][:, :2] - place

    def fit_to_ground(self, rows: Ints, surfaces: Surfaces | None) -> None:
        """Put on the surfaces the prints of a walk that was begun without them."""
        feet, which = self.feet, _both_feet(rows)
        each, centre = which[0], self._trajectory.place[which[0]]
        for place, slope, yaw in feet.prints:
            # The body has come over the print behind it, and will go over the one ahead.
            path = np.stack([centre, place[which][:, :2]], axis=1)
            place[which], slope[which] = self._foothold(each, place[which], yaw[which], path, 0.0, surfaces)
        aloft = ~feet.planted[which]
        swinging = each[aloft], which[1][aloft]
        if aloft.any():
            feet.shape_swings(swinging, feet.to[swinging][:, :2], surfaces)
        if surfaces is not None:
            self.pace.feel_grade(rows, feet.place[rows, :, 2].mean(axis=1), surfaces)

    def plant(self, rows: Ints) -> None:
        """Take both feet to be at rest where they are."""
        self.feet.plant(rows)
        self.phase[rows], self.settled[rows], self._shift[rows] = 1.0, True, 0.0

    def advance(self, free: Bools, surfaces: Surfaces | None) -> None:
        """A tick for the `free` (A,), whose legs no keyed move has."""
        pace, feet = self.pace, self.feet
        pace.own_stretch = self.style.step_time * self.ease
        pace.update()
        haste = self._haste()
        phase = self.phase + haste * self._step / pace.step_time
        late, self.phase = (phase - 1) * (self.phase < 1), np.minimum(phase, 1.0)
        share = (haste * self._step / pace.swing_time)[:, None]
        if (cues := self.cues) and cues.leads.any():
            self._follow_cues(cues, share, surfaces)
            free = free & ~cues.leads
        else:
            feet.advance(share)
        (rows,) = (free & (self.phase >= 1)).nonzero()
        if len(rows):
            self._begin_steps(rows, late, surfaces)
        due = (feet.swing >= _AIMED_AT_SHARES[self._aims]) | (
            self._is_jerked[:, None] & ~feet.on_stairs & (feet.swing < _LAST_AIM_SHARE)
        )
        rows, sides = (due & ~feet.planted).nonzero()
        if len(rows):
            self._aim_steps((rows, sides), surfaces)
        feet.move()

    def _follow_cues(self, cues: Cues, own_share: Floats, surfaces: Surfaces | None) -> None:
        """Lift and land each foot with its clip. The phase keeps up, so that our own gait can go on from any step."""
        feet, leads, step = self.feet, cues.leads[:, None], self._step[:, None]
        share = (1 - feet.swing) * step / (cues.to_land + step)
        feet.advance(np.where(leads & ~feet.planted, share + TINY, own_share))
        rows, sides = (leads & feet.planted & ~cues.is_down).nonzero()
        if len(rows):
            which = rows, sides
            feet.lift_off(which)
            feet.swing[which], self._aims[which] = cues.swing[which], 0
            self.last[rows], self._quickness[rows] = sides, 1.0
            if surfaces is not None:
                self.pace.feel_grade(rows, feet.place[rows, :, 2].mean(axis=1), surfaces)
        swing = feet.swing[np.arange(len(step)), self.last]
        self.phase = np.where(cues.leads & (swing < 1), np.minimum(swing * self.pace.swing_share, 1.0), self.phase)
        self.settled &= ~cues.leads

    def _haste(self) -> Floats:
        """(A,) How much quicker than its pace this step must be, for each foot to lift before its leg runs out.

        A steady gait needs none. A foot that a turn has left side-on does, since it cannot roll onto its toes.
        """
        trajectory, feet, pace = self._trajectory, self.feet, self.pace
        left, planted = (1 - self.phase) * pace.step_time, feet.planted
        # The foot that lifted last must also stand through the next step.
        later = np.minimum(pace.step_time, _QUICK_STEP_TIME)[:, None] * (self.last[:, None] == _FEET)
        time = left[:, None] + later
        allowed = self.time_within_reach(time, left[:, None]) - later
        # A keyed path may stop dead, and a foot in the air then needs its time to be aimed again.
        foreseen = (self._aims > 0) & (trajectory.goal.urgency <= URGENT)[:, None]
        allowed = np.where(planted | foreseen, allowed, np.inf).min(axis=1)
        most = np.minimum(pace.step_time / QUICKEST_STEP_TIME, _MOST_HASTE)
        return np.maximum(left / np.maximum(allowed, left / most + TINY), self._quickness)

    def time_within_reach(self, time: Floats, turning: Floats, leeway: float = 1.0) -> Floats:
        """(A, 2) Until each hip is out of reach of its print, judged over `time`, of which it is `turning` (A, 2)."""
        trajectory, feet, planted = self._trajectory, self.feet, self.feet.planted
        place = np.where(planted[..., None], feet.place, feet.to)[..., :2]
        yaw = np.where(planted, feet.yaw, feet.to_yaw)
        hips = _hips(trajectory.place, trajectory.heading, self._build.hip)
        turned = trajectory.place[:, None] + turned_by(
            hips - trajectory.place[:, None], trajectory.turn_rate[:, None] * turning
        )
        gain = trajectory.acceleration[:, None] * time[..., None] / 2
        gain = limit_length(gain, length(trajectory.wanted - trajectory.velocity)[:, None])
        way = (trajectory.velocity[:, None] + gain) * time[..., None] + turned - hips
        start, way = turned_by(np.stack([hips - place, way]), -yaw)
        reach = np.repeat(self._flat_reach, 4).reshape(start.shape)
        np.copyto(reach[..., 1], self._rolled_reach[:, None], where=start[..., 1] + way[..., 1] > 0)
        return _share_within_circle(start / (reach * leeway), way / (reach * leeway)) * time

    @property
    def _rolled_reach(self) -> Floats:
        return _ROLLED_REACH + _RUNNING_EXTRA_REACH * self.pace.running

    @property
    def _flat_reach(self) -> Floats:
        """A wide stance is a low one, whose bent legs reach further. Urgent steps have little time left to save."""
        upright = np.interp(self._trajectory.goal.urgency, (CALM, URGENT), (_FLAT_REACH, _URGENT_FLAT_REACH))
        upright *= self._leg_share
        return upright + (_ROLLED_REACH - upright) * np.minimum(self.spread, 1.0)

    def _begin_steps(self, rows: Ints, late: Floats, surfaces: Surfaces | None) -> None:
        """Lift a foot of each of `rows` that has one astray. It is `late` (A,) by that share of a step."""
        trajectory, feet, both = self._trajectory, self.feet, _both_feet(rows)
        place, yaw = self._neutral(both, *trajectory.ahead(both[0], self.pace.step_time[both[0]]))
        way = place.reshape(-1, 2, 2) + self._shift[rows] - feet.place[rows, :, :2]
        turn = yaw.reshape(-1, 2) - feet.yaw[rows]
        tolerance = np.where((self.life[rows] > 0) | (self.spread[rows] > 0), 1.0, _LIFELESS_ASTRAY_SHARE)
        if cues := self.cues:
            tolerance = np.where(cues.stands[rows], cues.tolerance[rows], tolerance)
        astray = np.maximum(length(way) / _ASTRAY_DISTANCE, np.abs(turn) / _ASTRAY_RADIANS) / tolerance[:, None]

        # From a stand, the foot on the side to which it goes or turns leads; after that they take turns.
        rightward = turned_by(way.sum(axis=1), -trajectory.heading[rows])[:, 0] - _WAY_PER_RADIAN * turn.sum(axis=1)
        # Into a staggered stance the rear foot leads, so that the other then steps forward with the weight.
        rightward += self.stagger[rows]
        leads = np.tanh(5 * SIDES * rightward[:, None]) * (astray > 1)
        from_stand, moving = self.settled[rows], self.pace.speed[rows] > _MOVING_SPEED
        first = (np.minimum(astray, 1.0) + leads / 2 + astray / 100).argmax(axis=1)
        side = np.where(from_stand, first, 1 - self.last[rows])
        side = np.where((astray[np.arange(len(rows)), side] > 0.5) | moving, side, 1 - side)
        wanted = (astray.max(axis=1) > 1) | moving
        self.settled[rows] = ~wanted & feet.planted[rows].all(axis=1)
        going = wanted & feet.planted[rows, side]
        each = np.arange(len(rows)), side
        tidies = going & ~moving & (np.abs(turn[each]) < _ASTRAY_RADIANS * tolerance) & (astray[each] > 1)
        if surfaces is not None and (tidies := tidies & (length(way[each]) < BESIDE)).any():
            spots = place.reshape(-1, 2, 2)[each][tidies], yaw.reshape(-1, 2)[each][tidies]
            near = _ASTRAY_DISTANCE * tolerance[tidies]
            going[tidies] = self._gains_by_step((rows[tidies], side[tidies]), *spots, near, surfaces)
        if not going.any():
            return

        rows, side = rows[going], side[going]
        feet.lift_off((rows, side))
        self._aims[rows, side], self.phase[rows], self.last[rows] = 0, late[rows], side
        feet.swing[rows, side] = (late * self.pace.step_time / self.pace.swing_time)[rows]
        # Keys that set off at speed leave the first step less time, since the other foot is already under the body.
        abrupt = from_stand[going] & (trajectory.goal.urgency[rows] > URGENT)
        self._quickness[rows] = np.minimum(
            1 + _START_HASTE_PER_SPEED * length(trajectory.wanted[rows]) * abrupt, _MOST_START_HASTE
        )
        if surfaces is not None:
            self.pace.feel_grade(rows, feet.place[rows, :, 2].mean(axis=1), surfaces)

    def _gains_by_step(self, which: Which, place: Floats, yaw: Floats, near: Floats, surfaces: Surfaces) -> Bools:
        """A foot whose tread has no room at its `place` would come down `near` where it is, and so marks no time."""
        rows, now = which[0], self.feet.place[which]
        wanted = np.column_stack([place, now[:, 2]])
        found, _ = self._foothold(rows, wanted, yaw, self._trajectory.place[rows, None], 0.0, surfaces)
        gains = length(found - now) > near
        self._shift[rows[~gains], which[1][~gains]] = (now[:, :2] - place)[~gains]
        return gains

    def _aim_steps(self, which: Which, surfaces: Surfaces | None) -> None:
        trajectory, feet, (rows, sides) = self._trajectory, self.feet, which
        first, other = self._aims[which] == 0, (rows, 1 - sides)
        to_land = (1 - feet.swing[which]) * self.pace.swing_time[rows] / self._haste()[rows]
        time = to_land + self.pace.lead_time(rows)
        if cues := self.cues:
            to_land = np.where(cues.leads[rows], cues.to_land[which], to_land)
            time = np.where(cues.leads[rows], to_land + cues.lead[which], time)
        times = np.concatenate([to_land, time, time + _ONWARD_TIME])
        centres, velocities, headings = trajectory.ahead(np.tile(rows, 3), times)
        (landing, over, onward), headings = centres.reshape(3, -1, 2), headings.reshape(3, -1)
        path = np.stack([over, over + limit_length(onward - over, _ONWARD_DISTANCE)], axis=1)
        neutral, yaw = self._neutral(which, over, velocities.reshape(3, -1, 2)[1], headings[1])
        hip = _hips(landing, headings[0], self._build.hip[rows])[np.arange(len(rows)), sides]
        # A step that is planned for a speed that the body does not yet have might land out of reach.
        reach = np.maximum(self._flat_reach[rows], _LANDING_REACH)
        reach = np.maximum(reach, np.hypot(self.pace.speed[rows] * (time - to_land), self._build.hip[rows]))
        if cues:
            leads, target = cues.leads[rows], cues.target[which]
            neutral = np.where(leads[:, None], over + turned_by(target[:, :2], headings[1]), neutral)
            yaw = np.where(leads, headings[1] + target[:, 2], yaw)
            reach = np.where(leads, np.maximum(cues.reach[which], _LANDING_REACH), reach)
        neutral = hip + limit_length(neutral - hip, reach)
        place, yaw = self._beside_the_other(which, neutral, yaw)
        yaw = feet.to_yaw[which] = np.where(first, yaw, feet.to_yaw[which])

        swerve = to_land * (
            _SWERVE_PER_TIME_SQUARED * to_land
            + _URGENT_SWERVE_PER_TIME * np.minimum(trajectory.goal.urgency[rows], URGENT)
        )
        before = feet.to[which][:, :2]
        reached = before + limit_length(place - before, np.where(first, np.inf, swerve))
        # A step can always be cut short, though not drawn back.
        shortened = _nearest_on(feet.place[which][:, :2], reached, place)
        reached = np.where((self._is_jerked[rows] & ~first)[:, None], shortened, reached)
        level = np.where(feet.planted[other], feet.place[other][:, 2], feet.to[other][:, 2])
        to, slope = self._foothold(rows, np.column_stack([reached, level]), yaw, path, time, surfaces)
        # A swing that is under way has neither the time nor the height to change to another tread.
        change = to - feet.to[which]
        free = first | (np.abs(change[:, 2] - dot(slope, change[:, :2])) < ANOTHER_TREAD)
        if surfaces is not None and (far := free & ~first & (length(change) > _LEAST_CROSSING)).any():
            # Nor to go over a sill that it was to land short of.
            start, end = (
                (one[far] + ANOTHER_TREAD * UP) * self._build.scale[rows[far], None] for one in (feet.to[which], to)
            )
            free[far] = np.isinf(surfaces.cast(start, end, footing=True)[0])
        feet.to[rows[free], sides[free]], feet.to_slope[rows[free], sides[free]] = to[free], slope[free]
        self._shift[which] = place - neutral + feet.to[which][:, :2] - reached
        if first.any():
            feet.shape_swings((rows[first], sides[first]), over[first], surfaces)
        aims = self._aims[which] + (feet.swing[which] >= _AIMED_AT_SHARES[self._aims[which]])
        # Aimed again, a foot on stairs might end between two treads.
        self._aims[which] = np.where(feet.on_stairs[which], len(_AIMED_AT_SHARES) - 1, aims)

    def _beside_the_other(self, which: Which, place: Floats, yaw: Floats) -> tuple[Floats, Floats]:
        """So that feet never cross or tread on each other, though a stride may land in line with the last."""
        feet, other, side = self.feet, (which[0], 1 - which[1]), SIDES[which[1]]
        other_yaw = np.where(feet.planted[other], feet.yaw[other], feet.to_yaw[other])
        yaw = other_yaw - side * clamp(side * (other_yaw - yaw), -_MOST_TURNED_IN, _MOST_TURNED_OUT)
        outward = side[:, None] * direction_of((yaw + other_yaw) / 2 - np.pi / 2)
        apart = place - feet.place[other][:, :2]
        lacking = np.maximum(2 * NARROWEST * self._build.girth[which[0]] - dot(apart, outward), 0.0)
        beside = feet.planted[other] * smoothstep(2.5 - length(apart) / BESIDE)
        return place + outward * (lacking * beside)[:, None], yaw

    def _neutral(self, which: Which, centre: Floats, velocity: Floats, heading: Floats) -> tuple[Floats, Floats]:
        """The place (n, 2) and yaw (n,) of each foot under a body that is at `centre`."""
        rows, side, build = which[0], SIDES[which[1]], self._build
        spread, (forward, out) = self.spread[rows], self.habit[which].T * self.life[rows]
        width = side * self._at_rest[which][:, 0] * (1 - spread) + HALF_STANCE * spread
        to_turn = np.minimum(np.abs(heading - self._trajectory.heading[rows]), 1.0)
        width += _TURNING_EXTRA_WIDTH * to_turn * (1 - spread) * (1 - self.pace.hurry[rows])
        behind = side * self.stagger[rows]
        width *= 1 - _NARROWING_PER_STAGGER * np.abs(behind)
        ahead = (self._at_rest[which][:, 1] + forward) * (1 - spread) - behind
        toe_out = (out - side * self._rest_yaw[which]) * (1 - spread) + np.radians(TOE_OUT) * spread
        toe_out += _REAR_TOE_OUT_RADIANS_PER_STAGGER * np.maximum(behind, 0.0)

        if cues := self.cues:
            own = (side * cues.stance[which][:, 0], cues.stance[which][:, 1] - behind, -side * cues.stance[which][:, 2])
            width, ahead, toe_out = np.where(cues.stands[rows], own, (width, ahead, toe_out))

        across, along = np.abs(turned_by(velocity, -heading)).T
        striding, narrowest = smoothstep(along / _STRIDING_SPEED), NARROWEST * build.girth[rows]
        track = build.hip[rows] * (
            _WALKING_TRACK_SHARE + (_RUNNING_TRACK_SHARE - _WALKING_TRACK_SHARE) * self.pace.running[rows]
        )
        width += striding * (np.maximum(track, narrowest) - width)
        # Side steps need room for the following foot to close up.
        width = np.maximum(width, (narrowest + across * self.pace.step_time[rows] / 2) * (across > 0.05))
        offset = np.column_stack([side * width, ahead * (1 - striding)])
        walking_out = _WALKING_TOE_OUT + np.radians(self.style.toe_out * self.ease)[rows]
        return centre + turned_by(offset, heading), heading - side * (toe_out + striding * (walking_out - toe_out))

    def _foothold(
        self, rows: Ints, wanted: Floats, yaw: Floats, path: Floats, time: Floats | float, surfaces: Surfaces | None
    ) -> tuple[Floats, Floats]:
        """The print (n, 3) and its slope (n, 2), for a foot that stands near `wanted` in `time` from now."""
        place = np.column_stack([wanted[:, :2], self.own_level[rows] + self.own_rise[rows] * time])
        if surfaces is None:
            return place, np.zeros((len(rows), 2))
        hold = find_footholds(surfaces, wanted, yaw, path, self.feet.sole[rows], self._build.scale[rows], place[:, 2])
        flying = self.lifted[rows] & (place[:, 2] > hold.place[:, 2] + STANDING_HEIGHT / 2)
        found = (hold.found & ~flying)[:, None]
        return np.where(found, hold.place, place), np.where(found, hold.slope, 0.0)


def _hips(centre: Floats, heading: Floats, half_width: Floats) -> Floats:
    """(n, 2, 2) The hip joints of a pelvis at `centre` (n, 2)."""
    return centre[:, None] + (direction_of(heading - np.pi / 2) * half_width[:, None])[:, None] * SIDES[:, None]


def _share_within_circle(start: Floats, way: Floats) -> Floats:
    """How much of each `way` (..., 2) from `start` is gone when it leaves the unit circle, or passes nearest."""
    onward, square = dot(start, way), dot(way, way)
    inside = np.sqrt(np.maximum(onward**2 + square * (1 - dot(start, start)), 0.0))
    return np.where(square > TINY, (inside - onward) / np.maximum(square, TINY), 1.0)


def _nearest_on(start: Floats, end: Floats, point: Floats) -> Floats:
    """The point of each segment (n, 2) that is nearest to `point`."""
    way = end - start
    return start + way * clamp(dot(point - start, way) / np.maximum(dot(way, way), TINY), 0.0, 1.0)[:, None]


def _both_feet(rows: Ints) -> Which:
    return rows.repeat(2), np.tile([0, 1], len(rows))
