"""A game of catch between two agents, written as any registered behaviour is."""

from typing import NamedTuple

from ..basics.geometry import UP, cross, length, unit
from .agent import Agent, Belief

_HOLDING_SECONDS = 0.85
# A ball that has dropped stays down until it is lifted.
_DROPPED_BELOW_METRES = 0.3
_LIFTED_ABOVE_METRES = 1.1
_GO_HOME_BEYOND_METRES = 1.2
_RUN_BEYOND_METRES = 3.5


class _Throw(NamedTuple):
    wide: float = 0.0  # Metres to the thrower's right.
    overarm: bool = False
    share: float = 1.0  # Of the way to the partner.
    height: float = 1.3


# The players take turns through this round. One of its throws is a bad one, short and into the ground.
_ROUND = (
    _Throw(),
    _Throw(0.3, overarm=True),
    _Throw(-2.2),
    _Throw(),
    _Throw(-2.4, share=0.4, height=0.1),
    _Throw(-0.3, overarm=True),
)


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
        memory["fetching"] = False
        since = agent.time - memory.setdefault("held at", agent.time)
        if agent.busy or since < _HOLDING_SECONDS:
            return
        if agent.distance_to(agent.home) > _GO_HOME_BEYOND_METRES:
            agent.go_to(agent.home)
        else:
            _throw_to(agent, partner)
        return

    memory.pop("held at", None)
    agent.watch(ball)
    height = ball.position[2] - agent.position[2]
    memory["down"] = height < (_LIFTED_ABOVE_METRES if memory.get("down") else _DROPPED_BELOW_METRES)
    if mine and memory["down"]:
        agent.pick_up(ball, run=agent.distance_to(ball) > _RUN_BEYOND_METRES)
        memory["fetching"] = True
    elif memory.pop("fetching", False):
        agent.stop()
    elif not agent.busy:
        if not mine and not ball.moving and agent.distance_to(agent.home) > _GO_HOME_BEYOND_METRES:
            agent.go_to(agent.home)
        elif not memory["down"]:
            agent.catch()


def _throw_to(agent: Agent, partner: Belief) -> None:
    count = agent.memory["throws"] = agent.memory.get("throws", 0) + 1
    throw = _ROUND[(2 * count - 1 - agent.memory["began"]) % len(_ROUND)]
    way = partner.position - agent.position
    target = agent.position + throw.share * way + throw.wide * unit(cross(way, UP))
    target[2] = agent.position[2] + throw.height
    agent.throw(target, throw.overarm)
