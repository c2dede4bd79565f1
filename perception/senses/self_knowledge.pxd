from ...basics.scalars cimport decay
from ...basics.vectors cimport *
from .sensor cimport Sensor

cdef double THOUGHT, _GROUND_RISE, _VELOCITY_HALF_LIFE_SECONDS, _FASTEST

cdef class SelfKnowledge:
    cdef readonly Sensor eye
    cdef readonly object ground, velocity, facing, liveliness, alertness, speaking, task, intercepting
