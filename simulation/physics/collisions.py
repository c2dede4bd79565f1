"""Loose boxes against meshes, and loose props against other props. Those that touch each other are solved together."""

import numpy as np

from ...basics.arrays import Floats, Ints, concatenate, select
from ...basics.clock import TICK
from ...basics.geometry import TINY, UP, dot, length, unit
from .boxes import Feelers
from .flight import LEAST_BOUNCE, rolling_resistance
from .impulses import MESH, Contacts, answer
from .meshes import Floors, Triangles
from .moving_meshes import Meshes
from .nearby import Nearby
from .obstacles import SUPPORTING
from .state import Mode, PropState

_TOUCHING_METRES = 0.002
# Stopping one corner swings others into surfaces, so a box feels again.
_ROUNDS = 3


def collide(
    props: PropState, loose: Ints, floors: Floors, meshes: Meshes | None, nearby: Nearby | None
) -> dict[int, float]:
    """Change velocities and spins so that nothing is entered in this tick. Gives the speeds lost, by prop."""
    found = _among_props(props, loose, nearby) if nearby and nearby.pairs else []
    groups = {row: {row} for row in loose[~props.is_ball[loose]].tolist()}
    for contacts in found:
        ends = [int(row) for row in (contacts.prop[0], contacts.other[0]) if row in loose]
        group = set().union(*(groups.get(row, {row}) for row in ends))
        groups |= dict.fromkeys(group, group)
    lost: dict[int, float] = {}
    for row, group in sorted(groups.items()):
        if row not in lost:
            rows, its_own = np.array(sorted(group)), [one for one in found if one.prop[0] in group]
            lost.update(zip(rows.tolist(), _solve(props, rows, its_own, floors, meshes).tolist(), strict=True))
    return lost


def ball_contacts(props: PropState, ball: int, meshes: Meshes, within: float) -> Contacts:
    """With the triangles that are so near to it."""
    centre, radius = props.position[ball], props.radius[ball]
    row, corners, mover = meshes.triangles_near(centre[None], np.array([radius + within]))
    triangles = Triangles(props, row + ball, corners, mover, meshes)
    normal, gap = unit(triangles.away), length(triangles.away) - radius
    found = Contacts.of(ball, MESH, centre - normal * radius, normal, gap, triangles.velocity, triangles.mover)
    return select(found, gap < within)


def _among_props(props: PropState, loose: Ints, nearby: Nearby) -> list[Contacts]:
    """The first prop of each is loose."""
    nearby.note_velocities(loose, props.velocity[loose], props.spin[loose])
    found = []
    for pair in nearby.pairs:
        prop, other = pair if pair[0] in loose else pair[::-1]
        if prop in loose and (contacts := nearby.contacts(prop, other)):
            # A hand sets a thing down on another, and does not crush it.
            is_set_on = props.mode[other] == Mode.HELD and contacts.normal[0, 2] < -SUPPORTING
            found += [] if is_set_on else [contacts]
    return found


def _solve(props: PropState, rows: Ints, among: list[Contacts], floors: Floors, meshes: Meshes | None) -> Floats:
    """(n,) The speed that each loses."""
    incoming = motion = np.hstack([props.velocity[rows], props.spin[rows]])
    balls, boxes = np.flatnonzero(props.is_ball[rows]), np.flatnonzero(~props.is_ball[rows])
    feelers = {slot: Feelers(props, rows[slot], floors.ground_of(props, rows[slot]), meshes) for slot in boxes}
    found = [*among, *(one for ball in rows[balls] for one in _under_ball(props, ball, floors, meshes))]
    solved = 0
    for _ in range(_ROUNDS):
        found += [one.contacts(motion[slot, :3], motion[slot, 3:]) for slot, one in feelers.items()]
        if len((contacts := concatenate(found)).gap) == solved:
            break
        motion, solved = answer(props, rows, incoming, contacts), len(contacts.gap)
    props.velocity[rows], props.spin[rows] = motion[:, :3], motion[:, 3:]
    for ball in rows[balls].tolist():
        _follow_through(props, ball, dict(zip(rows.tolist(), incoming[:, :3], strict=True)), concatenate(among))
    return length(motion[:, :3] - incoming[:, :3])


def _under_ball(props: PropState, ball: int, floors: Floors, meshes: Meshes | None) -> list[Contacts]:
    """Its bounces off meshes are swept afterwards, so these are only those that it lies against."""
    found = [ball_contacts(props, ball, meshes, _TOUCHING_METRES)] if meshes else []
    foot = (props.position[ball] - UP * props.radius[ball])[None]
    if (gap := foot[:, 2] - floors.ground_of(props, ball))[0] < _TOUCHING_METRES:
        found.append(Contacts.of(ball, MESH, foot, UP[None], gap, 0 * foot))
    return [select(one, dot(one.velocity - props.velocity[ball], one.normal) < LEAST_BOUNCE) for one in found]


def _follow_through(props: PropState, ball: int, incoming: dict[int, Floats], contacts: Contacts) -> None:
    """A ball goes on to a prop before it bounces off, and is slowed as it rolls over one."""
    nearest = int(np.where((contacts.prop == ball) | (contacts.other == ball), contacts.gap, np.inf).argmin())
    gap, normal, other = contacts.gap[nearest], contacts.normal[nearest], int(contacts.other[nearest])
    if other == ball:
        normal, other = -normal, int(contacts.prop[nearest])
    closing = (incoming.get(other, contacts.velocity[nearest]) - incoming[ball]) @ normal
    if closing > max(LEAST_BOUNCE, gap / TICK):
        props.position[ball] += incoming[ball] * max(gap, 0.0) / closing
    elif gap < _TOUCHING_METRES and normal[2] > SUPPORTING:
        surface = props.velocity[other] if other in incoming else contacts.velocity[nearest]
        rolling = props.velocity[ball] - surface
        kept = max(1 - rolling_resistance(normal[2]) * TICK / (length(rolling) + TINY), 0.0)
        props.velocity[ball], props.spin[ball] = surface + rolling * kept, props.spin[ball] * kept
