from ...basics.rotations cimport heading_of, turn_matrix
from ...basics.scalars cimport degrees, wrapped
from ...basics.vectors cimport *

cdef double inf, pi, STANDING_HEIGHT, _FASTEST_SPEED, _FASTEST_TURN_RADIANS_PER_TIME, _STEEPEST_GRADE, _STILL_SPEED
cdef double _TIPTOE_HEIGHT, _UPRIGHT_COSINE, _RESIZED_SHARE
