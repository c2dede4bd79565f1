from ...basics.vectors cimport *
from .controls cimport limb_value
from .skeleton cimport Body, Pose

cdef Index _DIGITS, _ANGLES
cdef object GRIP, _SHAPE_CONTROLS, _SHAPES
