from ...basics.rotations cimport elevation_of, from_spherical, heading_of
from ...basics.scalars cimport clamp
from ...basics.vectors cimport *

cdef Index _INWARD, _OUTWARD, _UPWARD, _DOWNWARD

cdef Vec held_line(Vec line, object reach, Index row)
cdef Vec held_eye(Vec line, object reach, Index row, Index side)
