from ...basics.scalars cimport radians
from ...basics.vectors cimport *
from ..memory.beliefs cimport Beliefs
from ..senses.percepts cimport Percepts

cdef double nan, _STEADY_LOOK_COSINE, _SMOOTHING_SHARE, _STALE_LOOK_SECONDS, _FOLLOWING_SECONDS, _REFRACTORY_SECONDS
cdef double _AIMED_AT_COSINE, _READABLE_LOOK_METRES, _UNKNOWN_TARGET_METRES

cdef class GazeFollowing:
    cdef public object stimulus, point
    cdef object _size, _is_character, _characters, _column, _delay, _line, _since, _seen_at, _began

    cdef Index _cue(self, double now, double step, Index agent)
    cdef void _follow(self, double now, Index agent, Vec origin, Vec line, Beliefs beliefs, Index focus)
