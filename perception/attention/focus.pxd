cdef class Focus:
    cdef readonly object stimulus, position, velocity, spread, radius, perceived, age, floor, moving, identified
    cdef readonly object attention, heard_at, felt_at, is_character, lost
