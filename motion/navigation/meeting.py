"""Where two people hand a thing over, and where the giver stands for it. In the world, in metres."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import UP, clamp, direction_of, dot, heading_of, length, unit, wrapped
from ..body.ground import Solids
from ..requests.company import Figures
from ..requests.vicinity import Passers

# Shares of an arm's reach.
LEANING_STRETCH = 1.35
_MOST_LEAN = 0.52  # Beyond an easy stretch.
_STANDING_LEAN_FACTOR = 1.3  # On its feet, it does so much more of the leaning.
_EASY_STRETCH = 0.88
_LEAST_STRETCH = 0.6
_SPARE_STRETCH = 0.2
_BELOW_SHOULDERS = 0.3
_MOST_ABOVE_SHOULDERS = 0.35
_LEAST_AHEAD = 0.62  # Of one who cannot turn.
_STANDING_ROOM = 0.36  # Round the giver's middle.
_ELBOW_ROOM = 0.55
_LOWEST_FURNITURE = 0.4
_STOOP_SHARE = 0.5  # Of the way that its shoulders must come down, they also come forward.
_HEAD_ROOM_FACTOR = 1.35  # On the radii of the two heads.

# From straight before the taker: where the giver is sure to be seen, and the most that it goes aside.
_IN_VIEW_RADIANS = np.radians(60)
_WIDEST_RADIANS = np.radians(100)
_BEARINGS = np.linspace(-_WIDEST_RADIANS, _WIDEST_RADIANS, 21)
_DISTANCES = 4
# The costs of a place to stand, against a metre to walk.
_STRETCHING_COST = 3.0  # For each metre too near or too far.
_ASIDE_COST = 5.0  # For each radian out of view, and arm's reach.
_CROWDING_COST = 20.0  # For each metre too near to someone else.
_SETTING_OFF_COST = 0.7  # For each arm's reach.
_AROUND = np.vstack([np.zeros(2), direction_of(np.arange(6) * np.pi / 3)])


def meeting_height(one: Figures, other: Figures) -> Floats:
    """Before the chest of both. The one with the shorter arms has more say, and must be able to reach it."""
    own, others = (figure.shoulders[..., 2] - _BELOW_SHOULDERS * figure.reach for figure in (one, other))
    height = own + (others - own) * one.reach / (one.reach + other.reach)
    highest = np.minimum(*(figure.shoulders[..., 2] + _MOST_ABOVE_SHOULDERS * figure.reach for figure in (one, other)))
    return np.minimum(height, highest)


def stretch_of(figure: Figures, height: Floats) -> Floats:
    """How far before its shoulders it easily has a hand at that height."""
    drop, easy = figure.shoulders[..., 2] - height, _EASY_STRETCH * figure.reach
    level = np.sqrt(np.maximum(easy**2 - drop**2, (_LEAST_STRETCH * figure.reach) ** 2))
    return level + _STOOP_SHARE * np.maximum(drop - _LEAST_STRETCH * figure.reach, 0.0)


def meeting_place(giver: Figures, taker: Figures, extra: Floats, is_coming: Bools) -> Floats:
    """(A, 3) Each goes its share of the way. The taker's is longer by `extra`, for what sticks out toward it."""
    height, offset = meeting_height(giver, taker), (taker.shoulders - giver.shoulders)[:, :2]
    ours, theirs = stretch_of(giver, height), stretch_of(taker, height) + extra
    own, others = (one.reach * np.where(one.is_rooted, 1.0, _STANDING_LEAN_FACTOR) for one in (giver, taker))
    gone = ours + (length(offset) - ours - theirs) * own / (own + others) * ~is_coming
    place = giver.shoulders[:, :2] + unit(offset) * np.minimum(gone, ours + _MOST_LEAN * own)[:, None]
    for figure, cannot_turn in ((giver, giver.is_rooted), (taker, taker.is_rooted)):
        ahead = direction_of(figure.heading)
        lacking = _LEAST_AHEAD * figure.reach - dot(place - figure.shoulders[:, :2], ahead)
        place = place + ahead * (clamp(lacking, 0.0, figure.reach) * cannot_turn)[:, None]
    return np.column_stack([place, height])


def place_to_stand(
    giver: Figures, taker: Figures, extra: float, solids: Solids | None, others: Passers | None
) -> Floats:
    """(2,) For one giver: the handiest that is in the taker's view, with room to stand and no wall between."""
    height, centre, here = meeting_height(giver, taker), taker.shoulders[:2], giver.shoulders[:2]
    easy = stretch_of(giver, height) + stretch_of(taker, height) + extra
    # Large heads keep the two apart, as far as their arms allow.
    easy = clamp(
        _HEAD_ROOM_FACTOR * (giver.head + taker.head), easy, easy + _SPARE_STRETCH * (giver.reach + taker.reach)
    )
    distances = np.linspace(easy, easy + _MOST_LEAN * (giver.reach + taker.reach), _DISTANCES)
    ways = np.vstack([unit(here - centre), direction_of(taker.heading + _BEARINGS)])
    places = np.vstack([here, (centre + distances[:, None, None] * ways).reshape(-1, 2)])
    apart, aside = length(places - centre), np.abs(wrapped(heading_of(places - centre) - taker.heading))
    cost = length(places - here) + _STRETCHING_COST * np.abs(apart - easy)
    cost += _ASIDE_COST * giver.reach * np.maximum(aside - _IN_VIEW_RADIANS, 0.0)
    cost[1:] += _SETTING_OFF_COST * giver.reach
    cost[(aside > _WIDEST_RADIANS + 1e-6) | (apart > distances[-1] + 1e-6)] = np.inf
    if others is not None and len(people := np.flatnonzero(others.are_standing)):
        gaps = length(places[1:, None] - others.place[people, :2]) - others.radius[people]
        cost[1:] += _CROWDING_COST * np.maximum(_ELBOW_ROOM * giver.reach - gaps, 0.0).max(axis=1)
    order = np.argsort(cost, kind="stable")[: np.isfinite(cost).sum()].tolist()
    free = (at for at in order if solids is None or _is_free(places[at], giver, taker, solids, needs_room=at > 0))
    return np.asarray(places[next(free, order[0])])


def _is_free(place: Floats, giver: Figures, taker: Figures, solids: Solids, needs_room: bool) -> bool:
    around = place + _AROUND * _STANDING_ROOM * giver.reach * needs_room
    top = np.column_stack([around, np.full(len(around), taker.shoulders[2])])
    low = top * (1 - UP) + UP * (taker.floor + _LOWEST_FURNITURE * giver.reach)
    start, end = np.vstack([top, np.tile(taker.shoulders, (len(top), 1))]), np.vstack([low, top])
    return bool(np.isinf(solids.cast(start, end)[0]).all())
