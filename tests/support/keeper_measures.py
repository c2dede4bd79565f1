"""What an animator would wince at, measured on joint positions and rotations (frames, J, ...) of one keeper."""

from itertools import groupby

import numpy as np
from ava_perception.basics.geometry import (
    GRAVITY,
    UP,
    angle_between,
    closest_on_segment,
    cross,
    dot,
    inverse,
    length,
    rotate,
    to_rotation_vector,
    unit,
)
from ava_perception.motion.body.legs import HEEL_SHARE
from ava_perception.motion.body.skeleton import FEET, FOREARMS, HANDS, JOINTS, PARENT, SHINS, THIGHS, UPPER_ARMS, Joint

TOUCHING = 0.015
KNEELING = 0.1  # A knee lower than this may bear weight, as in getting up.


def toes(body, agent, position, rotation):
    """The sole under each ball of the foot, on which the toes lie flat while the heel rises."""
    return position[:, FEET] + rotate(rotation[:, FEET], body.ball[agent]) + (body.toe - body.ball)[agent] * UP


def slides(body, agent, position, rotation):
    """(frames,) How far a toe or heel is from where it last came down, while it stays on the ground."""
    heels = position[:, FEET] + rotate(rotation[:, FEET], body.toe[agent] * [0, -HEEL_SHARE, 1])
    points = np.concatenate([toes(body, agent, position, rotation), heels], axis=1)
    down = points[..., 2] < TOUCHING * body.size[agent]
    landed = np.maximum.accumulate(np.where(down, 0, np.arange(len(down))[:, None] + 1), axis=0)
    first = np.take_along_axis(points, np.minimum(landed, len(down) - 1)[..., None], axis=0)
    return (length((points - first)[..., :2]) * down).max(axis=1)


def heights(body, agent, position, rotation):
    """(frames,) The height of the lowest joint, toe or fingertip."""
    fingertips = position[:, HANDS] + rotate(rotation[:, HANDS], body.fingertip[agent])
    return np.concatenate([position, toes(body, agent, position, rotation), fingertips], axis=1)[..., 2].min(axis=1)


def bends(body, agent, position, rotation):
    """(frames,) The sine of the least bend of any knee or elbow about its hinge; negative is backwards."""
    sines = []
    for upper, lower, end, hinge in (
        (THIGHS, SHINS, FEET, body.knee_axis),
        (UPPER_ARMS, FOREARMS, HANDS, body.elbow_axis),
    ):
        turn = cross(unit(position[:, lower] - position[:, upper]), unit(position[:, end] - position[:, lower]))
        sines.append(dot(turn, rotate(rotation[:, upper], hinge[agent])))
    return np.concatenate(sines, axis=1).min(axis=1)


def joint_speeds(body, agent, position, rotation):
    """(frames - 1,) The most degrees that any joint turns against its parent from one frame to the next."""
    local = (inverse(rotation[:, PARENT]) @ rotation)[:, [*range(1, Joint.EYE_L), *range(Joint.CLAVICLE_L, JOINTS)]]
    return np.degrees(length(to_rotation_vector(inverse(local[:-1]) @ local[1:]))).max(axis=1)


def spine_bends(body, agent, position, rotation):
    """(frames,) Degrees between the ways that are up for the hips and for the chest."""
    return np.degrees(angle_between(rotation[:, Joint.HIPS, :, 2], rotation[:, Joint.CHEST, :, 2]))


def longest_freeze(body, agent, position, rotation, rate):
    """The most frames on end for which hips that are down move at under 1 cm/s."""
    hips = position[:, Joint.HIPS]
    frozen = (length(np.diff(hips, axis=0)) * rate < 0.01) & (hips[1:, 2] < 0.4 * body.size[agent])
    return max((len(list(run)) for is_frozen, run in groupby(frozen) if is_frozen), default=0)


def trunk_clearances(position):
    """(frames,) The distance from the spine to the nearest elbow, forearm, wrist or knee."""
    elbows, wrists = position[:, FOREARMS], position[:, HANDS]
    points = np.concatenate([elbows, wrists, (elbows + wrists) / 2, position[:, SHINS]], axis=1)
    spine = ((Joint.HIPS, Joint.CHEST), (Joint.CHEST, Joint.NECK), (Joint.NECK, Joint.HEAD))
    gaps = [length(points - closest_on_segment(points, position[:, [a]], position[:, [b]])) for a, b in spine]
    return np.min(gaps, axis=(0, 2))


def flight(body, agent, position, rotation):
    """The longest run of frames in which the whole body is clear of the ground and the trunk is tipped to a side."""
    size = body.size[agent]
    aloft = toes(body, agent, position, rotation)[..., 2].min(axis=1) > 0.04 * size
    aloft &= position[:, THIGHS, 2].mean(axis=1) > 0.32 * size
    aloft &= position[:, SHINS, 2].min(axis=1) > KNEELING * size
    aloft &= np.abs(rotation[:, Joint.HIPS, 2, 0]) > 0.4
    runs = np.split(np.arange(len(aloft)), np.flatnonzero(np.diff(aloft)) + 1)
    return max((run for run in runs if aloft[run[0]]), key=len, default=np.arange(0))


def off_parabola(body, agent, position, rotation, rate):
    """How far the hips in flight are from the nearest path of a free fall; NaN with under 0.1 s of flight."""
    frames = flight(body, agent, position, rotation)
    if len(frames) <= 0.1 * rate:
        return np.nan
    times = (frames - frames[0]) / rate
    weightless = position[frames][:, THIGHS].mean(axis=1) + GRAVITY / 2 * times[:, None] ** 2 * UP
    return length(np.vander(times, 2) @ np.polyfit(times, weightless, 1) - weightless).max()
