"""Reading a shot: from the belief about the ball to where and when it will pass the keeper."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import length, unrotate
from ...motion.briefing import Goals
from ...motion.knowledge import Knowledge
from ...perception.prediction.crossing import cross_plane
from .post import Post

_SLOWEST_SHOT = 1.0
_HORIZON = 2.0
# The forecast is sampled at these multiples of the time that the ball would take at its present speed.
_SAMPLES = np.array([0.0, 0.6, 0.9, 1.05, 1.25, 1.6, 2.4])
# A ball that is expected to miss by less than this, plus the doubt, is still gone for.
_MARGIN = 0.3
_STALE = 0.6
# The doubt is a multiple of how far the reading jumped at the last look, and fades by a share at each look.
_FIRST_DOUBT, _DOUBT_PER_JUMP, _DOUBT_KEPT = 1.5, 1.5, 0.6


class Reading:
    """Each keeper's idea of the shot, in metres and seconds in its own frame. It outlasts the shot."""

    def __init__(self, place: Post, goals: Goals, predicts: Bools, planar: Bools) -> None:
        """`planar` (A,) keepers take no notice of the ball's height."""
        agents = len(predicts)
        self._place, self._goals, self._predicts, self._planar = place, goals, predicts, planar
        self._goal_centre = place.local(goals.centre)
        self.approaching = np.zeros(agents, bool)  # A ball is on its way toward the goal.
        self.coming = np.zeros(agents, bool)  # And will soon be here.
        self.threatens = np.zeros(agents, bool)  # And may go in.
        self.since: Floats = np.full(agents, np.inf)  # When it was first seen to be coming.
        self.point = np.zeros((agents, 3))
        self.arrival = np.zeros(agents)
        self.doubt: Floats = np.zeros(agents)  # How far out `point` may be.

    def look(self, now: float, knowledge: Knowledge, line: Floats, watching: Bools) -> None:
        """Find where the ball will be when it is `line` (A,) in front of the keeper's place."""
        focus, place = knowledge.focus, self._place
        position, velocity = place.local(focus.position), unrotate(place.facing, focus.velocity)
        closing = np.maximum(-velocity[:, 1], _SLOWEST_SHOT)
        due = (position[:, 1] - line) / closing
        known = watching & (focus.stimulus >= 0) & (focus.age < _STALE)
        self.approaching = known & (closing > _SLOWEST_SHOT) & (due > 0)
        self.coming = self.approaching & (due < _HORIZON)
        fresh = np.isinf(self.since)
        self.since = np.where(self.coming, np.minimum(self.since, now), np.inf)
        if not self.coming.any():
            self.threatens = self.coming
            return
        point = place.local(focus.perceived)
        point[:, 1] = line
        on_line = point
        if (self.coming & self._predicts).any():
            forecast = knowledge.forecast(now + np.clip(due, 1e-3, _HORIZON)[:, None] * _SAMPLES)
            crossing = cross_plane(forecast, place.world(point), place.facing[:, :, 1])
            expected = place.local(crossing.position)
            onward = velocity * ((line - self._goal_centre[:, 1]) / closing)[:, None]
            point = np.where(self._predicts[:, None], expected, point)
            on_line = np.where(self._predicts[:, None], expected + onward * [1.0, 1.0, 0.0], point)
            due = np.where(self._predicts, np.where(crossing.found, crossing.time - now, _HORIZON), due)
        point[:, 2] = np.maximum(point[:, 2], focus.radius)
        jump = length((point - self.point)[:, ::2])
        self.doubt = np.where(fresh, _FIRST_DOUBT, np.maximum(_DOUBT_KEPT * self.doubt, _DOUBT_PER_JUMP * jump))
        off_centre, margin = on_line - self._goal_centre, _MARGIN + np.minimum(self.doubt, 1.0)
        between_posts = np.abs(off_centre[:, 0]) < self._goals.width / 2 + margin
        inside = between_posts & (self._planar | (off_centre[:, 2] < self._goals.height + margin))
        self.threatens = self.coming & inside
        self.point[self.coming] = point[self.coming]
        self.arrival[self.coming] = now + due[self.coming]
