"""What can be read of some bodies. Arrays are copies, with a row for each; in the world, in metres and seconds."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, select
from .body.parts import WHOLE_BODY
from .body.skeleton import UPPER_ARMS
from .lane import Phase
from .moves import jump
from .moves.intercept import AHEAD, running_time
from .moves.mechanics import Mechanics
from .requests.kinds import Movement, Priority
from .requests.requests import Intercept
from .scheduler import Scheduler
from .skills.catch import Catching
from .skills.giving import Take


@dataclass(frozen=True)
class Dive:
    """The last that it began."""

    side: Floats  # 1 to its right, and -1 to its left.
    height: Floats  # For which it went, in its own units.
    is_collapse: Bools
    is_one_handed: Bools
    is_pushing: Bools


class BodyState:
    times_ahead = AHEAD  # At which it is worth considering an intercept, in its own time.
    running_time = staticmethod(running_time)

    def __init__(self, mechanics: Mechanics, scheduler: Scheduler, rows: Ints, priority: Priority) -> None:
        self._mechanics, self._scheduler, self._rows, self._priority = mechanics, scheduler, rows, priority
        self._rig, self._locomotion = mechanics.rig, mechanics.locomotion
        self.build, self.size = select(mechanics.build, rows), mechanics.body.size[rows]
        self.standing_reach = jump.standing_reach(self.build)  # In its own units.
        self.hop_seconds = jump.HOP_TIME * self.build.tempo

    @property
    def position(self) -> Floats:
        """(A, 3) On the ground, between its feet or under its seat."""
        return self._mechanics.position[self._rows]

    @property
    def place(self) -> Floats:
        """(A, 2) Of the smooth track that its weight follows."""
        return self._locomotion.place[self._rows]

    @property
    def pelvis(self) -> Floats:
        return self._rig.pelvis[self._rows]

    @property
    def shoulders(self) -> Floats:
        return self._mechanics.pose.position[self._rows, UPPER_ARMS].mean(axis=1)

    @property
    def heading(self) -> Floats:
        return self._locomotion.trajectory.heading[self._rows]

    @property
    def wanted_heading(self) -> Floats:
        return self._locomotion.trajectory.goal.heading[self._rows]

    @property
    def turn_rate(self) -> Floats:
        """Radians in a unit of its own time."""
        return self._locomotion.trajectory.turn_rate[self._rows]

    @property
    def home(self) -> Floats:
        """(A, 3) Where its own animation stands it."""
        return self._mechanics.home.place[self._rows] * self.build.scale[:, None]

    @property
    def home_heading(self) -> Floats:
        return self._mechanics.home.heading[self._rows]

    @property
    def is_home_moving(self) -> Bools:
        return self._mechanics.home.moving[self._rows]

    @property
    def is_on_path(self) -> Bools:
        """It keeps to a path that the animator has keyed."""
        return self._locomotion.on_path[self._rows]

    @property
    def liveliness(self) -> Floats:
        return self._mechanics.liveliness[self._rows]

    @property
    def stance(self) -> Ints:
        return self._rig.stance[self._rows]

    @property
    def stands_free(self) -> Bools:
        """On legs that are not the user's."""
        return self._mechanics.stands_free[self._rows]

    @property
    def is_seated(self) -> Bools:
        return self._rig.holds_posture[self._rows]

    @property
    def is_settled(self) -> Bools:
        """It has no step to take."""
        return self._locomotion.footsteps.settled[self._rows]

    @property
    def has_both_feet_down(self) -> Bools:
        return np.asarray(self._locomotion.footsteps.feet.planted[self._rows].all(axis=1))

    @property
    def is_off_its_feet(self) -> Bools:
        """A hop, a dive or the like has its legs."""
        return self._rig.legs_keyed[self._rows]

    @property
    def hindrance(self) -> Ints:
        """The passer that was last in the way of the asker's task, or `NOBODY`."""
        return self._scheduler.steering.hindrance[self._rows]

    @property
    def seen_patches(self) -> list[Floats]:
        """For each that does not know the place, the squares of floor that it has seen, in the order of that.

        A row is x, y, z, the length of a side, the time, and 1 if a wall or a drop borders it.
        """
        return [self._scheduler.atlas.patches[row] for row in self._rows.tolist()]

    @property
    def has_hold(self) -> Bools:
        return self._rig.has_hold[self._rows]

    @property
    def held(self) -> Ints:
        """The stimulus that it would put down, throw or give, or -1."""
        return self._mechanics.carry.thing[self._rows]

    @property
    def held_radius(self) -> Floats:
        return self._mechanics.carry.radius[self._rows]

    @property
    def is_reaching(self) -> Bools:
        return np.asarray(self._mechanics.reach.hands[self._rows].any(axis=1))

    @property
    def aim_point(self) -> Floats:
        """(A, 3) What its hands last went for."""
        return self._mechanics.reach.aim.point[self._rows]

    @property
    def aim_time(self) -> Floats:
        return self._mechanics.reach.time[self._rows]

    @property
    def aim_radius(self) -> Floats:
        return self._mechanics.reach.aim.radius[self._rows]

    @property
    def intercept(self) -> Intercept:
        """The last that it aimed at."""
        return select(self._mechanics.interceptor.intercept, self._rows)

    @property
    def save(self) -> Ints:
        """The `Save` that it is making."""
        return self._mechanics.interceptor.save[self._rows]

    @property
    def dive(self) -> Dive:
        one = self._mechanics.diving
        return select(Dive(one.side, one.height, one.push.collapse, one.one_hand, one.pushing), self._rows)

    @property
    def parry(self) -> Floats:
        """See `Parry`."""
        return self._mechanics.intent.strike[self._rows]

    @property
    def is_catching(self) -> Bools:
        return self._scheduler.skill(Catching).going[self._rows]

    @property
    def is_wary(self) -> Bools:
        """It has gone for a catch of late."""
        return self._scheduler.skill(Catching).wary[self._rows]

    @property
    def is_directed(self) -> Bools:
        """A beat has the body."""
        return self._scheduler.is_directed[self._rows]

    @property
    def has_an_aside(self) -> Bools:
        """A beat has one of its arms."""
        return self._scheduler.lanes[Priority.ASIDE].has_begun[self._rows]

    @property
    def task(self) -> Floats:
        """The name of the skill that has the asker's task, or `NO_TASK`."""
        return self._scheduler.lanes[self._priority].task.skill[self._rows]

    @property
    def is_acting(self) -> Bools:
        """It has got to where that task needs it, and has started."""
        return self._scheduler.lanes[self._priority].phase[self._rows] == int(Phase.ACTING)

    @property
    def has_landed(self) -> Bools:
        """That task has done what its beat is about, and is following through."""
        return self._scheduler.lanes[self._priority].has_landed[self._rows]

    @property
    def excuse(self) -> Ints:
        """The `Problem` that keeps it from taking what it is offered."""
        return self._scheduler.skill(Take).excuse[self._rows]

    @property
    def problem(self) -> Ints:
        """The `Problem` with the asker's last task."""
        return self._scheduler.lanes[self._priority].problem[self._rows]

    def is_doing(self, movement: Movement) -> Bools:
        return self._rig.claims.running(movement)[self._rows]

    def is_free_for(self, movement: Movement, parts: Bools = WHOLE_BODY) -> Bools:
        """Nothing of higher rank has any of those parts."""
        return self._rig.claims.available(movement, parts)[self._rows]
