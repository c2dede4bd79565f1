from ...basics.noise cimport Key, address, uniform_at
from ...basics.scalars cimport clamp, radians, smoothstep
from ...basics.vectors cimport *
from .eyes cimport Eyes

cdef double TICK, CLOSURE_PER_RADIAN, _CLOSING_SECONDS, _SHUT_SECONDS, _OPENING_SECONDS, _SHORTEST_GAP_SECONDS
cdef double _REFLEX_HEAD_START, _BRACING_SECONDS, _LARGE_SHIFT, _CHANCE_WITH_SHIFT, _LEAST_RIDING, _MOST_RIDING
cdef double _LOWER_LID_SHARE, _LOWER_LID_RISE, _WIDENING_WITH_BROWS, _WIDENING_WITH_FRIGHT, _WIDEST_CLOSURE
cdef double _INTENT_ATTENTION, _DROWSY_ALERTNESS, _MOST_DROOP
cdef Index _LIDS, _RIDING, _LOWER_LIDS, _BROWS, _FRIGHT
cdef Key _BLINK

cdef class Lids:
    cdef object _blinks, _mean_wait, _keys, _droop, _began, _due

    cdef void _blink_if_due(self, Index row, Index tick, Eyes eyes)
