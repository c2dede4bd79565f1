"""The mannequin's head: skull, hair, eyes, lids, brows, nose, mouth and ears."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import FORWARD, RIGHT, UP, about
from ...motion.body.skeleton import Joint
from .mannequin_body import JOINT
from .mannequin_cage import Cage, level_ring, oval

_HEAD = {"head": 1.0}
# Height, half width, front and back.
_SKULL = np.array(
    [
        (1.566, 0.022, 0.080, 0.035),
        (1.574, 0.040, 0.094, 0.005),
        (1.602, 0.063, 0.096, -0.035),
        (1.640, 0.073, 0.098, -0.070),
        (1.668, 0.078, 0.096, -0.088),
        (1.692, 0.078, 0.091, -0.095),
        (1.718, 0.079, 0.099, -0.098),
        (1.752, 0.073, 0.089, -0.091),
        (1.778, 0.052, 0.060, -0.068),
        (1.790, 0.020, 0.020, -0.030),
    ]
)
_SKULL_CORNERS = 16
_SKULL_SQUARENESS = 2.4
# From the forehead round to the nape.
_HAIRLINE = (1.752, 1.753, 1.750, 1.712, 1.700, 1.690, 1.655, 1.640, 1.636)
_EYE_RADIUS = 0.0175
# Degrees from the line of sight at which each paint ends.
_EYEBALL = [(9, "pupil"), (16, "pupil"), (32, "iris"), (55, "eye"), (90, "eye"), (135, "eye")]
# Height, half width and how far it stands out.
_NOSE = [(1.712, 0.006, 0.092), (1.69, 0.008, 0.101), (1.662, 0.012, 0.117), (1.651, 0.017, 0.119), (1.645, 0.011, 0.1)]


def add_head(cage: Cage) -> None:
    cage.side = 1.0
    cage.loft([cage.ring(_section(z), _HEAD) for z in _SKULL[:, 0]], "skin")
    _add_hair(cage)
    cage.loft([cage.ring(level_ring(z, width, front, 0.08, 6), _HEAD) for z, width, front in _NOSE], "skin")
    _add_line(
        cage, [(-0.024, 1.626), (-0.014, 1.621), (0, 1.619), (0.014, 1.621), (0.024, 1.626)], 0.003, "lips", "head"
    )
    for side in (-1.0, 1.0):
        cage.side = side
        _add_eye(cage)
        _add_line(
            cage,
            [(0.014, 1.7125), (0.02, 1.714), (0.036, 1.7175), (0.048, 1.716), (0.056, 1.711)],
            0.0042,
            "hair",
            "eyebrow.{}",
        )
        ear = [(0.068, 0.6), (0.08, 0.85), (0.087, 1.0), (0.089, 0.6)]
        rings = [oval((x, 0.07 - x, 1.676), 0.014 * size * FORWARD, 0.024 * size * UP, 6) for x, size in ear]
        cage.loft([cage.ring(ring, _HEAD) for ring in rings], "skin")


def _profile(z: float) -> tuple[float, float, float]:
    width, front, back = (float(np.interp(z, _SKULL[:, 0], column)) for column in _SKULL[:, 1:].T)
    return width, front, back


def _section(z: float) -> Floats:
    return level_ring(z, *_profile(z), _SKULL_CORNERS, _SKULL_SQUARENESS)


def _add_line(cage: Cage, points: list[tuple[float, float]], radius: float, paint: str, bone: str) -> None:
    """A tapered line on the face, through five points given by x and z."""
    path = []
    for x, z in points:
        width, front, back = _profile(z)
        depth = (1 - abs(x / width) ** _SKULL_SQUARENESS) ** (1 / _SKULL_SQUARENESS)
        path.append((x, (front + back + (front - back) * depth) / 2 - 0.0005, z))
    cage.cord(np.array(path), [radius * taper for taper in (0.6, 1, 1, 0.9, 0.5)], [{bone: 1.0}] * len(path), paint, UP)


def _add_hair(cage: Cage) -> None:
    hairline = np.array([*_HAIRLINE, *_HAIRLINE[-2:0:-1]])
    centre = np.array([0.0, 0.0, 1.69])
    quiff = np.maximum(np.cos(np.arange(_SKULL_CORNERS) * 2 * np.pi / _SKULL_CORNERS), 0.0)[:, None] * (
        0.0,
        0.009,
        0.007,
    )
    rings = []
    for rise, swell, lift in [
        (0, 0.95, 0),
        (0, 1.05, 0.3),
        (0.3, 1.08, 1),
        (0.6, 1.09, 1),
        (0.87, 1.1, 0.8),
        (1, 1.1, 0.4),
    ]:
        heights = hairline + rise * (_SKULL[-1, 0] - hairline)
        scalp = np.array([_section(z)[corner] for corner, z in enumerate(heights)])
        rings.append(cage.ring(centre + (scalp - centre) * swell + quiff * lift, _HEAD))
    cage.loft(rings, "hair", open_start=True)


def _parallel(pole: Floats, degrees: float, radius: float) -> Floats:
    """A circle on a sphere about the eye, at an angle from `pole`, which lies in the midplane."""
    angle = np.radians(degrees)
    centre, across = JOINT[Joint.EYE_R] + pole * radius * np.cos(angle), radius * np.sin(angle)
    return oval(centre, across * RIGHT, across * np.cross(pole, RIGHT), 8)


def _add_eye(cage: Cage) -> None:
    rings = [cage.ring(_parallel(FORWARD, angle, _EYE_RADIUS), {"eye.{}": 1}) for angle, _ in _EYEBALL]
    cage.loft(rings, [paint for _, paint in _EYEBALL])
    for pole, tilt, radius, bone, rim in ((UP, 27, 1.16, "upper_eyelid.{}", "hair"), (-UP, -30, 1.1, "head", "skin")):
        tilted = about(RIGHT, np.radians(np.array(tilt))) @ pole
        shell = [(90, 0.85), (91, radius), (84, radius), (55, radius), (25, radius)]
        rings = [cage.ring(_parallel(tilted, angle, _EYE_RADIUS * size), {bone: 1}) for angle, size in shell]
        cage.loft(rings, [rim, rim, rim, "skin", "skin"], open_start=True)
