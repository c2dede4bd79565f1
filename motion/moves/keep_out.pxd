from ...basics.rotations cimport *
from ...basics.scalars cimport *
from ...basics.vectors cimport *
from ..body.controls cimport limb_value, value_of, vector_of
from ..body.limbs cimport palm_centre
from ..body.skeleton cimport CHEST, HIPS, SPINE, side_sign

cdef double inf, _SHIFT_HALF_LIFE, _BEND_HALF_LIFE, _HAND_HALF_LIFE, _FASTEST_HAND_SPEED, _MOST_HAND_ACCELERATION
cdef double _FORESIGHT_SECONDS, _PERSON_ROOM_METRES, _THING_ROOM_METRES, _HEAD_ROOM_SHARE, _OWN_SHARE, _AT_REST_METRES
cdef double _HEMMED_IN_RADIANS, _LEAST_LEVERAGE, _DRAWING_BACK_SHARE, _MOST_HAND_METRES, _HOMEWARD_SHARE
cdef double _AT_AIM_METRES, _NEAR_AIM_METRES, _LEAST_FREEDOM
cdef Index PERSON, THING
cdef Index _PASSES, _SHIFT, _BEND, _HIPS_PIECE, _HEAD_PIECE, _FOREARM_PIECE, _HAND_PIECE, _LEGS, _BACK, _ARM
cdef Index _MOST_GAPS
cdef Vec _MOST_SHIFT, _MOST_BEND, _READINESS_TO_BEND, _BESIDE_METRES
