from .scalars cimport clamp
from .vectors cimport *

cdef Vec closest_on_segment(Vec point, Vec start, Vec end)
cdef Vec closest_on_triangle(Vec point, object corners, Index triangle)
cdef Flag is_over(Vec point, Vec first, Vec second, Vec third)
cdef Vec area_vector(Vec first, Vec second, Vec third)
