from ...basics.rotations cimport angle_between, from_rotation_vector, rotation_between, to_rotation_vector
from ...basics.scalars cimport radians, ramp
from ...basics.vectors cimport *
from ...motion.body.limbs cimport Limbs, bend_limb
from ...motion.body.skeleton cimport Body, Pose, arm_joints

cdef double _EASY_EXTENSION, _EASY_WRIST_RADIANS, _FOREARM_TWIST_SHARE, _MOST_ELBOW_SWING_RADIANS
cdef double _MOST_SHRUG_RADIANS, _MOST_WRIST_BEND_CHORD, _STRAINED_WRIST_RADIANS
