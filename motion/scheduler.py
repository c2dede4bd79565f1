"""Settles all requests: each goes to its skill, unless one of higher priority has the parts that it needs.

A beat that has begun has the whole body, and its behaviour's task is dropped. A reaction lies over whatever a beat does
not need. While it moves the legs, or while the body sits, a behaviour's steps are passed over. Taking what
is offered is a reaction that has the whole body. An aside has one arm, and disturbs nothing else.
"""

from typing import TypeVar

import numpy as np

from ..basics.arrays import Bools
from .body.parts import ARMS, PARTS, Part
from .handover.sources import Demands
from .lane import Lane, Phase
from .moves.mechanics import Mechanics
from .navigation.atlas import Atlas
from .navigation.steering import Steering
from .requests.kinds import Movement, Priority
from .requests.knowledge import Truths
from .requests.requests import Request, Stop
from .requests.tasks import Task
from .skills.catalogue import OFFERS, SKILLS
from .skills.giving import Take
from .skills.skill import Situation, Skill, TaskSkill

_Skill = TypeVar("_Skill", bound=Skill)
_ASIDES = [name for name, offer in OFFERS.items() if offer.is_an_aside]


class Scheduler:
    def __init__(self, mechanics: Mechanics) -> None:
        self._mechanics = mechanics
        self._skills = {kind: kind(mechanics) for kind in SKILLS}
        self._takers = {request: skill for skill in self._skills.values() for request in skill.takes}
        offered = {skill.offer.name: skill for skill in self._skills.values() if isinstance(skill, TaskSkill)}
        self._advancing, self._deciding, self._needing = map(self._skills_with, ("advance", "decide", "needs"))
        self.atlas = Atlas(mechanics)
        self.steering = Steering(mechanics, self.atlas)
        self.lanes = {
            priority: Lane(mechanics, offered, self.atlas, self.steering, has_legs=priority != Priority.ASIDE)
            for priority in Priority
        }
        self.is_directed: Bools = np.zeros(mechanics.agents, bool)  # A beat has it, or had it until this decision.
        self._kept = np.zeros((mechanics.agents, PARTS), bool)  # From behaviours.
        self._saw_offers = False  # At the last decision.

    def skill(self, kind: type[_Skill]) -> _Skill:
        skill = self._skills[kind]
        assert isinstance(skill, kind)
        return skill

    def _skills_with(self, method: str) -> list[Skill]:
        """The few that have one of their own."""
        return [skill for kind, skill in self._skills.items() if getattr(kind, method) is not getattr(Skill, method)]

    def ask(self, priority: Priority, who: Bools, request: Request) -> None:
        may_be_passed_over = priority == Priority.BEHAVIOUR
        if isinstance(request, Task):
            self.lanes[priority].ask(who & ~self.is_directed if may_be_passed_over else who, request)
        elif isinstance(request, Stop):
            self.lanes[priority].cancel(who)
            self.lanes[priority].problem[who] = 0
        else:
            skill = self._takers[type(request)]
            if may_be_passed_over and np.count_nonzero(self._kept):
                who = who & ~(self._kept @ skill.parts)
            if np.count_nonzero(who):
                skill.start(who, request)

    def follow_beats(self, situation: Situation, truths: Truths) -> None:
        """At a decision, between the requests of beats and those of behaviours."""
        mechanics, beats = self._mechanics, self.lanes[Priority.BEAT]
        intent, locomotion = mechanics.intent, mechanics.locomotion
        intent.forget_needs()
        self.atlas.look_round(situation.now, situation.vicinity)
        self.is_directed = beats.has_begun
        if np.count_nonzero(beats.phase):
            told, asked = situation.told(truths), beats.has_task
            if np.count_nonzero(begins := beats.plan(told, asked)):
                self.lanes[Priority.BEHAVIOUR].cancel(begins)
                self.lanes[Priority.BEHAVIOUR].problem[begins] = 0
                for skill in self._skills.values():
                    if not isinstance(skill, TaskSkill):
                        skill.cancel(begins)
                self.is_directed |= begins
            if np.count_nonzero(self.is_directed):
                beats.pursue(told, asked)
                locomotion.keeps_place |= self.is_directed & ~locomotion.stays_home
            if np.count_nonzero(mechanics.home.moving):
                locomotion.go_home(asked & ~beats.has_task & mechanics.home.moving)
        self._follow_asides(situation, truths)
        self._kept[:] = (self.is_directed | self._answer_offers(situation))[:, None]
        for skill in self._needing:
            if (parts := skill.needs()) is not False:
                self._kept |= parts

    def follow_behaviours(self, situation: Situation) -> None:
        """Last in a decision."""
        mechanics, lane = self._mechanics, self.lanes[Priority.BEHAVIOUR]
        for skill in self._deciding:
            skill.decide(situation)
        if np.count_nonzero(lane.phase):
            # A task waits for a reaction, but gets up from a seat by itself.
            is_held_up = self._kept[:, Part.LEGS] & (~mechanics.rig.holds_posture | mechanics.sources.holds_legs)
            is_held_up = (is_held_up & (lane.phase != int(Phase.ACTING))) | self.lanes[Priority.REACTION].has_begun
            self._drop_own_aside(self.lanes[Priority.ASIDE].has_begun)
            if np.count_nonzero(asked := lane.has_task & ~is_held_up):
                lane.plan(situation, asked)
                lane.pursue(situation, asked)
        self.steering.settle(situation.vicinity)
        mechanics.intent.problem = lane.problem

    def _follow_asides(self, situation: Situation, truths: Truths) -> None:
        lane = self.lanes[Priority.ASIDE]
        if np.count_nonzero(lane.phase):
            told, asked = situation.told(truths), lane.has_task
            beat, reaction, behaviour = (
                self.lanes[one] for one in (Priority.BEAT, Priority.REACTION, Priority.BEHAVIOUR)
            )
            self._mechanics.has_a_task = beat.has_begun | reaction.has_begun | behaviour.has_begun
            self._drop_own_aside(lane.plan(told, asked))
            lane.pursue(told, asked)

    def _drop_own_aside(self, who: Bools) -> None:
        """A behaviour's wave gives way to a beat's."""
        if np.count_nonzero(who):
            lane = self.lanes[Priority.BEHAVIOUR]
            lane.cancel(who & np.isin(lane.task.skill, _ASIDES))

    def _answer_offers(self, situation: Situation) -> Bools:
        """Returns those that are taking a thing, or waiting to."""
        lane, offers = self.lanes[Priority.REACTION], situation.knowledge.company.offers()
        if offers is not None or np.count_nonzero(lane.phase) or self._saw_offers:
            is_acting = self.lanes[Priority.BEHAVIOUR].phase == int(Phase.ACTING)
            is_free = ~(self.is_directed | is_acting) & (self._mechanics.intent.addressing < 0)
            answers, self._saw_offers = self.skill(Take).notice(offers, is_free), offers is not None
            lane.cancel(~is_free & lane.has_begun & ~self.skill(Take).is_committed)
            if offers is not None:
                lane.ask(answers, Task(Take.offer.name, stimulus=offers.thing))
            if np.count_nonzero(asked := lane.has_task):
                lane.plan(situation, asked)
                lane.pursue(situation, asked)
        return lane.has_begun

    def advance(self) -> None:
        for skill in self._advancing:
            skill.advance()

    @property
    def demands(self) -> Demands:
        beats = self.lanes[Priority.BEAT]
        barred = np.repeat((beats.phase == int(Phase.ACTING))[:, None], PARTS, axis=1)
        taking, aside = self.lanes[Priority.REACTION], self.lanes[Priority.ASIDE]
        barred[taking.phase == int(Phase.ACTING)] = True
        barred[:, ARMS] |= aside.has_begun[:, None] & (
            self._mechanics.rig.claims.owner[:, ARMS] == int(Movement.GESTURE)
        )
        barred[:, Part.LEGS] = beats.has_begun
        return Demands(barred, self.lanes[Priority.BEHAVIOUR].has_begun)
