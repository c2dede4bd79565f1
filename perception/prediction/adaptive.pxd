from ...basics.matrices cimport diagonal, plus, widened
from ...basics.scalars cimport ramp, smoothstep, square
from ...basics.vectors cimport *
from .bank cimport Bank, airborne_share, blend, foreseen, present
from .dynamics cimport span_between
from .forecast cimport Forecast
from .habits cimport Habits, choose_ground, learn_rebounds, learn_turning
from .hindsight cimport COURSE, OPINIONS, REPEAT, STOP, TRIAL, TURN, Hindsight, review
from .trail cimport Trail, course_fit, extend, on_course, on_repeat, repeat_fit

cdef double NEGLIGIBLE, SWIFT, YIELD, CORRECTION_START_SECONDS, CORRECTION_FULL_SECONDS, DOUBT, DOUBT_GROWTH
cdef double LEAST_NOISE, _JUMP_MAHALANOBIS_SQUARED, _FIRST_JUMP_MAHALANOBIS_SQUARED
cdef Index TURNING, _COUNT, _BLOCK, _FALLING, _BOUNCING, _REPEATING
cdef object _TRUST

cdef class _Latest:
    cdef public object time, estimate, weight, is_first, repeating

cdef class AdaptivePredictor:
    cdef _Latest _latest
    cdef Bank _bank
    cdef Habits _habits
    cdef Trail _trail
    cdef Hindsight _hindsight

    cdef object _step(self, object tracks, object time, object position, object covariance, object floor)
    cdef (Vec, Vec) _estimate(self, Index track)
    cdef void _learn(self, Index track, double time, double span)
    cdef void _reflect(self, Index track)
    cdef void _look_ahead(self, Index track, Forecast forecast, Index row, object reach, Index place, object fit)
    cdef (Vec, Vec) _opinion(self, Index track, Index opinion, double span)
    cdef void _fit_opinions(self, Index track, object fit)
