"""A step within a keyed move, such as a dive. A foot travels only while it is clear of the ground."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import length
from ..body.controls import FOOT_TARGET, FOOT_YAW
from ..body.curves import SHORTEST_SEGMENT
from .key_pose import Curve, Keys

ON_THE_GROUND = 1e-3  # A foot that is lifted by less.
STOPPING_TIME = 0.048
# Shares of a step's time, and of the way that is gone in lifting and left in landing.
CLEAR = 0.2
ARRIVING = 0.8
CREEP = 0.02

_CLEARANCE = 0.07
_USUAL_LENGTH = 0.25
_CLEARANCE_SHARES = (0.6, 1.2)  # The least and the most, for shorter and longer steps.
_LOW_SHARE = 0.65  # Of the clearance, when it is just clear and when it is arriving.
_SINKING_TIME = 0.08


def step(
    foot: int, spot: Floats, rate: Floats, yaw: Floats, to: Floats, to_yaw: Floats, start: Floats, end: Floats | float
) -> Keys:
    """From `spot` (n, 3), at a `rate` (n, 2) over the ground, to `to` (n, 2)."""
    here, duration = spot[:, :2], end - start
    way = to - here
    height = _CLEARANCE * np.clip(length(way) / _USUAL_LENGTH, *_CLEARANCE_SHARES)[:, None]
    clear, highest, arriving = start + CLEAR * duration, start + duration / 2, start + ARRIVING * duration
    coasted = rate * (CLEAR * duration)[:, None] / 2
    travel = Curve(
        FOOT_TARGET[foot, :2],
        (start, here + rate * SHORTEST_SEGMENT, rate),
        (clear, here + CREEP * way + coasted),
        (arriving, here + (1 - CREEP) * way),
        (end, to),
    )
    lift = Curve(
        FOOT_TARGET[foot, 2:],
        (start, spot[:, 2:]),
        (clear, _LOW_SHARE * height),
        (highest, height),
        (arriving, _LOW_SHARE * height),
        (end, 0.0),
    )
    return travel, lift, Curve(FOOT_YAW[foot], (clear, yaw), (end - CLEAR * duration, to_yaw))


def stop(foot: int, spot: Floats, rate: Floats, yaw: Floats) -> Keys:
    """It stops travelling, and then comes straight down."""
    return (
        Curve(FOOT_TARGET[foot, :2], (STOPPING_TIME, stopping_place(spot, rate))),
        Curve(FOOT_TARGET[foot, 2:], (STOPPING_TIME / 2, spot[:, 2:]), (_SINKING_TIME + STOPPING_TIME / 2, 0.0)),
        Curve(FOOT_YAW[foot], (STOPPING_TIME, yaw)),
    )


def stopping_place(spot: Floats, rate: Floats) -> Floats:
    return spot[:, :2] + rate * STOPPING_TIME / 2
