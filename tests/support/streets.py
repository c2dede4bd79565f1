"""Walkers who share one world, without Blender. Each goes to its own goal, as a script's behaviour would ask."""

from dataclasses import replace

import numpy as np
from ava_perception.basics.clock import DECISION, TICKS_PER_DECISION, TICKS_PER_SECOND
from ava_perception.basics.geometry import heading_of, length, spherical_frame
from ava_perception.behaviours.registered import register_behaviour
from ava_perception.motion.body.skeleton import Joint, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.simulation.scene.source import SceneSample, still
from ava_perception.simulation.scene_setup import Profile, SceneSetup, Stimuli
from ava_perception.simulation.simulation import Simulation

from .moving import FAR_BELOW
from .terrain import FLOOR, terrain


def street(starts, goals, ground=None, headings=None, seed=0, speeds=None, **values):
    """A goal of None is for one who only stands. The scenery hides what is behind it."""
    starts, agents = np.array(starts, float), len(starts)
    if headings is None:
        headings = [
            0.0 if goal is None else heading_of(goal - start) for start, goal in zip(starts, goals, strict=True)
        ]

    def go(agent):
        if not agent.memory and (goal := goals[int(agent.name)]) is not None:
            agent.go_to(goal)
        agent.memory["asked"] = True

    register_behaviour("cross", go)
    body, headings = standard_body(agents), np.array(headings, float)
    base = rest_pose(body, starts, spherical_frame(headings, 0 * headings))
    sample = replace(SceneSample.plain(base, np.array([[FAR_BELOW]], float), 0.11), surfaces=ground)
    sample = replace(sample, visible=np.zeros((1, 1), bool))
    if ground is not None:
        sample = replace(sample, blocked=lambda start, end, viewer, target: np.isfinite(ground.cast(start, end)[0]))
    values = {"custom_behaviour": "cross", "seed": seed, **values}
    speeds = np.full(agents, 1.2) if speeds is None else speeds
    profiles = [Profile(values | {"walk_speed": float(speed)}) for speed in speeds]
    setup = SceneSetup(body, profiles, np.arange(agents), Stimuli.plain(1), names=np.arange(agents).astype(str))
    return Simulation(setup, still(sample))


def walk(simulation, seconds, until=lambda hips: False):
    """(frames, A, joints, 3) The poses, 30 times a second."""
    poses = []
    while simulation.tick < seconds * TICKS_PER_SECOND and not until(simulation.pose.position[:, Joint.HIPS]):
        for _ in range(TICKS_PER_DECISION):
            simulation.step()
        poses.append(simulation.pose.position.copy())
    return np.array(poses)


def all_at(goals, within=0.3):
    return lambda hips: (length(hips - np.add(goals, (0, 0, 0.95))) < within).all()


def gaps(poses):
    """(frames, A, A) Between hips."""
    hips = poses[:, :, Joint.HIPS]
    return length(hips[:, :, None] - hips[:, None]) + np.diag(np.full(hips.shape[1], np.inf))


def wall(start, end, low=0.0, height=2.5, thickness=0.1):
    """A box for `terrain`, along an axis from one point (x, y) to another."""
    pad = thickness / 2 * np.equal(start, end)
    return (*np.minimum(start, end) - pad, low), (*np.maximum(start, end) + pad, low + height)


def doorway(width, y=0.0, reach=8.0, thickness=0.1):
    return [wall((side * width / 2, y), (side * reach, y), thickness=thickness) for side in (-1, 1)]


def counterflow(count, width, seed):
    """In a corridor, at one to a square metre. Returns it, and for each 1 or -1: the end at which it starts."""
    random, rank = np.random.default_rng(seed), np.arange(count) // 2
    side = np.resize([1, -1], count)
    starts = np.column_stack([rank % width - (width - 1) / 2, side * (0.6 + rank // width), 0 * rank])
    starts[:, :2] += random.uniform(-0.2, 0.2, (count, 2))
    goals, far = starts - np.outer(side, (0, count / width + 5, 0)), count / width + 10
    walls = [wall((x, -far), (x, far)) for x in (-width / 2 - 0.05, width / 2 + 0.05)]
    speeds = random.normal(1.28, 0.2, count).clip(0.8, 1.8)
    return street(starts, goals, terrain(walls, [FLOOR]), seed=seed, speeds=speeds), side


def flow_at_door(width, count, seed):
    """People a second, from the first that passes to the last; and the poses."""
    across, back = np.arange(count) % 5 - 2, np.arange(count) // 5
    starts = np.column_stack([0.65 * across, -1 - 0.65 * back, 0 * back])
    starts[:, :2] += np.random.default_rng(seed).uniform(-0.08, 0.08, (count, 2))
    goals = np.column_stack([1.2 * across, 16 - 1.2 * back, 0 * back])
    simulation = street(starts, goals, terrain(doorway(width), [FLOOR]), seed=seed)
    poses = walk(simulation, 2 * count, lambda hips: (hips[:, 1] > 0).all())
    passed = np.count_nonzero(poses[:, :, Joint.HIPS, 1] <= 0, axis=0) * DECISION
    return (count - 1) / np.ptp(passed), poses


def two_storeys(random):
    """Boxes of a house 12 m by 8, with four rooms below, a stair and two rooms above; and places in it."""
    boxes = [
        wall(*ends, height=5.4) for ends in (((0, 0), (12, 0)), ((0, 8), (12, 8)), ((0, 0), (0, 8)), ((12, 0), (12, 8)))
    ]

    def parted(axis, at, first, last, low=0.0):
        width = random.uniform(0.75, 1.2)
        door = random.uniform(first + 0.4, last - 0.4 - width)
        for start, end, rise in ((first, door, 0), (door + width, last, 0), (door, door + width, 2.05)):
            ends = [(at, one) if axis == 0 else (one, at) for one in (start, end)]
            boxes.append(wall(*ends, low + rise, 2.5 - rise))

    x, y = random.uniform(7, 9), random.uniform(3, 4)
    parted(0, x, 0, y), parted(0, x, y, 8), parted(1, y, 0, x), parted(1, y, x, 12), parted(0, x, 0, 8, low=2.7)
    stair = 8 - random.uniform(1.0, 1.4)
    boxes += [((1.3 + 0.28 * step, stair, 0), (1.58 + 0.28 * step, 8, 0.18 * (step + 1))) for step in range(15)]
    boxes += [((0, 0, 2.5), (12, stair, 2.7)), ((5.5, stair, 2.5), (12, 8, 2.7))]
    places = [(px, py, z) for px in (1, 2.5, 4, 5.5, 10, 11.2) for py in (0.9, 2, 5.2) for z in (0.0, 2.7)]
    return boxes, random.permutation(np.array(places, float))
