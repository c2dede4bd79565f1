from ...basics.rotations cimport direction_of
from ...basics.scalars cimport clamp, decay, lerp, smoothstep
from ...basics.vectors cimport *
from ..body.skeleton cimport side_sign
from ..poses cimport gait
from .footing cimport ANOTHER_TREAD, EDGE_MARGIN
from .pace cimport Pace
from .trajectory cimport Trajectory

cdef Index _CHECKED_ALONG_SOLE
cdef double pi, TRAVEL_FROM, TRAVEL_TO, NARROWEST, BESIDE, _WIDEST_DETOUR, _LEAST_BOW, _SWING_ROOM, _HIGHEST_HUMP
cdef double _LONGEST_STRIDE_SHARE, _STEERED_BY, _NEARLY_DOWN, _STAIR_RISING, _STAIR_TRAVEL_DELAY
cdef double _STEERING_HALF_LIFE_SHARE, _STAIR_HEIGHT, _STAIR_EXTRA_LIFT_SHARE, _FULL_PIVOT
cdef double _BRISK_TURN_RADIANS_PER_TIME, _RUNNING_FLATNESS_SHARE, _RUNNING_HEEL_DELAY_SHARE, _BEHIND_PER_DEPTH
cdef double _FLATTENING_TIME, _FASTEST_ROLL_DEGREES_PER_TIME, _USUAL_FOOT_SHARE, _FALL_PER_TIME_SQUARED
cdef double _LEAVING_SLOPE, _LANDING_SLOPE

cdef class Feet:
    cdef public object sole, place, to, slope, to_slope, yaw, to_yaw, lift, pitch, swing
    cdef object _build, _step, _suppleness, _from, _aim, _from_slope, _from_yaw, _push, _landing, _stride, _climb
    cdef object _hump, _pivot, _side_lift, _dodge, _swing_time, _down_for
    cdef Trajectory _trajectory
    cdef Pace _pace

    cdef Flag is_planted(self, Index row, Index foot)
    cdef Flag is_on_stairs(self, Index row, Index foot)
    cdef (Vec, double) next_print(self, Index row, Index foot)
    cdef Vec middle(self, Index row)
    cdef double to_land(self, Index row, Index foot)
    cdef double swing_length(self, Index row, Index foot)
    cdef double from_prints(self, Index row, Index foot, Vec aside, double turn)
    cdef double slack(self, Index row, Index foot)
    cdef void plant(self, Index row, Index foot)
    cdef void lift_off(self, Index row, Index foot, double swing)
    cdef void advance(self, Index row, Index foot, double share)
    cdef void move(self, Index row)
    cdef void _shape_swing(self, Index row, Index foot)
    cdef double _travel(self, Index row, Index foot)
    cdef (Vec, double, double) _on_the_way(self, Index row, Index foot, Vec end, double swing)
    cdef Vec _detour(self, Index row, Index foot, Vec apart)
    cdef void _raise(self, Index row, Index foot)
    cdef void _roll(self, Index row, Index foot)
