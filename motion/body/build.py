"""A body's measures, in the units in which every move is written.

A body whose legs are s times as long as an adult's moves s times as far in sqrt(s) times as long. That keeps gravity
and every other acceleration the same (equal Froude numbers; Alexander 1984), so a child is quick and a giant ponderous.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import length
from .limbs import Limbs
from .skeleton import FEET, SHINS, THIGHS, UPPER_ARMS, Body, Joint

STANDING_HEIGHT = 0.94  # Of the pelvis at rest.
# A body is solved every so many ticks. Twice as many would let a runner's feet slide by 3 cm between solved poses.
_TICKS_PER_POSE = 2
# Below this scale a body moves so fast that it is solved on every tick.
_SMALL_SCALE = 0.3


def intervals_of(body: Body) -> Ints:
    return np.where(body.rest[:, THIGHS, 2].mean(axis=1) < _SMALL_SCALE * STANDING_HEIGHT, 1, _TICKS_PER_POSE)


@dataclass(frozen=True)
class Build:
    """A body's measures (A,). Lengths are in its own unit, `scale` metres; its unit of time is `tempo` seconds."""

    scale: Floats
    tempo: Floats
    interval: Ints  # The ticks from one solved pose to the next.
    seconds: Floats  # The same in seconds.
    step: Floats  # And in its own time.
    leg: Floats
    thigh: Floats
    ankle: Floats  # Its height.
    foot: Floats  # From under the ankle to the toe.
    hip: Floats  # From the middle to a hip joint.
    trunk: Floats  # From the pelvis up to the shoulders.
    shoulder: Floats  # From the middle to a shoulder.
    arm: Floats
    hand: Floats
    neck: Floats  # From the shoulders up to the middle of the head.
    head: Floats  # Its radius.
    girth: Floats  # Thickness of limbs and trunk, as a multiple of an adult's.

    @classmethod
    def of(cls, body: Body) -> "Build":
        rest = body.rest
        pelvis = rest[:, THIGHS, 2].mean(axis=1)
        scale = pelvis / STANDING_HEIGHT
        pairs = (
            Limbs.legs(body).span,
            length(rest[:, SHINS] - rest[:, THIGHS]),
            rest[:, FEET, 2],
            length(body.toe[..., :2]),
            np.abs(rest[:, THIGHS, 0]),
            rest[:, UPPER_ARMS, 2] - pelvis[:, None],
            np.abs(rest[:, UPPER_ARMS, 0]),
            Limbs.arms(body).span,
            length(body.fingertip),
        )
        head = np.maximum(body.stature - rest[:, Joint.HEAD, 2], 0.0) / 2
        neck = body.stature - head - rest[:, UPPER_ARMS, 2].mean(axis=1)
        lengths = (*(pair.mean(axis=1) for pair in pairs), neck, head, body.size)
        tempo, interval = np.sqrt(scale), intervals_of(body)
        return cls(
            scale, tempo, interval, interval * TICK, interval * TICK / tempo, *(metres / scale for metres in lengths)
        )

    @property
    def reach(self) -> Floats:
        """From the pelvis to the palms, stretched overhead."""
        return self.trunk + self.arm + self.hand / 2

    @property
    def arm_reach(self) -> Floats:
        """From a shoulder to its palm."""
        return self.arm + self.hand / 2
