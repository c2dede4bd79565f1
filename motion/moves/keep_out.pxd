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

cdef class _Gaps:
    cdef object _opening, _way, _wanted
    cdef Index _count

    cdef void add(self, double wanted, Vec by_shift, Vec shift, Vec by_bend, Vec bend)
    cdef (Vec, Vec) solve(self, Vec most_shift, Vec most_bend)

cdef class KeepOut:
    cdef object _mechanics, _scale, _tempo, _seconds, _trunk_goal, _trunk, _trunk_rate, _hand_goal, _shown, _hands
    cdef object _is_at_work

    cdef Vec _follow(self, Index row, Index way, double half_life)
    cdef double _freedom(self, object controls, Index row, Index side)
    cdef Flag _lacks_room(self, object near)
    cdef double _lack(self, object near, Index row, Index piece, Index kind)
    cdef void _yield_trunk(self, object near, _Gaps gaps, object weight, Index row, Flag is_seated)
    cdef void _yield_hand(self, object near, _Gaps gaps, Index row, Index side)
