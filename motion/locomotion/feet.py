"""How a foot moves: it rolls from heel to ball on its print, and swings to the next over whatever is in the way.

Places are in the world, in the body's own units. Arrays are (A, 2, ...), left then right.
"""

from typing import TypeAlias

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import UP, clamp, direction_of, dot, heading_of, length, limit_length, smoothstep, unit
from ...basics.springs import lag
from ..body.build import Build
from ..body.ground import Surfaces
from ..body.legs import HEEL_SHARE, TRAVEL_FROM, TRAVEL_TO
from ..body.skeleton import SIDES
from ..poses import gait
from .footing import ANOTHER_TREAD, EDGE_MARGIN, ground_at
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

# From heel and toe to those and the arch, so that a sill cannot slip between them.
_CHECKED_ALONG_SOLE = np.array([[1.0, 0.5, 0.0], [0.0, 0.5, 1.0]])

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
        self._build, self._trajectory, self._pace, self._step = build, trajectory, pace, step[:, None]
        self.sole = build.foot[:, None] * [-HEEL_SHARE, 1.0]  # (A, 2) From the ankle to the heel, and to the toe.
        self._suppleness = (_USUAL_FOOT_SHARE / np.maximum(build.foot / build.leg, _USUAL_FOOT_SHARE))[:, None]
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
        self._swing_time: Floats = pace.swing_time[:, None]  # With any haste.
        self._down_for: Floats = np.ones((agents, 2))

    @property
    def planted(self) -> Bools:
        return self.swing >= 1

    @property
    def to_land(self) -> Floats:
        return (1 - self.swing) * self._swing_time

    @property
    def swing_length(self) -> Floats:
        return length(self._aim - self._from)

    def from_prints(self, aside: Floats, turn: Floats) -> Floats:
        """How far each toe is from the nearer end of its swing, with the foot `aside` (A, 2, 2) and turned further."""
        place, yaw = self.place[..., :2] + aside, self.yaw + turn
        ends = (self._from, self._from_yaw), (self.to, self.to_yaw)
        ways = [length(place - end[..., :2]) + self.sole[:, 1:] * np.abs(yaw - way) for end, way in ends]
        return np.minimum(*ways) * ~self.planted

    @property
    def touching_down(self) -> Bools:
        return (self.swing > _NEARLY_DOWN) & ~self.planted

    @property
    def on_stairs(self) -> Bools:
        return (self._hump > 0) | (np.abs(self._climb) > 0.3)

    @property
    def prints(self) -> list[tuple[Floats, Floats, Floats]]:
        """The place, slope and yaw of where each foot left, is and will land."""
        left = self._from, self._from_slope, self._from_yaw
        return [left, (self.place, self.slope, self.yaw), (self.to, self.to_slope, self.to_yaw)]

    @property
    def slack(self) -> Floats:
        """How far each foot may be out of reach: the pelvis has time to fall to one that is still aloft."""
        duration, speed = self._pace.swing_time[:, None], self._pace.speed[:, None]
        since, until = self.swing * duration, (1 - self.swing) * duration
        leaving = since * (_LEAVING_SLOPE * speed + _FALL_PER_TIME_SQUARED * since)
        return np.minimum(leaving, until * (_LANDING_SLOPE * speed + _FALL_PER_TIME_SQUARED * until))

    def plant(self, rows: Ints) -> None:
        """Take both feet to be at rest at `place`."""
        self.swing[rows] = self._down_for[rows] = 1.0
        self.lift[rows] = self.pitch[rows] = self._landing[rows] = 0.0

    def carry(self, rows: Ints, motion: Floats) -> None:
        """Move the prints by the rigid `motion` (n, 4, 4) of what they stand on."""
        rotation, turn = motion[:, :3, :3].swapaxes(1, 2), heading_of(motion[:, :3, 1])
        for points in (self.place, self._from, self._aim, self.to):
            points[rows] = points[rows] @ rotation + motion[:, None, :3, 3]
        for slope in (self.slope, self._from_slope, self.to_slope):
            normal = np.dstack([-slope[rows], np.ones((len(rows), 2))]) @ rotation
            slope[rows] = -normal[..., :2] / np.maximum(normal[..., 2:], 0.5)
        for yaw in (self.yaw, self._from_yaw, self.to_yaw):
            yaw[rows] += turn[:, None]

    def lift_off(self, which: Which) -> None:
        """Follow this by setting `to`, `to_slope` and `to_yaw`, and by `shape_swings`."""
        self._from[which] = self.to[which] = self.place[which]
        self._from_slope[which] = self.slope[which]
        self._from_yaw[which] = self.yaw[which]
        self._push[which] = self.pitch[which]
        self.swing[which] = 0.0

    def shape_swings(self, which: Which, over: Floats, surfaces: Surfaces | None) -> None:
        """Settle how high each swing goes, and how it lands. The body will be over the new print at `over` (n, 2)."""
        rows, way = which[0], self.to[which] - self._from[which]
        self._aim[which] = self.to[which]
        forward = dot(way[:, :2], direction_of(self._trajectory.heading[rows])) / gait.FULL_STRIDE
        self._stride[which] = clamp(forward, 0.0, _LONGEST_STRIDE_SHARE)
        across = dot(way[:, :2], direction_of(self._trajectory.heading[rows] - np.pi / 2))
        self._side_lift[which] = gait.SIDE_STEP_LIFT(np.abs(across))
        inward = SIDES[which[1]] * (self.to_yaw[which] - self._from_yaw[which])
        swung = smoothstep(inward / _FULL_PIVOT) * smoothstep(
            np.abs(self._trajectory.turn_rate[rows]) / _BRISK_TURN_RADIANS_PER_TIME
        )
        self._pivot[which] = swung * np.maximum(1 - 2 * self._stride[which], 0.0)
        sloped = dot(self._from_slope[which] + self.to_slope[which], way[:, :2]) / 2
        self._climb[which] = clamp((way[:, 2] - sloped) / _STAIR_HEIGHT, -1.0, 1.0)
        heel_first = gait.HEEL_STRIKE_PITCH * self._stride[which] * (1 - np.abs(self._climb[which]))
        heel_first *= 1 - _RUNNING_FLATNESS_SHARE * self._pace.running[rows]
        toe_first = gait.FOREFOOT_STRIKE_PITCH * clamp(2 * (length(way[:, :2]) / gait.FULL_STRIDE - forward), 0.0, 1.6)
        self._landing[which] = (heel_first + toe_first) * self._suppleness[rows, 0]
        self._hump[which], self._dodge[which] = 0.0, 0.0
        if surfaces is not None:
            self._clear_the_way(which, over, surfaces)

    def advance(self, share: Floats) -> None:
        """Take each swing that `share` (A, 2) further."""
        self.swing = np.minimum(self.swing + share, 1.0)
        self._swing_time = self._step / share

    def move(self) -> None:
        """Put the feet where their swings have got to."""
        self._down_for = (self._down_for + self._step) * self.planted
        moving = self._down_for <= self._step
        # A step is steered less and less as it goes, so that the foot lands still.
        steering = np.maximum(_STEERED_BY - self.swing, 1e-3) * self._swing_time * _STEERING_HALF_LIFE_SHARE
        self._aim = lag(self._aim, self.to, self._step[..., None], half_life=steering[..., None])
        share, risen = _progress(self.swing, self._climb)
        swung = self._from + (self._aim - self._from) * np.dstack([share, share, risen])
        self.place = np.where(moving[..., None], swung, self.place)
        self.place[..., :2] += self._detour(share)
        self.yaw = np.where(moving, self._from_yaw + (self.to_yaw - self._from_yaw) * share, self.yaw)
        slope = self._from_slope + (self.to_slope - self._from_slope) * share[..., None]
        self.slope = np.where(moving[..., None], slope, self.slope)
        self._lift_and_roll()

    def _lift_and_roll(self) -> None:
        swing, stride, pace = self.swing, self._stride, self._pace
        kick = gait.KICK_BACK(pace.speed)[:, None] * np.minimum(stride, 1.0) * gait.KICK(swing)
        arc = gait.STEP_LIFT(swing)
        short = (gait.SHORT_STEP_LIFT + self._side_lift) * arc * (1 + _STAIR_EXTRA_LIFT_SHARE * np.abs(self._climb))
        self.lift = short + stride * (gait.FOOT_LIFT * gait.LIFT(swing) - short) + kick + self._hump * arc
        swinging = self._push * gait.PUSH_KEPT(swing) + self._landing * gait.LANDING_TAKEN(swing)
        # A foot that steps round hangs from its ankle.
        hanging = self._pivot * gait.KICK(swing)
        self.lift += gait.PIVOT_OUTER_FOOT_LIFT * hanging
        swinging += (gait.PITCH_PER_KICK_HEIGHT * kick + gait.PIVOT_OUTER_FOOT_PITCH * hanging) * self._suppleness

        behind = dot(self._trajectory.place[:, None] - self.place[..., :2], direction_of(self.yaw))
        behind *= 1 - _RUNNING_HEEL_DELAY_SHARE * pace.running[:, None]
        below = np.maximum(self.place[:, ::-1, 2] - self.place[..., 2], 0.0)
        behind += _BEHIND_PER_DEPTH * below * smoothstep(behind / 0.1 + 0.5)
        rolled = gait.HEEL_RISE(behind) * self._suppleness
        rolled += self._landing * (1 - smoothstep(self._down_for / _FLATTENING_TIME))
        rolled = clamp(
            rolled,
            self.pitch - _FASTEST_ROLL_DEGREES_PER_TIME * self._step,
            self.pitch + _FASTEST_ROLL_DEGREES_PER_TIME * self._step,
        )
        self.pitch = np.where(self.planted, rolled, swinging)

    def _detour(self, share: Floats) -> Floats:
        """(A, 2, 2) What keeps a swinging foot from cutting through the other, or through what it has to dodge."""
        right = direction_of(self._trajectory.heading - np.pi / 2)[:, None]
        apart = np.diff(self.place[..., :2], axis=1)
        lacking = clamp(2.2 * NARROWEST * self._build.girth[:, None] - dot(apart, right), 0.0, _WIDEST_DETOUR)
        passing = smoothstep(1.7 - length(apart) / BESIDE)
        detour = right * (SIDES * lacking * passing)[..., None]
        if np.count_nonzero(self._dodge):
            away = unit(self._dodge)
            detour += self._dodge - away * np.minimum(dot(detour, away), 0.0)[..., None]
        return detour * _bow(share)[..., None]

    def _clear_the_way(self, which: Which, over: Floats, surfaces: Surfaces) -> None:
        """Take heel and toe over whatever the body crosses too, and round or under anything else."""
        rows, start, start_yaw = which[0], self._from[which][:, None], self._from_yaw[which][:, None]
        share, risen = _progress(_CHECKED_AT, self._climb[which][:, None])
        place = start + (self.to[which][:, None] - start) * np.dstack([share, share, risen])
        yaw = start_yaw + (self.to_yaw[which][:, None] - start_yaw) * share
        along = (self.sole[rows] + _SWING_ROOM * SIDES) @ _CHECKED_ALONG_SOLE
        ends = direction_of(yaw)[:, :, None] * along[:, None, :, None]
        points = (place[:, :, None, :2] + ends).reshape(len(rows), -1, 2)
        level, scale = place[..., 2].mean(axis=1), self._build.scale[rows]
        ground, slope = ground_at(surfaces, points, level, scale)
        ground -= dot(slope, ends.reshape(points.shape))
        beside = ground > np.maximum(start[..., 2], self.to[which][:, 2:]) + ANOTHER_TREAD
        if beside.any():
            beside &= ~(
                ground_at(surfaces, self._on_track(which, over, points), level, scale)[0] > ground - ANOTHER_TREAD
            )
            ground[beside] = np.nan
            self._dodge[which] = _dodge_needed(surfaces, place, ends, share, beside.reshape(ends.shape[:-1]), scale)
        above = ground.reshape(ends.shape[:-1]) - place[..., 2:]
        needed = np.where(above > _SWING_ROOM, above + _SWING_ROOM, 0.0).max(axis=-1) / gait.STEP_LIFT(_CHECKED_AT)
        self._hump[which] = np.minimum(needed.max(axis=1), _HIGHEST_HUMP)

    def _on_track(self, which: Which, over: Floats, points: Floats) -> Floats:
        """The nearest to `points` (n, K, 2) on the body's way from over each old print to over the new one."""
        place = self._trajectory.place[which[0]]
        way = unit(over - place) * (length(over - place) > 2 * EDGE_MARGIN)[:, None]
        first = np.minimum(dot(self._from[which][:, :2] - place, way) + EDGE_MARGIN, 0.0)
        # A print that was shifted ahead of the body, to clear a sill, has that sill behind its heel.
        heel = dot(self.to[which][:, :2] - place, way) + self.sole[which[0], 0]
        last = (
            np.maximum(length(over - place), np.minimum(heel, self._trajectory.way_left(which[0], way))) - EDGE_MARGIN
        )
        along = clamp(dot(points - place[:, None], way[:, None]), first[:, None], last[:, None])
        return place[:, None] + way[:, None] * along[..., None]


def _dodge_needed(surfaces: Surfaces, place: Floats, ends: Floats, share: Floats, near: Bools, scale: Floats) -> Floats:
    """(n, 2) How far a swing through `place` (n, K, 3) must bow, for those `ends` (n, K, 3, 2) that are `near`."""
    rows, stage, _ = near.nonzero()
    ankle = place[rows, stage] + ANOTHER_TREAD * UP
    end = ankle + np.pad(ends[near], ((0, 0), (0, 1)))
    free, _ = surfaces.cast(ankle * scale[rows, None], end * scale[rows, None], footing=True)
    dodges = np.zeros(ends.shape)
    dodges[near] = ends[near] * (np.minimum(free - 1, 0.0) / np.maximum(_bow(share[rows, stage]), _LEAST_BOW))[:, None]
    dodges = dodges.reshape(len(place), -1, 2)
    return limit_length(dodges[np.arange(len(place)), length(dodges).argmax(axis=1)], _WIDEST_DETOUR)


def _bow(share: Floats) -> Floats:
    """1 halfway through a swing, and 0 at its ends."""
    return 4 * share * (1 - share)


def _progress(swing: Floats, climb: Floats) -> tuple[Floats, Floats]:
    """The shares of its way, and of its rise, that a foot has made. `climb` is from -1 down a stair to 1 up one."""
    up, down = np.maximum(climb, 0.0), np.maximum(-climb, 0.0)
    start, end = TRAVEL_FROM + _STAIR_TRAVEL_DELAY * up, TRAVEL_TO - _STAIR_TRAVEL_DELAY * down
    share = smoothstep((swing - start) / (end - start))
    early, late = smoothstep(swing / _STAIR_RISING), 1 - smoothstep((1 - swing) / _STAIR_RISING)
    return share, share + up * (early - share) + down * (late - share)
