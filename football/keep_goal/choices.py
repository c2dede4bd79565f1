"""Going for the shot as it is read, after a human's delay and with a human's error."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, columns
from ...basics.clock import TICKS_PER_SECOND
from ...basics.geometry import rotate, unrotate
from ...basics.noise import normal, uniform
from ...motion.actor import Actor
from ...motion.requests.kinds import Save
from ...motion.requests.requests import (
    Intercept,
    Meet,
    Parry,
)
from .briefing import FREE_KICK, PENALTY, Cues
from .post import Post
from .reading import Reading

# From first seeing the ball come to the first movement. The delay of sight comes on top.
_DECISION_RANGE_SECONDS = (0.02, 0.09)
# It must first tell a shot from a pass.
_OPEN_PLAY_DELAY_SECONDS = 0.095
# A push that is under way answers to the ball only after this long.
_REDIRECTION_SECONDS = 0.11
# The hands' error, in metres for each m/s past a comfortable speed. Height is judged worse than side.
_MOTOR_NOISE = np.array([0.036, 0.0, 0.07])
# Up to which sight can still correct them.
_COMFORTABLE_HAND_SPEED = 1.6
# The share of that error that is left, by the seconds for which it can watch its hands and the ball together.
_UNCORRECTED_SHARES = ((0.42, 0.65), (1.0, 0.3))
_UPHILL = 1.7  # How much more a rise counts.
_READY_HANDS = 1.0  # Their height.
# A ball that is jumped for near the line and the bar is tipped. Lengths are for an adult.
_TIPPING_RANGE_METRES = 1.5
_TIPPING_UNDER_BAR_METRES = 0.1
# Out from the goal and up.
_TIP_VELOCITY = np.array([0.0, -2.2, 4.6])
_WORTH_A_DIVE_METRES = 0.6


class Choices:
    def __init__(self, body: Actor, post: Post) -> None:
        self._body, self._post = body, post
        self._expected = np.zeros(
            (len(post.heading), 3)
        )  # Where the hands were, or were going, when the shot was seen.

    def await_shot(self, who: Bools) -> None:
        body, post = self._body, self._post
        ready = post.world(columns(*post.place.T, _READY_HANDS * body.build.scale))
        self._expected[who] = np.where(body.dive.is_pushing[:, None], body.intercept.point, ready)[who]

    def judge(self, now: float, reading: Reading, cue: Cues, keys: Ints, radius: Floats) -> tuple[Bools, Intercept]:
        """Who has made up its mind about the shot, and where it means to meet it."""
        body, post, keys = self._body, self._post, cue.keys_for(keys)
        shot = np.rint(np.minimum(reading.since, now) * TICKS_PER_SECOND).astype(int)
        decision = np.interp(uniform(keys, "keeper decision", shot)[:, 0], (0, 1), _DECISION_RANGE_SECONDS)
        decision += _OPEN_PLAY_DELAY_SECONDS * ((cue.restart != PENALTY) & (cue.restart != FREE_KICK))
        decision = np.maximum(decision + cue.timing * (cue.guess == "none"), 0.0)
        read = now >= reading.since + decision
        across, _, up = unrotate(post.facing, reading.point - self._expected).T
        post.clear_the_post(read & ~body.is_off_its_feet & (np.abs(across) > _WORTH_A_DIVE_METRES), np.sign(across))
        time = np.maximum(reading.arrival - reading.since, 0.25)
        haste = np.hypot(across, np.maximum(_UPHILL * up, -up)) / time
        error = (
            _MOTOR_NOISE
            * np.maximum(haste - _COMFORTABLE_HAND_SPEED, 0.25)[:, None]
            * np.interp(time, *_UNCORRECTED_SHARES)[:, None]
            * normal(keys, "keeper aim", shot, 3)
        )
        point = reading.point + rotate(post.facing, error)
        return read, post.intercept(point, reading.arrival, radius, reading.doubt)

    def save(self, now: float, who: Bools, intercept: Intercept, seen_at: Floats, rooted: Bools) -> None:
        """Begin or correct it."""
        body, post, scale = self._body, self._post, self._body.build.scale
        body.ask(who, Meet(intercept, is_rooted=rooted, corrects_dive=now >= seen_at + _REDIRECTION_SECONDS))
        _, out, height = post.in_goal_frame(intercept.point).T
        tipping = who & (body.save == Save.JUMP) & (out < _TIPPING_RANGE_METRES * scale)
        tipping &= height > post.goals.height - _TIPPING_UNDER_BAR_METRES * scale
        body.ask(tipping, Parry(rotate(post.goals.facing, _TIP_VELOCITY) * body.build.tempo[:, None]))
