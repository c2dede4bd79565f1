"""Before the kick: the hop, and the human keeper's early guess at the side."""

from dataclasses import astuple

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import TICKS_PER_SECOND
from ...basics.noise import combine, normal, uniform
from ...motion.body.control_rig import act
from ...motion.body.controls import columns
from ...motion.body.parts import WHOLE_BODY
from ...motion.body.scheduler import Skill
from ...motion.briefing import CUE_LEAD, Cues
from ...motion.controller import Controller
from ...motion.skills.jump import HOP_TIME
from .post import Post
from .settings import KeeperSettings

# Professionals facing a penalty: the shares that go early to a side and that stand their ground. The rest wait.
_GUESSES = np.array(["left", "right", "centre", "none"])
_GUESS_SHARES = np.cumsum([0.375, 0.375, 0.135])
# From further than this many metres there is time to wait for the ball.
_GUESS_RANGE = 13.5
# Nor does a keeper guess that is further than this from its place.
_IN_POSITION = 0.7
# A guess is acted on this long before the kick, give or take.
_GUESS_LEAD, _GUESS_JITTER = 0.13, 0.035
# A guess goes for a ball this share of the goal's width to the side and of its height up, this long after the kick.
_GUESSED_BALL = (0.365, 0.21, 0.5)
# One who waits lands from the hop this long after the kick.
_HOP_LANDS = 0.08
# A hop that would start later than this is left out.
_TOO_LATE = 0.1


class Anticipation:
    def __init__(
        self, body: Controller, post: Post, settings: KeeperSettings, keys: Ints, cues: Cues, mouth: Floats
    ) -> None:
        """`mouth` (A, 2) is the width and height of the goal, in metres."""
        self._body, self._post, self._settings, self._keys = body, post, settings, keys
        self._mouth = mouth
        self.shot_keys = keys.copy()  # Address the noise of the shot in hand.
        self._shot = np.zeros(len(keys), int)
        self._hopped = np.zeros(len(keys), bool)
        self.last_cue = np.full(len(keys), -np.inf)
        self.rooted_until = np.full(len(keys), -np.inf)  # Until when it has resolved not to dive.
        self.expect(cues)

    def expect(self, cues: Cues) -> None:
        never = Cues.at(np.full((len(self._keys), 1), np.inf))
        self.cues, self._cues = cues, Cues(*map(np.hstack, zip(astuple(cues), astuple(never), strict=True)))
        self._prepare()

    def _prepare(self) -> None:
        """Draw each keeper's guess and timing for its next shot."""
        settings, cues, cue = self._settings, self._cues, (np.arange(len(self._shot)), self._shot)
        self.cue = cues.time[cue]
        tick = np.rint(np.nan_to_num(self.cue, posinf=0.0).clip(0.0) * TICKS_PER_SECOND).astype(int)
        self._next_keys = keys = combine(combine(self._keys, tick), cues.seed[cue])
        told = np.where(cues.guess[cue] == "auto", settings.guess, cues.guess[cue])
        drawn = _GUESSES[np.digitize(uniform(keys, "keeper guess", 0)[:, 0], _GUESS_SHARES)]
        self._told = told != "auto"
        self._guess = np.where(settings.keeper == "human", np.where(self._told, told, drawn), "none")
        self._guessed_side = (self._guess == "right").astype(float) - (self._guess == "left")
        jitter = _GUESS_JITTER * np.clip(normal(keys, "keeper timing", 0)[:, 0], -2.0, 2.0)
        self._early = _GUESS_LEAD * self._body.build.tempo + jitter - settings.guess_timing - cues.timing[cue]

    def step(self, now: float, ball_distance: Floats) -> None:
        """Hop before each kick, and act on the guess. `ball_distance` (A,) is as believed, or infinite."""
        if (self.cue - now > CUE_LEAD).all():
            return
        body, post, tempo = self._body, self._post, self._body.build.tempo
        guessing = self._told | (
            (ball_distance < _GUESS_RANGE) & (np.abs(post.place[:, 0]) < _IN_POSITION * body.build.scale)
        )
        going = guessing & (self._guessed_side != 0)
        moment = self.cue + np.where(going, -self._early, _HOP_LANDS)
        able = body.rig.scheduler.available(Skill.HOP, WHOLE_BODY) & ~body.rig.has_hold & post.faces_pitch
        able &= self._settings.keeper != "paper"
        to_hop = moment - HOP_TIME * tempo - now
        hopping = (
            able
            & ~self._hopped
            & (to_hop <= 0)
            & (to_hop > -_TOO_LATE)
            & body.locomotion.footsteps.feet.planted.all(axis=1)
        )
        act(body.hop, hopping)
        self._hopped |= hopping
        due = now >= moment
        if not due.any():
            return
        diving = due & going & able
        across, height, flight = _GUESSED_BALL
        guessed = columns(self._guessed_side * across * self._mouth[:, 0], 0.0, height * self._mouth[:, 1])
        if diving.any():
            body.interceptor.aim(
                now, diving, post.meeting(guessed, self.cue + flight, body.reach.aim.radius, 0 * tempo)
            )
            body.interceptor.dive(np.flatnonzero(diving))
        rooted = due & guessing & (self._guess == "centre")
        self.rooted_until[rooted] = self.cue[rooted] + flight
        self.last_cue[due] = self.cue[due]
        self.shot_keys[due] = self._next_keys[due]
        self._shot += due
        self._hopped &= ~due
        self._prepare()
