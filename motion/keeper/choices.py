"""Choosing a save for the shot as it is read, and choosing again for as long as the body allows."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.clock import TICKS_PER_SECOND
from ...basics.geometry import clamp
from ...basics.noise import normal, uniform
from . import dive, footwork, standing
from .actions import Actions, act
from .activities import Phase
from .anticipation import Anticipation
from .controls import PELVIS, SPOT, columns
from .reading import Reading

# From first seeing the ball come to the first movement, in seconds: least and most. The delay of sight comes on top.
_DECISION_TIME = (0.02, 0.09)
# A push that is under way answers to the ball only after this long.
_REDIRECTION_TIME = 0.11
# The hands' error grows with the speed that is asked of them: metres for each metre a second past a
# comfortable speed, at which sight can still correct them. Height is judged worse than side.
_MOTOR_NOISE, _COMFORTABLE = np.array([0.036, 0.0, 0.07]), 1.6
_UPHILL = 1.7  # How much more a rise counts.
_READY_HANDS = 1.0  # Their height.

# How far to the side a ball is taken on the feet, when low and when not, and beyond which a collapse is too short.
_SCOOP_RANGE, _CATCH_RANGE, _COLLAPSE_RANGE = 0.5, 0.95, 1.45
_BLOCK_RANGE, _BLOCK_HEIGHT, _BLOCK_TIME = 1.05, 0.4, 0.34
_CATCH_LEAD = 0.5


class Choices:
    def __init__(self, actions: Actions, planar: Bools) -> None:
        self._actions, self._planar = actions, planar
        self._expected = np.zeros((len(planar), 3))  # Where the hands were, or were going, when the shot was seen.

    def respond(self, now: float, reading: Reading, anticipation: Anticipation) -> None:
        """Begin or correct a save."""
        actions, build = self._actions, self._actions.build
        expected = np.where(
            (actions.phase == Phase.PUSHING)[:, None], actions.target, columns(actions.place[:, 0], 0.0, _READY_HANDS)
        )
        self._expected[~reading.coming] = (expected * build.scale[:, None])[~reading.coming]
        if not reading.coming.any():
            return
        keys, shot = anticipation.shot_keys, np.rint(np.minimum(reading.since, now) * TICKS_PER_SECOND).astype(int)
        decision = np.interp(uniform(keys, "keeper decision", shot)[:, 0], (0, 1), _DECISION_TIME)
        read = reading.coming & (now >= reading.since + decision)
        across, _, up = (reading.point - self._expected).T
        haste = np.hypot(across, np.maximum(_UPHILL * up, -up)) / np.maximum(reading.arrival - reading.since, 0.25)
        error = _MOTOR_NOISE * np.maximum(haste - _COMFORTABLE, 0.25)[:, None] * normal(keys, "keeper aim", shot, 3)
        actions.target[read] = ((reading.point + error) / build.scale[:, None])[read]
        actions.arrival[read] = (reading.arrival / build.tempo)[read]

        diving = (actions.phase == Phase.PUSHING) | (actions.phase == Phase.FLYING)
        self._correct_dive(read & diving & (now >= reading.since + _REDIRECTION_TIME))
        upright = read & reading.threatens & (actions.phase <= Phase.STANDING)
        # The paper's keeper takes side steps toward the ball, and nothing else.
        following = upright & self._planar & (np.abs(actions.target[:, 0] - actions.place[:, 0]) > 0.2)
        actions.step(following, columns(actions.target[:, 0], 0.0), footwork.QUICK_STEP)
        if (upright := upright & ~self._planar).any():
            self._choose_save(upright, now < anticipation.rooted_until, reading.doubt / build.scale)

    def _correct_dive(self, diving: Bools) -> None:
        actions = self._actions
        pushing = (actions.phase == Phase.PUSHING) & (actions.until - actions.now > dive.LAST_CORRECTION)
        act(actions.steer, diving & pushing)
        behind = (actions.curves.value[:, PELVIS[0]] - actions.target[:, 0]) * actions.side
        act(actions.reach, diving & (behind < 0))
        act(actions.withdraw, diving & actions.reaching & (behind > 0.5))
        act(actions.leave_a_leg, diving & (behind > -0.2) & (behind < 1.2))

    def _choose_save(self, upright: Bools, rooted: Bools, doubt: Floats) -> None:
        actions, build = self._actions, self._actions.build
        due, height = actions.arrival - actions.now, actions.target[:, 2]
        distance = np.abs(actions.target[:, 0] - actions.curves.value[:, PELVIS[0]])
        # A step brings more into reach, when there is time for one.
        stepped = clamp(due - 0.25, 0.0, 0.4)
        near = distance < np.interp(height, (0.4, 1.0), (_SCOOP_RANGE, _CATCH_RANGE)) * build.reach / 1.2 + stepped
        overhead = height > standing.standing_reach(build)
        lead = np.where(
            near,
            np.where(overhead, standing.jump_lead(build, actions.target) + 0.05, _CATCH_LEAD),
            dive.lead_time(distance, height),
        )
        grounded = (actions.curves.value[:, SPOT[:, 2]].min(axis=1) < 0.01) & (actions.feet_busy - actions.now < 0.3)
        go = upright & (due <= lead)
        leaving = go & ~near & grounded & (distance > doubt) & (due > 0.05)
        blocking = leaving & (distance < _BLOCK_RANGE) & (height < _BLOCK_HEIGHT) & (due < _BLOCK_TIME)
        collapsing = leaving & ~blocking & (distance < _COLLAPSE_RANGE) & (height < 1.0)
        jumping = go & near & overhead & (actions.feet_busy - actions.now < 0.15) & (due > 0.2)
        act(actions.block, blocking)
        act(actions.collapse, collapsing)
        act(actions.dive, leaving & ~blocking & ~collapsing & ~rooted)
        act(actions.jump, jumping)
        act(actions.catch, go & near & ~jumping)
        act(actions.reach, go & (actions.phase >= Phase.PUSHING))
        early = (
            upright
            & (due > lead + np.where(near & overhead, 0.3, 0.12))
            & ((distance > np.maximum(doubt, 0.2)) | actions.walking)
            & ~rooted
        )
        actions.step(early, columns(actions.target[:, 0], actions.place[:, 1]), footwork.QUICK_STEP)
