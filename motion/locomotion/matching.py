"""Which frame of its own clips each body plays, how fast, and what that frame asks of its feet.

The trajectory stays in charge, so a body is where and when it would be without clips. A clip says when each foot
lifts and lands, and where beside the trajectory. `Footsteps` puts the print there, so no planted foot can slide.
Lengths and times are in the body's own units.
"""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import clamp, direction_of, dot, length, smoothstep, turned_by
from ...basics.springs import lag
from ..clips.footfalls import RUNNING_SPEED
from ..clips.frames import PATH_TIMES
from ..clips.library import NO_FRAME, Library, Wish
from .cues import Cues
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
_RATE_RANGE = (0.8, 1.7)
_MOST_HASTE = 1.8
_REACH_LEEWAY = 1.17  # A clip may stride further than our own gait would.
_HASTE_HALF_LIFE = 0.04
_MOST_RATE = 2.4
_AIMED_SHARE = 0.7  # Of a swing.
_STRAINING_HASTE = 1.1
_RETIMING_RANGE = (0.5, 1.5)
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

    def advance(self, may_play: Bools) -> Cues:
        """A step, between the trajectory's and the feet's."""
        library, frames, feet = self.library, self.library.frames, self._footsteps.feet
        everyone = np.arange(len(may_play))
        path = self._path(everyone)
        self.plays &= may_play
        self.has_jumped[:] = False
        self._until_search -= self._step
        # Its own gait may have begun a step under a clip that stood.
        is_astray = ~self.leads & ~frames.stands[self.frame] & (frames.is_down[self.frame] != feet.planted).any(axis=1)
        is_due = (self._until_search <= 0) | (is_astray & self.plays)
        # A walk that is being hurried gives way to a run at the first step that allows it.
        is_due |= self.leads & (self._haste > _STRAINING_HASTE)
        self.plays &= ~is_astray
        for row in np.flatnonzero(may_play & is_due).tolist():
            self._search(row, path[row])
        warp = np.where(frames.stands[self.frame], 1.0, library.warp(self.frame, path))
        self._warp = np.where(self.has_jumped, warp, lag(self._warp, warp, self._step, half_life=_WARP_HALF_LIFE))
        self._set_rate()
        self.leads = self.plays & ~frames.stands[self.frame]
        self.frame, self.share = self.later(self.frame, self.share, self.rate * self._step)
        return self._cues()

    def later(self, frame: Ints, share: Floats, time: Floats) -> tuple[Ints, Floats]:
        """The frames and shares so much of the clips' own time on."""
        rows = self.library.rows
        share = share + time * rows.fps[frame]
        while (is_over := share >= 1).any():
            frame, share = np.where(is_over, rows.following[frame], frame), share - is_over
        return frame, share

    def between(self, table: Floats, frame: Ints, share: Floats) -> Floats:
        """Of a table that has a row for each frame."""
        start = table[frame].astype(float)
        return start + (table[self.library.rows.following[frame]] - start) * share.reshape(-1, *[1] * (table.ndim - 1))

    def _search(self, row: int, path: Floats) -> None:
        frames, playing = self.library.frames, int(self.frame[row]) if self.plays[row] else NO_FRAME
        # A warped stride is no reason to leave the clip, so one that leads is continued from its own feet.
        place = frames.place[playing, :, :2] if self.leads[row] and self.plays[row] else self._feet_seen()[row]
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

    def _set_rate(self) -> None:
        frames, pace = self.library.frames, self._footsteps.pace
        running = (self.library.effort[self.frame] > RUNNING_SPEED) & (self._warp < 1)
        rate = clamp(self._warp ** (_RATE_POWER + running * (_SLOW_RUN_RATE_POWER - _RATE_POWER)), *_RATE_RANGE)
        rate = np.maximum(rate, pace.stair_rate * frames.step_time[self.frame] * self.leads)
        self.stride = self._warp / rate
        is_borne = self._footsteps.feet.planted & self.leads[:, None]
        wanted = self.between(frames.place, self.frame, self.share)[..., 1]
        # The trajectory has taken this step, and the clip not yet.
        self.overstride = np.minimum(wanted, 0.0) - self._feet_seen()[..., 1] - (pace.speed * self._step)[:, None]
        self.overstride *= is_borne
        # A walker hurries its clip on, if a turn or a start would leave a foot out of reach before the clip lifts it.
        to_lift = np.maximum(frames.to_lift[self.frame] / rate[:, None], self._step[:, None])
        within = np.maximum(self._footsteps.time_within_reach(to_lift, to_lift, _REACH_LEEWAY), to_lift / _MOST_HASTE)
        haste = (to_lift / within * is_borne).max(axis=1) * (self.library.effort[self.frame] < RUNNING_SPEED)
        self._haste = lag(self._haste, np.maximum(haste, 1.0), self._step, half_life=_HASTE_HALF_LIFE)
        self.rate = np.minimum(rate * self._haste, _MOST_RATE)
        self._keep_landing_time()

    @property
    def overreach(self) -> Floats:
        """(A, 2) By how much the square of each foot's distance ahead, as it lands, is more than in the clip."""
        frames, feet, trajectory = self.library.frames, self._footsteps.feet, self._trajectory
        time = feet.to_land[..., None]
        way = (trajectory.velocity[:, None] + trajectory.acceleration[:, None] * time / 2) * time
        ahead = dot(feet.to[..., :2] - trajectory.place[:, None] - way, direction_of(trajectory.heading)[:, None])
        excess = np.square(np.maximum(ahead, 0.0)) - np.square(self._own_reach)
        return np.maximum(excess, 0.0) * (self.leads[:, None] & ~frames.is_down[self.frame] & ~feet.on_stairs)

    @property
    def _own_reach(self) -> Floats:
        """(A, 2) How far from the body the clip lands each foot."""
        frames, frame = self.library.frames, self.frame
        speed = length(frames.path[frame, 0, :2]) / PATH_TIMES[0]
        return frames.lead[frame] * speed[:, None] + np.abs(frames.target[frame, :, 1])

    def _keep_landing_time(self) -> None:
        """A foot that is aloft at a change of clip has been aimed, so it must land when it was going to."""
        feet, frames = self._footsteps.feet, self.library.frames
        is_aloft = ~feet.planted & ~frames.is_down[self.frame]
        next_down = np.arange(len(is_aloft)), np.where(is_aloft, feet.to_land, np.inf).argmin(axis=1)
        rate = frames.to_land[self.frame][next_down] / np.maximum(feet.to_land[next_down], self._step)
        is_aimed = smoothstep(feet.swing[next_down] / _AIMED_SHARE)
        is_retimed = self.has_jumped & is_aloft.any(axis=1)
        self._awaited = np.where(self.has_jumped[:, None], is_aloft, self._awaited & is_aloft)
        eased = lag(self._retiming, 1 + 0 * rate, self._step, half_life=_RETIMING_HALF_LIFE)
        self._retiming = np.where(self._awaited.any(axis=1), self._retiming, eased)
        self._retiming[is_retimed] = (clamp(rate / self.rate, *_RETIMING_RANGE) ** is_aimed)[is_retimed]
        self.rate *= self._retiming

    def _cues(self) -> Cues:
        frames, rows, frame, rate = self.library.frames, self.library.rows, self.frame, self.rate[:, None]
        is_down = frames.is_down[frame]
        to_land = (frames.to_land[frame] - (self.share / rows.fps[frame])[:, None]) * ~is_down
        left = (1 - frames.swing[frame]) / np.maximum(frames.to_land[frame], self._step[:, None] / _MOST_RATE)
        return Cues(
            leads=self.leads,
            is_down=is_down,
            swing=1 - to_land * left,
            to_land=to_land / rate,
            lead=frames.lead[frame] / rate,
            target=frames.target[frame],
            reach=_REACH_LEEWAY * self._own_reach,
            stands=self.plays & ~self.leads,
            stance=frames.place[frame],
            tolerance=np.where(np.isinf(rows.time_left[frame]), 1.0, _TAKE_TOLERANCE),
        )

    def _feet_seen(self) -> Floats:
        """(A, 2, 2) From the root."""
        trajectory = self._trajectory
        return turned_by(self._footsteps.feet.place[..., :2] - trajectory.place[:, None], -trajectory.heading[:, None])

    def _path(self, rows: Ints) -> Floats:
        """(n, 3, 3) As `Frames.path`."""
        trajectory, each = self._trajectory, rows.repeat(len(PATH_TIMES))
        place, _, heading = trajectory.ahead(each, np.tile(PATH_TIMES, len(rows)))
        way = turned_by(place - trajectory.place[each], -trajectory.heading[each])
        return np.column_stack([way, heading - trajectory.heading[each]]).reshape(len(rows), -1, 3)
