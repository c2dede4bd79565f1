from ...basics.rotations cimport frame_from, rotation_between
from ...basics.scalars cimport clamp, radians
from ...basics.vectors cimport *
from ...perception.senses.sensor cimport Sensor
from ..body.skeleton cimport HEAD, Body, Pose
from .aim cimport Aimer
from .eye_limits cimport held_eye
from .eyes cimport Eyes
from .gestures cimport Gestures
from .head cimport Head
from .lids cimport Lids
from .scanning cimport Scanning

cdef double TICK, _NEAREST_VERGENCE_SEPARATIONS, _FASTEST_EYES_PER_TICK, _FASTEST_VERGENCE_SHARE_PER_TICK
cdef Index DIRECTED, FOLLOWED, TICKS_PER_THOUGHT, _EYE_L, _EYE_R

cdef class Gaze:
    cdef public object focal_distance, point
    cdef public Eyes eyes
    cdef Head _head
    cdef Aimer _aimer
    cdef Lids _lids
    cdef Scanning _scanning
    cdef Gestures _gestures
    cdef object _is_expressive, _dives, _reach, _is_limited, _nearest, _eye_shift, _in_head, _last_head

    cdef void _converge(self, Index row, Index tick, Pose pose, Vec eye, Mat head)
    cdef double _slow_the_eyes(self, Index row, Index tick, double distance, Mat head)
