from ...basics.rotations cimport heading_of, turned_by
from ...basics.scalars cimport degrees, radians, wrapped
from ...basics.springs cimport Smoothed
from ...basics.table cimport Table
from ...basics.vectors cimport *
from ..body.controls cimport add
from ..body.skeleton cimport Body
from .clip_layer cimport ClipLayer
from .feet cimport Feet
from .footsteps cimport Footsteps
from .gait_layer cimport GaitLayer
from .home cimport Home
from .matching cimport Matching
from .pace cimport Pace
from .trajectory cimport BOUND, Trajectory

cdef Table _CATCHING_UP_SPEED
cdef double CALM, _STROLLING_SPEED, _BOUND_TIME, _LEVEL_HALF_LIFE, _SLOWING_PER_GRADE, _LEAST_PACE_SHARE
cdef double _STRADDLE_SLOWING_SHARE, _MOST_HABITUAL_STAGGER, _AT_HOME_DISTANCE, _AT_HOME_RADIANS, _YIELDING_SLACK
cdef double _AT_REST, _UNDER_WAY_SPEED, _LEAD_IN_TIME, _LONGEST_STRIDE_TIME, _SETTING_OFF_SECONDS
cdef object FOOT_GROUND, FOOT_SLACK, FOOT_SLOPE, FOOT_TARGET, FOOT_YAW, FOOT_YIELDS, HEEL

cdef class Locomotion:
    cdef public object stays_home, keeps_place, turned, squeeze
    cdef public Trajectory trajectory
    cdef public Footsteps footsteps
    cdef public ClipLayer clip_layer
    cdef object _rig, _scale, _wanted_speed, _bound_until, _standing, _stirred, _ticks, _first_velocity, _first_phase
    cdef Home _home
    cdef GaitLayer _gait_layer
    cdef Smoothed _level

    cdef Flag _is_at_home(self, Index row)
    cdef Flag _is_unsettled_by(self, object spread, object life)
    cdef Flag _is_at_rest(self, Index row)
    cdef void _write_foot(self, object controls, Index row, Index foot)
    cdef void _make_for_home(self, Index row, Flag is_bound)
