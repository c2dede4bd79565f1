"""One prop with Take Over, in a world with a body that faces +Y and is posed by the test."""

from dataclasses import replace

import numpy as np
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import rotate
from ava_perception.motion.body.limbs import hand_rotation
from ava_perception.motion.body.skeleton import HANDS
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.motion.requests.knowledge import Intent
from ava_perception.simulation.scene.source import SceneSample
from ava_perception.simulation.scene_setup import Profile, SceneSetup, Stimuli
from ava_perception.simulation.world import World

from support.balls import ASIDE, standing

BALL, CUBE, CUP, STICK, BOOK = (0.11,) * 3, (0.1,) * 3, (0.04, 0.04, 0.055), (0.015, 0.4, 0.015), (0.08, 0.12, 0.012)
INWARD = np.array([[1.0, 0, 0], [-1.0, 0, 0]])


def with_palms(centre, apart, at=(0.0, 0.0, 0.0), turn=None):
    """A standing body whose palms face each other, each `apart` from `centre`. The arms stretch as they must."""
    body, pose = standard_body(), standing(1, at)
    turn = np.eye(3) if turn is None else turn
    pose.rotation[:, HANDS] = turn @ hand_rotation(body, np.tile([0.0, 1.0, 0.0], (1, 2, 1)), INWARD[None])
    palms = centre - (INWARD * np.reshape(apart, (-1, 1))) @ turn.T
    pose.position[:, HANDS] = palms - rotate(pose.rotation[:, HANDS], body.fingertip / 2)
    return pose


class Stage:
    def __init__(self, half, position, surfaces=None, rotation=None, pose=None):
        self.pose, self.tick, self.intent = pose or standing(1, ASIDE), -1, Intent.idle(1)
        axes = (np.eye(3) if rotation is None else rotation) * half
        plain = SceneSample.plain(self.pose, np.reshape(position, (1, 1, 3)).astype(float), 1.0)
        self.sample = replace(plain, axes=axes[None, None], surfaces=surfaces)
        stimuli = replace(Stimuli.plain(1), take_over=True, rounded=half is BALL)
        self.world = World(SceneSetup(standard_body(), [Profile()], np.arange(1), stimuli), self.sample)
        self.step()

    @property
    def state(self):
        return self.world.props.state

    @property
    def centre(self):
        return self.world.position[0, 0]

    @property
    def held(self):
        return self.world.in_hands()[0].max() == 0

    def step(self, pose=None):
        self.tick += 1
        before, self.pose = self.pose, pose or self.pose
        self.world.step(self.tick, self.sample, before, self.pose, self.intent)

    def run(self, seconds, pose_at=lambda share: None):
        """(ticks, 3) The prop's centres. `pose_at` takes the share of the time that has passed."""
        ticks, centres = round(seconds / TICK), []
        for tick in range(ticks):
            self.step(pose_at((tick + 1) / ticks))
            centres.append(self.centre)
        return np.array(centres)

    def reach(self, hands=(True, True)):
        self.intent.taking[:], self.intent.grasping[:], self.intent.release[:] = 0, hands, np.nan

    def let_go(self, velocity=(0, 0, 0)):
        self.intent.taking[:], self.intent.grasping[:], self.intent.release[:] = -1, False, velocity


def thrown(half, position, velocity=(0, 0, 0), surfaces=None, rotation=None):
    """A stage on which the prop has just been let go by somebody who is far off from then on."""
    stage = Stage(half, position, surfaces, rotation, with_palms(np.array(position), max(half) + 0.02, ASIDE))
    stage.reach()
    stage.step()
    assert stage.held
    stage.let_go(velocity)
    stage.pose = standing(1, ASIDE)
    return stage
