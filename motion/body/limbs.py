"""Two-bone inverse kinematics for a pair of arms or legs, on the standard skeleton."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import (
    TINY,
    about,
    arctan2,
    clamp,
    cross,
    dot,
    frame_from,
    inverse,
    length,
    reject,
    rotate,
    rotation_between,
    unit,
    unrotate,
)
from .skeleton import FEET, FOREARMS, HANDS, SHINS, THIGHS, UPPER_ARMS, Body, Pose

# A limb that locks straight pops; past this share of its length it straightens ever more slowly.
SOFT_FROM = 0.97
_LONGEST = 0.9995
_HINGE_SHARE = 0.2  # Beside the sine of its bend: how far the hinge decides which way a limb bends further.
_SHARPEST_BEND = np.radians(150)


@dataclass(frozen=True)
class Limbs:
    """Both arms or both legs. Arrays are (A, 2, ...), left then right."""

    upper: slice
    lower: slice
    end: slice
    hinge: Floats
    span: Floats  # (A, 2) Straight length at rest.

    @classmethod
    def arms(cls, body: Body) -> "Limbs":
        return cls._of(body, UPPER_ARMS, FOREARMS, HANDS, body.elbow_axis)

    @classmethod
    def legs(cls, body: Body) -> "Limbs":
        return cls._of(body, THIGHS, SHINS, FEET, body.knee_axis)

    @classmethod
    def _of(cls, body: Body, upper: slice, lower: slice, end: slice, hinge: Floats) -> "Limbs":
        rest = body.rest
        return cls(
            upper, lower, end, hinge, length(rest[:, lower] - rest[:, upper]) + length(rest[:, end] - rest[:, lower])
        )

    def solve(self, pose: Pose, target: Floats, pole: Floats, soft_from: Floats | float = SOFT_FROM) -> None:
        """Put the wrists or ankles at `target`, or as near as they reach, with elbows or knees toward `pole`.

        `pole` is a world direction, and must not lie along the limb. The joint bends only about its hinge, and never
        backwards. The hand or foot keeps its rotation relative to the lower bone; set it afterwards.
        """
        root = pose.position[:, self.upper]
        upper_bone = unrotate(pose.rotation[:, self.upper], pose.position[:, self.lower] - root)
        lower_bone = unrotate(pose.rotation[:, self.lower], pose.position[:, self.end] - pose.position[:, self.lower])
        first, second = length(upper_bone), length(lower_bone)

        offset, straight = target - root, first + second
        along = unit(offset)
        shortest = np.sqrt(first**2 + second**2 + 2 * first * second * np.cos(_SHARPEST_BEND))
        distance = np.maximum(_soften(length(offset) / straight, soft_from) * straight, shortest)
        outward = unit(reject(pole, along))
        ahead = (first**2 - second**2 + distance**2) / (2 * distance)
        middle = along * ahead[..., None] + outward * np.sqrt(np.maximum(first**2 - ahead**2, 0.0))[..., None]
        end = along * distance[..., None]

        hinge = cross(outward, along)
        wrist = inverse(pose.rotation[:, self.lower]) @ pose.rotation[:, self.end]
        bones = np.array([middle, end - middle, upper_bone, lower_bone])
        frames = frame_from(bones, np.array([hinge, hinge, self.hinge, self.hinge]))
        pose.rotation[:, self.upper], pose.rotation[:, self.lower] = frames[:2] @ inverse(frames[2:])
        pose.rotation[:, self.end] = pose.rotation[:, self.lower] @ wrist
        pose.position[:, self.lower] = root + middle
        pose.position[:, self.end] = root + end

    def bend_to(self, pose: Pose, target: Floats, rows: Ints) -> None:
        """The least change that takes them to `target`, and none if they are there. `pose` has only those `rows`."""
        root, middle, end = (pose.position[:, joints].copy() for joints in (self.upper, self.lower, self.end))
        upper, lower = middle - root, end - middle
        hinge = rotate(pose.rotation[:, self.upper], self.hinge[rows])
        axis = cross(unit(upper), unit(lower))
        axis = unit(axis * np.where(dot(axis, hinge) < 0, -1.0, 1.0)[..., None] + _HINGE_SHARE * hinge)
        first, second = reject(upper, axis), reject(lower, axis)
        bend = arctan2(dot(cross(first, second), axis), dot(first, second))
        gain = (length(target - root) ** 2 - length(end - root) ** 2) / 2
        cosine = np.cos(bend) + gain / np.maximum(length(first) * length(second), TINY)
        wanted = np.minimum(np.arccos(clamp(cosine, -1.0, 1.0)), np.maximum(_SHARPEST_BEND, np.abs(bend)))
        # One that is bent a little backwards comes forward, by way of straight.
        more = wanted - bend + 2 * np.minimum(bend, 0.0) * np.exp(-np.maximum(wanted + bend, 0.0) / _HINGE_SHARE)
        bent = about(axis, np.where((bend < 0) & (wanted < -bend), -wanted - bend, more))
        lower = rotate(bent, lower)
        swing = rotation_between(unit(upper + lower), unit(target - root))
        pose.rotation[:, self.upper] = swing @ pose.rotation[:, self.upper]
        for joints in (self.lower, self.end):
            pose.rotation[:, joints] = swing @ bent @ pose.rotation[:, joints]
        pose.position[:, self.lower] = root + rotate(swing, upper)
        pose.position[:, self.end] = root + rotate(swing, upper + lower)


def _soften(extension: Floats, start: Floats | float) -> Floats:
    """A limb's extension, as a share of its length, eased from `start` on so that it never locks."""
    room = _LONGEST - start
    return np.minimum(extension, start) + room * np.tanh(np.maximum(extension - start, 0.0) / room)


def palm_centres(body: Body, pose: Pose) -> Floats:
    """(A, 2, 3) The middle of each open hand."""
    return pose.position[:, HANDS] + rotate(pose.rotation[:, HANDS], body.fingertip / 2)


def hand_rotation(body: Body, fingers: Floats, palm: Floats) -> Floats:
    """(A, 2, 3, 3) The hand rotations that point the fingers along `fingers`, with the palms toward `palm`."""
    return frame_from(fingers, palm) @ inverse(frame_from(body.fingertip, body.palm))
