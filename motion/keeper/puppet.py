"""From the controls to a pose of the trunk and legs, on any proportions, with nothing under the ground.

Poses here are in metres, in the keeper's own frame, whose ground is z = 0.
"""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import (
    FORWARD,
    IDENTITY,
    UP,
    clamp,
    cross,
    dot,
    frame_from,
    inverse,
    length,
    rotate,
    rotation_between,
    smoothstep,
    unit,
)
from ..body.limbs import Limbs
from ..body.skeleton import FEET, JOINTS, SIDES, THIGHS, Body, Joint, Pose, repose
from .controls import BEND, CLEAR, FOOT_YAW, HEEL, KNEE, KNEELING, LOOSE, PELVIS, SPLAY, SPOT, TUCK, TURN, Build
from .swivel import SwivellingLimbs

KNEE_RADIUS = 0.055
_ANKLE_RADIUS = 0.06
_SHOULDER_RADIUS = 0.085
# How much of a bend of the spine shows in the line from the pelvis to the shoulders.
_BEND_LEVER = 0.6
# The neck takes back these shares of the trunk's yaw, roll and pitch, to keep the head up and to the front.
_RIGHTING = np.array([0.5, 0.3, 0.6])
_MOST_RIGHTING = 38.0
# By the height of the ankle: toes are pulled up near the ground, and pointed in the air.
_POINTED_TOES = ((0.15, 0.45), np.radians([-5.0, 34.0]))
_TAUT = 0.97
_DEEPEST_BEND = np.radians(148)
# Between these shares of its length a leg in the air straightens ever more slowly, so that its knee does not snap.
_YIELDING = (0.86, 0.99)
_WELL_ALOFT = 0.06


def turn_matrix(angles: Floats) -> Floats:
    """(..., 3, 3) From degrees (..., 3) of yaw, then roll, then pitch."""
    radians = np.radians(angles)
    cos, sin = np.cos(radians), np.sin(radians)
    cos_y, cos_r, cos_p, sin_y, sin_r, sin_p = (part[..., index] for part in (cos, sin) for index in range(3))
    matrix = np.empty((*angles.shape, 3))
    matrix[..., 0, 0], matrix[..., 1, 0], matrix[..., 2, 0] = cos_y * cos_r, sin_y * cos_r, -sin_r
    up_x, up_y = cos_y * sin_r, sin_y * sin_r
    matrix[..., 0, 1], matrix[..., 0, 2] = -sin_y * cos_p - up_x * sin_p, up_x * cos_p - sin_y * sin_p
    matrix[..., 1, 1], matrix[..., 1, 2] = cos_y * cos_p - up_y * sin_p, up_y * cos_p + cos_y * sin_p
    matrix[..., 2, 1], matrix[..., 2, 2] = -cos_r * sin_p, cos_r * cos_p
    return matrix


def _overstretch(leg: Floats, span: Floats) -> Floats:
    """The part of the vector from hip to ankle that a yielding leg gives up."""
    start, end = _YIELDING
    beyond = np.maximum(length(leg)[..., None] / span - start, 0.0)
    return unit(leg) * span * (beyond - (end - start) * np.tanh(beyond / (end - start)))


class Puppet:
    def __init__(self, body: Body, build: Build) -> None:
        self._build = build
        self._legs = Limbs.legs(body)
        self._knees = SwivellingLimbs(self._legs, build.tempo)
        self._scale = build.scale[:, None]
        self._size = body.size[:, None]
        shin = build.leg - build.thigh
        folded = build.thigh**2 + shin**2 + 2 * build.thigh * shin * np.cos(_DEEPEST_BEND)
        self._shortest = np.sqrt(folded)[:, None] * self._scale
        self._hips_offset = body.rest[:, Joint.HIPS] - body.rest[:, THIGHS].mean(axis=1)
        spine = body.present[:, [Joint.SPINE, Joint.CHEST]]
        self._spine_share = (spine / np.maximum(spine.sum(axis=1, keepdims=True), 1))[..., None]
        self._bends = spine.sum(axis=1) > 0
        self._neck_share = body.present[:, [Joint.NECK, Joint.HEAD], None] / 2
        self._local = np.tile(IDENTITY, (len(spine), JOINTS, 1, 1))
        # Feet that splay at rest are squared, so that FOOT_YAW is the way the toes point on every rig.
        self._square = inverse(frame_from(body.toe * [1.0, 1.0, 0.0], UP))
        self._toe = rotate(self._square, body.toe)

    def pose(self, base: Pose, controls: Floats) -> Pose:
        """The arms are left as they are at rest."""
        pose = self._trunk(base, controls)
        self._stand(pose, controls)
        return pose

    def _trunk(self, base: Pose, controls: Floats) -> Pose:
        turn, bend = controls[:, TURN], controls[:, BEND] * self._bends[:, None]
        self._keep_shoulders_up(turn, bend, controls[:, PELVIS[2]])
        righting = clamp(-_RIGHTING * (turn + bend), -_MOST_RIGHTING, _MOST_RIGHTING)
        angles = [turn[:, None], bend[:, None] * self._spine_share, righting[:, None] * self._neck_share]
        self._local[:, : Joint.HEAD + 1] = turn_matrix(np.concatenate(angles, axis=1))
        hips = controls[:, PELVIS] * self._scale + rotate(self._local[:, Joint.HIPS], self._hips_offset)
        return repose(base, hips, self._local)

    def _keep_shoulders_up(self, turn: Floats, bend: Floats, height: Floats) -> None:
        """Take from the roll whatever would put the lower shoulder, or a large head, into the ground."""
        build = self._build
        diagonal = np.hypot(build.trunk, build.shoulder)
        drop = clamp((_SHOULDER_RADIUS * build.girth - height) / diagonal, -1.0, 1.0)
        most = np.degrees(np.arccos(drop) - np.arctan2(build.shoulder, build.trunk))
        drop = clamp((build.head - height) / (build.trunk + build.neck), -1.0, 1.0)
        most = np.minimum(most, np.degrees(np.arccos(drop)))
        lean = turn[:, 1] + _BEND_LEVER * bend[:, 1]
        excess = lean - clamp(lean, -most, most)
        turn[:, 1] -= excess * np.where(self._bends, 1 - _BEND_LEVER, 1.0)
        bend[:, 1] -= excess * self._bends

    def _stand(self, pose: Pose, controls: Floats) -> None:
        legs, scale = self._legs, self._scale[..., None]
        pelvis, hips = pose.rotation[:, Joint.HIPS], pose.position[:, THIGHS]
        loose = clamp(controls[:, LOOSE], 0.0, 1.0)
        planted, ankle = self._planted_feet(controls, hips)
        pose.position[..., 2] += self._rise_needed(hips - ankle, loose)[:, None]
        hips = pose.position[:, THIGHS]
        carried = hips + controls[:, TUCK] @ inverse(pelvis) * legs.span[..., None]
        lowest = _ANKLE_RADIUS * self._size + controls[:, CLEAR[:, 0]] * self._scale
        carried[..., 2] = np.maximum(carried[..., 2], lowest)
        ankle += loose * (carried - ankle)
        aloft = np.maximum(smoothstep(4 * loose), smoothstep(controls[:, SPOT[:, 2:]] / _WELL_ALOFT))
        ankle -= aloft * _overstretch(ankle - hips, legs.span[..., None])

        # A knee bends about the axis of its hip or, on a planted foot, mostly about the foot's.
        hinge = pelvis[:, None, :, 0] + 0.7 * (1 - loose) * (planted[..., 0] - pelvis[:, None, :, 0])
        pole, kneeling = cross(hinge, ankle - hips), controls[:, KNEELING]
        pole += controls[:, SPLAY] * SIDES[:, None] * length(pole)[..., None] * hinge
        if kneeling.any():
            pole += kneeling * (2 * (controls[:, KNEE] * scale - (hips + ankle) / 2) - pole)
        self._knees.solve(pose, ankle, pole, KNEE_RADIUS * self._size * (1 - 0.8 * kneeling[..., 0]))
        if loose.any():
            planted = self._loosened(pose, planted, loose, controls[:, CLEAR[:, 0]])
        pose.rotation[:, FEET] = planted @ self._square

    def _rise_needed(self, legs: Floats, loose: Floats) -> Floats:
        """(A,) How far the body must be raised for its planted legs to fold under it. Short, thick legs fold less."""
        least = np.sqrt(np.maximum(self._shortest**2 - length(legs[..., :2]) ** 2, 0.0))
        return (np.maximum(np.minimum(least - legs[..., 2], least), 0.0) * (1 - smoothstep(2 * loose[..., 0]))).max(
            axis=1
        )

    def _loosened(self, pose: Pose, planted: Floats, loose: Floats, clear: Floats) -> Floats:
        """The rotations of feet that follow their shins by `loose`, with any toe that would dig in turned up."""
        shin = pose.rotation[:, FEET]
        pointed = np.interp(pose.position[:, FEET, 2] / self._scale, *_POINTED_TOES)[..., None]
        toes = np.cos(pointed) * shin[..., 1] - np.sin(pointed) * shin[..., 2]
        forward = planted[..., 1] + loose * (toes - planted[..., 1])
        foot = frame_from(forward, cross(planted[..., 0] + loose * (shin[..., 0] - planted[..., 0]), forward))
        way = unit(rotate(foot, self._toe))
        lowest = smoothstep(2 * loose[..., 0]) * (0.02 + 0.4 * clear) * self._scale
        rise = clamp((lowest - pose.position[:, FEET, 2]) / length(self._toe), way[..., 2], 1.0)[..., None]
        return rotation_between(way, unit(way * [1.0, 1.0, 0.0]) * np.sqrt(1 - rise**2) + UP * rise) @ foot

    def _planted_feet(self, controls: Floats, hips: Floats) -> tuple[Floats, Floats]:
        """The feet's rotations and ankles. A foot that its leg cannot reach is lifted, so that it is never dragged."""
        angles = np.zeros((len(hips), 2, 3))
        angles[..., 0], angles[..., 2] = controls[:, FOOT_YAW[:, 0]], np.maximum(controls[:, HEEL[:, 0]], 0.0)
        foot = turn_matrix(angles)
        toe = controls[:, SPOT] * self._scale[..., None] + cross(UP, foot[..., 0]) * dot(self._toe, FORWARD)[..., None]
        toe[..., 2] = np.maximum(toe[..., 2], 0.0)
        ankle = toe - rotate(foot, self._toe)
        short = length(ankle - hips) / self._legs.span - _TAUT
        ankle[..., 2] += 0.08 * self._scale * smoothstep(short / 0.07)
        return foot, ankle
