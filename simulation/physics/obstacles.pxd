from ...basics.vectors cimport *

cdef double inf, TICK, _GROUND_FRICTION, _GROUND_RESTITUTION

cdef class Path:
    cdef Index prop, part, agent
    cdef double radius, elapsed, left, wait, restitution, friction
    cdef Vec start, velocity, normal, surface

    cdef void begin(self, Index prop, Vec start, Vec velocity, double radius, double elapsed)
    cdef void meet(self, double wait, Vec normal, Vec surface, double restitution, double friction, Index part, Index agent)
    cdef void meet_ground(self, double wait, Vec normal, Vec surface)
    cdef void sweep_floor(self, double floor)

cdef void note_impact(
    object impacts, Index prop, Index part, Index agent, double elapsed, double speed, Vec centre, Vec normal, Vec velocity
)
