"""Where the skin of each finger ends, and how thick the fingers and palms are."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...basics.arrays import Floats
from ...basics.digits import Digits, hand_frames
from ...basics.geometry import closest_on_segment, dot, length, reject, unit
from ...motion.body.skeleton import HANDS, Joint
from .armature.bones import NO_BONE
from .fitting.fit import Fit, SkinHand
from .skin_points import Measured, carried_points

# Lengths are shares of the hand's.
_READ_RADIUS = 1.4
_THICKEST_DIGIT = 0.13
_THINNEST_DIGIT = 0.02
_TIP_LENGTH = 0.04
_PALM_SPAN = (0.2, 0.5)  # From the wrist.
_PALM_HALF_WIDTH = 0.15
_PALM_QUANTILE = 0.85
_PAD_QUANTILE = 0.95
_LEAST_POINTS = 4
_DIGITS = 5


def hands_of(obj: Any, fit: Fit, meshes: Sequence[Any], measured: Measured) -> tuple[SkinHand, ...]:
    """Left and right, or none if they have no skin."""
    body, hands = fit.body, []
    if not fit.hands or NO_BONE in fit.own_bones[HANDS]:
        return ()
    for side, joint in enumerate((Joint.HAND_L, Joint.HAND_R)):
        size, frame = float(length(body.fingertip[0, side])), hand_frames(body.fingertip[0], body.palm[0])[side]
        points = carried_points(obj, fit, meshes, joint, _READ_RADIUS * size, measured) @ frame / size
        if len(points) < _LEAST_POINTS:
            return ()
        if (known := (fit, "hand", side, points.tobytes())) not in measured:
            measured[known] = _measures(fit, side, points)
        *tips_and_radii, depth = measured[known].tolist()
        hands.append(SkinHand(tuple(tips_and_radii[:-_DIGITS]), tuple(tips_and_radii[-_DIGITS:]), depth))
    return tuple(hands)


def _measures(fit: Fit, side: int, points: Floats) -> Floats:
    """In a row: the digits' tips, their radii, and the depth of the palm."""
    body = fit.body
    digits, radii = body.digits[0, side].copy(), body.digit_radius[0, side].copy()
    real = [digit for digit, bones in enumerate(fit.hands[side].chains) if bones]
    if real:
        _fit_digits(points, digits, Digits.of(digits, body.digit_joints[0, side]).pads, radii, real)
    in_palm = (np.abs(points[:, 0]) < _PALM_HALF_WIDTH) & (np.digitize(points[:, 1], _PALM_SPAN) == 1)
    depth = np.quantile(points[in_palm, 2], _PALM_QUANTILE) if in_palm.sum() >= _LEAST_POINTS else 0.0
    return np.concatenate([digits[:, -1].ravel(), radii, [max(depth, radii.min())]]).round(4)


def _fit_digits(points: Floats, digits: Floats, pads: Floats, radii: Floats, real: list[int]) -> None:
    """In place. A vertex belongs to the bone that it is nearest to."""
    each = points[:, None, None]
    gaps = length(each - closest_on_segment(each, digits[real, :-1], digits[real, 1:])).reshape(len(points), -1)
    owner, bone = np.divmod(gaps.argmin(axis=1), 3)
    for at, digit in enumerate(real):
        joint, way = digits[digit, 2], unit(digits[digit, 3] - digits[digit, 2])
        own = points[(owner == at) & (bone == 2)] - joint
        own = own[length(reject(own, way)) < _THICKEST_DIGIT]
        if len(own) >= _LEAST_POINTS and (along := dot(own, way)).max() > _TIP_LENGTH:
            way = unit(own[along > along.max() - _TIP_LENGTH].mean(axis=0))
            digits[digit, 3] = joint + way * dot(own, way).max()
            radii[digit] = max(np.quantile(dot(reject(own, way), pads[digit]), _PAD_QUANTILE), _THINNEST_DIGIT)
