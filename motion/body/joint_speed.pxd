from ...basics.rotations cimport *
from ...basics.scalars cimport *
from ...basics.vectors cimport *
from .controls cimport floor_under
from .skeleton cimport arm_joints, local_rotation, set_local_rotation, turn_joint

cdef double _FASTEST_RADIANS_PER_SECOND, _LEAST_LEVER_METRES
cdef object _LIMITED
