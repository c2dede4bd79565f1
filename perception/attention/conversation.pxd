from ...basics.noise cimport Key, address, uniform_at
from ...basics.scalars cimport lerp
from ...basics.vectors cimport *
from ..memory.beliefs cimport HEARING, Beliefs
from ..senses.self_knowledge cimport SelfKnowledge

cdef double inf, _EARSHOT_METRES, _ADDRESS_RANGE_METRES, _PAUSE_SILENCE_SECONDS, _TURN_OVER_SILENCE_SECONDS
cdef double _SHORTEST_ADDRESS_SECONDS, _LONGEST_ADDRESS_SECONDS, _SOUNDING_BONUS
cdef Key _ADDRESS

cdef class Conversation:
    cdef public object partner, listening, turn_at, paused_at
    cdef object _keys, _size, _is_character, _addressed_at, _next_address, _spoke_at, _hearing

    cdef Flag _is_person_within(
        self, double reach, Beliefs beliefs, SelfKnowledge own, object priority, Index agent, Index stimulus
    )
    cdef Index _speaker(self, double now, Beliefs beliefs, SelfKnowledge own, object priority, Index agent)
    cdef void _address(self, double now, Beliefs beliefs, SelfKnowledge own, object priority, Index agent, Flag began)
