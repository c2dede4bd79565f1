from ...basics.rotations cimport *
from ...basics.scalars cimport *
from ...basics.vectors cimport *
from .controls cimport limb_value, value_of
from .figure cimport Box, Boxes, box_at, box_gap
from .limbs cimport bend_limb
from .skeleton cimport CHEST, Body, Pose, arm_joints, side_sign, turn_joint

cdef double SOFT_FROM, _CURL_PER_GRIP, _OUTWARD_SHARE, _ELBOW_SHARE, _FOLDED, _FREE_FROM, _FREE_TO, _STRAIGHT
cdef double _UNLOCKING_SHARE, _KEPT_SHARE, _NO_PUSH_METRES, _WRIST_METRES, _GIVE_METRES, _ROUNDING_METRES
cdef double _FASTEST_SPEED
cdef Index _HEAD_PIECE, _FOREARM_PIECE, _HAND_PIECE, _ELBOW, _WRIST, _RADIUS, _PUSHES
cdef Vec _CURLED
cdef object HOLD, PROPPED, REACH, SOLID_PIECES, _ON_THE_HAND

cdef class Clearance:
    cdef object _figure, _arms, _minds, _scale, _stride, _pushed, _has_begun

    cdef double _care(self, object base, Index row, Index side)
    cdef (Vec, Vec) _wanted(
        self, Pose pose, object controls, Boxes boxes, object spheres, Index row, Index side, Vec shift, double care
    )
    cdef Vec _limited(self, Index row, Index side, Index joint, Mat chest, Vec push)
    cdef void _move(self, Pose pose, Index row, Index side, Vec out, Vec shift, double held)
