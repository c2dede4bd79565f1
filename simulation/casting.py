"""Gives each agent to its behaviour's policy, and names what it is doing."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..basics.arrays import Ints, select
from ..behaviours.briefing import Briefing
from ..behaviours.orders import Leading, Orders
from ..behaviours.policy import Group, Policy
from ..behaviours.registry import policy_for
from ..behaviours.watch import Watch
from ..motion.actor import Actor
from ..motion.requests.kinds import Priority
from ..motion.requests.knowledge import Knowledge, Things
from .game import GameSetup
from .scene_setup import SceneSetup

_DIRECTED = "following a beat"
_JUST_PASSED_SECONDS = 0.1  # For which an intercept is still shown.


class Cast:
    """Arrays have a row for every agent."""

    def __init__(self, setup: SceneSetup, batches: Sequence[tuple[Ints, Callable[[Ints, Priority], Actor]]]) -> None:
        """Each batch of bodies is its agents, and what gives an actor for some of them."""
        agents, general = setup.shape[0], setup.settings.general
        variants = np.where([one.keeps_goal for one in setup.traits], setup.settings.keeper.keeper, "")
        names = list(zip(general.behaviour.tolist(), variants.tolist(), general.custom_behaviour.tolist(), strict=True))
        self._policies: list[tuple[Ints, Group, Policy]] = []
        self.activities: list[tuple[str, ...]] = [Watch.activities] * agents
        directed = np.broadcast_to(setup.directed, agents)
        for in_batch, actor_for in batches:
            for name in sorted({names[agent] for agent in in_batch}):
                rows = np.array([agent for agent in in_batch if names[agent] == name])
                group = _group_of(setup, rows, actor_for(rows, Priority.BEHAVIOUR))
                behaviour, variant, custom_behaviour = name
                policy = policy_for(
                    behaviour, variant, custom_behaviour, group, setup.pitch.policies if setup.pitch else {}
                )
                self._policies.append((rows, group, policy))
                for agent in rows:
                    self.activities[agent] = policy.activities + (_DIRECTED,) * bool(directed[agent])
        self._leading: list[tuple[Ints, Leading]] = []
        self._first_led = np.array([len(names) for names in self.activities])  # Of its activities while it is led.
        has_place = np.array([not one.needs_legs for one in setup.traits])
        for in_batch, actor_for in batches:
            if len(rows := in_batch[setup.may_be_led[in_batch]]):
                group = _group_of(setup, rows, actor_for(rows, Priority.BEHAVIOUR))
                self._leading.append((rows, Leading(group, rows, setup.routes, has_place[rows])))
                for agent in rows:
                    self.activities[agent] += Leading.activities
        self.orders: Orders | None = None  # For the coming decision, if anyone may be led.
        self._cede()
        self.activity = np.zeros(agents, int)  # Index into its `activities`.
        self.committed = np.zeros(agents, bool)  # It has begun to go for a thing.
        self.interception = np.full((agents, 3), np.nan)  # Where it expects to meet one.
        self.interception_time = np.full(agents, np.nan)

    def brief(self, game: GameSetup) -> None:
        """Tell every agent of the game afresh."""
        for rows, group, _ in self._policies:
            group.briefing = replace(group.briefing, game=game.briefing_for(rows))

    def decide(self, now: float, knowledge_of: Callable[[Ints], Knowledge]) -> None:
        for rows, group, policy in self._policies:
            if not group.body.is_directed.all():
                policy.decide(now, knowledge_of(rows))
        if self.orders:
            for rows, leading in self._leading:
                leading.decide(now, self.orders, partial(_things_of, knowledge_of, rows))
            self._cede()
            self.orders = None

    def take_reports(self, now: float) -> None:
        for rows, group, policy in self._policies:
            body, report, activity = group.body, policy.report(), np.zeros(len(rows), int)
            for name in reversed(list(report.doing)):
                activity[report.doing[name]] = policy.activities.index(name)
            is_free, time = ~body.is_directed, body.aim_time
            self.activity[rows] = np.where(is_free, activity, len(policy.activities))
            self.committed[rows] = is_free & report.committed
            expects = is_free & (report.committed | report.expects) & (time > now - _JUST_PASSED_SECONDS)
            self.interception[rows] = np.where(expects[:, None], body.aim_point, np.nan)
            self.interception_time[rows] = np.where(expects, time, np.nan)
        for rows, leading in self._leading:
            for name, does in reversed(list(leading.doing().items())):
                who = rows[does & ~self.committed[rows]]
                self.activity[who] = self._first_led[who] + leading.activities.index(name)

    def _cede(self) -> None:
        is_led = np.zeros(len(self.activities), bool)
        for rows, leading in self._leading:
            is_led[rows] = leading.is_led
        for rows, group, _ in self._policies:
            group.body.cede(is_led[rows])


def _things_of(knowledge_of: Callable[[Ints], Knowledge], rows: Ints) -> Things:
    return knowledge_of(rows).things()


def _group_of(setup: SceneSetup, rows: Ints, body: Actor) -> Group:
    (agents, count), stimuli, settings = setup.shape, setup.stimuli, setup.settings
    briefing = Briefing(
        agent_names=np.broadcast_to(setup.names, agents)[rows],
        names=np.broadcast_to(stimuli.names, count),
        groups=stimuli.group,
        is_agent=stimuli.owner >= 0,
        is_character=stimuli.characters,
        loose=setup.loose,
        game=setup.pitch.briefing_for(rows) if setup.pitch else None,
    )
    walk, keeper = select(settings.walk, rows), select(settings.keeper, rows)
    return Group(
        body, setup.keys[rows], briefing, walk, keeper, setup.has_route[rows], np.isin(rows, list(setup.clips))
    )
