from ...basics.scalars cimport clamp, lag, lerp, smoothstep, square
from ...basics.vectors cimport *
from .feet cimport Feet
from .footsteps cimport Footsteps
from .trajectory cimport Trajectory

cdef double RUNNING_SPEED, _SEARCH_TIME, _EAGER_SEARCH_TIME, _WAITING_TIME, _DWELLING_TIME, _WARP_HALF_LIFE
cdef double _RATE_POWER, _SLOW_RUN_RATE_POWER, _LEAST_WARPED_RATE, _MOST_WARPED_RATE, _MOST_HASTE, _REACH_LEEWAY
cdef double _HASTE_HALF_LIFE, _MOST_RATE, _AIMED_SHARE, _STRAINING_HASTE, _LEAST_RETIMING, _MOST_RETIMING
cdef double _RETIMING_HALF_LIFE, _TAKE_TOLERANCE

cdef class Matching:
    cdef public object library, frame, share, rate, stride, plays, leads, has_jumped, overstride
    cdef object _step, _idle_phase, _warp, _haste, _retiming, _awaited, _uncovered, _until_search, _cues
    cdef Trajectory _trajectory
    cdef Footsteps _footsteps

    cdef void play_on(self, object frames, object shares, Index row, double time)
    cdef (double, double) of_foot(self, object table, Index row, Index foot, Index column)
    cdef double overreach(self, Index row, Index foot)
    cdef Flag _is_due_to_search(self, Index row, Flag may_play)
    cdef void _search(self, Index row, object path)
    cdef double _hurried_rate(self, Index row, double warp)
    cdef double _overstride(self, Index row, Index foot)
    cdef double _own_reach(self, Index row, Index foot)
    cdef double _retimed(self, Index row, double rate)
    cdef void _cue(self, Index row)
    cdef Vec _foot_seen(self, Index row, Index foot)
