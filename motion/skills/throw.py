"""Throwing what it holds, underarm or overarm, so that it passes through a point. Named lengths are an adult's."""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import UP, heading_of, length, wrapped
from ..body.controls import HEEL
from ..body.parts import UPPER_BODY
from ..body.skeleton import SIDES
from ..moves.ballistics import launch_velocity
from ..moves.mechanics import Mechanics
from ..navigation.destination import Destination
from ..poses.distribution import DISTRIBUTION
from ..poses.throws import THROWS, ThrowPoses
from ..requests.kinds import Manner, Movement
from ..requests.problems import Problem
from ..requests.tasks import Offer, Task
from .skill import Plan, Progress, Situation, Status, TaskSkill, first_problem

_FASTEST_SPEED = 22.0
_OVERARM_FROM_METRES = 7.0
_FACE_TO_HANDS_METRES = 0.35
# A throw flies for these seconds times the root of its distance in metres.
_FLIGHT_SECONDS = {Manner.UNDERARM: 0.47, Manner.OVERARM: 0.38, Manner.SLUNG: 0.3, Manner.ROLLED: 0.2}
_LEAST_FLIGHT_SECONDS = 0.35
_WINDING_UP_RADIANS = 0.3  # With so much still to turn, it begins the throw.
_STAGGERING_RADIANS = 1.3  # With so much, its steps make for the throw's stance.
_STANCE_KEPT_TIME = 0.1  # After it was last asked, which spans the time between two decisions.
_LINGERING_TIME = 0.04
_SPARE_SECONDS = 0.12
_HEELS_DOWN_TIME = 0.3
# A keeper's draw takes its first style up to the first of these, and so on.
_STYLE_SHARES = (0.5, 0.75)


class Throw(TaskSkill):
    offer = Offer("throw", "throwing", beat="What it holds leaves for the target", verb="throw to", icon="SPHERECURVE")
    is_seen_through = True

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        self._target, self._manner = np.zeros((mechanics.agents, 3)), np.zeros(mechanics.agents, int)
        self._release_at, self._stance_until = np.full(mechanics.agents, np.inf), np.zeros(mechanics.agents)
        self._thrown, self._thing = np.zeros(mechanics.agents, int), np.full(mechanics.agents, -1)
        self._is_asked = np.zeros(mechanics.agents, bool)  # The throw under way is that of the present task.

    @property
    def _has_let_go(self) -> Bools:
        return (self._mechanics.carry.thing != self._thing) | ~self._rig.has_hold

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        mechanics, rig, scale = self._mechanics, self._rig, self._build.scale
        point = task.place - UP * (_FACE_TO_HANDS_METRES * scale * task.is_person)[:, None]
        manner, is_throwing = self._manner_for(task, point), rig.claims.running(Movement.THROW)
        problem = first_problem(
            (~mechanics.body.has_arms, Problem.NO_ARMS), (~rig.has_hold & (situation.held < 0), Problem.HANDS_EMPTY)
        )
        seconds = np.zeros(len(who))
        for throw, chosen in self._throws(who, manner):
            seconds[chosen] = throw.release * self._build.tempo[chosen]
        # A timed throw turns first, so that nothing holds up its wind-up. Any other winds up as its turn ends.
        stays = ~self._steps(task) | ~task.is_timed
        is_met = self._has_let_go & is_throwing & (progress.has_begun | ~task.is_timed)
        # With a second thing in hand, the last throw's follow-through is not this one's.
        self._is_asked[who] = (self._is_asked & ~progress.is_new)[who]
        is_met &= self._is_asked | ~rig.has_hold
        is_ready = rig.has_hold & ~(is_throwing & self._has_let_go)
        return Plan(point, problem, is_met, seconds, stays, is_ready, spare_seconds=_SPARE_SECONDS), Destination(
            facing=point
        )

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        """It can be aimed again until it lets go."""
        rig, locomotion, steps = self._rig, self._mechanics.locomotion, self._steps(task)
        carry, waiting = self._mechanics.carry, who & ~rig.claims.running(Movement.THROW)
        self._target[who], self._manner[waiting] = plan.point[who], self._manner_for(task, plan.point)[waiting]
        is_too_far = np.zeros_like(who)
        if len(rows := np.flatnonzero(waiting)):
            start = (rig.pelvis + UP * (self._build.trunk * self._build.scale)[:, None])[rows]
            is_too_far[rows] = ~(length(self._launch(rows, start)) < _FASTEST_SPEED * self._build.tempo[rows])
        problem = first_problem((waiting & ~rig.has_hold, Problem.HANDS_EMPTY), (is_too_far, Problem.TOO_FAR))
        waiting &= (
            (problem == 0) & rig.claims.available(Movement.HOP, UPPER_BODY) & (~rig.legs_keyed | rig.holds_posture)
        )
        heading = heading_of(self._target[:, :2] - locomotion.place)
        to_turn = np.abs(wrapped(heading - locomotion.trajectory.heading))
        locomotion.turn_to(waiting & steps, heading)
        starting = waiting & (~steps | (to_turn < _WINDING_UP_RADIANS))
        placing = waiting & steps & (to_turn < _STAGGERING_RADIANS)
        side = np.where(carry.hands[:, 1], SIDES[1], SIDES[0])
        self._stance_until[placing] = rig.now[placing] + _STANCE_KEPT_TIME
        for throw, chosen in self._throws(waiting, self._manner):
            locomotion.stagger(placing & chosen, throw.stagger * side)
            if len(rows := np.flatnonzero(starting & chosen)):
                rig.play(rows, Movement.THROW, throw.poses, side[rows], carry.hands[rows] | ~rig.holding[rows])
                self._release_at[rows] = rig.now[rows] + throw.release
        if len(rows := np.flatnonzero(starting & np.isin(self._manner, list(DISTRIBUTION)))):
            carry.take_in_one_hand(rows, side[rows])
        self._thrown += starting
        self._thing[starting], self._is_asked[starting] = carry.thing[starting], True
        return Status(problem=problem)

    def advance(self) -> None:
        """Let go, where the moment has come. It is from the last step's pose that the thing leaves."""
        rig, locomotion, carry = self._rig, self._mechanics.locomotion, self._mechanics.carry
        if np.count_nonzero(locomotion.footsteps.stagger):
            staggered = locomotion.footsteps.stagger != 0
            locomotion.stagger(staggered & ~rig.claims.running(Movement.THROW) & (rig.now > self._stance_until), 0.0)
        if not np.count_nonzero(is_pending := np.isfinite(self._release_at)):
            return
        if len(robbed := np.flatnonzero(is_pending & self._has_let_go)):
            self._release_at[robbed] = np.inf
            robbed = robbed[rig.claims.running(Movement.THROW)[robbed]]
            rig.claims.end(robbed, Movement.THROW)
            rig.move(robbed).key(HEEL, (_HEELS_DOWN_TIME, 0.0))
        (rows,) = (rig.now >= self._release_at + rig.step / 2).nonzero()
        if len(rows):
            self._release_at[rows] = np.inf
            rows = rows[rig.claims.running(Movement.THROW)[rows]]
            start = carry.held_at(rows, self._mechanics.pose, carry.hands[rows])
            carry.let_go(rows, self._launch(rows, start), lingers=_LINGERING_TIME)

    def _throws(self, who: Bools, manner: Ints) -> list[tuple[ThrowPoses, Bools]]:
        """Each throw that some of them would make now, and who would."""
        style = np.digitize(noise.uniform(self._mechanics.setup.keys, "throw", self._thrown)[:, 0], _STYLE_SHARES)
        is_plain, with_both = ~np.isin(manner, list(DISTRIBUTION)), self._rig.has_hold_with_both
        throws = [
            (throw, is_plain & (with_both == two_handed) & ((manner == Manner.OVERARM) == overarm))
            for (two_handed, overarm), throw in THROWS.items()
        ]
        for kind, styles in DISTRIBUTION.items():
            throws += [(throw, (manner == kind) & (style == number)) for number, throw in enumerate(styles)]
        return [(throw, who & chosen) for throw, chosen in throws if (who & chosen).any()]

    def _steps(self, task: Task) -> Bools:
        """A beat leaves the legs that the user has animated as they are."""
        mechanics = self._mechanics
        return np.where(task.is_timed, mechanics.stands_free & ~mechanics.locomotion.on_path, mechanics.can_step)

    def _manner_for(self, task: Task, point: Floats) -> Ints:
        is_far = length(point[:, :2] - self._mechanics.locomotion.place) > _OVERARM_FROM_METRES * self._build.scale
        return np.where(task.manner == Manner.USUAL, np.where(is_far, Manner.OVERARM, Manner.UNDERARM), task.manner)

    def _launch(self, rows: Ints, start: Floats) -> Floats:
        target = self._target[rows]
        time = np.array([_FLIGHT_SECONDS[manner] for manner in self._manner[rows]]) * np.sqrt(length(target - start))
        time = np.maximum(time, _LEAST_FLIGHT_SECONDS * self._build.tempo[rows])
        velocity = launch_velocity(start, target, time, self._mechanics.setup.drag)
        velocity[self._manner[rows] == Manner.ROLLED, 2] = 0.0
        return velocity
