from ...basics.rotations cimport to_quaternion
from ...basics.vectors cimport *
from .state cimport PropState
