"""Reading a shot: from the belief about the ball to where and when it will pass the keeper."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import TINY, clamp, dot, length, turned_by, unrotate
from ...motion.actor import Actor
from ...motion.requests.knowledge import Knowledge
from ...perception.prediction.crossing import cross_plane
from ...perception.prediction.forecast import Forecast
from .post import Post

_LEAST_SHOT_SPEED = 1.0
_HORIZON_SECONDS = 2.0
# The forecast is sampled at these multiples of the time that the ball would take to the line at its present speed.
_SAMPLES = np.array([0.0, 0.45, 0.7, 0.9, 1.05, 1.25, 1.6, 2.4])
# A ball that is expected to miss by less than this, plus the doubt, is still gone for.
_MARGIN_METRES = 0.3
_STALE_SECONDS = 0.6
# The doubt follows how far the reading jumped at the last look, and fades at each look.
_FIRST_DOUBT_METRES = 1.5
_DOUBT_PER_JUMP = 1.5
_DOUBT_KEPT_SHARE = 0.6
# For an adult: a lob is met no nearer the line than this.
_LOB_OFF_LINE_METRES = 0.45
# Nor further back than it can get at this speed, in the time that it has beyond this.
_RETREAT_SPEED = 2.0
_LEAST_RETREAT_SECONDS = 0.1


class Reading:
    """Each keeper's idea of the shot, in metres and seconds. It outlasts the shot."""

    def __init__(self, body: Actor, post: Post, predicts: Bools, highest: Floats | float) -> None:
        """A ball that would cross the line well above `highest` is no threat."""
        agents = len(predicts)
        self._body, self._post, self._predicts, self._highest = body, post, predicts, highest
        self._coming = np.zeros(agents, bool)  # A ball will soon be level with the keeper.
        self.threatens = np.zeros(agents, bool)  # And may go in.
        self.since: Floats = np.full(agents, np.inf)  # When it was first seen to.
        self.point = np.zeros((agents, 3))  # In the world.
        self.arrival = np.zeros(agents)
        self.doubt: Floats = np.zeros(agents)  # How far out `point` may be.

    def may_look(self, velocity: Floats) -> bool:
        """Whether any ball of that `velocity` (A, 3) is coming, or just was. If not, a look tells nothing."""
        is_closing = dot(velocity, self._post.facing[:, :, 1]) < -_LEAST_SHOT_SPEED
        return bool(np.count_nonzero(is_closing) or np.count_nonzero(self._coming))

    def look(
        self, now: float, knowledge: Knowledge, line: Floats, watching: Bools, steps: Bools, chases: Bools | bool
    ) -> None:
        """Find where the ball will be when it is `line` (A,) in front of the post, or further back for a lob.

        One who `chases` it does not ask whether it would go in.
        """
        focus, post = knowledge.focus, self._post
        position, velocity = post.local(focus.position), unrotate(post.facing, focus.velocity)
        closing = np.maximum(-velocity[:, 1], _LEAST_SHOT_SPEED)
        due, fresh = (position[:, 1] - line) / closing, ~self._coming
        self._coming = (
            watching
            & (focus.age < _STALE_SECONDS)
            & (closing > _LEAST_SHOT_SPEED)
            & (due > 0)
            & (due < _HORIZON_SECONDS)
        )
        self.threatens = self._coming.copy()
        if self._coming.any():
            point = post.local(focus.perceived)
            point[:, 1] = line
            point = post.world(point)
            on_line = post.in_goal_frame(point)
            if (self._coming & self._predicts).any():
                to_line = due + np.maximum(on_line[:, 1], 0.0) / closing
                forecast = knowledge.forecast(now + np.clip(to_line, 1e-3, _HORIZON_SECONDS)[:, None] * _SAMPLES)
                expected, entry, arrival = self._foresee(now, forecast, point, steps)
                point, on_line = (
                    np.where(self._predicts[:, None], *two) for two in ((expected, point), (entry, on_line))
                )
                due = np.where(self._predicts, arrival - now, due)
            point[:, 2] = np.maximum(point[:, 2], post.origin[:, 2] + focus.radius)
            jump = length(unrotate(post.facing, point - self.point)[:, ::2])
            self.doubt = np.where(
                fresh, _FIRST_DOUBT_METRES, np.maximum(_DOUBT_KEPT_SHARE * self.doubt, _DOUBT_PER_JUMP * jump)
            )
            margin = np.where(chases, np.inf, _MARGIN_METRES + np.minimum(self.doubt, 1.0))
            self.threatens &= np.abs(on_line[:, 0]) < post.goals.width / 2 + margin
            self.threatens &= on_line[:, 2] < self._highest + margin
            self.point[self._coming], self.arrival[self._coming] = point[self._coming], now + due[self._coming]
        self.since = np.where(self.threatens, np.minimum(self.since, now), np.inf)

    def _foresee(self, now: float, forecast: Forecast, on_plane: Floats, steps: Bools) -> tuple[Floats, Floats, Floats]:
        """Where the ball is to be met; where it would cross the line, in the goal's frame; and when it is met."""
        post, build, ahead = self._post, self._body.build, self._post.facing[:, :, 1]
        met, entering = (
            cross_plane(forecast, on_plane, ahead),
            cross_plane(forecast, post.goals.centre, post.goals.facing[:, :, 1]),
        )
        entry, here = post.in_goal_frame(entering.position), post.in_goal_frame(met.position)
        # One that is still short of the line at the end of the forecast goes straight on.
        way = turned_by(forecast.velocity[:, -1], -post.pitchward)
        entry[:, 0] += ~entering.found * way[:, 0] * entry[:, 1] / np.maximum(-way[:, 1], _LEAST_SHOT_SPEED / 10)
        too_high, fall = here[:, 2] - self._body.standing_reach * build.scale, here[:, 2] - entry[:, 2]
        if (lobbed := steps & self._coming & (too_high > 0) & (fall > 0)).any():
            room = 1 - _LOB_OFF_LINE_METRES * build.scale / np.maximum(here[:, 1], TINY)
            in_time = (
                np.maximum(met.time - now - _LEAST_RETREAT_SECONDS * build.tempo, 0.0) * _RETREAT_SPEED * build.tempo
            )
            room = np.minimum(room, in_time / np.maximum(length(entry[:, :2] - here[:, :2]), TINY))
            share = clamp(np.minimum(too_high / np.maximum(fall, TINY), room), 0.0, 1.0) * lobbed
            met = cross_plane(forecast, on_plane + (entering.position - met.position) * share[:, None], ahead)
        return met.position, entry, np.where(met.found, met.time, now + _HORIZON_SECONDS)
