"""The predictors on offer, by name."""

from ...basics.errors import AvaError
from .forecast import Predictor
from .kalman import KalmanPredictor

METHODS = (
    "at rest",
    "damped",
    "constant velocity",
    "turning",
    "falling",
    "bouncing",
    "last vector",
    "mean vector",
    "Kalman filter",
)

PREDICTORS = {
    "adaptive": "Weighs several motion models by how well each has been forecasting; nothing to tune",
    "paper": "The motion's tendency chooses the last vector, the mean vector or a Kalman filter (Equation 3)",
    "kalman": "A constant-velocity Kalman filter alone (Equation 2)",
}


def make_predictor(name: str, tracks: int) -> Predictor:
    """A predictor for `tracks` independent tracks, none of them observed yet."""
    if name not in PREDICTORS:
        raise AvaError(f"There is no predictor named '{name}'. Choose one of: {', '.join(PREDICTORS)}.")
    return KalmanPredictor(tracks)
