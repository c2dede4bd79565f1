from .vectors cimport *

ctypedef unsigned long long Key

cdef Key _ALL_BITS, _GOLDEN_GAMMA, _FIRST_MULTIPLIER, _SECOND_MULTIPLIER, _SPARE_BITS
cdef double pi, _LAST_PLACE

cdef Key address(Key key, Key stream, Index tick) noexcept
cdef double uniform_at(Key place, Index which) noexcept
cdef double normal_at(Key place, Index which, Index count) noexcept
