from ...basics.noise cimport Key, address, uniform_at
from ...basics.rotations cimport turn_matrix
from ...basics.scalars cimport clamp, decay, lag, lerp, pulse, smoothstep, spring, square
from ...basics.vectors cimport *
from ..body.skeleton cimport HEAD, NECK, Body, Pose, turn_joint

cdef double pi, TICK, THOUGHT, _NECK_SHARE, _HALF_LIFE_SECONDS, _STILL, _STRESSED_FROM, _STRESS_DIP_DEGREES
cdef double _BEARING_HALF_LIFE_SECONDS, _BROWS_ON_STRESS, _MOUTH_HALF_LIFE_SECONDS, _NOD_CHANCE, _NOD_DIP_SECONDS
cdef double _LEAST_NOD_DEGREES, _MOST_NOD_DEGREES, _SECOND_DIP_SHARE, _SECONDS_BETWEEN_NODS, _BROWS_PER_NOD_DEGREE
cdef double _JERK_DELAY_SECONDS, _JERK_RISE_SECONDS, _JERK_FALL_SECONDS, _JERK_DEGREES, _SURPRISE_DELAY_SECONDS
cdef double _SURPRISE_RISE_SECONDS, _SURPRISE_FALL_SECONDS, _SURPRISE_SECONDS, _GASP, _CHIN_TUCK_DEGREES
cdef double _AVERTING_DEGREES
cdef Index _BROWS, _JAW, _FRIGHT, _TURN, _EXPRESSION
cdef Key _BEARING, _NOD
cdef Vec _BEARING_DEGREES

cdef class Gestures:
    cdef object _keys, _expressive, _has_neck, _goal, _value, _rate, _is_moving, _stressed, _bearing, _next_bearing
    cdef object _nod_at, _answered, _nod_depth, _mouth

    cdef Flag _has_work(self, double now, object prompts)
    cdef double _mark_stress(self, Index row, Index tick, object prompts)
    cdef double _nod(self, Index row, Index tick, double paused_at)
    cdef void _set_goals(self, Index row, Vec turn, Vec expression)
    cdef Flag _is_still(self, Index row, Index part, Vec goal)
    cdef Vec _follow(self, Index row, Index part)
    cdef void _turn_head(self, Index row, Pose pose, Vec angles)
    cdef double _open_mouth(self, Index row, double wanted)
