"""Going for the shot as it is read, after a human's delay and with a human's error."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.clock import TICKS_PER_SECOND
from ...basics.noise import normal, uniform
from ...motion.body.controls import columns
from ...motion.controller import Controller
from .anticipation import Anticipation
from .post import Post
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
_PLANAR_STEP = 0.2


class Choices:
    def __init__(self, body: Controller, post: Post, planar: Bools) -> None:
        self._body, self._post, self._planar = body, post, planar
        self._expected = np.zeros((len(planar), 3))  # Where the hands were, or were going, when the shot was seen.

    def respond(self, now: float, reading: Reading, anticipation: Anticipation, radius: Floats) -> None:
        """Begin or correct a save."""
        body, post, interceptor = self._body, self._post, self._body.interceptor
        ready = columns(post.place[:, 0], 0.0, _READY_HANDS * body.build.scale)
        expected = np.where(body.diving.pushing[:, None], post.local(interceptor.meeting.point), ready)
        self._expected[~reading.coming] = expected[~reading.coming]
        if not reading.coming.any():
            return
        keys, shot = anticipation.shot_keys, np.rint(np.minimum(reading.since, now) * TICKS_PER_SECOND).astype(int)
        decision = np.interp(uniform(keys, "keeper decision", shot)[:, 0], (0, 1), _DECISION_TIME)
        read = reading.coming & (now >= reading.since + decision)
        across, _, up = (reading.point - self._expected).T
        haste = np.hypot(across, np.maximum(_UPHILL * up, -up)) / np.maximum(reading.arrival - reading.since, 0.25)
        error = _MOTOR_NOISE * np.maximum(haste - _COMFORTABLE, 0.25)[:, None] * normal(keys, "keeper aim", shot, 3)
        interceptor.aim(now, read, post.meeting(reading.point + error, reading.arrival, radius, reading.doubt))

        body.diving.correct(read & (now >= reading.since + _REDIRECTION_TIME))
        threatened = read & reading.threatens
        # The paper's keeper takes side steps toward the ball, and nothing else.
        interceptor.step_toward(threatened & self._planar & (np.abs(interceptor.offset[:, 0]) > _PLANAR_STEP))
        if (saving := threatened & ~self._planar).any():
            interceptor.choose(saving, steps=saving, dives=saving, rooted=now < anticipation.rooted_until)
