from libc.math cimport floor

from ...basics.matrices cimport outer, scaled, widened
from ...basics.noise cimport Key, address, normal_at
from ...basics.rotations cimport elevation_of, frame_from, heading_of
from ...basics.scalars cimport radians, square
from ...basics.vectors cimport *
from .percepts cimport Percepts
from .sensor cimport Sensor, half_size_of, in_frame_of, noise_at
from .vision_space cimport angular_radius, band_step, from_polar, locate, point, ring_width, to_polar

cdef double _OUTLINE_SHARE, _DITHER, _ERROR_IN_CELLS, _DEFOCUS, _LOOK_ERROR, _NEAREST
cdef Index _OUTLINE_RAYS
cdef Key _VISION, _LOOK

cdef Flag in_field(object settings, Index agent, Vec local, double edge)

cdef class Vision:
    cdef public object verdict
    cdef object _settings, _pipeline, _keys, _delay, _stride

    cdef void _report(self, Index thought, Sensor eye, object truth, object tuning, Percepts percepts, Index row)
