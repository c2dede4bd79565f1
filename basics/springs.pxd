from .scalars cimport stiffness_of
from .vectors cimport *

cdef (Vec, Vec) limited_spring(
    Vec value, Vec rate, Vec goal, double step, double half_life, double most_speed, double most_acceleration
)
