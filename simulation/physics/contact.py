"""Bodies as capsules, and swept contact between them and moving objects."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.clock import TICK
from ...motion.body.skeleton import HUMAN_STATURE, JOINTS, Body, Joint, Pose
from ...perception.senses.truth import Touches

if not cython.compiled:
    from math import sqrt

    from ...basics.closest import closest_on_segment
    from ...basics.scalars import clamp
    from ...basics.vectors import TINY, Index, Mat, Vec, bool_at, float_at, int_at, mat_at, put, put_vec, vec_at

# Beyond the joints: the middle of the skull, both fingertips and both toes.
_SKULL, _TIP_L, _TIP_R, _TOE_L, _TOE_R = range(JOINTS, JOINTS + 5)
_SKULL_METRES = 0.1  # From its base, for an adult.
_SHORT_OF_TIP = 0.8  # A capsule's cap reaches past its end, so the ends stop at this share of the way to the tips.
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
_PART_COUNT = len(_PARTS)
HAND_PARTS = 2  # The hands come first.
_STARTS, _ENDS, _RADII = (np.array(column) for column in zip(*_PARTS.values(), strict=True))
_HIPS = Joint.HIPS
_HEAD = Joint.HEAD
_HANDS = np.array([Joint.HAND_L, Joint.HAND_R])
_FEET = np.array([Joint.FOOT_L, Joint.FOOT_R])
_BODY_SPAN = 0.85  # Of the stature.


@dataclass(frozen=True)
class Capsules:
    start: Floats  # (n, P, 3)
    end: Floats  # (n, P, 3)
    radius: Floats  # (n, P) Zero for a part that the rig lacks.

    @classmethod
    def through(cls, points: Floats, radius: Floats) -> "Capsules":
        return cls(points[:, _STARTS], points[:, _ENDS], radius)


def body_points(body: Body, pose: Pose, agents: Sequence[int] | Ints | None = None) -> Floats:
    """(n, points, 3) The ends of the capsules, of all agents unless some are given. The first are the joints."""
    joints = pose.position if agents is None else pose.position.take(agents, 0)
    points = np.empty((len(joints), _TOE_R + 1, 3))
    points[:, :_SKULL] = joints
    for row in range(len(joints)):
        agent: Index = row if agents is None else agents[row]
        up = mat_at(pose.rotation, agent, _HEAD).up
        put_vec(vec_at(joints, row, _HEAD) + up * (_SKULL_METRES * size_of(body, agent)), points, row, _SKULL)
        for side in range(2):
            hand, foot = int_at(_HANDS, side), int_at(_FEET, side)
            finger = vec_at(body.fingertip, agent, side) * _SHORT_OF_TIP
            toe = vec_at(body.toe, agent, side).times(Vec(_SHORT_OF_TIP, _SHORT_OF_TIP, 0.5))
            put_vec(vec_at(joints, row, hand) + mat_at(pose.rotation, agent, hand) * finger, points, row, _TIP_L + side)
            put_vec(vec_at(joints, row, foot) + mat_at(pose.rotation, agent, foot) * toe, points, row, _TOE_L + side)
    return points


def size_of(body: Body, agent: Index) -> float:
    """Its stature as a multiple of an adult's."""
    return float_at(body.stature, agent) / HUMAN_STATURE


def part_ends(points: Floats, row: Index, part: Index) -> tuple[Vec, Vec]:
    """Its root and tip, from `body_points`."""
    return vec_at(points, row, int_at(_STARTS, part)), vec_at(points, row, int_at(_ENDS, part))


def part_radius(body: Body, agent: Index, part: Index) -> float:
    """Zero for a part that the rig lacks."""
    return float_at(_RADII, part) * size_of(body, agent) if bool_at(body.present, agent, int_at(_STARTS, part)) else 0.0


def span_of(body: Body, agent: Index) -> float:
    """No part is further from the hips."""
    return _BODY_SPAN * float_at(body.stature, agent)


def part_radii(body: Body, agents: Ints | slice = slice(None)) -> Floats:
    return _RADII * body.size[agents, None] * body.present[agents][:, _STARTS]


def body_capsules(body: Body, pose: Pose, agents: Ints) -> Capsules:
    return Capsules.through(body_points(body, pose, agents), part_radii(body, agents))


def closest_approach(start: Vec, end: Vec, other_start: Vec, other_end: Vec) -> tuple[float, float]:
    """The least distance between two segments, and how far along the first it occurs (Ericson 2005, 5.1.9)."""
    first, second, apart = end - start, other_end - other_start, start - other_start
    a, b, e = first.dot(first) + TINY, first.dot(second), second.dot(second) + TINY
    c, f = first.dot(apart), second.dot(apart)
    along = clamp((b * f - c * e) / max(a * e - b * b, TINY * TINY), 0.0, 1.0)
    other = clamp((b * along + f) / e, 0.0, 1.0)
    along = clamp((b * other - c) / a, 0.0, 1.0)
    return (apart + first * along - second * other).length(), along


def closest_approaches(start: Floats, end: Floats, other_start: Floats, other_end: Floats) -> tuple[Floats, Floats]:
    """The same for arrays of ends (..., 3), broadcast together."""
    ends = np.stack(np.broadcast_arrays(start, end, other_start, other_end), axis=-2)
    pairs = ends.reshape(-1, 4, 3)
    distances, shares = np.empty(len(pairs)), np.empty(len(pairs))
    for row in range(len(pairs)):
        distance, along = closest_approach(
            vec_at(pairs, row, 0), vec_at(pairs, row, 1), vec_at(pairs, row, 2), vec_at(pairs, row, 3)
        )
        put(distance, distances, row)
        put(along, shares, row)
    return distances.reshape(ends.shape[:-2]), shares.reshape(ends.shape[:-2])


def first_contact(start: Vec, step: Vec, root: Vec, tip: Vec, reach: float) -> float:
    """The share of its `step` at which a point first comes within `reach` of a still segment, or inf."""
    offset, span = start - root, tip - root
    if offset.length() > reach + step.length() + span.length():
        return inf
    axis = span.unit()
    share = min(_entry(offset, step, reach), _entry(offset - span, step, reach))
    on_side = _entry(offset.reject(axis), step.reject(axis), reach)
    if on_side < share and 0 <= offset.dot(axis) + step.dot(axis) * on_side <= span.length():
        share = on_side
    return share if share <= 1 else inf


@cython.cfunc
def _entry(offset: Vec, step: Vec, reach: float) -> float:
    """The first share of `step` at which `offset` is no longer than `reach`, or inf."""
    closing, outside = -offset.dot(step), offset.dot(offset) - reach * reach
    if outside <= 0:
        return 0.0
    discriminant = closing * closing - step.dot(step) * outside
    return outside / max(closing + sqrt(discriminant), TINY) if closing > 0 and discriminant > 0 else inf


def nearest_sphere(axes: Mat, toward: Vec) -> tuple[float, Vec]:
    """Of the largest spheres that fit in a box: the radius, and the offset of the one nearest `toward`."""
    radius = min(axes.right.length(), axes.forward.length(), axes.up.length())
    offset = _slid(axes.right, toward, radius) + _slid(axes.forward, toward, radius) + _slid(axes.up, toward, radius)
    return radius, offset


@cython.cfunc
def _slid(axis: Vec, toward: Vec, radius: float) -> Vec:
    way, room = axis.unit(), axis.length() - radius
    return way * clamp(way.dot(toward), -room, room)


def find_touches(
    tick: int, body: Body, before: Pose, after: Pose, start: Floats, end: Floats, axes: Floats, solid: Bools
) -> Touches | None:
    """The first contact of each agent and stimulus in the tick that ends at `tick`, with both of them moving.

    A stimulus moves from `start` to `end` (W, S, 3), and is its bounding box `axes` (W, S, 3, 3) with the edges rounded
    as far as they go: a sphere for a ball, a slab for a wall. Only pairs that are `solid` (A, S) count.
    """
    agents, stimuli = _near_pairs(body, after, start, end, axes, solid)
    if not agents:
        return None
    old, new = body_points(body, before, agents), body_points(body, after, agents)
    touches, met = blank_touches(len(agents)), []
    touches.agent[:], touches.stimulus[:] = agents, stimuli
    for pair in range(len(agents)):
        agent, stimulus = int_at(touches.agent, pair), int_at(touches.stimulus, pair)
        origin, box = vec_at(start, agent % len(start), stimulus), mat_at(axes, agent % len(axes), stimulus)
        step, first = vec_at(end, agent % len(end), stimulus) - origin, inf
        for part in range(_PART_COUNT):
            thickness = part_radius(body, agent, part)
            if not thickness:
                continue
            old_root, old_tip = part_ends(old, pair, part)
            new_root, new_tip = part_ends(new, pair, part)
            # In the frame that moves with a part, the part is still; its turn within one tick is small.
            travel = (new_root + new_tip - old_root - old_tip) / 2
            root, tip = (old_root + new_root - travel) / 2, (old_tip + new_tip - travel) / 2
            radius, inset = nearest_sphere(box, (root + tip) / 2 - origin)
            share = first_contact(origin + inset, step - travel, root, tip, thickness + radius)
            if share < first:
                first, centre = share, origin + step * share
                on_axis = closest_on_segment(centre + inset, root + travel * share, tip + travel * share)
                normal = (centre + inset - on_axis).unit()
                put(part, touches.part, pair)
                put((tick - 1 + share) * TICK, touches.time, pair)
                put_vec(on_axis + normal * thickness, touches.point, pair)
                put_vec(normal, touches.normal, pair)
                put_vec(centre, touches.centre, pair)
                put_vec(travel / TICK, touches.velocity, pair)
        if first < inf:
            met.append(pair)
    return select(touches, np.array(met)) if met else None


def blank_touches(count: int) -> Touches:
    """Rows to write to."""
    numbers, vectors = np.zeros((3, count), int), np.zeros((4, count, 3))
    return Touches(numbers[0], numbers[1], numbers[2], np.zeros(count), vectors[0], vectors[1], vectors[2], vectors[3])


@cython.cfunc
def _near_pairs(
    body: Body, pose: Pose, start: Floats, end: Floats, axes: Floats, solid: Bools
) -> tuple[list[int], list[int]]:
    """The agents and stimuli that may touch."""
    agents, stimuli = [], []
    count: Index = solid.shape[1]
    for agent in range(len(pose.position)):
        hips, span = vec_at(pose.position, agent, _HIPS), span_of(body, agent)
        for stimulus in range(count):
            if not bool_at(solid, agent % len(solid), stimulus):
                continue
            centre, box = vec_at(end, agent % len(end), stimulus), mat_at(axes, agent % len(axes), stimulus)
            reach = span + (centre - vec_at(start, agent % len(start), stimulus)).length()
            extent = sqrt(box.right.dot(box.right) + box.forward.dot(box.forward) + box.up.dot(box.up))
            if (centre - hips).length() < reach + extent:
                # A wall or a stage is near everybody by its centre and size, and near few by its surface.
                radius, inset = nearest_sphere(box, hips - centre)
                if (centre + inset - hips).length() < reach + radius:
                    agents.append(agent)
                    stimuli.append(stimulus)
    return agents, stimuli
