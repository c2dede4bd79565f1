"""The predictors on offer, by name."""

from collections.abc import Callable

from ...basics.errors import AvaError
from .adaptive import AdaptivePredictor
from .forecast import Predictor
from .kalman import KalmanPredictor
from .methods import METHODS
from .paper import PaperPredictor

__all__ = ["METHODS", "PREDICTORS", "make_predictor"]

PREDICTORS = {
    "adaptive": "Weighs several motion models by how well each has been forecasting; nothing to tune",
    "paper": "The motion's tendency chooses the last vector, the mean vector or a Kalman filter (Equation 3)",
    "kalman": "A constant-velocity Kalman filter alone (Equation 2)",
}
_MAKERS: dict[str, Callable[[int], Predictor]] = {
    "adaptive": AdaptivePredictor,
    "paper": PaperPredictor,
    "kalman": KalmanPredictor,
}


def make_predictor(name: str, tracks: int) -> Predictor:
    """A predictor for `tracks` independent tracks, none of them observed yet."""
    if name not in PREDICTORS:
        raise AvaError(f"There is no predictor named '{name}'. Choose one of: {', '.join(PREDICTORS)}.")
    return _MAKERS[name](tracks)
