from ..basics.closest cimport closest_on_triangle
from ..basics.vectors cimport *
from ..motion.body.figure cimport Box, box_at
from ..motion.body.skeleton cimport HIPS

cdef double DECISION, _NEAR_METRES, _FELT_METRES, _FELT_SECONDS, _SLIPPING_SECONDS, _NEAREST_SHARE, CUT_SPEED
cdef Index PERSON, THING, _PROJECTIONS, _MOST_TRIANGLES, _FEELING_PIECES, _PIECES, _HEAD_PIECE
