"""Steps all bodies together, gives each its behaviour, and lays the result over the character's own animation."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, assign, select
from ..basics.clock import TICK
from ..basics.geometry import inverse
from ..behaviours.traits import REGISTERED
from ..motion.actor import Actor
from ..motion.body.build import intervals_of
from ..motion.body.parts import ARMS as ARM_PARTS
from ..motion.body.parts import PARTS, Part, mask_of
from ..motion.body.skeleton import ARM_JOINTS, EYES, GAZE_JOINTS, JOINTS, LEG_JOINTS, PARENT, Joint, Pose, fade, repose
from ..motion.clips.layers import Layer, Layers, layers_between
from ..motion.controller import Controller, Surroundings
from ..motion.gaze.gaze import Roles
from ..motion.requests.company import Company
from ..motion.requests.kinds import Priority
from ..motion.requests.knowledge import Intent, Knowledge, Things, Truths
from ..motion.requests.plays import Plays, Shown
from ..motion.requests.settings import BodySetup
from ..motion.requests.speech import Delivery
from ..perception.attention.focus import Focus
from ..perception.mind import Mind
from .additive_pose import AdditivePose, pose_between
from .casting import Cast
from .decks import Decks
from .hand_stops import HandStops
from .offering import Encounters
from .physics.flight import DRAG
from .scene.source import ARMS, BODY, GAZE, SceneSample, SceneSource, as_keyed
from .scene_setup import SceneSetup
from .sight import Sight
from .touching import Touching
from .wayfinding import Around, Wayfinding


@dataclass
class _Batch:
    """The bodies that are solved equally often, which is all of them unless some are tiny."""

    rows: Ints
    span: Ints | slice  # The same, but a slice if they are everyone, so that NumPy need not copy them.
    interval: int
    controller: Controller
    own: tuple[Pose, Pose] | None = None  # Everyone's own pose when last seen, and these rows of it.
    # What the bodies add at the start and the end of the interval under way; None for nothing.
    start: AdditivePose | None = None
    end: AdditivePose | None = None
    layers: tuple[Layers, Layers] = ((), ())  # Likewise.
    solved: tuple[Pose, Pose] | None = None  # Likewise.

    def own_in(self, sample: SceneSample) -> Pose:
        # A pose that has not changed stays the same object, which lets the body skip reading it again.
        if self.own is None or self.own[0] is not sample.base:
            self.own = sample.base, select(sample.base, self.span)
        return self.own[1]

    def laid_on(self, base: Pose, share: float) -> Pose:
        """The bodies at that share of the interval under way, when their base is `base`."""
        assert self.solved
        if share == 1:
            return self.solved[1]
        moved = base
        if self.start or self.end:
            start, end = (added or AdditivePose.of(base, base) for added in (self.start, self.end))
            moved = start.laid_on(base, end, share)
        if np.count_nonzero(self.controller.base_jumps):
            moved, jumping = moved.copy(), np.flatnonzero(self.controller.base_jumps)
            assign(moved, jumping, select(pose_between(*self.solved, share), jumping))
        return moved

    def plays_in(self, sample: SceneSample) -> Plays | None:
        return sample.plays and sample.plays.of_rows(self.rows)

    def actor(self, agents: Ints, priority: Priority) -> Actor:
        return self.controller.actor(np.searchsorted(self.rows, agents), priority)


class Acting:
    def __init__(self, setup: SceneSetup, first: Pose) -> None:
        general, traits, body, agents = setup.settings.general, setup.traits, setup.body, setup.shape[0]
        self._liveliness, self._directed = general.liveliness, np.broadcast_to(setup.directed, agents)
        self._gestures, self._alertness = general.gestures, setup.settings.attention.alertness
        lively = general.liveliness > 0 if setup.lively is None else setup.lively
        theirs = np.zeros((agents, PARTS), bool) if setup.theirs is None else setup.theirs
        timed = np.zeros_like(theirs) if setup.timed is None else setup.timed
        moved = np.array(
            [one.parts_moved(own, bool(life)) for one, own, life in zip(traits, theirs & ~timed, lively, strict=True)]
        )
        moved &= np.column_stack([body.has_legs, body.has_legs | body.has_arms, body.has_arms, body.has_arms])
        # An agent that can only look needs no body below the neck, unless that must answer a request.
        acts = moved.any(axis=1) | np.array([one is REGISTERED for one in traits]) | setup.directed
        intervals = intervals_of(body)
        self._batches = [
            _batch_of(setup, np.flatnonzero(acts & (intervals == interval)), interval, theirs, timed, first)
            for interval in np.unique(intervals[acts]).tolist()
        ]
        self._decks = Decks(body, moved[:, Part.LEGS], first)
        self.wayfinding, self._touching = Wayfinding(setup), Touching(setup)
        # Nobody looks at the hands in a batch of trials.
        self._hand_stops = HandStops(body) if self._batches and not setup.apart else None
        self.cast = Cast(setup, [(batch.rows, batch.actor) for batch in self._batches])
        # The gaze turns the spine after the hands are placed, so it may share only a spine that they never need.
        spine_is_free = ~(acts & np.array([bool(one.takes) for one in traits]))
        moves_on, keeps_goal = np.array([(one.moves_on, one.keeps_goal) for one in traits]).T
        shyness = setup.settings.temperament.shyness
        self.roles = Roles(spine_is_free, moves_on, lively, lively & ~keeps_goal, shyness, keeps_goal)
        # The first joint that nothing turns by itself.
        self.driven = (
            JOINTS if moved[:, Part.LEGS].any() else LEG_JOINTS.start if moved[:, ARM_PARTS].any() else ARM_JOINTS.start
        )
        self.intent = Intent.idle(*setup.shape)
        self._has_timed_arms = bool(timed[:, ARM_PARTS].any())
        self.layers: Layers = ()  # At this tick.
        self._absent = ~body.present
        self._absent[:, EYES] = False
        self._influence_on = np.full((agents, JOINTS), BODY)
        self._influence_on[:, ARM_JOINTS], self._influence_on[:, GAZE_JOINTS] = ARMS, GAZE
        self._influence_on[spine_is_free, Joint.SPINE : Joint.NECK] = GAZE

    def actors(self, priority: Priority) -> dict[int, Actor]:
        """By agent, for each that is directed."""
        return {
            agent: batch.actor(np.array([agent]), priority)
            for batch in self._batches
            for agent in batch.rows[self._directed[batch.rows]].tolist()
        }

    def patches_seen_by(self, agent: int) -> Floats:
        """See `BodyState.seen_patches`."""
        body = self._body_of(agent)
        return body.seen_patches[0] if body else np.zeros((0, 6))

    def _body_of(self, agent: int) -> Actor | None:
        actors = (batch.actor(np.array([agent]), Priority.BEHAVIOUR) for batch in self._batches if agent in batch.rows)
        return next(actors, None)

    def begin(self, sample: SceneSample) -> None:
        """Before the first decision."""
        for batch in self._batches:
            batch.controller.begin_step(0.0, self._surroundings(batch, sample, sample))

    def decide(
        self,
        now: float,
        sample: SceneSample,
        pose: Pose,
        mind: Mind,
        focus: Focus,
        gaze: Floats,
        sight: Sight,
        truths: Truths,
        setup: SceneSetup,
    ) -> None:
        """Before `move`, once the beats have been asked for. `gaze` is as in `Knowledge`."""
        company_of = partial(
            Encounters,
            now=now,
            setup=setup,
            figure=self._touching.figure,
            pose=pose,
            intent=self.intent,
            beliefs=mind.beliefs,
            body_of=self._body_of,
        )
        knowledge_of = partial(_knowledge_of, now=now, mind=mind, focus=focus, gaze=gaze, company_of=company_of)
        if self._batches:
            shown = [(batch.rows, batch.controller.as_passers()) for batch in self._batches]
            self.wayfinding.update(now, self._decks.carried(round(now / TICK), sample), pose, shown, sight)
            self._feel(pose, sample)
        given = [
            (now, knowledge_of(batch.rows), sample.surfaces, Around(self.wayfinding, sample, sight, batch.rows))
            for batch in self._batches
        ]
        for batch, known in zip(self._batches, given, strict=True):
            batch.controller.follow_beats(*known, replace(truths, in_hands=truths.in_hands[batch.rows]))
        self.cast.decide(now, knowledge_of)
        for batch, known in zip(self._batches, given, strict=True):
            batch.controller.follow_behaviours(*known)
            assign(self.intent, batch.span, batch.controller.intent)
        self.cast.take_reports(now)

    def move(self, tick: int, source: SceneSource, sample: SceneSample) -> Pose:
        """The bodies at this tick, before gaze, which the caller must not change. `sample` is its own."""
        if not self._batches:
            return sample.base
        sample = self._decks.carried(tick, sample)
        influence, is_one_batch = sample.influence, isinstance(self._batches[0].span, slice)
        pose, layers, weight = sample.base if is_one_batch else sample.base.copy(), list[Layer](), None
        if np.count_nonzero(influence[:, ARMS:] < 1):
            weight = np.take_along_axis(influence, self._influence_on, axis=1)
            # What a behaviour does with the neck and head is part of the body's pose.
            weight = np.where(self._influence_on == GAZE, influence[:, BODY, None], weight)
        for batch in self._batches:
            interval, rows, body = batch.interval, batch.span, batch.controller
            done = (tick - 1) % interval + 1
            if done == 1 or tick == 0:
                self._solve(batch, tick + interval - done, source, sample)
            own, plays = batch.own_in(sample), batch.plays_in(sample)
            under = body.base if done == interval else body.base_at(tick * TICK, own, plays)
            moved = batch.laid_on(under, done / interval)
            carrier = None if sample.carrier is None else sample.carrier[rows]
            shown = Shown(own, plays, None if weight is None else weight[rows], carrier)
            if is_one_batch:
                pose = body.finish(moved, under, shown)
            else:
                assign(pose, rows, body.finish(moved, under, shown))
            layers += (
                replace(one, row=int(batch.rows[one.row])) for one in layers_between(*batch.layers, done / interval)
            )
        if weight is not None:
            layers = [replace(one, weight=one.weight * weight[one.row]) for one in layers]
        self.layers = tuple(layers)
        self._decks.note(pose)
        return pose

    def fade_gaze(self, unturned: Pose, pose: Pose, influence: Floats) -> Pose:
        if not np.count_nonzero(influence[:, GAZE] < 1):
            return pose
        fade(unturned, pose, np.where(self._influence_on == GAZE, influence[:, GAZE, None], 1.0))
        return pose

    def keep_ties(self, tick: int, pose: Pose, sample: SceneSample) -> None:
        """After the gaze, in place."""
        for batch in self._batches if self._has_timed_arms else ():
            if plays := batch.plays_in(sample):
                posed = select(pose, batch.rows)
                batch.controller.keep_ties(posed, batch.own_in(self._decks.carried(tick, sample)), plays)
                assign(pose, batch.rows, posed)

    def stop_hands(self, pose: Pose, sample: SceneSample) -> None:
        """After the grips, in place."""
        if self._hand_stops:
            self._hand_stops.stop(pose, self.intent.reaching, sample.influence[:, ARMS])

    def _feel(self, pose: Pose, sample: SceneSample) -> None:
        minds = np.zeros(len(pose.position), bool)
        for batch in self._batches:
            minds[batch.rows] = batch.controller.minds_touch
        near = self._touching.feel(pose, sample, minds, drift := self.wayfinding.traffic.drift)
        if self._hand_stops:
            freedom, is_busy = np.zeros((len(minds), 2)), np.zeros((len(minds), 2), bool)
            for batch in self._batches:
                freedom[batch.rows], is_busy[batch.rows] = batch.controller.hands_to_stop
            hands = freedom * self._touching.feels[:, None], is_busy
            self._hand_stops.feel(pose, near, sample.surfaces, sample.age, drift, hands)
        for batch in self._batches:
            batch.controller.feel(near and select(near, batch.rows))

    def _solve(self, batch: _Batch, tick: int, source: SceneSource, present: SceneSample) -> None:
        """Take the bodies on to `tick`. Of that time they know only what the animator has laid down for them."""
        rows, body = batch.span, batch.controller
        around = self._surroundings(batch, self._decks.carried(tick, source(tick * TICK)), present)
        if tick:
            body.begin_step(tick * TICK, around)
        else:
            body.foresee(self._surroundings(batch, source(batch.interval * TICK), present))
        moved, base, absent = body.end_step(around), body.base, self._absent[rows]
        has_clips, batch.layers = bool(body.layers), (batch.layers[1], body.layers)
        if moved is not base and np.count_nonzero(absent):
            moved = _without(absent, base, moved, moved if has_clips else base)
        added = None if moved is base else AdditivePose.of(moved, base, shifts=has_clips)
        batch.start, batch.end = batch.end, added
        batch.solved = batch.solved[1] if batch.solved else moved, moved
        assign(self.intent, rows, body.intent)

    def _surroundings(self, batch: _Batch, sample: SceneSample, present: SceneSample) -> Surroundings:
        rows = batch.span
        liveliness = self._liveliness if sample.liveliness is None else sample.liveliness
        carrier = None if sample.carrier is None else sample.carrier[rows]
        delivery = None
        if sample.speech:
            gestures, alertness = as_keyed(sample.gestures, self._gestures), as_keyed(sample.alertness, self._alertness)
            delivery = Delivery(select(sample.speech, rows), gestures[rows], alertness[rows])
        own, plays = batch.own_in(sample), batch.plays_in(sample)
        return Surroundings(own, liveliness[rows], present.surfaces, carrier, plays, delivery)


def _batch_of(setup: SceneSetup, rows: Ints, interval: int, theirs: Bools, timed: Bools, first: Pose) -> _Batch:
    traits = [setup.traits[row] for row in rows]
    bodies = BodySetup(
        select(setup.body, rows),
        select(setup.settings.reach, rows),
        select(setup.settings.temperament, rows),
        setup.keys[rows],
        theirs[rows],
        timed[rows],
        may_take=np.array([mask_of(*one.takes) for one in traits]),
        always=np.array([one.needs_legs for one in traits]),
        knows_place=setup.settings.general.knows_place[rows],
        are_apart=setup.apart,
        is_character=setup.stimuli.characters,
        loose=setup.loose,
        is_rounded=np.broadcast_to(setup.stimuli.rounded, setup.shape[1]),
        drag=DRAG,
        clips=[setup.clips.get(row) for row in rows.tolist()],
        girths=setup.girths[rows] if setup.stimuli.meshes else None,
    )
    span = slice(None) if len(rows) == len(setup.traits) else rows
    return _Batch(rows, span, interval, Controller(bodies, select(first, rows)))


def _knowledge_of(
    rows: Ints, now: float, mind: Mind, focus: Focus, gaze: Floats, company_of: Callable[[Ints], Company]
) -> Knowledge:
    beliefs = mind.beliefs

    def things() -> Things:
        known, moving, in_sight = beliefs.known[rows], beliefs.moving[rows], beliefs.in_sight(now)[rows]
        position, velocity, half_size = beliefs.position[rows], beliefs.velocity[rows], beliefs.half_size[rows]
        return Things(known, position, velocity, half_size, moving, in_sight, beliefs.age[rows])

    forecast, obstacles = partial(mind.forecast, rows), partial(beliefs.map.boxes, rows)
    alarm = select(mind.interests.reflexes.alarm, rows)
    return Knowledge(
        select(focus, rows), forecast, obstacles, things, beliefs.held[rows], gaze[rows], alarm, company_of(rows)
    )


def _without(absent: Floats, base: Pose, pose: Pose, offsets: Pose) -> Pose:
    """`pose` as a rig that lacks some joints can show it: those follow their parents, and the rest keep their aim."""
    rotation = pose.rotation.copy()
    for joint in np.flatnonzero(absent[:, 1:].any(axis=0)) + 1:
        rows, parent = absent[:, joint], PARENT[joint]
        rotation[rows, joint] = (
            rotation[rows, parent] @ inverse(base.rotation[rows, parent]) @ base.rotation[rows, joint]
        )
    local = Pose.of_joints(pose.position, rotation).local_rotations()
    shown = repose(offsets, pose.position[:, Joint.HIPS], local)
    return pose.with_joints(shown.position, shown.rotation)
