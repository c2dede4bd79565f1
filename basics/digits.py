"""The digits of a hand: the thumb, and then four fingers from the index on.

A hand's own frame has its origin at the wrist, x toward the thumb, y along the fingers and z out of the palm, and its
unit is the hand's length. The left one is mirrored, so one shape serves both. A digit has four angles: a swing at its
base, and then the bends of its three joints. A finger swings toward the thumb. The thumb swings round the hand's
length, from its side to before the palm, and its first bend is none when it lies along the fingers.
"""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints
from .geometry import about, angle_between, arctan2, cross, dot, reject, rotate, unit

THUMB = 0
_MIRRORS = np.array([[-1.0], [1.0]])
THUMBWARD, ALONG, PALMWARD = np.eye(3)
FIST = np.radians([(0, 12, 30, 40), *[(0, 70, 85, 55)] * 4])  # What a full grip adds to each angle.
_THUMB_INWARD_RADIANS = np.radians(25)  # Its outer joints bend toward the fingers, and so far round toward the palm.


@dataclass(frozen=True)
class Digits:
    """Of any number of hands, in their own frames."""

    points: Floats  # (..., 5, 4, 3) The three joints and the tip, at rest.
    axes: Floats  # (..., 5, 4, 3) Of each angle. Zero for a joint that the rig lacks.
    at_rest: Floats  # (..., 5, 4) The angles that it is modelled with.

    @classmethod
    def of(cls, points: Floats, joints: Ints) -> "Digits":
        """`joints` (..., 5) counts those that each has."""
        bones = unit(np.diff(points, axis=-2))
        first, axes, at_rest = bones[..., 0, :], np.zeros(points.shape), np.zeros(points.shape[:-1])
        ahead = unit(reject(first, PALMWARD) * np.copysign(1.0, first[..., 1:2]))
        axes[..., 0, :], axes[..., 1:, :] = -PALMWARD, cross(ahead, PALMWARD)[..., None, :]
        at_rest[..., 0], at_rest[..., 1] = (
            arctan2(ahead[..., 0], ahead[..., 1]),
            arctan2(first[..., 2], dot(first, ahead)),
        )
        thumb = first[..., THUMB, :]
        hinge = unit(cross(thumb, ALONG))
        axes[..., THUMB, 0, :], axes[..., THUMB, 1, :] = -ALONG, hinge
        axes[..., THUMB, 2:, :] = rotate(about(thumb, np.array(_THUMB_INWARD_RADIANS)), hinge)[..., None, :]
        at_rest[..., THUMB, 0] = arctan2(thumb[..., 2], thumb[..., 0])
        at_rest[..., THUMB, 1] = -angle_between(thumb, ALONG)
        before, after = bones[..., :2, :], bones[..., 1:, :]
        at_rest[..., 2:] = arctan2(dot(cross(before, after), axes[..., 2:, :]), dot(before, after))
        return cls(points, axes * (np.array([0, 0, 1, 2]) < joints[..., None])[..., None], at_rest)

    def posed(self, angles: Floats) -> tuple[Floats, Floats]:
        """The `points` at `angles` (..., 5, 4), and the turn (..., 5, 3, 3) of each last bone from rest."""
        turns, bones = about(self.axes, angles - self.at_rest), np.diff(self.points, axis=-2)
        turn, points = turns[..., 0, :, :], np.empty((*turns.shape[:-2], 3))
        points[..., 0, :] = self.points[..., 0, :]
        for joint in range(3):
            turn = turn @ turns[..., joint + 1, :, :]
            points[..., joint + 1, :] = points[..., joint, :] + rotate(turn, bones[..., joint, :])
        return points, turn

    @property
    def pads(self) -> Floats:
        """(..., 5, 3) The way that each faces at rest."""
        hinge = np.where(self.axes[..., 2, :].any(axis=-1, keepdims=True), self.axes[..., 2, :], self.axes[..., 1, :])
        return unit(cross(hinge, self.points[..., 3, :] - self.points[..., 2, :]))


def hand_frames(fingertip: Floats, palm: Floats) -> Floats:
    """(..., 2, 3, 3) From each hand's own frame to the character's, without the scale. Left, then right."""
    along = unit(fingertip)
    return np.stack([_MIRRORS * cross(along, palm), along, palm], axis=-1)
