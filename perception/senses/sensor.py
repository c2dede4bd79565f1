"""What all senses share: where they are, how they are tuned just now, and how they meet the world."""

from dataclasses import dataclass

import cython
import numpy as np

from ...basics.arrays import Bools, Floats
from .filters import Candidates
from .percepts import Sense
from .truth import Truth

if not cython.compiled:
    from ...basics.matrices import transposed
    from ...basics.noise import Key, normal_at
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


def half_size_of(truth: Truth, agent: Index, stimulus: Index) -> Vec:
    """Along the world's axes."""
    spans = transposed(mat_at(truth.axes, agent, stimulus))
    return Vec(spans.right.length(), spans.forward.length(), spans.up.length())


def radii_of(axes: Floats) -> Floats:
    """(n, S) Half of the longest side of each box (n, S, 3, 3)."""
    stimuli: Index = axes.shape[1]
    radii = np.empty((len(axes), stimuli))
    for row in range(len(axes)):
        for stimulus in range(stimuli):
            box = mat_at(axes, row, stimulus)
            put(max(box.right.length(), box.forward.length(), box.up.length()), radii, row, stimulus)
    return radii


def noise_at(draw: Key, count: Index) -> Vec:
    """The first three of `count` standard normal values."""
    return Vec(normal_at(draw, 0, count), normal_at(draw, 1, count), normal_at(draw, 2, count))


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
