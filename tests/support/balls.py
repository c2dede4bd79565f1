"""Shots at the regulation goal at the origin, for keepers and for bodies that only hold a pose."""

from dataclasses import replace

import numpy as np
from ava_perception.basics.clock import TICK
from ava_perception.basics.geometry import closest_on_segment, length
from ava_perception.football.launch import Kicks, solve_launch
from ava_perception.football.pitch import Pitch
from ava_perception.football.shots import Shots
from ava_perception.motion.body.limbs import Limbs, hand_rotation
from ava_perception.motion.body.skeleton import HANDS, SIDES, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.motion.requests.knowledge import Intent
from ava_perception.simulation.physics.contact import body_capsules
from ava_perception.simulation.scene.source import SceneSample
from ava_perception.simulation.scene_setup import Profile, SceneSetup, Stimuli
from ava_perception.simulation.world import World

RADIUS = 0.11
SPOT = np.array([0.0, 11.0, RADIUS])
ASIDE = (50.0, 50.0, 0.0)
# Where a ball sits in the hands of `cupped`.
SEAT = np.array([0.0, 0.56, 1.38])


def kicks(aim, speed, start=SPOT, **more):
    aim = np.reshape(aim, (-1, 3)).astype(float)
    plain = Kicks.plain(np.array(start, float), aim, np.array(speed, float))
    return replace(plain, **{name: np.zeros(len(aim)) + value for name, value in more.items()})


def pitch_for(wanted, time=0.0):
    """A world for each kick."""
    assert solve_launch(wanted).possible.all()
    return Pitch.one_shot_each(wanted, time, np.full(len(wanted.aim), "penalty"))


def standing(count, at=(0.0, 0.0, 0.0)):
    return rest_pose(standard_body(count), np.tile(at, (count, 1)), np.tile(np.eye(3), (count, 1, 1)))


def cupped(count):
    """Both hands out in front of the chest, behind `SEAT`."""
    body, pose = standard_body(count), standing(count)
    each = (count, 1, 1)
    wrists = np.tile([[-0.075, 0.44, 1.28], [0.075, 0.44, 1.28]], each)
    Limbs.arms(body).solve(pose, wrists, np.tile([0.0, 0.0, -1.0], (count, 2, 1)))
    palms = np.tile([[-0.5 * side, 0.85, 0.0] for side in SIDES], each)
    pose.rotation[:, HANDS] = hand_rotation(body, np.tile([0.0, 0.0, 1.0], (count, 2, 1)), palms)
    return pose


def setup_for(pitch, count, apart=True, **values):
    return SceneSetup(standard_body(count), [Profile(values)] * count, np.arange(count), Stimuli.plain(1), pitch, apart)


def play(pitch, pose, seconds, grasping=False, path=None, apart=True, take_over=False, surfaces=None):
    """Yield the time, the world and the pose at each tick. `pose` and `grasping` may be functions of time."""
    pose_at = pose if callable(pose) else lambda time: pose
    grasping_at = grasping if callable(grasping) else lambda time: grasping
    path = path or (lambda time: SPOT)
    before = pose_at(0.0)
    count = len(before.position)
    first = replace(SceneSample.plain(before, np.reshape(path(0.0), (1, 1, 3)), RADIUS), surfaces=surfaces)
    stimuli = replace(Stimuli.plain(1), take_over=take_over)
    world = World(replace(setup_for(pitch, count, apart), stimuli=stimuli), first)
    for tick in range(round(seconds / TICK) + 1):
        time = tick * TICK
        after = pose_at(time)
        sample = replace(first, position=np.reshape(path(time), (1, 1, 3)))
        intent = replace(Intent.idle(count), grasping=np.broadcast_to(grasping_at(time), (count, 2)))
        world.step(tick, sample, before, after, intent)
        before = after
        yield time, world, after


def last(ticks):
    *_, (_, world, _) = ticks
    return world


def depth_inside(world, pose):
    """(A, P) How far each world's ball is inside each part."""
    count = len(pose.position)
    parts, centre = body_capsules(standard_body(count), pose, np.arange(count)), world.position[:, :1]
    return parts.radius + RADIUS - length(centre - closest_on_segment(centre, parts.start, parts.end))


def timeline(wanted, times):
    """All kicks with one ball, at one keeper."""
    plain = pitch_for(kicks([0, 0, 1], 20))
    return replace(plain, shots=Shots.of(wanted, solve_launch(wanted), np.array(times, float)))
