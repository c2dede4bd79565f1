from ...basics.matrices cimport inverted, trace, widened
from ...basics.scalars cimport lerp, square
from ...basics.vectors cimport *
from .cognitive_map cimport insert, surface_under

cdef double nan, THOUGHT, _CONTRADICTION, _NEW_EVENT_SECONDS, _STARTS_MOVING_SPEED, _STOPS_MOVING_SPEED
cdef double _NOISE_SPREADS_PER_SECOND, _NEW_OBJECT_NOISE_SPREADS, _SIZE_CORRECTION_SHARE, _RESIZED_SHARE
cdef double _VAGUEST_SPREAD, _CLEARLY_BELOW
cdef Index VISION, HEARING, TOUCH

cdef Flag is_in_sight(object sensed_at, double now, Index agent, Index stimulus)
cdef double radius_of(object half_sizes, Index agent, Index stimulus)
