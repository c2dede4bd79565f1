"""Throws at a catcher who stands at the origin and faces +Y, each in a world of its own."""

from dataclasses import replace

import numpy as np
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import GRAVITY
from ava_perception.motion.body.skeleton import rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation import presets
from ava_perception.simulation.physics.contact import HAND_PARTS
from ava_perception.simulation.scene.source import SceneSample
from ava_perception.simulation.scene_setup import SceneSetup, Stimuli
from ava_perception.simulation.simulation import Simulation

SECONDS = 2.0
TIMES = np.arange(round(SECONDS / TICK) + 1) * TICK


def recorded_throws(tracks, places, rng, wait=0.0):
    """(n, ticks, 3) Each track at `places` turns and offsets, falling through chest height within arm's length."""
    paths = []
    for track in tracks:
        path = np.stack([np.interp(TIMES - wait, track.time - track.time[0], axis) for axis in track.position.T], -1)
        top = path[:, 2].argmax()
        path[:, :2] -= path[top + (path[top:, 2] < 1.25).argmax(), :2]
        for _ in range(places):
            while True:
                cos, sin = np.cos(turn := rng.uniform(0, 2 * np.pi)), np.sin(turn)
                placed = path @ [[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]
                placed += [rng.uniform(-0.45, 0.45), rng.uniform(0.3, 0.6), 0]
                # Nobody stands with the throw coming from behind them, or through them.
                if placed[: top + 1, 1].min() > 0.25:
                    break
            paths.append(placed)
    return np.array(paths)


def generated_throws(count, speeds, rng, wait=0.0):
    """(n, ticks, 3) Launched at `speeds` (low, high) from in front, at points between hip and crown."""
    speed, bearing = rng.uniform(*speeds, count), rng.uniform(-0.7, 0.7, count)
    end = rng.uniform([-0.6, 0.3, 1.0], [0.6, 0.45, 1.85], (count, 3))
    paths = []
    for one_speed, one_bearing, one_end in zip(speed, bearing, end, strict=True):
        while True:
            flight, climb = rng.uniform(0.45, 1.3), rng.uniform(0.15, 1.25)
            heading = np.array([np.sin(one_bearing), -np.cos(one_bearing), np.tan(climb)]) * np.cos(climb)
            start = one_end - one_speed * heading * flight + [0, 0, GRAVITY * flight**2 / 2]
            if 0.4 < start[2] < 2.2 and np.hypot(*(start - one_end)[:2]) > 0.6:
                break
        time = np.maximum(TIMES - wait, 0)[:, None]
        paths.append(start + one_speed * heading * time - [0, 0, GRAVITY / 2] * time**2)
    return np.array(paths)


def catchers(paths, radius, body=None, **values):
    count = len(paths)
    body = body or standard_body(count)
    base = rest_pose(body, np.zeros((count, 3)), np.tile(np.eye(3), (count, 1, 1)))
    first = SceneSample.plain(base, paths[:, :1], radius)
    profile = presets.find("catcher")
    profile = replace(profile, values={**profile.values, **values})
    setup = SceneSetup(body, [profile] * count, np.arange(count), Stimuli.plain(1), apart=True)
    return Simulation(setup, lambda time: replace(first, position=paths[:, round(time / TICK), None]))


def hand_contacts(sim):
    """(A,) When a reaching hand first touched the ball, or inf."""
    touched = np.full(sim.setup.shape[0], np.inf)
    for _ in TIMES[1:]:
        sim.step()
        if (touches := sim.world.touches) is not None:
            hand = touches.agent[(touches.part < HAND_PARTS) & sim.acting.cast.committed[touches.agent]]
            touched[hand] = np.minimum(touched[hand], sim.time)
    return touched
