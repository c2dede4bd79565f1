from ...basics.rotations cimport heading_of
from ...basics.scalars cimport ramp, smoothstep, square, wrapped
from ...basics.vectors cimport *

cdef double DECISION, BRAKING, CALM, _KNEE_METRES, _NO_HEADING_METRES, _A_STEP_OR_TWO_METRES, _TURNING_IN_METRES
cdef double _EASY_TURN_RADIANS, _SHARP_TURN_RADIANS, _RUNNING_SPEED, _RUNNING_URGENCY, _HARD_BRAKING_SHARE, _BRISK_SPEED
cdef double _DODGING_URGENCY, _PRESSED_URGENCY, _RUN_ON_METRES, _STRAIGHTENING_SECONDS
cdef Index _HEAD, _SHIN_L, _SHIN_R
