"""Unified perception: one measurement per object from senses whose delays and errors differ."""

from dataclasses import dataclass

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ..senses.percepts import Percepts

if not cython.compiled:
    from ...basics.matrices import inverted, plus, widened
    from ...basics.scalars import square
    from ...basics.vectors import (
        Index,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_mat,
        put_vec,
        vec_at,
    )

# How wrong the believed velocity may be, in m/s, while it carries a percept to another time.
_VELOCITY_DOUBT = 1.0


@dataclass(frozen=True)
class Measurements:
    agent: Ints  # (n,)
    stimulus: Ints  # (n,)
    position: Floats  # (n, 3)
    covariance: Floats  # (n, 3, 3)


def synchronise(percepts: Percepts, time: Floats, velocity: Floats) -> Measurements:
    """Each percept carried to its agent's `time` (A,) by the believed `velocity` (A, S, 3), and trusted less for it."""
    position, covariance = np.empty_like(percepts.position), np.empty_like(percepts.covariance)
    for row in range(len(position)):
        agent, stimulus = int_at(percepts.agent, row), int_at(percepts.stimulus, row)
        lag = float_at(time, agent) - float_at(percepts.time, row)
        put_vec(vec_at(percepts.position, row) + vec_at(velocity, agent, stimulus) * lag, position, row)
        put_mat(widened(mat_at(percepts.covariance, row), square(_VELOCITY_DOUBT * lag)), covariance, row)
    return Measurements(percepts.agent, percepts.stimulus, position, covariance)


def fuse(measured: Measurements, kept: Bools, shape: tuple[int, ...]) -> Measurements:
    """One row per pair, from the rows `kept`, each weighted by its information: x = (sum R^-1)^-1 sum R^-1 z."""
    agents, stimuli = np.empty_like(measured.agent), np.empty_like(measured.stimulus)
    positions, covariances = np.empty_like(measured.position), np.empty_like(measured.covariance)
    slots = np.full(shape, -1)
    count: Index = 0
    for row in range(len(kept)):
        if not bool_at(kept, row):
            continue
        agent, stimulus = int_at(measured.agent, row), int_at(measured.stimulus, row)
        position, covariance = vec_at(measured.position, row), mat_at(measured.covariance, row)
        slot = int_at(slots, agent, stimulus)
        if slot < 0:
            slot, count = count, count + 1
            put(slot, slots, agent, stimulus)
            put(agent, agents, slot)
            put(stimulus, stimuli, slot)
        else:
            information, so_far = inverted(covariance), vec_at(positions, slot)
            covariance = inverted(plus(inverted(mat_at(covariances, slot)), information))
            position = so_far + covariance * (information * (position - so_far))
        put_vec(position, positions, slot)
        put_mat(covariance, covariances, slot)
    return Measurements(agents[:count], stimuli[:count], positions[:count], covariances[:count])
