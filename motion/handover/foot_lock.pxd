from ...basics.rotations cimport from_rotation_vector, to_rotation_vector
from ...basics.scalars cimport clamp, ramp, smoothstep, square
from ...basics.vectors cimport *
from ..body.limbs cimport bend_limb
from ..body.skeleton cimport Body, Pose, leg_joints

cdef double TICK, _TOUCHING_HEIGHT, _ALOFT_HEIGHT, _HOVERING_HEIGHT, _ROLLING_HEIGHT, _MAKING_UP_TIME
cdef double _ASTRAY_IN_A_BLEND, _ASTRAY, _LEFT_BEHIND, _CREEPING_TIME, _THERE, _STEP_TIME, _LEADING_TIME, _STEP_HEIGHT
cdef double _FULL_STEP_LENGTH, _LOWEST_STEP_SHARE, _LIFTING_SHARE, _SETTING_OFF_SHARE, _LANDED_SHARE
cdef double _STRAIGHTEST_SHARE, _DEEPEST_DROP, _CUT_SPEED, _HURRYING_INFLUENCE, _NO_INFLUENCE

cdef class FootLock:
    cdef object _build, _legs, _soles, _offset, _twist, _phase, _height, _wanted, _height_unit

    cdef double _follow(
        self, Index row, Index foot, Vec ankle, double height, object feet, object last, Flag is_blending, double influence
    )
    cdef double _hold(self, Index row, Index foot, Vec ankle, Mat rotation, object last, double share)
    cdef void _begin_steps(self, Index row, object aloft, Flag is_blending, double influence)
    cdef double _need_to_step(self, Index row, Index foot, object aloft, double most)
    cdef void _show(self, Pose pose, Index row, object feet, double shown)
    cdef Vec _ankle(self, Index row, Index foot, double shown)
    cdef double _drop(self, Pose pose, Index row, Index foot, Vec target)
    cdef double _astray(self, Index row, Index foot)
    cdef double _clearance(self, Index row, Index foot, object feet, object floor)
    cdef (Vec, Vec) _sole(self, Index row, Index foot, Vec ankle, Mat rotation)
