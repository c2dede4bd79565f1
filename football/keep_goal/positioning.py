"""Where a keeper should stand. Places are in the goal's frame, and lengths are for a regulation goal."""

import cython
import numpy as np

from ...basics.arrays import Floats
from .briefing import FREE_KICK, PENALTY

if not cython.compiled:
    from ...basics.scalars import clamp, ramp, sign, smoothstep
    from ...basics.table import Table
    from ...basics.vectors import RIGHT, TINY, Flag, Index, Vec, float_at, put_vec, vec_at

_REGULATION_WIDTH_METRES = 7.32
# How far it comes out along the bisector, by the ball's distance from the goal. It drops back for a long shot, which
# may dip, and comes out again to sweep up behind its defence.
_OUT_METRES = Table({2.0: 0.6, 6.0: 1.6, 12.0: 2.1, 25.0: 1.8, 45.0: 4.0})
# The same for a lone attacker.
_RUSHED_OUT_METRES = Table({2.0: 1.0, 8.0: 4.8, 11.0: 5.0, 16.0: 3.5})
_LEAST_OFF_LINE_METRES = 0.6
_MOST_OFF_CENTRE_METRES = 3.3
# As a ball that is level with the area goes out between these, it comes to stand for a cross.
_CROSSING_FROM_METRES = 12.0
_CROSSING_AT_METRES = 17.0
_CROSSING_SLOPE = 1.0
_CROSS_POSITION = Vec(0.5, 1.6, 0.0)
_PENALTY_OUT_METRES = 0.07
_FREE_KICK_OUT_METRES = 0.9
_FREE_KICK_ASIDE_METRES = 0.7
_NEAREST_WALL_METRES = 7.0  # From the ball.
_FURTHEST_WALL_METRES = 12.0
# How far to the side a wall or a ball must be for one side to be wholly the open one.
_DECIDING_WALL_OFFSET_METRES = 0.4
_DECIDING_BALL_OFFSET_METRES = 4.0


def place_for(ball: Floats, width: Floats, restart: Floats) -> Floats:
    """(A, 2) With nobody else about. Each argument has a row for every keeper, or one for all."""
    places, nobody = np.empty((len(ball), 2)), np.empty((len(ball), 0, 2))
    width, restarts = np.broadcast_to(width, len(ball)), np.broadcast_to(restart, len(ball)).tolist()
    for row in range(len(ball)):
        put_vec(best_place(vec_at(ball, row), float_at(width, row), restarts[row], False, nobody, row), places, row)
    return places


def best_place(ball: Vec, width: float, restart: object, is_dribbled: Flag, players: Floats, row: Index) -> Vec:
    """For the keeper who knows of that `row` of `players` (A, n, 2). The others are NaN."""
    size = width / _REGULATION_WIDTH_METRES
    ball = Vec(ball.x, max(ball.y, 0.0), 0.0) / size
    if restart == PENALTY:
        return Vec(0.0, _PENALTY_OUT_METRES, 0.0) * size
    if restart == FREE_KICK:
        return Vec(_FREE_KICK_ASIDE_METRES * _open_side(ball, players, row, size), _FREE_KICK_OUT_METRES, 0.0) * size
    return _on_the_bisector(ball, is_dribbled) * size


@cython.cfunc
def _on_the_bisector(ball: Vec, is_dribbled: Flag) -> Vec:
    post = RIGHT * (_REGULATION_WIDTH_METRES / 2)
    left, right = (ball + post).length(), (ball - post).length()
    # A bisector parts the opposite side in the ratio of the other two.
    foot = post * ((left - right) / (left + right))
    way = ball - foot
    place = foot + way.unit() * (_RUSHED_OUT_METRES if is_dribbled else _OUT_METRES).at(way.length())
    widest = _MOST_OFF_CENTRE_METRES + max(place.y - 1.0, 0.0)
    place = Vec(clamp(place.x, -widest, widest), max(place.y, _LEAST_OFF_LINE_METRES), 0.0)
    crossing = smoothstep(ramp(abs(ball.x), _CROSSING_FROM_METRES, _CROSSING_AT_METRES))
    crossing *= smoothstep(3 * (_CROSSING_SLOPE - ball.y / (abs(ball.x) + TINY)))
    return place + (_CROSS_POSITION.times(Vec(sign(ball.x), 1.0, 0.0)) - place) * crossing


@cython.cfunc
def _open_side(ball: Vec, players: Floats, row: Index, size: float) -> float:
    """From -1 to 1. With no wall in sight it is the far post's, which walls leave to the keeper."""
    count: Index = players.shape[1]
    shadows, in_wall = 0.0, 0.0
    for player in range(count):
        way = vec_at(players, row, player) / size - ball
        if _NEAREST_WALL_METRES < way.length() < _FURTHEST_WALL_METRES:
            # Where his shadow falls on the goal line.
            shadow = ball.x - way.x * ball.y / min(way.y, -TINY)
            if abs(shadow) < _REGULATION_WIDTH_METRES:
                shadows, in_wall = shadows + shadow, in_wall + 1
    side = shadows / in_wall / _DECIDING_WALL_OFFSET_METRES if in_wall else ball.x / _DECIDING_BALL_OFFSET_METRES
    return -clamp(side, -1.0, 1.0)
