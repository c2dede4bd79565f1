"""When hands hold a ball that meets them, and where it then sits."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.geometry import clamp, dot, length, reject, rotate, unit
from ...motion.body.limbs import palm_centres
from ...motion.body.skeleton import HANDS, Body, Pose

# Lengths are metres on an adult. From the middle of a hand to the surface of its palm:
_PALM_DEPTH = 0.02
# How far the ball may be from a palm that closes on it, and from one that still has it.
_CLOSING_GAP, _SLIPPING_GAP = 0.17, 0.2
# How far the ball's line may pass from where it would sit in the hands, at which only a gentle ball is held.
_WIDEST_MISS = 0.15
# The fastest ball, in m/s, that is held when it comes dead centre; when it barely does; and in one hand, if large.
_FASTEST, _GENTLE, _ONE_HANDED = 30.0, 6.0, 9.0
# One hand closes round a ball up to this radius.
_HANDFUL = 0.06


@dataclass(frozen=True)
class Palms:
    centre: Floats  # (n, 2, 3)
    normal: Floats  # (n, 2, 3)
    size: Floats  # (n,) Of the body, as a multiple of an adult's.

    @classmethod
    def of(cls, body: Body, pose: Pose, agents: Ints) -> "Palms":
        body, pose = select(body, agents), select(pose, agents)
        return cls(palm_centres(body, pose), rotate(pose.rotation[:, HANDS], body.palm), body.size)

    def seat(self, hands: Bools, radius: Floats) -> Floats:
        """(n, 3) The centre of a ball that lies against the given hands (n, 2)."""
        against = self.centre + self.normal * (radius + _PALM_DEPTH * self.size)[:, None, None]
        return (against * hands[..., None]).sum(axis=1) / np.maximum(hands.sum(axis=1), 1)[:, None]

    def gaps(self, centre: Floats, radius: Floats) -> Floats:
        """(n, 2) From each palm to the ball's surface, as on an adult."""
        return (length(centre[:, None] - self.centre) - radius[:, None]) / self.size[:, None]


def catching_hands(palms: Palms, grasping: Bools, centre: Floats, velocity: Floats, radius: Floats) -> Bools:
    """(n, 2) The hands that hold a ball which has met the body at `velocity`, relative to it; none if it is spilled."""
    hands = grasping & (palms.gaps(centre, radius) < _CLOSING_GAP)
    way, speed = unit(velocity), length(velocity)
    miss = length(reject(palms.seat(hands, radius) - centre, way)) / (_WIDEST_MISS * palms.size)
    enclosed = hands.all(axis=1) | (radius < _HANDFUL * palms.size)
    fastest = np.where(enclosed, _FASTEST, _ONE_HANDED)
    limit = (fastest + (_GENTLE - fastest) * clamp(miss, 0.0, 1.0)) * np.sqrt(palms.size)
    backhanded = dot((palms.normal * hands[..., None]).sum(axis=1), way) > 0.5
    held = (speed < limit) & (((miss < 1) & ~backhanded) | (speed < _GENTLE / 2))
    return hands & held[:, None]


def keeping_hands(palms: Palms, hands: Bools, radius: Floats) -> Bools:
    """(n, 2) Those of `hands` that still have the ball. Two that part drop it."""
    return hands & (palms.gaps(palms.seat(hands, radius), radius) < _SLIPPING_GAP)
