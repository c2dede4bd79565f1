from ...basics.vectors cimport *
from .controls cimport limb_value

cdef Index _DIGITS, _ANGLES
cdef object GRIP, _SHAPE_CONTROLS, _SHAPES
