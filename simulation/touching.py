"""What each body is about to touch, by the true shapes near it. This is feeling, and makes no belief or event."""

import cython
import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.clock import DECISION
from ..motion.body.figure import FEELING, Boxes, Figure, Piece
from ..motion.body.ground import Movers, Solids
from ..motion.body.skeleton import Pose
from ..motion.requests.vicinity import PERSON, THING, Closeness
from .scene.source import SceneSample
from .scene_setup import SceneSetup

if not cython.compiled:
    from math import isnan

    from ..basics.closest import closest_on_triangle
    from ..basics.vectors import TINY, ZERO, Index, Mat, Vec, bool_at, float_at, int_at, mat_at, put, put_vec, vec_at
    from ..motion.body.figure import Box, box_at
    from ..motion.body.skeleton import HIPS

# For an adult.
_NEAR_METRES = 1.6  # From hips to hips.
_FELT_METRES = 0.08
_FELT_SECONDS = 0.2
_SLIPPING_SECONDS = 0.16
_NEAREST_SHARE = 0.7  # Of the way between two, past which the side that they will pass on is not known.
CUT_SPEED = 12.0  # What goes faster has jumped.
_PROJECTIONS = 3
_MOST_TRIANGLES = 24  # For each piece: the nearest to its middle.
_FEELING_PIECES = int(FEELING.stop)
_PIECES = len(Piece)
_HEAD_PIECE = int(Piece.HEAD)


class Touching:
    def __init__(self, setup: SceneSetup) -> None:
        body = setup.body
        self.figure, self._are_apart = Figure(body), setup.apart
        self._is_solid, self._size = body.has_legs, np.maximum(body.size, self.figure.crown / body.stature * body.size)
        self.feels = body.has_legs & ~np.array([one.keeps_goal for one in setup.traits])
        self._last: Floats = np.full((len(body.rest), len(Piece), 3), np.nan)

    def feel(self, pose: Pose, sample: SceneSample, minds: Bools, drift: Floats) -> Closeness | None:
        """At each decision, for those that `mind`. None if nothing is near any. `drift` is as in `Traffic`."""
        feels, solids = self.feels & minds, sample.surfaces
        pairs, feeling = self._pairs(pose.position, feels), np.flatnonzero(feels)
        if not (pairs or (solids and len(feeling))):
            self._last[:] = np.nan
            return None
        boxes, near = self.figure.posed(pose), Closeness.nothing(len(feels), _FEELING_PIECES)
        velocity, reach = self._track(boxes, drift)
        for agent, other in pairs:
            _meet_person(near, boxes, velocity, reach, agent, other)
        if solids:
            # The scenery is that of the last frame, and is seen from what carries each body.
            boxes.middle[:] -= drift[:, None] * sample.age
            velocity -= drift[:, None]
            _meet_things(near, boxes, velocity, reach, feeling, solids)
            if (movers := solids.movers) is not None:
                for row in np.flatnonzero(movers.is_character & movers.is_there):
                    _meet_bystander(near, boxes, velocity, reach, feeling, movers, row)
        return near if np.count_nonzero(np.isfinite(near.gap)) else None

    def _pairs(self, joints: Floats, feels: Bools) -> list[tuple[int, int]]:
        pairs, size, is_solid = [], self._size, self._is_solid
        for agent in range(0 if self._are_apart else len(joints)):
            if not bool_at(feels, agent):
                continue
            hips, own_size = vec_at(joints, agent, HIPS), float_at(size, agent)
            for other in range(len(joints)):
                apart = (vec_at(joints, other, HIPS) - hips).length()
                if 0 < apart < _NEAR_METRES * max(own_size, float_at(size, other)) and bool_at(is_solid, other):
                    pairs.append((agent, other))
        return pairs

    def _track(self, boxes: Boxes, drift: Floats) -> tuple[Floats, Floats]:
        """Each piece's velocity (A, pieces, 3), and how far (A, pieces) from its middle it feels."""
        last, velocities, reach = self._last, np.empty(self._last.shape), np.empty(boxes.corner.shape)
        for agent in range(len(last)):
            carried, felt = vec_at(drift, agent), _FELT_METRES * float_at(self._size, agent)
            for piece in range(_PIECES):
                box, before = box_at(boxes, agent, piece), vec_at(last, agent, piece)
                velocity = ZERO if isnan(before.x) else (box.middle - before) / DECISION
                if velocity.length() >= CUT_SPEED:
                    velocity = carried
                put_vec(box.middle, last, agent, piece)
                put_vec(velocity, velocities, agent, piece)
                put(box.reach() + felt + (velocity - carried).length() * _FELT_SECONDS, reach, agent, piece)
        return velocities, reach


@cython.cfunc
def _meet_person(near: Closeness, boxes: Boxes, velocity: Floats, reach: Floats, agent: Index, other: Index) -> None:
    middles = boxes.middle
    for piece in range(_FEELING_PIECES):
        middle, felt = vec_at(middles, agent, piece), float_at(reach, agent, piece)
        # A trunk or head gives way only to another, and an arm to anything.
        for theirs in range(_PIECES if piece > _HEAD_PIECE else _HEAD_PIECE + 1):
            if (vec_at(middles, other, theirs) - middle).length() < felt + float_at(reach, other, theirs):
                passing = vec_at(velocity, agent, piece) - vec_at(velocity, other, theirs)
                _meet_box(near, agent, piece, box_at(boxes, agent, piece), box_at(boxes, other, theirs), passing)


@cython.cfunc
def _meet_bystander(
    near: Closeness, boxes: Boxes, velocity: Floats, reach: Floats, feeling: Ints, movers: Movers, row: Index
) -> None:
    """A character that is no agent is the box round its trunk, made as round as it goes."""
    axes, coming, middles = mat_at(movers.axes, row), vec_at(movers.velocity, row), boxes.middle
    half, frame = (
        Vec(axes.right.length(), axes.forward.length(), axes.up.length()),
        Mat(axes.right.unit(), axes.forward.unit(), axes.up.unit()),
    )
    rounding = min(half.x, half.y, half.z)
    theirs: Box = Box().place(
        vec_at(movers.centre, row), frame, half - Vec(rounding, rounding, rounding), 0.0, rounding
    )
    if coming.length() >= CUT_SPEED:
        coming = ZERO
    for index in range(len(feeling)):
        agent = int_at(feeling, index)
        for piece in range(_FEELING_PIECES):
            if theirs.gap_to(vec_at(middles, agent, piece)) < float_at(reach, agent, piece):
                passing = vec_at(velocity, agent, piece) - coming
                _meet_box(near, agent, piece, box_at(boxes, agent, piece), theirs, passing)


@cython.cfunc
def _meet_box(near: Closeness, agent: Index, piece: Index, own: Box, theirs: Box, velocity: Vec) -> None:
    here, there = own.middle, theirs.middle
    for _ in range(_PROJECTIONS):
        here = own.nearest_in_core(there)
        there = theirs.nearest_in_core(here)
    # Two that are round may slip past each other, so each minds where they will be nearest.
    radius, gap = own.thickness() + theirs.thickness(), (here - there).length() - own.rounding - theirs.rounding
    apart = _outward(own, here, there, theirs.middle) * (gap + radius)
    closing = max(-apart.dot(velocity), 0.0)
    most = min(_SLIPPING_SECONDS, _NEAREST_SHARE * apart.dot(apart) / (closing + TINY))
    soon = apart + velocity * min(closing / (velocity.dot(velocity) + TINY), most)
    if soon.length() - radius < float_at(near.gap, agent, piece, PERSON):
        _note(near, agent, piece, PERSON, soon.length() - radius, 0.0, soon.unit(), here)


@cython.cfunc
def _outward(own: Box, here: Vec, there: Vec, their_middle: Vec) -> Vec:
    """Cores that meet tell nothing of the way out, but the middles do."""
    return (here - there + (own.middle - their_middle).unit() * (own.rounding / 4)).unit()


def nearest_triangles(solids: Solids, middle: Floats, reach: Floats) -> tuple[Ints, Floats]:
    """The nearest few in each sphere (n,), in the order of the spheres: its row (T,), and the corners (T, 3, 3)."""
    rows, corners = solids.triangles_near(middle, reach)
    if not len(rows):
        return rows, corners
    away = np.empty(len(rows))
    for triangle in range(len(rows)):
        centre = vec_at(middle, int_at(rows, triangle))
        put((closest_on_triangle(centre, corners, triangle) - centre).length(), away, triangle)
    order, kept, first = np.lexsort([away, rows]), [], 0
    for rank in range(len(order)):
        triangle = int_at(order, rank)
        row = int_at(rows, triangle)
        if row != int_at(rows, int_at(order, first)):
            first = rank
        if rank - first < _MOST_TRIANGLES and float_at(away, triangle) < float_at(reach, row):
            kept.append(triangle)
    return rows.take(kept), corners.take(kept, 0)


@cython.cfunc
def _meet_things(near: Closeness, boxes: Boxes, velocity: Floats, reach: Floats, feeling: Ints, solids: Solids) -> None:
    """Each piece keeps what it will soonest be deepest in."""
    middles = boxes.middle[feeling, FEELING].reshape(-1, 3)
    rows, corners = nearest_triangles(solids, middles, reach[feeling, FEELING].ravel())
    for triangle in range(len(rows)):
        row = int_at(rows, triangle)
        agent, piece = int_at(feeling, row // _FEELING_PIECES), row % _FEELING_PIECES
        box = box_at(boxes, agent, piece)
        here = there = box.middle
        for _ in range(_PROJECTIONS):
            there = closest_on_triangle(here, corners, triangle)
            here = box.nearest_in_core(there)
        gap, outward = min((here - there).length() - box.rounding, box.gap_to(there)), _outward(box, here, there, there)
        closing = -vec_at(velocity, agent, piece).dot(outward)
        if _soon(gap, closing) <= _soon(
            float_at(near.gap, agent, piece, THING), float_at(near.closing, agent, piece, THING)
        ):
            _note(near, agent, piece, THING, gap, closing, outward, here)


@cython.cfunc
def _soon(gap: float, closing: float) -> float:
    return gap - max(closing, 0.0) * _FELT_SECONDS / 2


@cython.cfunc
def _note(
    near: Closeness, agent: Index, piece: Index, kind: Index, gap: float, closing: float, outward: Vec, point: Vec
) -> None:
    put(gap, near.gap, agent, piece, kind)
    put(closing, near.closing, agent, piece, kind)
    put_vec(outward, near.outward, agent, piece, kind)
    put_vec(point, near.point, agent, piece, kind)
