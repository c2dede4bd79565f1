"""Two-bone inverse kinematics for a pair of arms or legs, on the standard skeleton."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import cross, frame_from, inverse, length, reject, rotate, unit, unrotate
from .skeleton import FEET, FOREARMS, HANDS, SHINS, THIGHS, UPPER_ARMS, Body, Pose

# A limb that locks straight pops; past this share of its length it straightens ever more slowly.
SOFT_FROM = 0.97
_LONGEST = 0.9995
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
