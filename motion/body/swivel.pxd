from ...basics.scalars cimport *
from ...basics.vectors cimport *
from .limbs cimport Limbs, joint_ahead, solve_limb
from .skeleton cimport Pose

cdef double _FASTEST_RADIANS_PER_SECOND

cdef class SwivellingLimbs:
    cdef public Limbs limbs
    cdef public object most, outward

cdef Vec turn_toward(Vec way, Vec wanted, double most)
cdef void swivel(SwivellingLimbs pair, Pose pose, Index row, Index side, Vec target, Vec pole, double lowest, double soft_from)
