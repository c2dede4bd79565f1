"""What the predictors share: the names of their methods, and the noise that no measurement is without."""

METHODS = (
    "at rest",
    "damped",
    "constant velocity",
    "turning",
    "falling",
    "bouncing",
    "struck",
    "repeating",
    "last vector",
    "mean vector",
    "Kalman filter",
)

LEAST_NOISE = 5e-4  # m. Added to every measurement, so that an exact one leaves a filter well conditioned.
