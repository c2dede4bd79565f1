from libc.math cimport ceil, expm1, log1p

from ...basics.scalars cimport clamp, hypot, radians
from ...basics.vectors cimport *

cdef double pi, _FOVEA

cpdef double by_attention(double attention, double at_one, double at_ten)
cpdef double clear_zone(double attention)
cpdef double required_overlap(double attention)
cpdef double angular_radius(double radius, double distance)
cpdef double overlap(double zone, double circle, double separation)
cpdef double ring_step(double attention, double blur)
cpdef double sectors(double attention, double blur)
cpdef double band_step(double attention, double blur)
cdef double ring_width(double eccentricity, double attention, double blur)
cpdef (double, double, double) locate(double eccentricity, double bearing, double distance, double attention, double blur)
cpdef (double, double, double) point(double ring, double sector, double band, double attention, double blur)
cdef (double, double) to_polar(Vec local)
cdef Vec from_polar(double eccentricity, double bearing)
