"""Small worlds for tests of the core, without Blender. An agent stands at the origin and faces +Y."""

from dataclasses import replace

import numpy as np
from ava_perception.basics.clock import TICKS_PER_SECOND
from ava_perception.basics.geometry import angle_between, inverse, length, to_rotation_vector
from ava_perception.motion.body.skeleton import EYES, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation.scene.samples import SceneSamples
from ava_perception.simulation.scene.source import SceneSample
from ava_perception.simulation.scene_setup import Profile, SceneSetup, Stimuli
from ava_perception.simulation.simulation import Simulation
from ava_perception.simulation.take.take import Take

EYE = np.array([0.0, 0.08, 1.69])


def simulation(where, *, agents=1, radius=0.11, profile=None, stimuli=None, change=None, **values):
    """Agents in worlds of their own, with stimuli at `where`: points (S, 3) or (A, S, 3), or a function of time.

    `change(sample, time)` may return a changed sample. A setting or `profile` given as a list has an entry per agent.
    `body`, `facing` (A, 3, 3) and `identity` replace an adult's body, its rotation and the address of its noise.
    Unless `liveliness` is given, the bodies keep still.
    """
    values.setdefault("liveliness", 0)
    path = where if callable(where) else lambda time: where
    body = values.pop("body", None) or standard_body(agents)
    facing, identity = values.pop("facing", np.tile(np.eye(3), (agents, 1, 1))), values.pop("identity", range(agents))

    def position(time):
        return np.array(path(time), float, ndmin=3)

    first = SceneSample.plain(rest_pose(body, np.zeros((agents, 3)), facing), position(0.0), radius)

    def source(time):
        sample = replace(first, position=position(time))
        return change(sample, time) if change else sample

    def of(agent, value):
        return value[agent] if isinstance(value, list) else value

    profiles = []
    for agent in range(agents):
        own = of(agent, profile) or Profile()
        profiles.append(replace(own, values={**own.values, **{name: of(agent, one) for name, one in values.items()}}))
    stimuli = stimuli or Stimuli.plain(first.position.shape[1])
    return Simulation(SceneSetup(body, profiles, np.array(identity), stimuli, apart=True), source)


def crowd_take(places, where, seconds, *, identity=None, fps=24, sway=0.0, **values):
    """A take, not yet extended, of agents that share one world, and lean to and fro by `sway` metres."""
    agents = len(places)
    body, samples = standard_body(agents), SceneSamples(fps)
    facing = np.tile(np.eye(3), (agents, 1, 1))
    for time in np.arange(round(seconds * fps) + 2) / fps:
        base = rest_pose(body, np.add(places, [sway * np.sin(3 * time), 0.0, 0.0]), facing)
        samples.append(SceneSample.plain(base, np.array(where(time), float, ndmin=3), 0.11))
    stimuli = Stimuli.plain(samples(0.0).position.shape[1])
    return Take(SceneSetup(body, [Profile(values)] * agents, np.array(identity or range(agents)), stimuli), samples)


def eye_error(sim, stimulus=0):
    """(A,) Degrees by which the worse eye misses a stimulus."""
    toward = sim.world.position[:, stimulus, None] - sim.pose.position[:, EYES]
    return np.degrees(angle_between(sim.pose.rotation[:, EYES, :, 1], toward)).max(axis=1)


def speeds(rotations):
    """Degrees a second between the rotations of consecutive ticks."""
    return np.degrees(length(to_rotation_vector(inverse(rotations[:-1]) @ rotations[1:]))) * TICKS_PER_SECOND


def run(sim, seconds, measure=lambda sim: 0):
    """Step on, and return `measure(sim)` for every tick."""
    measured = []
    for _ in range(round(seconds * TICKS_PER_SECOND)):
        sim.step()
        measured.append(np.array(measure(sim)))
    return np.array(measured)


def around(azimuth, distance=3.0, elevation=0.0):
    """A point at an angle, in degrees, to the agent's left."""
    azimuth, elevation = np.radians([azimuth, elevation])
    level = np.cos(elevation)
    return EYE + distance * np.array([-np.sin(azimuth) * level, np.cos(azimuth) * level, np.sin(elevation)])


def yaw(rotation):
    """Degrees to the left that a joint faces."""
    return np.degrees(np.arctan2(-rotation[..., 0, 1], rotation[..., 1, 1]))


def sounding(loudness, start, end):
    """A `change` that makes the stimuli sound for a while."""

    def change(sample, time):
        return replace(sample, loudness=np.array([loudness], float).reshape(1, -1)) if start <= time < end else sample

    return change


def wall_at(y, left, right):
    """A `change` that stands a tall wall across the view."""

    def blocked(start, end, viewer, target):
        share = (y - start[:, 1]) / np.where(end[:, 1] == start[:, 1], 1e-9, end[:, 1] - start[:, 1])
        x = start[:, 0] + share * (end[:, 0] - start[:, 0])
        return (share > 0) & (share < 1) & (left < x) & (x < right)

    return lambda sample, time: replace(sample, blocked=blocked)
