"""Shows the world to the senses. Percepts are all that passes from here to the mind."""

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..motion.body.skeleton import Joint, Pose
from ..perception.senses.hearing import Hearing
from ..perception.senses.percepts import DelayLine, Sense
from ..perception.senses.pipeline import Pipeline
from ..perception.senses.sensor import Sensor, Tuning, radii_of
from ..perception.senses.touch import Touch
from ..perception.senses.truth import Blocked, Touches, Truth
from ..perception.senses.vision import Vision
from .body_occluders import BodyOccluders
from .physics.contact import HAND_PARTS
from .scene.source import SceneSample
from .scene_setup import SceneSetup
from .world import World


class Senses:
    def __init__(self, setup: SceneSetup) -> None:
        self._setup = setup
        settings, keys = setup.settings, setup.pair_keys
        vision, hearing, touch = (Pipeline([profile.pipelines[sense] for profile in setup.profiles]) for sense in Sense)
        self.vision = Vision(settings.vision, vision, keys)
        self.hearing = Hearing(settings.hearing, hearing, keys, setup.stimuli.fall_off)
        self._touch = Touch(settings.touch, touch, keys, HAND_PARTS)
        self._crowded = not setup.apart and setup.shape[0] > 1 and setup.body.present[:, Joint.HIPS].any()
        self._loudness = np.full(setup.shape, -np.inf)
        self._touches: list[Touches] = []
        self.line = DelayLine()

    def collect(self, world: World) -> None:
        """Keep what is brief, a click or a tap, until the next thought."""
        self._loudness = np.maximum(self._loudness, world.loudness)
        if world.touches is not None:
            self._touches.append(world.touches)

    def have_work(self, thought: int) -> bool:
        """False between glimpses, when all is silent and nothing touches."""
        if self.hearing.busy or self._touches or self.vision.is_due(thought):
            return True
        return bool(np.count_nonzero(np.isfinite(self._loudness)))

    def sense(
        self,
        thought: int,
        sample: SceneSample,
        world: World,
        pose: Pose,
        eye: Sensor,
        tuning: Tuning,
        look: Floats | None,
    ) -> None:
        """`look` is as in `Truth`."""
        agents, is_glimpse = self._setup.shape[0], self.vision.is_due(thought)
        radius = radii_of(world.axes)
        truth = Truth(
            _for_each(agents, world.position),
            _for_each(agents, world.axes),
            _for_each(agents, radius),
            world.apart,
            world.apart & world.visible,
            self._loudness,
            self._with_bodies(sample.blocked, pose, world.position[0], radius[0]) if is_glimpse else sample.blocked,
            world.in_hands() if self._touches else np.full((agents, 2), -1),
            look,
        )
        head = Sensor(eye.position, pose.rotation[:, Joint.HEAD])
        if is_glimpse:
            self.vision.sense(thought, eye, truth, tuning, self.line)
        # People hardly muffle a sound; only the scenery does.
        self.hearing.sense(thought, head, truth, sample.blocked, tuning, self.line)
        if self._touches:
            self._touch.sense(thought, head, self._touches, truth, tuning, self.line)
        self._loudness, self._touches = np.full(self._setup.shape, -np.inf), []

    def _with_bodies(self, scenery: Blocked, pose: Pose, targets: Floats, radius: Floats) -> Blocked:
        if not self._crowded:
            return scenery
        bodies = BodyOccluders(self._setup.body, pose, targets, radius, self._setup.stimuli.owner)

        def blocked(start: Floats, end: Floats, viewer: Ints, target: Ints) -> Bools:
            hidden = bodies.block(start, end, viewer, target)
            if not np.count_nonzero(hidden):
                return scenery(start, end, viewer, target)
            (rest,) = (~hidden).nonzero()
            hidden[rest] = scenery(start[rest], end[rest], viewer[rest], target[rest])
            return hidden

        return blocked


def _for_each(agents: int, worlds: Floats) -> Floats:
    """A row for each agent, from that of the world which they share, or from their own."""
    return worlds.repeat(agents // len(worlds), axis=0)
