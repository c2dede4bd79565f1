from ...basics.rotations cimport turned_by
from ...basics.vectors cimport *

cdef Index _LEGS, _FIRST_ARM, _THROW
