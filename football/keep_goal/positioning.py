"""Where a keeper should stand. Places are (A, 2) in the goal's frame, and lengths are for a regulation goal."""

import numpy as np

from ...basics.arrays import Bools, Floats, columns
from ...basics.geometry import TINY, clamp, length, smoothstep, unit
from .briefing import FREE_KICK, PENALTY

_REGULATION_WIDTH_METRES = 7.32
# How far it comes out along the bisector, by the ball's distance from the goal. It drops back for a long shot, which
# may dip, and comes out again to sweep up behind its defence.
_BALL_DISTANCES_METRES = (2.0, 6.0, 12.0, 25.0, 45.0)
_OUT_METRES = (0.6, 1.6, 2.1, 1.8, 4.0)
# The same for a lone attacker.
_DRIBBLE_DISTANCES_METRES = (2.0, 8.0, 11.0, 16.0)
_RUSHED_OUT_METRES = (1.0, 4.8, 5.0, 3.5)
_LEAST_OFF_LINE_METRES = 0.6
_MOST_OFF_CENTRE_METRES = 3.3
# As a ball that is level with the area goes out between these, it comes to stand for a cross.
_CROSSING_WIDTHS_METRES = (12.0, 17.0)
_CROSSING_SLOPE = 1.0
_CROSS_POSITION = (0.5, 1.6)
_PENALTY_OUT_METRES = 0.07
_FREE_KICK_OUT_METRES = 0.9
_FREE_KICK_ASIDE_METRES = 0.7
_WALL_FROM_BALL_METRES = (7.0, 12.0)
# How far to the side a wall or a ball must be for one side to be wholly the open one.
_DECIDING_WALL_OFFSET_METRES = 0.4
_DECIDING_BALL_OFFSET_METRES = 4.0


def place_for(
    ball: Floats, width: Floats, restart: Floats, dribbled: Bools | bool = False, players: Floats | None = None
) -> Floats:
    """`players` (A, n, 2) are NaN where unknown."""
    size = (width / _REGULATION_WIDTH_METRES)[:, None]
    ball = np.column_stack([ball[:, 0], np.maximum(ball[:, 1], 0.0)]) / size
    side = _open_side(ball, np.zeros((len(ball), 0, 2)) if players is None else players / size[:, None])
    set_piece = np.where(
        (restart == PENALTY)[:, None],
        (0.0, _PENALTY_OUT_METRES),
        columns(_FREE_KICK_ASIDE_METRES * side, _FREE_KICK_OUT_METRES),
    )
    is_set_piece = (restart == PENALTY) | (restart == FREE_KICK)
    return size * np.where(is_set_piece[:, None], set_piece, _on_the_bisector(ball, dribbled))


def _on_the_bisector(ball: Floats, dribbled: Bools | bool) -> Floats:
    half = _REGULATION_WIDTH_METRES / 2
    left, right = (length(ball - (post, 0.0)) for post in (-half, half))
    # A bisector parts the opposite side in the ratio of the other two.
    foot = columns(half * (left - right) / (left + right), 0.0)
    distance = length(ball - foot)
    out = np.where(
        dribbled,
        np.interp(distance, _DRIBBLE_DISTANCES_METRES, _RUSHED_OUT_METRES),
        np.interp(distance, _BALL_DISTANCES_METRES, _OUT_METRES),
    )
    x, y = (foot + unit(ball - foot) * out[:, None]).T
    widest = _MOST_OFF_CENTRE_METRES + np.maximum(y - 1.0, 0.0)
    place = columns(clamp(x, -widest, widest), np.maximum(y, _LEAST_OFF_LINE_METRES))
    wide = np.abs(ball[:, 0])
    crossing = smoothstep((wide - _CROSSING_WIDTHS_METRES[0]) / np.ptp(_CROSSING_WIDTHS_METRES))
    crossing *= smoothstep(3 * (_CROSSING_SLOPE - ball[:, 1] / (wide + TINY)))
    return place + crossing[:, None] * (columns(np.sign(ball[:, 0]) * _CROSS_POSITION[0], _CROSS_POSITION[1]) - place)


def _open_side(ball: Floats, players: Floats) -> Floats:
    """(A,) From -1 to 1. With no wall in sight it is the far post's, which walls leave to the keeper."""
    way = players - ball[:, None]
    # Where each player's shadow falls on the goal line.
    shadow = ball[:, :1] - way[..., 0] * ball[:, 1:] / np.minimum(way[..., 1], -TINY)
    distance = length(way)
    in_wall = (
        (distance > _WALL_FROM_BALL_METRES[0])
        & (distance < _WALL_FROM_BALL_METRES[1])
        & (np.abs(shadow) < _REGULATION_WIDTH_METRES)
    )
    middle = np.where(in_wall, shadow, 0.0).sum(axis=1) / np.maximum(in_wall.sum(axis=1), 1)
    return -clamp(
        np.where(in_wall.any(axis=1), middle / _DECIDING_WALL_OFFSET_METRES, ball[:, 0] / _DECIDING_BALL_OFFSET_METRES),
        -1.0,
        1.0,
    )
