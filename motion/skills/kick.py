"""Running up to a ball, and kicking, heading, dribbling or blocking it."""

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.clock import DECISION
from ...basics.geometry import length
from ..moves.ballistics import launch_velocity
from ..moves.block import Block
from ..moves.mechanics import Mechanics
from ..moves.run_up import RunUp
from ..navigation.destination import Destination
from ..requests.kinds import Manner, Technique
from ..requests.problems import Problem
from ..requests.tasks import Offer, Task
from .skill import Plan, Progress, Situation, Status, TaskSkill

_EYES_ON_BALL_SECONDS = 1.3  # Before the strike.
_EYES_DOWN_SECONDS = 0.15  # After it.
_STRIKE_WINDOW_SECONDS = 0.1  # Either side of it, the foot sends off the ball that it comes to.
_BALL_MOVED_METRES = 0.4  # It starts its run-up again.
_ADJUSTING_SECONDS = 1.0  # Before the strike, it aims its stride at where it now believes the ball to be.
# Told only where the ball should go, it flies for these seconds times the root of that distance in metres.
_FLIGHT_SECONDS = 0.24
_FASTEST_SPEED = 30.0  # For an adult.


class Kick(TaskSkill):
    """Its target is the ball, which leaves at `launch`, or else for the place `facing`.

    With no stimulus, the ball is a game's, and that sends it off.
    """

    offer = Offer("kick", "kicking", "object", takes_facing=True, needs_facing=True)

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        self._run_ups: dict[int, RunUp | Block] = {}
        self._strikes_at = np.zeros(mechanics.agents)

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        ball, is_known, is_at_rest = task.place, who, who
        if np.count_nonzero(who & (task.stimulus >= 0)):
            things, pair = situation.knowledge.things(), (np.arange(len(who)), task.stimulus)
            ball, is_known, is_at_rest = things.position[pair], things.known[pair], ~things.moving[pair]
        problem, seconds, stays = np.zeros(len(who), int), np.zeros(len(who)), np.zeros(len(who), bool)
        can_walk = self._mechanics.can_walk
        for row in who.nonzero()[0].tolist():
            is_too_hard = False
            if progress.has_begun[row]:
                # Its run-up makes the most of whatever time there is, so once it has begun it starts at once.
                seconds[row] = np.inf
            elif is_known[row] and not (is_too_hard := self._is_too_hard(row, task, ball)):
                seconds[row] = self._run_up(row, task, ball).seconds()
            problem[row] = self._problem(task.stimulus[row], can_walk[row], is_known[row], is_too_hard)
            # It does not stop to meet a ball that is on its way.
            is_met_running = not task.is_still[row] or task.technique[row] == int(Technique.TOUCH)
            stays[row] = is_met_running and not self._rig.holds_posture[row]
        return Plan(ball, problem, False, seconds, stays, is_at_rest, looks=False, attends=task.stimulus), Destination()

    def _is_too_hard(self, row: int, task: Task, ball: Floats) -> bool:
        """A game's ball leaves at any speed."""
        fastest = _FASTEST_SPEED * self._build.tempo[row]
        return bool(task.stimulus[row] >= 0 and not length(self._launch(row, task, ball)) < fastest)

    def _problem(self, stimulus: int, can_walk: bool, is_known: bool, is_too_hard: bool) -> Problem:
        if not can_walk:
            return Problem.NO_LEGS
        if stimulus >= 0 and not self._mechanics.setup.loose[stimulus]:
            return Problem.FIXED
        if not is_known:
            return Problem.UNKNOWN
        return Problem.TOO_HARD if is_too_hard else Problem.NONE

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        intent, now = self._mechanics.intent, situation.now
        problem, starts_over = np.zeros(len(who), int), np.zeros_like(who)
        for row in who.nonzero()[0].tolist():
            if starts[row]:
                self._run_ups[row] = self._run_up(row, task, plan.point)
                self._strikes_at[row] = task.deadline[row] if task.is_timed[row] else now + self._run_ups[row].seconds()
            run_up, left = self._run_ups[row], self._strikes_at[row] - now
            if not run_up.has_struck:
                starts_over[row] = not task.is_timed[row] and length(plan.point[row] - run_up.ball) > _BALL_MOVED_METRES
                intent.kick[row] = self._launch(row, task, plan.point)
                if left < _ADJUSTING_SECONDS:
                    run_up.adjust(plan.point[row])
            problem[row] = run_up.pursue(now, self._strikes_at[row])
            intent.kicking[row] = task.stimulus[row] if abs(left) < _STRIKE_WINDOW_SECONDS + DECISION / 2 else -1
            # A ball that is on its way is for the eyes to follow.
            if left < _EYES_ON_BALL_SECONDS and task.is_still[row]:
                intent.look[row] = run_up.ball
        is_done = who & (now >= self._strikes_at + _EYES_DOWN_SECONDS * (task.technique != Technique.TOUCH))
        intent.kicking[is_done] = -1
        self._mechanics.charges[who] = (~is_done & (task.stimulus < 0))[who]
        return Status(is_done, problem, starts_over)

    def cancel(self, who: Bools) -> None:
        self._mechanics.locomotion.footsteps.pace.stretch[who], self._mechanics.intent.kicking[who] = 1.0, -1
        self._mechanics.charges[who] = False

    def _run_up(self, row: int, task: Task, ball: Floats) -> RunUp | Block:
        technique, launch = Technique(task.technique[row]), self._launch(row, task, ball)
        if technique == Technique.BLOCK:
            return Block(self._mechanics, row, ball[row], launch)
        side = -1.0 if task.manner[row] == Manner.LEFT_FOOT else 1.0
        return RunUp(
            self._mechanics, row, ball[row], launch, task.half_size[row].max(), side, technique, task.is_still[row]
        )

    def _launch(self, row: int, task: Task, ball: Floats) -> Floats:
        if not np.isnan(task.launch[row, 0]):
            return task.launch[row]
        start, target = ball[[row]], task.facing[[row]]
        time = _FLIGHT_SECONDS * np.sqrt(np.maximum(length(target - start), 1.0))
        return launch_velocity(start, target, time, self._mechanics.setup.drag)[0]
