"""Between shots: giving the ball back, going back to its place, standing easy, and getting set again."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import clamp, heading_of, length
from ...motion.body.controls import columns
from ...motion.body.parts import Part, mask_of
from ...motion.body.scheduler import Skill
from ...motion.controller import Controller
from ...motion.poses.stances import Stance
from ...motion.skills.course import CALM, URGENT
from .anticipation import Anticipation
from .post import Post
from .reading import Reading

# Seconds after a shot: until it steps back, until it throws the ball, and until it expects another that has no cue.
_STEP_PAUSE, _THROW_PAUSE, _BREATHER = 0.15, 0.5, 4.0
# It crouches this long before a kick, and for at least this long after it.
_GETS_SET, _STAYS_SET = 1.6, 1.0
_SOON = 5.5
_THROW_LENGTH = 5.0
# It turns and walks back from further than the first of these distances, and faces the pitch again within the second.
_WORTH_WALKING, _LAST_STEP = 1.3, 0.6
# It never turns its back on the pitch.
_MOST_HEADING = np.radians(82)
_WALKING_SPEED, _SHUFFLING_SPEED, _HURRYING_SPEED = 1.45, 0.9, 1.8
# Time that it allows for turning, starting and stopping, on top of the walk itself.
_SPARE_TIME = 1.6


class BetweenShots:
    def __init__(self, body: Controller, post: Post, planar: Bools) -> None:
        self._body, self._post, self._planar = body, post, planar
        self._shot_at = np.full(len(planar), -np.inf)  # When there was last a shot to deal with.
        self.walking: Bools = np.zeros(len(planar), bool)

    def step(self, now: float, reading: Reading, in_play: Bools, anticipation: Anticipation) -> None:
        """`in_play` (A,): it knows of a ball out on the pitch."""
        body, post, cue = self._body, self._post, anticipation.cue
        self._shot_at[reading.threatens | (body.interceptor.save > 0)] = now
        since, time_left = now - self._shot_at, (cue - now) / body.build.tempo
        body.diving.hurried = time_left < _SOON
        free, holding = body.rig.scheduler.available(Skill.NONE, mask_of(Part.LEGS, Part.SPINE)), body.rig.has_hold
        if (throwing := free & holding & (since > _THROW_PAUSE)).any():
            ahead = post.place[:, 1] + _THROW_LENGTH * body.build.scale
            body.errands.throw(throwing, post.world(columns(post.place[:, 0], ahead, body.carry.radius)), overarm=False)
        unwarned = np.isinf(cue) & in_play & (since > _BREATHER)
        wary = unwarned | reading.approaching | (time_left < _GETS_SET) | (now < anticipation.last_cue + _STAYS_SET)
        easy = holding | (~wary & ~self._planar & (since > _THROW_PAUSE))
        body.rig.take_stance(np.ones_like(easy), np.where(easy, Stance.EASY, Stance.READY))
        self._go_home(free & ~holding & (since > _STEP_PAUSE), easy, time_left)

    def _go_home(self, idle: Bools, easy: Bools, time_left: Floats) -> None:
        body, post = self._body, self._post
        away = length(post.place) / body.build.scale
        unhurried = time_left > away / _WALKING_SPEED + _SPARE_TIME
        self.walking = idle & unhurried & easy & (away > np.where(self.walking, _LAST_STEP, _WORTH_WALKING))
        way = heading_of(columns(-post.place[:, 0], np.abs(post.place[:, 1])))
        heading = post.heading + clamp(way, -_MOST_HEADING, _MOST_HEADING) * self.walking
        speed = np.select([self.walking, unhurried], [_WALKING_SPEED, _SHUFFLING_SPEED], _HURRYING_SPEED)
        urgency = np.select([self.walking, unhurried], [CALM, URGENT / 3], URGENT)
        # With a kick about to come, it stays where it is.
        body.locomotion.halt(idle & (time_left < _LAST_STEP) & ~body.locomotion.footsteps.settled)
        body.locomotion.go(idle & (time_left >= _LAST_STEP), post.origin[:, :2], heading, speed, urgency)
