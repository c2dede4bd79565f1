"""The mannequin's shape below the head, and its bones. Metres, in the character's frame, in a T-pose."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import FORWARD, RIGHT, UP
from ...motion.body.skeleton import Joint
from ...motion.body.standard_body import standard_body
from .mannequin_cage import Cage, Ring, Weights, level_ring, oval

JOINT = standard_body().rest[0]

# Height, half width, front, back, the paint below the ring, and weights.
_TRUNK: list[tuple[float, float, float, float, str, Weights]] = [
    (0.905, 0.178, 0.088, -0.112, "shorts", {"hips": 0.55, "thigh.{}": 0.45}),
    (0.965, 0.170, 0.094, -0.116, "shorts", {"hips": 0.85, "thigh.{}": 0.15}),
    (1.012, 0.155, 0.094, -0.100, "shorts", {"hips": 1}),
    (1.004, 0.165, 0.104, -0.110, "trim", {"hips": 1}),
    (1.022, 0.163, 0.104, -0.107, "trim", {"hips": 1}),
    (1.10, 0.143, 0.100, -0.088, "jersey", {"hips": 0.5, "spine": 0.5}),
    (1.20, 0.148, 0.105, -0.092, "jersey", {"spine": 0.9, "chest": 0.1}),
    (1.295, 0.166, 0.120, -0.106, "jersey", {"spine": 0.4, "chest": 0.6}),
    (1.375, 0.176, 0.128, -0.114, "jersey", {"chest": 1}),
    (1.455, 0.182, 0.104, -0.108, "jersey", {"chest": 1}),
    (1.502, 0.160, 0.060, -0.084, "jersey", {"chest": 1}),
    (1.530, 0.074, 0.052, -0.074, "jersey", {"chest": 0.9, "neck": 0.1}),
    (1.546, 0.064, 0.050, -0.071, "trim", {"chest": 0.7, "neck": 0.3}),
    (1.538, 0.053, 0.043, -0.062, "trim", {"chest": 0.6, "neck": 0.4}),
    (1.575, 0.050, 0.044, -0.058, "skin", {"neck": 0.9, "head": 0.1}),
    (1.615, 0.051, 0.048, -0.058, "skin", {"neck": 0.4, "head": 0.6}),
    (1.670, 0.052, 0.048, -0.066, "skin", {"head": 1}),
]
_TRUNK_CORNERS = 12
_LIMB_CORNERS = 8
_ARMPIT = 8  # The lowest of the three rings round the armhole.
# The armhole's rim from the front over the top, as rings above the armpit and corners, with the arm's share of each.
_ARMHOLE = [(1, 2, 0.25), (2, 2, 0.15), (2, 3, 0.2), (2, 4, 0.15), (1, 4, 0.25), (0, 4, 0.1), (0, 3, 0.2), (0, 2, 0.1)]

# Distance from the midline, half depth, half height, paint and weights.
_ARM: list[tuple[float, float, float, str, Weights]] = [
    (0.215, 0.066, 0.058, "jersey", {"shoulder.{}": 0.25, "upper_arm.{}": 0.75}),
    (0.27, 0.063, 0.061, "jersey", {"upper_arm.{}": 1}),
    (0.325, 0.054, 0.051, "jersey", {"upper_arm.{}": 1}),
    (0.35, 0.055, 0.050, "trim", {"upper_arm.{}": 1}),
    (0.44, 0.047, 0.044, "jersey", {"upper_arm.{}": 0.95, "forearm.{}": 0.05}),
    (0.49, 0.041, 0.041, "jersey", {"upper_arm.{}": 0.5, "forearm.{}": 0.5}),
    (0.545, 0.046, 0.045, "jersey", {"upper_arm.{}": 0.05, "forearm.{}": 0.95}),
    (0.63, 0.039, 0.037, "jersey", {"forearm.{}": 1}),
    (0.71, 0.030, 0.028, "jersey", {"forearm.{}": 1}),
    (0.745, 0.026, 0.024, "jersey", {"forearm.{}": 1}),
]
_GLOVE: list[tuple[float, float, float, str, Weights]] = [
    (0.712, 0.036, 0.034, "boots", {"forearm.{}": 1}),
    (0.716, 0.038, 0.036, "boots", {"forearm.{}": 1}),
    (0.748, 0.037, 0.033, "boots", {"forearm.{}": 0.7, "hand.{}": 0.3}),
    (0.765, 0.035, 0.027, "gloves", {"forearm.{}": 0.3, "hand.{}": 0.7}),
    (0.795, 0.050, 0.026, "gloves", {"hand.{}": 1}),
    (0.85, 0.055, 0.021, "gloves", {"hand.{}": 1}),
    (0.872, 0.050, 0.014, "gloves", {"hand.{}": 1}),
]
# Height, half width, front, back, paint and weights.
_LEG: list[tuple[float, float, float, float, str, Weights]] = [
    (0.82, 0.088, 0.090, -0.096, "shorts", {"hips": 0.1, "thigh.{}": 0.9}),
    (0.70, 0.085, 0.090, -0.086, "shorts", {"thigh.{}": 1}),
    (0.675, 0.085, 0.089, -0.085, "shorts", {"thigh.{}": 1}),
    (0.69, 0.070, 0.078, -0.072, "shorts", {"thigh.{}": 1}),
    (0.63, 0.066, 0.074, -0.064, "skin", {"thigh.{}": 1}),
    (0.56, 0.055, 0.060, -0.052, "skin", {"thigh.{}": 0.92, "shin.{}": 0.08}),
    (0.51, 0.051, 0.060, -0.047, "skin", {"thigh.{}": 0.5, "shin.{}": 0.5}),
    (0.455, 0.049, 0.047, -0.054, "skin", {"thigh.{}": 0.06, "shin.{}": 0.94}),
    (0.452, 0.054, 0.051, -0.060, "trim", {"thigh.{}": 0.04, "shin.{}": 0.96}),
    (0.42, 0.056, 0.050, -0.068, "trim", {"shin.{}": 1}),
    (0.35, 0.057, 0.048, -0.076, "socks", {"shin.{}": 1}),
    (0.23, 0.040, 0.038, -0.048, "socks", {"shin.{}": 1}),
    (0.13, 0.032, 0.035, -0.037, "socks", {"shin.{}": 0.95, "foot.{}": 0.05}),
    (0.085, 0.033, 0.040, -0.041, "socks", {"shin.{}": 0.4, "foot.{}": 0.6}),
    (0.04, 0.028, 0.036, -0.036, "socks", {"foot.{}": 1}),
]
# In plain clothes, these stand in for the glove and the leg.
_BARE_HAND: list[tuple[float, float, float, str, Weights]] = [
    (0.70, 0.033, 0.031, "trim", {"forearm.{}": 1}),
    (0.704, 0.035, 0.033, "trim", {"forearm.{}": 1}),
    (0.742, 0.032, 0.029, "trim", {"forearm.{}": 0.9, "hand.{}": 0.1}),
    (0.738, 0.027, 0.021, "trim", {"forearm.{}": 0.8, "hand.{}": 0.2}),
    (0.765, 0.029, 0.019, "skin", {"forearm.{}": 0.3, "hand.{}": 0.7}),
    (0.795, 0.044, 0.019, "skin", {"hand.{}": 1}),
    (0.85, 0.049, 0.015, "skin", {"hand.{}": 1}),
    (0.872, 0.046, 0.010, "skin", {"hand.{}": 1}),
]
_BARE_FINGER_SHARE = 0.82  # Of a gloved one's radius.
_TROUSER_LEG: list[tuple[float, float, float, float, str, Weights]] = [
    (0.82, 0.086, 0.088, -0.094, "shorts", {"hips": 0.1, "thigh.{}": 0.9}),
    (0.70, 0.077, 0.083, -0.079, "shorts", {"thigh.{}": 1}),
    (0.57, 0.063, 0.068, -0.062, "shorts", {"thigh.{}": 0.92, "shin.{}": 0.08}),
    (0.51, 0.060, 0.067, -0.058, "shorts", {"thigh.{}": 0.5, "shin.{}": 0.5}),
    (0.45, 0.059, 0.058, -0.064, "shorts", {"thigh.{}": 0.06, "shin.{}": 0.94}),
    (0.33, 0.058, 0.053, -0.072, "shorts", {"shin.{}": 1}),
    (0.13, 0.049, 0.052, -0.055, "shorts", {"shin.{}": 1}),
    (0.095, 0.049, 0.054, -0.055, "shorts", {"shin.{}": 0.8, "foot.{}": 0.2}),
    (0.11, 0.032, 0.036, -0.037, "shorts", {"shin.{}": 0.7, "foot.{}": 0.3}),
    (0.04, 0.028, 0.036, -0.036, "socks", {"foot.{}": 1}),
]
# How far forward, half width, bottom and top.
_BOOT = [
    (-0.062, 0.022, 0.006, 0.07),
    (-0.05, 0.038, 0.0, 0.098),
    (0.0, 0.042, 0.0, 0.1),
    (0.045, 0.043, 0.0, 0.098),
    (0.09, 0.048, 0.0, 0.066),
    (0.135, 0.049, 0.0, 0.05),
    (0.178, 0.036, 0.003, 0.042),
    (0.194, 0.016, 0.01, 0.03),
]
# The knuckle, from the wrist; the finger, from its knuckle; and its radius.
_FINGERS = {
    "thumb": ((0.025, 0.028, -0.006), (0.078, 0.052, -0.02), 0.0165),
    "index": ((0.098, 0.038, 0.0), (0.09, 0.007, 0.0), 0.0135),
    "middle": ((0.1, 0.0128, 0.0), (0.1, 0.003, 0.0), 0.0135),
    "ring": ((0.098, -0.0128, 0.0), (0.09, -0.003, 0.0), 0.0135),
    "pinky": ((0.094, -0.038, 0.0), (0.074, -0.008, 0.0), 0.0125),
}
_PHALANGES = (0.0, 0.42, 0.73, 1.0)


@dataclass(frozen=True)
class Bone:
    """A name that holds "{}" makes a pair, given here for the right side."""

    name: str
    parent: str
    head: Floats
    tail: Floats


def bones() -> list[Bone]:
    """Parents first."""
    ball = JOINT[Joint.FOOT_R] * (1, 0, 0) + (0, 0.125, 0.02)
    trunk = ["hips", "spine", "chest", "neck", "head"]
    arm = ["shoulder.{}", "upper_arm.{}", "forearm.{}", "hand.{}"]
    leg = ["thigh.{}", "shin.{}", "foot.{}"]
    eye, wrist = JOINT[Joint.EYE_R], JOINT[Joint.HAND_R]
    hinge = JOINT[Joint.HEAD] + 0.04 * UP
    chains = [
        ("", trunk, [*JOINT[: Joint.EYE_L], JOINT[Joint.HEAD] + 0.19 * UP]),
        ("head", ["eye.{}"], [eye, eye + 0.03 * FORWARD]),
        ("head", ["upper_eyelid.{}"], [eye, eye + 0.02 * FORWARD + 0.01 * UP]),
        ("head", ["lower_eyelid.{}"], [eye, eye + 0.02 * FORWARD - 0.01 * UP]),
        ("head", ["jaw"], [hinge, hinge + 0.085 * FORWARD - 0.07 * UP]),
        ("head", ["eyebrow.{}"], [eye + 0.026 * UP, eye + 0.026 * UP + 0.02 * FORWARD]),
        ("chest", arm, [*JOINT[Joint.CLAVICLE_R : Joint.THIGH_L], wrist + 0.1 * RIGHT]),
        ("hips", leg, [*JOINT[Joint.THIGH_R :], ball]),
        ("foot.{}", ["toe.{}"], [ball, ball + 0.065 * FORWARD]),
        *(("hand.{}", _finger_bones(finger), list(_along_finger(finger, _PHALANGES))) for finger in _FINGERS),
    ]
    return [
        Bone(name, above, head, tail)
        for parent, names, points in chains
        for name, above, (head, tail) in zip(names, [parent, *names], pairwise(points), strict=False)
    ]


def add_body(cage: Cage, plain_clothes: bool) -> None:
    rings = [cage.ring(level_ring(*row[:4], _TRUNK_CORNERS, 2.3), row[5]) for row in _TRUNK]
    for index, (below, above) in enumerate(pairwise(rings)):
        cage.bridge(below, above, _TRUNK[index + 1][4], (2, 3, 8, 9) if index in (_ARMPIT, _ARMPIT + 1) else ())
    cage.face(rings[-1], "skin")
    crotch = cage.ring(np.array([[0.0, -0.008, 0.845]]), {"hips": 0.6, "thigh.{}": 0.4})
    for side in (-1, 1):
        cage.side = side
        _add_arm(cage, [rings[_ARMPIT + rise][side * corner] for rise, corner, _ in _ARMHOLE], "LR"[side > 0])
        _add_hand(cage, plain_clothes)
        _add_leg(cage, [rings[0][side * corner] for corner in range(7)] + crotch, plain_clothes)
        _add_boot(cage)


def _arm_rings(cage: Cage, rows: list[tuple[float, float, float, str, Weights]], squareness: float) -> list[Ring]:
    height = JOINT[Joint.HAND_R, 2]
    return [
        cage.ring(oval((x, 0.0, height), depth * FORWARD, thickness * UP, _LIMB_CORNERS, squareness), weights)
        for x, depth, thickness, _, weights in rows
    ]


def _add_arm(cage: Cage, armhole: Ring, side: str) -> None:
    for vertex, (rise, _, share) in zip(armhole, _ARMHOLE, strict=True):
        shoulder = (0.1, 0.45, 0.7)[rise]
        cage.weights[vertex] = {"chest": 1 - share - shoulder, f"shoulder.{side}": shoulder, f"upper_arm.{side}": share}
    cage.loft([armhole, *_arm_rings(cage, _ARM, 2.0)], ["", *(row[3] for row in _ARM)], open_start=True)


def _finger_bones(finger: str) -> list[str]:
    return [f"{finger}.0{phalanx}.{{}}" for phalanx in (1, 2, 3)]


def _along_finger(finger: str, shares: tuple[float, ...]) -> Floats:
    knuckle, span, _ = _FINGERS[finger]
    return JOINT[Joint.HAND_R] + knuckle + np.outer(shares, span)


def _add_hand(cage: Cage, is_bare: bool) -> None:
    rows, share = (_BARE_HAND, _BARE_FINGER_SHARE) if is_bare else (_GLOVE, 1.0)
    cage.loft(_arm_rings(cage, rows, 2.4), [row[3] for row in rows])
    for finger, (_, _, radius) in _FINGERS.items():
        joints = [{above: 0.5, below: 0.5} for above, below in pairwise(["hand.{}", *_finger_bones(finger)])]
        tip = {_finger_bones(finger)[-1]: 1.0}
        path = _along_finger(finger, (-0.2, *_PHALANGES[:3], 0.94, 1.02))
        radii = [share * radius * taper for taper in (1.0, 1.1, 1.0, 0.95, 0.9, 0.5)]
        cage.cord(path, radii, [{"hand.{}": 1}, *joints, tip, tip], rows[-1][3], UP)


def _add_leg(cage: Cage, opening: Ring, has_trousers: bool) -> None:
    rows = _TROUSER_LEG if has_trousers else _LEG
    # The opening starts one corner before the front of the leg.
    rings = [
        cage.ring(np.roll(level_ring(*row[:4], _LIMB_CORNERS), 1, axis=0) + JOINT[Joint.THIGH_R] * RIGHT, row[5])
        for row in rows
    ]
    cage.loft([opening, *rings], ["", *(row[4] for row in rows)], open_start=True)


def _add_boot(cage: Cage) -> None:
    rings = []
    for y, width, bottom, top in _BOOT:
        points = oval((JOINT[Joint.FOOT_R, 0], y, (bottom + top) / 2), width * RIGHT, (top - bottom) / 2 * UP, 8)
        points[5:, 2] = bottom
        points[5:, 0] += np.array([-0.3, 0.0, 0.3]) * width
        toe = float(np.interp(y, (0.09, 0.16), (0, 1)))
        rings.append(cage.ring(points, {"foot.{}": 1 - toe, "toe.{}": toe}))
    cage.loft(rings, "boots")
