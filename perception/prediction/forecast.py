"""What every predictor takes and gives. Units are metres and seconds, z up; n counts tracks and H times."""

from dataclasses import dataclass
from typing import Protocol

from ...basics.arrays import Floats, Ints


@dataclass(frozen=True)
class Forecast:
    time: Floats  # (n, H) Ascending.
    position: Floats  # (n, H, 3)
    velocity: Floats  # (n, H, 3)
    covariance: Floats  # (n, H, 3, 3) Of the position.


class Predictor(Protocol):
    """A fixed number of independent tracks. Each call names the distinct tracks (n,) that it concerns."""

    def observe(self, tracks: Ints, time: Floats, position: Floats, covariance: Floats, floor: Floats) -> Floats:
        """Take one measurement per track, later than its last, and return how surprising it was (n,).

        `covariance` (n, 3, 3) is the measurement's. `floor` (n,) is the height at which the object's centre would
        bounce, or NaN. Surprise is the squared Mahalanobis distance from what was expected: about 3 when all is well,
        and 0 for a track's first measurement.
        """

    def forecast(self, tracks: Ints, time: Floats) -> Forecast:
        """Observed tracks at the times (n, H), none before a track's last measurement. Changes nothing."""

    def forget(self, tracks: Ints) -> None:
        """Start these tracks afresh."""

    def method(self, tracks: Ints) -> Ints:
        """(n,) What each track relies on most at present, as an index into `catalogue.METHODS`."""
