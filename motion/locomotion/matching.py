"""Which frame of its own clips each body plays, how fast, and what that frame asks of its feet.

The trajectory stays in charge, so a body is where and when it would be without clips. A clip says when each foot
lifts and lands, and where beside the trajectory. `Footsteps` puts the print there, so no planted foot can slide.
Lengths and times are in the body's own units.
"""

import cython
import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ..clips.footfalls import RUNNING_SPEED
from ..clips.frames import PATH_TIMES
from ..clips.library import NO_FRAME, Library, Wish
from .cues import Cues

if not cython.compiled:
    from math import exp, isinf, log

    from ...basics.scalars import clamp, lag, lerp, smoothstep, square
    from ...basics.vectors import UP, Flag, Index, Vec, bool_at, float_at, int_at, put, put_vec, vec_at
    from .footsteps import Footsteps
    from .trajectory import Trajectory

_SEARCH_TIME = 0.1
_EAGER_SEARCH_TIME = 0.03
_WAITING_TIME = 0.4
_DWELLING_TIME = 0.25  # After a change of clip, in which it does not search.
_WARP_HALF_LIFE = 0.1
# The rate is the warp to this power, and the stride is the rest. A slow run keeps its cadence.
_RATE_POWER = 0.55
_SLOW_RUN_RATE_POWER = 0.15
_LEAST_WARPED_RATE = 0.8
_MOST_WARPED_RATE = 1.7
_MOST_HASTE = 1.8
_REACH_LEEWAY = 1.17  # A clip may stride further than our own gait would.
_HASTE_HALF_LIFE = 0.04
_MOST_RATE = 2.4
_AIMED_SHARE = 0.7  # Of a swing.
_STRAINING_HASTE = 1.1
_LEAST_RETIMING = 0.5
_MOST_RETIMING = 1.5
_RETIMING_HALF_LIFE = 0.06
_TAKE_TOLERANCE = 2.2  # A take stands in many ways, and feet need not step to each.


class Matching:
    """Arrays are (A,). Those of a body that plays nothing mean nothing."""

    def __init__(
        self, library: Library, trajectory: Trajectory, footsteps: Footsteps, step: Floats, keys: Ints
    ) -> None:
        self.library, self._trajectory, self._footsteps, self._step = library, trajectory, footsteps, step
        agents = len(step)
        self.frame: Ints = library.first.copy()
        self.share: Floats = np.zeros(agents)  # Of the way to the next.
        self.rate: Floats = np.ones(agents)
        self.stride: Floats = np.ones(agents)
        self.plays: Bools = np.zeros(agents, bool)  # A clip covers what it is doing. If not, the last one runs on.
        self.leads: Bools = np.zeros(agents, bool)  # That clip has the feet too, and does not merely stand.
        self.has_jumped: Bools = np.zeros(agents, bool)  # In this step.
        self.overstride: Floats = np.zeros((agents, 2))  # By which a planted foot is further behind than in the clip.
        self._idle_phase = noise.uniform(keys, "idle clip", 0)[:, 0]
        self._warp, self._haste, self._retiming = np.ones((3, agents))
        self._awaited: Bools = np.zeros((agents, 2), bool)  # Feet that have been aloft since the last change of clip.
        self._uncovered: Floats = np.zeros(agents)  # The time for which no clip has covered it.
        self._until_search: Floats = np.zeros(agents)
        self._cues = Cues.none(agents)

    def advance(self, may_play: Bools) -> Cues:
        """A step, between the trajectory's and the feet's."""
        paths = self._paths()
        for row in range(len(may_play)):
            if self._is_due_to_search(row, bool_at(may_play, row)):
                self._search(row, paths[row])
        warps = self.library.warp(self.frame, paths)
        for row in range(len(may_play)):
            step, stands = float_at(self._step, row), bool_at(self.library.frames.stands, int_at(self.frame, row))
            warp = 1.0 if stands else float_at(warps, row)
            if not bool_at(self.has_jumped, row):
                warp = lag(float_at(self._warp, row), warp, step, _WARP_HALF_LIFE)
            put(warp, self._warp, row)
            rate = self._hurried_rate(row, warp)
            rate *= self._retimed(row, rate)
            put(rate, self.rate, row)
            put(bool_at(self.plays, row) and not stands, self.leads, row)
            self.play_on(self.frame, self.share, row, rate * step)
            self._cue(row)
        return self._cues

    def play_on(self, frames: Ints, shares: Floats, row: Index, time: float) -> None:
        """Take a frame and its share on by so much of the clip's own time."""
        frame = int_at(frames, row)
        share = float_at(shares, row) + time * float_at(self.library.rows.fps, frame)
        while share >= 1:
            frame, share = int_at(self.library.rows.following, frame), share - 1
        put(frame, frames, row)
        put(share, shares, row)

    def of_foot(self, table: Floats, row: Index, foot: Index, column: Index) -> tuple[float, float]:
        """The value that plays, and its rate of change, in a table (F, 2, k)."""
        rows, frame = self.library.rows, int_at(self.frame, row)
        start, end = float_at(table, frame, foot, column), float_at(table, int_at(rows.following, frame), foot, column)
        speed = float_at(rows.fps, frame) * float_at(self.rate, row)
        return lerp(start, end, float_at(self.share, row)), (end - start) * speed

    def between(self, table: Floats) -> tuple[Floats, Floats]:
        """Likewise for everyone, (A, k), in a table (F, k) that is too wide to go through one by one."""
        rows, start = self.library.rows, table[self.frame].astype(float)
        change = table[rows.following[self.frame]] - start
        return start + change * self.share[:, None], change * (rows.fps[self.frame] * self.rate)[:, None]

    def overreach(self, row: Index, foot: Index) -> float:
        """By how much the square of a foot's distance ahead, as it lands, is more than in the clip."""
        trajectory = self._trajectory
        feet = self._footsteps.feet
        is_down = bool_at(self.library.frames.is_down, int_at(self.frame, row), foot)
        if is_down or not bool_at(self.leads, row) or feet.is_on_stairs(row, foot):
            return 0.0
        time = feet.to_land(row, foot)
        way = (vec_at(trajectory.velocity, row) + vec_at(trajectory.acceleration, row) * time / 2) * time
        ahead = trajectory.seen(row, vec_at(feet.to, row, foot) - vec_at(trajectory.place, row) - way).y
        return max(square(max(ahead, 0.0)) - square(self._own_reach(row, foot)), 0.0)

    def _is_due_to_search(self, row: Index, may_play: Flag) -> Flag:
        feet = self._footsteps.feet
        frames, frame, leads = self.library.frames, int_at(self.frame, row), bool_at(self.leads, row)
        plays: Flag = may_play and bool_at(self.plays, row)
        until_search = float_at(self._until_search, row) - float_at(self._step, row)
        # Its own gait may have begun a step under a clip that stood.
        is_astray: Flag = False
        if plays and not leads and not bool_at(frames.stands, frame):
            for foot in range(2):
                is_astray = is_astray or bool_at(frames.is_down, frame, foot) != feet.is_planted(row, foot)
        put(until_search, self._until_search, row)
        put(plays and not is_astray, self.plays, row)
        put(False, self.has_jumped, row)
        # A walk that is being hurried gives way to a run at the first step that allows it.
        is_strained = leads and float_at(self._haste, row) > _STRAINING_HASTE
        return may_play and (until_search <= 0 or is_astray or is_strained)

    def _search(self, row: Index, path: Floats) -> None:
        frames, playing = self.library.frames, int(self.frame[row]) if self.plays[row] else NO_FRAME
        # A warped stride is no reason to leave the clip, so one that leads is continued from its own feet.
        if self.leads[row] and self.plays[row]:
            place = frames.place[playing, :, :2]
        else:
            place = np.empty((2, 2))
            for foot in range(2):
                put_vec(self._foot_seen(row, foot), place, foot)
        wish = Wish(place, self._footsteps.feet.swing[row], path, self.library.rows.hands[self.frame[row]])
        best = self.library.best(row, wish, playing)
        self._uncovered[row] = (self._uncovered[row] + _EAGER_SEARCH_TIME) * (best == NO_FRAME)
        # Setting off, it takes its first step under the idle, rather than fade out and in again.
        waits = playing != NO_FRAME and frames.stands[playing] and self._uncovered[row] < _WAITING_TIME
        self.plays[row], self.has_jumped[row] = best != NO_FRAME or waits, best not in (NO_FRAME, playing)
        pause = _EAGER_SEARCH_TIME if best == NO_FRAME else _SEARCH_TIME
        self._until_search[row] = _DWELLING_TIME if self.has_jumped[row] else pause
        if self.has_jumped[row]:
            self.frame[row], self.share[row] = self.library.staggered(best, self._idle_phase[row]), 0.0

    def _hurried_rate(self, row: Index, warp: float) -> float:
        """Shares the `warp` between the rate and the stride."""
        steps = self._footsteps
        feet = steps.feet
        frames, frame, step = self.library.frames, int_at(self.frame, row), float_at(self._step, row)
        effort, leads = float_at(self.library.effort, frame), bool_at(self.leads, row)
        power = _SLOW_RUN_RATE_POWER if effort > RUNNING_SPEED and warp < 1 else _RATE_POWER
        rate, haste = clamp(exp(power * log(warp)), _LEAST_WARPED_RATE, _MOST_WARPED_RATE), 1.0
        if leads:
            rate = max(rate, float_at(steps.pace.stair_rate, row) * float_at(frames.step_time, frame))
        put(warp / rate, self.stride, row)
        for foot in range(2):
            is_borne = leads and feet.is_planted(row, foot)
            put(self._overstride(row, foot) if is_borne else 0.0, self.overstride, row, foot)
            if is_borne and effort < RUNNING_SPEED:
                # A walker hurries its clip on, if a turn or a start would leave a foot out of reach before it lifts.
                to_lift = max(float_at(frames.to_lift, frame, foot) / rate, step)
                within = steps.time_within_reach(row, foot, to_lift, to_lift, _REACH_LEEWAY)
                haste = max(haste, to_lift / max(within, to_lift / _MOST_HASTE))
        haste = lag(float_at(self._haste, row), haste, step, _HASTE_HALF_LIFE)
        put(haste, self._haste, row)
        return min(rate * haste, _MOST_RATE)

    def _overstride(self, row: Index, foot: Index) -> float:
        wanted, _ = self.of_foot(self.library.frames.place, row, foot, 1)
        # The trajectory has taken this step, and the clip not yet.
        gone = float_at(self._footsteps.pace.speed, row) * float_at(self._step, row)
        return min(wanted, 0.0) - self._foot_seen(row, foot).y - gone

    def _own_reach(self, row: Index, foot: Index) -> float:
        """How far from the body the clip lands a foot."""
        frames, frame = self.library.frames, int_at(self.frame, row)
        speed = vec_at(frames.path, frame, 0).level().length() / float_at(PATH_TIMES, 0)
        return float_at(frames.lead, frame, foot) * speed + abs(float_at(frames.target, frame, foot, 1))

    def _retimed(self, row: Index, rate: float) -> float:
        """A factor on the `rate`. A foot that is aloft at a change of clip has been aimed, and must land in time."""
        feet = self._footsteps.feet
        frames, frame, step = self.library.frames, int_at(self.frame, row), float_at(self._step, row)
        has_jumped, retiming = bool_at(self.has_jumped, row), float_at(self._retiming, row)
        next_down: Index = -1  # Of those that are awaited.
        for foot in range(2):
            is_aloft = not (feet.is_planted(row, foot) or bool_at(frames.is_down, frame, foot))
            is_awaited = is_aloft and (has_jumped or bool_at(self._awaited, row, foot))
            put(is_awaited, self._awaited, row, foot)
            if is_awaited and (next_down < 0 or feet.to_land(row, foot) < feet.to_land(row, next_down)):
                next_down = foot
        if next_down < 0:
            retiming = lag(retiming, 1.0, step, _RETIMING_HALF_LIFE)
        elif has_jumped:
            needed = float_at(frames.to_land, frame, next_down) / max(feet.to_land(row, next_down), step)
            aimed = smoothstep(float_at(feet.swing, row, next_down) / _AIMED_SHARE)
            retiming = exp(aimed * log(clamp(needed / rate, _LEAST_RETIMING, _MOST_RETIMING)))
        put(retiming, self._retiming, row)
        return retiming

    def _cue(self, row: Index) -> None:
        cues, frames, rows = self._cues, self.library.frames, self.library.rows
        frame, rate, leads = int_at(self.frame, row), float_at(self.rate, row), bool_at(self.leads, row)
        put(leads, cues.leads, row)
        put(bool_at(self.plays, row) and not leads, cues.stands, row)
        put(1.0 if isinf(float_at(rows.time_left, frame)) else _TAKE_TOLERANCE, cues.tolerance, row)
        for foot in range(2):
            is_down, due = bool_at(frames.is_down, frame, foot), float_at(frames.to_land, frame, foot)
            to_land = 0.0 if is_down else due - float_at(self.share, row) / float_at(rows.fps, frame)
            left = (1 - float_at(frames.swing, frame, foot)) / max(due, float_at(self._step, row) / _MOST_RATE)
            put(is_down, cues.is_down, row, foot)
            put(1 - to_land * left, cues.swing, row, foot)
            put(to_land / rate, cues.to_land, row, foot)
            put(float_at(frames.lead, frame, foot) / rate, cues.lead, row, foot)
            put_vec(vec_at(frames.target, frame, foot), cues.target, row, foot)
            put(_REACH_LEEWAY * self._own_reach(row, foot), cues.reach, row, foot)
            put_vec(vec_at(frames.place, frame, foot), cues.stance, row, foot)

    def _foot_seen(self, row: Index, foot: Index) -> Vec:
        """From the root."""
        trajectory = self._trajectory
        return trajectory.seen(row, vec_at(self._footsteps.feet.place, row, foot) - vec_at(trajectory.place, row))

    def _paths(self) -> Floats:
        """(A, 3, 3) As `Frames.path`."""
        trajectory = self._trajectory
        paths = np.empty((len(self._step), len(PATH_TIMES), 3))
        for row in range(len(paths)):
            for leg in range(len(PATH_TIMES)):
                place, _, heading = trajectory.expected(row, float_at(PATH_TIMES, leg))
                way = trajectory.seen(row, place - vec_at(trajectory.place, row))
                put_vec(way + UP * (heading - float_at(trajectory.heading, row)), paths, row, leg)
        return paths
