from ...basics.closest cimport closest_on_segment
from ...basics.rotations cimport direction_of, turned_by
from ...basics.scalars cimport clamp, hypot, lerp, radians, sign, smoothstep, square
from ...basics.table cimport Table
from ...basics.vectors cimport *
from ..body.skeleton cimport Body, side_sign
from ..poses cimport gait
from .feet cimport BESIDE, NARROWEST, Feet
from .footing cimport ANOTHER_TREAD
from .pace cimport QUICKEST_STEP_TIME, Pace
from .trajectory cimport Trajectory

cdef Table _FLAT_REACH
cdef double inf, pi, CALM, URGENT, HALF_STANCE, TOE_OUT, _ASTRAY_DISTANCE, _ASTRAY_RADIANS, _LIFELESS_ASTRAY_SHARE
cdef double _MOVING_SPEED, _WAY_PER_RADIAN, _STRIDING_SPEED, _WALKING_TRACK_SHARE, _RUNNING_TRACK_SHARE
cdef double _WALKING_TOE_OUT, _REAR_TOE_OUT_RADIANS_PER_STAGGER, _NARROWING_PER_STAGGER, _TURNING_EXTRA_WIDTH
cdef double _MOST_TURNED_OUT, _MOST_TURNED_IN, _SWERVE_PER_TIME_SQUARED, _URGENT_SWERVE_PER_TIME, _JERK_SPEED
cdef double _LAST_AIM_SHARE, _LEAST_CROSSING, _START_HASTE_PER_SPEED, _MOST_START_HASTE, _LANDING_REACH, _ROLLED_REACH
cdef double _RUNNING_EXTRA_REACH, _USUAL_LEG, _MOST_HASTE, _QUICK_STEP_TIME, _ONWARD_TIME, _ONWARD_DISTANCE
cdef double _STRADDLING_WIDTH

cdef class Footsteps:
    cdef public object style, spread, life, stagger, habit, own_level, own_rise, lifted, cues, phase, last, settled
    cdef public Pace pace
    cdef public Feet feet
    cdef object _build, _step, _at_rest, _leg_share, _rest_yaw, _quickness, _aims, _shift
    cdef Trajectory _trajectory

    cdef double ease(self, Index row)
    cdef Flag is_unhurried(self, Index row)
    cdef double yielding(self, Index row, Index foot)
    cdef double straddle(self, Index row)
    cdef double stride_ahead(self, Index row)
    cdef void plant(self, Index row)
    cdef double time_within_reach(self, Index row, Index foot, double time, double turning, double leeway)
    cdef Flag _is_led(self, Index row)
    cdef Flag _is_jerked(self, Index row)
    cdef Flag _keep_time(self, Index row, Flag is_free, object surfaces)
    cdef Flag _follow_cues(self, Index row, object cues, double own_share)
    cdef void _keep_up_with_clip(self, Index row)
    cdef double _haste(self, Index row)
    cdef double _flat_reach(self, Index row)
    cdef Vec _hip(self, Index row, Index foot, double heading)
    cdef Flag _begin_step(self, Index row, double late, object surfaces)
    cdef void _lift(self, Index row, Index foot, double swing, double quickness)
    cdef double _tolerance(self, Index row)
    cdef (Vec, double) _next_place(self, Index row, Index foot)
    cdef (Vec, double) _to_its_place(self, Index row, Index foot)
    cdef Flag _would_mark_time(self, Index row, Index foot, double tolerance, object surfaces)
    cdef Flag _is_due_to_aim(self, Index row, Index foot)
    cdef void _plan(self, Index row, Index foot, object plans, Index index)
    cdef Vec _swerved(self, Index row, Index foot, Vec place, double to_land)
    cdef Flag _can_change(self, Index row, Index foot, Vec to, Vec slope, object surfaces)
    cdef (Vec, double) _beside_the_other(self, Index row, Index foot, Vec place, double yaw)
    cdef (Vec, double) _neutral(self, Index row, Index foot, Vec centre, Vec velocity, double heading)
    cdef (double, double, double) _stance(self, Index row, Index foot, double heading)
