from ...basics.rotations cimport frame_from, rotation_between
from ...basics.scalars cimport clamp, radians
from ...basics.vectors cimport *
from ..body.skeleton cimport HEAD
from .eye_limits cimport held_eye

cdef double TICK, _NEAREST_VERGENCE_SEPARATIONS, _FASTEST_EYES_PER_TICK, _FASTEST_VERGENCE_SHARE_PER_TICK
cdef Index DIRECTED, FOLLOWED, TICKS_PER_THOUGHT, _EYE_L, _EYE_R
