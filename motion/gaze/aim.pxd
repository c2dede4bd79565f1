from ...basics.noise cimport Key, address, uniform_at
from ...basics.rotations cimport from_spherical, heading_of, turned_by
from ...basics.scalars cimport clamp, lerp, radians, wrapped
from ...basics.vectors cimport *

cdef double nan, THOUGHT, GRAVITY, _TASK_STEP, _SHORTEST_GLANCE_SECONDS, _LONGEST_GLANCE_SECONDS
cdef double _GLANCE_HEIGHT_SHARE, _WIDE_GLANCE_CHANCE, _WIDE_GLANCE_FACTOR, _SECONDS_BEFORE_PURSUIT
cdef double _LONGEST_PURSUED_PAUSE_SECONDS, _BOUNCE_LEAD_SECONDS, _SLOWEST_BOUNCE_SPEED, _WALKING_SPEED
cdef double _PATH_DIP_SLOPE, _OVER_THE_SHOULDER, _BACKWARD
cdef Index TICKS_PER_SECOND, _LINGERING_TICKS
cdef Key _GLANCE
