from ...basics.scalars cimport lerp, ramp
from ...basics.vectors cimport *

cdef double GRAVITY, _LEVEL_COSINE, _LIFT_SPIN_RATIO, _MOST_LIFT, _SLOPE_RESISTANCE, _SLOPING_COSINE

cdef Vec acceleration(Vec velocity, Vec spin, double radius)
cpdef double rolling_resistance(double rise)
cdef (Vec, Vec) bounce(Vec velocity, Vec spin, double radius, Vec normal, double restitution, double friction)
