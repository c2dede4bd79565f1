from ..basics.vectors cimport *
from .attention.attention cimport Attention
from .attention.focus cimport Focus
from .memory.beliefs cimport HEARING, TOUCH, VISION, Beliefs, radius_of
from .prediction.forecast cimport Forecast
from .senses.percepts cimport Percepts
from .senses.self_knowledge cimport SelfKnowledge

cdef double inf, _OLDEST, _NEEDED, _UNNEEDED, _LOST_SECONDS
