"""Behaviours that scripts register by name, each a function of one `Agent`."""

from collections.abc import Callable

import numpy as np

from ..basics.errors import AvaError
from ..motion.requests.kinds import Movement
from ..motion.requests.knowledge import Knowledge
from ..motion.requests.requests import Attend, Catch, LookAt
from ..motion.requests.tasks import NO_TASK
from ..motion.skills.catalogue import OFFERS
from .agent import Agent
from .play_catch import play_catch
from .policy import Group, Report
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
        "standing",
        *(offer.activity for offer in OFFERS.values() if not offer.needs_action),
        *("catching", "getting up", "sitting", "stuck"),
    )

    def __init__(self, group: Group, name: str) -> None:
        check_registered(name, str(group.briefing.agent_names[0]))
        self._body, self._name, self._watch = group.body, name, Watch(group)
        self._agents = [Agent(group, row) for row in range(len(group.keys))]

    def decide(self, now: float, knowledge: Knowledge) -> None:
        body, things = self._body, knowledge.things()
        held = np.where(
            (knowledge.in_hands == body.held[:, None]).any(axis=1) & body.has_hold, body.held, knowledge.held
        )
        for row in np.flatnonzero(~body.is_directed).tolist():
            agent = self._agents[row]
            agent._learn(now, things, int(held[row]))
            try:
                _functions[self._name](agent)
            except Exception as error:
                cause = (
                    error if isinstance(error, AvaError) else f"{type(error).__name__}: {error}. Correct its script."
                )
                raise AvaError(
                    f"The behaviour '{self._name}' failed for '{agent.name}' at {now:.2f} s. {cause}"
                ) from error
        body.ask(np.array([agent._catching for agent in self._agents]), Catch(slow_things=False))
        body.ask(body.everyone, Attend(np.array([agent._attending for agent in self._agents])))
        body.ask(body.everyone, LookAt(np.array([agent._looking for agent in self._agents])))
        self._watch.turn_to_gaze((body.task == NO_TASK) & ~body.is_wary & body.is_free_for(Movement.NONE), knowledge)

    def report(self) -> Report:
        body, task = self._body, self._body.task
        doing = {
            "getting up": body.is_doing(Movement.GET_UP),
            "diving": body.is_doing(Movement.DIVE),
            "catching": body.is_catching,
            "throwing": body.is_doing(Movement.THROW),
            "stuck": body.problem > 0,
        }
        for name in sorted(set(task.tolist()) - {NO_TASK}):
            doing[OFFERS[name].activity] = doing.get(OFFERS[name].activity, False) | (task == name)
        return Report(doing | {"sitting": body.is_seated}, committed=body.is_catching)
