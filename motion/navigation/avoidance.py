"""Giving way: of a fan of velocities, each walker takes the one that best weighs haste against what it would meet.

The danger of a velocity falls with its time to collision, as people's does (Karamouzas et al. 2014). We choose among
velocities and do not add forces, so that a walker can wait for a car, and never dodges into a wall. In metres and
seconds. Costs are shares of the cost of standing still. Arrays are (n, V, K): walkers, velocities and passers.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import TINY, dot, length, turned_by, unit
from ..requests.vicinity import NOBODY, Passers

_TURNS = np.radians([0, -5, 5, -11, 11, -20, 20, -33, 33, -50, 50, -72, 72, -100, 100])
_PACES = np.array([1.0, 0.8, 0.55, 0.3])
_TURN_OF = np.append(np.tile(np.arange(len(_TURNS)), len(_PACES)), 0)
_PACE_OF = np.append(_PACES.repeat(len(_TURNS)), 0.0)
_HORIZON_SECONDS = 3.0  # Over which a danger fades.
_SOONEST_SECONDS = 0.2
_COLLISION_COST = 0.55
_VEHICLE_COLLISION_COST = 5.0
_FICKLENESS_COST = 0.35
_LEFTWARD_COST = 0.012  # For each radian, so that two who meet squarely both keep to the right.
_CLOSE_PASS_COST = 0.45
_LEADER_SHARE = 0.1  # Of two who go one way, the one in front minds the other so little.
_TAILGATING_COST = 1.5
_TIME_GAP_SECONDS = 0.22
_TRUST_SHARE = 0.4
_FEW_PEOPLE = 1.0  # With more than so many near, it asks for less room.
_LESSER_DANGERS_SHARE = 0.3  # Beside the worst.
_NO_NEARER_SHARE = 0.95  # Of a gap that is too small already.
# Lengths are shares of the two radii together.
_BRUSHING_SHARE = 1.04
_GRAZE_SHARE = 0.3
_CROWD_SHARE = 5.0
_PERSONAL_SHARE = 2.0
_VEHICLE_MARGIN_SHARE = 2.2  # Of its own radius.
_WALL_PROBE_RADII = np.array([1.5, 3.0, 5.0])
_WALL_ROOM_SHARE = 1.0  # Of its own radius.


@dataclass(frozen=True)
class Walkers:
    place: Floats  # (n, 2)
    velocity: Floats  # (n, 2)
    wish: Floats  # (n, 2) The velocity that it would have, were it alone.
    seconds_left: Floats  # Until it stops of its own accord.
    radius: Floats
    is_way_clear: Bools  # No wall lies along its wish.


def give_way(
    walkers: Walkers, passers: Passers, minds: Bools, room_at: Callable[[Floats], Floats]
) -> tuple[Floats, Floats]:
    """Each walker's velocity (n, 2), and how much each passer (n, K) is in the way of its wish.

    It passes over those that it does not `mind` (n, K). `room_at` tells how far points (n, m, 2) are from walls.
    """
    pace, ahead = length(walkers.wish), unit(walkers.wish)
    ways = turned_by(ahead[:, None].repeat(len(_TURNS), axis=1), _TURNS)
    speeds = pace[:, None] * _PACE_OF
    velocities = ways[:, _TURN_OF] * speeds[..., None]
    counts = minds & (passers.who != NOBODY)
    danger = _of_people(walkers, passers, velocities, counts & passers.is_person)
    if (are_things := counts & ~passers.is_person).any():
        danger += _of_things(walkers, passers, velocities) * are_things[:, None]
    total = danger.max(axis=2) * (1 - _LESSER_DANGERS_SHARE) + danger.sum(axis=2) * _LESSER_DANGERS_SHARE
    change = velocities - walkers.velocity[:, None]
    cost = 1 + _PACE_OF * (_PACE_OF - 2 * np.cos(_TURNS[_TURN_OF])) + _LEFTWARD_COST * np.maximum(_TURNS[_TURN_OF], 0)
    # Only what others cause is weighed against keeping on as it goes, or it would be slow to start and to turn.
    is_troubled = np.minimum(total.max(axis=1, keepdims=True), 1.0)
    cost = cost + total + _FICKLENESS_COST * is_troubled * dot(change, change) / (pace[:, None] ** 2 + 0.25)
    cost += _urgency(_metres_to_walls(walkers, ways, room_at)[:, _TURN_OF] / (speeds + TINY)) * _COLLISION_COST
    return velocities[np.arange(len(cost)), cost.argmin(axis=1)], danger[:, 0]


def _urgency(seconds: Floats) -> Floats:
    return np.exp(-seconds / _HORIZON_SECONDS) / (seconds + _SOONEST_SECONDS)


def _of_people(walkers: Walkers, passers: Passers, velocities: Floats, counts: Bools) -> Floats:
    offset = passers.nearest_to(walkers.place[:, None]) - walkers.place[:, None]
    touching = walkers.radius[:, None] + passers.radius
    distance, ahead, pace = length(offset), unit(walkers.wish)[:, None], length(walkers.wish)[:, None, None]
    goes_along = dot(ahead, passers.wish) > 0
    weight = np.where(goes_along & (dot(offset, ahead + passers.wish) < 0), _LEADER_SHARE, 1.0) * counts
    # It expects one who goes its way to get on, or a queue would only ever start from its head.
    theirs = passers.velocity + (passers.wish * pace - passers.velocity) * (_TRUST_SHARE * goes_along)[..., None]
    crowd = np.count_nonzero(counts & (distance < _CROWD_SHARE * touching), axis=1)[:, None]
    personal = np.minimum(touching * (1 + (_PERSONAL_SHARE - 1) / np.maximum(crowd / _FEW_PEOPLE, 1.0)), distance)
    brushing = np.minimum(_BRUSHING_SHARE * touching, _NO_NEARER_SHARE * distance)

    x, y = (velocities[:, :, None, axis] - theirs[:, None, :, axis] for axis in (0, 1))
    square = x * x + y * y + TINY
    closing = np.maximum(x * offset[:, None, :, 0] + y * offset[:, None, :, 1], 0.0)
    nearest_at = closing / square
    nearest = np.sqrt(np.maximum(distance[:, None] ** 2 - closing * nearest_at, 0.0))
    depth = np.maximum(brushing[:, None] - nearest, 0.0)
    meets_at = np.maximum(nearest_at - np.sqrt(depth * (brushing[:, None] + nearest) / square), 0.0)
    left = walkers.seconds_left[:, None, None]
    # A graze is mended by a small step of either, and so counts for less.
    squareness = np.minimum(depth / (_GRAZE_SHARE * touching[:, None]), 1.0)
    danger = _COLLISION_COST * _urgency(meets_at) * squareness * (meets_at < left)
    intrusion = np.maximum(personal[:, None] - nearest, 0.0) / (_PERSONAL_SHARE * touching[:, None])
    danger += _CLOSE_PASS_COST * intrusion * np.exp(-nearest_at / _HORIZON_SECONDS) * (nearest_at < left)
    # It keeps a time gap behind one whom it follows.
    onward = np.maximum(velocities @ unit(offset).swapaxes(1, 2), 0.0)
    excess = np.maximum(onward - (np.maximum(distance - touching, 0.0) / _TIME_GAP_SECONDS)[:, None], 0.0)
    danger += _TAILGATING_COST * (excess / (pace + TINY)) ** 2 * goes_along[:, None]
    return danger * weight[:, None]


def _of_things(walkers: Walkers, passers: Passers, velocities: Floats) -> Floats:
    offset = turned_by(walkers.place[:, None] - passers.place[..., :2], -passers.heading)
    # From inside the margin, it only keeps from getting nearer.
    gap = (np.abs(offset) - passers.half).max(axis=-1)
    half = passers.half + np.minimum(_VEHICLE_MARGIN_SHARE * walkers.radius[:, None], _NO_NEARER_SHARE * gap)[..., None]
    relative = turned_by(velocities[:, :, None] - passers.velocity[:, None], -passers.heading[:, None])
    relative = np.where(np.abs(relative) < TINY, TINY, relative)
    middle, spread = -offset[:, None] / relative, half[:, None] / np.abs(relative)
    enters, leaves = (middle - spread).max(axis=-1), (middle + spread).min(axis=-1)
    meets = (enters < leaves) & (enters > 0) & (enters < walkers.seconds_left[:, None, None])
    return _VEHICLE_COLLISION_COST * _urgency(np.maximum(enters, 0.0)) * meets


def _metres_to_walls(walkers: Walkers, ways: Floats, room_at: Callable[[Floats], Floats]) -> Floats:
    """(n, turns) How far it could go in each direction, or inf."""
    metres = walkers.radius[:, None] * np.append(0.0, _WALL_PROBE_RADII)
    points = walkers.place[:, None, None] + ways[:, :, None] * metres[:, None, :, None]
    room = room_at(points.reshape(len(ways), -1, 2)).reshape(points.shape[:3])
    least = np.minimum(_WALL_ROOM_SHARE * walkers.radius[:, None, None], _NO_NEARER_SHARE * room[..., :1])
    is_shut = room[..., 1:] < least
    is_shut[:, 0] &= ~walkers.is_way_clear[:, None]
    return np.where(is_shut, metres[:, None, :-1] + walkers.radius[:, None, None] / 2, np.inf).min(axis=2)
