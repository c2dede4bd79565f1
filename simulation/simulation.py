"""The order of a tick: think, move, let the world answer, sense."""

import numpy as np

from ..basics.arrays import Bools
from ..basics.clock import TICK, TICKS_PER_THOUGHT
from ..files import q_tables
from ..motion.body.skeleton import FEET, Pose
from ..motion.gaze.gaze import Gaze, Roles, eye_of
from ..perception.attention.attention import Attention
from ..perception.attention.priorities import Priorities
from ..perception.memory.beliefs import Beliefs
from ..perception.mind import Mind
from ..perception.regulation.proprioception import Proprioception
from ..perception.senses.lookout import Lookout
from ..perception.senses.sensor import Tuning
from .acting import Acting
from .scene_setup import Cast
from .scene_source import Moment, Script
from .sensing import Senses
from .take.path_cache import Foresight
from .world.state import Mode
from .world.world import World

# A foot that stays lifted, as on stairs, raises the known ground this fast (m/s); a hop or a dive hardly does.
_GROUND_RISE = 0.1


class Simulation:
    """Steps every agent of a cast through a script. It starts at tick 0, with agents that know nothing."""

    def __init__(self, cast: Cast, script: Script) -> None:
        self.cast, self._script = cast, script
        settings, stimuli = cast.settings, cast.shape[1]
        self.mind = Mind(
            Beliefs(settings.memory, settings.vision, cast.body.size, stimuli),
            Attention(settings.attention, stimuli),
            Proprioception(settings.proprioception, cast.keys, q_tables.in_use(cast.profiles)),
        )
        rules = [profile.priorities for profile in cast.profiles]
        self._priorities = Priorities(rules, cast.stimuli.group, cast.stimuli.priority)
        self.foresight = Foresight(self.mind, settings.vision.glimpse_stride)
        self.senses = Senses(cast)
        self.acting = Acting(cast)
        self.lookout = Lookout(cast.shape[0])
        self.moment = script(0.0)
        roles = Roles(self.acting.behaviour == "look", self.acting.behaviour == "walk")
        self.gaze = Gaze(settings.gaze, settings.vision.lag, cast.body, self.moment.base, cast.keys, roles)
        self.world = World(cast, self.moment)
        self.pose = self.moment.base
        self._eye = eye_of(self.pose)
        self._ground = np.full(cast.shape[0], np.inf)
        self.tick = -1
        self.step()

    @property
    def time(self) -> float:
        return self.tick * TICK

    def step(self) -> None:
        self.tick += 1
        thought, between_thoughts = divmod(self.tick, TICKS_PER_THOUGHT)
        self.moment = moment = self._script(self.time)
        if not between_thoughts:
            self._think(thought, moment)
        before, self.pose = self.pose, self._move(moment)
        self.world.step(self.tick, moment, before if self.tick else self.pose, self.pose, self.acting.intent.grasping)
        self.senses.collect(self.world)
        if not between_thoughts:
            self._sense(thought, moment)

    def _think(self, thought: int, moment: Moment) -> None:
        soles = (moment.base.position[:, FEET, 2] - self.cast.body.rest[:, FEET, 2]).min(axis=1)
        self._ground = np.minimum(soles, self._ground + _GROUND_RISE * TICK * TICKS_PER_THOUGHT)
        priority = self._priorities.at(moment.context)
        self.focus = self.mind.think(thought, self.senses.line.receive(thought), priority, self._eye, self._ground)
        self.lookout.update(thought, self._eye.position, self.focus, self.mind.forecast, moment.blocked)
        self.acting.inform(self.focus, self.mind, self._laden())

    def _laden(self) -> Bools:
        laden = np.zeros(self.cast.shape[0], bool)
        if (balls := self.world.balls) is not None:
            laden[balls.state.holder[balls.state.mode == Mode.HELD]] = True
        return laden

    def _move(self, moment: Moment) -> Pose:
        unturned = self.acting.move(self.tick, moment.base, moment.influence)
        pose = self.gaze.step(self.tick, unturned, self.focus, self.lookout.expected, moment.directed)
        return self.acting.fade_gaze(unturned, pose, moment.influence)

    def _sense(self, thought: int, moment: Moment) -> None:
        self._eye = eye_of(self.pose)
        if not self.senses.have_work(thought):
            return
        proprioception = self.mind.proprioception
        tuning = Tuning(
            proprioception.attention_factor,
            proprioception.distance_factor / 10 * np.maximum(self.cast.body.size, 1.0),
            self.gaze.focal_distance,
            self._priorities.at(moment.context),
            self.cast.stimuli.group,
        )
        self.senses.sense(thought, moment, self.world, self.pose, self._eye, tuning)
