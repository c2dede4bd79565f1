"""The mannequin's head: skull, hair, eyes, lids, brows, nose, ears, and a mouth that opens."""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import FORWARD, RIGHT, UP, about, smoothstep
from ...motion.body.skeleton import Joint
from .mannequin_body import JOINT
from .mannequin_cage import Cage, Ring, level_ring, oval

_HEAD = {"head": 1.0}
# Height, half width, front and back.
_SKULL = np.array(
    [
        (1.566, 0.022, 0.080, 0.035),
        (1.574, 0.040, 0.094, 0.005),
        (1.598, 0.061, 0.096, -0.030),
        (1.620, 0.068, 0.097, -0.052),
        (1.642, 0.073, 0.098, -0.071),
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
# Degrees above the line of sight.
_UPPER_LID_DEGREES = 22
_LOWER_LID_DEGREES = -22
_MOUTH_RING = 3  # Of the skull's.
_MOUTH_HEIGHT = _SKULL[_MOUTH_RING, 0]
_MOUTH_CORNERS = 2  # Of the skull's, to each side.
# Loops from the cheeks over the lips into the throat: half width, top, bottom, how far each stands out, and its paint.
_MOUTH = [
    (0.034, 0.0115, -0.0125, 0.0005, "skin"),
    (0.029, 0.0070, -0.0085, 0.002, "skin"),
    (0.027, 0.0040, -0.0045, 0.0055, "lips"),
    (0.026, -0.0003, 0.0003, 0.003, "lips"),
    (0.025, -0.0003, 0.0003, -0.003, "lips"),
    (0.028, 0.0090, -0.0090, -0.008, "mouth"),
    (0.022, 0.0060, -0.0060, -0.040, "mouth"),
]
_SMILE_METRES = 0.0025  # By which its corners rise.
# Between these the cheeks go from the head to the jaw.
_JAW_DEPTH_RANGE = (-0.02, 0.04)
_CHEEK_HEIGHT = 0.04
# Height, half width and how far it stands out.
_NOSE = [(1.712, 0.006, 0.092), (1.69, 0.008, 0.101), (1.662, 0.012, 0.117), (1.651, 0.017, 0.119), (1.645, 0.011, 0.1)]


def add_head(cage: Cage) -> None:
    cage.side = 1.0
    _add_mouth(cage, _add_skull(cage))
    _add_hair(cage)
    cage.loft([cage.ring(level_ring(z, width, front, 0.08, 6), _HEAD) for z, width, front in _NOSE], "skin")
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


def _on_face(x: float, z: float, out: float) -> Floats:
    width, front, back = _profile(z)
    depth = (1 - abs(x / width) ** _SKULL_SQUARENESS) ** (1 / _SKULL_SQUARENESS)
    return np.array([x, (front + back + (front - back) * depth) / 2 + out, z])


def _hinged(cage: Cage, points: Floats, shares: Floats) -> Ring:
    """A ring whose points each follow the jaw by their share."""
    pairs = zip(points, shares.tolist(), strict=True)
    return [cage.ring(point[None], {"head": 1 - share, "jaw": share})[0] for point, share in pairs]


def _add_skull(cage: Cage) -> Ring:
    """Returns the rim of the hole that it leaves for the mouth, from the right corner over the top."""
    rings = []
    for z in _SKULL[:, 0]:
        points, below = _section(z), smoothstep(np.array(1 / 2 + (_MOUTH_HEIGHT - z) / _CHEEK_HEIGHT))
        rings.append(_hinged(cage, points, below * np.interp(points[:, 1], _JAW_DEPTH_RANGE, (0, 1))))
    hole = [corner % _SKULL_CORNERS for corner in range(-_MOUTH_CORNERS, _MOUTH_CORNERS + 1)]
    cage.face(rings[0], "skin")
    for at in range(1, len(rings)):
        cage.bridge(rings[at - 1], rings[at], "skin", hole[:-1] if at in (_MOUTH_RING, _MOUTH_RING + 1) else ())
    cage.face(rings[-1], "skin")
    under, level, over = ([ring[corner] for corner in hole] for ring in rings[_MOUTH_RING - 1 : _MOUTH_RING + 2])
    return [level[-1], *over[::-1], level[0], *under]


def _add_mouth(cage: Cage, rim: Ring) -> None:
    angles = np.arange(len(rim)) * 2 * np.pi / len(rim)
    across, up, rings = np.cos(angles), np.sin(angles), [rim]
    for width, top, bottom, out, _ in _MOUTH:
        heights = _MOUTH_HEIGHT + np.where(up > 0, top, -bottom) * up + _SMILE_METRES * across**2
        points = np.array([_on_face(x, z, out) for x, z in zip(width * across, heights, strict=True)])
        rings.append(_hinged(cage, points, (1 - np.sign(up) * np.abs(up.round(6)) ** 0.6) / 2))
    cage.loft(rings, ["skin", *(paint for *_, paint in _MOUTH)], open_start=True)
    for bone, rise, out in (("head", 0.001, -0.0085), ("jaw", -0.005, -0.012)):
        row = [
            _on_face(x, _MOUTH_HEIGHT + rise, out - 8 * x**2) for x in (-0.021, -0.018, -0.009, 0, 0.009, 0.018, 0.021)
        ]
        cage.loft([cage.ring(oval(at, 0.002 * FORWARD, 0.0045 * UP, 4), {bone: 1.0}) for at in row], "eye")


def _add_line(cage: Cage, points: list[tuple[float, float]], radius: float, paint: str, bone: str) -> None:
    """A tapered line on the face, through five points given by x and z."""
    path = [_on_face(x, z, -0.0005) for x, z in points]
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
    for pole, tilt, radius, bone, rim in (
        (UP, _UPPER_LID_DEGREES, 1.14, "upper_eyelid.{}", "hair"),
        (-UP, _LOWER_LID_DEGREES, 1.08, "lower_eyelid.{}", "skin"),
    ):
        tilted = about(RIGHT, np.radians(np.array(tilt))) @ pole
        shell = [(90, 0.85), (91, radius), (84, radius), (55, radius), (25, radius)]
        rings = [cage.ring(_parallel(tilted, angle, _EYE_RADIUS * size), {bone: 1}) for angle, size in shell]
        cage.loft(rings, [rim, rim, rim, "skin", "skin"], open_start=True)
