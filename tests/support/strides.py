"""Made-up clips on the standard skeleton, and agents that walk by them without Blender."""

from dataclasses import replace

import numpy as np
from ava_perception.basics.geometry import FORWARD, IDENTITY, RIGHT, about, angle_between, length, smoothstep, unit
from ava_perception.motion.body.limbs import Limbs
from ava_perception.motion.body.skeleton import FEET, JOINTS, SIDES, Joint, rest_pose
from ava_perception.motion.body.standard_body import standard_body
from ava_perception.motion.clips.clip import Clip
from ava_perception.motion.clips.library import ClipSet
from ava_perception.motion.clips.study import study_of
from ava_perception.simulation.scene.source import SceneSample, still
from ava_perception.simulation.scene_setup import Profile, SceneSetup, Stimuli
from ava_perception.simulation.simulation import Simulation

from .moving import FAR_BELOW

FPS = 30
LIMBS = [8, 9, 12, 13, 15, 16, 18, 19]  # The joint at the start of each upper and lower limb.


def stride(velocity=(0.0, 1.0), frames=32, down=0.6, cycles=1, travels=False, closes=True):
    """A stooped walk with bent elbows, which our own gait is nothing like. With no velocity, it stands."""
    count, velocity = frames * cycles + closes, np.append(velocity, 0.0)
    body, phase, goes = standard_body(count), np.arange(count) / frames, float(velocity.any())
    pose = rest_pose(body, np.zeros((count, 3)), np.tile(IDENTITY, (count, 1, 1)))
    ankles = pose.position[:, FEET].copy()
    pose.position[..., 2] -= (0.07 + 0.015 * np.cos(4 * np.pi * phase * goes))[:, None]
    pose.turn(Joint.SPINE, about(RIGHT, np.full(count, -0.35)))
    for side, arm in zip(SIDES, (Joint.UPPER_ARM_L, Joint.UPPER_ARM_R), strict=True):
        pose.turn(arm + 1, about(np.array([0.0, 0.0, side]), np.full(count, 1.3)))
        pose.turn(arm, about(FORWARD, np.full(count, side * 1.2)))
        pose.turn(arm, about(RIGHT, side * (0.03 + 0.6 * goes) * np.cos(2 * np.pi * phase)))
    age = (phase[:, None] + (0.0, 0.5)) % 1
    swing = np.maximum(age - down, 0.0) / (1 - down)
    ankles += velocity * (frames / FPS * (down / 2 - age + smoothstep(swing)))[..., None]
    ankles[..., 2] += 0.12 * goes * np.sin(np.pi * swing)
    Limbs.legs(body).solve(pose, ankles, np.tile(FORWARD, (count, 2, 1)))
    pose.rotation[:, FEET] = IDENTITY
    pose.position += travels * velocity * (np.arange(count) / FPS)[:, None, None]
    return clip_from(pose)


def clip_from(poses, fps=FPS):
    return Clip(hash(poses.position.tobytes()), fps, poses, np.ones(JOINTS, bool))


def clip_set(*clips, body=None, is_own=True):
    return ClipSet(tuple(study_of(clip, body or standard_body(), is_own) for clip in clips))


def walking(sets, beats=(), *, body=None, ground=None, path=None, things=(FAR_BELOW,), **values):
    """An agent for each of `sets`, in a world of its own. `path(time)` gives the places (A, 3) of keyed objects."""
    agents = len(sets)
    body, facing = body or standard_body(agents), np.tile(IDENTITY, (agents, 1, 1))
    first = SceneSample.plain(rest_pose(body, np.zeros((agents, 3)), facing), np.array([things], float), 0.11)
    first = replace(first, surfaces=ground)
    setup = SceneSetup(
        body,
        [Profile(values)] * agents,
        np.arange(agents),
        replace(Stimuli.plain(len(things)), names=np.arange(len(things)).astype(str), take_over=True),
        apart=True,
        beats=tuple(sorted(beats, key=lambda one: one.time)),
        directed=bool(beats),
        clips={row: clips for row, clips in enumerate(sets) if clips},
    )
    if path is None:
        return Simulation(setup, still(first))
    return Simulation(setup, lambda time: replace(first, base=rest_pose(body, np.array(path(time), float), facing)))


def degrees_off(positions, source):
    """(F,) The mean angle between the limbs of each pose (F, J, 3), and those of the likest in `source` (n, J, 3)."""
    ours, theirs = (unit(one[:, np.add(LIMBS, 1)] - one[:, LIMBS]) for one in (positions, source))
    return np.degrees(angle_between(ours[:, None], theirs[None])).mean(axis=-1).min(axis=1)


def hardest(positions, fps):
    """(J,) The greatest acceleration of each joint."""
    return length(np.diff(positions, 2, axis=0)).max(axis=0) * fps**2
