"""Where loose props meet moving bodies."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.clock import TICK
from ...basics.geometry import TINY, UP, clamp, closest_on_segment, dot, length, smoothstep, unit
from ...motion.body.skeleton import Body, Joint, Pose
from ...motion.requests.knowledge import Intent
from .contact import BODY_SPAN, HAND_PARTS, PART_NAMES, Capsules, body_capsules, first_contact, nearest_sphere
from .obstacles import CLEARANCE, SLIDING, Hits, Paths
from .state import Mode, PropState

_LIVELINESS = {"hand": 0.42, "forearm": 0.42, "head": 0.6, "shin": 0.55, "foot": 0.6}
_PART_RESTITUTION = np.array([_LIVELINESS.get(name.split()[-1], 0.25) for name in PART_NAMES])
_BODY_FRICTION = 0.3
# From this share of the way along a hand, the fingers give: they turn the ball aside and do not send it back.
_KNUCKLES = 0.7
_PUSHES = 12
LIMBS = np.array([name.startswith(("left", "right")) for name in PART_NAMES])
_ARMS = np.array([name.endswith(("hand", "arm")) for name in PART_NAMES])
# A prop that is faster, in m/s, cannot be simply taken: it must be caught, and may be spilled.
_FASTEST_TAKEN = 12.0


@dataclass(frozen=True)
class Bodies:
    """The agents during one tick."""

    body: Body
    before: Pose
    after: Pose
    intent: Intent
    apart: bool  # Agent and world are the same number.
    lets_by: Callable[[Ints, Ints], Bools] | None = None  # See `Game`.

    def are_taking(self, agent: Ints, stimulus: Ints, velocity: Floats) -> Bools:
        return (self.intent.taking[agent] == stimulus) & (length(velocity) < _FASTEST_TAKEN)


@dataclass(frozen=True)
class Neighbours:
    """Pairs of a prop and a body near it, and that body at both ends of the tick.

    To each part, a box is the nearest sphere that fits in it. The part is shifted so that this is the middle one.
    """

    prop: Ints  # (m,)
    agent: Ints  # (m,)
    old: Capsules
    new: Capsules
    solid: Bools  # (m, P)

    def gaps(self, props: PropState) -> Floats:
        """(m, P) From each prop's surface to each part's, at the nearer end of the tick."""
        centre = props.position[self.prop, None]
        distance = length(centre - closest_on_segment(centre, self.new.start, self.new.end))
        travel = np.maximum(length(self.new.start - self.old.start), length(self.new.end - self.old.end))
        return distance - travel - self.new.radius - props.inner_radius[self.prop, None]


def find_neighbours(props: PropState, bodies: Bodies) -> Neighbours | None:
    rows = np.flatnonzero(props.mode >= Mode.FREE)
    agents = props.world[rows, None] if bodies.apart else np.arange(len(bodies.body.stature))[None]
    reach = (props.radius + TICK * length(props.velocity))[rows, None] + BODY_SPAN * bodies.body.stature[agents]
    near = length(props.position[rows, None] - bodies.after.position[agents, Joint.HIPS]) < reach
    near &= (props.mode[rows, None] != Mode.HELD) | (props.holder[rows, None] != agents)
    if not near.any():
        return None
    prop, agent = rows[np.nonzero(near)[0]], np.broadcast_to(agents, near.shape)[near]
    old, new = (body_capsules(bodies.body, pose, agent) for pose in (bodies.before, bodies.after))
    if not props.is_ball[prop].all():
        centre = props.position[prop, None]
        inset = nearest_sphere(props.axes(prop), closest_on_segment(centre, new.start, new.end) - centre)[1]
        old, new = (replace(parts, start=parts.start - inset, end=parts.end - inset) for parts in (old, new))
    spared = bodies.are_taking(agent, props.stimulus[prop], props.velocity[prop])[:, None] & LIMBS
    spared |= (bodies.intent.passing[agent] == props.stimulus[prop])[:, None]
    # Capsules are fatter than arms, and would sweep a table clear of all but the thing that is wanted.
    spared |= ((bodies.intent.taking[agent] >= 0) & (props.still_ticks[prop] > 0))[:, None] & _ARMS
    if bodies.lets_by:
        spared |= bodies.lets_by(prop, agent)[:, None]
    return Neighbours(prop, agent, old, new, (new.radius > 0) & ~spared & ~are_holders(props, prop, agent)[:, None])


def are_holders(props: PropState, prop: Ints, agent: Ints) -> Bools:
    return props.with_holder[prop] & (props.holder[prop] == agent)


def sweep_bodies(paths: Paths, bodies: Neighbours) -> list[Hits]:
    pairs, paths = paths.paired_with(bodies.prop)
    if not len(pairs):
        return []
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
    hits = Hits(paths.prop[rows], paths.elapsed[rows] + wait, normal, carried[hit], restitution, friction, part, agent)
    met = dot(relative[hit], normal) < -SLIDING
    return [select(hits, met)] if met.any() else []


def push_clear(position: Floats, radius: Floats, floor: Floats, bodies: Neighbours) -> None:
    """Move the props at `position` (N, 3) out of the bodies, where a limb has turned into one or pinned it."""
    prop, parts = bodies.prop, bodies.new
    lowest, pairs = (floor + radius)[prop], np.arange(len(prop))
    for _ in range(_PUSHES):
        centre = position[prop, None]
        away = centre - closest_on_segment(centre, parts.start, parts.end)
        reach = parts.radius + radius[prop, None]
        depth = np.where(bodies.solid, reach - length(away), 0.0)
        deepest = pairs, depth.argmax(axis=1)
        inside = depth[deepest] > CLEARANCE
        if not inside.any():
            return
        away, reach, centre = away[deepest], reach[deepest], centre[:, 0]
        cleared = unit(away + TINY * UP) * reach[:, None]
        # A prop that is pressed into the ground can only squirt out sideways.
        cleared[:, 2] = np.maximum(cleared[:, 2], lowest - centre[:, 2] + away[:, 2])
        level = np.sqrt(np.maximum(reach**2 - cleared[:, 2] ** 2, 0.0))
        cleared[:, :2] = unit(away[:, :2] + 10 * TINY) * level[:, None]
        np.add.at(position, prop[inside], (cleared - away)[inside])
