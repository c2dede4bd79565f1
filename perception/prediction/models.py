"""The adaptive predictor's motion models. Along each axis, each is a case of

    p' = v + noise,    v' = -damping v + a + gravity + noise,    a' = -a / persistence + noise

and its state (9,) is the position, the velocity and the acceleration beyond gravity.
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
    successors: tuple[float, ...]  # Relative odds of the model that it follows next.
    damping: float = 0.0  # 1/s
    wander: float = 0.0  # m/s^0.5, noise in the position.
    jitter: float = 0.0  # m/s^1.5, noise in the velocity.
    impulse: float = 0.0  # m/s, standard deviation of a sudden change of velocity.
    # A model that does not accelerate still carries the state, as the prior of those that may follow it.
    accelerates: bool = False
    acceleration: float = 2.0  # m/s^2, standard deviation.
    persistence: float = 0.05  # s
    trust: float = 1.0
    drag: float = 0.0
    restitution: float = 0.5
    carry: float = 0.85
    upright: float = 1.0  # Vertical noise as a share of the level noise.


MODELS = (
    Model("at rest", 1, 0.0, 10, (0, 1, 1, 0.3, 0.05, 0.05, 0.01, 1, 0.5), damping=50, wander=0.003, jitter=0.02),
    Model(
        "constant velocity",
        1,
        1.5,
        4,
        (0.5, 0, 1, 1, 0.02, 0.02, 0.01, 0.3, 0.05),
        jitter=0.1,
        upright=0.3,
        acceleration=1.0,
    ),
    Model("damped", 0.3, 1.5, 2, (1, 1, 0, 0.3, 0.1, 0.02, 0.01, 0.5, 0.05), damping=2, jitter=0.8, upright=0.6),
    Model(
        "turning",
        0.3,
        3,
        3,
        (0.1, 1, 0.5, 0, 0.02, 0.02, 0.01, 0.5, 0.05),
        jitter=0.05,
        accelerates=True,
        persistence=1.5,
        upright=0.6,
    ),
    Model("falling", 0.5, 3, 1.5, (0.05, 0.05, 0.2, 0.02, 0, 0.1, 0.02, 1, 0.2), jitter=0.1, drag=0.0, restitution=0.5),
    Model(
        "falling",
        0.3,
        12,
        2,
        (0.05, 0.05, 0.1, 0.02, 0.2, 0, 0.02, 1, 0.5),
        jitter=0.1,
        accelerates=True,
        acceleration=2,
        persistence=1.5,
        drag=0.014,
        restitution=0.65,
        carry=0.8,
    ),
    Model(
        "falling",
        0.2,
        5,
        2,
        (0.05, 0.05, 0.1, 0.02, 0.05, 0.05, 0, 0.5, 1),
        jitter=0.1,
        accelerates=True,
        acceleration=2,
        persistence=1,
        drag=0.12,
        restitution=0.87,
        carry=0.8,
    ),
    Model("struck", 0.01, 3, 0.03, (0.2, 0.3, 0.5, 0.2, 1, 0.3, 0.2, 0, 0.05), damping=1, impulse=2),
    Model("struck", 0.02, 25, 0.01, (0.05, 0.3, 0.1, 0.1, 0.3, 1, 0.3, 0.1, 0), damping=1, impulse=12, acceleration=3),
)
TURNING = 3
AIRBORNE = slice(4, 7)


def column(name: str) -> Floats:
    """(m, ...) One field of every model."""
    return np.array([getattr(model, name) for model in MODELS], dtype=float)
