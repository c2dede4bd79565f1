"""Running straight through a place, as a player does on open ground. Lengths and speeds are an adult's."""

import numpy as np

from ...basics.arrays import Bools
from ...basics.clock import DECISION
from ...basics.geometry import clamp, heading_of, length, wrapped
from ...basics.table import Table
from ..moves.mechanics import Mechanics
from ..moves.timed_run import run_at, run_out, velocity_for
from ..navigation.destination import Destination
from ..requests.problems import Problem
from ..requests.tasks import Offer, Task
from .skill import Plan, Progress, Situation, Status, TaskSkill

_USUAL_SPEED = 4.0
_SLOWEST_SPEED = 0.5  # With more time than that needs, it waits.
_SETTING_OFF_TIME = 0.4
_MISSED_METRES = 1.0
_NO_BEARING_SPEED = 0.1
# By its speed: how far it can turn from its way to what it faces.
_MOST_TURN_RADIANS = Table({1.9: np.pi, 2.3: 0.9, 3.5: 0.3})


class RunTo(TaskSkill):
    offer = Offer(
        "run_to", "running", takes_facing=True, beat="It runs straight through the target", icon="TRACKING_FORWARDS"
    )

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        self._arrives_at, self._speed = np.zeros((2, mechanics.agents))

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        way = length(task.place[:, :2] - self._mechanics.locomotion.place) / self._build.tempo
        seconds = np.where(progress.has_begun, np.inf, way / _SLOWEST_SPEED + _SETTING_OFF_TIME * self._build.tempo)
        problem, stays = Problem.NO_LEGS * ~self._mechanics.can_walk, ~self._rig.holds_posture
        return Plan(task.place, problem, seconds=seconds, stays=stays, looks=False), Destination()

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        mechanics, locomotion, now, tempo = (
            self._mechanics,
            self._mechanics.locomotion,
            situation.now,
            self._build.tempo,
        )
        place = np.where(who[:, None], task.place[:, :2], locomotion.place)
        way = length(place - locomotion.place)
        usual = now + way / (_USUAL_SPEED * tempo) + _SETTING_OFF_TIME * tempo
        self._arrives_at[starts] = np.where(task.is_timed, task.deadline, usual)[starts]
        velocity = velocity_for(mechanics, place, self._arrives_at - now)
        # Judged once, so that it does not spin round as it passes some speed.
        self._speed[starts] = (length(velocity) / tempo)[starts]
        along = np.where(self._speed > _NO_BEARING_SPEED, heading_of(velocity), locomotion.trajectory.heading)
        toward, most = heading_of(task.facing[:, :2] - locomotion.place), _MOST_TURN_RADIANS(self._speed)
        turn = np.nan_to_num(wrapped(toward - along))
        # What lies right behind a runner is left to his eyes.
        heading = along + np.where(most < np.pi, clamp(most * np.sin(turn), -np.abs(turn), np.abs(turn)), turn)
        if now == 0:
            locomotion.set_off(who & (self._speed > _SLOWEST_SPEED), velocity)
            self._rig.root.heading[who] = heading[who]
        run_at(mechanics, who, velocity, heading)
        is_done = who & (now + DECISION / 2 >= self._arrives_at)
        is_late = way > _MISSED_METRES * self._build.scale
        # One who is late runs on, until it is there.
        self._arrives_at[is_done & is_late] += DECISION
        run_out(mechanics, is_done & ~is_late)
        return Status(is_done & ~is_late)
