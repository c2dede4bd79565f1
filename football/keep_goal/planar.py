"""The paper's keeper, whose gloves move in one horizontal plane while its legs move sideways."""

import numpy as np

from ...basics.arrays import Bools
from ...basics.clock import DECISION
from ...basics.geometry import clamp
from ...basics.springs import Spring
from ...motion.body.controls import columns
from ...motion.controller import Controller
from .post import Post

# The gloves' height, and how far they go to either side in arm lengths.
_HEIGHT, _RANGE = 1.05, 0.85
# They follow the ball as a critically damped spring of this many radians a second.
_STIFFNESS = 20.0
_FOLLOW_THROUGH = 0.2
_LEAN_TIME = 0.12


class LevelGloves:
    def __init__(self, body: Controller, post: Post, planar: Bools) -> None:
        self._body, self._post, self._planar = body, post, planar
        self._across = Spring(np.zeros(len(planar)), _STIFFNESS)

    def hold(self, now: float) -> None:
        """Keep the gloves of the planar keepers out in front, and toward the ball."""
        body, post, build, meeting = self._body, self._post, self._body.build, self._body.interceptor.intercept
        who, arm = self._planar & ~body.rig.has_hold & ~body.throw.committed, build.arm * build.scale
        x, y, _ = post.local(body.rig.pelvis).T
        wanted = clamp((post.local(meeting.point)[:, 0] - x) / arm, -_RANGE, _RANGE) * (
            now < meeting.time + _FOLLOW_THROUGH
        )
        across = self._across.follow(wanted * (meeting.time > 0), DECISION)
        gloves = columns(
            x + across * arm, y + (0.55 * build.trunk + 0.75 * build.arm) * build.scale, _HEIGHT * build.scale
        )
        drift = columns(*(body.locomotion.trajectory.velocity * build.tempo[:, None]).T, 0.0)
        body.reach.aim_at(
            now, who, post.world(gloves), now + DECISION, meeting.radius, post.facing[:, :, 1], drift=drift
        )
        rows = np.flatnonzero(who)
        body.reach.extend(rows, np.ones((len(rows), 2), bool), 0.0, _LEAN_TIME)
        if now == 0:
            body.reach.arrive(rows)
        body.reach.twist(rows, across[rows], _LEAN_TIME)
