from ...basics.rotations cimport *
from ...basics.vectors cimport *

cdef class Root:
    cdef public object origin, heading, slope

cdef double value_of(object controls, Index row, object control)
cdef Vec vector_of(object controls, Index row, object control)
cdef double limb_value(object controls, Index row, object control, Index side)
cdef Vec limb_vector(object controls, Index row, object control, Index side)
cdef void add(double amount, object controls, Index row, Index column)
cdef void add_three(Vec amount, object controls, Index row, Index first)
cdef Vec to_local(Root root, Index row, Vec point)
cdef Vec to_world(Root root, Index row, Vec point)
cdef double floor_under(Root root, Index row, Vec point, double scale)
