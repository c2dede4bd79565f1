from ...basics.scalars cimport clamp, lerp, square
from ...basics.vectors cimport *

cdef double GRAVITY, NO_GROUND, TURN_MEMORY, AGILITY_MEMORY, FLIGHT_MEMORY, SLOW, LEAST_DROP, NEAR_GROUND
cdef double _LEAST_RESTITUTION, _MOST_RESTITUTION, _SINKING, _LONGEST_CATCH, _SURELY, _LEAST_FREQUENCY

cdef class Habits:
    cdef public object mean_squares, agility, descending, flight, since_flight, arrival, lowest, restitution, carry
    cdef public object ground

cdef double frequency_of(Habits habits, Index track)
cdef void learn_turning(Habits habits, Index track, Vec velocity, Vec acceleration, double span)
cdef void learn_rebounds(Habits habits, Index track, double height, Vec velocity, double airborne, double span)
cdef void choose_ground(Habits habits, Index track, double floor, double height, double spread)
