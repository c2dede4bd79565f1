from ...basics.vectors cimport *
from .bodies cimport is_taking, spares
from .contact cimport size_of
from .grasp cimport has
from .holding cimport empty_hands, hands_at, hold, is_handed_over, spare_hands
from .state cimport PropState

cdef double TICK
cdef Index HARD, _FREE, _HELD, _PLACED, _SCRIPTED
