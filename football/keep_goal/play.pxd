from ...basics.rotations cimport turned_by
from ...basics.scalars cimport clamp
from ...basics.vectors cimport *
from ...perception.attention.focus cimport Focus
from .post cimport from_goal_frame, to_goal_frame

cdef double inf, nan, _ON_THE_MOVE_SPEED, _STRUCK_SPEED, _PUT_BACK_METRES, _SETTLING_SECONDS, _AT_FEET_METRES
cdef double _DRIBBLE_RANGE_METRES, _DRIBBLE_MEMORY_SECONDS, _JUDGING_SECONDS, _GOALWARD_COSINE, _KNEE_HEIGHT_METRES
cdef double _KICKABLE_SCORE, _MOVING_SCORE, _IN_SIGHT_SCORE, _CURRENT_BALL_SCORE, _METRES_PER_LOST_POINT
cdef double _SEARCH_SECONDS, _IN_PLAY_SCORE, _THREAT_SCORE, _WALL_SPACING_METRES, _WALL_DISTANCE_METRES
cdef Vec _FAR_OUT_POSITION

cdef Vec supposed_place(object play, Index row)
