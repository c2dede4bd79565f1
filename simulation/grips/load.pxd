from ...basics.rotations cimport from_rotation_vector, heading_of, rotation_between, slerp
from ...basics.scalars cimport clamp, smoothstep
from ...basics.vectors cimport *
from ...motion.body.limbs cimport palm_centre
from ...motion.body.skeleton cimport Body, Pose, arm_joints
from .places cimport place_at

cdef double HUMAN_STATURE, _AHEAD_METRES, _FIRST_RISE_METRES, _MOST_LAG_METRES, _LEAST_RISE
