from ...basics.rotations cimport heading_of
from ...basics.scalars cimport square, wrapped
from ...basics.vectors cimport *

cdef double inf, nan, ARRIVED_METRES, BRAKING, STEERING_METRES, _BRISK_SPEED, _SPEED_PER_METRE_LEFT, _SETTING_OFF_SECONDS
cdef double _SETTLING_SECONDS, _ASTRAY_SHARE, _FREE_TURN_RADIANS, _SECONDS_PER_RADIAN, _ARRIVED_SPEED, _ARRIVED_RADIANS
cdef double _TURNED_RADIANS, _REPLANNING_SECONDS, _PASSED_METRES, _JOSTLED_METRES, _JOSTLED_SECONDS, _NO_BEARING_METRES
cdef double _BESIDE_A_MARK_METRES

cdef class Navigator:
    cdef public object destination, problem, metres_left, floor
    cdef object _mechanics, _locomotion, _atlas, _steering, _scale, _tempo, _plans, _planned, _found, _checked_at
    cdef object _is_new, _planned_from, _end, _direction, _lean, _facing, _last_heading, _gone, _aside, _at_last_check
    cdef object _top_speed, _speeds, _delays

    cdef Flag _is_jostled(self, Index row)
    cdef void _take_bearing(self, Index row, object start, object goal, object toward, object end)
    cdef double _last_facing(self, Index row, Flag is_told)
    cdef (double, Flag) _speed_to_take(self, Index row, double seconds)
    cdef (double, double, double) _outset(self, Index row)
    cdef double _duration(self, Index row, Index column, double left, double going, double lost)
