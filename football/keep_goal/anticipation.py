"""As a kick comes: the hop, and the human keeper's early guess at the side."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, columns
from ...basics.clock import DECISION
from ...basics.geometry import length
from ...basics.noise import normal, uniform
from ...behaviours.keeper_settings import GUESS_RANGE, KeeperSettings
from ...motion.actor import Actor
from ...motion.requests.kinds import Movement
from ...motion.requests.requests import (
    DiveFor,
    Hop,
)
from .briefing import PENALTY, Cues
from .play import Play
from .post import Post

# Professionals facing a penalty: the shares that go early to a side and that stand their ground. The rest wait.
_GUESSES = np.array(["left", "right", "centre", "none"])
_GUESS_SHARES = np.cumsum([0.375, 0.375, 0.135])
# No keeper guesses by itself that is further than this from the middle of its goal.
_IN_POSITION_METRES = 0.7
# A guess is acted on this long before the kick.
_GUESS_LEAD_SECONDS = 0.17
_GUESS_JITTER_SECONDS = 0.035
# A guess goes for a ball this share of the goal's width to the side and of its height up, this long after the kick.
_GUESSED_BALL = (0.365, 0.21, 0.5)
# One who waits lands from the hop this long after the kick.
_HOP_LANDS_SECONDS = 0.08
# A hop that is more overdue is left out.
_LATEST_HOP_SECONDS = 0.1
# A keeper acts once on kicks that are nearer together.
_SAME_KICK_SECONDS = 1.0


class Anticipation:
    def __init__(self, body: Actor, post: Post, settings: KeeperSettings, keys: Ints) -> None:
        self._body, self._post, self._settings, self._keys = body, post, settings, keys
        self._hopped_at, self._acted_at = np.full((2, len(keys)), -np.inf)
        self.rooted_until = np.full(len(keys), -np.inf)  # Until when it has resolved not to dive.

    def prepare(self, now: float, kick_at: Floats, play: Play, cue: Cues) -> None:
        """Hop before the kick that it expects at `kick_at` (A,), and act on its guess."""
        body, tempo, keys = self._body, self._body.build.tempo, cue.keys_for(self._keys)
        drawn = _GUESSES[np.digitize(uniform(keys, "keeper guess", 0)[:, 0], _GUESS_SHARES)]
        central = np.abs(self._post.position[:, 0]) < _IN_POSITION_METRES * body.build.scale
        gambles = (play.restart == PENALTY) & (length(play.position) < GUESS_RANGE) & central
        guess = self._guess(cue, np.where(gambles, drawn, "none"))
        jitter = _GUESS_JITTER_SECONDS * np.clip(normal(keys, "keeper timing", 0)[:, 0], -2.0, 2.0)
        early = _GUESS_LEAD_SECONDS * tempo + jitter - self._settings.guess_timing - cue.timing
        moment = kick_at + np.where((guess == "left") | (guess == "right"), -early, _HOP_LANDS_SECONDS)
        to_hop = moment - body.hop_seconds - now
        hopping = (
            self._is_able()
            & (now > self._hopped_at + _SAME_KICK_SECONDS)
            & (to_hop <= 0)
            & (to_hop > -_LATEST_HOP_SECONDS)
        )
        hopping &= body.has_both_feet_down
        body.ask(hopping, Hop())
        self._hopped_at[hopping] = now
        self._act(now, now >= kick_at - early, guess, kick_at)

    def catch_up(self, now: float, seen_at: Floats, cue: Cues) -> None:
        """A guess that the animator has asked for is made late, at a shot that came without warning."""
        late = now - seen_at - np.maximum(cue.timing, 0.0)
        self._act(now, (late >= 0) & (late < DECISION), self._guess(cue, "none"), np.full(len(late), now))

    def _guess(self, cue: Cues, own: Floats | str) -> Floats:
        told = np.where(cue.guess == "auto", self._settings.guess, cue.guess)
        return np.where(self._settings.keeper == "human", np.where(told == "auto", own, told), "none")

    def _is_able(self) -> Bools:
        return self._body.is_free_for(Movement.HOP) & ~self._body.has_hold & self._post.is_faced

    def _act(self, now: float, due: Bools, guess: Floats, kick_at: Floats) -> None:
        body, post, (across, height, flight) = self._body, self._post, _GUESSED_BALL
        due = due & (now > self._acted_at + _SAME_KICK_SECONDS)
        self._acted_at[due] = now
        rooted, side = due & (guess == "centre"), (guess == "right").astype(float) - (guess == "left")
        self.rooted_until[rooted] = kick_at[rooted] + flight
        if (diving := due & (side != 0) & self._is_able()).any():
            post.clear_the_post(diving, side)
            guessed = post.world(columns(side * across * post.goals.width, 0.0, height * post.goals.height))
            body.ask(diving, DiveFor(post.intercept(guessed, kick_at + flight, body.aim_radius, 0 * side)))
