from ...basics.noise cimport Key, address, uniform_at
from ...basics.scalars cimport lerp
from ...basics.vectors cimport *
from ..memory.beliefs cimport HEARING

cdef double inf, _EARSHOT_METRES, _ADDRESS_RANGE_METRES, _PAUSE_SILENCE_SECONDS, _TURN_OVER_SILENCE_SECONDS
cdef double _SHORTEST_ADDRESS_SECONDS, _LONGEST_ADDRESS_SECONDS, _SOUNDING_BONUS
cdef Key _ADDRESS
