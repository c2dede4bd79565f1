from ...basics.rotations cimport angle_between
from ...basics.scalars cimport clamp, lerp, square
from ...basics.vectors cimport *
from ..memory.beliefs cimport HEARING, TOUCH, is_in_sight, radius_of
from ..senses.vision_space cimport angular_radius, clear_zone

cdef double THOUGHT, _SURPRISING, _SURPRISE_ATTENTION, _SURPRISE_SETBACK, _RISE_SECONDS, _TIE_BREAK, _NEAREST
cdef double _NEW_SOUND_INTEREST, _NEW_TOUCH_INTEREST, _ALARM_FADE_SECONDS, _APPROACH_INTEREST, _MOTION_FADE_SECONDS
cdef double _SWITCH_RATIO_IN_DWELL, _SWITCH_RATIO_AFTER_DWELL, _LEAST_SWITCH_RATIO, _SWITCH_RATIO_FADE_SECONDS
