"""The keeper's post: a frame on the ground where it stands, which faces the ball. In metres."""

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Bools, Floats, columns
from ...basics.geometry import arctan2, clamp, heading_of, rotate, unrotate, wrapped
from ...motion.actor import Actor
from ...motion.requests.requests import (
    Intercept,
)
from .briefing import Goals

if not cython.compiled:
    from ...basics.rotations import spherical_frame, turned_by
    from ...basics.vectors import UP, Index, Vec, bool_at, float_at, put, put_mat, put_vec, vec_at

# How nearly it must face the way of its post to dive.
_FACING_TOLERANCE_RADIANS = np.radians(25.0)
# From the pitch.
MOST_TURN_RADIANS = np.radians(82.0)
# Lengths are for an adult.
_LONGEST_DIVE_METRES = 4.8
# How far behind the line of a dive a post must be.
_POST_CLEARANCE_METRES = 0.4
_BEHIND_OVERHEAD_BALL_METRES = 0.33


class Post:
    def __init__(self, body: Actor, goals: Goals) -> None:
        self._body, self.goals = body, goals
        self.home = body.home  # Where the animator has stood it.
        self.origin, self.pitchward = self.home.copy(), heading_of(goals.facing[:, :, 1])
        own = wrapped(body.home_heading - self.pitchward)
        self._turn(self.pitchward + own * (np.abs(own) < MOST_TURN_RADIANS))
        # Where the keeper stands at this decision: in the world, and in the goal's frame.
        self.standing, self.position = np.zeros((2, *self.home.shape))

    @property
    def place(self) -> Floats:
        """(A, 2) Where the keeper stands."""
        return self.local(self.standing)[:, :2]

    @property
    def is_faced(self) -> Bools:
        return np.abs(wrapped(self._body.heading - self.heading)) < _FACING_TOLERANCE_RADIANS

    def find_keeper(self) -> None:
        """First in each decision."""
        places = self._body.place
        for row in range(len(places)):
            standing = vec_at(places, row) + UP * float_at(self.home, row, 2)
            put_vec(standing, self.standing, row)
            put_vec(to_goal_frame(self, row, standing), self.position, row)

    def follow(self, who: Bools, heading: Floats) -> None:
        """Bring the frame to where they stand."""
        for row in range(len(who)):
            if bool_at(who, row):
                put_vec(vec_at(self.standing, row), self.origin, row)
                put(float_at(heading, row), self.heading, row)
                put_mat(spherical_frame(float_at(heading, row), 0.0), self.facing, row)

    def clear_the_post(self, who: Bools, side: Floats) -> None:
        """Turn the frame so that a dive to that `side` (A,) passes in front of the goal's post."""
        if not np.count_nonzero(who):
            return
        scale = self._body.build.scale
        post = self.from_goal(columns(side * self.goals.width / 2, 0.0, 0.0))
        across, ahead = (self.local(post)[:, :2] - self.place).T
        needed = arctan2(ahead + _POST_CLEARANCE_METRES * scale, side * across)
        near = who & (side * across > 0) & (side * across < _LONGEST_DIVE_METRES * scale)
        self._turn(self.heading + side * clamp(needed, 0.0, 1.0) * near)

    def local(self, point: Floats) -> Floats:
        return unrotate(self.facing, point - self.origin)

    def world(self, point: Floats) -> Floats:
        return self.origin + rotate(self.facing, point)

    def in_goal_frame(self, point: Floats) -> Floats:
        """To the keeper's right of the middle, out from the line, and up. `point` is (A, 3) or (A, n, 3)."""
        each = (slice(None), *[None] * (point.ndim - 2))
        return geometry.turned_by(point - self.goals.centre[each], -self.pitchward[each])

    def from_goal(self, point: Floats) -> Floats:
        return self.goals.centre + geometry.turned_by(point, self.pitchward)

    def intercept(self, point: Floats, time: Floats, radius: Floats, doubt: Floats) -> Intercept:
        """At `point` (A, 3) in the world. The keeper moves along its line for it, or back under it."""
        across, ahead, _ = self.local(point).T
        depth = np.minimum(self.place[:, 1], ahead - _BEHIND_OVERHEAD_BALL_METRES * self._body.build.scale)
        stand = self.world(columns(across, depth, 0.0))[:, :2]
        return Intercept(point, time, radius, doubt, self.heading, self.facing[:, :, 1], stand)

    def _turn(self, heading: Floats) -> None:
        self.heading, self.facing = heading, geometry.spherical_frame(heading, 0 * heading)


def to_goal_frame(post: Post, row: Index, point: Vec) -> Vec:
    """As `Post.in_goal_frame`, for one keeper."""
    return turned_by(point - vec_at(post.goals.centre, row), -float_at(post.pitchward, row))


def from_goal_frame(post: Post, row: Index, point: Vec) -> Vec:
    return vec_at(post.goals.centre, row) + turned_by(point, float_at(post.pitchward, row))
