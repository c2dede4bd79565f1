from ...basics.matrices cimport scaled
from ...basics.noise cimport Key, address, normal_at
from ...basics.scalars cimport square
from ...basics.vectors cimport *
from .sensor cimport half_size_of, noise_at

cdef double _POSITION_ERROR_METRES, _SIZE_ERROR_SHARE
cdef Key _TOUCH, _FELT_SIZE
