"""Behaviours that scripts register by name, each a function of one `Agent`."""

from collections.abc import Callable

import numpy as np

from ..basics.errors import AvaError
from ..motion.control.claims import Rank
from ..motion.errands import Errand
from ..motion.requests.knowledge import Knowledge
from .agent import Agent
from .play_catch import play_catch
from .policy import Group
from .traits import BUILT_IN
from .watch import Watch

_SHIPPED: dict[str, Callable[[Agent], object]] = {"play_catch": play_catch}
_functions = dict(_SHIPPED)


def register_behaviour(name: str, behaviour: Callable[[Agent], object]) -> None:
    if not isinstance(name, str) or not name.strip():
        raise AvaError(f"{name!r} is no name for a behaviour. Give it some text.")
    if name in BUILT_IN or name in _SHIPPED:
        raise AvaError(f"'{name}' is a built-in behaviour. Choose another name.")
    if not callable(behaviour):
        raise AvaError(f"The behaviour '{name}' is {behaviour!r}. Give a function that takes the agent.")
    _functions[name] = behaviour


def registered_names() -> list[str]:
    return sorted(_functions)


def is_users_behaviour(name: str) -> bool:
    return bool(name) and name not in _SHIPPED


def check_registered(name: str, agent: str) -> None:
    if name not in _functions:
        raise AvaError(
            f"'{agent}' has the behaviour '{name}', which is not registered. Run the script that registers it, "
            f"or set Custom Behaviour to one of {', '.join(registered_names())}, or clear it."
        )


class Registered:
    """It holds the function by its name, so that a simulation can be copied."""

    activities: tuple[str, ...] = (
        *("standing", "walking", "picking up", "putting down", "throwing"),
        *("catching", "diving", "getting up", "stuck"),
    )

    def __init__(self, group: Group, name: str) -> None:
        check_registered(name, str(group.briefing.agent_names[0]))
        self._body, self._name, self._watch = group.body, name, Watch(group)
        self._agents = [Agent(group, row) for row in range(len(group.keys))]

    def decide(self, now: float, knowledge: Knowledge) -> None:
        body, things = self._body, knowledge.things()
        for agent, held in zip(self._agents, knowledge.held.tolist(), strict=True):
            agent._learn(now, things, held)
            try:
                _functions[self._name](agent)
            except Exception as error:
                cause = (
                    error if isinstance(error, AvaError) else f"{type(error).__name__}: {error}. Correct its script."
                )
                raise AvaError(
                    f"The behaviour '{self._name}' failed for '{agent.name}' at {now:.2f} s. {cause}"
                ) from error
        errand, claims = body.errands.errand, body.rig.claims
        catching = np.array([agent._catching for agent in self._agents]) & body.body.has_arms
        body.try_to_catch(now, catching, knowledge, body.steps, slow_things=False)
        body.attending = np.array([agent._attending for agent in self._agents])
        self._watch.turn_to_gaze((errand == Errand.NONE) & ~body.catch.wary & ~claims.owner.any(axis=1), knowledge)
        doing = {
            "getting up": claims.running(Rank.GET_UP),
            "diving": claims.running(Rank.DIVE),
            "catching": body.catch.going,
            "throwing": body.throw.committed,
            "stuck": body.intent.problem > 0,
        }
        indices = [self.activities.index(name) for name in doing]
        body.intent.activity = np.select(list(doing.values()), indices, errand)
