"""A ball's size."""

import numpy as np
from bpy.types import Object, Scene

from ...basics.arrays import Floats
from ...basics.geometry import length
from ..data.bounds import bounding_box, parts_of
from ..data.units import metres_per_unit


def ball_box(scene: Scene, ball: Object) -> tuple[Floats, float]:
    """From the origin to the centre, in the ball's own turned frame, and the radius; both in metres."""
    unit, (origin, turn, _) = metres_per_unit(scene), ball.matrix_world.decompose()
    centre, axes = bounding_box(ball, parts_of(ball), unit)
    return (centre - np.array(origin) * unit) @ np.array(turn.to_matrix()), float(length(axes.T).max())
