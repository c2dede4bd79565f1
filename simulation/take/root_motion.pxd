from ...basics.rotations cimport direction_of, from_quaternion, heading_of, spherical_frame, turned_by
from ...basics.scalars cimport clamp, decay, lag, radians, ramp, smoothstep, spring, wrapped
from ...basics.vectors cimport *
from ...motion.body.skeleton cimport HIPS

cdef double pi, DECISION, _SWAY_METRES, _SWAY_METRES_PER_SECOND, _SWAY_RADIANS, _SLACK_METRES, _WEAVE_METRES
cdef double _SLACK_RADIANS, _SLACK_HEIGHT_METRES, _TRAVEL_METRES_PER_SECOND, _TRAVEL_RADIANS_PER_SECOND
cdef double _STRIDE_METRES_PER_SECOND, _STRIDE_HALF_LIFE_SECONDS, _VELOCITY_HALF_LIFE_SECONDS, _LEAD_SECONDS
cdef double _TIGHTENING_HALF_LIFE_SECONDS, _LOOSENING_HALF_LIFE_SECONDS, _TUMBLED_COSINE, _UPRIGHT_COSINE
cdef double _ON_LEVEL_METRES, _RAY_ABOVE_METRES, _RAY_BELOW_METRES, _LEAST_INFLUENCE
cdef Index TICKS_PER_DECISION, BODY, _LEVEL, _HEADING, _THIGH_L, _THIGH_R, _FOOT_L, _FOOT_R
