"""Moving over the ground: it moves the root along the trajectory, and writes the feet and the body's carriage.

The constants are in the body's own units.
"""

from collections.abc import Sequence

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.geometry import heading_of, length, rotate, turned_by, wrapped
from ...basics.springs import Spring
from ..body.base_pose import BasePose
from ..body.controls import CHANNELS, FOOT_GROUND, FOOT_SLACK, FOOT_SLOPE, FOOT_TARGET, FOOT_YAW, FOOT_YIELDS, HEEL
from ..body.ground import Surfaces
from ..body.parts import Part
from ..body.skeleton import Body
from ..clips.library import ClipSet, Library
from ..control.control_rig import ControlRig
from ..poses.stances import STANCES
from ..poses.table import Table
from ..requests.kinds import CALM, Movement, Stance
from .clip_layer import ClipLayer
from .footsteps import Footsteps
from .gait_layer import GaitLayer
from .home import Home
from .matching import Matching
from .style import Style
from .trajectory import BOUND, Goal, Trajectory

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
        self._level = Spring(rig.root.origin[:, 2].copy(), half_life=_LEVEL_HALF_LIFE)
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
        home, trajectory = self._home, self.trajectory
        astray = length(trajectory.place - home.place[:, :2]) > _AT_HOME_DISTANCE
        astray |= np.abs(wrapped(trajectory.heading - home.heading)) > _AT_HOME_RADIANS
        astray |= self.turned != 0
        return ~self.stays_home | (self._standing & (astray | ~self.footsteps.settled) & ~self.on_path)

    def go(
        self,
        who: Bools,
        place: Floats,
        heading: Floats,
        speed: Floats | float,
        urgency: Floats | float = CALM,
    ) -> None:
        """Make for `place` (A, 2), facing `heading` (A,), at an adult's `speed`."""
        goal = self.trajectory.goal
        goal.place = np.where(who[:, None], place / self._scale[:, None], goal.place)
        goal.heading = np.where(who, heading, goal.heading)
        goal.urgency = np.where(who, urgency, goal.urgency)
        goal.drift[who] = 0.0
        self._wanted_speed = np.where(who, speed, self._wanted_speed)
        self.stays_home &= ~who
        self._stirred |= bool(who.any())

    def start(self, who: Bools, heading: Floats) -> None:
        """Before the first tick: stand facing `heading` (A,), whatever the character's own animation does."""
        self.go(who, self.place, heading, _STROLLING_SPEED)
        self._rig.root.heading[who] = heading[who]

    def set_off(self, who: Bools, velocity: Floats) -> None:
        """Before the first tick: be in mid-stride at `velocity` (A, 2), in metres a second, and facing that way."""
        who = who & velocity.any(axis=1)
        own, heading = velocity / self._rig.build.tempo[:, None], heading_of(velocity)
        self.go(who & self.stays_home, self.place + _SETTING_OFF_SECONDS * velocity, heading, length(own))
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
        rig, steps = self._rig, self.footsteps
        controls, root = rig.curves.value[rows], select(rig.root, rows)
        feet = controls[:, FOOT_TARGET]
        feet[..., 2] = controls[:, FOOT_GROUND[:, 0]]
        steps.feet.place[rows] = root.origin[:, None] + turned_by(feet, root.heading[:, None])
        steps.feet.yaw[rows] = np.radians(controls[:, FOOT_YAW[:, 0]]) + root.heading[:, None]
        steps.feet.slope[rows] = turned_by(controls[:, FOOT_SLOPE], root.heading[:, None])
        self.trajectory.stop(rows, steps.feet.place[rows, :, :2].mean(axis=1), root.heading)
        rig.move_root(rows, self.trajectory.place[rows])
        self._level.value[rows] = rig.root.origin[rows, 2]
        self._stirred = True

    def stand_at(self, rows: Ints, place: Floats, heading: Floats, surfaces: Surfaces | None) -> None:
        """Be at rest at `place` (n, 3), in the body's units, where an animation has left it. Its goal stays."""
        trajectory, goal = self.trajectory, select(self.trajectory.goal, rows)
        trajectory.stop(rows, place[:, :2], heading)
        trajectory.goal.place[rows], trajectory.goal.heading[rows] = goal.place, goal.heading
        self._rig.root.origin[rows], self._rig.root.heading[rows] = place, heading
        self._standing[rows], self._bound_until[rows] = True, -np.inf
        self._gait_layer.stop(rows)
        if len(rows):
            self._put_feet_down(rows, place[:, 2], surfaces)

    def advance(self, ours: Bools, life: Floats, carried: Floats | None, surfaces: Surfaces | None) -> None:
        """A tick. Where the legs are not `ours` (A,), the root only follows the character's own."""
        rig, trajectory, steps = self._rig, self.trajectory, self.footsteps
        spread, self._ticks = STANCES.spread[rig.stance], self._ticks + 1
        self._stirred |= not (np.array_equal(spread, steps.spread) and np.array_equal(life, steps.life))
        self._stirred |= bool(self.squeeze.any())
        steps.spread, steps.life = spread, life
        if carried is not None:
            self._carry(np.flatnonzero(self._standing), carried[self._standing])
        self._keep_to_home()
        (rows,) = (~(ours & self._standing) & ~rig.legs_keyed).nonzero()
        if len(rows):
            self._start_at_home(rows, rows[ours[rows]], surfaces)
        self._standing = ours
        free = ours & ~rig.legs_keyed
        if self._ticks == 1:
            keyed = self.stays_home & (length(trajectory.goal.drift) > _UNDER_WAY_SPEED)
            self._first_velocity[keyed] = trajectory.goal.drift[keyed]
            if (under_way := free & self._first_velocity.any(axis=1)).any():
                self._lead_in(under_way, surfaces)
        if not (self._stirred or self.clip_layer):
            return

        (rows,) = (~free).nonzero()
        if len(rows):
            goal = select(trajectory.goal, rows)
            trajectory.stop(rows, trajectory.place[rows], trajectory.heading[rows])
            steps.plant(rows)
            self._gait_layer.stop(rows)
        slowed = pace_on(steps.pace.grade)
        trajectory.goal.speed = self._wanted_speed * slowed * (1 - _STRADDLE_SLOWING_SHARE * steps.straddle)
        self._walk(free, surfaces)
        level = self._level.follow(steps.feet.place[..., 2].mean(axis=1), rig.step)
        rig.root.origin[free] = np.column_stack([trajectory.place, level])[free]
        rig.root.heading[free] = trajectory.heading[free]
        if len(rows):
            trajectory.goal.place[rows], trajectory.goal.heading[rows] = goal.place, goal.heading
        resting = length(trajectory.wanted) + np.abs(trajectory.turn_rate) + np.abs(self._level.rate) < _AT_REST
        self._stirred = not ((steps.settled & resting).all() and self._gait_layer.is_still)
        self._stirred |= bool(self.clip_layer and not self.clip_layer.is_still)

    def add_to(self, controls: Floats, free_arms: Floats) -> None:
        rig, steps = self._rig, self.footsteps
        walked, root = controls.copy(), rig.root
        feet = turned_by(steps.feet.place - root.origin[:, None], -root.heading[:, None])
        walked[:, FOOT_TARGET[:, :2]], walked[:, FOOT_GROUND[:, 0]] = feet[..., :2], feet[..., 2]
        walked[:, FOOT_YAW[:, 0]] = np.degrees(steps.feet.yaw - root.heading[:, None])
        walked[:, FOOT_SLOPE] = turned_by(steps.feet.slope, -root.heading[:, None])
        clips = self.clip_layer
        walked[:, HEEL[:, 0]] += (clips or steps.feet).pitch
        if self._stirred:
            walked[:, FOOT_TARGET[:, 2]] += (clips or steps.feet).lift
            walked[:, FOOT_SLACK[:, 0]] += steps.feet.slack + _YIELDING_SLACK * (yielding := steps.yielding)
            walked[:, FOOT_YIELDS[:, 0]] = np.maximum(walked[:, FOOT_YIELDS[:, 0]], yielding)
            self._gait_layer.add_to(walked, free_arms, self.squeeze, clips.gait_share if clips else 1.0)
            if clips:
                clips.add_to(walked, rig.rest)
        np.copyto(controls, walked, where=~rig.legs_keyed[:, None])

    def base_pose(self, back: Floats, arms: Floats) -> BasePose | None:
        """From its own clips, if any play. `back` (A,) and `arms` (A, 2) are how far those are free for them."""
        if not self.clip_layer or self.clip_layer.is_still:
            return None
        return self.clip_layer.base_pose(back, arms * (1 - self._gait_layer.tuck[:, None]))

    def _walk(self, free: Bools, surfaces: Surfaces | None) -> None:
        self.trajectory.advance()
        if clips := self.clip_layer:
            self.footsteps.cues = clips.cue_feet(free & self._may_play_clips)
        self.footsteps.advance(free, surfaces)
        if clips:
            clips.advance(at_once=self._ticks == 1)

    @property
    def _may_play_clips(self) -> Bools:
        """A sport's stances and counted steps are our own, and so is a back that has work to do."""
        rig, steps = self._rig, self.footsteps
        is_at_ease = (rig.stance == Stance.AT_EASE) & (rig.claims.owner[:, Part.SPINE] == Movement.NONE)
        return (
            is_at_ease
            & steps.is_unhurried
            & ~rig.holds_posture
            & ((steps.life > 0) | ~steps.settled | ~self.stays_home)
        )

    def _keep_to_home(self) -> None:
        home, goal, stays, now = self._home, self.trajectory.goal, self.stays_home, self._rig.now
        if not stays.any():
            return
        if home.moving.any():
            self._bound_until[home.moving] = now[home.moving] + _BOUND_TIME
            self.turned[home.moving] = 0.0
        bound, heading = now < self._bound_until, home.heading + self.turned
        self._stirred |= bool(
            (stays & (bound | (heading != goal.heading) | (home.place[:, 0] != goal.place[:, 0]))).any()
        )
        if not self._stirred:
            return
        goal.place[stays], goal.drift[stays], goal.heading[stays] = (
            home.place[stays, :2],
            home.velocity[stays, :2],
            heading[stays],
        )
        goal.urgency[stays] = np.where(bound, BOUND, CALM)[stays]
        catching_up = _CATCHING_UP_SPEED(length(goal.place - self.trajectory.place))
        # Where the keys have stopped in mid-stride, drawing back from the front foot would make a lunge of it.
        catching_up *= np.where(home.moving, 1.0, 1 - self.footsteps.stride_ahead)
        self._wanted_speed[stays] = np.where(bound, catching_up, _STROLLING_SPEED)[stays]
        steps = self.footsteps
        steps.own_level[stays], steps.own_rise = home.place[stays, 2], home.velocity[:, 2] * stays
        steps.lifted = stays & (home.place[:, 2] > home.first_level + 0.1)

    def _start_at_home(self, rows: Ints, standing: Ints, surfaces: Surfaces | None) -> None:
        """Put the root of `rows` at home, and the feet of those among them that are `standing` from now on."""
        root, home, trajectory = self._rig.root, self._home, self.trajectory
        heading = np.where(self.stays_home, home.heading, root.heading) if self._ticks == 1 else home.heading
        trajectory.place[rows], trajectory.heading[rows] = home.place[rows, :2], heading[rows]
        root.origin[rows], root.heading[rows] = home.place[rows], heading[rows]
        if len(standing):
            self._put_feet_down(standing, home.place[standing, 2], surfaces)

    def _put_feet_down(self, rows: Ints, level: Floats, surfaces: Surfaces | None) -> None:
        steps, self._stirred = self.footsteps, True
        steps.own_level[rows] = level
        steps.stand(rows, surfaces)
        if self.clip_layer and self._ticks == 1:
            # It begins in the stance of its idle.
            steps.cues = self.clip_layer.cue_feet(self._may_play_clips)
            steps.stand(rows, surfaces)
        self._rig.root.origin[rows, 2] = self._level.value[rows] = steps.feet.place[rows, :, 2].mean(axis=1)

    def _lead_in(self, who: Bools, surfaces: Surfaces | None) -> None:
        """Walk `who` up to where they stand, over level ground, so that every part of the gait is under way."""
        trajectory, steps, step, rows = self.trajectory, self.footsteps, self._rig.step, np.flatnonzero(who)
        goal, velocity, home = trajectory.goal, self._first_velocity * who[:, None], trajectory.place.copy()
        trajectory.velocity = trajectory.wanted = velocity
        steps.pace.update()
        stride = np.minimum(2 * steps.pace.step_time, _LONGEST_STRIDE_TIME)
        ticks = np.round((_LEAD_IN_TIME + self._first_phase * stride) / step).astype(int) * who
        # The tick that follows brings each to its place.
        trajectory.place = home - velocity * ((ticks + 1) * step)[:, None]
        steps.stand(rows, None)
        unused, arms = np.zeros((len(who), CHANNELS)), np.zeros((len(who), 2))
        for left in range(ticks.max(), 0, -1):
            walking = ticks >= left
            drift = trajectory.velocity = velocity * walking[:, None]
            trajectory.goal = Goal(trajectory.place, drift, goal.speed, trajectory.heading, goal.urgency * who)
            self._walk(walking, None)
            self._gait_layer.add_to(unused, arms, self.squeeze * who)
        trajectory.goal = goal
        steps.fit_to_ground(rows, surfaces)
        self._level.value[rows] = steps.feet.place[rows, :, 2].mean(axis=1)

    def _carry(self, rows: Ints, motion: Floats) -> None:
        root, trajectory, steps = self._rig.root, self.trajectory, self.footsteps
        turn, level = heading_of(motion[:, :3, 1]), root.origin[rows, 2].copy()

        def moved(place: Floats) -> Floats:
            return rotate(motion[:, :3, :3], np.column_stack([place[rows, :2], level])) + motion[:, :3, 3]

        trajectory.place[rows], trajectory.goal.place[rows] = (
            moved(trajectory.place)[:, :2],
            moved(trajectory.goal.place)[:, :2],
        )
        root.origin[rows] = moved(root.origin)
        for height in (self._level.value, steps.own_level):
            height[rows] += root.origin[rows, 2] - level
        for heading in (root.heading, trajectory.heading, trajectory.goal.heading):
            heading[rows] += turn
        steps.feet.carry(rows, motion)
