"""One batch of bodies: requests go to the scheduler, skills write controls, and the solver makes the pose."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.geometry import smoothstep
from .actor import Actor
from .body.controls import BEND, HEIGHT, TURN
from .body.ground import Solids
from .body.parts import Part
from .body.skeleton import Pose
from .body.solve import Solver
from .clip_shares import ClipShares
from .clips.layers import Layers
from .control.control_rig import act
from .handover.finishing import Finishing
from .moves.keep_out import KeepOut
from .moves.mechanics import Mechanics
from .requests.kinds import Movement, Priority, Stance
from .requests.knowledge import Intent, Knowledge, Truths
from .requests.plays import Plays, Shown
from .requests.settings import BodySetup
from .requests.speech import Delivery
from .requests.vicinity import Closeness, Passers, Vicinity
from .scheduler import Scheduler
from .shares import Shares
from .skills.skill import Situation
from .stirring import Stirring

_STOOPING_DEGREES = 45.0
_RISING_TIME = 1.1  # From a stoop.
_SEATED_BEND_DEGREES = 65.0  # The least that a spine may add on hips that the user has seated.


@dataclass(frozen=True)
class Surroundings:
    """What a body is given at each step."""

    own: Pose  # The character's own animation, which must be left as it is.
    liveliness: Floats  # (A,)
    surfaces: Solids | None = None
    carrier: Floats | None = None  # (A, 4, 4)
    plays: Plays | None = None
    delivery: Delivery | None = None


class Controller:
    """A decision is: the beats' requests, `follow_beats`, the behaviours' requests, and `follow_behaviours`."""

    def __init__(self, setup: BodySetup, first: Pose) -> None:
        self._mechanics = mechanics = Mechanics(setup, first)
        self._scheduler = Scheduler(mechanics)
        self._shares, self._stirring = Shares(mechanics), Stirring(mechanics)
        self._clips = ClipShares(mechanics, self._shares)
        self._keep_out = KeepOut(mechanics)
        self._solver = Solver(setup.body, mechanics.build, mechanics.reach.hand_speed, setup.always)
        self._most_lean = np.degrees(setup.settings.torso_lean)
        self._now = 0.0
        self._finishing = Finishing(setup.body, mechanics.rig, mechanics.home, mechanics.locomotion, mechanics.sources)
        self._has_large_heads = bool(mechanics.figure.has_large_head.any())

    @property
    def layers(self) -> Layers:
        """Of the last step."""
        return self._clips.layers

    @property
    def intent(self) -> Intent:
        return self._mechanics.intent

    @property
    def base(self) -> Pose:
        """That of the last step: the character's own pose, unless strips are placed or actions played."""
        return self._mechanics.own

    @property
    def base_jumps(self) -> Bools:
        """(A,) In that step, by a part that has begun or ceased to play."""
        return self._mechanics.sources.jumps

    def base_at(self, now: float, own: Pose, plays: Plays | None) -> Pose:
        """For a tick before the end of that step."""
        return self._mechanics.sources.pose_at(now, own, plays)

    def finish(self, pose: Pose, base: Pose, shown: Shown) -> Pose:
        """At every tick: from the pose that lies on `base` to the one that is shown, before gaze."""
        return self._finishing.step(pose, base, shown, self._shares.ours[:, Part.LEGS])

    def keep_ties(self, pose: Pose, own: Pose, plays: Plays) -> None:
        self._finishing.keep_ties(pose, own, plays)

    def as_passers(self) -> Passers:
        return self._scheduler.steering.as_passers()

    @property
    def minds_touch(self) -> Bools:
        return self._keep_out.minds & self._shares.ours.any(axis=1)

    @property
    def hands_to_stop(self) -> tuple[Floats, Bools]:
        return self._keep_out.hands(self._shares.ours)

    def feel(self, near: Closeness | None) -> None:
        """At each decision."""
        self._keep_out.feel(near, self._shares.ours)

    def actor(self, rows: Ints, priority: Priority) -> Actor:
        return Actor(self._mechanics, self._scheduler, rows, priority)

    def follow_beats(
        self, now: float, knowledge: Knowledge, solids: Solids | None, vicinity: Vicinity, truths: Truths
    ) -> None:
        mechanics = self._mechanics
        mechanics.now, self._stirring.flinch.alarm = now, knowledge.alarm
        mechanics.carry.feel(knowledge.in_hands, mechanics.pose)
        # With no life of its own, it does not stay turned away from how it was stood.
        mechanics.locomotion.turned[mechanics.liveliness == 0] = 0.0
        self._scheduler.follow_beats(Situation(now, knowledge, solids, vicinity), truths)

    def follow_behaviours(self, now: float, knowledge: Knowledge, solids: Solids | None, vicinity: Vicinity) -> None:
        self._scheduler.follow_behaviours(Situation(now, knowledge, solids, vicinity))

    def foresee(self, around: Surroundings) -> None:
        """Before the first pose: what it will be given for the second."""
        self._mechanics.home.foresee(self.base_at(0.0, around.own, around.plays), around.carrier)

    def begin_step(self, now: float, around: Surroundings) -> None:
        """Move on to `now`, and to the next stage of any move whose time has come."""
        mechanics, rig = self._mechanics, self._mechanics.rig
        sources, mechanics.liveliness, self._now = mechanics.sources, around.liveliness, now
        mechanics.own = sources.step(now, around.own, around.plays, lambda: self._scheduler.demands, around.surfaces)
        if sources.is_in_use:
            mechanics.free_parts = mechanics.lent_parts & (sources.theirs < 1 / 2)
        own_time = now / rig.build.tempo
        mechanics.diving.advance(own_time)
        rig.curves.advance(own_time)
        mechanics.reach.advance(now)
        self._scheduler.advance()
        if rig.claims.has_lapsed(rig.now):
            was_handling, freed = rig.claims.running(Movement.HANDLE), rig.claims.free_lapsed(rig.now)
            act(mechanics.locomotion.resume, freed[:, Part.LEGS])
            rig.settle(freed & was_handling[:, None], _RISING_TIME)
            rig.settle(freed & ~was_handling[:, None])

    def end_step(self, around: Surroundings) -> Pose:
        """The pose, before gaze: the `base` itself, if no part is ours."""
        self._shares.advance()
        mechanics, rig, weight = self._mechanics, self._mechanics.rig, self._shares.ours
        carried = mechanics.home.update(mechanics.own, around.carrier)
        if carried is not None:
            self._scheduler.atlas.carry(carried)
        mechanics.locomotion.advance(weight[:, Part.LEGS] > 0, mechanics.liveliness, carried, around.surfaces)
        mechanics.diving.meet_ground(around.surfaces)
        controls, pose = rig.curves.value.copy(), mechanics.own
        if np.count_nonzero(weight):
            base = self._clips.base_pose(self._stirring.add_to(controls, self._now, around.delivery))
            most_lean = np.maximum(self._most_lean, _SEATED_BEND_DEGREES * rig.holds_posture)
            yielding, aside = self._keep_out.add_to(controls)
            aim = mechanics.reach.aim
            pose = self._solver.solve(mechanics.own, yielding, rig.root, weight, aim, most_lean, base, aside)
            controls[:, HEIGHT[0]] -= self._solver.legs.drop
        else:
            self._solver.arms.forget()
        rig.remember(controls)
        mechanics.tell_of_hands(controls, weight)
        self._clips.take_layers(self._now)
        if mechanics.sources.is_in_use or self._has_large_heads:
            self.intent.head_freedom[:] = self._head_freedom(controls)
        mechanics.pose = self._clips.with_played_ends(pose, controls)
        return mechanics.pose

    def _head_freedom(self, controls: Floats) -> Floats:
        """(A,) The share of each head that is left to the gaze: what no action has, and less as a large one stoops."""
        mechanics = self._mechanics
        freedom = 1 - mechanics.sources.head_share
        if self._has_large_heads:
            # One that bowed on a stooping back would go into the floor.
            stoop = smoothstep((controls[:, TURN[2]] + controls[:, BEND[2]]) / _STOOPING_DEGREES)
            freedom *= 1 - stoop * (mechanics.figure.has_large_head & (mechanics.rig.stance == int(Stance.AT_EASE)))
        return freedom
