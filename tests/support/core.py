"""Small worlds for tests of the core, without Blender. An agent stands at the origin and faces +Y."""

from dataclasses import replace

import numpy as np
from ava_perception.basics.clock import TICKS_PER_SECOND
from ava_perception.motion.skeleton import rest_pose
from ava_perception.motion.standard_body import standard_body
from ava_perception.simulation.cast import Cast, Profile, Stimuli
from ava_perception.simulation.script import Moment
from ava_perception.simulation.simulation import Simulation

EYE = np.array([0.0, 0.08, 1.69])


def simulation(where, *, agents=1, radius=0.11, profile=None, stimuli=None, change=None, **values):
    """Agents in worlds of their own, with stimuli at `where`: points (S, 3), or a function of time that gives them.

    `change(moment, time)` may return a changed moment.
    """
    path = where if callable(where) else lambda time: where
    body = standard_body(agents)
    base = rest_pose(body, np.zeros((agents, 3)), np.tile(np.eye(3), (agents, 1, 1)))
    first = Moment.plain(base, np.reshape(path(0.0), (1, -1, 3)).astype(float), radius)

    def script(time):
        moment = replace(first, position=np.reshape(path(time), (1, -1, 3)).astype(float))
        return change(moment, time) if change else moment

    profiles = [replace(profile or Profile(), values=values)] * agents
    stimuli = stimuli or Stimuli.plain(first.position.shape[1])
    return Simulation(Cast(body, profiles, np.arange(agents), stimuli, apart=True), script)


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

    def change(moment, time):
        return replace(moment, loudness=np.array([loudness], float).reshape(1, -1)) if start <= time < end else moment

    return change


def wall_at(y, left, right):
    """A `change` that stands a tall wall across the view."""

    def blocked(start, end, viewer, target):
        share = (y - start[:, 1]) / np.where(end[:, 1] == start[:, 1], 1e-9, end[:, 1] - start[:, 1])
        x = start[:, 0] + share * (end[:, 0] - start[:, 0])
        return (share > 0) & (share < 1) & (left < x) & (x < right)

    return lambda moment, time: replace(moment, blocked=blocked)
