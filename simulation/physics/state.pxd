cdef class PropState:
    cdef readonly object world, stimulus, is_ball, half, radius, inner_radius, mode, since, position, rotation
    cdef readonly object velocity, spin, still_ticks, still_at, bed, bed_edition, upright, slip, ground, flush
    cdef readonly object meets_meshes_from, holder, hands, caught, offset, push, with_holder
