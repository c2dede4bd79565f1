"""The adaptive predictor's motion models. Along each axis, each is a case of

    p' = v + noise,    v' = -damping v + a + gravity + noise,    a' = -a / persistence + noise

and its state (9,) is the position, the velocity and the acceleration beyond gravity. The figures were tuned together on
the motions in tools/benchmarks/prediction_tracks.py, the recorded sets and penalties; drag and bounce are physical
values.
"""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats


@dataclass(frozen=True)
class Model:
    method: str
    prior: float  # Relative odds at first sight.
    speed: float  # m/s, standard deviation per axis at first sight.
    dwell: float  # s, how long an object stays with this model.
    trust: float = 1.0  # Multiplies its weight in a forecast: a model may explain the past well and the future badly.
    damping: float = 0.0  # 1/s
    wander: float = 0.0  # m/s^0.5, noise in the position.
    jitter: float = 0.0  # m/s^1.5, noise in the velocity.
    impulse: float = 0.0  # m/s, standard deviation of a sudden change of velocity.
    upright: float = 1.0  # Vertical noise as a share of the level noise.
    # A model that does not accelerate still carries the state, as the prior of those that may follow it.
    accelerates: bool = False
    acceleration: float = 2.0  # m/s^2, standard deviation.
    persistence: float = 0.05  # s
    # For the airborne models. A bounce keeps these shares of the speed, until the object's own have been seen.
    drag: float = 0.0  # 1/m
    restitution: float = 0.5  # Vertical.
    carry: float = 0.85  # Level.


# fmt: off
MODELS = (
    Model("at rest", prior=1, speed=0, dwell=10, trust=1.8, damping=50, wander=0.003, jitter=0.02),
    Model("constant velocity", prior=0.55, speed=1.5, dwell=7, trust=0.55, jitter=0.18, upright=0.12, acceleration=1),
    Model("damped", prior=0.16, speed=1.5, dwell=2, trust=0.55, damping=2, jitter=2.7, upright=0.4, acceleration=3),
    Model("turning", prior=0.26, speed=3, dwell=2, trust=0.13, jitter=0.05, upright=0.33,
          accelerates=True, persistence=1.5),
    # A dense ball, a football and a table tennis ball. Acceleration takes up spin, and any error in the drag.
    Model("falling", prior=0.9, speed=3, dwell=8, jitter=0.02),
    Model("falling", prior=0.3, speed=12, dwell=6, trust=0.7, jitter=0.2,
          accelerates=True, acceleration=1.3, persistence=0.9, drag=0.014, restitution=0.65, carry=0.8),
    Model("falling", prior=1.1, speed=5, dwell=6, trust=1.8, jitter=0.1,
          accelerates=True, acceleration=1.8, persistence=1.4, drag=0.12, restitution=0.87, carry=0.8),
    # A nudge and a kick.
    Model("struck", prior=0.01, speed=3, dwell=0.03, damping=1, impulse=1.1),
    Model("struck", prior=0.01, speed=20, dwell=0.01, damping=2.5, impulse=6.6, acceleration=3),
)
# The percentage of objects leaving each model (a row) that go on to each other.
SUCCESSORS = np.array([
    [ 0,    7,   21,    4,    2,    4,    0.2, 24,  39],
    [57,    0,   12,   21,    0.7,  1.4,  0.2,  6,   2],
    [67,    6,    0,    3,    3,    1.4,  0.2, 16,   2],
    [ 9,   43,   13,    0,    1.6,  3,    0.5, 25,   5],
    [ 4,    0.6,  4,    0.4,  0,   13,    0.8, 63,  14],
    [ 4,    0.6,  2,    0.5, 13,    0,    0.8, 41,  38],
    [ 3,    0.6,  2,    0.4,  3,    6,    0,   18,  67],
    [ 6,    1.6, 14,    2,   53,   18,    4,    0,   2],
    [ 0.9,  0.8,  0.5,  0.5,  4,   89,    3,    1,   0],
])
# fmt: on
TURNING = 3
AIRBORNE = slice(4, 7)


def column(name: str) -> Floats:
    """(m, ...) One field of every model."""
    return np.array([getattr(model, name) for model in MODELS], dtype=float)
