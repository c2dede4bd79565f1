"""Going for the shot as it is read, after a human's delay and with a human's error."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICKS_PER_SECOND
from ...basics.geometry import rotate, unrotate
from ...basics.noise import normal, uniform
from ...motion.body.controls import columns
from ...motion.controller import Controller
from ...motion.moves.interceptor import Save
from .post import Post
from .reading import Reading

# From first seeing the ball come to the first movement, in seconds: least and most. The delay of sight comes on top.
_DECISION_TIME = (0.02, 0.09)
# In open play it takes this much longer, since it must first tell a shot from a pass.
_TELLING_TIME = 0.045
# A push that is under way answers to the ball only after this long.
_REDIRECTION_TIME = 0.11
# The hands' error grows with the speed that is asked of them: metres for each metre a second past a
# comfortable speed, at which sight can still correct them. Height is judged worse than side.
_MOTOR_NOISE, _COMFORTABLE = np.array([0.036, 0.0, 0.07]), 1.6
_UPHILL = 1.7  # How much more a rise counts.
_READY_HANDS = 1.0  # Their height.
_PLANAR_STEP = 0.2
# For an adult: a ball that is jumped for within this distance of the line, and no further under the bar, is tipped.
_TIPPING_RANGE, _UNDER_THE_BAR = 1.5, 0.1
# The velocity that a tip gives it, out from the goal and up.
_TIP = np.array([0.0, -2.2, 4.6])
_WORTH_A_DIVE = 0.6


class Choices:
    def __init__(self, body: Controller, post: Post, planar: Bools) -> None:
        self._body, self._post, self._planar = body, post, planar
        self._expected = np.zeros((len(planar), 3))  # Where the hands were, or were going, when the shot was seen.

    def await_shot(self, who: Bools) -> None:
        body, post = self._body, self._post
        ready = post.world(columns(*post.place.T, _READY_HANDS * body.build.scale))
        self._expected[who] = np.where(body.diving.pushing[:, None], body.interceptor.intercept.point, ready)[who]

    def respond(
        self, now: float, reading: Reading, keys: Ints, rooted: Bools, in_open_play: Bools, radius: Floats
    ) -> None:
        """Begin or correct a save. `keys` (A,) address the noise of this shot."""
        body, post, interceptor = self._body, self._post, self._body.interceptor
        shot = np.rint(np.minimum(reading.since, now) * TICKS_PER_SECOND).astype(int)
        decision = np.interp(uniform(keys, "keeper decision", shot)[:, 0], (0, 1), _DECISION_TIME)
        decision += _TELLING_TIME * in_open_play
        read = now >= reading.since + decision
        across, _, up = unrotate(post.facing, reading.point - self._expected).T
        post.clear_the_post(read & ~body.rig.legs_keyed & (np.abs(across) > _WORTH_A_DIVE), np.sign(across))
        haste = np.hypot(across, np.maximum(_UPHILL * up, -up)) / np.maximum(reading.arrival - reading.since, 0.25)
        error = _MOTOR_NOISE * np.maximum(haste - _COMFORTABLE, 0.25)[:, None] * normal(keys, "keeper aim", shot, 3)
        point = reading.point + rotate(post.facing, error)
        interceptor.aim(now, read, post.meeting(point, reading.arrival, radius, reading.doubt))

        body.diving.correct(read & (now >= reading.since + _REDIRECTION_TIME))
        # The paper's keeper takes side steps toward the ball, and nothing else.
        interceptor.step_toward(read & self._planar & (np.abs(interceptor.offset[:, 0]) > _PLANAR_STEP))
        if (saving := read & ~self._planar).any():
            interceptor.choose(saving, steps=saving, dives=saving, rooted=rooted)
            _, out, height = post.in_goal_frame(point).T
            tipping = saving & (interceptor.save == Save.JUMP) & (out < _TIPPING_RANGE * body.build.scale)
            tipping &= height > post.goals.height - _UNDER_THE_BAR * body.build.scale
            body.intent.strike[tipping] = (rotate(post.goals.facing, _TIP) * body.build.tempo[:, None])[tipping]
