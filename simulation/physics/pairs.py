"""Where two props touch. Boxes are tested on their separating axes (Gottschalk et al. 1996)."""

from itertools import product

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import TINY, clamp, cross, length, unit
from .contact import closest_approaches
from .impulses import Contacts
from .obstacles import CLEARANCE
from .state import PropState

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_EDGES = np.array([(a, b) for a in range(8) for b in range(a) if (_CORNERS[a] != _CORNERS[b]).sum() == 1])
_STEP_SHARE = 0.25  # Of the thinner one's inner radius, between the places at which a passing pair is tried.
_MOST_STEPS = 200
_PARALLEL_SINE = 0.05
# Edges meet each other only if no face is nearly as good, since a face gives steadier contacts.
_EDGE_LEAD_METRES = 1e-3
_EDGE_COSINE = np.cos(np.radians(8))
# Centres that are nearer than this share of their distance when touching are of props that lie one inside the other.
_NESTED_SHARE = 0.5


def are_nested(props: PropState, prop: int, other: int) -> bool:
    """As an apple is in the box round its bowl."""
    apart = props.position[prop] - props.position[other]
    gap, normal = _separation(props, prop, other, apart[None])
    return bool(gap[0] < 0 and apart @ normal[0] < _NESTED_SHARE * (apart @ normal[0] - gap[0]))


def touch(props: PropState, prop: int, other: int, travel: Floats, margin: float) -> Contacts | None:
    """The contacts where they first meet, or come within `margin`, as `prop` goes by `travel` against the other."""
    apart, thinner = props.position[prop] - props.position[other], props.inner_radius[[prop, other]].min()
    steps = min(int(np.ceil(length(travel) / (_STEP_SHARE * thinner))), _MOST_STEPS)
    shares = np.arange(steps + 1) / max(steps, 1)
    gaps, normals = _separation(props, prop, other, apart + shares[:, None] * travel)
    if gaps.min() > margin:
        return None
    at = 0 if gaps[0] < CLEARANCE else int((gaps < 0).argmax() if gaps.min() < 0 else gaps.argmin())
    offset, normal, gap = shares[at] * travel, normals[at], gaps[at : at + 1]
    if at and gaps[at] < 0:
        offset = offset - travel / steps * gaps[at] / (gaps[at] - gaps[at - 1])
        gap, (normal,) = _separation(props, prop, other, (apart + offset)[None])
    centre, other_centre = props.position[prop] + offset, props.position[other]
    if props.is_ball[prop]:
        points = (centre - normal * props.radius[prop])[None]
    elif props.is_ball[other]:
        points = other_centre + normal * (props.radius[other] + gap[:, None])
    else:
        points, normal, gap = _between_boxes(props, prop, other, centre, normal, float(gap[0]))
        is_near = gap < gap.min(initial=np.inf) + margin
        points, gap = points[is_near], gap[is_near]
    if not len(gap):
        return None
    normals = np.tile(normal, (len(gap), 1))
    found = Contacts.of(prop, other, points, normals, gap, 0 * normals)
    found.point[:] -= offset
    found.gap[:] -= offset @ normal
    return found


def _separation(props: PropState, prop: int, other: int, apart: Floats) -> tuple[Floats, Floats]:
    """The gaps (k,) with their centres so far `apart` (k, 3), and the normals (k, 3) out of the other."""
    if props.is_ball[prop] and props.is_ball[other]:
        return length(apart) - props.radius[prop] - props.radius[other], unit(apart)
    if props.is_ball[other]:
        gaps, normals = _separation(props, other, prop, -apart)
        return gaps, -normals
    if props.is_ball[prop]:
        local = apart @ props.rotation[other]
        beyond = np.abs(local) - props.half[other]
        outside, deepest = np.maximum(beyond, 0.0), beyond.max(axis=1, keepdims=True)
        way = np.copysign(unit(np.where(deepest > 0, outside, beyond == deepest)), local)
        return length(outside) + np.minimum(deepest[:, 0], 0.0) - props.radius[prop], way @ props.rotation[other].T
    ours, theirs = props.rotation[prop].T, props.rotation[other].T
    across = cross(ours.repeat(3, axis=0), np.tile(theirs, (3, 1)))
    axes = np.vstack([ours, theirs, unit(across[length(across) > _PARALLEL_SINE])])
    along = apart @ axes.T
    gaps = np.abs(along) - np.abs(axes @ ours.T) @ props.half[prop] - np.abs(axes @ theirs.T) @ props.half[other]
    best = np.arange(len(apart)), gaps.argmax(axis=1)
    return gaps[best], axes[best[1]] * np.copysign(1.0, along[best])[:, None]


def _between_boxes(
    props: PropState, prop: int, other: int, centre: Floats, normal: Floats, gap: float
) -> tuple[Floats, Floats, Floats]:
    """The points on the first, whose middle is at `centre`, their normal and their gaps."""
    rows, centres = np.array([prop, other]), np.array([centre, props.position[other]])
    axes, faces = props.axes(rows), props.rotation[rows].swapaxes(1, 2).reshape(6, 3)
    gaps = np.abs(faces @ (centres[0] - centres[1])) - np.abs(faces @ axes).sum(axis=(0, 2))
    face = int(gaps.argmax())
    if gap > gaps[face] + _EDGE_LEAD_METRES and abs(faces[face] @ normal) < _EDGE_COSINE:
        start, end = _foremost_edge(centres[0], axes[0], -normal)
        along = closest_approaches(start, end, *_foremost_edge(centres[1], axes[1], normal))[1]
        return (start + (end - start) * along)[None], normal, np.array([gap])
    (base, axis), incident = divmod(face, 3), 1 - face // 3
    frame, half = props.rotation[rows[base]].copy(), props.half[rows[base]]
    frame[:, axis] *= np.copysign(1.0, faces[face] @ (centres[incident] - centres[base]))
    points = _over_face((centres[incident] - centres[base]) @ frame, frame.T @ axes[incident], half, axis)
    heights, points = points[:, axis] - half[axis], centres[base] + points @ frame.T
    if incident == 0:
        return points, frame[:, axis], heights
    return points - frame[:, axis] * heights[:, None], -frame[:, axis], heights


def _foremost_edge(centre: Floats, axes: Floats, way: Floats) -> tuple[Floats, Floats]:
    signs, along = np.sign(way @ axes), int(np.abs(unit(axes.T) @ way).argmin())
    signs[along] = 0.0
    return centre + axes @ signs - axes[:, along], centre + axes @ signs + axes[:, along]


def _over_face(centre: Floats, axes: Floats, half: Floats, axis: int) -> Floats:
    """(k, 3) The corners of the part of a box that is over a face of another, in the frame of that other."""
    room, up = np.where(np.arange(3) == axis, np.inf, half + CLEARANCE), np.eye(3)[axis]
    corners = centre + _CORNERS @ axes.T
    start, step = corners[_EDGES[:, 0]], corners[_EDGES[:, 1]] - corners[_EDGES[:, 0]]
    enters, leaves = _within(start, step, room)
    is_over = np.maximum(enters, 0.0) <= np.minimum(leaves, 1.0)
    found = [(start + step * clamp(share, 0.0, 1.0)[:, None])[is_over] for share in (enters, leaves)]
    under, inward = _CORNERS[_CORNERS[:, axis] > 0] * half, np.linalg.inv(axes)
    enters, leaves = _within((under - centre) @ inward.T, np.tile(inward @ up, (4, 1)), np.ones(3))
    points = np.vstack([*found, under[enters <= leaves] + up * enters[enters <= leaves, None]])
    is_repeated = np.tril(length(points[:, None] - points) < 10 * CLEARANCE, -1).any(axis=1)
    return points[~is_repeated]


def _within(start: Floats, step: Floats, half: Floats) -> tuple[Floats, Floats]:
    """After how many steps each line (k, 3) enters and leaves a box round the origin."""
    step = np.where(np.abs(step) < TINY, TINY, step)
    first, second = (-half - start) / step, (half - start) / step
    return np.minimum(first, second).max(axis=1), np.maximum(first, second).min(axis=1)
