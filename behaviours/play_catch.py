"""A game of catch between two agents, written as any registered behaviour is."""

from ..basics.geometry import UP, cross, length, unit
from .agent import Agent, Belief

# Seconds for which it holds the ball, and for which a ball must have been down before it is fetched.
_HOLDING_TIME, _DOWN_TIME = 0.85, 0.3
# Metres: a ball below this height is down, and one who is further than this from their place goes back.
_DOWN, _ASTRAY, _FAR = 0.45, 1.2, 3.5
# The game's round of throws: how many metres wide each goes, and whether it is overarm. The widest is a tease.
_THROWS = (
    (0.0, False),
    (0.3, True),
    (-2.2, False),
    (0.0, False),
    (-4.6, False),
    (-0.3, True),
    (1.4, False),
    (0.0, False),
)
_CATCHING_HEIGHT = 1.3


def play_catch(agent: Agent) -> None:
    """The ball is the nearest loose stimulus, and the partner is the nearest agent that is a stimulus."""
    ball = next((one for one in agent.beliefs if one.loose), None)
    partner = next((one for one in agent.beliefs if one.is_agent), None)
    if ball is None or partner is None:
        return
    memory = agent.memory
    mine = agent.distance_to(ball) < length((ball.position - partner.position)[:2])
    memory.setdefault("began", int(mine))
    if agent.holding:
        agent.watch(partner)
        since = agent.time - memory.setdefault("held at", agent.time)
        if agent.busy or since < _HOLDING_TIME:
            return
        if agent.distance_to(agent.home) > _ASTRAY:
            agent.go_to(agent.home)
        else:
            _throw_to(agent, partner)
        return

    memory.pop("held at", None)
    agent.watch(ball)
    if ball.position[2] - agent.position[2] > _DOWN:
        memory["up at"] = agent.time
    if mine and agent.time - memory.get("up at", 0.0) > _DOWN_TIME:
        agent.pick_up(ball, run=agent.distance_to(ball) > _FAR)
        memory["fetching"] = True
    elif not agent.busy and not memory.pop("fetching", False):
        if not mine and not ball.moving and agent.distance_to(agent.home) > _ASTRAY:
            agent.go_to(agent.home)
        else:
            agent.catch()


def _throw_to(agent: Agent, partner: Belief) -> None:
    count = agent.memory["throws"] = agent.memory.get("throws", 0) + 1
    wide, overarm = _THROWS[(2 * count - 1 - agent.memory["began"]) % len(_THROWS)]
    target = partner.position + wide * unit(cross(partner.position - agent.position, UP))
    target[2] = agent.position[2] + _CATCHING_HEIGHT
    agent.throw(target, overarm)
