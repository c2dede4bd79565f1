"""When hands hold a prop that meets them, and where it then sits."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, select
from ...basics.clock import TICK
from ...basics.geometry import clamp, dot, length, reject, rotate, unit, unrotate
from ...motion.body.limbs import palm_centres
from ...motion.body.skeleton import HANDS, Body, Pose
from .state import PropState

# From the middle of a hand to its palm. All lengths are for an adult.
_PALM_DEPTH_METRES = 0.02
# From a palm that closes on the ball.
_CLOSING_GAP_METRES = 0.17
# From a palm that still has it.
_SLIPPING_GAP_METRES = 0.2
_PICK_UP_GAP_METRES = 0.04
# A palm that nears a prop more slowly has arrived.
_ARRIVED_SPEED = 0.05
# How far the ball's line may pass from where it would sit in the hands, at which only a gentle ball is held.
_WIDEST_MISS_METRES = 0.15
# The fastest balls that are held.
_CENTRED_CATCH_SPEED = 30.0
_OFF_CENTRE_CATCH_SPEED = 6.0
_ONE_HANDED_CATCH_SPEED = 9.0
# One hand closes round a ball up to this size, and holds it as well as two.
_HANDFUL_RADIUS_METRES = 0.06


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
        against = self.centre + self.normal * (radius + _PALM_DEPTH_METRES * self.size)[:, None, None]
        return (against * hands[..., None]).sum(axis=1) / np.maximum(hands.sum(axis=1), 1)[:, None]

    def gaps(self, centre: Floats, radius: Floats) -> Floats:
        """(n, 2) From each palm to the ball's surface, as on an adult."""
        return (length(centre[:, None] - self.centre) - radius[:, None]) / self.size[:, None]

    def distances(self, props: PropState, rows: Ints, centre: Floats) -> tuple[Floats, Floats]:
        """(n, 2) From the surface of each palm to a prop's, and to the nearer of that and the sphere of its radius."""
        local = unrotate(props.rotation[rows, None], self.centre - centre[:, None])
        to_sphere = length(local) - props.radius[rows, None]
        to_box = length(np.maximum(np.abs(local) - props.half[rows, None], 0.0))
        to_surface, depth = (
            np.where(props.is_ball[rows, None], to_sphere, to_box),
            _PALM_DEPTH_METRES * self.size[:, None],
        )
        return to_surface - depth, np.minimum(to_surface, to_sphere) - depth


def arrived_hands(before: Palms, after: Palms, props: PropState, rows: Ints, start: Floats, end: Floats) -> Bools:
    """(n, 2) The hands that are at props which have moved from `start` to `end`.

    A hand that is still closing in has arrived only when it is about to touch, or it would shove the prop the rest of
    its way.
    """
    gap, least = after.distances(props, rows, end)
    closed = before.distances(props, rows, start)[0] - gap
    return (least < _PICK_UP_GAP_METRES * after.size[:, None]) & ((gap < closed) | (closed < _ARRIVED_SPEED * TICK))


def catching_hands(palms: Palms, grasping: Bools, centre: Floats, velocity: Floats, radius: Floats) -> Bools:
    """(n, 2) The hands that hold a ball which has met the body at `velocity`, relative to it; none if it is spilled."""
    hands = grasping & (palms.gaps(centre, radius) < _CLOSING_GAP_METRES)
    way, speed = unit(velocity), length(velocity)
    miss = length(reject(palms.seat(hands, radius) - centre, way)) / (_WIDEST_MISS_METRES * palms.size)
    enclosed = hands.all(axis=1) | (radius < _HANDFUL_RADIUS_METRES * palms.size)
    fastest = np.where(enclosed, _CENTRED_CATCH_SPEED, _ONE_HANDED_CATCH_SPEED)
    limit = (fastest + (_OFF_CENTRE_CATCH_SPEED - fastest) * clamp(miss, 0.0, 1.0)) * np.sqrt(palms.size)
    backhanded = dot((palms.normal * hands[..., None]).sum(axis=1), way) > 0.5
    held = (speed < limit) & (((miss < 1) & ~backhanded) | (speed < _OFF_CENTRE_CATCH_SPEED / 2))
    return hands & held[:, None]


def keeping_hands(palms: Palms, hands: Bools, radius: Floats) -> Bools:
    """(n, 2) Those of `hands` that still have the ball. Two that part drop it."""
    return hands & (palms.gaps(palms.seat(hands, radius), radius) < _SLIPPING_GAP_METRES)


def hands_on_box(palms: Palms, hands: Bools, props: PropState, rows: Ints) -> Bools:
    """(n, 2) Likewise for a box."""
    near = palms.distances(props, rows, props.position[rows])[1] < _SLIPPING_GAP_METRES * palms.size[:, None]
    return hands & (near | ~props.hands[rows].all(axis=1, keepdims=True))
