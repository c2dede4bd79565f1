from libc.math cimport log1p

from ...basics.rotations cimport *
from ...basics.scalars cimport *
from ...basics.vectors cimport *
from .skeleton cimport Body, Pose, arm_joints, turn_joint

cdef double _LONGEST, _HINGE_SHARE, _SHARPEST_BEND

cdef class Limbs:
    cdef readonly object upper, hinge, span

cdef void solve_limb(Limbs limbs, Pose pose, Index row, Index side, Vec target, Vec pole, double soft_from)
cdef double joint_ahead(double first, double second, double distance)
cdef void bend_limb(Pose pose, Index row, Index upper, Vec own_hinge, Vec target)
cdef double soft_max(double first, double second, double rounding)
cdef Vec palm_centre(Body body, Pose pose, Index row, Index side)
