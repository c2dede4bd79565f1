"""Finding the edge of a thing from which to sit on it, by its shape alone. In metres; named lengths are an adult's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import UP, direction_of, heading_of, length, wrapped
from ..body.ground import Solids
from ..requests.problems import Problem

_HEADINGS = np.linspace(0.0, 2 * np.pi, 24, endpoint=False)
_SPACING_METRES = 0.025
_FINE_SPACING_METRES = 0.005
_WIDEST_METRES = 1.3  # From the middle to an edge.
_SLAT_GAP_METRES = 0.08
_CLUSTER_METRES = 0.035 * np.array([[0, 0, 0], [1, 0.4, 0], [-1, -0.4, 0], [0.4, -1, 0], [-0.4, 1, 0]])
_UNEVEN_METRES = 0.08  # By which a cushion may rise or dip.
_LOWEST_METRES = 0.1
_UNDER_A_TABLE_METRES = 0.68  # A seat is looked for below this first, since a table may overhang it.
_BELOW_A_PLACE_METRES = 0.3
_DEEPEST_FLOOR_METRES = 1.3
_FEET_METRES = 0.25  # From the edge.
_LEG_ROOM_METRES = 0.36
# Above the seat. The lowest finds a wall, an arm or a riser, and the others a back that is open below.
_BACK_HEIGHTS_METRES = np.array([0.14, 0.25, 0.38])
_BACK_BEYOND_EDGE_METRES = 0.08
_NEAR_BACK_METRES = 0.6
_BACK_THICKNESS_METRES = 0.14  # From the hip joints to what it leans on.
_TABLE_TOP_METRES = 0.45
_TABLE_AHEAD_METRES = np.arange(0.0, 0.7, 0.02)
_OPEN_DEPTH_SHARE = 0.65  # Of a seat with no back, how far on to it the pelvis may go.
_PROBE_METRES = 0.1  # To each side, to square up to an edge.
_MOST_SQUARING_RADIANS = np.radians(20)
_ELBOW_ROOM_METRES = 0.58
_HALF_HIPS_METRES = 0.17
_BARE_DEPTH_METRES = 0.25  # Of a seat that is only a place in the air.
# What makes an edge the front, in metres by which it may be further from the middle.
_BACK_BEHIND_GAIN = 0.8
_TABLE_AHEAD_GAIN = 0.3
_TOWARD_SITTER_GAIN = 0.08
_AS_ASKED_GAIN = 1.5


@dataclass(frozen=True)
class Seat:
    edge: Floats  # (3,) The middle of its front edge, at the height at which it is sat on.
    heading: float
    floor: float  # The height of the ground before it.
    depth: float  # How far behind the edge a pelvis can be.
    room: float = np.inf  # How far before the edge a table begins.


def find_seat(
    solids: Solids | None,
    middle: Floats,
    half_size: Floats,
    facing: Floats,
    sitter: Floats,
    scale: float,
    taken: Sequence[Floats] = (),
) -> Seat | Problem:
    """On a thing with that box, or at a place if it has no size. `facing` is a place, or NaN.

    It faces away from a back, toward a table, or else toward the `sitter`. It moves along from what is `taken`.
    """
    asked, toward = float(heading_of(facing - middle)), float(heading_of(sitter - middle))
    top, bottom, problem = middle[2] + half_size[2], middle[2] - half_size[2], Problem.NO_SEAT
    is_a_place, survey = not half_size.any(), _Survey(solids, scale, sitter[2])
    low = bottom + _UNDER_A_TABLE_METRES * scale
    lowest = bottom - _BELOW_A_PLACE_METRES * scale * is_a_place
    starts = (top + _UNEVEN_METRES, low) if is_a_place else (min(top + _UNEVEN_METRES, low), top + _UNEVEN_METRES)
    levels = [survey.level_at(middle, start, lowest - _FINE_SPACING_METRES) for start in starts]
    for level in (level for level in levels if np.isfinite(level)):
        centre = np.append(middle[:2], level)
        seat = survey.seat_at(centre, asked, toward)
        if isinstance(seat, Seat):
            seat = seat if is_a_place else survey.moved_along(seat, taken)
            return replace(seat, room=survey.room_before(seat))
        problem = max(problem, seat)
    floor = survey.floor_at(middle[None])[0]
    if np.isnan(levels[0]) and top - floor > _LOWEST_METRES * scale:
        heading, depth = toward if np.isnan(asked) else asked, _BARE_DEPTH_METRES * scale
        return Seat(np.append(middle[:2] + direction_of(np.array(heading)) * depth, top), heading, floor, depth)
    return problem


class _Survey:
    def __init__(self, solids: Solids | None, scale: float, ground: float) -> None:
        """Where there is no mesh, the floor is at the height `ground`."""
        self._solids, self._scale, self._ground = solids, scale, ground

    def level_at(self, point: Floats, start: float, end: float) -> float:
        """The highest surface about there between two heights, or NaN."""
        points = np.append(point[:2], 0.0) + _CLUSTER_METRES * self._scale
        share = self._cast(points + UP * start, points + UP * end).min()
        return float(start + (end - start) * share) if np.isfinite(share) else np.nan

    def floor_at(self, points: Floats) -> Floats:
        depth = _DEEPEST_FLOOR_METRES * self._scale
        share = self._cast(points, points - UP * depth)
        return np.where(np.isfinite(share), points[:, 2] - depth * np.minimum(share, 1.0), self._ground)

    def seat_at(self, centre: Floats, asked: float, toward: float) -> Seat | Problem:
        scale, headings = self._scale, _HEADINGS + np.nan_to_num(asked)
        ways, widest = _ways(headings), _WIDEST_METRES * scale
        edges = self._edges(centre, ways, 0.0, widest, _SPACING_METRES * scale)
        feet = centre + ways * (edges + _FEET_METRES * scale)[:, None]
        floors = self.floor_at(feet + UP * _UNEVEN_METRES * scale)
        has_drop = (edges < widest - _SLAT_GAP_METRES * scale) & (centre[2] - floors > _LOWEST_METRES * scale)
        if not has_drop.any():
            return Problem.NO_SEAT

        eyes = centre + np.multiply.outer(_BACK_HEIGHTS_METRES * scale, UP)[:, None] + 0 * ways
        met = self._cast(eyes, eyes + ways * 2 * widest) * 2 * widest
        is_table = np.isfinite(
            self._cast(feet + UP * _TABLE_TOP_METRES * scale, feet + UP * _BACK_HEIGHTS_METRES[0] * scale)
        )
        is_backed = met[0] < edges + _LEG_ROOM_METRES * scale
        is_backed |= (met[1:].min(axis=0) < edges + _BACK_BEYOND_EDGE_METRES * scale) & ~is_table
        shins = centre + ways * (edges + _SPACING_METRES * scale)[:, None] + UP * ((floors - centre[2]) / 2)[:, None]
        is_open = has_drop & ~is_backed & np.isinf(self._cast(shins, shins + ways * _LEG_ROOM_METRES * scale))
        if not is_open.any():
            return Problem.NO_ROOM

        behind = (is_backed & (met.min(axis=0) < _NEAR_BACK_METRES * scale)) @ ways * np.pi / len(ways)
        gain = _TABLE_AHEAD_GAIN * is_table - _BACK_BEHIND_GAIN * (ways @ behind) - edges / scale
        gain += _TOWARD_SITTER_GAIN * np.cos(headings - toward) + _AS_ASKED_GAIN * np.nan_to_num(
            np.cos(headings - asked)
        )
        best = int(np.where(is_open, gain, -np.inf).argmax())
        heading = headings[best]
        if best or np.isnan(asked):
            heading = self._squared(centre, heading, edges[best])
        way, back = _ways(np.array([heading])), (best + len(ways) // 2) % len(ways)
        front = self._fine_edges(centre, way, edges[best])[0]
        depth = min(
            _OPEN_DEPTH_SHARE * (front + edges[back]), front + met[:, back].min() - _BACK_THICKNESS_METRES * scale
        )
        edge = centre + way[0] * front
        under = edge - way[0] * min(depth, _BARE_DEPTH_METRES * scale)
        level = self.level_at(under, centre[2] + _UNEVEN_METRES * scale, centre[2] - _UNEVEN_METRES * scale)
        edge[2] = centre[2] if np.isnan(level) else level
        return Seat(edge, float(wrapped(heading)), float(floors[best]), float(depth))

    def moved_along(self, seat: Seat, taken: Sequence[Floats]) -> Seat:
        """To the nearest place on the same edge at which nobody else means to sit, if there is one."""
        ahead, aside = _ways(seat.heading - np.array([0.0, np.pi / 2])) * self._scale
        for places in (0, 1, -1, 2, -2):
            edge = seat.edge + aside * places * _ELBOW_ROOM_METRES
            hips = edge - ahead * min(seat.depth / self._scale, _BARE_DEPTH_METRES)
            is_free = not any(length((one - hips)[:2]) < 0.8 * _ELBOW_ROOM_METRES * self._scale for one in taken)
            sides = hips + np.outer([-1, 1], aside) * _HALF_HIPS_METRES
            uneven = _UNEVEN_METRES * self._scale
            if is_free and all(np.isfinite(self.level_at(one, one[2] + uneven, one[2] - uneven)) for one in sides):
                return Seat(edge, seat.heading, seat.floor, seat.depth)
        return seat

    def room_before(self, seat: Seat) -> float:
        ahead, aside = _ways(seat.heading - np.array([0.0, np.pi / 2])) * self._scale
        points = (
            seat.edge + np.outer(_TABLE_AHEAD_METRES, ahead) + np.outer([-1, 0, 1], aside)[:, None] * _HALF_HIPS_METRES
        )
        top, bottom = (points + UP * one * self._scale for one in (_TABLE_TOP_METRES, _BACK_HEIGHTS_METRES[0]))
        return float(
            _TABLE_AHEAD_METRES[np.isfinite(self._cast(top, bottom)).any(axis=0)].min(initial=np.inf) * self._scale
        )

    def _squared(self, centre: Floats, heading: float, distance: float) -> float:
        """The heading at right angles to the edge that lies that far that way."""
        way, aside = _ways(heading - np.array([0.0, np.pi / 2]))
        apart = _PROBE_METRES * self._scale
        left, right = self._fine_edges(centre + np.outer([-apart, apart], aside), np.array([way, way]), distance)
        turn = np.arctan((right - left) / (2 * apart))
        return float(heading + turn * (abs(turn) < _MOST_SQUARING_RADIANS))

    def _fine_edges(self, starts: Floats, ways: Floats, about: float) -> Floats:
        leeway = _SLAT_GAP_METRES * self._scale
        return self._edges(
            starts, ways, max(about - leeway, 0.0), about + 2 * leeway, _FINE_SPACING_METRES * self._scale
        )

    def _edges(self, starts: Floats, ways: Floats, first: float, last: float, spacing: float) -> Floats:
        """(n,) How far the seat goes along each way, over any gaps between its slats."""
        distances, uneven = np.arange(first, last, spacing), UP * _UNEVEN_METRES * self._scale
        points = np.reshape(starts, (-1, 1, 3)) + ways[:, None] * distances[:, None]
        is_off: Bools = np.isinf(self._cast(points + uneven, points - uneven))
        gap = round(_SLAT_GAP_METRES * self._scale / spacing) + 1
        padded = np.pad(is_off, ((0, 0), (0, gap)), constant_values=True)
        return first + spacing * (
            np.lib.stride_tricks.sliding_window_view(padded, gap, 1).all(axis=2).argmax(axis=1) - 0.5
        )

    def _cast(self, start: Floats, end: Floats) -> Floats:
        if self._solids is None:
            return np.full(start.shape[:-1], np.inf)
        return self._solids.cast(start.reshape(-1, 3), end.reshape(-1, 3))[0].reshape(start.shape[:-1])


def _ways(headings: Floats) -> Floats:
    return np.column_stack([direction_of(headings), np.zeros(len(headings))])
