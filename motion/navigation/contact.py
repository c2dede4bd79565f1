"""Keeping bodies out of each other and of walls, seen or not, by taking away the velocity that would bring them in.

Moving them apart afterwards would jolt the hips. In metres and seconds; arrays are (n, K), for those near each body.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import TINY, dot, length, limit_length, turned_by, unit
from ..requests.vicinity import NOBODY, STANDING_SPEED, Passers

_CLOSING_SECONDS = 0.1  # No gap closes faster than it would in this time.
_PARTING_SPEED = 0.6  # Of two that overlap.
_LEAVING_SPEED = 0.15  # From a wall that it is too near.
_FASTEST_NUDGE_SPEED = 3.5
_SLIPPING_SHARE = 0.9  # Of the speed of what would push it along, at which it gets out from before that.
_SLACK_SPEED = 0.01


@dataclass(frozen=True)
class Bounds:
    """The least speed (n, K) that each body may have along each direction (n, K, 2); -inf for none."""

    direction: Floats
    least: Floats

    def joined(self, other: "Bounds") -> "Bounds":
        return Bounds(np.hstack([self.direction, other.direction]), np.hstack([self.least, other.least]))

    def are_broken_by(self, velocity: Floats) -> Bools:
        return np.asarray((dot(velocity[:, None], self.direction) < self.least).any(axis=1))

    def kept(self, velocity: Floats) -> Floats:
        """(n, 2) The nearest velocity that keeps them. Squeezed, it is not pushed on but stops, which it always can."""
        fastest, stopping = np.maximum(length(velocity), _FASTEST_NUDGE_SPEED), np.minimum(self.least, 0.0)
        for least in (self.least, self.least, stopping, stopping):
            for direction, bound in zip(self.direction.swapaxes(0, 1), least.T, strict=True):
                velocity = velocity + direction * np.maximum(bound - dot(velocity, direction), 0.0)[:, None]
        along = np.minimum(dot(velocity[:, None], self.direction), -TINY)
        share = np.minimum(((stopping - _SLACK_SPEED) / along).min(axis=1, keepdims=True), 1.0)
        return limit_length(velocity * share, fastest)


def bounds_of_others(place: Floats, velocity: Floats, radius: Floats, felt: Passers, counts: Bools) -> Bounds:
    """One that yields does half of what is needed. From before one that does not, it also slips aside."""
    (gap, outward), offset = felt.gap_to(place[:, None]), place[:, None] - felt.place[..., :2]
    # Two on one spot part along the x axis.
    outward[..., 0] += ~outward.any(axis=-1) * np.where(felt.who > np.arange(len(place))[:, None], -1.0, 1.0)
    theirs = felt.velocity + turned_by(offset, np.array(np.pi / 2)) * felt.spin[..., None]
    own, coming = dot(velocity[:, None], outward), dot(theirs, outward)
    parting = np.minimum((radius[:, None] - gap) / _CLOSING_SECONDS, _PARTING_SPEED)
    counts = counts & (felt.who != NOBODY)
    least = np.where(felt.yields, (own + parting + coming) / 2, parting + coming)
    # It takes no credit for a speed of its own that would only run into the other.
    bounds = Bounds(outward, np.where(counts, np.maximum(least, parting + np.minimum(coming, 0.0)), -np.inf))
    if not (pushes := counts & ~felt.yields & (least > own) & (coming > STANDING_SPEED)).any():
        return bounds
    aside = turned_by(unit(theirs), np.array(np.pi / 2))
    aside *= np.where(dot(aside, offset) < 0, -1.0, 1.0)[..., None]
    slipping = _SLIPPING_SHARE * np.clip(least, 0.0, coming)
    return Bounds(aside, np.where(pushes, slipping, -np.inf)).joined(bounds)


def bounds_of_walls(spare_room: Floats, away: Floats) -> Bounds:
    return Bounds(away, np.minimum(-spare_room / _CLOSING_SECONDS, _LEAVING_SPEED))
