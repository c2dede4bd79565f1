from ...basics.matrices cimport inverted, trace, widened
from ...basics.scalars cimport lerp, square
from ...basics.vectors cimport *
from ..senses.percepts cimport Percepts
from .cognitive_map cimport CognitiveMap, insert, surface_under
from .fusion cimport Measurements

cdef double nan, THOUGHT, _CONTRADICTION, _NEW_EVENT_SECONDS, _STARTS_MOVING_SPEED, _STOPS_MOVING_SPEED
cdef double _NOISE_SPREADS_PER_SECOND, _NEW_OBJECT_NOISE_SPREADS, _SIZE_CORRECTION_SHARE, _RESIZED_SHARE
cdef double _VAGUEST_SPREAD, _CLEARLY_BELOW
cdef Index VISION, HEARING, TOUCH

cdef Flag is_in_sight(object sensed_at, double now, Index agent, Index stimulus)
cdef double radius_of(object half_sizes, Index agent, Index stimulus)

cdef class Beliefs:
    cdef public object is_character, trackers, known, moving, position, velocity, perceived, half_size, spread, floor
    cdef public object surprise, age, known_since, sensed_at, began_at, heard_from, held
    cdef public CognitiveMap map
    cdef object _span, _delay, _stride, _lag, _pace, _doubted

    cdef void _take_in(self, double now, Percepts percepts, object ground)
    cdef object _settle_contradictions(self, double now, Measurements measured, object sense)
    cdef Flag _contradicts(self, Index agent, Index stimulus, Measurements measured, Index row)
    cdef void _note(self, double now, Percepts percepts)
    cdef void _forget(self, object pairs)
    cdef object _grow_older(self, double now)
    cdef void _believe(self, double now, Index agent, Index stimulus, Vec position, Vec velocity, Mat covariance)
