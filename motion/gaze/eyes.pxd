from ...basics.noise cimport Key, address, normal_at
from ...basics.rotations cimport angle_between
from ...basics.scalars cimport lag, radians
from ...basics.vectors cimport *
from ...perception.senses.vision_space cimport angular_radius, by_attention, clear_zone, from_polar, overlap, required_overlap, to_polar
from .aim cimport Aim
from .eye_limits cimport held_line

cdef double pi, inf, TICK, THOUGHT, IDLE_DISTANCE, _PURSUIT_GAIN, _ACCOMMODATION_HALF_LIFE_SECONDS
cdef double _LOG_LATENCY_DEVIATION, _LARGEST_CIRCLE, _CENTRE_RADIUS, _NEAREST_METRES
cdef Index IDLE, DIRECTED, TICKS_PER_SECOND, _REFRACTORY_TICKS, _CENTRED_TICKS
cdef Key _LATENCY

cdef class Eyes:
    cdef public object subject, line, fixation, pursued, quarry, saccade_began, amplitude, shift, catching_up
    cdef object _range, _keys, _size, _reach, _is_limited, _pursuit_step, _decision_time, _due, _tracks_until, _ticks
    cdef object _start, _idle_offset, _detail, _drift

    cdef Flag _launches(self, Index row, Index tick, Aim aim, Flag astray)
    cdef void _launch(self, Index row, Index tick, Vec line, Mat own_head, Mat head, Aim aim)
    cdef Vec _glide(self, Index row, Vec eye, Vec wanted, double attention)
    cdef Vec _within_range(self, Index row, Vec line, Mat head)
