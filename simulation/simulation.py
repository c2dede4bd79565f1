"""The order of a tick: think, move, let the world answer, sense."""

from functools import partial

import numpy as np

from ..basics.arrays import Floats
from ..basics.clock import TICK, TICKS_PER_DECISION, TICKS_PER_THOUGHT
from ..basics.copying import deep_copy
from ..motion.body.skeleton import FEET, Joint, Pose
from ..motion.gaze.aim import IDLE
from ..motion.gaze.gaze import Gaze, eye_of
from ..motion.gaze.prompts import Prompts
from ..motion.requests.knowledge import Truths
from ..perception.attention.attention import Attention
from ..perception.attention.interests import Disposition, Interests
from ..perception.attention.priorities import Priorities
from ..perception.memory.beliefs import Beliefs
from ..perception.mind import Mind
from ..perception.regulation.proprioception import Proprioception
from ..perception.senses.self_knowledge import FeltMotion, SelfKnowledge
from ..perception.senses.sensor import Tuning
from .acting import Acting
from .direction.beats import Beat
from .director import Director
from .grips.grips import Grips
from .lookout import Lookout
from .path_cache import PathCache
from .scene.source import GAZE, SceneSample, SceneSource, as_keyed
from .scene_setup import SceneSetup
from .sensing import Senses
from .sight import Sight
from .world import World


class Simulation:
    """Steps every agent of a set-up through a scene. It starts at tick 0, with agents that know nothing."""

    def __init__(self, setup: SceneSetup, source: SceneSource) -> None:
        self.setup, self.source = setup, source
        settings, stimuli = setup.settings, setup.shape[1]
        size, characters = setup.body.size, setup.stimuli.characters
        disposition = Disposition(*np.array([(one.distractible, one.keeps_goal) for one in setup.traits]).T)
        self.mind = Mind(
            Beliefs(settings.memory, settings.vision, size, characters),
            Attention(settings.attention, stimuli),
            Interests(settings.temperament, disposition, setup.keys, setup.pair_keys, size, characters),
            Proprioception(settings.proprioception, setup.keys, [one.q_table_in_use for one in setup.profiles]),
        )
        rules = [profile.priorities for profile in setup.profiles]
        self._priorities = Priorities(rules, setup.stimuli.group, setup.stimuli.priority)
        self.path_cache = PathCache(self.mind, settings.vision.glimpse_stride)
        self.senses = Senses(setup)
        self.lookout = Lookout(settings.vision)
        self.sample = source(0.0)
        self.acting = Acting(setup, self.sample.base)
        self.acting.begin(self.sample)
        self.director = Director(setup, self.acting.actors)
        self.gaze = Gaze(
            settings.gaze, settings.vision.lag, setup.body, self.sample.base, setup.keys, self.acting.roles
        )
        self.world = World(setup, self.sample)
        # Nobody looks at the hands in a batch of trials.
        props = None if setup.apart else self.world.props
        self._grips = props and Grips(setup.body, setup.stimuli.meshes, props, self.sample)
        self.pose = self.sample.base
        self._eye = eye_of(self.pose)
        self._felt = FeltMotion(self.pose.position[:, Joint.HIPS], setup.body.rest[:, FEET, 2])
        self._giant_size = np.maximum(size, 1.0)
        self.tick = -1
        self.step()

    @property
    def time(self) -> float:
        return self.tick * TICK

    def copy(
        self, setup: SceneSetup | None = None, source: SceneSource | None = None, earlier: "Simulation | None" = None
    ) -> "Simulation":
        """One that goes on by this set-up and source, or else by its own. They must have made no difference so far.

        It shares its unchanged arrays with an `earlier` copy, and then neither may be stepped.
        """
        setup, source = setup or self.setup, self.source if source is None else source
        kept = (self.sample, self.sample.base, self.sample.surfaces, self.setup.body)
        memo = {id(one): one for one in kept} | {id(self.setup): setup, id(self.source): source}
        copy = deep_copy(self, memo, earlier)
        if setup is not self.setup:
            copy.take_up_game()
        return copy

    def take_up_game(self) -> None:
        """Go on by the set-up's game, in place of the one that a copy was begun with."""
        if self.setup.pitch and self.world.game:
            self.world.game.follow(self.setup.pitch)
            self.acting.cast.brief(self.setup.pitch)

    def hindrance_of(self, beat: Beat) -> str:
        """Who or what was last in the way of a beat that has yet to land, if anything was."""
        return self.acting.wayfinding.name_of(self.director.hindrance_of(beat), self.sample)

    def step(self) -> None:
        self.tick += 1
        thought, between_thoughts = divmod(self.tick, TICKS_PER_THOUGHT)
        self.sample = sample = self.source(self.time)
        if not between_thoughts:
            self._think(thought, sample)
        before, self.pose, intent = self.pose, self._move(sample), self.acting.intent
        if self._grips:
            boxes = self.world.position[0], self.world.axes[0]
            self.pose, intent = self._grips.step(self.tick, sample, boxes, self.pose, intent)
            if self._grips.layers and sample.own_bases is not None:
                self.acting.layers = tuple(sorted(self.acting.layers + self._grips.layers, key=lambda one: one.row))
        self.acting.stop_hands(self.pose, sample)
        self.world.step(self.tick, sample, before if self.tick else self.pose, self.pose, intent)
        self.director.note_moves(sample, self.world)
        self.senses.collect(self.world)
        if not between_thoughts:
            self._sense(thought, sample)

    def _think(self, thought: int, sample: SceneSample) -> None:
        mind, own = self.mind, self._know_itself(sample)
        self.director.find_marks(sample, self.pose)
        self._priority = self._priorities.at(sample.context, sample.priority, sample.rule_priority)
        priority = self.director.without_ignored(self.time, self._priority)
        if np.count_nonzero(self.acting.intent.ignored):
            priority = priority * ~self.acting.intent.ignored
        self.focus = mind.think(thought, self.senses.line.receive(thought), priority, own)
        self.lookout.update(thought, self._eye, self._range_share(), self.focus, mind.forecast, sample.blocked)
        talk, expected = mind.interests.conversation, self.lookout.expected
        followed, alarm = mind.interests.following.point, mind.interests.reflexes.alarm
        self._prompts = Prompts(
            self.focus, own, expected, followed, alarm, talk.listening, talk.turn_at, talk.paused_at, sample.speech
        )
        self._directed = self.director.gaze(self.time, sample, self.pose)

    def _know_itself(self, sample: SceneSample) -> SelfKnowledge:
        settings, intent, hips = self.setup.settings, self.acting.intent, self.pose.position[:, Joint.HIPS]
        self._felt.feel(hips, self.pose.position[:, FEET])
        return SelfKnowledge(
            eye=self._eye,
            ground=self._felt.ground,
            velocity=self._felt.velocity,
            facing=self.pose.rotation[:, Joint.HIPS, :, 1],
            liveliness=settings.general.liveliness if sample.liveliness is None else sample.liveliness,
            alertness=as_keyed(sample.alertness, settings.attention.alertness),
            speaking=np.zeros(len(hips), bool) if sample.speech is None else sample.speech.since >= 0,
            task=intent.attend,
            intercepting=self.acting.cast.committed | intent.ready,
        )

    def _move(self, sample: SceneSample) -> Pose:
        if self.tick % TICKS_PER_DECISION == 0:
            eyes = self.gaze.eyes
            is_looking = (eyes.subject != IDLE) & (sample.influence[:, GAZE] > 0)
            gaze = np.where(is_looking[:, None], eyes.quarry, np.nan)
            known, world = self.mind.beliefs.known, self.world
            truths = Truths(world.in_hands(), world.position[0], world.axes[0])
            sight = Sight(self.setup.settings.vision, self._eye, self._range_share(), sample.blocked, known)
            self.director.ask_for_beats(self.time, self.world)
            self.acting.cast.orders = self.director.give_orders()
            self.acting.decide(self.time, sample, self.pose, self.mind, self.focus, gaze, sight, truths, self.setup)
            self.director.note_landings(self.time, partial(self.acting.wayfinding.name_of, sample=sample))
        unturned, intent = self.acting.move(self.tick, self.source, sample), self.acting.intent
        pose = self.gaze.step(self.tick, unturned, self._prompts, self._directed, intent)
        pose = self.acting.fade_gaze(unturned, pose, sample.influence)
        self.acting.keep_ties(self.tick, pose, sample)
        return pose

    def _range_share(self) -> Floats:
        return self.mind.proprioception.distance_factor / 10 * self._giant_size

    def _looks_shown(self, sample: SceneSample) -> Floats | None:
        """See `Truth`."""
        stimuli = self.setup.stimuli
        if not np.count_nonzero(stimuli.characters):
            return None
        looks = np.zeros((len(stimuli.owner), 3)) if sample.look is None else sample.look.astype(float)
        self.gaze.show_stares(looks, stimuli.owner, stimuli.characters, self._eye, self._directed)
        return looks

    def _sense(self, thought: int, sample: SceneSample) -> None:
        self._eye = eye_of(self.pose)
        if not self.senses.have_work(thought):
            return
        attention, group = self.mind.proprioception.attention_factor, self.setup.stimuli.group
        tuning = Tuning(attention, self._range_share(), self.gaze.focal_distance, self._priority, group)
        self.senses.sense(thought, sample, self.world, self.pose, self._eye, tuning, self._looks_shown(sample))
