from ...basics.rotations cimport elevation_of, frame_from, heading_of, spherical_frame
from ...basics.scalars cimport clamp, decay, lerp, radians, ramp, sign, stiffness_of
from ...basics.vectors cimport *
from ...perception.senses.vision_space cimport by_attention
from ..body.skeleton cimport CHEST, HEAD, NECK, SPINE, Body, Pose
from .eyes cimport Eyes

cdef double pi, TICK, _SMALL_SHIFT, _LARGE_SHIFT, _SMALL_SHIFT_DELAY_SECONDS, _LARGE_SHIFT_DELAY_SECONDS
cdef double _EYE_COMFORT, _EASY_EYE_RANGE_SHARE, _LOYAL_TO_SIDE, _FASTEST_REFLEX_PER_TICK, _NECK_SHARE
cdef double _IDLE_HALF_LIFE_SECONDS, _INTENT_HALF_LIFE_SECONDS, _MUSCLE_HALF_LIFE_SECONDS, _MUSCLE_DECAY_PER_TICK
cdef double _MUSCLE_DELAY_SECONDS, _LEAD_SHARE, _LONGEST_LEAD_SHARE, _MOST_GUESSED_PARALLAX, _OVERHEAD_COSINE
cdef Index IDLE, TICKS_PER_THOUGHT, _EYES_END, _ARMS_START, _ARMS_END

cdef class Head:
    cdef public object eyeless
    cdef object _eye_share, _least_of_eyes, _most_of_eyes, _shares, _limits, _is_level, _goal, _drive, _reflex, _turn
    cdef object _rate, _half_life, _top_speed, _target, _engaged

    cdef Vec _aiming_point(self, Index row, object position, Vec eye, Eyes eyes)
    cdef void _decide(self, Index row, Index tick, Vec origin, Mat chest, Vec own, Eyes eyes)
    cdef Vec _turn_to(self, Index row, Vec target, Vec own)
    cdef Vec _move(self, Index row)
    cdef void _share_out(self, Index row, object position, object rotation, Mat chest, Vec own, Vec turn)
