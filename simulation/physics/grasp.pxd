from ...basics.scalars cimport lerp
from ...basics.vectors cimport *
from ...motion.body.skeleton cimport Body, Pose
from .contact cimport size_of
from .state cimport PropState

cdef double TICK, _ARRIVED_SPEED, _CENTRED_CATCH_SPEED, _CLOSING_GAP_METRES, _HANDFUL_RADIUS_METRES
cdef double _OFF_CENTRE_CATCH_SPEED, _ONE_HANDED_CATCH_SPEED, _PALM_DEPTH_METRES, _PICK_UP_GAP_METRES
cdef double _SLIPPING_GAP_METRES, _WIDEST_MISS_METRES
cdef Index _HAND_L, _HAND_R

cdef Index hands_of(object marks, Index row)
cdef Flag has(Index hands, Index side)

cdef class Palms:
    cdef double _size
    cdef Vec _left, _right, _left_normal, _right_normal
    cdef Mat _left_turn, _right_turn

    cdef Vec centre(self, Index side)
    cdef Mat rotation(self, Index side)
    cdef Vec seat(self, Index hands, double radius)
    cdef Index keeping_ball(self, Index hands, double radius)
    cdef Index keeping_box(self, Index hands, PropState props, Index row)
    cdef Index arrived(self, Palms before, PropState props, Index row, Vec start, Vec end)
    cdef Index catching(self, Index grasping, Vec centre, Vec velocity, double radius)
    cdef Index _near_ball(self, Vec centre, double radius, double gap)
    cdef (double, double) _gaps(self, Index side, PropState props, Index row, Vec centre)
