from ...basics.closest cimport closest_on_segment
from ...basics.scalars cimport clamp
from ...basics.vectors cimport *
from ...motion.body.skeleton cimport Body, Pose

cdef double inf, HUMAN_STATURE, TICK, _BODY_SPAN, _SHORT_OF_TIP, _SKULL_METRES
cdef Index _HEAD, _HIPS, _PART_COUNT, _SKULL, _TIP_L, _TIP_R, _TOE_L, _TOE_R
cdef object _ENDS, _FEET, _HANDS, _RADII, _STARTS

cdef double size_of(Body body, Index agent)
cdef (Vec, Vec) part_ends(object points, Index row, Index part)
cdef double part_radius(Body body, Index agent, Index part)
cdef double span_of(Body body, Index agent)
cdef (double, double) closest_approach(Vec start, Vec end, Vec other_start, Vec other_end)
cdef double first_contact(Vec start, Vec step, Vec root, Vec tip, double reach)
cdef (double, Vec) nearest_sphere(Mat axes, Vec toward)
