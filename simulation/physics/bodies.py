"""Where loose props meet moving bodies."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import cython
import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK
from ...motion.body.skeleton import Body, Joint, Pose
from ...motion.requests.knowledge import Intent
from .contact import HAND_PARTS, PART_NAMES, body_points
from .obstacles import CLEARANCE, SLIDING
from .state import Mode, PropState

if not cython.compiled:
    from math import sqrt

    from ...basics.closest import closest_on_segment
    from ...basics.scalars import clamp, smoothstep
    from ...basics.vectors import (
        TINY,
        UP,
        ZERO,
        Flag,
        Index,
        Mat,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_vec,
        vec_at,
    )
    from .contact import first_contact, nearest_sphere, part_ends, part_radius, span_of
    from .obstacles import Path

_LIVELINESS = {"hand": 0.42, "forearm": 0.42, "head": 0.6, "shin": 0.55, "foot": 0.6}
_PART_RESTITUTION = np.array([_LIVELINESS.get(name.split()[-1], 0.25) for name in PART_NAMES])
_BODY_FRICTION = 0.3
# From this share of the way along a hand, the fingers give: they turn the ball aside and do not send it back.
_KNUCKLES = 0.7
_PUSHES = 12
_LIMBS = np.array([name.startswith(("left", "right")) for name in PART_NAMES])
_ARMS = np.array([name.endswith(("hand", "arm")) for name in PART_NAMES])
# A prop that is faster, in m/s, cannot be simply taken: it must be caught, and may be spilled.
_FASTEST_TAKEN = 12.0
_PARTS = len(PART_NAMES)
_HIPS = Joint.HIPS
_OLD_ROOT, _OLD_TIP, _ROOT, _TIP = range(4)


@dataclass
class Bodies:
    """The agents during one tick."""

    body: Body
    before: Pose
    after: Pose
    intent: Intent
    apart: bool  # Agent and world are the same number.
    lets_by: Callable[[int, int], bool] | None = None  # See `Game`.


def is_taking(bodies: Bodies, agent: Index, stimulus: Index, velocity: Vec) -> Flag:
    return int_at(bodies.intent.taking, agent) == stimulus and velocity.length() < _FASTEST_TAKEN


def spares(bodies: Bodies, agent: Index, part: Index, stimulus: Index, velocity: Vec) -> Flag:
    """Limbs do not knock what they are taking."""
    return bool_at(_LIMBS, part) and is_taking(bodies, agent, stimulus, velocity)


def is_with(props: PropState, prop: Index, agent: Index) -> Flag:
    return bool_at(props.with_holder, prop) and int_at(props.holder, prop) == agent


def find_neighbours(props: PropState, rows: list[int], bodies: Bodies) -> "Neighbours | None":
    """Of the props `rows`, which are all that are loose or held."""
    near_props, near_agents, position = [], [], bodies.after.position
    prop: Index
    for prop in rows:
        centre, world = vec_at(props.position, prop), int_at(props.world, prop)
        reach = float_at(props.radius, prop) + TICK * vec_at(props.velocity, prop).length()
        holder = int_at(props.holder, prop) if int_at(props.mode, prop) == Mode.HELD else -1
        first: Index = world if bodies.apart else 0
        last: Index = world + 1 if bodies.apart else len(position)
        for agent in range(first, last):
            distance = (centre - vec_at(position, agent, _HIPS)).length()
            if agent != holder and distance < reach + span_of(bodies.body, agent):
                near_props.append(prop)
                near_agents.append(agent)
    return Neighbours(props, np.array(near_props), np.array(near_agents), bodies) if near_props else None


class Neighbours:
    """Pairs of a prop and a body near it, and that body at both ends of the tick.

    To each part, a box is the nearest sphere that fits in it. The part is shifted so that this is the middle one.
    """

    def __init__(self, props: PropState, prop: Ints, agent: Ints, bodies: Bodies) -> None:
        """The pairs are in the order of their props."""
        self._props, self._prop, self._agent = props, prop, agent
        self._first = prop.searchsorted(np.arange(len(props.mode) + 1))  # (N + 1,) Of each prop's pairs.
        self._ends = np.empty((len(prop), _PARTS, _TIP + 1, 3))
        self._radius = np.empty((len(prop), _PARTS))
        self._is_solid = np.empty((len(prop), _PARTS), bool)
        old, new = body_points(bodies.body, bodies.before, agent), body_points(bodies.body, bodies.after, agent)
        for pair in range(len(prop)):
            self._place_parts(pair, old, new, bodies.body)
            self._choose_solid_parts(pair, bodies)

    def _place_parts(self, pair: Index, old: Floats, new: Floats, body: Body) -> None:
        props, prop, agent = self._props, int_at(self._prop, pair), int_at(self._agent, pair)
        centre, is_ball = vec_at(props.position, prop), bool_at(props.is_ball, prop)
        turn, half = mat_at(props.rotation, prop), vec_at(props.half, prop)
        box = Mat(turn.right * half.x, turn.forward * half.y, turn.up * half.z)
        for part in range(_PARTS):
            old_root, old_tip = part_ends(old, pair, part)
            root, tip = part_ends(new, pair, part)
            inset = ZERO
            if not is_ball:
                _, inset = nearest_sphere(box, closest_on_segment(centre, root, tip) - centre)
            put_vec(old_root - inset, self._ends, pair, part, _OLD_ROOT)
            put_vec(old_tip - inset, self._ends, pair, part, _OLD_TIP)
            put_vec(root - inset, self._ends, pair, part, _ROOT)
            put_vec(tip - inset, self._ends, pair, part, _TIP)
            put(part_radius(body, agent, part), self._radius, pair, part)

    def _choose_solid_parts(self, pair: Index, bodies: Bodies) -> None:
        props, prop, agent = self._props, int_at(self._prop, pair), int_at(self._agent, pair)
        stimulus = int_at(props.stimulus, prop)
        passes: Flag = is_with(props, prop, agent) or int_at(bodies.intent.passing, agent) == stimulus
        if bodies.lets_by is not None and bodies.lets_by(prop, agent):
            passes = True
        is_wanted = is_taking(bodies, agent, stimulus, vec_at(props.velocity, prop))
        # Capsules are fatter than arms, and would sweep a table clear of all but the thing that is wanted.
        is_bystander: Flag = int_at(bodies.intent.taking, agent) >= 0 and int_at(props.still_ticks, prop) > 0
        for part in range(_PARTS):
            is_spared = passes or (is_wanted and bool_at(_LIMBS, part)) or (is_bystander and bool_at(_ARMS, part))
            put(float_at(self._radius, pair, part) > 0 and not is_spared, self._is_solid, pair, part)

    def _gap(self, pair: Index, part: Index) -> float:
        """From the prop's surface to the part's, at the nearer end of the tick."""
        prop, ends = int_at(self._prop, pair), self._ends
        centre = vec_at(self._props.position, prop)
        root, tip = vec_at(ends, pair, part, _ROOT), vec_at(ends, pair, part, _TIP)
        root_travel, tip_travel = root - vec_at(ends, pair, part, _OLD_ROOT), tip - vec_at(ends, pair, part, _OLD_TIP)
        distance = (centre - closest_on_segment(centre, root, tip)).length()
        distance -= max(root_travel.length(), tip_travel.length())
        return distance - float_at(self._radius, pair, part) - float_at(self._props.inner_radius, prop)

    def gap_to_solid(self, prop: Index) -> float:
        """To the nearest part that it would meet, or inf."""
        least = inf
        for pair in range(int_at(self._first, prop), int_at(self._first, prop + 1)):
            for part in range(_PARTS):
                if bool_at(self._is_solid, pair, part):
                    least = min(least, self._gap(pair, part))
        return least

    def gap_to(self, prop: Index, agent: Index) -> float:
        """To the nearest part of that body, or inf if it is no neighbour."""
        least = inf
        for pair in range(int_at(self._first, prop), int_at(self._first, prop + 1)):
            if int_at(self._agent, pair) == agent:
                for part in range(_PARTS):
                    least = min(least, self._gap(pair, part))
        return least

    def sweep(self, path: Path) -> None:
        for pair in range(int_at(self._first, path.prop), int_at(self._first, path.prop + 1)):
            for part in range(_PARTS):
                if bool_at(self._is_solid, pair, part):
                    self._sweep_part(path, pair, part)

    def _sweep_part(self, path: Path, pair: Index, part: Index) -> None:
        root, tip = vec_at(self._ends, pair, part, _OLD_ROOT), vec_at(self._ends, pair, part, _OLD_TIP)
        root_velocity = (vec_at(self._ends, pair, part, _ROOT) - root) / TICK
        tip_velocity = (vec_at(self._ends, pair, part, _TIP) - tip) / TICK
        root, tip = root + root_velocity * path.elapsed, tip + tip_velocity * path.elapsed
        span = tip - root
        # In the frame that moves with a part, the part is still; its turn within one tick is small.
        along = clamp((path.start - root).dot(span) / (span.dot(span) + TINY), 0.0, 1.0)
        carried = root_velocity + (tip_velocity - root_velocity) * along
        relative, reach = path.velocity - carried, float_at(self._radius, pair, part) + path.radius
        share = first_contact(path.start, relative * path.left, root, tip, reach)
        if share > 1:
            return
        centre = path.start + relative * (share * path.left)
        on_axis = closest_on_segment(centre, root, tip)
        normal = (centre - on_axis).unit()
        if relative.dot(normal) >= -SLIDING:
            return
        reached = (on_axis - root).length() / (span.length() + TINY)
        giving = smoothstep((reached - _KNUCKLES) / (1 - _KNUCKLES)) if part < HAND_PARTS else 0.0
        restitution = float_at(_PART_RESTITUTION, part) * (1 - 0.5 * giving)
        friction = _BODY_FRICTION * (1 - 0.8 * giving)
        path.meet(share * path.left, normal, carried, restitution, friction, part, int_at(self._agent, pair))

    def push_clear(self, floor: Floats) -> None:
        """Move props out of bodies, where a limb has turned into one or pinned it. `floor` (N,) is under each."""
        props = self._props
        for pair in range(len(self._prop)):
            prop = int_at(self._prop, pair)
            # Only a ball gives in the hands.
            is_rigid: Flag = not bool_at(props.is_ball, prop) and int_at(props.mode, prop) == Mode.HELD
            if pair == int_at(self._first, prop) and not is_rigid:
                self._push_out(prop, float_at(props.inner_radius, prop), float_at(floor, prop))

    def _push_out(self, prop: Index, radius: float, floor: float) -> None:
        for _ in range(_PUSHES):
            centre, push = vec_at(self._props.position, prop), ZERO
            for pair in range(int_at(self._first, prop), int_at(self._first, prop + 1)):
                # Capsules are rounder than hands, so those that have just caught a ball would squeeze it out.
                if not is_with(self._props, prop, int_at(self._agent, pair)):
                    push += self._way_out(pair, centre, radius, floor)
            if not push.length():
                return
            put_vec(centre + push, self._props.position, prop)

    def _way_out(self, pair: Index, centre: Vec, radius: float, floor: float) -> Vec:
        """Of the part that a sphere is deepest in, or zero."""
        depth, away, reach = CLEARANCE, ZERO, 0.0
        for part in range(_PARTS):
            if bool_at(self._is_solid, pair, part):
                root, tip = vec_at(self._ends, pair, part, _ROOT), vec_at(self._ends, pair, part, _TIP)
                offset, clear = (
                    centre - closest_on_segment(centre, root, tip),
                    float_at(self._radius, pair, part) + radius,
                )
                if clear - offset.length() > depth:
                    depth, away, reach = clear - offset.length(), offset, clear
        if not reach:
            return ZERO
        # A prop that is pressed into the ground can only squirt out sideways.
        rise = max((away + UP * TINY).unit().z * reach, floor + radius - centre.z + away.z)
        sideways = Vec(away.x + 10 * TINY, away.y + 10 * TINY, 0.0).unit() * sqrt(max(reach * reach - rise * rise, 0.0))
        return sideways + UP * rise - away
