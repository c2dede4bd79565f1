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
    Model(
        "at rest",
        successors=(0, 7.7, 14, 4.2, 1.3, 4.3, 0.26, 26, 43),
        prior=1,
        speed=0,
        dwell=10,
        damping=50,
        wander=0.003,
        jitter=0.02,
        trust=1.8,
    ),
    Model(
        "constant velocity",
        successors=(45, 0, 15, 27, 0.54, 1.8, 0.27, 8.1, 2.5),
        prior=0.55,
        speed=1.5,
        dwell=7.3,
        jitter=0.18,
        acceleration=1,
        trust=0.55,
        upright=0.16,
    ),
    Model(
        "damped",
        successors=(73, 6.6, 0, 3.6, 2.2, 1.5, 0.22, 11, 2),
        prior=0.16,
        speed=1.5,
        dwell=2,
        damping=2,
        jitter=2.7,
        trust=0.55,
        upright=0.6,
    ),
    Model(
        "turning",
        successors=(11, 32, 16, 0, 1.2, 3.9, 0.59, 30, 5.4),
        prior=0.16,
        speed=3,
        dwell=3,
        jitter=0.05,
        accelerates=True,
        persistence=1.5,
        trust=0.17,
        upright=0.33,
    ),
    Model("falling", successors=(4.7, 0.77, 5.6, 0.56, 0, 17, 1, 51, 19), prior=0.91, speed=3, dwell=5, jitter=0.03),
    Model(
        "falling",
        successors=(4, 0.65, 2.4, 0.48, 8.7, 0, 0.87, 43, 40),
        prior=0.3,
        speed=12,
        dwell=3.6,
        jitter=0.18,
        accelerates=True,
        acceleration=1.1,
        persistence=0.82,
        drag=0.014,
        restitution=0.65,
        carry=0.8,
    ),
    Model(
        "falling",
        successors=(3.4, 0.56, 2, 0.41, 1.8, 6.1, 0, 18, 67),
        prior=1.2,
        speed=5,
        dwell=3.6,
        jitter=0.1,
        accelerates=True,
        persistence=1.8,
        trust=1.8,
        drag=0.12,
        restitution=0.87,
        carry=0.8,
    ),
    Model(
        "struck",
        successors=(8.7, 2.2, 12, 2.6, 44, 24, 4.8, 0, 2.2),
        prior=0.01,
        speed=3,
        dwell=0.03,
        damping=1,
        impulse=1.1,
    ),
    Model(
        "struck",
        successors=(1.3, 1.2, 0.75, 0.75, 4.1, 83, 7.5, 1.4, 0),
        prior=0.011,
        speed=25,
        dwell=0.01,
        damping=1.8,
        impulse=6.6,
        acceleration=3,
    ),
)
TURNING = 3
AIRBORNE = slice(4, 7)


def column(name: str) -> Floats:
    """(m, ...) One field of every model."""
    return np.array([getattr(model, name) for model in MODELS], dtype=float)
