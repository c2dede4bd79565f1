from ..basics.closest cimport closest_on_triangle
from ..basics.vectors cimport *
from ..motion.body.figure cimport Box, Boxes, box_at
from ..motion.body.skeleton cimport HIPS, Pose

cdef double DECISION, _NEAR_METRES, _FELT_METRES, _FELT_SECONDS, _SLIPPING_SECONDS, _NEAREST_SHARE, CUT_SPEED
cdef Index PERSON, THING, _PROJECTIONS, _MOST_TRIANGLES, _FEELING_PIECES, _PIECES, _HEAD_PIECE

cdef class Touching:
    cdef public object figure, feels
    cdef object _are_apart, _is_solid, _size, _last

    cdef object _pairs(self, object joints, object feels)
    cdef object _track(self, Boxes boxes, object drift)
