"""Moving over the ground: it moves the root along the trajectory, and writes the feet and the body's carriage.

The constants are in the body's own units.
"""

from collections.abc import Sequence

import cython
import numpy as np

from ...basics import geometry, noise
from ...basics.arrays import Bools, Floats, Ints
from ..body.base_pose import BasePose
from ..body.controls import FOOT_GROUND, FOOT_SLACK, FOOT_SLOPE, FOOT_TARGET, FOOT_YAW, FOOT_YIELDS, HEEL
from ..body.ground import Surfaces
from ..body.parts import Part
from ..body.skeleton import Body
from ..clips.library import ClipSet, Library
from ..control.control_rig import ControlRig
from ..poses.stances import STANCES
from ..requests.kinds import CALM, Movement, Stance
from .home import Home
from .style import Style
from .trajectory import Goal

if not cython.compiled:
    from ...basics.rotations import heading_of, turned_by
    from ...basics.scalars import degrees, radians, wrapped
    from ...basics.springs import Smoothed
    from ...basics.table import Table
    from ...basics.vectors import (
        UP,
        Flag,
        Index,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_vec,
        three_at,
        vec_at,
    )
    from ..body.controls import add
    from .clip_layer import ClipLayer
    from .footsteps import Footsteps
    from .gait_layer import GaitLayer
    from .matching import Matching
    from .trajectory import BOUND, Trajectory

_STROLLING_SPEED = 1.0
# By how far it is off a keyed path. Making up a dead start or stop any faster would outrun its feet.
_CATCHING_UP_SPEED = Table({0.0: 0.25, 1.5: 2.5})
_BOUND_TIME = 0.6  # It keeps strictly to a keyed path for this long after the path last moved.
_LEVEL_HALF_LIFE = 0.0763
_SLOWING_PER_GRADE = 0.9
_LEAST_PACE_SHARE = 0.45
_STRADDLE_SLOWING_SHARE = 0.6
# How each agent likes to stand.
_MOST_HABITUAL_STAGGER = 0.035
_TOE_OUT_DEGREES_RANGE = (3.0, 13.0)
_AT_HOME_DISTANCE = 0.01
_AT_HOME_RADIANS = 0.02
_YIELDING_SLACK = 0.06
_AT_REST = 1e-6
_UNDER_WAY_SPEED = 0.3  # Keys that are faster on the first frame do not start from a stand.
_LEAD_IN_TIME = 1.8  # The least that a body which is under way at the start has walked before it.
_LONGEST_STRIDE_TIME = 1.3
_SETTING_OFF_SECONDS = 2.0  # It walks on for this long, unless it is sent elsewhere.


def pace_on(grade: Floats) -> Floats:
    """The share of its speed that it keeps."""
    return np.maximum(1 - _SLOWING_PER_GRADE * grade, _LEAST_PACE_SHARE)


class Locomotion:
    """Places are in the world, in metres. Until it is sent anywhere, a body keeps to its own animation's place."""

    def __init__(
        self, body: Body, rig: ControlRig, home: Home, keys: Ints, clips: Sequence[ClipSet | None] = ()
    ) -> None:
        self._rig, self._home, self._scale = rig, home, rig.build.scale
        self.trajectory = Trajectory(rig.root.origin[:, :2], rig.root.heading, rig.step)
        self.footsteps = Footsteps(body, rig.build, self.trajectory, rig.step, Style.drawn(keys))
        draw = noise.uniform(keys, "stance", 0, 3)
        self.footsteps.habit[..., 0] = _MOST_HABITUAL_STAGGER * (2 * draw[:, :1] - 1) * [-1, 1]
        self.footsteps.habit[..., 1] = np.radians(np.interp(draw[:, 1:], (0, 1), _TOE_OUT_DEGREES_RANGE))
        self.footsteps.own_level = home.place[:, 2].copy()
        self._gait_layer = GaitLayer(self.trajectory, self.footsteps, rig.step)
        self.clip_layer: ClipLayer | None = None
        if any(clips):
            has_clips = np.array([one is not None for one in clips])
            matching = Matching(Library(clips, body), self.trajectory, self.footsteps, rig.step, keys)
            self.clip_layer = ClipLayer(matching, has_clips, self.trajectory, self.footsteps, rig.build)
        self._level = Smoothed(len(keys), 1, _LEVEL_HALF_LIFE)
        self._level.value[:, 0] = rig.root.origin[:, 2]
        self._wanted_speed: Floats = np.full(len(keys), _STROLLING_SPEED)
        self._bound_until = np.full(len(keys), -np.inf)
        self._standing: Bools = np.zeros(len(keys), bool)  # Its feet have been put down.
        self._stirred = True
        self._ticks = 0
        self.stays_home = np.ones(len(keys), bool)
        # The animator has sent it here, so only a keyed path calls it back.
        self.keeps_place = np.zeros(len(keys), bool)
        self.turned: Floats = np.zeros(len(keys))  # From the way that its own animation faces, while it stays at home.
        self.squeeze: Floats = np.zeros(len(keys))  # Radians to the left by which to turn its shoulders.
        self._first_velocity: Floats = np.zeros((len(keys), 2))
        self._first_phase = noise.uniform(keys, "first step", 0)[:, 0]  # As a share of a stride.

    @property
    def place(self) -> Floats:
        return self.trajectory.place * self._scale[:, None]

    @property
    def played(self) -> Floats:
        """(A,) From 0 to 1: how far it is as its own clips have it."""
        return self.clip_layer.weight if self.clip_layer else np.zeros(len(self._scale))

    @property
    def on_path(self) -> Bools:
        return self.stays_home & (self._rig.now < self._bound_until)

    @property
    def away(self) -> Bools:
        """It has been sent somewhere, or has not yet come back."""
        away, on_path = ~self.stays_home, self.on_path
        for row in range(len(away)):
            if bool_at(self._standing, row) and not bool_at(on_path, row) and not self._is_at_home(row):
                put(True, away, row)
        return away

    def go(
        self,
        who: Bools,
        place: Floats,
        heading: Floats,
        speed: Floats | float,
        urgency: Floats | float = CALM,
    ) -> None:
        """Make for `place` (A, 2), facing `heading` (A,), at an adult's `speed`."""
        if not np.count_nonzero(who):
            return
        goal = self.trajectory.goal
        goal.place = np.where(who[:, None], place / self._scale[:, None], goal.place)
        goal.heading = np.where(who, heading, goal.heading)
        goal.urgency = np.where(who, urgency, goal.urgency)
        goal.drift[who] = 0.0
        self._wanted_speed = np.where(who, speed, self._wanted_speed)
        self.stays_home &= ~who
        self._stirred = True

    def start(self, who: Bools, heading: Floats) -> None:
        """Before the first tick: stand facing `heading` (A,), whatever the character's own animation does."""
        self.go(who, self.place, heading, _STROLLING_SPEED)
        self._rig.root.heading[who] = heading[who]

    def set_off(self, who: Bools, velocity: Floats) -> None:
        """Before the first tick: be in mid-stride at `velocity` (A, 2), in metres a second, and facing that way."""
        who = who & velocity.any(axis=1)
        own, heading = velocity / self._rig.build.tempo[:, None], geometry.heading_of(velocity)
        self.go(who & self.stays_home, self.place + _SETTING_OFF_SECONDS * velocity, heading, geometry.length(own))
        self._rig.root.heading[who], self._first_velocity[who] = heading[who], own[who]

    def turn_to(self, who: Bools, heading: Floats) -> None:
        """Without leaving its place, or giving up its way home."""
        self.turned = np.where(who & self.stays_home, heading - self._home.heading, self.turned)
        self.trajectory.goal.heading = np.where(who, heading, self.trajectory.goal.heading)
        self._stirred = True

    def stagger(self, who: Bools, amount: Floats | float) -> None:
        """Stand with the left foot so far ahead of its place, in the body's units, and the right as far behind."""
        self.footsteps.stagger[:] = np.where(who, amount, self.footsteps.stagger)
        self._stirred = True

    def halt(self, who: Bools) -> None:
        """Come to a stand as soon as is easy."""
        trajectory = self.trajectory
        self.go(
            who,
            (trajectory.place + 0.4 * trajectory.velocity) * self._scale[:, None],
            trajectory.heading,
            self._wanted_speed,
        )

    def nudge(self, rows: Ints, velocity: Floats) -> None:
        """Something has changed their velocity (n, 2) to this, in m/s."""
        self.trajectory.velocity[rows] = velocity / self._rig.build.tempo[rows, None]
        self._stirred |= bool(len(rows))

    def go_home(self, who: Bools) -> None:
        self.stays_home |= who & (self._home.moving | ~self.keeps_place)

    def resume(self, rows: Ints) -> None:
        """Take the legs back from a keyed move, with the feet where it left them."""
        trajectory = self.trajectory
        feet = self.footsteps.feet
        controls, root = self._rig.curves.value, self._rig.root
        for index in range(len(rows)):
            row = int_at(rows, index)
            origin, heading = vec_at(root.origin, row), float_at(root.heading, row)
            for foot in range(2):
                place = three_at(controls, row, int_at(FOOT_TARGET, foot, 0)).level()
                place += UP * float_at(controls, row, int_at(FOOT_GROUND, foot, 0))
                across, along = int_at(FOOT_SLOPE, foot, 0), int_at(FOOT_SLOPE, foot, 1)
                slope = Vec(float_at(controls, row, across), float_at(controls, row, along), 0.0)
                put_vec(origin + turned_by(place, heading), feet.place, row, foot)
                put(radians(float_at(controls, row, int_at(FOOT_YAW, foot, 0))) + heading, feet.yaw, row, foot)
                put_vec(turned_by(slope, heading), feet.slope, row, foot)
            trajectory.stop(row, feet.middle(row), heading)
            trajectory.stay(row)
        self._rig.move_root(rows, trajectory.place[rows])
        self._level.value[rows, 0] = self._rig.root.origin[rows, 2]
        self._stirred = True

    def stand_at(self, rows: Ints, place: Floats, heading: Floats, surfaces: Surfaces | None) -> None:
        """Be at rest at `place` (n, 3), in the body's units, where an animation has left it. Its goal stays."""
        trajectory = self.trajectory
        gait_layer = self._gait_layer
        self._rig.root.origin[rows], self._rig.root.heading[rows] = place, heading
        self._standing[rows], self._bound_until[rows] = True, -np.inf
        for index in range(len(rows)):
            trajectory.stop(int_at(rows, index), vec_at(place, index), float_at(heading, index))
            gait_layer.stop(int_at(rows, index))
        if len(rows):
            self._put_feet_down(rows, place[:, 2], surfaces)

    def advance(self, ours: Bools, life: Floats, carried: Floats | None, surfaces: Surfaces | None) -> None:
        """A tick. Where the legs are not `ours` (A,), the root only follows the character's own."""
        steps, spread, keyed = self.footsteps, STANCES.spread[self._rig.stance], self._rig.legs_keyed
        self._ticks += 1
        self._stirred = self._stirred or self._is_unsettled_by(spread, life)
        steps.spread, steps.life = spread, life
        if carried is not None:
            self._carry(np.flatnonzero(self._standing), carried[self._standing])
        self._keep_to_home()
        self._start_at_home(ours, keyed, surfaces)
        self._standing, free = ours, ours & ~keyed
        if self._ticks == 1:
            self._lead_in(free, surfaces)
        if self._stirred or self.clip_layer:
            self._move(free, surfaces)

    def add_to(self, controls: Floats, free_arms: Floats) -> None:
        gait_layer = self._gait_layer
        keyed = self._rig.legs_keyed
        if self._stirred:
            gait_layer.advance(self.squeeze)
        for row in range(len(controls)):
            if bool_at(keyed, row):
                continue
            for foot in range(2):
                self._write_foot(controls, row, foot)
            if self._stirred and self.clip_layer:
                clips = self.clip_layer
                gait_layer.add_to(controls, row, free_arms, clips.gait_share(row))
                clips.add_to(controls, row, self._rig.rest)
            elif self._stirred:
                gait_layer.add_to(controls, row, free_arms, 1.0)

    def base_pose(self, back: Floats, arms: Floats) -> BasePose | None:
        """From its own clips, if any play. `back` (A,) and `arms` (A, 2) are how far those are free for them."""
        gait_layer = self._gait_layer
        if not self.clip_layer or self.clip_layer.is_still:
            return None
        untucked = np.empty((len(arms), 1))
        for row in range(len(arms)):
            put(1 - gait_layer.tuck(row), untucked, row, 0)
        return self.clip_layer.base_pose(back, arms * untucked)

    def _is_at_home(self, row: Index) -> Flag:
        way = vec_at(self.trajectory.place, row) - vec_at(self._home.place, row).level()
        turn = wrapped(float_at(self.trajectory.heading, row) - float_at(self._home.heading, row))
        is_there = way.length() <= _AT_HOME_DISTANCE and abs(turn) <= _AT_HOME_RADIANS
        return is_there and float_at(self.turned, row) == 0 and bool_at(self.footsteps.settled, row)

    def _is_unsettled_by(self, spread: Floats, life: Floats) -> Flag:
        steps = self.footsteps
        for row in range(len(life)):
            if float_at(spread, row) != float_at(steps.spread, row) or float_at(life, row) != float_at(steps.life, row):
                return True
            if float_at(self.squeeze, row):
                return True
        return False

    def _move(self, free: Bools, surfaces: Surfaces | None) -> None:
        trajectory = self.trajectory
        steps = self.footsteps
        feet = steps.feet
        gait_layer = self._gait_layer
        # Those that are not free are held still, and have their goals back afterwards.
        goal, root = trajectory.goal, self._rig.root
        places, headings = goal.place, goal.heading
        goal.place, goal.heading = places.copy(), headings.copy()
        goal.speed = self._wanted_speed * pace_on(steps.pace.grade)
        for row in range(len(free)):
            if not bool_at(free, row):
                trajectory.stop(row, vec_at(trajectory.place, row), float_at(trajectory.heading, row))
                trajectory.stay(row)
                steps.plant(row)
                gait_layer.stop(row)
            put(float_at(goal.speed, row) * (1 - _STRADDLE_SLOWING_SHARE * steps.straddle(row)), goal.speed, row)
        self._walk(free, surfaces)
        goal.place, goal.heading = places, headings

        level = self._level
        is_stirred: Flag = self.clip_layer is not None and not self.clip_layer.is_still
        for row in range(len(free)):
            height = level.follow(feet.middle(row).z, row, 0, float_at(self._rig.step, row))
            if bool_at(free, row):
                put_vec(vec_at(trajectory.place, row) + UP * height, root.origin, row)
                put(float_at(trajectory.heading, row), root.heading, row)
            is_stirred = is_stirred or not self._is_at_rest(row)
        self._stirred = is_stirred

    def _is_at_rest(self, row: Index) -> Flag:
        gait_layer = self._gait_layer
        motion = vec_at(self.trajectory.wanted, row).length() + abs(float_at(self.trajectory.turn_rate, row))
        motion += abs(float_at(self._level.rate, row, 0))
        return motion < _AT_REST and bool_at(self.footsteps.settled, row) and gait_layer.is_still(row)

    def _write_foot(self, controls: Floats, row: Index, foot: Index) -> None:
        steps = self.footsteps
        feet = steps.feet
        root = self._rig.root
        heading = float_at(root.heading, row)
        place = turned_by(vec_at(feet.place, row, foot) - vec_at(root.origin, row), -heading)
        slope = turned_by(vec_at(feet.slope, row, foot), -heading)
        put(place.x, controls, row, int_at(FOOT_TARGET, foot, 0))
        put(place.y, controls, row, int_at(FOOT_TARGET, foot, 1))
        put(place.z, controls, row, int_at(FOOT_GROUND, foot, 0))
        put(slope.x, controls, row, int_at(FOOT_SLOPE, foot, 0))
        put(slope.y, controls, row, int_at(FOOT_SLOPE, foot, 1))
        put(degrees(float_at(feet.yaw, row, foot) - heading), controls, row, int_at(FOOT_YAW, foot, 0))
        lift, pitch = float_at(feet.lift, row, foot), float_at(feet.pitch, row, foot)
        if self.clip_layer:
            clips = self.clip_layer
            lift, pitch = clips.lift(row, foot), clips.pitch(row, foot)
        add(pitch, controls, row, int_at(HEEL, foot, 0))
        if self._stirred:
            yielding, yields = steps.yielding(row, foot), int_at(FOOT_YIELDS, foot, 0)
            add(lift, controls, row, int_at(FOOT_TARGET, foot, 2))
            add(feet.slack(row, foot) + _YIELDING_SLACK * yielding, controls, row, int_at(FOOT_SLACK, foot, 0))
            put(max(float_at(controls, row, yields), yielding), controls, row, yields)

    def _walk(self, free: Bools, surfaces: Surfaces | None) -> None:
        self.trajectory.advance()
        if clips := self.clip_layer:
            self.footsteps.cues = clips.cue_feet(free & self._may_play_clips())
        self.footsteps.advance(free, surfaces)
        if clips:
            clips.advance(at_once=self._ticks == 1)

    def _may_play_clips(self) -> Bools:
        """A sport's stances and counted steps are our own, and so is a back that has work to do."""
        steps = self.footsteps
        rig = self._rig
        may = (rig.stance == Stance.AT_EASE) & (rig.claims.owner[:, Part.SPINE] == Movement.NONE) & ~rig.holds_posture
        for row in range(len(may)):
            is_idle = float_at(steps.life, row) <= 0 and bool_at(steps.settled, row) and bool_at(self.stays_home, row)
            if is_idle or not steps.is_unhurried(row):
                put(False, may, row)
        return may

    def _keep_to_home(self) -> None:
        home, goal, steps, now = self._home, self.trajectory.goal, self.footsteps, self._rig.now
        if not np.count_nonzero(self.stays_home):
            return
        for row in range(len(now)):
            if bool_at(home.moving, row):
                put(float_at(now, row) + _BOUND_TIME, self._bound_until, row)
                put(0.0, self.turned, row)
            if not self._stirred and bool_at(self.stays_home, row):
                has_turned = float_at(home.heading, row) + float_at(self.turned, row) != float_at(goal.heading, row)
                has_moved = float_at(home.place, row, 0) != float_at(goal.place, row, 0)
                self._stirred = has_turned or has_moved or float_at(now, row) < float_at(self._bound_until, row)
        if not self._stirred:
            return
        for row in range(len(now)):
            stays, level = bool_at(self.stays_home, row), float_at(home.place, row, 2)
            put(float_at(home.velocity, row, 2) if stays else 0.0, steps.own_rise, row)
            put(stays and level > float_at(home.first_level, row) + 0.1, steps.lifted, row)
            if stays:
                put(level, steps.own_level, row)
                self._make_for_home(row, float_at(now, row) < float_at(self._bound_until, row))

    def _make_for_home(self, row: Index, is_bound: Flag) -> None:
        steps = self.footsteps
        home, goal, speed = self._home, self.trajectory.goal, _STROLLING_SPEED
        put_vec(vec_at(home.place, row), goal.place, row)
        put_vec(vec_at(home.velocity, row), goal.drift, row)
        put(float_at(home.heading, row) + float_at(self.turned, row), goal.heading, row)
        put(BOUND if is_bound else CALM, goal.urgency, row)
        if is_bound:
            speed = _CATCHING_UP_SPEED.at((vec_at(goal.place, row) - vec_at(self.trajectory.place, row)).length())
            # Where the keys have stopped in mid-stride, drawing back from the front foot would make a lunge of it.
            if not bool_at(home.moving, row):
                speed *= 1 - steps.stride_ahead(row)
        put(speed, self._wanted_speed, row)

    def _start_at_home(self, ours: Bools, keyed: Bools, surfaces: Surfaces | None) -> None:
        """Put at home each root that is not yet ours, and put down the feet of those that now become so."""
        root, home, trajectory, standing = self._rig.root, self._home, self.trajectory, []
        for row in range(len(ours)):
            if bool_at(keyed, row) or (bool_at(ours, row) and bool_at(self._standing, row)):
                continue
            if self._ticks > 1 or bool_at(self.stays_home, row):
                put(float_at(home.heading, row), root.heading, row)
            put(float_at(root.heading, row), trajectory.heading, row)
            put_vec(vec_at(home.place, row), root.origin, row)
            put_vec(vec_at(home.place, row), trajectory.place, row)
            if bool_at(ours, row):
                standing.append(row)
        if standing:
            self._put_feet_down(np.array(standing), home.place[standing, 2], surfaces)

    def _put_feet_down(self, rows: Ints, level: Floats, surfaces: Surfaces | None) -> None:
        steps, self._stirred = self.footsteps, True
        steps.own_level[rows] = level
        steps.stand(rows, surfaces)
        if self.clip_layer and self._ticks == 1:
            # It begins in the stance of its idle.
            steps.cues = self.clip_layer.cue_feet(self._may_play_clips())
            steps.stand(rows, surfaces)
        self._rig.root.origin[rows, 2] = self._level.value[rows, 0] = steps.feet.place[rows, :, 2].mean(axis=1)

    def _lead_in(self, free: Bools, surfaces: Surfaces | None) -> None:
        """Walk those that begin under way up to where they stand, over level ground, so that all their gait is too."""
        trajectory, steps, step, goal = self.trajectory, self.footsteps, self._rig.step, self.trajectory.goal
        pace = steps.pace
        keyed = self.stays_home & (geometry.length(goal.drift) > _UNDER_WAY_SPEED)
        self._first_velocity[keyed] = goal.drift[keyed]
        who = free & self._first_velocity.any(axis=1)
        if not who.any():
            return
        rows, velocity, home = np.flatnonzero(who), self._first_velocity * who[:, None], trajectory.place.copy()
        trajectory.velocity = trajectory.wanted = velocity
        for row in range(len(who)):
            pace.update(row)
        stride = np.minimum(2 * pace.step_time, _LONGEST_STRIDE_TIME)
        ticks = np.round((_LEAD_IN_TIME + self._first_phase * stride) / step).astype(int) * who
        # The tick that follows brings each to its place.
        trajectory.place = home - velocity * ((ticks + 1) * step)[:, None]
        steps.stand(rows, None)
        for left in range(ticks.max(), 0, -1):
            walking = ticks >= left
            drift = trajectory.velocity = velocity * walking[:, None]
            trajectory.goal = Goal(trajectory.place, drift, goal.speed, trajectory.heading, goal.urgency * who)
            self._walk(walking, None)
            self._gait_layer.advance(self.squeeze * who)
        trajectory.goal = goal
        steps.fit_to_ground(rows, surfaces)
        self._level.value[rows, 0] = steps.feet.place[rows, :, 2].mean(axis=1)

    def _carry(self, rows: Ints, motion: Floats) -> None:
        root, trajectory, steps = self._rig.root, self.trajectory, self.footsteps
        rotations, shifts = motion[:, :3, :3], motion[:, :3, 3]
        for index in range(len(rows)):
            row, rotation, shift = int_at(rows, index), mat_at(rotations, index), vec_at(shifts, index)
            level = float_at(root.origin, row, 2)
            for places in (trajectory.place, trajectory.goal.place, root.origin):
                put_vec(rotation * (vec_at(places, row).level() + UP * level) + shift, places, row)
            for heights in (self._level.value[:, 0], steps.own_level):
                put(float_at(heights, row) + (float_at(root.origin, row, 2) - level), heights, row)
            for headings in (root.heading, trajectory.heading, trajectory.goal.heading):
                put(float_at(headings, row) + heading_of(rotation.forward), headings, row)
        steps.feet.carry(rows, motion)
