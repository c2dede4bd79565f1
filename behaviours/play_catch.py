"""A game of catch between two agents, written as any registered behaviour is."""

from ..basics.geometry import UP, cross, unit
from .agent import Agent, Belief

# Seconds for which it holds the ball, and for which a ball must have been down before it is fetched.
_HOLDING_TIME, _DOWN_TIME = 0.5, 0.3
# Metres: a ball below this height is down, and one who is further than this from their place goes back.
_DOWN, _ASTRAY, _FAR = 0.45, 1.2, 3.5
# How far to the side a throw goes, by the draw of the dice: most are true, some are wide, and a few too wide to catch.
_MISSES = ((0.5, 0.25), (0.8, 2.0), (1.0, 3.6))
_CATCHING_HEIGHT = 1.3


def play_catch(agent: Agent) -> None:
    """The ball is the nearest loose stimulus, and the partner is the nearest agent that is a stimulus."""
    ball = next((one for one in agent.beliefs if one.loose), None)
    partner = next((one for one in agent.beliefs if one.is_agent), None)
    if ball is None or partner is None:
        return
    memory = agent.memory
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
    mine = agent.distance_to(ball) < float(((ball.position - partner.position)[:2] ** 2).sum() ** 0.5)
    if mine and agent.time - memory.get("up at", 0.0) > _DOWN_TIME:
        agent.pick_up(ball, run=agent.distance_to(ball) > _FAR)
        memory["fetching"] = True
    elif not agent.busy and not memory.pop("fetching", False):
        if not mine and not ball.moving and agent.distance_to(agent.home) > _ASTRAY:
            agent.go_to(agent.home)
        else:
            agent.catch()


def _throw_to(agent: Agent, partner: Belief) -> None:
    draw = agent.random()
    miss = next(metres for share, metres in _MISSES if draw <= share)
    agent.memory["side"] = side = -agent.memory.get("side", 1)
    target = partner.position + side * miss * unit(cross(partner.position - agent.position, UP))
    target[2] = agent.position[2] + _CATCHING_HEIGHT
    agent.throw(target, overarm=miss < 1 and draw < _MISSES[0][0] / 2)
