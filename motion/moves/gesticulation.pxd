from ...basics.scalars cimport clamp, lerp, minimum_jerk, smoothstep, square
from ...basics.table cimport Table
from ...basics.vectors cimport *
from ..body.controls cimport limb_value, limb_vector, to_world
from ..body.skeleton cimport CHEST, arm_joints, side_sign

cdef double pi, TICK, _PREPARATION_SECONDS, _GATHERING, _STROKE_SECONDS, _REBOUND_SECONDS, _HOLD_SECONDS
cdef double _RETRACTION_SECONDS, _COASTING_SECONDS, _YIELDING_SECONDS, _RESUMING_SECONDS, _ARC_SHARE, _RUNNING_SPEED
cdef double _CRUISE_FLATTENING
cdef Table _RECOIL, _FAR_BY_SUPPORT
cdef Vec _USUAL_READY, _ABOVE_SUPPORT, _FAR_READY, _FAR_THRUST
cdef Index _FIRST_ARM, _AT_EASE, _PLACING

cdef class Gesticulation:
    cdef object _mechanics, _leading, _vigour, _haste, _tastes, _credit, _weighed_at, _apex_at, _began, _start, _ready
    cdef object _apex, _start_lift, _coasting, _top_lift, _allowed

    cdef Flag _is_idle(self, Index row, Index side)
    cdef double _prepared(self, Index row, Index side, double now)
    cdef double _lift(self, Index row, Index side, double now)
    cdef void _find_shape(self, Index row, Index side, double now, object shapes)
    cdef void _lay_over(self, object controls, Index row, Index side, object shapes, double share)
    cdef Vec _support(self, object controls, Index row, Index side)
