from ..basics.rotations cimport direction_of, heading_of
from ..basics.scalars cimport wrapped
from ..basics.vectors cimport *

cdef double DECISION, _PATIENCE_SECONDS, _PLANNING_SECONDS, _DETOUR_FACTOR, _EYES_AHEAD_SECONDS, _BESIDE_RADIANS
cdef double _LED_TURN_RADIANS, _LOOK_AHEAD_METRES, _LOOK_HEIGHT_METRES
cdef Index _IDLE, _WAITING, _GOING, _ACTING
