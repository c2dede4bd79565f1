"""An adult's proportions in a T-pose: the body of batch trials and of the generated mannequin."""

from dataclasses import replace

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import length
from .figure import HAND_PIECES, JOINT_OF_PIECE, Piece
from .skeleton import HUMAN_STATURE, JOINTS, SIDES, THIGHS, Body, Joint

# The right side; the left is its mirror image.
_REST = {
    "HIPS": (0.0, 0.0, 0.98),
    "SPINE": (0.0, 0.0, 1.10),
    "CHEST": (0.0, 0.0, 1.28),
    "NECK": (0.0, -0.01, 1.52),
    "HEAD": (0.0, 0.0, 1.61),
    "EYE": (0.033, 0.08, 1.69),
    "CLAVICLE": (0.03, 0.0, 1.46),
    "UPPER_ARM": (0.19, 0.0, 1.46),
    "FOREARM": (0.49, 0.0, 1.46),
    "HAND": (0.76, 0.0, 1.46),
    "THIGH": (0.095, 0.0, 0.94),
    "SHIN": (0.095, 0.0, 0.51),
    "FOOT": (0.095, 0.0, 0.08),
}
_SEAT_DEPTH = 0.09  # Metres.
# As in `Body`.
DIGITS = np.array(
    [
        [(0.11, 0.13, 0.04), (0.25, 0.29, 0.09), (0.34, 0.42, 0.12), (0.41, 0.54, 0.14)],
        [(0.15, 0.5, 0.0), (0.16, 0.71, 0.0), (0.165, 0.84, 0.0), (0.17, 0.95, 0.0)],
        [(0.04, 0.51, 0.0), (0.04, 0.74, 0.0), (0.04, 0.88, 0.0), (0.04, 1.0, 0.0)],
        [(-0.06, 0.49, 0.0), (-0.07, 0.7, 0.0), (-0.075, 0.84, 0.0), (-0.08, 0.95, 0.0)],
        [(-0.16, 0.46, 0.0), (-0.175, 0.62, 0.0), (-0.185, 0.73, 0.0), (-0.19, 0.83, 0.0)],
    ]
)
_DIGIT_RADII = (0.052, 0.044, 0.044, 0.042, 0.038)
_PALM_DEPTH_SHARE = 0.08
# Each piece: the shares of its bone between which it lies, and half its width and depth in metres.
_FIGURE = {
    "HIPS": (-0.8, 0.9, 0.165, 0.11),
    "BELLY": (-0.3, 1.3, 0.145, 0.105),
    "CHEST": (-0.2, 0.95, 0.175, 0.115),
    "HEAD": (-0.25, 1.0, 0.08, 0.1),
    "FOREARM": (-0.1, 1.05, 0.04, 0.04),
    "HAND": (0.0, 0.95, 0.045, 0.02),
    "UPPER_ARM": (-0.1, 1.1, 0.05, 0.05),
    "THIGH": (-0.1, 0.65, 0.08, 0.08),
    "KNEE": (0.4, 1.1, 0.065, 0.065),
}


def standard_body(agents: int = 1, stature: float = HUMAN_STATURE) -> Body:
    size = stature / HUMAN_STATURE
    rest = np.array([_REST[joint.name.removesuffix("_L").removesuffix("_R")] for joint in Joint])
    rest[[joint.name.endswith("_L") for joint in Joint], 0] *= -1
    each = (agents, 1, 1)
    body = Body(
        rest=np.tile(rest * size, each),
        present=np.ones((agents, JOINTS), bool),
        stature=np.full(agents, stature),
        elbow_axis=np.tile(np.outer(SIDES, [0.0, 0.0, 1.0]), each),
        knee_axis=np.tile([-1.0, 0.0, 0.0], (agents, 2, 1)),
        palm=np.tile([0.0, 0.0, -1.0], (agents, 2, 1)),
        fingertip=np.tile(np.outer(SIDES, [0.2 * size, 0.0, 0.0]), each),
        digits=np.tile(DIGITS, (agents, 2, 1, 1, 1)),
        digit_tails=np.tile(DIGITS[:, -1], (agents, 2, 1, 1)),
        digit_joints=np.full((agents, 2, len(DIGITS)), 3),
        digit_radius=np.tile(_DIGIT_RADII, (agents, 2, 1)),
        palm_depth=np.full((agents, 2), _PALM_DEPTH_SHARE),
        toe=np.tile([0.0, 0.19 * size, -0.08 * size], (agents, 2, 1)),
        ball=np.tile([0.0, 0.125 * size, -0.06 * size], (agents, 2, 1)),
        seat_depth=np.full(agents, _SEAT_DEPTH * size),
        figure=np.zeros((agents, 0, 0)),
        eye_reach=np.full((agents, 4), np.pi / 2),
        has_arms=np.ones(agents, bool),
        has_legs=np.ones(agents, bool),
    )
    return replace(body, figure=usual_figure(body))


def usual_figure(body: Body) -> Floats:
    """`Body.figure` for one that has no skin: an adult's thickness, along its own bones."""
    rest, size = body.rest, body.size[:, None]
    spans = length(rest[:, JOINT_OF_PIECE + 1] - rest[:, JOINT_OF_PIECE])
    spans[:, Piece.HEAD], spans[:, HAND_PIECES] = body.stature - rest[:, Joint.HEAD, 2], length(body.fingertip)
    spans[:, Piece.HIPS] = length(rest[:, Joint.SPINE] - rest[:, THIGHS].mean(axis=1))
    start, end, wide, deep = np.array([_FIGURE[one.name.removesuffix("_L").removesuffix("_R")] for one in Piece]).T
    half = np.dstack([wide * size, deep * size, spans * (end - start) / 2])
    corner, rounding = half[..., :2].min(axis=2), half.min(axis=2)
    block = half - np.dstack([corner, corner, rounding])
    return np.dstack([0 * spans, 0 * spans, spans * (start + end) / 2, block, corner - rounding, rounding])
