from ...basics.scalars cimport clamp, degrees, radians, sign, smoothstep, square, wrapped
from ...basics.springs cimport Smoothed
from ...basics.vectors cimport *
from ..body.controls cimport add, add_three
from ..body.skeleton cimport side_sign
from ..poses cimport gait
from .footsteps cimport Footsteps
from .trajectory cimport Trajectory

cdef Index _SPEED, _FORWARD, _PUSH_RIGHT, _PUSH_FORWARD, _TURNING, _STEPPING, _PIVOT, _OWN, _HEFT, _BEARING, _AHEAD
cdef Index _BOB, _ARMS
cdef double pi, _RHYTHM_HALF_LIFE, _PACE_HALF_LIFE, _STILL, _OWN_STYLE_SPEED, _LEAST_ARM_SWING_DEGREES
cdef double _MOST_ARM_SWING_DEGREES, _SWIVELLED_SWING_SHARE, _LEAN_DEGREES_PER_ACCELERATION, _MOST_FELT_ACCELERATION
cdef double _LEAN_DEGREES_PER_TURN_RATE, _LEAN_DEGREES_PER_GRADE, _STEPPING_SINK, _SINK_PER_SIDEWAYS_SPEED
cdef double _CHEST_LEAD_TIME, _FULL_PIVOT_RADIANS, _NO_PIVOT_SPEED, _UNWINDING_TIME, _ARM_TRAIL_TIME, _ARM_LEAD_TIME
cdef double _ARM_LAG_PER_ACCELERATION, _ARM_LAG_PER_TURN_ACCELERATION, _ARM_FLARE_PER_TURN_RATE
cdef double _HANGING_UPPER_ARM_DEGREES, _HANGING_FOREARM_DEGREES, _RUNNING_GRIP, _RUNNING_ELBOW_OUT
cdef double _SQUEEZE_HALF_LIFE, _SQUEEZE_HIP_SHARE, _FULL_TUCK_RADIANS, _TUCKED_SWING_SHARE, _TUCKED_ELBOW_DEGREES
cdef double _TUCKED_HAND_IN, _TUCKED_ELBOW_OUT
cdef Vec _HANGING_WRIST, _HANGING_FINGERS
cdef object BEND, ELBOW_OUT, FACING, GRIP, HAND, HEAD_TURN, PELVIS, TURN

cdef class GaitLayer:
    cdef Trajectory _trajectory
    cdef Footsteps _footsteps
    cdef object _step, _pivot
    cdef Smoothed _rhythm, _felt, _squeeze

    cdef Flag is_still(self, Index row)
    cdef double tuck(self, Index row)
    cdef void stop(self, Index row)
    cdef void add_to(self, object controls, Index row, object free_arms, double share)
    cdef void _feel_pace(self, Index row, double step)
    cdef void _feel_rhythm(self, Index row, double step)
    cdef double _fullness(self, Index row, double speed)
    cdef void _carry_trunk(self, object controls, Index row, double share)
    cdef void _add_heft(self, object controls, Index row, double share)
    cdef void _swing_arm(self, object controls, Index row, Index arm, double free)
    cdef double _own_swing(self, Index row, double side, double usual)
