cdef class Percepts:
    cdef readonly object agent, stimulus, sense, time, position, covariance, half_size, loudness, look, held
