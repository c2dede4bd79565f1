"""Keeping bodies out of each other and of walls, seen or not, by taking away the velocity that would bring them in.

Moving them apart afterwards would jolt the hips. In metres and seconds; arrays are (n, K), for those near each body.
"""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import dot, length, limit_length, turned_by, unit
from ..requests.vicinity import NOBODY, Passers

_CLOSING_SECONDS = 0.1  # No gap closes faster than it would in this time.
_PARTING_SPEED = 0.6  # Of two that overlap.
_FASTEST_NUDGE_SPEED = 3.5
_SLIPPING_SHARE = 0.9  # Of the speed of what would push it along, at which it gets out from before that.
_ROUNDS = 3


def clear_of_others(place: Floats, velocity: Floats, radius: Floats, felt: Passers, counts: Bools) -> Floats:
    """(n, 2) The nearest velocity that keeps it out of each that `counts`. One that yields does half of that."""
    gap, outward = felt.gap_to(place[:, None])
    offset = place[:, None] - felt.place[..., :2]
    # Two on one spot part along the x axis.
    outward[..., 0] += ~outward.any(axis=-1) * np.where(felt.who > np.arange(len(place))[:, None], -1.0, 1.0)
    theirs = felt.velocity + turned_by(offset, np.array(np.pi / 2)) * felt.spin[..., None]
    own = dot(velocity[:, None], outward)
    lacking = np.minimum((radius[:, None] - gap) / _CLOSING_SECONDS, _PARTING_SPEED) + dot(theirs, outward) - own
    counts = counts & (felt.who != NOBODY)
    if not (counts & (lacking > 0)).any():
        return velocity
    least = np.where(counts, own + lacking * np.where(felt.yields, 0.5, 1.0), -np.inf)
    pushing = np.clip(lacking, 0.0, np.maximum(dot(theirs, outward), 0.0)) * (counts & ~felt.yields)
    aside = turned_by(unit(theirs), np.array(np.pi / 2))
    aside *= np.where(dot(aside, offset) < 0, -1.0, 1.0)[..., None]
    slipping = np.maximum(_SLIPPING_SHARE * pushing - dot(velocity[:, None], aside), 0.0) * (pushing > 0)
    cleared = velocity + (aside * slipping[..., None]).sum(axis=1)
    for column in list(range(least.shape[1])) * _ROUNDS:
        cleared = _at_least(cleared, outward[:, column], least[:, column])
    return limit_length(cleared, np.maximum(length(velocity), _FASTEST_NUDGE_SPEED))


def clear_of_walls(velocity: Floats, spare_room: Floats, away: Floats) -> Floats:
    """(n, 2) A wall stops it, but does not push it out of a tight spot."""
    return _at_least(velocity, away, -np.maximum(spare_room, 0.0) / _CLOSING_SECONDS)


def _at_least(velocity: Floats, direction: Floats, least: Floats) -> Floats:
    return velocity + direction * np.maximum(least - dot(velocity, direction), 0.0)[:, None]
