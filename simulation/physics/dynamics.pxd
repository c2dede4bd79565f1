from ...basics.rotations cimport from_rotation_vector
from ...basics.vectors cimport *
from .bodies cimport Neighbours
from .flight cimport acceleration, bounce, rolling_resistance
from .holding cimport carry, change_hands, leave_holder, try_to_catch
from .meshes cimport Triangles
from .obstacles cimport Path, note_impact
from .sleep cimport is_asleep, nudge
from .state cimport PropState

cdef double inf, LEAST_BOUNCE, TICK
cdef Index GROUND, HAND_PARTS, _BOUNCES_PER_TICK
