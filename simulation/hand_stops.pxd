from ..basics.closest cimport closest_on_triangle
from ..basics.scalars cimport *
from ..basics.vectors cimport *
from ..motion.body.figure cimport Boxes, box_at
from ..motion.body.limbs cimport bend_limb
from ..motion.body.skeleton cimport Body, Pose, arm_joints
from .touching cimport CUT_SPEED

cdef double inf, DECISION, TICK, _NEAR_SECONDS
cdef double _NEAR_METRES, _THING_GIVE_METRES, _OWN_GIVE_METRES, _CUSHION_SECONDS, _LEAVING_SPEED
cdef double _THROUGH_METRES, _MOST_METRES, _ARRIVING_FROM, _LIFTING_SECONDS, _RETURNING_HALF_LIFE, _AT_REST_METRES, _WRIST_SHARE
cdef Index THING, _PASSES, _HAND_PIECE, _WANTED, _SPHERES
cdef object SOLID_PIECES

cdef class HandStops:
    cdef object _figure, _hinges, _size, _digits, _length, _frames, _has_fingers, _centres, _radii, _push, _rate, _last
    cdef object _freedom, _arrived, _drift, _is_watched, _minds_itself, _hand, _corners

    cdef double _look_out(self, object near, Index agent, Index side)
    cdef void _remember(self, Pose pose, Index agent, Index side)
    cdef (Vec, Vec) _stopped(
        self, Pose pose, Boxes boxes, object planes, Index agent, Index side, Vec free, Vec rate, double share
    )
    cdef void _carry(self, Index agent, Index side, Vec shift)
    cdef Index _find_planes(self, Pose pose, Boxes boxes, object planes, Index agent, Index side)
    cdef Flag _part(self, Pose pose, Index agent, Index side, object nearest, double swell, object planes, Index plane)
