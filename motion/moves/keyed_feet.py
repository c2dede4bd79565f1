"""Steps within a keyed move, from wherever the foot is and however it is moving."""

import numpy as np

from ...basics.arrays import Floats
from ..body.controls import FOOT_TARGET, FOOT_YAW, Move
from ..poses import step
from ..poses.key_pose import play


def swing(move: Move, foot: int, to: Floats, yaw: Floats | float, start: Floats | float, end: Floats | float) -> None:
    """Lift a foot at `start` and plant it on `to` (n, 2) at `end`. One that is in the air need not wait."""
    spot, rate, from_yaw = _state(move, foot)
    start = np.where(spot[:, 2] > step.ON_THE_GROUND, 0.0, start)
    play(move, step.step(foot, spot, rate, from_yaw, to, np.reshape(yaw, (-1, 1)), start, end))


def put_down(move: Move, foot: int) -> None:
    """Plant a foot where it is, or straight below."""
    play(move, step.stop(foot, *_state(move, foot)))


def _state(move: Move, foot: int) -> tuple[Floats, Floats, Floats]:
    return move.value(FOOT_TARGET[foot]), move.rate(FOOT_TARGET[foot, :2]), move.value(FOOT_YAW[foot])
