"""One batch of bodies: requests go to the scheduler, skills write controls, and the solver makes the pose."""

from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.geometry import clamp, smoothstep
from .actor import Actor
from .body.base_pose import BasePose
from .body.controls import BEND, CHANNELS, GRIP, HAND, HEIGHT, HOLD, PELVIS, REACH, TURN
from .body.ground import Solids
from .body.parts import ARMS, PART_OF_JOINT, PARTS, Part
from .body.skeleton import HANDS, JOINTS, Pose
from .body.solve import Solver
from .clips.layers import Layers
from .control.control_rig import act
from .handover.finishing import Finishing
from .locomotion.gait_layer import hang_arms
from .moves.flinch import Flinch
from .moves.gesticulation import Gesticulation
from .moves.idle import Idle
from .moves.keep_out import KeepOut
from .moves.mechanics import Mechanics
from .poses.stances import STANCES
from .requests.kinds import Movement, Priority, Stance
from .requests.knowledge import Intent, Knowledge, Truths
from .requests.plays import Plays, Shown
from .requests.settings import BodySetup
from .requests.speech import Delivery
from .requests.vicinity import Closeness, Passers, Vicinity
from .scheduler import Scheduler
from .skills.skill import Situation

_ENGAGE_TIME = 0.18  # In which a part is taken from the character's own animation.
_RELAX_TIME = 0.8  # In which it is given back.
_YIELDING_TIME = 0.3  # In which an arm leaves its clip for other work.
_AWAKE_LIVELINESS = 0.15  # From here up, the parts that are at rest are wholly ours.
_GRIPPING_TIME = 0.15  # In which a hand takes its fingers from a clip, or gives them back.
_STOOPING_DEGREES = 45.0
_RISING_TIME = 1.1  # From a stoop.
_SEATED_BEND_DEGREES = 65.0  # The least that a spine may add on hips that the user has seated.
# The part whose freedom lets each channel stir.
_PART_OF_CHANNEL = np.full(CHANNELS, Part.SPINE)
_PART_OF_CHANNEL[[*PELVIS, *TURN]] = Part.LEGS
_PART_OF_CHANNEL[HAND[0]] = Part.ARM_L
_PART_OF_CHANNEL[HAND[1]] = Part.ARM_R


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
        self._idle, self._flinch = Idle(setup.keys, mechanics.rig.step), Flinch(mechanics.rig)
        self._gesticulation = Gesticulation(mechanics)
        self._keep_out = KeepOut(mechanics)
        self._solver = Solver(setup.body, mechanics.build, mechanics.reach.hand_speed, setup.always)
        self._most_lean = np.degrees(setup.settings.torso_lean)
        self._now = 0.0
        self._weight: Floats | None = None
        self._free_for_clips: Floats = np.ones((mechanics.agents, PARTS))
        self._finishing = Finishing(setup.body, mechanics.rig, mechanics.home, mechanics.locomotion, mechanics.sources)
        self._taken: Floats = np.zeros((mechanics.agents, PARTS))  # From an animation that plays on it.
        self._shares: Floats = self._taken.copy()  # As `_weigh` last gave them.
        self._stirring = np.ones((mechanics.agents, PARTS))
        self._free_fingers: Floats = np.ones((mechanics.agents, 2))
        self.layers: Layers = ()  # Of the last step.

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
        return self._finishing.step(pose, base, shown, self._shares[:, Part.LEGS])

    def keep_ties(self, pose: Pose, own: Pose, plays: Plays) -> None:
        self._finishing.keep_ties(pose, own, plays)

    def as_passers(self) -> Passers:
        return self._scheduler.steering.as_passers()

    @property
    def minds_touch(self) -> Bools:
        return self._keep_out.minds & self._shares.any(axis=1)

    @property
    def hands_to_stop(self) -> tuple[Floats, Bools]:
        return self._keep_out.hands(self._shares)

    def feel(self, near: Closeness | None) -> None:
        """At each decision."""
        self._keep_out.feel(near, self._shares)

    def actor(self, rows: Ints, priority: Priority) -> Actor:
        return Actor(self._mechanics, self._scheduler, rows, priority)

    def follow_beats(
        self, now: float, knowledge: Knowledge, solids: Solids | None, vicinity: Vicinity, truths: Truths
    ) -> None:
        mechanics = self._mechanics
        mechanics.now, self._flinch.alarm = now, knowledge.alarm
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
        mechanics.diving.advance(now / rig.build.tempo)
        rig.curves.advance(now / rig.build.tempo)
        mechanics.reach.advance(now)
        self._scheduler.advance()
        was_handling = rig.claims.running(Movement.HANDLE)
        freed = rig.claims.free_lapsed(rig.now)
        if np.count_nonzero(freed):
            act(mechanics.locomotion.resume, freed[:, Part.LEGS])
            rig.settle(freed & was_handling[:, None], _RISING_TIME)
            rig.settle(freed & ~was_handling[:, None])

    def end_step(self, around: Surroundings) -> Pose:
        """The pose, before gaze: the `base` itself, if no part is ours."""
        mechanics, rig, weight = self._mechanics, self._mechanics.rig, self._weigh()
        carried = mechanics.home.update(mechanics.own, around.carrier)
        if carried is not None:
            self._scheduler.atlas.carry(carried)
        mechanics.locomotion.advance(weight[:, Part.LEGS] > 0, mechanics.liveliness, carried, around.surfaces)
        mechanics.diving.meet_ground(around.surfaces)
        controls, pose = rig.curves.value.copy(), mechanics.own
        if np.count_nonzero(weight):
            base = self._base_pose(self._add_layers(controls, around.delivery), weight)
            most_lean = np.maximum(self._most_lean, _SEATED_BEND_DEGREES * rig.holds_posture)
            yielding, aside = self._keep_out.add_to(controls)
            aim = mechanics.reach.aim
            pose = self._solver.solve(mechanics.own, yielding, rig.root, weight, aim, most_lean, base, aside)
            controls[:, HEIGHT[0]] -= self._solver.legs.drop
        else:
            self._solver.arms.forget()
        rig.remember(controls)
        # One hand at full stretch parries.
        closing = ~mechanics.diving.one_hand & np.isnan(self.intent.strike[:, 0])
        self.intent.grasping = rig.holding | (mechanics.reach.hands & closing[:, None])
        self.intent.reaching = controls[:, REACH[:, 0]] * mechanics.reach.hands * weight[:, ARMS]
        self.intent.steadying = weight[:, ARMS] * (rig.claims.owner[:, ARMS] != Movement.THROW)
        self.intent.release = mechanics.carry.release
        self.layers = self._take_layers() if mechanics.layers or mechanics.sources.is_in_use else ()
        mechanics.pose, self._shares = self._with_played_ends(pose, controls), weight
        return mechanics.pose

    def _take_layers(self) -> Layers:
        """Those of this step. A hand that holds or reaches keeps its fingers."""
        mechanics, rig = self._mechanics, self._mechanics.rig
        is_free = ~(rig.holding | mechanics.reach.hands | (rig.claims.owner[:, ARMS] >= Movement.REACH))
        step = rig.step[:, None] / _GRIPPING_TIME if self.layers else 1.0
        self._free_fingers = clamp(is_free * 1.0, self._free_fingers - step, self._free_fingers + step)
        share = np.ones((mechanics.agents, JOINTS))
        share[:, HANDS] = smoothstep(self._free_fingers)
        under = share * (1 - self._yielded[:, PART_OF_JOINT])
        layers = mechanics.sources.own_layers()
        for some, shares in ((mechanics.layers, under), (mechanics.sources.played_layers(self._now), share)):
            layers += (replace(layer, weight=layer.weight * shares[layer.row]) for layer in some)
        mechanics.layers = []
        return tuple(sorted(layers, key=lambda layer: layer.row))

    def _with_played_ends(self, pose: Pose, controls: Floats) -> Pose:
        """With the grips and toes of an action, and as much of the head as that leaves to the gaze."""
        sources, own, is_large = self._mechanics.sources, self._mechanics.own, self._mechanics.figure.has_large_head
        if not (sources.is_in_use or is_large.any()):
            return pose
        # A large head that bowed on a stooping back would go into the floor.
        stoop = smoothstep((controls[:, TURN[2]] + controls[:, BEND[2]]) / _STOOPING_DEGREES)
        is_at_ease = self._mechanics.rig.stance == Stance.AT_EASE
        self.intent.head_freedom[:] = (1 - sources.head_share) * (1 - stoop * (is_large & is_at_ease))
        if not (parts := sources.played_parts).any():
            return pose
        grip = own.grip + (controls[:, GRIP[:, 0]] - own.grip) * (1 - smoothstep(self._free_fingers))
        toes = np.where(parts[:, Part.LEGS, None], own.toes, pose.toes)
        return replace(pose, grip=np.where(parts[:, ARMS], grip, pose.grip), toes=toes)

    @property
    def _yielded(self) -> Floats:
        """(A, PARTS) How far it leaves each part to the user's animation, where that is theirs only as it plays."""
        return self._mechanics.sources.theirs * (1 - smoothstep(self._taken))

    def _base_pose(self, layered: Floats | float, weight: Floats) -> BasePose | None:
        """From the clips that it walks by. Arms that hold, reach, talk or flinch lie over those."""
        mechanics, rig = self._mechanics, self._mechanics.rig
        if not (clips := mechanics.locomotion.clip_layer):
            return None
        is_free = mechanics.free_parts | mechanics.kept_parts
        is_free[:, ARMS] &= ~(rig.holding | mechanics.reach.hands) & (rig.claims.owner[:, ARMS] == Movement.NONE)
        step = rig.step[:, None] / np.where(is_free, _RELAX_TIME, _YIELDING_TIME) if rig.now.any() else 1.0
        self._free_for_clips = clamp(1.0 * is_free, self._free_for_clips - step, self._free_for_clips + step)
        if mechanics.sources.is_in_use:
            self._free_for_clips = np.where(mechanics.sources.switched_parts, is_free, self._free_for_clips)
        free = smoothstep(self._free_for_clips)
        if base := mechanics.locomotion.base_pose(free[:, Part.SPINE], free[:, ARMS] * (1 - layered)):
            mechanics.layers[:0] = clips.layers(base.weight * weight[:, PART_OF_JOINT])
        return base

    def _add_layers(self, controls: Floats, delivery: Delivery | None) -> Floats | float:
        """Returns how far each arm talks or flinches, (A, 2)."""
        mechanics, rig, life = self._mechanics, self._mechanics.rig, self._mechanics.liveliness
        # A keyed move begins from the body as it was shown, so the layers stop at once; they come back gently.
        is_legs = np.arange(PARTS) == Part.LEGS
        unowned = (rig.claims.owner == Movement.NONE) | is_legs
        change = np.where(unowned, 1 / _RELAX_TIME, -1 / _ENGAGE_TIME) * rig.step[:, None]
        breathes = (rig.holds_posture & unowned[:, Part.SPINE])[:, None] & ~is_legs
        self._stirring = clamp(self._stirring + change, 0.0, 1.0) * (~rig.legs_keyed[:, None] | breathes)
        stirring, spread = smoothstep(self._stirring), STANCES.spread[rig.stance]
        free = (mechanics.lent_parts | mechanics.kept_parts) * stirring * life[:, None]
        if np.count_nonzero(life):
            planted = mechanics.locomotion.footsteps.settled * (spread < 1) * unowned[:, Part.SPINE]
            motion = self._idle.motion(rig.now, planted * free[:, Part.LEGS] / np.maximum(life, 1e-6))
            controls += motion * free[:, _PART_OF_CHANNEL] * (1 - mechanics.locomotion.played[:, None])
        busy = np.maximum(controls[:, REACH[:, 0]], controls[:, HOLD])
        hanging = smoothstep(-controls[:, HAND[:, 2]] / 0.5 - 0.85)
        mechanics.locomotion.add_to(controls, stirring[:, ARMS] * (1 - busy) * (0.25 + 0.75 * hanging))
        hang_arms(controls, hanging * stirring[:, Part.LEGS, None])
        talking = self._gesticulation.add_to(controls, self._now, delivery, free[:, ARMS]) if delivery else 0.0
        return np.maximum(talking, self._flinch.add_to(controls, free))

    def _weigh(self) -> Floats:
        """(A, PARTS) How far each part is ours."""
        mechanics, rig, away = self._mechanics, self._mechanics.rig, self._mechanics.locomotion.away
        is_posed = (rig.stance != Stance.AT_EASE) | (rig.holds_posture & rig.legs_keyed)
        busy = (rig.claims.owner != Movement.NONE) | is_posed[:, None]
        busy[:, ARMS] |= rig.holding
        busy |= mechanics.free_parts & (mechanics.locomotion.played > 0)[:, None]
        busy[:, Part.LEGS] = rig.legs_keyed | away | (busy.any(axis=1) & mechanics.free_parts[:, Part.LEGS])
        busy[:, Part.SPINE] |= away | (rig.rest.bend[:, 0] != 0)
        alive = mechanics.lent_parts * smoothstep(mechanics.liveliness / _AWAKE_LIVELINESS)[:, None]
        alive[:, Part.LEGS] = np.ceil(alive[:, Part.LEGS])
        wanted = np.maximum(alive, mechanics.kept_parts | (busy & mechanics.usable_parts))
        wanted[:, Part.LEGS] *= mechanics.can_walk
        if self._weight is None:
            self._weight = wanted
        step = rig.step[:, None]
        self._weight = clamp(wanted, self._weight - step / _RELAX_TIME, self._weight + step / _ENGAGE_TIME)
        return (
            self._left_by_sources(self._weight, wanted, busy)
            if mechanics.sources.is_in_use
            else smoothstep(self._weight)
        )

    def _left_by_sources(self, weight: Floats, wanted: Floats, busy: Bools) -> Floats:
        mechanics, sources, step = self._mechanics, self._mechanics.sources, self._mechanics.rig.step[:, None]
        taken = (busy & mechanics.takable_parts) * 1.0
        # Whoever takes the legs ends the animation's hold on them.
        taken[:, Part.LEGS] = 0.0
        self._taken = clamp(taken, self._taken - step / _RELAX_TIME, self._taken + step / _ENGAGE_TIME)
        # A transition hides the jump.
        self._weight = np.where(sources.switched_parts, wanted, weight)
        return smoothstep(self._weight) * (1 - self._yielded) * ~sources.played_parts
