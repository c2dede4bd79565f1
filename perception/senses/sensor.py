"""What all senses share: where they are, how they are tuned just now, and how they meet the world."""

from dataclasses import dataclass

from ...basics.arrays import Bools, Floats
from ...basics.geometry import to_spherical
from .filters import Candidates
from .percepts import Sense
from .truth import Truth


@dataclass(frozen=True)
class Sensor:
    position: Floats  # (A, 3)
    rotation: Floats  # (A, 3, 3)


@dataclass(frozen=True)
class Tuning:
    """How the mind sets its senses."""

    attention: Floats  # (A,) A_f
    range_share: Floats  # (A,) Multiplies each sense's range: D_f / 10, and more for a giant.
    focal_distance: Floats  # (A,) D_i
    priority: Floats  # (A, S) P_f
    group: Floats  # (S,) Names.


def gather(sense: Sense, sensor: Sensor, signal: Bools, truth: Truth, tuning: Tuning) -> tuple[Candidates, Floats]:
    """The stimuli that give a `signal` (A, S), and where all stimuli are in the sensor's frame (A, S, 3)."""
    local = (truth.position - sensor.position[:, None]) @ sensor.rotation
    azimuth, elevation, distance = to_spherical(local)
    candidates = Candidates(
        sense, signal, distance, azimuth, elevation, truth.radius, tuning.group, tuning.priority, truth.loudness
    )
    return candidates, local
