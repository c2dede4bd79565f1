from ...basics.closest cimport closest_on_segment
from ...basics.scalars cimport clamp, smoothstep
from ...basics.vectors cimport *
from ...motion.body.skeleton cimport Body, Pose
from .contact cimport first_contact, nearest_sphere, part_ends, part_radius, span_of
from .obstacles cimport Path
from .state cimport PropState

cdef double inf, CLEARANCE, SLIDING, TICK, _BODY_FRICTION, _FASTEST_TAKEN, _KNUCKLES
cdef Index HAND_PARTS, _HIPS, _OLD_ROOT, _OLD_TIP, _PARTS, _PUSHES, _ROOT, _TIP
cdef object _ARMS, _LIMBS

cdef Flag is_taking(object bodies, Index agent, Index stimulus, Vec velocity)
cdef Flag spares(object bodies, Index agent, Index part, Index stimulus, Vec velocity)
cdef Flag is_with(PropState props, Index prop, Index agent)

cdef class Neighbours:
    cdef object _props, _prop, _agent, _first, _ends, _radius, _is_solid

    cdef void _place_parts(self, Index pair, object old, object new, Body body)
    cdef void _choose_solid_parts(self, Index pair, object bodies)
    cdef double _gap(self, Index pair, Index part)
    cpdef double gap_to_solid(self, Index prop)
    cpdef double gap_to(self, Index prop, Index agent)
    cdef void sweep(self, Path path)
    cdef void _sweep_part(self, Path path, Index pair, Index part)
    cdef void push_clear(self, object floor)
    cdef void _push_out(self, Index prop, double radius, double floor)
    cdef Vec _way_out(self, Index pair, Vec centre, double radius, double floor)
