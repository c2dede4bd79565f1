from ...basics.rotations cimport spherical_frame, turned_by
from ...basics.vectors cimport *

cdef Vec to_goal_frame(object post, Index row, Vec point)
cdef Vec from_goal_frame(object post, Index row, Vec point)
