"""Gives each agent to its behaviour and its body, and lays the result over the character's own animation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, assign, select
from ..basics.clock import TICK
from ..basics.geometry import inverse
from ..behaviours.briefing import Briefing
from ..behaviours.policy import Group, Policy
from ..behaviours.registry import policy_for
from ..behaviours.traits import REGISTERED
from ..behaviours.watch import Watch
from ..motion.body.build import intervals_of
from ..motion.body.parts import ARMS as ARM_PARTS
from ..motion.body.parts import PARTS, Part, mask_of
from ..motion.body.skeleton import ARM_JOINTS, EYES, GAZE_JOINTS, JOINTS, LEG_JOINTS, PARENT, Joint, Pose, blend, repose
from ..motion.controller import Controller, Ownership, Surroundings
from ..motion.gaze.gaze import Roles
from ..motion.requests.knowledge import Intent, Knowledge, Things
from ..perception.attention.focus import Focus
from ..perception.mind import Mind
from .additive_pose import AdditivePose
from .direction.beats import Landing
from .direction.staging import Staging, Truths
from .game import GameSetup
from .physics.flight import DRAG
from .scene.source import ARMS, BODY, GAZE, SceneSample, SceneSource
from .scene_setup import SceneSetup


@dataclass
class _Acting:
    """The agents that share a behaviour, and an interval between solved poses."""

    rows: Ints
    group: Group
    policy: Policy
    staging: Staging | None  # An agent that has beats for its body is a group by itself.
    own: tuple[Pose, Pose] | None = None  # Everyone's own pose when last seen, and these rows of it.
    # What the bodies add at the start and the end of the interval under way; None for nothing.
    start: AdditivePose | None = None
    end: AdditivePose | None = None

    def own_in(self, sample: SceneSample) -> Pose:
        # A pose that has not changed stays the same object, which lets the body skip reading it again.
        if self.own is None or self.own[0] is not sample.base:
            self.own = sample.base, select(sample.base, self.rows)
        return self.own[1]


class Acting:
    def __init__(self, setup: SceneSetup, first: Pose) -> None:
        general, traits, body, agents = setup.settings.general, setup.traits, setup.body, setup.shape[0]
        self._setup, self._liveliness = setup, general.liveliness
        lively = general.liveliness > 0 if setup.lively is None else setup.lively
        theirs = np.zeros((agents, PARTS), bool) if setup.theirs is None else setup.theirs
        moved = np.array(
            [one.parts_moved(own, bool(life)) for one, own, life in zip(traits, theirs, lively, strict=True)]
        )
        moved &= np.column_stack([body.has_legs, body.has_legs | body.has_arms, body.has_arms, body.has_arms])
        # An agent that can only look needs no body below the neck, unless that must answer a request.
        acts = moved.any(axis=1) | np.array([one is REGISTERED for one in traits]) | setup.directed
        alone = np.where(setup.directed, np.arange(agents), -1)
        names = list(
            zip(
                *(one.tolist() for one in (general.behaviour, general.custom_behaviour, intervals_of(body), alone)),
                strict=True,
            )
        )
        self._groups = [
            _make(setup, np.flatnonzero(acts & np.array([one == name for one in names])), theirs, first)
            for name in sorted({name for name, active in zip(names, acts, strict=True) if active})
        ]
        self.activities: list[tuple[str, ...]] = [Watch.activities] * agents
        for group in self._groups:
            for agent in group.rows:
                self.activities[agent] = group.policy.activities + ("following a beat",) * bool(group.staging)
        # The gaze turns the spine after the hands are placed, so it may share only a spine that they never need.
        spine_is_free = ~(acts & np.array([bool(one.takes) for one in traits]))
        moves_on, keeps_goal = np.array([(one.moves_on, one.keeps_goal) for one in traits]).T
        shyness = setup.settings.temperament.shyness
        self.roles = Roles(spine_is_free, moves_on, lively, lively & ~keeps_goal, shyness, keeps_goal)
        # The first joint that nothing turns by itself.
        self.driven = (
            JOINTS if moved[:, Part.LEGS].any() else LEG_JOINTS.start if moved[:, ARM_PARTS].any() else ARM_JOINTS.start
        )
        self.intent = Intent.idle(agents)
        self._absent = ~body.present
        self._absent[:, EYES] = False
        self._influence_on = np.full((agents, JOINTS), BODY)
        self._influence_on[:, ARM_JOINTS], self._influence_on[:, GAZE_JOINTS] = ARMS, GAZE
        self._influence_on[spine_is_free, Joint.SPINE : Joint.NECK] = GAZE

    def brief(self, game: GameSetup) -> None:
        """Tell every agent of the game afresh."""
        for one in self._groups:
            one.group.briefing = replace(one.group.briefing, game=game.briefing_for(one.rows))

    def decide(
        self,
        tick: int,
        sample: SceneSample,
        mind: Mind,
        focus: Focus,
        gaze: Floats,
        truths_for: Callable[[int], Truths],
        landings: list[Landing],
    ) -> None:
        """Before `move`, on the tick of a decision. `gaze` is as in `Knowledge`. Only beats are told the truth."""
        now = tick * TICK
        for group in self._groups:
            rows, body = group.rows, group.group.body
            if not tick:
                body.begin_step(now, self._surroundings(group, sample, sample))
            forecast, obstacles = partial(mind.forecast, rows), partial(mind.beliefs.map.boxes, rows)
            things = partial(_things, mind, rows, now)
            held, alarm = mind.beliefs.held[rows], select(mind.interests.reflexes.alarm, rows)
            knowledge = Knowledge(select(focus, rows), forecast, obstacles, things, held, gaze[rows], alarm)
            body.carry.feel(knowledge.held, body.pose)
            beats = self._setup.beats_of("body").get(int(rows[0]), ())
            if beats and group.staging and group.staging.direct(now, beats, truths := truths_for(rows[0]), landings):
                group.staging.follow_through(now, knowledge, truths)
                body.intent.activity = np.array([len(group.policy.activities)])
            else:
                body.intent.activity = body.intent.activity % len(group.policy.activities)
                group.policy.decide(now, knowledge)
                body.pursue(now, knowledge)
            assign(self.intent, rows, body.intent)

    def move(self, tick: int, source: SceneSource, sample: SceneSample) -> Pose:
        """The bodies at this tick, before gaze. `sample` is its own."""
        base, influence = sample.base, sample.influence
        if not self._groups:
            return base
        pose = base.copy()
        for group in self._groups:
            interval = group.group.body.build.interval[0]
            done = (tick - 1) % interval + 1
            if done == 1 or tick == 0:
                self._solve(group, tick + interval - done, source, sample)
            if group.start or group.end:
                own = group.own_in(sample)
                start, end = (added or AdditivePose.of(own, own) for added in (group.start, group.end))
                assign(pose, group.rows, start.toward(end, done / interval).laid_on(own))
        if influence[:, ARMS:].min() < 1:
            weight = np.take_along_axis(influence, self._influence_on, axis=1)
            # What a behaviour does with the neck and head is part of the body's pose.
            pose = _faded(base, pose, np.where(self._influence_on == GAZE, influence[:, BODY, None], weight))
        return pose

    def fade_gaze(self, unturned: Pose, pose: Pose, influence: Floats) -> Pose:
        if not np.count_nonzero(influence[:, GAZE] < 1):
            return pose
        return _faded(unturned, pose, np.where(self._influence_on == GAZE, influence[:, GAZE, None], 1.0))

    def _solve(self, group: _Acting, tick: int, source: SceneSource, present: SceneSample) -> None:
        """Take the bodies on to `tick`. Of that time they know only what the animator has laid down for them."""
        rows, body = group.rows, group.group.body
        around = self._surroundings(group, source(tick * TICK), present)
        if tick:
            body.begin_step(tick * TICK, around)
        moved, absent = body.end_step(around), self._absent[rows]
        if moved is not around.own and absent.any():
            moved = _without(absent, around.own, moved)
        group.start, group.end = group.end, None if moved is around.own else AdditivePose.of(moved, around.own)
        assign(self.intent, rows, body.intent)

    def _surroundings(self, group: _Acting, sample: SceneSample, present: SceneSample) -> Surroundings:
        rows = group.rows
        liveliness = self._liveliness if sample.liveliness is None else sample.liveliness
        carrier = None if sample.carrier is None else sample.carrier[rows]
        return Surroundings(group.own_in(sample), liveliness[rows], present.surfaces, carrier)


def _make(setup: SceneSetup, rows: Ints, theirs: Bools, first: Pose) -> _Acting:
    settings, stimuli, pitch, traits = setup.settings, setup.stimuli, setup.pitch, setup.traits[rows[0]]
    agents, count = setup.shape
    briefing = Briefing(
        agent_names=np.broadcast_to(setup.names, agents)[rows],
        names=np.broadcast_to(stimuli.names, count),
        groups=stimuli.group,
        is_agent=stimuli.owner >= 0,
        is_character=stimuli.characters,
        loose=np.broadcast_to(stimuli.take_over, count) | np.isin(np.arange(count), pitch.balls if pitch else []),
        game=pitch.briefing_for(rows) if pitch else None,
    )
    ownership, keys = Ownership(theirs[rows], mask_of(*traits.takes), traits.needs_legs), setup.keys[rows]
    body = Controller(
        select(setup.body, rows),
        select(settings.reach, rows),
        keys,
        briefing.loose,
        DRAG,
        ownership,
        select(first, rows),
    )
    group = Group(body, keys, briefing, select(settings.walk, rows), select(settings.keeper, rows))
    general = select(settings.general, rows[0])
    staging = (
        Staging(body, float(group.walk.walk_speed[0])) if np.broadcast_to(setup.directed, agents)[rows[0]] else None
    )
    policy = policy_for(str(general.behaviour), str(general.custom_behaviour), group, pitch.policies if pitch else {})
    return _Acting(rows, group, policy, staging)


def _things(mind: Mind, rows: Ints, now: float) -> Things:
    beliefs = mind.beliefs
    radius = beliefs.half_size[rows].max(axis=-1)
    position, velocity, in_sight = beliefs.position[rows], beliefs.velocity[rows], beliefs.in_sight(now)[rows]
    return Things(beliefs.known[rows], position, velocity, radius, beliefs.moving[rows], in_sight)


def _faded(base: Pose, pose: Pose, weight: Floats) -> Pose:
    rows = np.flatnonzero(weight.min(axis=1) < 1)
    assign(pose, rows, blend(select(base, rows), select(pose, rows), weight[rows]))
    return pose


def _without(absent: Floats, base: Pose, pose: Pose) -> Pose:
    """`pose` as a rig that lacks some joints can show it: those follow their parents, and the rest keep their aim."""
    rotation = pose.rotation.copy()
    for joint in np.flatnonzero(absent[:, 1:].any(axis=0)) + 1:
        rows, parent = absent[:, joint], PARENT[joint]
        rotation[rows, joint] = (
            rotation[rows, parent] @ inverse(base.rotation[rows, parent]) @ base.rotation[rows, joint]
        )
    local = Pose.of_joints(pose.position, rotation).local_rotations()
    shown = repose(base, pose.position[:, Joint.HIPS], local)
    return pose.with_joints(shown.position, shown.rotation)
