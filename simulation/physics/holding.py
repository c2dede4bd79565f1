"""Props in the hands: taking, catching, carrying and letting go."""

from math import inf

import cython
import numpy as np

from ...basics.arrays import Ints
from ...basics.clock import TICK
from .bodies import Bodies, Neighbours
from .grasp import BOTH_HANDS
from .obstacles import Impacts
from .state import Mode, PropState

if not cython.compiled:
    from math import exp, isfinite

    from ...basics.rotations import from_rotation_vector, to_rotation_vector
    from ...basics.vectors import (
        ZERO,
        Flag,
        Index,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_mat,
        put_vec,
        vec_at,
    )
    from .grasp import Palms, hands_of, has
    from .obstacles import Path, note_impact

# The time constants with which a ball settles into the hands.
_CAUGHT_SEATING_SECONDS = 0.025
_PICKED_UP_SEATING_SECONDS = 0.08
_GIVEN_SEATING_SECONDS = 0.5
# What is let go passes through its holder for this long, and until it is clear of every part.
_LEAVING_SECONDS = 0.25
_LEAVING_GAP_METRES = 0.1
# What is slower has been put down, and its holder can step away without kicking it.
_PUT_DOWN_SPEED = 1.0
_TOP_THROW_SPEED = 20.0
_TOP_TUMBLE_RADIANS_PER_SECOND = 12.0


def in_hands(props: PropState, agents: int) -> Ints:
    """(A, 2) The row of the prop in each hand, or -1."""
    filled = np.full((agents, 2), -1)
    for row in props.rows_in(Mode.HELD):
        _fill(filled, props, row)
    return filled


@cython.cfunc
def _fill(filled: Ints, props: PropState, row: Index) -> None:
    for side in range(2):
        if bool_at(props.hands, row, side):
            put(row, filled, int_at(props.holder, row), side)


def empty_hands(filled: Ints, agent: Index, bodies: Bodies) -> Index:
    """Those that would hold what they met. `filled` is from `in_hands`."""
    empty = (1 if int_at(filled, agent, 0) < 0 else 0) | (2 if int_at(filled, agent, 1) < 0 else 0)
    return empty & hands_of(bodies.intent.grasping, agent)


def spare_hands(filled: Ints, agent: Index, stimulus: Index, bodies: Bodies) -> Index:
    """A hand that has one thing, or is going for one, leaves others alone."""
    taking = int_at(bodies.intent.taking, agent)
    return empty_hands(filled, agent, bodies) if taking < 0 or taking == stimulus else 0


def hands_at(props: PropState, row: Index, agent: Index, start: Vec, end: Vec, bodies: Bodies) -> Index:
    """Those that have arrived at a prop which moved from `start` to `end`."""
    before, after = Palms(bodies.body, bodies.before, agent), Palms(bodies.body, bodies.after, agent)
    return after.arrived(before, props, row, start, end)


def is_handed_over(now: float, props: PropState, row: Index, taker: Index, bodies: Bodies) -> Flag:
    """Whoever holds it is ready for it to be taken."""
    giver = int_at(props.holder, row)
    if giver == taker or int_at(bodies.intent.passing, giver) != int_at(props.stimulus, row):
        return False
    return now + TICK / 2 > float_at(bodies.intent.hands_over_at, giver)


def hold(now: float, props: PropState, row: Index, agent: Index, hands: Index, bodies: Bodies) -> None:
    """Put a prop into hands, just as it lies."""
    props.mode[row], props.since[row], props.still_ticks[row] = Mode.HELD, now, 0
    props.holder[row], props.with_holder[row], props.caught[row] = agent, True, False
    props.hands[row] = has(hands, 0), has(hands, 1)
    props.velocity[row] = props.spin[row] = 0.0
    seat = _seat(props, row, Palms(bodies.body, bodies.after, agent), hands)
    put_vec(vec_at(props.position, row) - seat, props.offset, row)


def try_to_catch(now: float, props: PropState, path: Path, filled: Ints, bodies: Bodies) -> None:
    """The prop is where its path has hit a body. `filled` is kept up to date."""
    row, agent = path.prop, path.agent
    centre = vec_at(props.position, row) + path.surface * (path.left - path.wait)
    palms = Palms(bodies.body, bodies.after, agent)
    hands = palms.catching(empty_hands(filled, agent, bodies), centre, path.velocity - path.surface, path.radius)
    if hands:
        put_vec(centre, props.position, row)
        hold(now, props, row, agent, hands, bodies)
        put_vec(path.surface, props.velocity, row)
        put(True, props.caught, row)
        _fill(filled, props, row)


def change_hands(now: float, props: PropState, row: Index, filled: Ints, bodies: Bodies) -> None:
    """Let a second hand join the first on a held prop, and let go of it if no hand has it any more."""
    agent, had = int_at(props.holder, row), hands_of(props.hands, row)
    radius, is_ball = float_at(props.radius, row), bool_at(props.is_ball, row)
    palms, grasping = Palms(bodies.body, bodies.before, agent), had & hands_of(bodies.intent.grasping, agent)
    hands = palms.keeping_ball(grasping, radius) if is_ball else palms.keeping_box(grasping, props, row)
    spare = spare_hands(filled, agent, int_at(props.stimulus, row), bodies)
    # A catcher gathers a ball into both hands, whereas what was picked up stays put until the other hand is at it.
    if hands and is_ball and bool_at(props.caught, row):
        if palms.keeping_ball(grasping | spare, radius) == BOTH_HANDS:
            hands = BOTH_HANDS
    elif hands and spare:
        centre = vec_at(props.position, row)
        hands |= spare & hands_at(props, row, agent, centre, centre + vec_at(props.velocity, row) * TICK, bodies)
    if hands != had:
        shift = _seat(props, row, palms, had) - _seat(props, row, palms, hands)
        put_vec(vec_at(props.offset, row) + shift, props.offset, row)
        props.hands[row] = has(hands, 0), has(hands, 1)
    if not hands:
        _release(now, props, row, vec_at(bodies.intent.release, agent))


def carry(props: PropState, row: Index, bodies: Bodies, impacts: Impacts) -> None:
    """Move a prop with its hands, which it touches at every tick."""
    agent, hands = int_at(props.holder, row), hands_of(props.hands, row)
    before, after = Palms(bodies.body, bodies.before, agent), Palms(bodies.body, bodies.after, agent)
    swing = ZERO
    for side in range(2):
        if has(hands, side):
            swing += to_rotation_vector(after.rotation(side) * before.rotation(side).inverse())
    if hands == BOTH_HANDS:
        swing /= 2
    turn, seat, offset = from_rotation_vector(swing), _seat(props, row, after, hands), vec_at(props.offset, row)
    travel, spin = seat - _seat(props, row, before, hands), ZERO
    if bool_at(props.is_ball, row):
        offset *= exp(-TICK / _seating_seconds(props, row, bodies))
    else:
        travel += turn * offset - offset
        offset, spin = turn * offset, (swing / TICK).limited(_TOP_TUMBLE_RADIANS_PER_SECOND)
    centre, velocity = seat + offset, (travel / TICK).limited(_TOP_THROW_SPEED)
    put_vec(offset, props.offset, row)
    put_vec(centre, props.position, row)
    put_mat(turn * mat_at(props.rotation, row), props.rotation, row)
    put_vec(velocity, props.velocity, row)
    put_vec(spin, props.spin, row)
    put_vec(ZERO, props.push, row)
    hand = 0 if has(hands, 0) else 1
    note_impact(impacts, row, hand, agent, TICK, 0.0, centre, (centre - after.centre(hand)).unit(), velocity)


def leave_holder(now: float, props: PropState, row: Index, neighbours: Neighbours | None) -> None:
    """A loose prop meets whoever let it go again, once it is clear of them."""
    if not bool_at(props.with_holder, row) or now < float_at(props.since, row) + _LEAVING_SECONDS:
        return
    gap: float = inf if neighbours is None else neighbours.gap_to(row, int_at(props.holder, row))
    is_put_down = gap < inf and vec_at(props.velocity, row).length() < _PUT_DOWN_SPEED
    put(is_put_down or gap < _LEAVING_GAP_METRES, props.with_holder, row)


@cython.cfunc
def _seating_seconds(props: PropState, row: Index, bodies: Bodies) -> float:
    if int_at(bodies.intent.passing, int_at(props.holder, row)) == int_at(props.stimulus, row):
        return _GIVEN_SEATING_SECONDS
    return _CAUGHT_SEATING_SECONDS if bool_at(props.caught, row) else _PICKED_UP_SEATING_SECONDS


@cython.cfunc
def _release(now: float, props: PropState, row: Index, velocity: Vec) -> None:
    """If `velocity` is NaN, the prop keeps that of the hands."""
    props.mode[row], props.since[row] = Mode.FREE, now
    if isfinite(velocity.length()):
        put_vec(velocity, props.velocity, row)
    if velocity.length() < _PUT_DOWN_SPEED:
        put_vec(ZERO, props.spin, row)


@cython.cfunc
def _seat(props: PropState, row: Index, palms: Palms, hands: Index) -> Vec:
    """The centre of a ball in the hands. For a box, the point between the palms that it hangs from."""
    return palms.seat(hands, float_at(props.radius, row) if bool_at(props.is_ball, row) else 0.0)
