"""What a flying ball can run into during one tick: the ground, goals and moving bodies.

Each sweep takes the balls' `Paths` and gives the first `Hits` along them.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, concatenate, select
from ...basics.clock import TICK
from ...basics.geometry import TINY, UP, clamp, closest_on_segment, dot, length, rotate, smoothstep, unit, unrotate
from ...football.pitch import GoalFrames
from .contact import HAND_PARTS, PART_NAMES, Capsules, first_contact

# What was hit, where it is not a part of a body.
GROUND, WOODWORK, NET = -1, -2, -3
# Restitution and friction.
_GRASS, _POST, _NETTING = (0.62, 0.5), (0.72, 0.2), (0.07, 1.5)
_LIVELINESS = {"hand": 0.42, "forearm": 0.42, "head": 0.6, "shin": 0.55, "foot": 0.6}
_PART_RESTITUTION = np.array([_LIVELINESS.get(name.split()[-1], 0.25) for name in PART_NAMES])
_BODY_FRICTION = 0.3
# From this share of the way along a hand, the fingers give: they turn the ball aside and do not send it back.
_KNUCKLES = 0.7
# A ball that closes on a surface more slowly than this, in m/s, is sliding along it.
_SLIDING = 1e-6
_PUSHES, _CLEARANCE = 12, 1e-4


@dataclass(frozen=True)
class Paths:
    """Balls in straight flight over what is left of a tick."""

    ball: Ints  # (n,) Ascending.
    start: Floats  # (n, 3)
    velocity: Floats  # (n, 3)
    elapsed: Floats  # (n,) Seconds of the tick that are gone.
    radius: Floats  # (n,)
    ground: Floats  # (n,)


@dataclass(frozen=True)
class Hits:
    ball: Ints  # (n,)
    elapsed: Floats  # (n,) Seconds into the tick.
    normal: Floats  # (n, 3) Out of the surface.
    velocity: Floats  # (n, 3) Of the surface.
    restitution: Floats  # (n,)
    friction: Floats  # (n,)
    part: Ints  # (n,) Of a body, or GROUND, WOODWORK or NET.
    agent: Ints  # (n,) Or -1.


@dataclass(frozen=True)
class Neighbours:
    """Pairs of a ball and a body near it, and that body at both ends of the tick."""

    ball: Ints  # (m,)
    agent: Ints  # (m,)
    old: Capsules
    new: Capsules
    solid: Bools  # (m, P)


def earliest(found: list[Hits]) -> Hits:
    """The first hit of each ball, in the order of the balls."""
    hits = concatenate(found)
    order = np.lexsort((hits.elapsed, hits.ball))
    return select(hits, order[np.diff(hits.ball[order], prepend=-1) > 0])


def sweep_ground(paths: Paths) -> list[Hits]:
    height, sinking = paths.start[:, 2] - paths.ground - paths.radius, -paths.velocity[:, 2]
    rows = np.flatnonzero((sinking > _SLIDING) & (height < sinking * (TICK - paths.elapsed)))
    if not len(rows):
        return []
    wait = np.maximum(height[rows], 0.0) / sinking[rows]
    return [_still_hits(paths, rows, wait, np.tile(UP, (len(rows), 1)), _GRASS, GROUND)]


def sweep_goal(paths: Paths, goals: GoalFrames, goal: int) -> list[Hits]:
    facing, post = goals.facing[goal], goals.post_radius[goal]
    side, top, back = goals.width[goal] / 2 + post, goals.height[goal] + post, -goals.depth[goal]
    start = unrotate(facing, paths.start - goals.centre[goal])
    margin = (paths.radius + post + TICK * length(paths.velocity))[:, None]
    near = ((start + margin > [-side, back, 0.0]) & (start - margin < [side, 0.0, top])).all(axis=1)
    if not near.any():
        return []
    paths, start = select(paths, near), start[near]
    velocity, left, radius = unrotate(facing, paths.velocity), TICK - paths.elapsed, paths.radius[:, None]
    step, found = velocity * left[:, None], []

    if (start[:, 1] > -margin[near, 0]).any():
        corners = np.array([[-side, 0.0, 0.0], [-side, 0.0, top], [side, 0.0, top], [side, 0.0, 0.0]])
        shares = first_contact(start[:, None], (start + step)[:, None], corners[:-1], corners[1:], radius + post)
        rows, bar = np.nonzero(np.isfinite(shares))
        centre = start[rows] + step[rows] * shares[rows, bar, None]
        normal = unit(centre - closest_on_segment(centre, corners[bar], corners[bar + 1]))
        met = dot(velocity[rows], normal) < -_SLIDING
        if met.any():
            wait = shares[rows, bar] * left[rows]
            found.append(_still_hits(paths, rows[met], wait[met], rotate(facing, normal[met]), _POST, WOODWORK))

    # Four sheets, each solid from both sides: two sides, the back and the roof.
    axis, level = np.array([0, 0, 1, 2]), np.array([-side, side, back, top])
    outward = np.where(start[:, axis] < level, -1.0, 1.0)
    gap, closing = (start[:, axis] - level) * outward - radius, -velocity[:, axis] * outward
    rows, sheet = np.nonzero((closing > _SLIDING) & (gap < closing * left[:, None]))
    if len(rows):
        wait = np.maximum(gap[rows, sheet], 0.0) / closing[rows, sheet]
        x, y, z = (start[rows] + velocity[rows] * wait[:, None]).T
        edge = radius[rows, 0] + _CLEARANCE
        met = (np.abs(x) < side + edge) & (y > back - edge) & (y < 0) & (z < top + edge)
        if met.any():
            normal = facing.T[axis[sheet]] * outward[rows, sheet, None]
            found.append(_still_hits(paths, rows[met], wait[met], normal[met], _NETTING, NET))
    return found


def sweep_bodies(paths: Paths, bodies: Neighbours) -> list[Hits]:
    pairs = np.flatnonzero(np.isin(bodies.ball, paths.ball))
    if not len(pairs):
        return []
    paths = select(paths, np.searchsorted(paths.ball, bodies.ball[pairs]))
    old, new = select(bodies.old, pairs), select(bodies.new, pairs)
    # In the frame that moves with each part, the part is still; its turn within one tick is small.
    root_velocity, tip_velocity = (new.start - old.start) / TICK, (new.end - old.end) / TICK
    elapsed, left = paths.elapsed[:, None, None], TICK - paths.elapsed[:, None, None]
    root, tip = old.start + root_velocity * elapsed, old.end + tip_velocity * elapsed
    start = paths.start[:, None]
    along = clamp(dot(start - root, tip - root) / (dot(tip - root, tip - root) + TINY), 0.0, 1.0)[..., None]
    carried = root_velocity + (tip_velocity - root_velocity) * along
    relative = paths.velocity[:, None] - carried
    shares = first_contact(start, start + relative * left, root, tip, new.radius + paths.radius[:, None])
    hit = rows, part = np.nonzero(np.isfinite(shares) & bodies.solid[pairs])
    if not len(rows):
        return []
    wait = shares[hit] * left[rows, 0, 0]
    centre = paths.start[rows] + relative[hit] * wait[:, None]
    on_axis = closest_on_segment(centre, root[hit], tip[hit])
    normal = unit(centre - on_axis)
    reached = length(on_axis - root[hit]) / (length(tip[hit] - root[hit]) + TINY)
    giving = (part < HAND_PARTS) * smoothstep((reached - _KNUCKLES) / (1 - _KNUCKLES))
    restitution, friction = _PART_RESTITUTION[part] * (1 - 0.5 * giving), _BODY_FRICTION * (1 - 0.8 * giving)
    agent = bodies.agent[pairs[rows]]
    hits = Hits(paths.ball[rows], paths.elapsed[rows] + wait, normal, carried[hit], restitution, friction, part, agent)
    met = dot(relative[hit], normal) < -_SLIDING
    return [select(hits, met)] if met.any() else []


def push_clear(position: Floats, radius: Floats, ground: Floats, bodies: Neighbours) -> None:
    """Move the balls at `position` (N, 3) out of the bodies, where a limb has turned into one or pinned it."""
    ball, parts = bodies.ball, bodies.new
    lowest, pairs = (ground + radius)[ball], np.arange(len(ball))
    for _ in range(_PUSHES):
        centre = position[ball, None]
        away = centre - closest_on_segment(centre, parts.start, parts.end)
        reach = parts.radius + radius[ball, None]
        depth = np.where(bodies.solid, reach - length(away), 0.0)
        deepest = pairs, depth.argmax(axis=1)
        inside = depth[deepest] > _CLEARANCE
        if not inside.any():
            return
        away, reach, centre = away[deepest], reach[deepest], centre[:, 0]
        cleared = unit(away + TINY * UP) * reach[:, None]
        # A ball that is pressed into the ground can only squirt out sideways.
        cleared[:, 2] = np.maximum(cleared[:, 2], lowest - centre[:, 2] + away[:, 2])
        level = np.sqrt(np.maximum(reach**2 - cleared[:, 2] ** 2, 0.0))
        cleared[:, :2] = unit(away[:, :2] + 10 * TINY) * level[:, None]
        np.add.at(position, ball[inside], (cleared - away)[inside])


def _still_hits(
    paths: Paths, rows: Ints, wait: Floats, normal: Floats, surface: tuple[float, float], part: int
) -> Hits:
    restitution, friction, parts, agent = (np.full(len(rows), value) for value in (*surface, part, -1))
    return Hits(paths.ball[rows], paths.elapsed[rows] + wait, normal, 0 * normal, restitution, friction, parts, agent)
