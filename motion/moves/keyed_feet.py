"""The feet within a keyed move, such as a dive. A foot travels only while it is clear of the ground."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import length
from ..body.controls import FOOT_TARGET, FOOT_YAW, Move

_STEP_CLEARANCE = 0.07
# A swing's keys: the share of its time, of its way and of its clearance.
_SWING = ((0.2, 0.02, 0.65), (0.8, 0.98, 0.65))
_PUT_DOWN = 0.08


def swing(move: Move, foot: int, to: Floats, yaw: Floats | float, start: Floats | float, end: Floats | float) -> None:
    """Lift a foot at `start` and plant it on `to` (n, 2) at `end`. One that is in the air need not wait."""
    spot = move.value(FOOT_TARGET[foot])
    here, lifted = spot[:, :2], spot[:, 2] > 1e-3
    start = np.where(lifted, 0.0, start)
    duration, way = end - start, to - here
    clearance = _STEP_CLEARANCE * np.clip(length(way) / 0.25, 0.6, 1.2)[:, None]
    (leave, left, low), (arrive, arrived, _) = _SWING
    drift = move.rate(FOOT_TARGET[foot, :2]) * (leave * duration)[:, None]
    move.key(
        FOOT_TARGET[foot, :2],
        (start, here + move.rate(FOOT_TARGET[foot, :2]) * 1e-3, move.rate(FOOT_TARGET[foot, :2])),
        (start + leave * duration, here + left * way + drift / 2),
        (start + arrive * duration, here + arrived * way),
        (end, to),
    )
    move.key(
        FOOT_TARGET[foot, 2:],
        (start, spot[:, 2:]),
        (start + leave * duration, low * clearance),
        (start + duration / 2, clearance),
        (start + arrive * duration, low * clearance),
        (end, 0.0),
    )
    turned = np.reshape(yaw, (-1, 1))
    move.key(FOOT_YAW[foot], (start + leave * duration, move.value(FOOT_YAW[foot])), (end - leave * duration, turned))


def put_down(move: Move, foot: int) -> None:
    """Plant a foot where it is, or straight below."""
    spot = move.value(FOOT_TARGET[foot])
    stop = 0.6 * _PUT_DOWN
    move.key(FOOT_TARGET[foot, :2], (stop, spot[:, :2] + move.rate(FOOT_TARGET[foot, :2]) * stop / 2))
    move.key(FOOT_TARGET[foot, 2:], (stop / 2, spot[:, 2:]), (_PUT_DOWN + stop / 2, 0.0))
    move.key(FOOT_YAW[foot], (stop, move.value(FOOT_YAW[foot])))
