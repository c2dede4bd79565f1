from ..basics.vectors cimport *
from ..motion.body.skeleton cimport Body, Pose
from .physics.contact cimport closest_approach

cdef double _RADIUS
cdef Index _HIPS, _HEAD, _FOOT_L, _FOOT_R

cdef class BodyOccluders:
    cdef object _targets, _target_radius, _owner, _agents, _foot, _head, _radius, _discs

    cdef Index _list_between(self, Vec eye, Index stimulus, object rows)
    cdef Flag _meets(self, Index row, Vec start, Vec end)
