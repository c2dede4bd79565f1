"""One tick of the balls that are loose or in the hands."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.clock import TICK
from ...basics.geometry import TINY, dot, length, limit_length, unit
from ...football.pitch import GoalFrames
from ...motion.body.skeleton import Body, Joint, Pose
from .contact import BODY_SPAN, PART_NAMES, body_capsules
from .flight import LEAST_BOUNCE, ROLLING_RESISTANCE, acceleration, bounce
from .grasp import Palms, catching_hands, keeping_hands
from .obstacles import GROUND, Hits, Neighbours, Paths, earliest, push_clear, sweep_bodies, sweep_goal, sweep_ground
from .state import BallState, Mode

_BOUNCES_PER_TICK = 4
# A caught ball settles into the hands with this time constant, and one that is let go has this long to leave them.
_SEATING_TIME, _LEAVING_TIME = 0.025, 0.25
_HOLDING_PARTS = np.array([name.endswith(("hand", "forearm")) for name in PART_NAMES])
_FASTEST_THROW = 20.0


@dataclass(frozen=True)
class Players:
    """The bodies during one tick."""

    body: Body
    before: Pose
    after: Pose
    grasping: Bools  # (A, 2)
    apart: bool  # Agent and world are the same number.


@dataclass(frozen=True)
class Impacts:
    hits: Hits
    centre: Floats  # (n, 3) Of the ball.
    speed: Floats  # (n,) At which it closed on the surface.


def move_balls(now: float, balls: BallState, players: Players, goals: GoalFrames) -> list[Impacts]:
    """Advance to `now`. Gives what happened, in order; a ball in the hands touches them at every tick."""
    _let_go(now, balls, players)
    loose, held = np.flatnonzero(balls.mode == Mode.FREE), np.flatnonzero(balls.mode == Mode.HELD)
    if not len(loose) and not len(held):
        return []
    bodies = _neighbours(now, balls, players)
    impacts = _fly(now, balls, loose, players, bodies, goals) if len(loose) else []
    if len(held):
        impacts.append(_carry(balls, held, players))
    if bodies is not None:
        bodies.solid[...] &= ~_in_own_hands(now, balls, bodies.ball, bodies.agent)
        push_clear(balls.position, balls.radius, balls.ground, bodies)
    return impacts


def _neighbours(now: float, balls: BallState, players: Players) -> Neighbours | None:
    rows = np.flatnonzero(balls.mode >= Mode.FREE)
    agents = balls.world[rows, None] if players.apart else np.arange(len(players.grasping))[None]
    reach = (balls.radius + TICK * length(balls.velocity))[rows, None] + BODY_SPAN * players.body.stature[agents]
    near = length(balls.position[rows, None] - players.after.position[agents, Joint.HIPS]) < reach
    if not near.any():
        return None
    ball, agent = rows[np.nonzero(near)[0]], np.broadcast_to(agents, near.shape)[near]
    old, new = (body_capsules(players.body, pose, agent) for pose in (players.before, players.after))
    return Neighbours(ball, agent, old, new, (new.radius > 0) & ~_in_own_hands(now, balls, ball, agent))


def _in_own_hands(now: float, balls: BallState, ball: Ints, agent: Ints) -> Bools:
    """(m, P) Capsules are rounder than hands, so those that wrap a ball would squeeze it out."""
    wrapped = (balls.mode[ball] == Mode.HELD) | (now < balls.since[ball] + _LEAVING_TIME)
    return (wrapped & (balls.holder[ball] == agent))[:, None] & _HOLDING_PARTS


def _fly(
    now: float, balls: BallState, loose: Ints, players: Players, bodies: Neighbours | None, goals: GoalFrames
) -> list[Impacts]:
    """Velocity Verlet, with the straight part of the step swept against everything solid."""
    first_half = acceleration(balls.velocity[loose], balls.spin[loose], balls.radius[loose]) * TICK / 2
    balls.velocity[loose] += first_half
    rows, elapsed, impacts = loose, np.zeros(len(balls.mode)), []
    for _ in range(_BOUNCES_PER_TICK):
        paths = Paths(
            rows, balls.position[rows], balls.velocity[rows], elapsed[rows], balls.radius[rows], balls.ground[rows]
        )
        found = sweep_ground(paths) + (sweep_bodies(paths, bodies) if bodies else [])
        for goal in range(len(goals.width)):
            found += sweep_goal(paths, goals, goal)
        elapsed[rows] = TICK
        if found:
            hits = earliest(found)
            elapsed[hits.ball] = hits.elapsed
        balls.position[rows] += paths.velocity * (elapsed[rows] - paths.elapsed)[:, None]
        if not found:
            break
        impacts.append(_answer(now, balls, hits, players))
        rows = hits.ball[balls.mode[hits.ball] == Mode.FREE]
    second_half = acceleration(balls.velocity[loose] + first_half, balls.spin[loose], balls.radius[loose]) * TICK / 2
    balls.velocity[loose] += second_half
    return impacts


def _answer(now: float, balls: BallState, hits: Hits, players: Players) -> Impacts:
    ball = hits.ball
    relative = balls.velocity[ball] - hits.velocity
    impacts = Impacts(hits, balls.position[ball], -dot(relative, hits.normal))
    velocity, spin = bounce(
        relative, balls.spin[ball], balls.radius[ball], hits.normal, hits.restitution, hits.friction
    )
    rolling = (hits.part == GROUND) & (impacts.speed <= LEAST_BOUNCE)
    kept = np.maximum(1 - rolling * ROLLING_RESISTANCE * TICK / (length(velocity) + TINY), 0.0)[:, None]
    balls.velocity[ball], balls.spin[ball] = velocity * kept + hits.velocity, spin * kept
    on_body = hits.agent >= 0
    if on_body.any():
        _try_to_catch(now, balls, select(hits, on_body), relative[on_body], players)
    return impacts


def _try_to_catch(now: float, balls: BallState, hits: Hits, relative: Floats, players: Players) -> None:
    ball, agent = hits.ball, hits.agent
    palms, radius = Palms.of(players.body, players.after, agent), balls.radius[ball]
    centre = balls.position[ball] + hits.velocity * (TICK - hits.elapsed)[:, None]
    full = np.isin(agent, balls.holder[balls.mode == Mode.HELD])
    just_let_go = (balls.holder[ball] == agent) & (now < balls.since[ball] + _LEAVING_TIME)
    hands = catching_hands(palms, players.grasping[agent] & ~(full | just_let_go)[:, None], centre, relative, radius)
    caught = np.flatnonzero(hands.any(axis=1))
    ball = ball[caught]
    balls.unseated[ball] = (centre - palms.seat(hands, radius))[caught]
    balls.mode[ball], balls.holder[ball], balls.hands[ball] = Mode.HELD, agent[caught], hands[caught]
    balls.position[ball], balls.velocity[ball], balls.spin[ball] = centre[caught], hits.velocity[caught], 0.0
    balls.position[ball, 2] = np.maximum(balls.position[ball, 2], (balls.ground + balls.radius)[ball])
    balls.since[ball] = now


def _let_go(now: float, balls: BallState, players: Players) -> None:
    held = np.flatnonzero(balls.mode == Mode.HELD)
    if not len(held):
        return
    agent, radius, had = balls.holder[held], balls.radius[held], balls.hands[held]
    palms = Palms.of(players.body, players.before, agent)
    hands = keeping_hands(palms, had & players.grasping[agent], radius)
    # A second hand that comes to the ball shares it.
    both = keeping_hands(palms, players.grasping[agent], radius).all(axis=1, keepdims=True)
    hands |= both & hands.any(axis=1, keepdims=True)
    balls.unseated[held] += palms.seat(had, radius) - palms.seat(hands, radius)
    balls.hands[held] = hands
    dropped = held[~hands.any(axis=1)]
    balls.mode[dropped], balls.since[dropped] = Mode.FREE, now


def _carry(balls: BallState, held: Ints, players: Players) -> Impacts:
    agent, hands, radius = balls.holder[held], balls.hands[held], balls.radius[held]
    before, after = (Palms.of(players.body, pose, agent) for pose in (players.before, players.after))
    seat = after.seat(hands, radius)
    balls.unseated[held] *= np.exp(-TICK / _SEATING_TIME)
    centre = seat + balls.unseated[held]
    centre[:, 2] = np.maximum(centre[:, 2], balls.ground[held] + radius)
    velocity = limit_length((seat - before.seat(hands, radius)) / TICK, _FASTEST_THROW)
    balls.position[held], balls.velocity[held] = centre, velocity
    hand, zero = hands.argmax(axis=1), np.zeros(len(held))
    normal = unit(centre - after.centre[np.arange(len(held)), hand])
    return Impacts(Hits(held, zero + TICK, normal, velocity, zero, zero, hand, agent), centre, zero)
