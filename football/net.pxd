from ..basics.scalars cimport clamp
from ..basics.vectors cimport *
from ..simulation.physics.state cimport PropState
from .goal_frame cimport in_goal_frame

cdef double TICK, _FULL_STRETCH_SPEED, _LEAST_SPRING_BACK_SPEED, _SPRING_BACK_SECONDS, _TANGLED_STOP_SECONDS
