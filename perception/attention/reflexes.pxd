from ...basics.closest cimport closest_on_segment
from ...basics.vectors cimport *
from ..memory.beliefs cimport TOUCH, VISION, Beliefs, is_in_sight, radius_of
from ..senses.percepts cimport Percepts
from ..senses.self_knowledge cimport SelfKnowledge

cdef double inf, LOUD_DECIBELS, _FULL_STARTLE_DECIBELS, _VOICE_ALLOWANCE_DECIBELS, _DECIBELS_PER_JUMPINESS
cdef double _SUDDEN_RISE_DECIBELS, _FADE_DECIBELS_PER_SECOND, _MILDEST_STARTLE, _TOUCH_STARTLE, _EXPECTED_SECONDS
cdef double _SETTLING_SECONDS, _THREAT_CLOSING_SPEED, _THREAT_MISS_METRES, _THREAT_STEP_SECONDS, _FORECAST_RANGE_FACTOR
cdef double _COWERING_SECONDS, _RECOVERY_SECONDS
cdef Index _THREAT_STEPS

cdef class Reflexes:
    cdef public object alarm
    cdef object _jumpiness, _size, _is_character, _loudest, _loudest_at, _cause

    cdef double _startle(self, double now, Percepts percepts, Index row, Beliefs beliefs)
    cdef double _startle_by_sound(self, double now, Index agent, double loudness)
    cdef Flag _is_coming(self, double now, Beliefs beliefs, SelfKnowledge own, Index agent, Index stimulus)
    cdef void _heed(self, double now, Beliefs beliefs, SelfKnowledge own, Index agent, Index stimulus, object path)
