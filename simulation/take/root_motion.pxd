from ...basics.rotations cimport direction_of, from_quaternion, heading_of, spherical_frame, turned_by
from ...basics.scalars cimport clamp, decay, lag, radians, ramp, smoothstep, spring, wrapped
from ...basics.vectors cimport *
from ...motion.body.skeleton cimport HIPS, Body, Pose

cdef double pi, DECISION, _SWAY_METRES, _SWAY_METRES_PER_SECOND, _SWAY_RADIANS, _SLACK_METRES, _WEAVE_METRES
cdef double _SLACK_RADIANS, _SLACK_HEIGHT_METRES, _TRAVEL_METRES_PER_SECOND, _TRAVEL_RADIANS_PER_SECOND
cdef double _STRIDE_METRES_PER_SECOND, _STRIDE_HALF_LIFE_SECONDS, _VELOCITY_HALF_LIFE_SECONDS, _LEAD_SECONDS
cdef double _TIGHTENING_HALF_LIFE_SECONDS, _LOOSENING_HALF_LIFE_SECONDS, _TUMBLED_COSINE, _UPRIGHT_COSINE
cdef double _ON_LEVEL_METRES, _RAY_ABOVE_METRES, _RAY_BELOW_METRES, _LEAST_INFLUENCE
cdef Index TICKS_PER_DECISION, BODY, _LEVEL, _HEADING, _THIGH_L, _THIGH_R, _FOOT_L, _FOOT_R

cdef class RootMotion:
    cdef object _rows, _size, _hips_at_rest, _feet_at_rest, _soles, _goal, _value, _rate, _start, _end, _hips
    cdef object _velocity, _stance, _stride, _tightness

    cdef double _heading(self, Index root, Index row, object rotation, Mat frame)
    cdef Vec _place(self, Index root, Index row, object position, Vec origin, Mat frame, double heading, Flag is_first)
    cdef void _note_gait(self, Index root, Vec hips, Vec stance, Flag is_first)
    cdef object _levels(self, Pose pose, object own, object surfaces)
    cdef object _drops(self, object soles, object is_off, object surfaces)
    cdef double _ground(self, Index root, Index side, object heights, object drops)
    cdef void _pull(self, Index root, Vec place, double heading)
    cdef double _slack(self, Index root, Index which)
    cdef void _tighten(self, Index root, Index which, double pace)
    cdef void _follow(self, Index root, double weight, Flag is_first)
