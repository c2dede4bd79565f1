"""Settles all requests: each goes to its skill, unless one of higher priority has the parts that it needs.

A beat that has begun has the whole body, and its behaviour's task is dropped. A reaction lies over whatever a beat does
not need. While it moves the legs, or while the body sits, a behaviour's steps are passed over.
"""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..basics.arrays import Bools
from .body.parts import PARTS, Part
from .handover.sources import Demands
from .lane import Lane, Phase
from .moves.mechanics import Mechanics
from .navigation.atlas import Atlas
from .navigation.steering import Steering
from .requests.kinds import Priority
from .requests.knowledge import Truths
from .requests.requests import Request, Stop
from .requests.tasks import Task
from .skills.catalogue import SKILLS
from .skills.skill import Situation, Skill, TaskSkill

_Skill = TypeVar("_Skill", bound=Skill)


class Scheduler:
    def __init__(self, mechanics: Mechanics) -> None:
        self._mechanics = mechanics
        self._skills = {kind: kind(mechanics) for kind in SKILLS}
        self._takers = {request: skill for skill in self._skills.values() for request in skill.takes}
        offered = {skill.offer.name: skill for skill in self._skills.values() if isinstance(skill, TaskSkill)}
        self.atlas = Atlas(mechanics)
        self.steering = Steering(mechanics, self.atlas)
        self.lanes = {
            priority: Lane(mechanics, offered, self.atlas, self.steering)
            for priority in (Priority.BEHAVIOUR, Priority.BEAT)
        }
        self.is_directed: Bools = np.zeros(mechanics.agents, bool)  # A beat has it, or had it until this decision.
        self._kept = np.zeros((mechanics.agents, PARTS), bool)  # From behaviours.

    def skill(self, kind: type[_Skill]) -> _Skill:
        skill = self._skills[kind]
        assert isinstance(skill, kind)
        return skill

    def ask(self, priority: Priority, who: Bools, request: Request) -> None:
        is_passed_over = self.is_directed & (priority == Priority.BEHAVIOUR)
        if isinstance(request, Task):
            self.lanes[priority].ask(who & ~is_passed_over, request)
        elif isinstance(request, Stop):
            self.lanes[priority].cancel(who)
            self.lanes[priority].problem[who] = 0
        else:
            skill = self._takers[type(request)]
            if priority == Priority.BEHAVIOUR:
                who = who & ~(self._kept & skill.parts).any(axis=1)
            if who.any():
                skill.start(who, request)

    def follow_beats(self, situation: Situation, truths: Truths) -> None:
        """At a decision, between the requests of beats and those of behaviours."""
        mechanics, beats = self._mechanics, self.lanes[Priority.BEAT]
        intent, locomotion = mechanics.intent, mechanics.locomotion
        intent.look[:], intent.attend[:], intent.taking[:], intent.way[:] = np.nan, -1, -1, np.nan
        self.atlas.look_round(situation.now, situation.vicinity)
        self.is_directed = beats.has_begun
        if (asked := beats.phase != int(Phase.IDLE)).any():
            situation = replace(situation, truths=truths)
            if (begins := beats.plan(situation, asked)).any():
                self.lanes[Priority.BEHAVIOUR].cancel(begins)
                self.lanes[Priority.BEHAVIOUR].problem[begins] = 0
                for skill in self._skills.values():
                    if not isinstance(skill, TaskSkill):
                        skill.cancel(begins)
            self.is_directed |= begins
            beats.pursue(situation, asked)
            locomotion.keeps_place |= self.is_directed & ~locomotion.stays_home
            locomotion.go_home(asked & (beats.phase == int(Phase.IDLE)) & mechanics.home.moving)
        self._kept[:] = self.is_directed[:, None]
        for skill in self._skills.values():
            self._kept |= skill.needs()

    def follow_behaviours(self, situation: Situation) -> None:
        """Last in a decision."""
        mechanics, lane = self._mechanics, self.lanes[Priority.BEHAVIOUR]
        for skill in self._skills.values():
            skill.decide(situation)
        # A task waits for a reaction, but gets up from a seat by itself.
        is_held_up = (
            self._kept[:, Part.LEGS]
            & (~mechanics.rig.holds_posture | mechanics.sources.holds_legs)
            & (lane.phase != int(Phase.ACTING))
        )
        if (asked := (lane.phase != int(Phase.IDLE)) & ~is_held_up).any():
            lane.plan(situation, asked)
            lane.pursue(situation, asked)
        self.steering.settle(situation.vicinity)
        mechanics.intent.problem = lane.problem

    def advance(self) -> None:
        for skill in self._skills.values():
            skill.advance()

    @property
    def demands(self) -> Demands:
        beats = self.lanes[Priority.BEAT]
        barred = np.repeat((beats.phase == int(Phase.ACTING))[:, None], PARTS, axis=1)
        barred[:, Part.LEGS] = beats.has_begun
        return Demands(barred, self.lanes[Priority.BEHAVIOUR].has_begun)
