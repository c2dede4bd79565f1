from ...basics.scalars cimport decay
from ...basics.vectors cimport *

cdef double THOUGHT, _GROUND_RISE, _VELOCITY_HALF_LIFE_SECONDS, _FASTEST
