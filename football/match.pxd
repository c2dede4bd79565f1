from ..basics.vectors cimport *
from ..simulation.physics.obstacles cimport Path
from ..simulation.physics.state cimport PropState
from .goal_frame cimport sweep_goal

cdef double RECEIVING_METRES, TICK
cdef Index _RECEIVING_TICKS, _WHISTLE_TICKS
