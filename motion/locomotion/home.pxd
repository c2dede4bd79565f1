from ...basics.rotations cimport heading_of, turn_matrix
from ...basics.scalars cimport degrees, wrapped
from ...basics.vectors cimport *
from ..body.skeleton cimport Body, Pose

cdef double inf, pi, STANDING_HEIGHT, _FASTEST_SPEED, _FASTEST_TURN_RADIANS_PER_TIME, _STEEPEST_GRADE, _STILL_SPEED
cdef double _TIPTOE_HEIGHT, _UPRIGHT_COSINE, _RESIZED_SHARE

cdef class Home:
    cdef public object is_free, at_rest, follows, restarts, floor, place, heading, stands, first_level, velocity, moving
    cdef Body _body
    cdef object _scale, _step, _thigh, _carrier, _uncarried, _next
    cdef Pose _own

    cdef Flag _is_cut(self, Index row, Vec velocity, double turn_rate)
    cdef double _level_under(self, Index row, object ankles, object feet)
