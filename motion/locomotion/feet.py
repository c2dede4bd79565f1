"""How a foot moves: it rolls from heel to ball on its print, and swings to the next over whatever is in the way.

Places are in the world, in the body's own units. Arrays are (A, 2, ...), left then right.
"""

from math import pi
from typing import TypeAlias

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Bools, Floats, Ints
from ..body.build import Build
from ..body.ground import Surfaces
from ..body.legs import HEEL_SHARE, TRAVEL_FROM, TRAVEL_TO
from .footing import ground_at

if not cython.compiled:
    from ...basics.rotations import direction_of
    from ...basics.scalars import clamp, decay, lerp, smoothstep
    from ...basics.vectors import ZERO, Flag, Index, Vec, float_at, int_at, put, put_vec, vec_at
    from ..body.skeleton import side_sign
    from ..poses import gait
    from .footing import ANOTHER_TREAD, EDGE_MARGIN
    from .pace import Pace
    from .trajectory import Trajectory

Which: TypeAlias = tuple[Ints, Ints]  # Rows, and a foot of each.

NARROWEST = 0.055  # From the middle to a foot, for an adult's girth.
BESIDE = 0.2  # Feet that are much further apart than this cannot get in each other's way.
_WIDEST_DETOUR = 0.15
_LEAST_BOW = 0.4  # Near the ends of a swing, no detour helps.
_SWING_ROOM = 0.015
_HIGHEST_HUMP = 0.2
_LONGEST_STRIDE_SHARE = 1.15

# As shares of a swing's time.
_STEERED_BY = 0.93
_NEARLY_DOWN = 0.75
_CHECKED_AT = np.linspace(0.12, 0.88, 9)
_STAIR_RISING = 0.55  # A foot rises early in its swing, or sinks late.
_STAIR_TRAVEL_DELAY = 0.13
_STEERING_HALF_LIFE_SHARE = 0.173  # Of the time that is left.

_CHECKED_ALONG_SOLE = 3  # Heel, toe and the arch, so that a sill cannot slip between them.

_STAIR_HEIGHT = 0.08  # A rise that no slope explains is a whole stair from this height on.
_STAIR_EXTRA_LIFT_SHARE = 0.6
_FULL_PIVOT = np.radians(110)  # A foot that turns so far swings fully round the other.
_BRISK_TURN_RADIANS_PER_TIME = 2.8

_RUNNING_FLATNESS_SHARE = 0.55  # A runner lands flatter.
_RUNNING_HEEL_DELAY_SHARE = 0.12
_BEHIND_PER_DEPTH = 1.2  # The heel of a foot that is below the other rises as if it were further behind.
_FLATTENING_TIME = 0.11
_FASTEST_ROLL_DEGREES_PER_TIME = 500.0
_USUAL_FOOT_SHARE = 0.225  # Of the leg. One that is longer must roll less, or it would fold the knee up.

_FALL_PER_TIME_SQUARED = 3.0  # Of the pelvis.
# By how much a leg's reach changes for the way gone.
_LEAVING_SLOPE = 0.75
_LANDING_SLOPE = 0.33


class Feet:
    def __init__(self, build: Build, trajectory: Trajectory, pace: Pace, step: Floats) -> None:
        agents = len(step)
        self._build, self._trajectory, self._pace, self._step = build, trajectory, pace, step
        self.sole = build.foot[:, None] * [-HEEL_SHARE, 1.0]  # (A, 2) From the ankle to the heel, and to the toe.
        self._suppleness = _USUAL_FOOT_SHARE / np.maximum(build.foot / build.leg, _USUAL_FOOT_SHARE)
        # Each foot's print: where it is now, where it left, and where it will land. The aim follows that last.
        self.place, self._from, self.to, self._aim = np.zeros((4, agents, 2, 3))
        self.slope, self._from_slope, self.to_slope = np.zeros((3, agents, 2, 2))
        self.yaw, self._from_yaw, self.to_yaw = np.zeros((3, agents, 2))
        self.lift, self.pitch = np.zeros((2, agents, 2))
        # The shape of a swing: its pitch at both ends, its length as a share of the usual, its stair and its hump.
        self._push, self._landing, self._stride, self._climb, self._hump = np.zeros((5, agents, 2))
        self._pivot = np.zeros((agents, 2))  # From 0 to 1: how far it swings round the other, and not along.
        self._side_lift = np.zeros((agents, 2))
        self._dodge = np.zeros((agents, 2, 2))  # How far it bows round something that it would graze.
        self.swing: Floats = np.ones((agents, 2))  # From 0 at lift-off to 1 on the ground.
        self._swing_time: Floats = pace.swing_time[:, None].repeat(2, axis=1)  # With any haste.
        self._down_for: Floats = np.ones((agents, 2))

    @property
    def planted(self) -> Bools:
        return self.swing >= 1

    @property
    def touching_down(self) -> Bools:
        return (self.swing > _NEARLY_DOWN) & ~self.planted

    @property
    def prints(self) -> list[tuple[Floats, Floats, Floats]]:
        """The place, slope and yaw of where each foot left, is and will land."""
        left = self._from, self._from_slope, self._from_yaw
        return [left, (self.place, self.slope, self.yaw), (self.to, self.to_slope, self.to_yaw)]

    def is_planted(self, row: Index, foot: Index) -> Flag:
        return float_at(self.swing, row, foot) >= 1

    def is_on_stairs(self, row: Index, foot: Index) -> Flag:
        return float_at(self._hump, row, foot) > 0 or abs(float_at(self._climb, row, foot)) > 0.3

    def next_print(self, row: Index, foot: Index) -> tuple[Vec, float]:
        """The place and yaw at which it stands, or else will land."""
        if self.is_planted(row, foot):
            return vec_at(self.place, row, foot), float_at(self.yaw, row, foot)
        return vec_at(self.to, row, foot), float_at(self.to_yaw, row, foot)

    def middle(self, row: Index) -> Vec:
        return (vec_at(self.place, row, 0) + vec_at(self.place, row, 1)) / 2

    def to_land(self, row: Index, foot: Index) -> float:
        return (1 - float_at(self.swing, row, foot)) * float_at(self._swing_time, row, foot)

    def swing_length(self, row: Index, foot: Index) -> float:
        return (vec_at(self._aim, row, foot) - vec_at(self._from, row, foot)).length()

    def from_prints(self, row: Index, foot: Index, aside: Vec, turn: float) -> float:
        """How far the toe is from the nearer end of its swing, with the foot moved `aside` and turned further."""
        if self.is_planted(row, foot):
            return 0.0
        place, yaw = vec_at(self.place, row, foot) + aside, float_at(self.yaw, row, foot) + turn
        gone, to_go = (place - vec_at(self._from, row, foot)).level(), (place - vec_at(self.to, row, foot)).level()
        turned, to_turn = abs(yaw - float_at(self._from_yaw, row, foot)), abs(yaw - float_at(self.to_yaw, row, foot))
        toe = float_at(self.sole, row, 1)
        return min(gone.length() + toe * turned, to_go.length() + toe * to_turn)

    def slack(self, row: Index, foot: Index) -> float:
        """How far it may be out of reach: the pelvis has time to fall to a foot that is still aloft."""
        swing, duration = float_at(self.swing, row, foot), float_at(self._pace.swing_time, row)
        since, until, speed = swing * duration, (1 - swing) * duration, float_at(self._pace.speed, row)
        leaving = since * (_LEAVING_SLOPE * speed + _FALL_PER_TIME_SQUARED * since)
        return min(leaving, until * (_LANDING_SLOPE * speed + _FALL_PER_TIME_SQUARED * until))

    def plant(self, row: Index, foot: Index) -> None:
        """Take it to be at rest at `place`."""
        for full in (self.swing, self._down_for):
            put(1.0, full, row, foot)
        for none in (self.lift, self.pitch, self._landing):
            put(0.0, none, row, foot)

    def carry(self, rows: Ints, motion: Floats) -> None:
        """Move the prints by the rigid `motion` (n, 4, 4) of what they stand on."""
        rotation, turn = motion[:, :3, :3].swapaxes(1, 2), geometry.heading_of(motion[:, :3, 1])
        for points in (self.place, self._from, self._aim, self.to):
            points[rows] = points[rows] @ rotation + motion[:, None, :3, 3]
        for slope in (self.slope, self._from_slope, self.to_slope):
            normal = np.dstack([-slope[rows], np.ones((len(rows), 2))]) @ rotation
            slope[rows] = -normal[..., :2] / np.maximum(normal[..., 2:], 0.5)
        for yaw in (self.yaw, self._from_yaw, self.to_yaw):
            yaw[rows] += turn[:, None]

    def lift_off(self, row: Index, foot: Index, swing: float) -> None:
        """So far into its `swing`. Follow this by setting `to`, `to_slope` and `to_yaw`, and by `shape_swings`."""
        put_vec(vec_at(self.place, row, foot), self._from, row, foot)
        put_vec(vec_at(self.place, row, foot), self.to, row, foot)
        put_vec(vec_at(self.slope, row, foot), self._from_slope, row, foot)
        put(float_at(self.yaw, row, foot), self._from_yaw, row, foot)
        put(float_at(self.pitch, row, foot), self._push, row, foot)
        put(swing, self.swing, row, foot)

    def shape_swings(self, which: Which, over: Floats, surfaces: Surfaces | None) -> None:
        """Settle how high each swing goes, and how it lands. The body will be over the new print at `over` (n, 2)."""
        rows, feet = which
        for index in range(len(rows)):
            self._shape_swing(int_at(rows, index), int_at(feet, index))
        if surfaces is not None:
            self._clear_the_way(which, over, surfaces)

    def advance(self, row: Index, foot: Index, share: float) -> None:
        """Take its swing that `share` further."""
        put(min(float_at(self.swing, row, foot) + share, 1.0), self.swing, row, foot)
        put(float_at(self._step, row) / share, self._swing_time, row, foot)

    def move(self, row: Index) -> None:
        """Put both feet where their swings have got to."""
        left, right = self._travel(row, 0), self._travel(row, 1)
        apart = (vec_at(self.place, row, 1) - vec_at(self.place, row, 0)).level()
        for foot in range(2):
            if bow := _bow(right if foot else left):
                put_vec(vec_at(self.place, row, foot) + self._detour(row, foot, apart) * bow, self.place, row, foot)
            if self.is_planted(row, foot):
                self._roll(row, foot)
            else:
                self._raise(row, foot)

    def _shape_swing(self, row: Index, foot: Index) -> None:
        trajectory = self._trajectory
        way = vec_at(self.to, row, foot) - vec_at(self._from, row, foot)
        seen = trajectory.seen(row, way)
        forward = seen.y / gait.FULL_STRIDE
        stride = clamp(forward, 0.0, _LONGEST_STRIDE_SHARE)
        inward = side_sign(foot) * (float_at(self.to_yaw, row, foot) - float_at(self._from_yaw, row, foot))
        brisk = smoothstep(abs(float_at(trajectory.turn_rate, row)) / _BRISK_TURN_RADIANS_PER_TIME)
        sloped = (vec_at(self._from_slope, row, foot) + vec_at(self.to_slope, row, foot)).dot(way) / 2
        climb = clamp((way.z - sloped) / _STAIR_HEIGHT, -1.0, 1.0)
        heel_first = gait.HEEL_STRIKE_PITCH * stride * (1 - abs(climb))
        heel_first *= 1 - _RUNNING_FLATNESS_SHARE * float_at(self._pace.running, row)
        astray = clamp(2 * (way.level().length() / gait.FULL_STRIDE - forward), 0.0, 1.6)
        landing = (heel_first + gait.FOREFOOT_STRIKE_PITCH * astray) * float_at(self._suppleness, row)
        put_vec(vec_at(self.to, row, foot), self._aim, row, foot)
        put(stride, self._stride, row, foot)
        put(gait.SIDE_STEP_LIFT.at(abs(seen.x)), self._side_lift, row, foot)
        put(smoothstep(inward / _FULL_PIVOT) * brisk * max(1 - 2 * stride, 0.0), self._pivot, row, foot)
        put(climb, self._climb, row, foot)
        put(landing, self._landing, row, foot)
        put(0.0, self._hump, row, foot)
        put_vec(ZERO, self._dodge, row, foot)

    def _travel(self, row: Index, foot: Index) -> float:
        """Straight from print to print. Returns the share of the way that it has made."""
        swing, step, to = float_at(self.swing, row, foot), float_at(self._step, row), vec_at(self.to, row, foot)
        down_for = float_at(self._down_for, row, foot) + step if swing >= 1 else 0.0
        put(down_for, self._down_for, row, foot)
        if down_for > step:
            put_vec(to, self._aim, row, foot)
            return 1.0
        # A step is steered less and less as it goes, so that the foot lands still.
        steering = max(_STEERED_BY - swing, 1e-3) * float_at(self._swing_time, row, foot) * _STEERING_HALF_LIFE_SHARE
        aim = to + (vec_at(self._aim, row, foot) - to) * decay(step, steering)
        place, yaw, share = self._on_the_way(row, foot, aim, swing)
        slope = vec_at(self._from_slope, row, foot)
        put_vec(aim, self._aim, row, foot)
        put_vec(place, self.place, row, foot)
        put(yaw, self.yaw, row, foot)
        put_vec(slope + (vec_at(self.to_slope, row, foot) - slope) * share, self.slope, row, foot)
        return share

    def _on_the_way(self, row: Index, foot: Index, end: Vec, swing: float) -> tuple[Vec, float, float]:
        """The place and yaw at that point of a `swing` to `end`, and the share of the way that it is."""
        start, climb = vec_at(self._from, row, foot), float_at(self._climb, row, foot)
        up, down = max(climb, 0.0), max(-climb, 0.0)
        first, last = TRAVEL_FROM + _STAIR_TRAVEL_DELAY * up, TRAVEL_TO - _STAIR_TRAVEL_DELAY * down
        share = smoothstep((swing - first) / (last - first))
        early, late = smoothstep(swing / _STAIR_RISING), 1 - smoothstep((1 - swing) / _STAIR_RISING)
        risen = share + up * (early - share) + down * (late - share)
        yaw = lerp(float_at(self._from_yaw, row, foot), float_at(self.to_yaw, row, foot), share)
        return start + (end - start).times(Vec(share, share, risen)), yaw, share

    def _detour(self, row: Index, foot: Index, apart: Vec) -> Vec:
        """What keeps a swinging foot from cutting through the other, or through what it has to dodge."""
        right = direction_of(float_at(self._trajectory.heading, row) - pi / 2)
        lacking = clamp(2.2 * NARROWEST * float_at(self._build.girth, row) - apart.dot(right), 0.0, _WIDEST_DETOUR)
        detour = right * (side_sign(foot) * lacking * smoothstep(1.7 - apart.length() / BESIDE))
        dodge = vec_at(self._dodge, row, foot)
        return detour + dodge - dodge.unit() * min(detour.dot(dodge.unit()), 0.0)

    def _raise(self, row: Index, foot: Index) -> None:
        """The lift and pitch of a foot in the air."""
        swing, stride = float_at(self.swing, row, foot), float_at(self._stride, row, foot)
        arc, kicking = gait.STEP_LIFT.at(swing), gait.KICK.at(swing)
        kick = gait.KICK_BACK.at(float_at(self._pace.speed, row)) * min(stride, 1.0) * kicking
        short = (gait.SHORT_STEP_LIFT + float_at(self._side_lift, row, foot)) * arc
        short *= 1 + _STAIR_EXTRA_LIFT_SHARE * abs(float_at(self._climb, row, foot))
        lift = lerp(short, gait.FOOT_LIFT * gait.LIFT.at(swing), stride) + kick + float_at(self._hump, row, foot) * arc
        pitch = float_at(self._push, row, foot) * gait.PUSH_KEPT.at(swing)
        pitch += float_at(self._landing, row, foot) * gait.LANDING_TAKEN.at(swing)
        # A foot that steps round hangs from its ankle.
        hanging = float_at(self._pivot, row, foot) * kicking
        loose = gait.PITCH_PER_KICK_HEIGHT * kick + gait.PIVOT_OUTER_FOOT_PITCH * hanging
        put(lift + gait.PIVOT_OUTER_FOOT_LIFT * hanging, self.lift, row, foot)
        put(pitch + loose * float_at(self._suppleness, row), self.pitch, row, foot)

    def _roll(self, row: Index, foot: Index) -> None:
        """A planted foot flattens, and its heel rises as it is left behind."""
        place, pitch = vec_at(self.place, row, foot), float_at(self.pitch, row, foot)
        behind = (vec_at(self._trajectory.place, row) - place).dot(direction_of(float_at(self.yaw, row, foot)))
        behind *= 1 - _RUNNING_HEEL_DELAY_SHARE * float_at(self._pace.running, row)
        below = max(float_at(self.place, row, 1 - foot, 2) - place.z, 0.0)
        behind += _BEHIND_PER_DEPTH * below * smoothstep(behind / 0.1 + 0.5)
        rolled = gait.HEEL_RISE.at(behind) * float_at(self._suppleness, row)
        flattened = smoothstep(float_at(self._down_for, row, foot) / _FLATTENING_TIME)
        rolled += float_at(self._landing, row, foot) * (1 - flattened)
        most = _FASTEST_ROLL_DEGREES_PER_TIME * float_at(self._step, row)
        put(0.0, self.lift, row, foot)
        put(clamp(rolled, pitch - most, pitch + most), self.pitch, row, foot)

    def _clear_the_way(self, which: Which, over: Floats, surfaces: Surfaces) -> None:
        """Take heel and toe over whatever the body crosses too, and round or under anything else."""
        (place, ends, bow), scale = self._swept(which), self._build.scale[which[0]]
        points = (place[:, :, None, :2] + ends).reshape(len(place), -1, 2)
        level = place[..., 2].mean(axis=1)
        ground, slope = ground_at(surfaces, points, level, scale)
        ground -= geometry.dot(slope, ends.reshape(points.shape))
        beside = ground > np.maximum(self._from[which][:, 2:], self.to[which][:, 2:]) + ANOTHER_TREAD
        if beside.any():
            track, _ = ground_at(surfaces, self._on_track(which, over, points), level, scale)
            beside &= ~(track > ground - ANOTHER_TREAD)
            ground[beside] = np.nan
            self._dodge[which] = _dodge_needed(surfaces, place, ends, bow, beside.reshape(ends.shape[:-1]), scale)
        above = ground.reshape(ends.shape[:-1]) - place[..., 2:]
        if (is_in_the_way := above > _SWING_ROOM).any():
            needed = np.where(is_in_the_way, above + _SWING_ROOM, 0.0).max(axis=-1) / gait.STEP_LIFT(_CHECKED_AT)
            self._hump[which] = np.minimum(needed.max(axis=1), _HIGHEST_HUMP)

    def _swept(self, which: Which) -> tuple[Floats, Floats, Floats]:
        """Through each swing: the place (n, K, 3), the ways from there along the sole (n, K, 3, 2), and the bow."""
        rows, feet = which
        swings, stages = len(rows), len(_CHECKED_AT)
        places, bows = np.empty((swings, stages, 3)), np.empty((swings, stages))
        ends = np.empty((swings, stages, _CHECKED_ALONG_SOLE, 2))
        for index in range(len(rows)):
            row, foot = int_at(rows, index), int_at(feet, index)
            heel, toe = float_at(self.sole, row, 0) - _SWING_ROOM, float_at(self.sole, row, 1) + _SWING_ROOM
            for stage in range(stages):
                swing = float_at(_CHECKED_AT, stage)
                place, yaw, share = self._on_the_way(row, foot, vec_at(self.to, row, foot), swing)
                put_vec(place, places, index, stage)
                put(_bow(share), bows, index, stage)
                for part in range(_CHECKED_ALONG_SOLE):
                    along = lerp(heel, toe, part / (_CHECKED_ALONG_SOLE - 1.0))
                    put_vec(direction_of(yaw) * along, ends, index, stage, part)
        return places, ends, bows

    def _on_track(self, which: Which, over: Floats, points: Floats) -> Floats:
        """The nearest to `points` (n, K, 2) on the body's way from over each old print to over the new one."""
        trajectory = self._trajectory
        (rows, feet), nearest = which, np.empty_like(points)
        count: Index = points.shape[1]
        for index in range(len(rows)):
            row, foot = int_at(rows, index), int_at(feet, index)
            place = vec_at(trajectory.place, row)
            span = vec_at(over, index) - place
            way = span.unit() if span.length() > 2 * EDGE_MARGIN else ZERO
            first = min((vec_at(self._from, row, foot) - place).dot(way) + EDGE_MARGIN, 0.0)
            # A print that was shifted ahead of the body, to clear a sill, has that sill behind its heel.
            heel = (vec_at(self.to, row, foot) - place).dot(way) + float_at(self.sole, row, 0)
            last = max(span.length(), min(heel, trajectory.way_left(row, way))) - EDGE_MARGIN
            for point in range(count):
                along = clamp((vec_at(points, index, point) - place).dot(way), first, last)
                put_vec(place + way * along, nearest, index, point)
        return nearest


def _dodge_needed(surfaces: Surfaces, place: Floats, ends: Floats, bow: Floats, near: Bools, scale: Floats) -> Floats:
    """(n, 2) How far a swing through `place` (n, K, 3) must bow, for those `ends` (n, K, 3, 2) that are `near`."""
    rows, stage, _ = near.nonzero()
    ankle = place[rows, stage] + ANOTHER_TREAD * geometry.UP
    end = ankle + np.pad(ends[near], ((0, 0), (0, 1)))
    free, _ = surfaces.cast(ankle * scale[rows, None], end * scale[rows, None], footing=True)
    dodges = np.zeros(ends.shape)
    dodges[near] = ends[near] * (np.minimum(free - 1, 0.0) / np.maximum(bow[rows, stage], _LEAST_BOW))[:, None]
    dodges = dodges.reshape(len(place), -1, 2)
    return geometry.limit_length(dodges[np.arange(len(place)), geometry.length(dodges).argmax(axis=1)], _WIDEST_DETOUR)


@cython.cfunc
def _bow(share: float) -> float:
    """1 halfway through a swing, and 0 at its ends."""
    return 4 * share * (1 - share)
