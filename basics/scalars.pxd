from .vectors cimport *

cdef double pi, _CONSTANTS_PER_HALF_LIFE

cdef double clamp(double value, double low, double high) noexcept
cdef double ramp(double value, double start, double end)
cdef double lerp(double start, double end, double share) noexcept
cdef double smoothstep(double value) noexcept
cdef double minimum_jerk(double phase) noexcept
cdef double pulse(double age, double rise, double fall)
cdef double sign(double value) noexcept
cdef double square(double value) noexcept
cdef double hypot(double x, double y) noexcept
cdef double radians(double angle) noexcept
cdef double degrees(double angle)
cdef double wrapped(double angle)
cdef double decay(double step, double half_life)
cdef double lag(double value, double goal, double step, double half_life)
cdef double stiffness_of(double half_life)
cdef (Vec, Vec) spring(Vec value, Vec rate, Vec goal, double step, double half_life)
