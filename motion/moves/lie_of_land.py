"""The slope of the ground that a dive lands on, and the feet's footing on it. In the body's own units."""

import numpy as np

from ...basics.arrays import Floats, Ints, select
from ...basics.geometry import clamp, direction_of, dot, limit_length, turned_by
from ..body.controls import FOOT_GROUND, FOOT_SLOPE, FOOT_TARGET
from ..body.ground import Surfaces
from ..control.control_rig import ControlRig
from ..locomotion.footing import ground_at

_FELT_ALONG_DIVE = (0.6, 1.2, 1.8)
_MOST_UNEVENNESS = 0.3  # From the plane. Anything higher is a thing that stands on the ground.
_EASING_SPEED = 2.5  # The most that the root's slope changes in a unit of time.
_LEVELLING_SPEED = 0.3
_KEPT_TIME = 0.1


def slope_beside(rig: ControlRig, rows: Ints, side: Floats, surfaces: Surfaces) -> tuple[Floats, Floats]:
    """The plane that best fits the ground to that `side` (n,): its slope (n, 2), and its height (n,) at the root."""
    root, scale = select(rig.root, rows), rig.build.scale[rows]
    way, level, slopes = direction_of(root.heading - side * np.pi / 2), root.origin[:, 2], []
    # The root's height lags behind the ground when it runs up or down.
    start = ground_at(surfaces, root.origin[:, None, :2], level, scale)[0][:, 0]
    start = np.where(np.abs(start - level) < _MOST_UNEVENNESS, start, level)
    for distance in _FELT_ALONG_DIVE:
        height, slope = ground_at(surfaces, (root.origin[:, :2] + way * distance)[:, None], level, scale)
        level = np.where(np.isnan(height[:, 0]), level, height[:, 0])
        slopes.append(slope[:, 0])
    slope, furthest = np.median(slopes, axis=0), _FELT_ALONG_DIVE[-1]
    error = level - start - furthest * dot(slope, way)
    error *= (np.abs(error) < _MOST_UNEVENNESS) & np.any(slopes, axis=(0, 2))
    return slope + way * (error / furthest)[:, None], start


def lean_root(rig: ControlRig, rows: Ints, slope: Floats, level: Floats) -> None:
    """A step of easing the root onto that plane, and of keeping each foot's ground on it as the foot travels."""
    root, most = rig.root, _EASING_SPEED * rig.step[rows]
    root.slope[rows] += limit_length(slope - root.slope[rows], most)
    rise = clamp(level - root.origin[rows, 2], -_LEVELLING_SPEED * rig.step[rows], _LEVELLING_SPEED * rig.step[rows])
    root.origin[rows, 2] += rise
    controls, local = rig.curves.value[rows], turned_by(slope, -root.heading[rows])[:, None]
    ground, tilt = controls[:, FOOT_GROUND[:, 0]] - rise[:, None], controls[:, FOOT_SLOPE]
    wanted = dot(controls[:, FOOT_TARGET[:, :2]], local) + (level - root.origin[rows, 2])[:, None]
    ground += clamp(wanted - ground, -2 * most[:, None], 2 * most[:, None])
    tilt += limit_length(local - tilt, most[:, None])
    footing = np.hstack([ground, tilt.reshape(len(rows), -1)])
    rig.curves.restart(rows, np.r_[FOOT_GROUND[:, 0], FOOT_SLOPE.ravel()], footing, 0 * footing, _KEPT_TIME)
