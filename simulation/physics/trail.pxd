from ...basics.rotations cimport to_quaternion
from ...basics.vectors cimport *
