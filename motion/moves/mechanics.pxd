from ...basics.vectors cimport *
from ..body.controls cimport limb_value, to_world
from ..body.skeleton cimport Pose

cdef Index _LEGS, _FIRST_ARM, _THROW
