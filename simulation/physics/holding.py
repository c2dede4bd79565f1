"""Props in the hands: taking, catching, carrying and letting go."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import from_rotation_vector, inverse, length, limit_length, rotate, to_rotation_vector, unit
from ...motion.body.skeleton import HANDS
from .bodies import Bodies, Neighbours, are_holders
from .grasp import Palms, arrived_hands, catching_hands, hands_on_box, keeping_hands
from .obstacles import Hits, Impacts
from .state import Mode, PropState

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
    held, (rows, hand) = np.full((agents, 2), -1), np.nonzero(props.hands & (props.mode == Mode.HELD)[:, None])
    held[props.holder[rows], hand] = rows
    return held


def _empty_hands(props: PropState, agent: Ints, bodies: Bodies) -> Bools:
    """(n, 2) Those that would hold what they met."""
    return bodies.intent.grasping[agent] & (in_hands(props, len(bodies.body.stature))[agent] < 0)


def hands_at(props: PropState, rows: Ints, agent: Ints, start: Floats, end: Floats, bodies: Bodies) -> Bools:
    """(n, 2) The empty, grasping hands that have arrived at props which moved from `start` to `end`."""
    before, after = (Palms.of(bodies.body, pose, agent) for pose in (bodies.before, bodies.after))
    return _empty_hands(props, agent, bodies) & arrived_hands(before, after, props, rows, start, end)


def are_handed_over(now: float, props: PropState, rows: Ints, taker: Ints, bodies: Bodies) -> Bools:
    """(n,) Whoever holds each is ready for it to be taken."""
    giver, intent = props.holder[rows], bodies.intent
    is_offered = (intent.passing[giver] == props.stimulus[rows]) & (now + TICK / 2 > intent.hands_over_at[giver])
    return (props.mode[rows] == Mode.HELD) & (giver != taker) & is_offered


def hold(now: float, props: PropState, rows: Ints, agent: Ints, hands: Bools, bodies: Bodies) -> None:
    """Put props into hands (n, 2), just as they lie."""
    props.mode[rows], props.since[rows], props.still_ticks[rows] = Mode.HELD, now, 0
    props.holder[rows], props.hands[rows], props.with_holder[rows], props.caught[rows] = agent, hands, True, False
    props.offset[rows] = props.position[rows] - _seat(props, rows, Palms.of(bodies.body, bodies.after, agent), hands)
    props.velocity[rows] = props.spin[rows] = 0.0


def try_to_catch(now: float, props: PropState, hits: Hits, relative: Floats, bodies: Bodies) -> None:
    """`hits` are on bodies, at the velocities `relative` to them."""
    prop, agent = hits.prop, hits.agent
    centre = props.position[prop] + hits.velocity * (TICK - hits.elapsed)[:, None]
    free = _empty_hands(props, agent, bodies)
    hands = catching_hands(Palms.of(bodies.body, bodies.after, agent), free, centre, relative, props.inner_radius[prop])
    caught = np.flatnonzero(hands.any(axis=1))
    caught = caught[np.unique(agent[caught], return_index=True)[1]]
    if len(caught):
        prop = prop[caught]
        props.position[prop] = centre[caught]
        hold(now, props, prop, agent[caught], hands[caught], bodies)
        props.velocity[prop], props.caught[prop] = hits.velocity[caught], True


def change_hands(now: float, props: PropState, bodies: Bodies) -> None:
    """Let a second hand join the first, and let go of what no hand has any more."""
    held = np.flatnonzero(props.mode == Mode.HELD)
    if not len(held):
        return
    agent, radius, had, ball = props.holder[held], props.radius[held], props.hands[held], props.is_ball[held, None]
    palms, grasping = Palms.of(bodies.body, bodies.before, agent), bodies.intent.grasping[agent]
    hands = keeping_hands(palms, had & grasping, radius)
    if not ball.all():
        hands = np.where(ball, hands, hands_on_box(palms, had & grasping, props, held))
    # A hand that has another prop, or is going for one, leaves this alone.
    taking = bodies.intent.taking[agent]
    is_spare = _empty_hands(props, agent, bodies) & ((taking < 0) | (taking == props.stimulus[held]))[:, None]
    grasping = grasping & (had | is_spare)
    if (grasping & ~hands).any():
        # A catcher gathers a ball into both hands, whereas what was picked up stays put until the other hand is at it.
        gathered = keeping_hands(palms, grasping, radius).all(axis=1, keepdims=True)
        centre = props.position[held]
        arrived = is_spare & hands_at(props, held, agent, centre, centre + props.velocity[held] * TICK, bodies)
        hands |= np.where(ball & props.caught[held, None], gathered, arrived) & hands.any(axis=1, keepdims=True)
    props.offset[held] += _seat(props, held, palms, had) - _seat(props, held, palms, hands)
    props.hands[held] = hands
    dropped = ~hands.any(axis=1)
    if dropped.any():
        _release(now, props, held[dropped], bodies.intent.release[agent[dropped]])


def carry(props: PropState, held: Ints, bodies: Bodies) -> Impacts:
    """Move props with their hands, which they touch at every tick."""
    agent, hands, ball = props.holder[held], props.hands[held], props.is_ball[held, None]
    before, after = (Palms.of(bodies.body, pose, agent) for pose in (bodies.before, bodies.after))
    turns = bodies.after.rotation[agent, HANDS] @ inverse(bodies.before.rotation[agent, HANDS])
    swing = (to_rotation_vector(turns) * hands[..., None]).sum(axis=1) / hands.sum(axis=1, keepdims=True)
    turn, seat, offset = from_rotation_vector(swing), _seat(props, held, after, hands), props.offset[held]
    seating = np.where(props.caught[held, None], _CAUGHT_SEATING_SECONDS, _PICKED_UP_SEATING_SECONDS)
    seating[bodies.intent.passing[agent] == props.stimulus[held]] = _GIVEN_SEATING_SECONDS
    props.offset[held] = np.where(ball, offset * np.exp(-TICK / seating), rotate(turn, offset))
    travel = seat - _seat(props, held, before, hands) + ~ball * (props.offset[held] - offset)
    centre, velocity = seat + props.offset[held], limit_length(travel / TICK, _TOP_THROW_SPEED)
    props.position[held], props.rotation[held], props.push[held] = centre, turn @ props.rotation[held], 0.0
    props.velocity[held], props.spin[held] = (
        velocity,
        ~ball * limit_length(swing / TICK, _TOP_TUMBLE_RADIANS_PER_SECOND),
    )
    hand, zero = hands.argmax(axis=1), np.zeros(len(held))
    normal = unit(centre - after.centre[np.arange(len(held)), hand])
    return Impacts(Hits(held, zero + TICK, normal, velocity, zero, zero, hand, agent), centre, zero)


def leave_holders(now: float, props: PropState, neighbours: Neighbours | None) -> None:
    leaving = props.with_holder & (props.mode == Mode.FREE) & (now >= props.since + _LEAVING_SECONDS)
    if neighbours is not None and leaving.any():
        prop = neighbours.prop
        lingers = (neighbours.gaps(props).min(axis=1) < _LEAVING_GAP_METRES) | (
            length(props.velocity[prop]) < _PUT_DOWN_SPEED
        )
        leaving[prop[lingers & are_holders(props, prop, neighbours.agent)]] = False
    props.with_holder[leaving] = False


def _release(now: float, props: PropState, rows: Ints, velocity: Floats) -> None:
    """Where `velocity` is NaN, a prop keeps that of the hands."""
    props.mode[rows], props.since[rows] = Mode.FREE, now
    given = np.isfinite(velocity).all(axis=1)
    props.velocity[rows[given]] = velocity[given]
    props.spin[rows[length(velocity) < _PUT_DOWN_SPEED]] = 0.0


def _seat(props: PropState, rows: Ints, palms: Palms, hands: Bools) -> Floats:
    """(n, 3) The centre of a ball in the hands. For a box, the point between the palms that it hangs from."""
    return palms.seat(hands, props.radius[rows] * props.is_ball[rows])
