"""The order of a tick: think, move, let the world answer, sense."""

from copy import deepcopy

import numpy as np

from ..basics.arrays import Floats
from ..basics.clock import TICK, TICKS_PER_DECISION, TICKS_PER_THOUGHT
from ..files import q_tables
from ..motion.body.skeleton import FEET, Pose
from ..motion.gaze.aim import IDLE
from ..motion.gaze.gaze import Gaze, eye_of
from ..perception.attention.attention import Attention
from ..perception.attention.priorities import PRIORITY, Priorities
from ..perception.memory.beliefs import Beliefs
from ..perception.mind import Mind
from ..perception.regulation.proprioception import Proprioception
from ..perception.senses.lookout import Lookout
from ..perception.senses.sensor import Tuning
from .acting import Acting
from .scene_setup import SceneSetup
from .scene_source import GAZE, SceneSample, SceneSource
from .sensing import Senses
from .take.path_cache import PathCache
from .world.world import World

# A foot that stays lifted, as on stairs, raises the known ground this fast (m/s); a hop or a dive hardly does.
_GROUND_RISE = 0.1
# The priority of what a task has no use for.
_IGNORED = 0.5


class Simulation:
    """Steps every agent of a set-up through a scene. It starts at tick 0, with agents that know nothing."""

    def __init__(self, setup: SceneSetup, source: SceneSource) -> None:
        self.setup, self._source = setup, source
        settings, stimuli = setup.settings, setup.shape[1]
        self.mind = Mind(
            Beliefs(settings.memory, settings.vision, setup.body.size, stimuli),
            Attention(settings.attention, stimuli),
            Proprioception(settings.proprioception, setup.keys, q_tables.in_use(setup.profiles)),
        )
        rules = [profile.priorities for profile in setup.profiles]
        self._priorities = Priorities(rules, setup.stimuli.group, setup.stimuli.priority)
        self.path_cache = PathCache(self.mind, settings.vision.glimpse_stride)
        self.senses = Senses(setup)
        self.lookout = Lookout(setup.shape[0])
        self.sample = source(0.0)
        self.acting = Acting(setup, self.sample.base)
        self.gaze = Gaze(
            settings.gaze, settings.vision.lag, setup.body, self.sample.base, setup.keys, self.acting.roles
        )
        self.world = World(setup, self.sample)
        self.pose = self.sample.base
        self._eye = eye_of(self.pose)
        self._ground = np.full(setup.shape[0], np.inf)
        self.tick = -1
        self.step()

    @property
    def time(self) -> float:
        return self.tick * TICK

    def copy(self, setup: SceneSetup, source: SceneSource) -> "Simulation":
        """One that goes on by this set-up and source. They must have made no difference so far."""
        kept = (self.sample, self.sample.base, self.sample.surfaces, self.setup.body)
        copy = deepcopy(self, {id(one): one for one in kept} | {id(self.setup): setup, id(self._source): source})
        if setup is not self.setup and setup.pitch and copy.world.game:
            copy.world.game.follow(setup.pitch)
            copy.acting.brief(setup.pitch.cues)
        return copy

    def step(self) -> None:
        self.tick += 1
        thought, between_thoughts = divmod(self.tick, TICKS_PER_THOUGHT)
        self.sample = sample = self._source(self.time)
        if not between_thoughts:
            self._think(thought, sample)
        before, self.pose = self.pose, self._move(sample)
        self.world.step(self.tick, sample, before if self.tick else self.pose, self.pose, self.acting.intent)
        self.senses.collect(self.world)
        if not between_thoughts:
            self._sense(thought, sample)

    def _think(self, thought: int, sample: SceneSample) -> None:
        self._held = self.world.held_by_agents()
        soles = (self.pose.position[:, FEET, 2] - self.setup.body.rest[:, FEET, 2]).min(axis=1)
        self._ground = np.minimum(soles, self._ground + _GROUND_RISE * TICK * TICKS_PER_THOUGHT)
        priority = self._for_the_task(self._priorities.at(sample.context))
        self.focus = self.mind.think(thought, self.senses.line.receive(thought), priority, self._eye, self._ground)
        self.lookout.update(thought, self._eye.position, self.focus, self.mind.forecast, sample.blocked)

    def _for_the_task(self, priority: Floats) -> Floats:
        """`priority` (A, S), with what a task needs put first, and what is in the hands last."""
        attend = self.acting.intent.attend
        if max(attend.max(), self._held.max()) < 0:
            return priority
        stimuli = np.arange(priority.shape[1])
        priority = np.where(
            (attend >= 0)[:, None], np.where(attend[:, None] == stimuli, PRIORITY.high, _IGNORED), priority
        )
        return np.where(self._held[:, None] == stimuli, _IGNORED / 2, priority)

    def _move(self, sample: SceneSample) -> Pose:
        if self.tick % TICKS_PER_DECISION == 0:
            eyes = self.gaze.eyes
            is_looking = (eyes.subject != IDLE) & (sample.influence[:, GAZE] > 0)
            gaze = np.where(is_looking[:, None], eyes.quarry, np.nan)
            self.acting.decide(self.tick, sample, self.mind, self.focus, self._held, gaze)
        unturned = self.acting.move(self.tick, self._source, sample)
        directed = sample.directed.or_else(self.acting.intent.look)
        pose = self.gaze.step(self.tick, unturned, self.focus, self.lookout.expected, directed)
        return self.acting.fade_gaze(unturned, pose, sample.influence)

    def _sense(self, thought: int, sample: SceneSample) -> None:
        self._eye = eye_of(self.pose)
        if not self.senses.have_work(thought):
            return
        proprioception = self.mind.proprioception
        tuning = Tuning(
            proprioception.attention_factor,
            proprioception.distance_factor / 10 * np.maximum(self.setup.body.size, 1.0),
            self.gaze.focal_distance,
            self._priorities.at(sample.context),
            self.setup.stimuli.group,
        )
        self.senses.sense(thought, sample, self.world, self.pose, self._eye, tuning)
