from ...basics.closest cimport area_vector, closest_on_triangle, is_over
from ...basics.scalars cimport sign
from ...basics.vectors cimport *
from .contact cimport first_contact
from .obstacles cimport Path
from .state cimport PropState

cdef double inf, CLEARANCE, SUPPORTING, TICK, _DEEPEST, _DEEPEST_PRESS, _GRAZING, _LEVEL, _PAINT
cdef Index _PUSHES

cdef class Triangles:
    cdef object _corners, _first
    cdef readonly object away, mover, velocity

    cdef void sweep(self, Path path)
    cdef Vec way_out(self, Index ball, Vec centre, double radius, Flag is_held)
    cdef void _sweep_one(self, Path path, Index pair, double least_speed)
    cdef Vec _away(self, Index pair, Vec point)
