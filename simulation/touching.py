"""What each body is about to touch, by the true shapes near it. This is feeling, and makes no belief or event."""

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, select
from ..basics.clock import DECISION
from ..basics.geometry import TINY, closest_on_triangle, dot, length, unit
from ..motion.body.figure import FEELING, Boxes, Figure, Piece
from ..motion.body.ground import Movers, Solids
from ..motion.body.skeleton import Joint, Pose
from ..motion.requests.vicinity import PERSON, THING, Closeness
from .scene.source import SceneSample
from .scene_setup import SceneSetup

# For an adult.
_NEAR_METRES = 1.6  # From hips to hips.
_FELT_METRES = 0.08
_FELT_SECONDS = 0.2
_SLIPPING_SECONDS = 0.16
_NEAREST_SHARE = 0.7  # Of the way between two, past which the side that they will pass on is not known.
CUT_SPEED = 12.0  # What goes faster has jumped.
_PROJECTIONS = 3
_MOST_TRIANGLES = 24  # For each piece: the nearest to its middle.
# A trunk or head gives way only to another, and an arm to anything.
_MINDS = (np.arange(FEELING.stop)[:, None] > Piece.HEAD) | (np.arange(len(Piece)) <= Piece.HEAD)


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
        pairs = self._pairs(pose.position[:, Joint.HIPS], feels)
        if not (len(pairs[0]) or (solids and feels.any())):
            self._last[:] = np.nan
            return None
        boxes = self.figure.posed(pose)
        velocity = np.nan_to_num(boxes.middle - self._last) / DECISION
        velocity = np.where(length(velocity)[..., None] < CUT_SPEED, velocity, drift[:, None])
        self._last, near = boxes.middle, Closeness.nothing(len(feels), FEELING.stop)
        ahead = _FELT_METRES * self._size[:, None] + length(velocity - drift[:, None]) * _FELT_SECONDS
        if len(pairs[0]):
            _meet_people(near, boxes, velocity, ahead, *pairs)
        if solids:
            agent, piece = np.nonzero(feels[:, None].repeat(FEELING.stop, axis=1))
            own, way = select(boxes, (agent, piece)), velocity[agent, piece] - drift[agent]
            # The scenery is that of the last frame.
            own.middle[:] -= drift[agent] * sample.age
            _meet_things(near, agent, piece, own, way, ahead[agent, piece], solids)
            if (movers := solids.movers) is not None and movers.is_character.any():
                _meet_bystanders(near, agent, piece, own, way, ahead[agent, piece], movers)
        return near if np.isfinite(near.gap).any() else None

    def _pairs(self, hips: Floats, feels: Bools) -> tuple[Ints, Ints]:
        if self._are_apart or len(hips) < 2:
            return np.zeros(0, int), np.zeros(0, int)
        apart = sum((hips[:, None, axis] - hips[:, axis]) ** 2 for axis in range(3))
        is_near = (apart < (_NEAR_METRES * np.maximum.outer(self._size, self._size)) ** 2) & (apart > 0)
        agent, other = np.nonzero(is_near & feels[:, None] & self._is_solid)
        return agent, other


def _meet_people(near: Closeness, boxes: Boxes, velocity: Floats, ahead: Floats, agent: Ints, other: Ints) -> None:
    reach = boxes.reach + ahead
    apart = length(boxes.middle[agent, FEELING, None] - boxes.middle[other, None])
    pair, piece, theirs = np.nonzero((apart < reach[agent, FEELING, None] + reach[other, None]) & _MINDS)
    own, their = (agent[pair], piece), (other[pair], theirs)
    _meet_boxes(near, *own, select(boxes, own), select(boxes, their), velocity[own] - velocity[their])


def _meet_bystanders(
    near: Closeness, agent: Ints, piece: Ints, own: Boxes, velocity: Floats, ahead: Floats, movers: Movers
) -> None:
    """A character that is no agent is the box round its trunk, made as round as it goes."""
    rows = np.flatnonzero(movers.is_character & movers.is_there)
    half = length(movers.axes[rows].swapaxes(1, 2))
    rounding, frames = half.min(axis=1), movers.axes[rows] / np.maximum(half, TINY)[:, None]
    boxes = Boxes(movers.centre[rows], frames, half - rounding[:, None], 0 * rounding, rounding)
    mine, theirs = np.nonzero(boxes.gap_to(own.middle[:, None]) < (own.reach + ahead)[:, None])
    coming = movers.velocity[rows[theirs]]
    closing = velocity[mine] - coming * (length(coming) < CUT_SPEED)[:, None]
    _meet_boxes(near, agent[mine], piece[mine], select(own, mine), select(boxes, theirs), closing)


def _meet_boxes(near: Closeness, agent: Ints, piece: Ints, own: Boxes, theirs: Boxes, velocity: Floats) -> None:
    if not len(agent):
        return
    there = theirs.middle
    for _ in range(_PROJECTIONS):
        here = own.nearest_in_core(there)
        there = theirs.nearest_in_core(here)
    # Cores that meet tell nothing of the way out, but the middles do.
    between = unit(own.middle - theirs.middle)
    outward = unit(here - there + between * own.rounding[:, None] / 4)
    gap = length(here - there) - own.rounding - theirs.rounding
    # Two that are round may slip past each other, so each minds where they will be nearest.
    radius = own.thickness + theirs.thickness
    apart = outward * (gap + radius)[:, None]
    closing = np.maximum(-dot(apart, velocity), 0.0)
    most = np.minimum(_SLIPPING_SECONDS, _NEAREST_SHARE * dot(apart, apart) / (closing + TINY))
    soon = apart + velocity * np.minimum(closing / (dot(velocity, velocity) + TINY), most)[:, None]
    _note(near, PERSON, agent, piece, length(soon) - radius, unit(soon), here, 0 * velocity)


def nearest_triangles(solids: Solids, middle: Floats, reach: Floats) -> tuple[Ints, Floats, Floats]:
    """The nearest few in each sphere (n,): its row (T,), the corners (T, 3, 3), and the point nearest to its middle."""
    row, corners = solids.triangles_near(middle, reach)
    if not len(row):
        return row, corners, middle[:0]
    there = closest_on_triangle(middle[row], corners)
    away = length(there - middle[row])
    order = np.lexsort([away, row])
    rank = np.arange(len(row)) - np.searchsorted(row[order], row[order])
    kept = order[(rank < _MOST_TRIANGLES) & (away < reach[row])[order]]
    return row[kept], corners[kept], there[kept]


def _meet_things(
    near: Closeness, agent: Ints, piece: Ints, own: Boxes, velocity: Floats, ahead: Floats, solids: Solids
) -> None:
    row, corners, there = nearest_triangles(solids, own.middle, own.reach + ahead)
    if not len(row):
        return
    boxes = select(own, row)
    for _ in range(_PROJECTIONS - 1):
        there = closest_on_triangle(boxes.nearest_in_core(there), corners)
    here = boxes.nearest_in_core(there)
    outward = unit(here - there + unit(boxes.middle - there) * boxes.rounding[:, None] / 4)
    gap = np.minimum(length(here - there) - boxes.rounding, boxes.gap_to(there))
    _note(near, THING, agent[row], piece[row], gap, outward, here, velocity[row])


def _note(
    near: Closeness, kind: int, agent: Ints, piece: Ints, gap: Floats, outward: Floats, point: Floats, velocity: Floats
) -> None:
    """Each piece keeps what it will soonest be deepest in."""
    closing = -dot(velocity, outward)
    soon = gap - np.maximum(closing, 0.0) * _FELT_SECONDS / 2
    rows = np.argsort(-soon, kind="stable")
    rows = rows[soon[rows] < near.gap[agent[rows], piece[rows], kind]]
    slot = agent[rows], piece[rows], kind
    near.gap[slot], near.closing[slot] = gap[rows], closing[rows]
    near.outward[slot], near.point[slot] = outward[rows], point[rows]
