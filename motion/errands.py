"""Requests that take a while and several skills: going somewhere, picking up, putting down, throwing and catching.

A body has one errand at a time. Asking again for the same one only aims it again. Places are in the world, in metres.
"""

from enum import IntEnum

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.geometry import UP, direction_of, heading_of, length, wrapped
from .body.controls import columns
from .body.skeleton import Body
from .control.control_rig import ControlRig, act
from .locomotion.locomotion import Locomotion
from .moves.handling import Handling
from .moves.throw import Throw
from .navigation.travel import Travel
from .requests.knowledge import Intent, Knowledge
from .requests.problems import Problem

# It does not stoop for a thing that is moving faster than this, and heads for where that will be after this long.
_ROLLING, _LEAD_TIME = 0.45, 0.5
# Far above its head, nothing is worth walking to.
_HIGHEST = 1.35
_LOOK_AHEAD, _LOOK_HEIGHT = 4.0, 1.3
_EYES_LEAD = np.radians(30)
# For an adult: how far ahead it puts a thing down, and how far below someone's face a throw to them goes.
IN_FRONT, FACE_TO_HANDS = 0.45, 0.35
_OVERARM_FROM = 7.0


class Errand(IntEnum):
    NONE = 0
    GO_TO = 1
    PICK_UP = 2
    PUT_DOWN = 3
    THROW = 4


class Errands:
    def __init__(
        self,
        body: Body,
        loose: Bools,
        rig: ControlRig,
        locomotion: Locomotion,
        handling: Handling,
        throw: Throw,
    ) -> None:
        agents = len(body.size)
        self._body, self._loose, self._rig = body, loose, rig
        self._locomotion, self._handling, self._throw = locomotion, handling, throw
        self.travel = Travel(body, rig, locomotion)
        self.errand, self.problem = np.zeros((2, agents), int)
        self._place: Floats = np.zeros((agents, 3))
        self._stimulus: Ints = np.full(agents, -1)
        self._speed, self._short, self._facing = np.ones((3, agents))
        self.overarm: Bools = np.zeros(agents, bool)
        # For a beat: it handles a thing from where it stands, and not before that time.
        self.rooted, self.due = np.zeros(agents, bool), np.full(agents, -np.inf)

    def is_far(self, target: Floats) -> Bools:
        """(A,) Whether a throw there is better made overarm."""
        return length(target[..., :2] - self._locomotion.place) > _OVERARM_FROM * self._rig.build.scale

    def go_to(
        self,
        who: Bools,
        place: Floats,
        speed: Floats | float,
        short: Floats | float = 0.0,
        facing: Floats | float = np.nan,
        stimulus: Ints | int = -1,
    ) -> None:
        """Stop `short` of `place` (A, 3), which may be that of a `stimulus`, and turn to the heading `facing`."""
        who = self._begin(who, Errand.GO_TO, place, stimulus, speed)
        self._short, self._facing = np.where(who, short, self._short), np.where(who, facing, self._facing)

    def pick_up(self, who: Bools, stimulus: Ints, speed: Floats | float) -> None:
        self._begin(who, Errand.PICK_UP, self._place, stimulus, speed)

    def put_down(self, who: Bools, place: Floats, speed: Floats | float) -> None:
        self._begin(who, Errand.PUT_DOWN, place, -1, speed)

    def throw(self, who: Bools, target: Floats, overarm: Bools | bool) -> None:
        who = self._begin(who, Errand.THROW, target, -1, self._speed)
        self.overarm = np.where(who, overarm, self.overarm)

    def cancel(self, who: Bools) -> None:
        busy = who & (self.errand != Errand.NONE)
        self._locomotion.halt(busy & ~self._locomotion.stays_home)
        self._end(busy)

    def pursue(self, now: float, knowledge: Knowledge, steps: Bools, intent: Intent) -> None:
        """Take each errand a decision further. Those that may not take `steps` (A,) stay where they are."""
        intent.look[:], intent.attend[:], intent.taking[:] = np.nan, -1, -1
        if not self.errand.any():
            return
        holding = self._rig.has_hold
        going, picking, putting, throwing = (self.errand == errand for errand in list(Errand)[1:])
        self._end(picking & holding & (knowledge.held == self._stimulus))
        self._end((putting | throwing) & ~holding & (self._handling.committed | self._throw.committed))
        self._refuse(going & ~steps, Problem.NO_LEGS)
        self._refuse((picking | putting | throwing) & ~self._body.has_arms, Problem.NO_ARMS)
        self._refuse(picking & holding, Problem.HANDS_FULL)
        self._refuse(picking & ~self._loose[self._stimulus], Problem.FIXED)
        self._refuse((putting | throwing) & ~holding, Problem.HANDS_EMPTY)
        if (self.errand == Errand.THROW).any():
            self._throw_at(steps & ~(self.rooted & self._locomotion.stays_home), intent)
        if np.isin(self.errand, (Errand.GO_TO, Errand.PICK_UP, Errand.PUT_DOWN)).any():
            self._go_and_handle(now, knowledge, steps, intent)

    def _throw_at(self, steps: Bools, intent: Intent) -> None:
        starting = (self.errand == Errand.THROW) & ~self._throw.committed
        if starting.any():
            self._refuse(starting & self._throw.too_far(self._place, self.overarm), Problem.TOO_FAR)
        throwing = self.errand == Errand.THROW
        self._throw.decide(throwing, self._place, self.overarm, steps)
        intent.look[throwing] = self._place[throwing]

    def _go_and_handle(self, now: float, knowledge: Knowledge, steps: Bools, intent: Intent) -> None:
        rig, handling, travel = self._rig, self._handling, self.travel
        # One that was not sent anywhere keeps the legs that the user gave it.
        walks, steps = steps & ~self.rooted, steps & ~(self.rooted & self._locomotion.stays_home)
        radius, rolling = self._find_things(knowledge)
        handles = np.isin(self.errand, (Errand.PICK_UP, Errand.PUT_DOWN))
        in_reach = np.zeros_like(handles)
        if handles.any():
            height = self._place[:, 2] - rig.root.origin[:, 2] * rig.build.scale
            self._refuse(handles & (height > _HIGHEST * self._body.stature), Problem.OUT_OF_REACH)
            early = self.rooted & (now < self.due)
            in_reach = (handling.can_reach(self._place, steps) | early) & ~rolling
            act(handling.stop, handles & handling.committed & ~in_reach & (self.errand == Errand.PICK_UP))
        walking = walks & (self.errand != Errand.NONE) & (self.errand != Errand.THROW) & ~handling.committed
        short = np.where(handles, handling.distance_for(self._place, radius), self._short)
        facing = np.where(handles, heading_of(self._place[:, :2] - self._locomotion.place), self._facing)
        ignored = np.column_stack([self._stimulus, knowledge.held])
        travel.head_for(now, walking, self._place[:, :2], short, self._speed, facing, knowledge.obstacles(), ignored)

        self._end((self.errand == Errand.GO_TO) & travel.arrived)
        self._refuse(travel.barred & ~in_reach, Problem.NO_WAY)
        there = handles & (travel.arrived | travel.barred | ~walks) & ~rolling
        self._refuse((there & ~in_reach) | handling.gave_up, Problem.OUT_OF_REACH)
        working = (there & in_reach) | (handling.committed & in_reach)
        self._locomotion.halt(working & walking)
        picking, putting = self.errand == Errand.PICK_UP, self.errand == Errand.PUT_DOWN
        if (working & picking).any():
            handling.pick_up(now, working & picking, self._place, radius, steps, self.due)
        if (putting & (working | handling.committed)).any():
            handling.put_down(now, putting & (working | handling.committed), self._place, steps, self.due)
            self._end(putting & ~rig.has_hold)
        intent.attend[picking] = intent.taking[picking] = self._stimulus[picking]
        intent.look[picking | putting] = self._place[picking | putting]
        # The eyes lead a turn, and keep off what the hands carry.
        turning = np.abs(wrapped(self._locomotion.trajectory.goal.heading - rig.root.heading)) > _EYES_LEAD
        looking_ahead = (self.errand == Errand.GO_TO) & (rig.has_hold | turning)
        ahead = columns(*(_LOOK_AHEAD * direction_of(self._locomotion.trajectory.goal.heading)).T, _LOOK_HEIGHT)
        intent.look[looking_ahead] = ((rig.root.origin + ahead) * rig.build.scale[:, None])[looking_ahead]

    def _find_things(self, knowledge: Knowledge) -> tuple[Floats, Bools]:
        """Update the place of what is to be picked up. Returns its radius, and whether it is still rolling."""
        picking = self.errand == Errand.PICK_UP
        if not picking.any():
            return np.zeros(len(picking)), picking
        things, pair = knowledge.things(), (np.arange(len(picking)), self._stimulus)
        self._refuse(picking & ~things.known[pair], Problem.UNKNOWN)
        velocity = things.velocity[pair] * things.moving[pair][:, None]
        rolling = picking & (length(velocity) > _ROLLING * self._rig.build.tempo)
        place = things.position[pair] + velocity * (1 - UP) * _LEAD_TIME * rolling[:, None]
        self._place[picking] = place[picking]
        return things.radius[pair] * picking, rolling

    def _begin(self, who: Bools, errand: Errand, place: Floats, stimulus: Ints | int, speed: Floats | float) -> Bools:
        """Returns those that took it on: a throw that has begun is seen through."""
        who = who & ~(self._throw.committed & (self.errand == Errand.THROW) & (errand != Errand.THROW))
        self._end(who & (self.errand != Errand.NONE) & ((self.errand != errand) | (self._stimulus != stimulus)))
        self.errand[who] = errand
        self._place = np.where(who[:, None], place, self._place)
        self._stimulus, self._speed = np.where(who, stimulus, self._stimulus), np.where(who, speed, self._speed)
        self.problem[who] = Problem.NONE
        return who

    def _refuse(self, who: Bools, problem: Problem) -> None:
        who = who & (self.errand != Errand.NONE)
        if who.any():
            self.cancel(who)
            self.problem[who] = problem

    def _end(self, who: Bools) -> None:
        act(self._handling.stop, who & self._handling.committed)
        self.errand[who] = Errand.NONE
