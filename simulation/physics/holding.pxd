from ...basics.rotations cimport from_rotation_vector, to_rotation_vector
from ...basics.vectors cimport *
from .bodies cimport Neighbours
from .grasp cimport Palms, hands_of, has
from .obstacles cimport Path, note_impact
from .state cimport PropState

cdef double inf, TICK, _CAUGHT_SEATING_SECONDS, _GIVEN_SEATING_SECONDS, _PICKED_UP_SEATING_SECONDS
cdef double _LEAVING_GAP_METRES, _LEAVING_SECONDS, _PUT_DOWN_SPEED, _TOP_THROW_SPEED, _TOP_TUMBLE_RADIANS_PER_SECOND
cdef Index BOTH_HANDS

cdef Index empty_hands(object filled, Index agent, object bodies)
cdef Index spare_hands(object filled, Index agent, Index stimulus, object bodies)
cdef Index hands_at(PropState props, Index row, Index agent, Vec start, Vec end, object bodies)
cdef Flag is_handed_over(double now, PropState props, Index row, Index taker, object bodies)
cdef void hold(double now, PropState props, Index row, Index agent, Index hands, object bodies)
cdef void try_to_catch(double now, PropState props, Path path, object filled, object bodies)
cdef void change_hands(double now, PropState props, Index row, object filled, object bodies)
cdef void carry(PropState props, Index row, object bodies, object impacts)
cdef void leave_holder(double now, PropState props, Index row, Neighbours neighbours)
