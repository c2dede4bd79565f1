"""The least change to a pose that puts its hands at given places."""

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import (
    about,
    angle_between,
    clamp,
    cross,
    dot,
    inverse,
    length,
    limit_length,
    reject,
    rotate,
    rotation_between,
    to_rotation_vector,
    unit,
)
from ...motion.body.limbs import Limbs
from ...motion.body.skeleton import CLAVICLES, FOREARMS, HANDS, UPPER_ARMS, Body, Pose

_EASY_EXTENSION = 0.95  # Of the arm. Beyond it the shoulder comes forward.
_MOST_SHRUG_RADIANS = 0.4
_MOST_WRIST_BEND_CHORD = 1.45  # Of the unit circle: 93 degrees.
# An elbow swings round to ease a wrist that is bent by more than the first of these, and fully at the second.
_STRAINED_WRIST_RADIANS = np.radians([35, 75])
_MOST_ELBOW_SWING_RADIANS = 0.6
_FOREARM_TWIST_SHARE = 0.5


def put_hands(body: Body, arms: Limbs, pose: Pose, rows: Ints, places: Floats, turns: Floats) -> None:
    """In place, as nearly as arms and wrists allow. `pose`, `places` and `turns` have only those `rows` of the body."""
    _lend_shoulders(pose, places, arms.span[rows], body.present[rows][:, CLAVICLES])
    along, before = (rotate(one, unit(body.fingertip[rows])) for one in (turns, pose.rotation[:, HANDS]))
    arms.bend_to(pose, places, rows)
    _swing_elbows(pose, along, np.minimum(angle_between(along, before) / _STRAINED_WRIST_RADIANS[0], 1.0))
    forearm, posed = unit(pose.position[:, HANDS] - pose.position[:, FOREARMS]), pose.rotation[:, HANDS]
    posed_along = rotate(posed, unit(body.fingertip[rows]))
    most = np.maximum(length(posed_along - forearm), _MOST_WRIST_BEND_CHORD)
    turns = rotation_between(along, unit(forearm + limit_length(along - forearm, most))) @ turns
    twist = _FOREARM_TWIST_SHARE * dot(to_rotation_vector(turns @ inverse(posed)), forearm)
    has_wrists = body.present[rows][:, HANDS]
    pose.rotation[:, FOREARMS] = about(forearm, twist * has_wrists) @ pose.rotation[:, FOREARMS]
    pose.rotation[:, HANDS] = np.where(has_wrists[..., None, None], turns, posed)


def _swing_elbows(pose: Pose, along: Floats, share: Floats) -> None:
    """About the line from shoulder to wrist, so that the forearms come nearer to `along`."""
    shoulders, elbows, wrists = (pose.position[:, joints] for joints in (UPPER_ARMS, FOREARMS, HANDS))
    line, forearm = unit(wrists - shoulders), unit(wrists - elbows)
    strain = np.interp(angle_between(forearm, along), _STRAINED_WRIST_RADIANS, (0.0, 1.0))
    gain = dot(cross(unit(reject(forearm, line)), along), line)
    turn = about(line, _MOST_ELBOW_SWING_RADIANS * share * strain * gain)
    pose.position[:, FOREARMS] = shoulders + rotate(turn, elbows - shoulders)
    for joints in (UPPER_ARMS, FOREARMS, HANDS):
        pose.rotation[:, joints] = turn @ pose.rotation[:, joints]


def _lend_shoulders(pose: Pose, places: Floats, span: Floats, has_collar: Floats) -> None:
    shoulders = pose.position[:, UPPER_ARMS]
    easy = np.maximum(_EASY_EXTENSION * span, length(pose.position[:, HANDS] - shoulders))
    if not (lacking := np.maximum(length(places - shoulders) - easy, 0.0) * has_collar).any():
        return
    collar = shoulders - pose.position[:, CLAVICLES]
    swing = clamp(lacking / np.maximum(length(collar), lacking + 1e-9), 0.0, _MOST_SHRUG_RADIANS)
    along = unit(collar)
    turn = rotation_between(along, unit(along + reject(unit(places - shoulders), along) * swing[..., None]))
    pose.rotation[:, CLAVICLES] = turn @ pose.rotation[:, CLAVICLES]
    for joints in (UPPER_ARMS, FOREARMS, HANDS):
        pose.position[:, joints] += rotate(turn, collar) - collar
