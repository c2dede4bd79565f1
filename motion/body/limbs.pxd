from libc.math cimport log1p

from ...basics.rotations cimport *
from ...basics.scalars cimport *
from ...basics.vectors cimport *
from .skeleton cimport arm_joints, turn_joint

cdef double _LONGEST, _HINGE_SHARE, _SHARPEST_BEND

cdef void solve_limb(object limbs, object pose, Index row, Index side, Vec target, Vec pole, double soft_from)
cdef double joint_ahead(double first, double second, double distance)
cdef void bend_limb(object pose, Index row, Index upper, Vec own_hinge, Vec target)
cdef double soft_max(double first, double second, double rounding)
cdef Vec palm_centre(object body, object pose, Index row, Index side)
