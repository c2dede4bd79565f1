from ...basics.scalars cimport clamp, ramp, sign, smoothstep
from ...basics.table cimport Table
from ...basics.vectors cimport *

cdef double _REGULATION_WIDTH_METRES, _LEAST_OFF_LINE_METRES, _MOST_OFF_CENTRE_METRES, _CROSSING_SLOPE
cdef double _CROSSING_FROM_METRES, _CROSSING_AT_METRES, _NEAREST_WALL_METRES, _FURTHEST_WALL_METRES
cdef double _PENALTY_OUT_METRES, _FREE_KICK_OUT_METRES, _FREE_KICK_ASIDE_METRES
cdef double _DECIDING_WALL_OFFSET_METRES, _DECIDING_BALL_OFFSET_METRES
cdef Table _OUT_METRES, _RUSHED_OUT_METRES
cdef Vec _CROSS_POSITION

cdef Vec best_place(Vec ball, double width, object restart, Flag is_dribbled, object players, Index row)
