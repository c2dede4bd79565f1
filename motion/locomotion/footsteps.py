"""The one footstep planner: which foot steps, when and where, in standing, turning, side steps, walking and running.

A foot stays on its print until the trajectory leaves it behind. It then swings to where the trajectory will be.
Places are in the world, in the body's own units; pairs are left then right.
"""

from dataclasses import dataclass
from math import inf, pi

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Bools, Floats, Ints
from ..body.build import STANDING_HEIGHT, Build
from ..body.ground import Surfaces
from ..body.skeleton import FEET, THIGHS, Body
from ..poses.stances import HALF_STANCE, TOE_OUT
from ..requests.kinds import CALM, URGENT
from .cues import Cues
from .feet import Which
from .footing import find_footholds
from .style import Style

if not cython.compiled:
    from math import sqrt, tanh

    from ...basics.closest import closest_on_segment
    from ...basics.rotations import direction_of, turned_by
    from ...basics.scalars import clamp, hypot, lerp, radians, sign, smoothstep, square
    from ...basics.table import Table
    from ...basics.vectors import TINY, UP, ZERO, Flag, Index, Vec, bool_at, float_at, int_at, put, put_vec, vec_at
    from ..body.skeleton import side_sign
    from ..poses import gait
    from .feet import BESIDE, NARROWEST, Feet
    from .footing import ANOTHER_TREAD
    from .pace import QUICKEST_STEP_TIME, Pace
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
_FLAT_REACH = Table({CALM: 0.28, URGENT: 0.35})  # Urgent steps have little time left to save.
_LANDING_REACH = 0.365
_ROLLED_REACH = 0.58  # Ahead of a foot that rolls onto its toes.
_RUNNING_EXTRA_REACH = 0.1
_USUAL_LEG = 0.8  # A shorter one, on a high ankle, reaches less.

_MOST_HASTE = 2.5
_QUICK_STEP_TIME = 0.35
# A foot may take a tread that the body comes to just after passing over the foot.
_ONWARD_TIME = 0.35
_ONWARD_DISTANCE = 0.2
_STRADDLING_WIDTH = 0.4  # From this far to the side of a planted foot, the pelvis is hard to push further.


@dataclass(frozen=True)
class _Plans:
    """For each of n swinging feet: where it is to land, before the ground has been felt."""

    place: Floats  # (n, 3) At the height of the other foot.
    yaw: Floats  # (n,)
    time: Floats  # (n,) Until the body is over it.
    path: Floats  # (n, 2, 2) Of the body, from then.
    aside: Floats  # (n, 2) How far it was moved from its place, to clear the other foot.

    @classmethod
    def empty(cls, count: int) -> "_Plans":
        return cls(
            np.empty((count, 3)), np.empty(count), np.empty(count), np.empty((count, 2, 2)), np.empty((count, 2))
        )


class Footsteps:
    def __init__(self, body: Body, build: Build, trajectory: Trajectory, step: Floats, style: Style) -> None:
        agents, self.style = len(step), style
        self._trajectory, self._build, self._step = trajectory, build, step
        self.pace = Pace(trajectory, build.scale)
        self.feet = Feet(build, trajectory, self.pace, step)
        self._at_rest = (body.rest[:, FEET] - body.rest[:, THIGHS].mean(axis=1, keepdims=True))[..., :2]
        self._at_rest /= build.scale[:, None, None]
        self._leg_share = np.minimum(build.leg / _USUAL_LEG, 1.0)
        self._rest_yaw = geometry.heading_of(body.toe)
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

    def ease(self, row: Index) -> float:
        """From 0 to 1: how far it walks in its own style. A sport's steps are timed, and have none."""
        urgency = float_at(self._trajectory.goal.urgency, row)
        is_own = float_at(self.spread, row) == 0 and (urgency == CALM or urgency > URGENT)
        return float_at(self.life, row) if is_own else 0.0

    def is_unhurried(self, row: Index) -> Flag:
        """It walks or runs as it likes, and not in a sport's stance or by counted steps."""
        is_pressed = URGENT / 2 <= float_at(self._trajectory.goal.urgency, row) <= URGENT
        return not is_pressed and float_at(self.spread, row) == 0 and float_at(self.pace.stretch, row) == 1

    def yielding(self, row: Index, foot: Index) -> float:
        """How readily a foot leaves the ground rather than be dragged: in a run, and when left far behind."""
        behind = (vec_at(self.feet.place, row, foot).level() - vec_at(self._trajectory.place, row)).length()
        running = gait.RUNNING.at(float_at(self.pace.speed, row)) if float_at(self._quickness, row) == 1 else 0.0
        return max(running, smoothstep((behind - _ROLLED_REACH) / BESIDE))

    def straddle(self, row: Index) -> float:
        """From 0 to 1: how far the pelvis has got to the side of the planted foot that pushes it."""
        trajectory = self._trajectory
        feet = self.feet
        onward, furthest = sign(trajectory.seen(row, vec_at(trajectory.wanted, row)).x), 0.0
        for foot in range(2):
            if feet.is_planted(row, foot):
                gone = trajectory.seen(row, vec_at(trajectory.place, row) - vec_at(feet.place, row, foot))
                furthest = max(furthest, gone.x * onward)
        return smoothstep((furthest - _STRADDLING_WIDTH) / BESIDE)

    def stride_ahead(self, row: Index) -> float:
        """From 0 to 1: how far a print is out on the side of the body that is away from its goal."""
        feet = self.feet
        centre, furthest = vec_at(self._trajectory.place, row), 0.0
        away = (centre - vec_at(self._trajectory.goal.place, row)).unit()
        for foot in range(2):
            place, _ = feet.next_print(row, foot)
            furthest = max(furthest, (place - centre).dot(away))
        return smoothstep(furthest / BESIDE - 1)

    def stand(self, rows: Ints, surfaces: Surfaces | None) -> None:
        """Put both feet at their places."""
        trajectory, feet, which = self._trajectory, self.feet, _both_feet(rows)
        (each, sides), wanted = which, np.empty((2 * len(rows), 3))
        for index in range(len(each)):
            row, foot = int_at(each, index), int_at(sides, index)
            centre, heading = vec_at(trajectory.place, row), float_at(trajectory.heading, row)
            place, yaw = self._neutral(row, foot, centre, ZERO, heading)
            put_vec(place + UP * float_at(self.own_level, row), wanted, index)
            put(yaw, feet.yaw, row, foot)
            self.plant(row)
        path = trajectory.place[each, None]
        feet.place[which], feet.slope[which] = self._foothold(each, wanted, feet.yaw[which], path, 0.0, surfaces)
        self._shift[which] = (feet.place[which] - wanted)[:, :2]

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
        self._feel_grade(rows, surfaces)

    def plant(self, row: Index) -> None:
        """Take both feet to be at rest where they are."""
        feet = self.feet
        put(1.0, self.phase, row)
        put(True, self.settled, row)
        for foot in range(2):
            feet.plant(row, foot)
            put_vec(ZERO, self._shift, row, foot)

    def advance(self, free: Bools, surfaces: Surfaces | None) -> None:
        """A tick for the `free` (A,), whose legs no keyed move has. The ground is felt for all of them at once."""
        feet = self.feet
        lifting, due = [], []
        for row in range(len(free)):
            if self._keep_time(row, bool_at(free, row), surfaces):
                lifting.append(row)
        if lifting:
            self._feel_grade(np.array(lifting), surfaces)
        for row in range(len(free)):
            if self._is_led(row):
                self._keep_up_with_clip(row)
            for foot in range(2):
                if self._is_due_to_aim(row, foot):
                    due.append((row, foot))
        if due:
            rows, sides = np.array(due).T
            self._aim_steps(rows, sides, surfaces)
        for row in range(len(free)):
            feet.move(row)

    def time_within_reach(self, row: Index, foot: Index, time: float, turning: float, leeway: float) -> float:
        """Until a hip is out of reach of its print, judged over `time`, of which it is `turning`."""
        trajectory = self._trajectory
        feet = self.feet
        place, yaw = feet.next_print(row, foot)
        hip = self._hip(row, foot, float_at(trajectory.heading, row))
        gain = (vec_at(trajectory.acceleration, row) * time / 2).limited(trajectory.lacking(row).length())
        swung = turned_by(hip, float_at(trajectory.turn_rate, row) * turning) - hip
        start = turned_by(vec_at(trajectory.place, row) + hip - place, -yaw)
        way = turned_by((vec_at(trajectory.velocity, row) + gain) * time + swung, -yaw)
        across = self._flat_reach(row)
        rolled = _ROLLED_REACH + _RUNNING_EXTRA_REACH * float_at(self.pace.running, row)
        along = rolled if start.y + way.y > 0 else across
        shrink = Vec(1 / across, 1 / along, 0.0) / leeway
        return _share_within_circle(start.times(shrink), way.times(shrink)) * time

    def _feel_grade(self, rows: Ints, surfaces: Surfaces | None) -> None:
        if surfaces is not None:
            self.pace.feel_grade(rows, self.feet.place[rows, :, 2].mean(axis=1), surfaces)

    def _is_led(self, row: Index) -> Flag:
        """A clip times its steps."""
        return self.cues is not None and bool_at(self.cues.leads, row)

    def _is_jerked(self, row: Index) -> Flag:
        """Its keyed path has just started, stopped or turned dead."""
        trajectory = self._trajectory
        return trajectory.urgency(row) > URGENT and trajectory.lacking(row).length() > _JERK_SPEED

    def _keep_time(self, row: Index, is_free: Flag, surfaces: Surfaces | None) -> Flag:
        """Take the step and the swings further. Returns whether a foot has lifted."""
        pace = self.pace
        feet = self.feet
        put(float_at(self.style.step_time, row) * self.ease(row), pace.own_stretch, row)
        pace.update(row)
        time, before = self._haste(row) * float_at(self._step, row), float_at(self.phase, row)
        phase, share = before + time / float_at(pace.step_time, row), time / float_at(pace.swing_time, row)
        put(min(phase, 1.0), self.phase, row)
        if self.cues is not None and self._is_led(row):
            return self._follow_cues(row, self.cues, share)
        for foot in range(2):
            feet.advance(row, foot, share)
        return is_free and phase >= 1 and self._begin_step(row, phase - 1 if before < 1 else 0.0, surfaces)

    def _follow_cues(self, row: Index, cues: Cues, own_share: float) -> Flag:
        """Lift and land each foot with its clip. Returns whether one has lifted."""
        feet = self.feet
        step, has_lifted = float_at(self._step, row), False
        for foot in range(2):
            if feet.is_planted(row, foot):
                feet.advance(row, foot, own_share)
            else:
                left = 1 - float_at(feet.swing, row, foot)
                feet.advance(row, foot, left * step / (float_at(cues.to_land, row, foot) + step) + TINY)
            if feet.is_planted(row, foot) and not bool_at(cues.is_down, row, foot):
                self._lift(row, foot, float_at(cues.swing, row, foot), 1.0)
                has_lifted = True
        return has_lifted

    def _keep_up_with_clip(self, row: Index) -> None:
        """So that our own gait can go on from any step."""
        swing = float_at(self.feet.swing, row, int_at(self.last, row))
        if swing < 1:
            put(min(swing * float_at(self.pace.swing_share, row), 1.0), self.phase, row)
        put(False, self.settled, row)

    def _haste(self, row: Index) -> float:
        """How much quicker than its pace this step must be, for each foot to lift before its leg runs out.

        A steady gait needs none. A foot that a turn has left side-on does, since it cannot roll onto its toes.
        """
        trajectory = self._trajectory
        feet = self.feet
        step_time, quickness = float_at(self.pace.step_time, row), float_at(self._quickness, row)
        left, allowed = (1 - float_at(self.phase, row)) * step_time, inf
        if left == 0:
            return quickness
        for foot in range(2):
            # A keyed path may stop dead, and a foot in the air then needs its time to be aimed again.
            if feet.is_planted(row, foot) or (int_at(self._aims, row, foot) > 0 and trajectory.urgency(row) <= URGENT):
                # The foot that lifted last must also stand through the next step.
                later = min(step_time, _QUICK_STEP_TIME) if foot == int_at(self.last, row) else 0.0
                allowed = min(allowed, self.time_within_reach(row, foot, left + later, left, 1.0) - later)
        most = min(step_time / QUICKEST_STEP_TIME, _MOST_HASTE)
        return max(left / max(allowed, left / most + TINY), quickness)

    def _flat_reach(self, row: Index) -> float:
        """A wide stance is a low one, whose bent legs reach further."""
        upright = _FLAT_REACH.at(float_at(self._trajectory.goal.urgency, row)) * float_at(self._leg_share, row)
        return lerp(upright, _ROLLED_REACH, min(float_at(self.spread, row), 1.0))

    def _hip(self, row: Index, foot: Index, heading: float) -> Vec:
        """From the middle of a pelvis that has this `heading`."""
        return direction_of(heading - pi / 2) * (float_at(self._build.hip, row) * side_sign(foot))

    def _begin_step(self, row: Index, late: float, surfaces: Surfaces | None) -> Flag:
        """Lift a foot if one is astray, and return whether it did. It is `late` by that share of a step."""
        trajectory = self._trajectory
        feet = self.feet
        tolerance, from_stand = self._tolerance(row), bool_at(self.settled, row)
        left_way, left_turn = self._to_its_place(row, 0)
        right_way, right_turn = self._to_its_place(row, 1)
        left, right = _astray(left_way, left_turn) / tolerance, _astray(right_way, right_turn) / tolerance
        is_moving = float_at(self.pace.speed, row) > _MOVING_SPEED
        if not is_moving and max(left, right) <= 1:
            put(feet.is_planted(row, 0) and feet.is_planted(row, 1), self.settled, row)
            return False
        put(False, self.settled, row)

        # From a stand, the foot on the side to which it goes or turns leads; after that they take turns.
        foot: Index = 1 - int_at(self.last, row)
        if from_stand:
            rightward = trajectory.seen(row, left_way + right_way).x - _WAY_PER_RADIAN * (left_turn + right_turn)
            # Into a staggered stance the rear foot leads, so that the other then steps forward with the weight.
            rightward += float_at(self.stagger, row)
            foot = 1 if _claim_to_lead(right, rightward) > _claim_to_lead(left, -rightward) else 0
        if not is_moving and (right if foot else left) <= 0.5:
            foot = 1 - foot
        if not feet.is_planted(row, foot):
            return False
        if not is_moving and surfaces is not None and self._would_mark_time(row, foot, tolerance, surfaces):
            return False

        quickness = 1.0
        if from_stand and trajectory.urgency(row) > URGENT:
            # Keys that set off at speed leave the first step less time, since the other foot is under the body.
            quickness = min(1 + _START_HASTE_PER_SPEED * vec_at(trajectory.wanted, row).length(), _MOST_START_HASTE)
        put(late, self.phase, row)
        self._lift(
            row, foot, late * float_at(self.pace.step_time, row) / float_at(self.pace.swing_time, row), quickness
        )
        return True

    def _lift(self, row: Index, foot: Index, swing: float, quickness: float) -> None:
        feet = self.feet
        feet.lift_off(row, foot, swing)
        put(0, self._aims, row, foot)
        put(foot, self.last, row)
        put(quickness, self._quickness, row)

    def _tolerance(self, row: Index) -> float:
        """How far a foot may be from its place, as a multiple of the usual."""
        if self.cues is not None and bool_at(self.cues.stands, row):
            return float_at(self.cues.tolerance, row)
        return 1.0 if float_at(self.life, row) > 0 or float_at(self.spread, row) > 0 else _LIFELESS_ASTRAY_SHARE

    def _next_place(self, row: Index, foot: Index) -> tuple[Vec, float]:
        """The place and yaw that a foot should have, one step from now."""
        trajectory = self._trajectory
        centre, velocity, heading = trajectory.expected(row, float_at(self.pace.step_time, row))
        return self._neutral(row, foot, centre, velocity, heading)

    def _to_its_place(self, row: Index, foot: Index) -> tuple[Vec, float]:
        """The way and the turn from where a foot is."""
        place, yaw = self._next_place(row, foot)
        way = place + vec_at(self._shift, row, foot) - vec_at(self.feet.place, row, foot).level()
        return way, yaw - float_at(self.feet.yaw, row, foot)

    def _would_mark_time(self, row: Index, foot: Index, tolerance: float, surfaces: Surfaces) -> Flag:
        """A foot whose tread has no room at its place would come down near where it is. That becomes its place."""
        way, turn = self._to_its_place(row, foot)
        if abs(turn) >= _ASTRAY_RADIANS * tolerance or _astray(way, turn) <= tolerance or way.length() >= BESIDE:
            return False
        place, yaw = self._next_place(row, foot)
        now, rows = vec_at(self.feet.place, row, foot), np.array([row])
        wanted, path = np.array([[place.x, place.y, now.z]]), self._trajectory.place[rows, None]
        found, _ = self._foothold(rows, wanted, np.array([yaw]), path, 0.0, surfaces)
        if (vec_at(found, 0) - now).length() > _ASTRAY_DISTANCE * tolerance:
            return False
        put_vec(now - place, self._shift, row, foot)
        return True

    def _is_due_to_aim(self, row: Index, foot: Index) -> Flag:
        feet = self.feet
        swing = float_at(feet.swing, row, foot)
        if swing >= 1:
            return False
        if swing >= float_at(_AIMED_AT_SHARES, int_at(self._aims, row, foot)):
            return True
        return swing < _LAST_AIM_SHARE and self._is_jerked(row) and not feet.is_on_stairs(row, foot)

    def _aim_steps(self, rows: Ints, sides: Ints, surfaces: Surfaces | None) -> None:
        feet = self.feet
        plans, first = _Plans.empty(len(rows)), self._aims[rows, sides] == 0
        for index in range(len(rows)):
            self._plan(int_at(rows, index), int_at(sides, index), plans, index)
        prints, slopes = self._foothold(rows, plans.place, plans.yaw, plans.path, plans.time, surfaces)
        for index in range(len(rows)):
            row, foot = int_at(rows, index), int_at(sides, index)
            to, slope = vec_at(prints, index), vec_at(slopes, index)
            if bool_at(first, index) or self._can_change(row, foot, to, slope, surfaces):
                put_vec(to, feet.to, row, foot)
                put_vec(slope, feet.to_slope, row, foot)
            put(float_at(plans.yaw, index), feet.to_yaw, row, foot)
            shift = vec_at(plans.aside, index) + vec_at(feet.to, row, foot) - vec_at(plans.place, index)
            put_vec(shift, self._shift, row, foot)
        if np.count_nonzero(first):
            feet.shape_swings((rows[first], sides[first]), plans.path[first, 0], surfaces)
        for index in range(len(rows)):
            row, foot = int_at(rows, index), int_at(sides, index)
            aims = int_at(self._aims, row, foot)
            if feet.is_on_stairs(row, foot):
                # Aimed again, it might end between two treads.
                put(len(_AIMED_AT_SHARES) - 1, self._aims, row, foot)
            elif float_at(feet.swing, row, foot) >= float_at(_AIMED_AT_SHARES, aims):
                put(aims + 1, self._aims, row, foot)

    def _plan(self, row: Index, foot: Index, plans: _Plans, index: Index) -> None:
        """Fill in that `index` of the `plans`."""
        trajectory = self._trajectory
        pace = self.pace
        feet = self.feet
        if self.cues is not None and self._is_led(row):
            to_land = float_at(self.cues.to_land, row, foot)
            time = to_land + float_at(self.cues.lead, row, foot)
            over, velocity, heading = trajectory.expected(row, time)
            target, reach = vec_at(self.cues.target, row, foot), float_at(self.cues.reach, row, foot)
            neutral, yaw = over + turned_by(target.level(), heading), heading + target.z
        else:
            to_land = (1 - float_at(feet.swing, row, foot)) * float_at(pace.swing_time, row) / self._haste(row)
            time = to_land + pace.lead_time(row)
            over, velocity, heading = trajectory.expected(row, time)
            neutral, yaw = self._neutral(row, foot, over, velocity, heading)
            stride = hypot(float_at(pace.speed, row) * (time - to_land), float_at(self._build.hip, row))
            reach = max(self._flat_reach(row), stride)
        # A step that is planned for a speed that the body does not yet have might land out of reach.
        landing, velocity, heading = trajectory.expected(row, to_land)
        hip = landing + self._hip(row, foot, heading)
        neutral = hip + (neutral - hip).limited(max(reach, _LANDING_REACH))
        place, yaw = self._beside_the_other(row, foot, neutral, yaw)
        put_vec(place - neutral, plans.aside, index)
        if int_at(self._aims, row, foot) > 0:
            place, yaw = self._swerved(row, foot, place, to_land), float_at(feet.to_yaw, row, foot)
        other, _ = feet.next_print(row, 1 - foot)
        onward, velocity, heading = trajectory.expected(row, time + _ONWARD_TIME)
        put_vec(place + UP * other.z, plans.place, index)
        put(yaw, plans.yaw, index)
        put(time, plans.time, index)
        put_vec(over, plans.path, index, 0)
        put_vec(over + (onward - over).limited(_ONWARD_DISTANCE), plans.path, index, 1)

    def _swerved(self, row: Index, foot: Index, place: Vec, to_land: float) -> Vec:
        """As near to `place` as a swing can still get."""
        urgency, before = float_at(self._trajectory.goal.urgency, row), vec_at(self.feet.to, row, foot).level()
        swerve = to_land * (_SWERVE_PER_TIME_SQUARED * to_land + _URGENT_SWERVE_PER_TIME * min(urgency, URGENT))
        reached = before + (place - before).limited(swerve)
        if self._is_jerked(row):
            # A step can always be cut short, though not drawn back.
            return closest_on_segment(place, vec_at(self.feet.place, row, foot).level(), reached)
        return reached

    def _can_change(self, row: Index, foot: Index, to: Vec, slope: Vec, surfaces: Surfaces | None) -> Flag:
        """A swing that is under way has neither the time nor the height to change to another tread."""
        before = vec_at(self.feet.to, row, foot)
        if abs(to.z - before.z - slope.dot(to - before)) >= ANOTHER_TREAD:
            return False
        if surfaces is None or (to - before).length() <= _LEAST_CROSSING:
            return True
        # Nor to go over a sill that it was to land short of.
        start, end, scale = np.empty((1, 3)), np.empty((1, 3)), float_at(self._build.scale, row)
        put_vec((before + UP * ANOTHER_TREAD) * scale, start, 0)
        put_vec((to + UP * ANOTHER_TREAD) * scale, end, 0)
        return float_at(surfaces.cast(start, end, footing=True)[0], 0) == inf

    def _beside_the_other(self, row: Index, foot: Index, place: Vec, yaw: float) -> tuple[Vec, float]:
        """So that feet never cross or tread on each other, though a stride may land in line with the last."""
        feet = self.feet
        other, other_yaw = feet.next_print(row, 1 - foot)
        side = side_sign(foot)
        yaw = other_yaw - side * clamp(side * (other_yaw - yaw), -_MOST_TURNED_IN, _MOST_TURNED_OUT)
        if not feet.is_planted(row, 1 - foot):
            return place, yaw
        outward, apart = direction_of((yaw + other_yaw) / 2 - pi / 2) * side, place - other.level()
        lacking = max(2 * NARROWEST * float_at(self._build.girth, row) - apart.dot(outward), 0.0)
        return place + outward * (lacking * smoothstep(2.5 - apart.length() / BESIDE)), yaw

    def _neutral(self, row: Index, foot: Index, centre: Vec, velocity: Vec, heading: float) -> tuple[Vec, float]:
        """The place and yaw of a foot under a body that is at `centre`."""
        width, ahead, toe_out = self._stance(row, foot, heading)
        going, side = turned_by(velocity, -heading), side_sign(foot)
        striding, narrowest = smoothstep(abs(going.y) / _STRIDING_SPEED), NARROWEST * float_at(self._build.girth, row)
        track_share = lerp(_WALKING_TRACK_SHARE, _RUNNING_TRACK_SHARE, float_at(self.pace.running, row))
        width = lerp(width, max(float_at(self._build.hip, row) * track_share, narrowest), striding)
        # Side steps need room for the following foot to close up.
        room = narrowest + abs(going.x) * float_at(self.pace.step_time, row) / 2 if abs(going.x) > 0.05 else 0.0
        offset = Vec(side * max(width, room), ahead * (1 - striding), 0.0)
        walking_out = _WALKING_TOE_OUT + radians(float_at(self.style.toe_out, row) * self.ease(row))
        return centre + turned_by(offset, heading), heading - side * lerp(toe_out, walking_out, striding)

    def _stance(self, row: Index, foot: Index, heading: float) -> tuple[float, float, float]:
        """How far out and ahead a foot stands, and how far it is turned out, once the body has that `heading`."""
        side = side_sign(foot)
        behind = side * float_at(self.stagger, row)
        if self.cues is not None and bool_at(self.cues.stands, row):
            own = vec_at(self.cues.stance, row, foot)
            return side * own.x, own.y - behind, -side * own.z
        spread, at_rest = float_at(self.spread, row), vec_at(self._at_rest, row, foot)
        habit = vec_at(self.habit, row, foot) * float_at(self.life, row)
        to_turn = min(abs(heading - float_at(self._trajectory.heading, row)), 1.0)
        width = side * at_rest.x * (1 - spread) + HALF_STANCE * spread
        width += _TURNING_EXTRA_WIDTH * to_turn * (1 - spread) * (1 - float_at(self.pace.hurry, row))
        width *= 1 - _NARROWING_PER_STAGGER * abs(behind)
        toe_out = (habit.y - side * float_at(self._rest_yaw, row, foot)) * (1 - spread) + radians(TOE_OUT) * spread
        toe_out += _REAR_TOE_OUT_RADIANS_PER_STAGGER * max(behind, 0.0)
        return width, (at_rest.y + habit.x) * (1 - spread) - behind, toe_out

    def _foothold(
        self, rows: Ints, wanted: Floats, yaw: Floats, path: Floats, time: Floats | float, surfaces: Surfaces | None
    ) -> tuple[Floats, Floats]:
        """The print (n, 3) and its slope (n, 2), for a foot that stands near `wanted` in `time` from now."""
        place = wanted.copy()
        place[:, 2] = self.own_level[rows] + self.own_rise[rows] * time
        if surfaces is None:
            return place, np.zeros((len(rows), 2))
        hold = find_footholds(surfaces, wanted, yaw, path, self.feet.sole[rows], self._build.scale[rows], place[:, 2])
        flying = self.lifted[rows] & (place[:, 2] > hold.place[:, 2] + STANDING_HEIGHT / 2)
        found = (hold.found & ~flying)[:, None]
        return np.where(found, hold.place, place), np.where(found, hold.slope, 0.0)


@cython.cfunc
def _astray(way: Vec, turn: float) -> float:
    """Over 1, a foot that is so far from its place steps."""
    return max(way.length() / _ASTRAY_DISTANCE, abs(turn) / _ASTRAY_RADIANS)


@cython.cfunc
def _claim_to_lead(astray: float, to_its_side: float) -> float:
    return min(astray, 1.0) + (tanh(5 * to_its_side) / 2 if astray > 1 else 0.0) + astray / 100


@cython.cfunc
def _share_within_circle(start: Vec, way: Vec) -> float:
    """How much of the `way` from `start` is gone when it leaves the unit circle, or passes nearest."""
    onward, size = start.dot(way), way.dot(way)
    if size <= TINY:
        return 1.0
    return (sqrt(max(square(onward) + size * (1 - start.dot(start)), 0.0)) - onward) / size


def _both_feet(rows: Ints) -> Which:
    return rows.repeat(2), np.tile([0, 1], len(rows))
