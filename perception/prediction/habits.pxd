from ...basics.scalars cimport clamp, lerp, square
from ...basics.vectors cimport *

cdef double GRAVITY, NO_GROUND, TURN_MEMORY, AGILITY_MEMORY, FLIGHT_MEMORY, SLOW, LEAST_DROP, NEAR_GROUND
cdef double _LEAST_RESTITUTION, _MOST_RESTITUTION, _SINKING, _LONGEST_CATCH, _SURELY, _LEAST_FREQUENCY

cdef double frequency_of(object habits, Index track)
cdef void learn_turning(object habits, Index track, Vec velocity, Vec acceleration, double span)
cdef void learn_rebounds(object habits, Index track, double height, Vec velocity, double airborne, double span)
cdef void choose_ground(object habits, Index track, double floor, double height, double spread)
