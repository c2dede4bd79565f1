from ...basics.scalars cimport lerp, pulse
from ...basics.vectors cimport *
from ..body.controls cimport add_three

cdef double _ARM_DELAY_SECONDS, _LEG_DELAY_SECONDS, _RISE_SECONDS, _FALL_SECONDS
cdef double _STARTLED_ARMS_SHARE, _STARTLED_SINK, _STARTLED_HUNCH_DEGREES
cdef Vec _DUCK_SHIFT, _DUCK_TURN, _DUCK_BEND
cdef Index _PELVIS, _TURN, _BEND, _LEGS, _SPINE, _FIRST_ARM
