from ...basics.matrices cimport diagonal, plus, widened
from ...basics.scalars cimport ramp, smoothstep, square
from ...basics.vectors cimport *
from .bank cimport airborne_share, blend, foreseen, present
from .dynamics cimport span_between
from .habits cimport choose_ground, learn_rebounds, learn_turning
from .hindsight cimport COURSE, OPINIONS, REPEAT, STOP, TRIAL, TURN, review
from .trail cimport course_fit, extend, on_course, on_repeat, repeat_fit

cdef double NEGLIGIBLE, SWIFT, YIELD, CORRECTION_START_SECONDS, CORRECTION_FULL_SECONDS, DOUBT, DOUBT_GROWTH
cdef double LEAST_NOISE, _JUMP_MAHALANOBIS_SQUARED, _FIRST_JUMP_MAHALANOBIS_SQUARED
cdef Index TURNING, _COUNT, _BLOCK, _FALLING, _BOUNCING, _REPEATING
cdef object _TRUST
