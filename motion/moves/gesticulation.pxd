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
