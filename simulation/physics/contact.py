"""Bodies as capsules, and swept contact between them and moving objects."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import TINY, clamp, closest_on_segment, dot, length, reject, rotate, unit, unrotate
from ...motion.body.skeleton import FEET, HANDS, Body, Joint, Pose
from ...perception.senses.truth import Touches

# Beyond the joints: the middle of the skull, both fingertips and both toes.
_SKULL, _TIP_L, _TIP_R, _TOE_L, _TOE_R = range(len(Joint), len(Joint) + 5)
# Each part's two ends, and its radius on an adult.
_PARTS = {
    "left hand": (Joint.HAND_L, _TIP_L, 0.043),
    "right hand": (Joint.HAND_R, _TIP_R, 0.043),
    "left forearm": (Joint.FOREARM_L, Joint.HAND_L, 0.042),
    "right forearm": (Joint.FOREARM_R, Joint.HAND_R, 0.042),
    "left upper arm": (Joint.UPPER_ARM_L, Joint.FOREARM_L, 0.052),
    "right upper arm": (Joint.UPPER_ARM_R, Joint.FOREARM_R, 0.052),
    "head": (Joint.HEAD, _SKULL, 0.095),
    "trunk": (Joint.HIPS, Joint.CHEST, 0.13),
    "shoulders": (Joint.UPPER_ARM_L, Joint.UPPER_ARM_R, 0.08),
    "left thigh": (Joint.THIGH_L, Joint.SHIN_L, 0.075),
    "right thigh": (Joint.THIGH_R, Joint.SHIN_R, 0.075),
    "left shin": (Joint.SHIN_L, Joint.FOOT_L, 0.055),
    "right shin": (Joint.SHIN_R, Joint.FOOT_R, 0.055),
    "left foot": (Joint.FOOT_L, _TOE_L, 0.045),
    "right foot": (Joint.FOOT_R, _TOE_R, 0.045),
}
PART_NAMES = tuple(_PARTS)
HAND_PARTS = 2  # The hands come first.
_STARTS, _ENDS, _RADII = (np.array(column) for column in zip(*_PARTS.values(), strict=True))
# No part is further from the hips than this share of the stature.
BODY_SPAN = 0.85
_NEVER = 2.0


@dataclass(frozen=True)
class Capsules:
    start: Floats  # (n, P, 3)
    end: Floats  # (n, P, 3)
    radius: Floats  # (n, P) Zero for a part that the rig lacks.

    @classmethod
    def through(cls, points: Floats, radius: Floats) -> "Capsules":
        return cls(points[:, _STARTS], points[:, _ENDS], radius)


def body_points(body: Body, pose: Pose, agents: Ints | slice = slice(None)) -> Floats:
    """(n, points, 3) The ends of the capsules. The first are the joints."""
    position, rotation, size = pose.position[agents], pose.rotation[agents], body.size[agents]
    skull = position[:, Joint.HEAD] + rotation[:, Joint.HEAD, :, 2] * (0.1 * size[:, None])
    # A capsule's cap reaches past its end, so the ends stop short of the tips.
    tips = position[:, HANDS] + rotate(rotation[:, HANDS], 0.8 * body.fingertip[agents])
    toes = position[:, FEET] + rotate(rotation[:, FEET], body.toe[agents] * [0.8, 0.8, 0.5])
    return np.concatenate([position, skull[:, None], tips, toes], axis=1)


def part_radii(body: Body, agents: Ints | slice = slice(None)) -> Floats:
    return _RADII * body.size[agents, None] * body.present[agents][:, _STARTS]


def body_capsules(body: Body, pose: Pose, agents: Ints) -> Capsules:
    return Capsules.through(body_points(body, pose, agents), part_radii(body, agents))


def closest_approach(start: Floats, end: Floats, other_start: Floats, other_end: Floats) -> tuple[Floats, Floats]:
    """The least distance between two segments, and how far along the first it occurs (Ericson 2005, 5.1.9)."""
    first, second, apart = end - start, other_end - other_start, start - other_start
    a, b, e = dot(first, first) + TINY, dot(first, second), dot(second, second) + TINY
    c, f = dot(first, apart), dot(second, apart)
    along = clamp((b * f - c * e) / np.maximum(a * e - b * b, TINY * TINY), 0.0, 1.0)
    other = clamp((b * along + f) / e, 0.0, 1.0)
    along = clamp((b * other - c) / a, 0.0, 1.0)
    return length(apart + first * along[..., None] - second * other[..., None]), along


def first_contact(start: Floats, end: Floats, axis_start: Floats, axis_end: Floats, reach: Floats) -> Floats:
    """The share of the way at which a moving point first comes within `reach` of a still segment, or inf."""
    step, offset, span = end - start, start - axis_start, axis_end - axis_start
    axis = unit(span)
    side = _entry(reject(offset, axis), reject(step, axis), reach)
    along = dot(offset, axis) + dot(step, axis) * side
    side = np.where((along >= 0) & (along <= length(span)), side, _NEVER)
    share = np.minimum(side, np.minimum(_entry(offset, step, reach), _entry(offset - span, step, reach)))
    return np.where(share <= 1, share, np.inf)


def _entry(offset: Floats, step: Floats, reach: Floats) -> Floats:
    """The first share of `step` at which `offset` is no longer than `reach`, or `_NEVER`."""
    closing, outside = -dot(offset, step), dot(offset, offset) - reach**2
    discriminant = closing**2 - dot(step, step) * outside
    share = outside / np.maximum(closing + np.sqrt(np.abs(discriminant)), TINY)
    return np.where(outside <= 0, 0.0, np.where((closing > 0) & (discriminant > 0), share, _NEVER))


def find_touches(
    tick: int, body: Body, before: Pose, after: Pose, start: Floats, end: Floats, axes: Floats, solid: Bools
) -> Touches | None:
    """The first contact of each agent and stimulus in the tick that ends at `tick`, with both of them moving.

    A stimulus moves from `start` to `end` (W, S, 3), and is its bounding box `axes` (W, S, 3, 3) with the edges rounded
    as far as they go: a sphere for a ball, a slab for a wall. Only pairs that are `solid` (A, S) count.
    """
    hips, span = after.position[:, Joint.HIPS], BODY_SPAN * body.stature
    extent = length(end - start) + np.sqrt(np.einsum("...ij,...ij->...", axes, axes))
    agent, stimulus = np.nonzero(solid & (length(end - hips[:, None]) < span[:, None] + extent))
    if not len(agent):
        return None
    start, end, axes = (values[agent % len(values), stimulus] for values in (start, end, axes))
    # A wall or a stage is near everybody by its centre and size, and near few by its surface.
    radius, inset = nearest_sphere(axes, (hips[agent] - end)[:, None])
    near = length(end + inset[:, 0] - hips[agent]) < span[agent] + radius + length(end - start)
    if not near.any():
        return None
    agent, stimulus, start, end, axes = (values[near] for values in (agent, stimulus, start, end, axes))
    old, new = body_capsules(body, before, agent), body_capsules(body, after, agent)
    # In the frame that moves with each part, the part is still; its turn within one tick is small.
    travel = (new.start + new.end - old.start - old.end) / 2
    axis_start, axis_end = (old.start + new.start - travel) / 2, (old.end + new.end - travel) / 2
    origin, step = start[:, None], (end - start)[:, None]
    radius, inset = nearest_sphere(axes, (axis_start + axis_end) / 2 - origin)
    reach = new.radius + radius[:, None]
    shares = first_contact(origin + inset, origin + inset + step - travel, axis_start, axis_end, reach)
    shares[new.radius == 0] = np.inf
    rows = np.flatnonzero(np.isfinite(shares).any(axis=1))
    if not len(rows):
        return None
    hit = rows, shares[rows].argmin(axis=1)
    share = shares[hit][:, None]
    centre = origin[rows, 0] + step[rows, 0] * share
    carried = travel[hit] * share
    on_axis = closest_on_segment(centre + inset[hit], axis_start[hit] + carried, axis_end[hit] + carried)
    normal = unit(centre + inset[hit] - on_axis)
    time, point = (tick - 1 + share[:, 0]) * TICK, on_axis + normal * new.radius[hit][:, None]
    return Touches(agent[rows], stimulus[rows], hit[1], time, point, normal, centre, travel[hit] / TICK)


def nearest_sphere(axes: Floats, toward: Floats) -> tuple[Floats, Floats]:
    """Of the largest spheres that fit in each box (n, 3, 3): the radius, and the offset of the one nearest `toward`."""
    half = length(axes.swapaxes(-1, -2))
    frame, radius = (axes / np.maximum(half, TINY)[:, None])[:, None], half.min(axis=-1)
    room = (half - radius[:, None])[:, None]
    return radius, rotate(frame, clamp(unrotate(frame, toward), -room, room))
