from ...basics.noise cimport Key, address, normal_at
from ...basics.rotations cimport angle_between
from ...basics.scalars cimport lag, radians
from ...basics.vectors cimport *
from ...perception.senses.vision_space cimport angular_radius, by_attention, clear_zone, from_polar, overlap, required_overlap, to_polar
from .eye_limits cimport held_line

cdef double pi, inf, TICK, THOUGHT, IDLE_DISTANCE, _PURSUIT_GAIN, _ACCOMMODATION_HALF_LIFE_SECONDS
cdef double _LOG_LATENCY_DEVIATION, _LARGEST_CIRCLE, _CENTRE_RADIUS, _NEAREST_METRES
cdef Index IDLE, DIRECTED, TICKS_PER_SECOND, _REFRACTORY_TICKS, _CENTRED_TICKS
cdef Key _LATENCY
