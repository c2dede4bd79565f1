"""Choosing what to do about a shot, and what to do before and after one."""

from collections.abc import Callable

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import length
from ...basics.noise import normal, uniform
from . import dive, footwork, standing
from .actions import Actions, Phase
from .controls import PELVIS, SPOT, columns
from .reading import Reading
from .settings import KeeperSettings
from .stance import HALF_STANCE

# From first seeing the ball come to the first movement, in seconds. The delay of sight comes on top.
_DECISION_TIME = 0.06
# The hands' error, as a share of the way that they go (signal-dependent noise; Harris & Wolpert 1998).
_MOTOR_NOISE = 0.03

# Professionals facing a penalty: the shares that go early to a side and that stand their ground. The rest wait.
_GUESSES = np.array(["left", "right", "centre", "none"])
_GUESS_SHARES = np.cumsum([0.38, 0.38, 0.10])
# From further than this many metres there is time to wait for the ball.
_GUESS_RANGE = 13.5
# A guess is acted on this long before the kick, give or take.
_GUESS_LEAD, _GUESS_JITTER = 0.2, 0.05
# A guess goes for a ball this far to the side and this high, which comes this long after the kick.
_GUESSED_BALL = (2.6, 0.7, 0.52)
# One who waits lands from the hop this long after the kick.
_HOP_LANDS = 0.08

# How far to the side a ball is taken on the feet, when low and when not, and beyond which a collapse is too short.
_SCOOP_RANGE, _CATCH_RANGE, _COLLAPSE_RANGE = 0.5, 0.95, 1.45
_BLOCK_RANGE, _BLOCK_HEIGHT, _BLOCK_TIME = 1.05, 0.4, 0.34
_CATCH_LEAD = 0.5
_HOME = 0.06


def act(action: Callable[[Ints], None], who: Bools) -> None:
    if who.any():
        action(np.flatnonzero(who))


class Choices:
    def __init__(self, actions: Actions, settings: KeeperSettings, keys: Ints, cues: Floats) -> None:
        self._actions, self._settings, self._keys = actions, settings, keys
        self._paper = settings.keeper == "paper"
        self._cues = np.sort(np.concatenate([cues, np.full((len(keys), 1), np.inf)], axis=1), axis=1)
        self._shot = np.zeros(len(keys), int)
        self._hopped = np.zeros(len(keys), bool)
        self._rooted_until = np.full(len(keys), -np.inf)
        self._prepare()

    def _prepare(self) -> None:
        """Draw each keeper's guess, timing and error for its next shot."""
        settings, keys = self._settings, self._keys
        self.cue = self._cues[np.arange(len(keys)), self._shot]
        drawn = _GUESSES[np.digitize(uniform(keys, "keeper guess", self._shot)[:, 0], _GUESS_SHARES)]
        self._guess = np.where(
            settings.keeper == "human", np.where(settings.guess == "auto", drawn, settings.guess), "none"
        )
        self._guessed_side = (self._guess == "right").astype(float) - (self._guess == "left")
        jitter = _GUESS_JITTER * np.clip(normal(keys, "keeper timing", self._shot)[:, 0], -2.0, 2.0)
        self._early = _GUESS_LEAD * self._actions.build.tempo + jitter - settings.guess_timing

    def anticipate(self, now: float, ball_distance: Floats) -> None:
        """Hop before each kick, and act on the guess. `ball_distance` (A,) is as believed, or infinite."""
        if (self.cue - now > 2.0).all():
            return
        actions, tempo = self._actions, self._actions.build.tempo
        guessing = (self._settings.guess != "auto") | (ball_distance < _GUESS_RANGE)
        going = guessing & (self._guessed_side != 0)
        moment = self.cue + np.where(going, -self._early, _HOP_LANDS)
        able = (actions.phase == Phase.FREE) & ~actions.holding & ~self._paper
        to_hop = moment - footwork.HOP_TIME * tempo - now
        hopping = able & ~self._hopped & (to_hop <= 0) & (to_hop > -0.1) & (actions.feet_busy <= actions.now)
        act(actions.hop, hopping)
        self._hopped |= hopping
        due = now >= moment
        if not due.any():
            return
        diving = due & going & able
        across, height, flight = _GUESSED_BALL
        guessed = columns(self._guessed_side * across + actions.place[:, 0], 0.0, height)
        actions.target[diving] = guessed[diving]
        actions.arrival[diving] = ((self.cue + flight) / tempo)[diving]
        act(actions.dive, diving)
        rooted = due & guessing & (self._guess == "centre")
        self._rooted_until[rooted] = self.cue[rooted] + flight
        self._shot += due
        self._hopped &= ~due
        self._prepare()

    def respond(self, now: float, reading: Reading) -> None:
        """Begin or correct a save."""
        actions, build = self._actions, self._actions.build
        read = reading.coming & (now >= reading.since + _DECISION_TIME) & ~self._paper
        if not read.any():
            return
        way = reading.point - columns(actions.place[:, 0], 0.0, 1.0) * build.scale[:, None]
        error = _MOTOR_NOISE * length(way)[:, None] * normal(self._keys, "keeper aim", self._shot, 3) * [1.0, 0.0, 1.0]
        actions.target[read] = ((reading.point + error) / build.scale[:, None])[read]
        actions.arrival[read] = (reading.arrival / build.tempo)[read]

        diving = read & ((actions.phase == Phase.PUSHING) | (actions.phase == Phase.FLYING))
        act(
            actions.steer,
            diving & (actions.phase == Phase.PUSHING) & (actions.until - actions.now > dive.LAST_CORRECTION),
        )
        behind = (actions.curves.value[:, PELVIS[0]] - actions.target[:, 0]) * actions.side
        act(actions.reach, diving & (behind < 0))
        act(actions.withdraw, diving & actions.reaching & (behind > 0.5))
        upright = read & reading.threatens & (actions.phase <= Phase.STANDING)
        if upright.any():
            self._choose_save(upright, now < self._rooted_until, reading.spread / build.scale)

    def _choose_save(self, upright: Bools, rooted: Bools, doubt: Floats) -> None:
        actions, build = self._actions, self._actions.build
        due, height = actions.arrival - actions.now, actions.target[:, 2]
        distance = np.abs(actions.target[:, 0] - actions.curves.value[:, PELVIS[0]])
        # A step brings more into reach, when there is time for one.
        stepped = np.clip(due - 0.25, 0.0, 0.4)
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
        jumping = go & near & overhead & (actions.feet_busy <= actions.now) & (due > 0.2)
        act(actions.block, blocking)
        act(actions.collapse, collapsing)
        act(actions.dive, leaving & ~blocking & ~collapsing & ~rooted)
        act(actions.jump, jumping)
        act(actions.catch, go & near & ~jumping)
        act(actions.reach, go & (actions.phase >= Phase.PUSHING))
        early = upright & (due > lead + 0.12) & (distance > np.maximum(doubt, 0.2)) & ~rooted
        self._step(early, columns(actions.target[:, 0], actions.place[:, 1]), footwork.QUICK_STEP)

    def follow(self, reading: Reading) -> None:
        """The paper's keeper: side steps toward the ball, and nothing else."""
        actions = self._actions
        going = self._paper & reading.threatens
        actions.target[going] = (reading.point / actions.build.scale[:, None])[going]
        actions.arrival[going] = (reading.arrival / actions.build.tempo)[going]
        off = np.abs(actions.target[:, 0] - actions.place[:, 0]) > 0.2
        self._step(going & off, columns(actions.target[:, 0], 0.0), footwork.QUICK_STEP)

    def go_home(self, now: float, idle: Bools) -> None:
        """Step back to its place and its stance, but be set in time for the next kick."""
        actions = self._actions
        feet = actions.curves.value[:, SPOT[:, :2]]
        astray = (length(actions.place) > _HOME) | (length(feet[:, 1] - feet[:, 0] - [2 * HALF_STANCE, 0.0]) > _HOME)
        time_left = (self.cue - now) / actions.build.tempo
        pace = np.where(
            (time_left < 4.0) & (length(actions.place) > 0.5), footwork.QUICK_STEP + 0.04, footwork.EASY_STEP
        )
        self._step(idle & astray & (time_left > pace + 0.3), np.zeros((len(idle), 2)), pace)

    def _step(self, who: Bools, toward: Floats, duration: Floats | float) -> None:
        actions = self._actions
        rows = np.flatnonzero(who & (actions.phase == Phase.FREE) & (actions.feet_busy <= actions.now))
        if rows.size:
            actions.step(rows, toward[rows], np.broadcast_to(duration, who.shape)[rows])
