from ...basics.scalars cimport *
from ...basics.vectors cimport *
from .limbs cimport joint_ahead, solve_limb

cdef double _FASTEST_RADIANS_PER_SECOND

cdef Vec turn_toward(Vec way, Vec wanted, double most)
cdef void swivel(object pair, object pose, Index row, Index side, Vec target, Vec pole, double lowest, double soft_from)
