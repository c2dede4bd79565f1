cdef class Forecast:
    cdef readonly object time, position, velocity, covariance
