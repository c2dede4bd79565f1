"""Unified perception: one measurement per object from senses whose delays and errors differ."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import IDENTITY, rotate
from ..senses.percepts import Percepts

# How wrong the believed velocity may be, in m/s, while it carries a percept to another time.
_VELOCITY_DOUBT = 1.0


@dataclass(frozen=True)
class Measurements:
    agent: Ints  # (n,)
    stimulus: Ints  # (n,)
    position: Floats  # (n, 3)
    covariance: Floats  # (n, 3, 3)


def synchronise(percepts: Percepts, time: Floats, velocity: Floats) -> Measurements:
    """Each percept carried to `time` (n,) along the believed `velocity` (n, 3), and trusted less for it."""
    lag = time - percepts.time
    doubt = (_VELOCITY_DOUBT * lag)[:, None, None] ** 2 * IDENTITY
    position = percepts.position + velocity * lag[:, None]
    return Measurements(percepts.agent, percepts.stimulus, position, percepts.covariance + doubt)


def fuse(measured: Measurements, stimuli: int) -> Measurements:
    """One row per pair, each sense weighted by its information: x = (sum R^-1)^-1 sum R^-1 z."""
    pairs, first, slot = np.unique(measured.agent * stimuli + measured.stimulus, return_index=True, return_inverse=True)
    if len(pairs) == len(slot):
        return measured
    information = np.linalg.inv(measured.covariance)
    total, weighted = np.zeros((len(pairs), 3, 3)), np.zeros((len(pairs), 3))
    np.add.at(total, slot, information)
    np.add.at(weighted, slot, rotate(information, measured.position))
    # Pairs with one percept stay bit for bit as they came, so that no agent's result depends on another's.
    position, covariance = measured.position[first], measured.covariance[first]
    shared = np.bincount(slot) > 1
    covariance[shared] = np.linalg.inv(total[shared])
    position[shared] = rotate(covariance[shared], weighted[shared])
    return Measurements(measured.agent[first], measured.stimulus[first], position, covariance)
