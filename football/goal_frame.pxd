from ..basics.closest cimport closest_on_segment
from ..basics.vectors cimport *
from ..simulation.physics.contact cimport first_contact
from ..simulation.physics.obstacles cimport Path

cdef double CLEARANCE, SLIDING, TICK, _NET_FRICTION, _NET_RESTITUTION, _POST_FRICTION, _POST_RESTITUTION
cdef Index HARD, SOFT

cdef Vec in_goal_frame(object goals, Index goal, Vec point)
cdef void sweep_goal(Path path, object goals, Index goal, Flag is_netted)
