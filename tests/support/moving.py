"""Bodies that stand, turn, walk and handle things, filmed without Blender. An agent starts at the origin, facing +Y."""

from dataclasses import dataclass, replace

import numpy as np
from ava_perception.basics.clock import TICKS_PER_SECOND
from ava_perception.basics.geometry import UP, about, angle_between, heading_of, length, rotate
from ava_perception.behaviours.registered import register_behaviour
from ava_perception.motion.body.legs import HEEL_SHARE
from ava_perception.motion.body.skeleton import FEET, FOREARMS, SHINS, THIGHS, UPPER_ARMS, Body, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation.scene.source import SceneSample
from ava_perception.simulation.scene_setup import Profile, SceneSetup, Stimuli
from ava_perception.simulation.simulation import Simulation

FAR_BELOW = (0.0, 0.0, -1e4)
# A point of the sole that is nearer than this to the ground counts as planted.
TOUCHING = 0.012


@dataclass
class Film:
    """Arrays are (ticks, agents, ...)."""

    body: Body
    position: np.ndarray
    rotation: np.ndarray
    toes: np.ndarray
    things: np.ndarray  # (ticks, worlds, stimuli, 3)
    held: np.ndarray
    activity: np.ndarray
    problem: np.ndarray
    simulation: Simulation

    @property
    def pelvis(self):
        return self.position[:, :, THIGHS].mean(axis=2)

    def heading(self, joint):
        """Degrees to the left, unwrapped."""
        return np.degrees(np.unwrap(heading_of(self.rotation[:, :, joint, :, 1]), axis=0))

    @property
    def soles(self):
        """(ticks, agents, 2, 3, 3) Heel, ball and toe tip of each foot."""
        body, ankle, foot = self.body, self.position[:, :, FEET], self.rotation[:, :, FEET]
        joint = ankle + rotate(foot, body.ball)
        toes = foot @ about(np.array([1.0, 0.0, 0.0]), self.toes)
        tip = body.toe - body.ball
        heel = ankle + rotate(foot, body.toe * [0, -HEEL_SHARE, 1])
        return np.stack([heel, joint + rotate(toes, tip * UP), joint + rotate(toes, tip)], axis=3)

    def clearance(self, surfaces=None):
        """(ticks, agents, 2, 3) Of `soles` above the ground."""
        points = self.soles
        if surfaces is None:
            return points[..., 2]
        flat = points.reshape(-1, 3)
        return (surfaces.cast(flat + 0.5 * UP, flat - 1.5 * UP)[0] * 2 - 0.5).reshape(points.shape[:-1])

    def slide(self, surfaces=None):
        """(agents,) The furthest that a heel or ball gets from where it came down, while it stays down."""
        points = self.soles[..., :2, :2]
        down = self.clearance(surfaces)[..., :2] < TOUCHING * self.body.size[:, None, None]
        ticks = np.arange(len(down)).reshape(-1, 1, 1, 1)
        landed = np.minimum(np.maximum.accumulate(np.where(down, 0, ticks + 1), axis=0), len(down) - 1)
        return (length(points - np.take_along_axis(points, landed[..., None], axis=0)) * down).max(axis=(0, 2, 3))

    def lift_offs(self, agent):
        """The times, in order, at which either foot leaves level ground."""
        aloft = self.clearance()[:, agent].min(axis=-1) > 0.004
        return np.sort(np.nonzero(aloft[1:] & ~aloft[:-1])[0]) / TICKS_PER_SECOND

    @property
    def knee_bend(self):
        hip, knee, ankle = (self.position[:, :, pair] for pair in (THIGHS, SHINS, FEET))
        return np.degrees(angle_between(knee - hip, ankle - knee))

    @property
    def arm_swing(self):
        """Degrees by which each upper arm is toward +Y of hanging."""
        arm = self.position[:, :, FOREARMS] - self.position[:, :, UPPER_ARMS]
        return np.degrees(np.arctan2(arm[..., 1], -arm[..., 2]))


def film(simulation, seconds):
    ticks = []
    for _ in range(round(seconds * TICKS_PER_SECOND)):
        pose, intent, world = simulation.pose, simulation.acting.intent, simulation.world
        things = np.broadcast_to(
            world.position, (len(pose.position) if simulation.setup.apart else 1, *world.position.shape[1:])
        )
        names = [
            names[index]
            for names, index in zip(simulation.acting.cast.activities, simulation.acting.cast.activity, strict=True)
        ]
        ticks.append(
            (pose.position, pose.rotation, pose.toes, things, world.in_hands().max(1), names, intent.problem.copy())
        )
        simulation.step()
    return Film(simulation.setup.body, *map(np.array, zip(*ticks, strict=True)), simulation)


def staged(agents=1, things=(FAR_BELOW,), *, radius=0.11, loose=False, path=None, change=None, body=None, **more):
    """Each agent in a world of its own, with `things` (S, 3), (A, S, 3) or a function of time that gives those.

    `path(time)` gives the places (A, 3) of keyed objects. `surfaces`, `theirs` and settings may follow.
    """
    body, facing = body or standard_body(agents), np.tile(np.eye(3), (agents, 1, 1))
    where = things if callable(things) else lambda time: things
    first = SceneSample.plain(rest_pose(body, np.zeros((agents, 3)), facing), np.array(where(0.0), float, ndmin=3), 1.0)
    count = first.position.shape[1]
    first = replace(first, axes=first.axes * np.reshape(radius, (-1, 1, 1)), surfaces=more.pop("surfaces", None))

    def source(time):
        sample = replace(first, position=np.array(where(time), float, ndmin=3))
        sample = replace(sample, base=rest_pose(body, np.array(path(time), float), facing)) if path else sample
        return change(sample, time) if change else sample

    stimuli = replace(Stimuli.plain(count), take_over=np.zeros(count, bool) | loose, names=np.arange(count).astype(str))
    theirs, names = more.pop("theirs", None), np.arange(agents).astype(str)
    setup = SceneSetup(
        body, [Profile(more)] * agents, np.arange(agents), stimuli, apart=True, theirs=theirs, names=names
    )
    return Simulation(setup, source)


def sized(half):
    """A `change` that gives the things these half sizes."""
    return lambda sample, time: replace(sample, axes=np.asarray(half)[..., None] * np.eye(3))


def scripted(*steps):
    """The name of a behaviour that makes each request, `step(agent)`, once the one before is over."""

    def behaviour(agent):
        done = agent.memory.setdefault("done", 0)
        if done < len(steps) and agent.time > 0.5 and not agent.busy:
            steps[done](agent)
            agent.memory["done"] += 1

    register_behaviour(name := f"scripted {id(steps)}", behaviour)
    return name


def steadily(velocities, start=0.0, end=np.inf):
    """A `path` for agents that keep to `velocities` (A, 3) between two times."""
    return lambda time: np.array(velocities, float) * (min(max(time, start), end) - start)
