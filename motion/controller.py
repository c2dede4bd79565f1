"""The one body of every behaviour: requests go to skills, skills write controls, and the solver makes the pose."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.geometry import clamp, smoothstep
from .body.build import Build
from .body.controls import CHANNELS, HAND, HEIGHT, HOLD, PELVIS, REACH, TURN, Root
from .body.ground import Surfaces
from .body.parts import ARMS, UPPER_BODY, WHOLE_BODY, Part
from .body.skeleton import Body, Joint, Pose
from .body.solve import Solver
from .control.claims import Rank
from .control.control_rig import ControlRig, act
from .errands import Errands
from .locomotion.gait_layer import hang_arms
from .locomotion.home import Home
from .locomotion.locomotion import Locomotion
from .moves import jump
from .moves.carry import Carry
from .moves.catch import Catch
from .moves.diving import Diving
from .moves.flinch import Flinch
from .moves.handling import Handling
from .moves.idle import Idle
from .moves.interceptor import Interceptor
from .moves.reach import Reach
from .moves.throw import Throw
from .poses.key_pose import KeyPose, play
from .poses.stances import STANCES, Stance
from .requests.knowledge import Intent, Knowledge
from .requests.settings import ReachSettings

# The times in which a part is taken from the character's own animation, and given back.
_ENGAGE_TIME, _RELAX_TIME = 0.18, 0.8
# From this liveliness up, the parts that are at rest are wholly ours.
_AWAKE = 0.15
_RISING_TIME = 1.1
_JUST_PASSED = 0.1
# The part whose freedom lets each channel stir.
_PART_OF_CHANNEL = np.full(CHANNELS, Part.SPINE)
_PART_OF_CHANNEL[[*PELVIS, *TURN]] = Part.LEGS
_PART_OF_CHANNEL[HAND[0]], _PART_OF_CHANNEL[HAND[1]] = Part.ARM_L, Part.ARM_R


@dataclass(frozen=True)
class Ownership:
    """Whose body it is."""

    theirs: Bools  # (A, PARTS) The user has keyed, posed or constrained it.
    may_take: Bools  # (PARTS,) Skills may move it all the same.
    always: bool  # The whole body is ours throughout.


@dataclass(frozen=True)
class Surroundings:
    """What a body is given at each step."""

    own: Pose  # The character's own animation, which must be left as it is.
    liveliness: Floats  # (A,)
    surfaces: Surfaces | None = None
    carrier: Floats | None = None  # (A, 4, 4)


class Controller:
    def __init__(
        self,
        body: Body,
        settings: ReachSettings,
        keys: Ints,
        loose: Bools,
        drag: float,
        ownership: Ownership,
        first: Pose,
    ) -> None:
        self.body, self.build, self.pose, self.own = body, Build.of(body), first, first
        has = np.column_stack(
            [body.has_legs, body.present[:, Joint.SPINE : Joint.NECK].any(axis=1), *[body.has_arms] * 2]
        )
        self._free, self._always = has & ~ownership.theirs, has & ownership.always
        self._usable = self._free | (has & ownership.may_take)
        self.home = Home(body, self.build.scale, self.build.step, first, self._free[:, Part.LEGS])
        self.rig = rig = ControlRig(self.build, Root(self.home.place.copy(), self.home.heading.copy()))
        self.locomotion = Locomotion(body, rig, self.home, keys)
        self.reach = Reach(rig, settings)
        self.diving = Diving(rig, self.reach)
        self.interceptor = Interceptor(rig, self.locomotion, self.reach, self.diving)
        self.catch = Catch(rig, self.reach, self.interceptor, settings)
        self.carry = Carry(body, rig, self.reach)
        self.handling = Handling(rig, self.reach, self.carry)
        self.throw = Throw(rig, self.locomotion, self.carry, drag)
        self.errands = Errands(body, loose, rig, self.locomotion, self.handling, self.throw)
        self._idle, self._flinch = Idle(keys, rig.step), Flinch(rig)
        self._solver = Solver(body, self.build, settings.torso_lean, self.reach.hand_speed, ownership.always)
        self._weight: Floats | None = None
        self._stirring = np.ones(has.shape)
        self.life: Floats = np.zeros(len(keys))
        self.attending: Ints = np.full(len(keys), -1)  # A stimulus that the behaviour wants attended to.
        self.looking: Floats = np.full((len(keys), 3), np.nan)  # A place that it wants looked at.
        self.intent = Intent.idle(len(keys))

    @property
    def steps(self) -> Bools:
        """(A,) Skills may move its legs."""
        return self._usable[:, Part.LEGS] & (self.home.stands | self._always[:, Part.LEGS])

    @property
    def stands_free(self) -> Bools:
        """(A,) It stands on legs that are not the user's."""
        return self.steps & (self._free[:, Part.LEGS] | ~self.locomotion.stays_home)

    def start(self, stance: Stance, heading: Floats) -> None:
        """Before the first tick: begin in this stance, and facing so."""
        self.rig.start(stance)
        self.locomotion.start(heading)

    def try_to_catch(
        self, now: float, who: Bools, knowledge: Knowledge, steps: Bools, slow_things: bool = True
    ) -> None:
        """Let `who` go for their focus, and stand alert while one may come."""
        self.catch.decide(now, who, knowledge, self.own, steps, slow_things)
        alert = self.catch.alert & ~self.rig.has_hold
        self.rig.take_stance(np.ones_like(who), np.where(alert, Stance.ALERT, Stance.AT_EASE))
        self.declare_meeting(now, self.catch.going, self.catch.going)
        self.intent.ready = self.catch.ready

    def stand_down(self, now: float) -> None:
        """Drop whatever the behaviour has asked for."""
        everyone = np.ones(len(self.life), bool)
        self.errands.cancel(everyone)
        self.catch.give_up()
        self.rig.take_stance(everyone, Stance.AT_EASE)
        self.declare_meeting(now, ~everyone, ~everyone)
        self.intent.ready, self.attending = ~everyone, np.full(len(everyone), -1)
        self.looking[:] = np.nan

    def declare_meeting(self, now: float, committed: Bools, expected: Bools) -> None:
        """Tell the overlays and the events who is `committed` to the aim of the hands, and who has one `expected`."""
        reach, intent = self.reach, self.intent
        expected = expected & (reach.time > now - _JUST_PASSED)
        intent.committed = committed
        intent.interception = np.where(expected[:, None], reach.aim.point, np.nan)
        intent.interception_time = np.where(expected, reach.time, np.nan)

    def hop(self, rows: Ints) -> None:
        self.rig.claim(rows, Rank.HOP, WHOLE_BODY, jump.HOP_TIME)
        jump.hop(self.rig.move(rows))

    def gesture(self, rows: Ints, poses: tuple[KeyPose, ...]) -> None:
        self.rig.claim(rows, Rank.GESTURE, UPPER_BODY, poses[-1].time)
        play(self.rig.move(rows), poses)

    def begin_step(self, now: float, around: Surroundings) -> None:
        """Move on to `now`, and to the next stage of any skill whose time has come."""
        rig, self.own, self.life = self.rig, around.own, around.liveliness
        self.diving.advance(now / self.build.tempo)
        rig.curves.advance(now / self.build.tempo)
        self.reach.advance(now)
        self.throw.advance(self.pose)
        was_handling = self.handling.committed
        freed = rig.claims.free_lapsed(rig.now)
        if np.count_nonzero(freed):
            act(self.locomotion.resume, freed[:, Part.LEGS])
            rig.settle(freed & was_handling[:, None], _RISING_TIME)
            rig.settle(freed & ~was_handling[:, None])

    def pursue(self, now: float, knowledge: Knowledge) -> None:
        """After the requests of a decision."""
        self._flinch.alarm = knowledge.alarm
        self.errands.pursue(now, knowledge, self.steps, self.intent)
        self.intent.problem = self.errands.problem
        self.intent.attend = np.where(self.intent.attend < 0, self.attending, self.intent.attend)
        self.intent.look[:] = np.where(np.isnan(self.intent.look), self.looking, self.intent.look)

    def end_step(self, around: Surroundings) -> Pose:
        """The pose, before gaze: the character's own itself, if no part is ours."""
        rig, weight = self.rig, self._weigh()
        carried = self.home.update(around.own, around.carrier)
        self.locomotion.advance(weight[:, Part.LEGS] > 0, self.life, carried, around.surfaces)
        controls = rig.curves.value.copy()
        self.pose = around.own
        if np.count_nonzero(weight):
            self._add_layers(controls)
            self.pose = self._solver.solve(around.own, controls, rig.root, weight, self.reach.aim)
            controls[:, HEIGHT[0]] -= self._solver.legs.drop
        else:
            self._solver.arms.forget()
        rig.remember(controls)
        # One hand at full stretch parries, and a hand that picks up waits until it is there.
        closing = ~self.diving.one_hand & np.isnan(self.intent.strike[:, 0])
        closing &= self.handling.closing | ~self.handling.committed
        self.intent.grasping = rig.holding | (self.reach.hands & closing[:, None])
        self.intent.release = self.carry.release
        return self.pose

    def _add_layers(self, controls: Floats) -> None:
        rig, steps = self.rig, self.locomotion.footsteps
        # A keyed move begins from the body as it was shown, so the layers stop at once; they come back gently.
        unowned = (rig.claims.owner == Rank.NONE) | (np.arange(len(Part)) == Part.LEGS)
        change = np.where(unowned, 1 / _RELAX_TIME, -1 / _ENGAGE_TIME) * rig.step[:, None]
        self._stirring = clamp(self._stirring + change, 0.0, 1.0) * ~rig.legs_keyed[:, None]
        stirring, spread = smoothstep(self._stirring), STANCES.spread[rig.stance]
        if np.count_nonzero(self.life):
            planted = steps.settled * (spread < 1) * (rig.claims.owner[:, Part.SPINE] == Rank.NONE)
            free = (self._free | self._always) * stirring * self.life[:, None]
            motion = self._idle.motion(rig.now, planted * free[:, Part.LEGS] / np.maximum(self.life, 1e-6))
            controls += motion * free[:, _PART_OF_CHANNEL]
        busy = np.maximum(controls[:, REACH[:, 0]], controls[:, HOLD])
        hanging = smoothstep(-controls[:, HAND[:, 2]] / 0.5 - 0.85)
        self.locomotion.add_to(controls, stirring[:, ARMS] * (1 - busy) * (0.25 + 0.75 * hanging))
        hang_arms(controls, hanging * stirring[:, Part.LEGS, None])
        self._flinch.add_to(controls, (self._free | self._always) * stirring * self.life[:, None])

    def _weigh(self) -> Floats:
        """(A, PARTS) How far each part is ours."""
        rig = self.rig
        busy = (rig.claims.owner != Rank.NONE) | (rig.stance != Stance.AT_EASE)[:, None]
        busy[:, ARMS] |= rig.holding
        busy[:, Part.LEGS] = rig.legs_keyed | self.locomotion.away | (busy.any(axis=1) & self._free[:, Part.LEGS])
        busy[:, Part.SPINE] |= self.locomotion.away
        alive = self._free * smoothstep(self.life / _AWAKE)[:, None]
        alive[:, Part.LEGS] = np.ceil(alive[:, Part.LEGS])
        wanted = np.maximum(alive, self._always | (busy & self._usable))
        wanted[:, Part.LEGS] *= self.steps
        if self._weight is None:
            self._weight = wanted
        step = rig.step[:, None]
        self._weight = clamp(wanted, self._weight - step / _RELAX_TIME, self._weight + step / _ENGAGE_TIME)
        return smoothstep(self._weight)
