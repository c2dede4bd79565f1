"""What all senses share: where they are, how they are tuned just now, and how they meet the world."""

from dataclasses import dataclass

import cython
import numpy as np

from ...basics.arrays import Bools, Floats
from .filters import Candidates
from .percepts import Sense
from .truth import Truth

if not cython.compiled:
    from ...basics.rotations import elevation_of, heading_of
    from ...basics.vectors import Index, Vec, mat_at, put, vec_at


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


def in_frame_of(sensor: Sensor, agent: Index, point: Vec) -> Vec:
    return mat_at(sensor.rotation, agent).unrotate(point - vec_at(sensor.position, agent))


def gather(sense: Sense, sensor: Sensor, signal: Bools, truth: Truth, tuning: Tuning) -> Candidates:
    """The stimuli that give a `signal` (A, S)."""
    position, shape = truth.position, signal.shape
    distance, azimuth, elevation = np.empty(shape), np.empty(shape), np.empty(shape)
    stimuli: Index = shape[1]
    for agent in range(len(signal)):
        for stimulus in range(stimuli):
            local = in_frame_of(sensor, agent, vec_at(position, agent, stimulus))
            put(local.length(), distance, agent, stimulus)
            put(heading_of(local), azimuth, agent, stimulus)
            put(elevation_of(local), elevation, agent, stimulus)
    return Candidates(
        sense, signal, distance, azimuth, elevation, truth.radius, tuning.group, tuning.priority, truth.loudness
    )
