from ...basics.rotations cimport heading_of
from ...basics.scalars cimport clamp, wrapped
from ...basics.table cimport Table
from ...basics.vectors cimport *
from .play cimport supposed_place
from .positioning cimport best_place
from .post cimport from_goal_frame, to_goal_frame

cdef double CALM, URGENT, MOST_TURN_RADIANS, _WORTH_A_STEP_METRES, _STARTS_WALKING_METRES, _STOPS_WALKING_METRES
cdef double _PASS_LEAD_SECONDS, _WORTH_TURNING_RADIANS, _MOST_DEAD_BALL_TURN_RADIANS, _MOVED_METRES, _PLAYED_BACK_SPEED
cdef double _SHUFFLING_SPEED, _HURRYING_SPEED, _RUSHING_SPEED
cdef Table _RETURNING_SPEEDS, _CREEPING_SPEEDS

cdef double off_line(object footwork, object play, Index row)
