from ...basics.rotations cimport angle_between
from ...basics.scalars cimport clamp, lerp, square
from ...basics.vectors cimport *
from ..memory.beliefs cimport HEARING, TOUCH, Beliefs, is_in_sight, radius_of
from ..senses.self_knowledge cimport SelfKnowledge
from ..senses.vision_space cimport angular_radius, clear_zone

cdef double THOUGHT, _SURPRISING, _SURPRISE_ATTENTION, _SURPRISE_SETBACK, _RISE_SECONDS, _TIE_BREAK, _NEAREST
cdef double _NEW_SOUND_INTEREST, _NEW_TOUCH_INTEREST, _ALARM_FADE_SECONDS, _APPROACH_INTEREST, _MOTION_FADE_SECONDS
cdef double _SWITCH_RATIO_IN_DWELL, _SWITCH_RATIO_AFTER_DWELL, _LEAST_SWITCH_RATIO, _SWITCH_RATIO_FADE_SECONDS

cdef class Attention:
    cdef public object factor, identified, focus
    cdef object _settings, _progress, _startle, _motion, _since

    cdef void _lose_interest(self, Index agent, Index stimulus)
    cdef double _studied(self, double now, Beliefs beliefs, SelfKnowledge own, Index agent, Vec offset, double factor)
    cdef void _identify(self, double now, Beliefs beliefs, Index agent, Index stimulus, double gain)
    cdef void _raise_factor(self, Index agent, Index stimulus, double priority, double alertness)
    cdef double _interest(self, double now, Beliefs beliefs, Index agent, Index stimulus, Vec offset)
    cdef double _switch_ratio(self, double now, Index agent)
