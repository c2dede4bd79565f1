"""The geometry of a reaching arm, in the chest's frame. Arrays are (A, 2, ...), left then right.

A wrist is two angles, (supination, extension): zero is a handshake. Moving those, and not a rotation, keeps a hand
within its range and leaves it no way to flip.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import clamp, cross, dot, length, stacked, unit
from ..body.skeleton import FOREARMS, HANDS, SIDES, UPPER_ARMS, Body

OUTWARD = np.outer(SIDES, [1.0, 0.0, 0.0])
# The easiest direction in which to reach, and where the elbow then points.
_EASY = unit(OUTWARD * 0.35 + [0.0, 1.0, -0.1])
_HANGING = unit(cross(cross(_EASY, OUTWARD * 0.5 + [0.0, 0.0, -1.0]), _EASY))
_EXTENSION = np.radians([-15.0, 65.0])


def elbow_direction(reach: Floats) -> Floats:
    """The hanging elbow, carried along the shortest arc to the unit `reach`.

    Every such rule fails in some direction. This one's lies through the character's own back.
    """
    return _HANGING - (_EASY + reach) * (dot(_HANGING, reach) / (1.001 + dot(_EASY, reach)))[..., None]


@dataclass(frozen=True)
class Forearms:
    along: Floats  # Toward the wrist.
    inward: Floats  # Where the palm faces in a handshake.
    upward: Floats  # Where it faces when supinated, which is also the way that the elbow bends.

    @classmethod
    def of(cls, along: Floats, hinge: Floats) -> "Forearms":
        return cls(along, -SIDES[:, None] * hinge, cross(hinge, along))

    def hand(self, wrist: Floats) -> tuple[Floats, Floats]:
        """Where the fingers point and where the palm faces."""
        cos, sin = np.cos(wrist), np.sin(wrist)
        flat = self.inward * cos[..., :1] + self.upward * sin[..., :1]
        return self.along * cos[..., 1:] - flat * sin[..., 1:], flat * cos[..., 1:] + self.along * sin[..., 1:]

    def wrist_for(self, facing: Floats, habit: Floats | float = 0.0) -> Floats:
        """The wrist that turns the palm nearest to `facing`. Where either way would do, `habit` > 0 supinates."""
        ahead = dot(facing, self.along)
        turn = np.arctan2(dot(facing, self.upward) + habit * ahead**2, np.maximum(dot(facing, self.inward), 0.15))
        return stacked(turn, clamp(np.arcsin(clamp(ahead, -1.0, 1.0)), *_EXTENSION))


class Arms:
    def __init__(self, body: Body) -> None:
        self._upper = length(body.rest[:, FOREARMS] - body.rest[:, UPPER_ARMS])
        self._lower = length(body.rest[:, HANDS] - body.rest[:, FOREARMS])
        self._to_palm = length(body.fingertip) / 2
        self.length = (self._upper + self._lower + self._to_palm).mean(axis=1)  # (A,) Shoulder to palm.

    def forearms(self, reach: Floats, extension: Floats | float = 0.0) -> Forearms:
        """For palms at `reach` from the shoulders."""
        first, second = self._upper, self._lower + self._to_palm * np.cos(extension)
        distance, line = np.maximum(length(reach), 1e-6), unit(reach)
        elbow = unit(elbow_direction(line))
        cos = clamp((second**2 + distance**2 - first**2) / (2 * second * distance), 0.0, 1.0)[..., None]
        return Forearms.of(line * cos - elbow * np.sqrt(1 - cos**2), cross(elbow, line))

    def wrists(self, reach: Floats, wrist: Floats) -> Floats:
        """Where the wrists are, from the shoulders, when the palms are at `reach`."""
        straight, to_palm = reach, self._to_palm[..., None]
        for _ in range(2):
            forearms = self.forearms(straight, wrist[..., 1])
            position = reach - forearms.hand(wrist)[0] * to_palm
            straight = position + forearms.along * to_palm * np.cos(wrist[..., 1:])
        return position
