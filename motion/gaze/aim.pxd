from ...basics.noise cimport Key, address, uniform_at
from ...basics.rotations cimport from_spherical, heading_of, turned_by
from ...basics.scalars cimport clamp, lerp, radians, wrapped
from ...basics.vectors cimport *
from ...perception.attention.focus cimport Focus
from ...perception.senses.self_knowledge cimport SelfKnowledge

cdef double nan, THOUGHT, GRAVITY, _TASK_STEP, _SHORTEST_GLANCE_SECONDS, _LONGEST_GLANCE_SECONDS
cdef double _GLANCE_HEIGHT_SHARE, _WIDE_GLANCE_CHANCE, _WIDE_GLANCE_FACTOR, _SECONDS_BEFORE_PURSUIT
cdef double _LONGEST_PURSUED_PAUSE_SECONDS, _BOUNCE_LEAD_SECONDS, _SLOWEST_BOUNCE_SPEED, _WALKING_SPEED
cdef double _PATH_DIP_SLOPE, _OVER_THE_SHOULDER, _BACKWARD
cdef Index TICKS_PER_SECOND, _LINGERING_TICKS
cdef Key _GLANCE

cdef class Aim:
    cdef readonly object subject, point, velocity, detail, radius, face, attention, urgent, centring, jumps

cdef class Aimer:
    cdef public Aim aim
    cdef object _amplitude, _size, _keys, _widest, _moves_on, _curious_at, _convincing, _moved_for, _stimulus, _glance
    cdef object _next_glance, _timed_attention, _last_point, _last_step

    cdef void _aim_freely(self, Index row, Index tick, Vec eye, object head, object prompts)
    cdef void _direct(self, Index row, Index tick, Vec eye, Vec point, double weight, double step)
    cdef Flag _keeps_moving(self, Index row, Focus focus)
    cdef Vec _idle_way(self, Index row, Index tick, Mat head, SelfKnowledge own)
    cdef void _glance_anew(self, Index row)
