"""Where a camera must stand to show some points."""

import numpy as np

from ...basics.arrays import Floats


def stand_for(cloud: Floats, rotation: Floats, window: Floats) -> Floats:
    """The nearest place from which all of `cloud` (n, 3) lies in the window, and in its middle.

    The camera looks along the y axis of `rotation`. `window` (2, 2) has the lowest and the highest corner of the part
    of the picture to fill, as tangents to the right and up.
    """
    local = cloud @ rotation
    across, ahead = local[:, ::2], local[:, 1:2]
    # Each edge of the window is a plane, which is pushed in until it touches a point.
    low, high = (across - window[0] * ahead).min(axis=0), (across - window[1] * ahead).max(axis=0)
    depth = ((low - high) / (window[1] - window[0])).min()
    x, z = (low + high + window.sum(axis=0) * depth) / 2
    return rotation @ np.array([x, depth, z])
