from ...basics.rotations cimport heading_of, turned_by
from ...basics.scalars cimport degrees, radians, wrapped
from ...basics.springs cimport Smoothed
from ...basics.table cimport Table
from ...basics.vectors cimport *
from ..body.controls cimport add
from .clip_layer cimport ClipLayer
from .feet cimport Feet
from .footsteps cimport Footsteps
from .gait_layer cimport GaitLayer
from .matching cimport Matching
from .pace cimport Pace
from .trajectory cimport BOUND, Trajectory

cdef Table _CATCHING_UP_SPEED
cdef double CALM, _STROLLING_SPEED, _BOUND_TIME, _LEVEL_HALF_LIFE, _SLOWING_PER_GRADE, _LEAST_PACE_SHARE
cdef double _STRADDLE_SLOWING_SHARE, _MOST_HABITUAL_STAGGER, _AT_HOME_DISTANCE, _AT_HOME_RADIANS, _YIELDING_SLACK
cdef double _AT_REST, _UNDER_WAY_SPEED, _LEAD_IN_TIME, _LONGEST_STRIDE_TIME, _SETTING_OFF_SECONDS
