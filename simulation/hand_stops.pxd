from ..basics.closest cimport closest_on_triangle
from ..basics.scalars cimport *
from ..basics.vectors cimport *
from ..motion.body.figure cimport box_at
from ..motion.body.limbs cimport bend_limb
from ..motion.body.skeleton cimport arm_joints
from .touching cimport CUT_SPEED

cdef double inf, DECISION, TICK, _NEAR_SECONDS
cdef double _NEAR_METRES, _THING_GIVE_METRES, _OWN_GIVE_METRES, _CUSHION_SECONDS, _LEAVING_SPEED
cdef double _THROUGH_METRES, _MOST_METRES, _ARRIVING_FROM, _LIFTING_SECONDS, _RETURNING_HALF_LIFE, _AT_REST_METRES, _WRIST_SHARE
cdef Index THING, _PASSES, _HAND_PIECE, _WANTED, _SPHERES
