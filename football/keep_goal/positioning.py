"""Where a keeper should stand. Places are (A, 2) in the goal's frame, and lengths are for a regulation goal."""

import numpy as np

from ...basics.arrays import Bools, Floats, columns
from ...basics.geometry import TINY, clamp, length, smoothstep, unit
from .briefing import FREE_KICK, PENALTY

_REGULATION_WIDTH = 7.32
# By the ball's distance from the goal: how far it comes out along the bisector, and how far for a lone attacker.
_BALL_DISTANCES, _OUT = (2.0, 6.0, 12.0, 25.0, 45.0), (0.6, 1.6, 2.1, 2.3, 4.0)
_DRIBBLE_DISTANCES, _RUSHED_OUT = (2.0, 8.0, 11.0, 16.0), (1.0, 4.8, 5.0, 3.5)
# The least that it stands off its line in open play, and the furthest from the middle.
_OFF_THE_LINE, _WIDEST = 0.6, 3.3
# For a ball that is between these distances to the side, and level with the area, it comes to stand for a cross.
_CROSSING_FROM, _CROSSING_SLOPE, _FOR_A_CROSS = (12.0, 17.0), 1.0, (0.5, 1.6)
_ON_THE_LINE = 0.07
# At a free kick: how far out, and how far to the open side. A wall stands within those distances of the ball.
_FREE_KICK_OUT, _OPEN_SIDE, _WALL_DISTANCES = 0.9, 0.7, (7.0, 12.0)
# How far to the side a wall or a ball must be for one side to be wholly the open one.
_DECIDED_BY_WALL, _DECIDED_BY_BALL = 0.4, 4.0


def place_for(
    ball: Floats, width: Floats, restart: Floats, dribbled: Bools | bool = False, players: Floats | None = None
) -> Floats:
    """`players` (A, n, 2) are NaN where unknown."""
    size = (width / _REGULATION_WIDTH)[:, None]
    ball = np.column_stack([ball[:, 0], np.maximum(ball[:, 1], 0.0)]) / size
    side = _open_side(ball, np.zeros((len(ball), 0, 2)) if players is None else players / size[:, None])
    set_piece = np.where((restart == PENALTY)[:, None], (0.0, _ON_THE_LINE), columns(_OPEN_SIDE * side, _FREE_KICK_OUT))
    is_set_piece = (restart == PENALTY) | (restart == FREE_KICK)
    return size * np.where(is_set_piece[:, None], set_piece, _on_the_bisector(ball, dribbled))


def _on_the_bisector(ball: Floats, dribbled: Bools | bool) -> Floats:
    half = _REGULATION_WIDTH / 2
    left, right = (length(ball - (post, 0.0)) for post in (-half, half))
    # A bisector parts the opposite side in the ratio of the other two.
    foot = columns(half * (left - right) / (left + right), 0.0)
    distance = length(ball - foot)
    out = np.where(
        dribbled, np.interp(distance, _DRIBBLE_DISTANCES, _RUSHED_OUT), np.interp(distance, _BALL_DISTANCES, _OUT)
    )
    x, y = (foot + unit(ball - foot) * out[:, None]).T
    widest = _WIDEST + np.maximum(y - 1.0, 0.0)
    place = columns(clamp(x, -widest, widest), np.maximum(y, _OFF_THE_LINE))
    wide = np.abs(ball[:, 0])
    crossing = smoothstep((wide - _CROSSING_FROM[0]) / np.ptp(_CROSSING_FROM))
    crossing *= smoothstep(3 * (_CROSSING_SLOPE - ball[:, 1] / (wide + TINY)))
    return place + crossing[:, None] * (columns(np.sign(ball[:, 0]) * _FOR_A_CROSS[0], _FOR_A_CROSS[1]) - place)


def _open_side(ball: Floats, players: Floats) -> Floats:
    """(A,) From -1 to 1. With no wall in sight it is the far post's, which walls leave to the keeper."""
    way = players - ball[:, None]
    # Where each player's shadow falls on the goal line.
    shadow = ball[:, :1] - way[..., 0] * ball[:, 1:] / np.minimum(way[..., 1], -TINY)
    distance = length(way)
    in_wall = (distance > _WALL_DISTANCES[0]) & (distance < _WALL_DISTANCES[1]) & (np.abs(shadow) < _REGULATION_WIDTH)
    middle = np.where(in_wall, shadow, 0.0).sum(axis=1) / np.maximum(in_wall.sum(axis=1), 1)
    return -clamp(np.where(in_wall.any(axis=1), middle / _DECIDED_BY_WALL, ball[:, 0] / _DECIDED_BY_BALL), -1.0, 1.0)
