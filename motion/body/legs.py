"""The solver's legs: feet on their targets or carried by the body, and a pelvis that they can reach.

Poses are in metres, and the constants in the body's own units.
"""

import numpy as np

from ...basics.arrays import Floats
from ...basics.geometry import (
    UP,
    clamp,
    cross,
    dot,
    frame_from,
    from_rotation_vector,
    inverse,
    length,
    limit_length,
    reject,
    rotate,
    rotation_between,
    smoothstep,
    to_rotation_vector,
    turn_matrix,
    turned_by,
    unit,
)
from ...basics.springs import Spring
from .build import Build
from .controls import (
    FOOT_CLEARANCE,
    FOOT_GROUND,
    FOOT_LOCAL,
    FOOT_SLACK,
    FOOT_SLOPE,
    FOOT_TARGET,
    FOOT_UNPLANTED,
    FOOT_YAW,
    FOOT_YIELDS,
    HEEL,
    KNEE,
    KNEELING,
    SPLAY,
    Root,
)
from .limbs import SOFT_FROM, Limbs
from .skeleton import FEET, SIDES, THIGHS, Body, Joint, Pose
from .swivel import SwivellingLimbs

KNEE_RADIUS = 0.055
HEEL_SHARE = 0.28  # How far the heel lies behind the ankle, as a share of how far the toe lies ahead.
# The shares of its time between which a plain swing travels.
TRAVEL_FROM = 0.03
TRAVEL_TO = 0.95
_ANKLE_RADIUS = 0.06
# By the height of the ankle: toes are pulled up near the ground, and pointed in the air.
_POINTED_TOES = ((0.15, 0.45), np.radians([-5.0, 34.0]))
_FASTEST_LOOSE_ANKLE = np.radians(700)
_MOST_TOE_BEND = np.radians(50)
_DEEPEST_KNEE_BEND = np.radians(148)
_FOOT_HINGE_SHARE = 0.7

# As shares of a leg's length.
_STRAIGHTEST = 0.9965
_SOFT_FROM_STANDING = 0.984
_TAUT_FROM = 0.97  # A yielding foot begins to lift.
_TAUT_RANGE = 0.07
_WELL_AHEAD = 0.2
_SOFT_RANGE_ALOFT = (0.86, 0.99)  # It straightens ever more slowly, so that its knee does not snap.
_PLAYED_STRAIGHTER = 0.08  # That begins so much later for a leg that a clip swings.

_TAUT_LIFT = 0.08
_WELL_ALOFT_HEIGHT = 0.06
_DROP_ROUNDING = 0.0025  # The height over which the pelvis changes from one leg's limit to the other's.
_DEEPEST_DROP = 0.4
_DROP_HALF_LIFE = 0.042
_LEG_GIVE = 0.007  # By straightening and by its shoe, while the pelvis catches up.


class Soles:
    """(A, 2, ...) Feet that splay at rest are squared, so that FOOT_YAW is the way the toes point on every rig."""

    def __init__(self, body: Body) -> None:
        self.square = inverse(frame_from(body.toe * [1.0, 1.0, 0.0], UP))
        self.toe, self._ball = rotate(self.square, body.toe), rotate(self.square, body.ball)
        self._heel = self.toe * [0.0, -HEEL_SHARE, 1.0]
        self.toe_length = np.maximum(self.toe[..., 1] - self._ball[..., 1], 1e-9)

    def pivot(self, pitch: Floats) -> Floats:
        """From the ankle to what the foot rolls about."""
        return np.where(pitch[..., None] > 0, self._ball, self._heel)

    def on_tips(self, pitch: Floats) -> Floats:
        """How far the ball is off the ground at so many radians, since the toes bend no further."""
        return self.toe_length * np.sin(np.maximum(pitch - _MOST_TOE_BEND, 0.0))


def knee_hinges(pelvis: Floats, across_feet: Floats, loose: Floats | float) -> Floats:
    """(A, 2, 3) A knee bends about the axis of its hip or, on a planted foot, mostly about the foot's."""
    return pelvis[:, None, :, 0] + _FOOT_HINGE_SHARE * (1 - loose) * (across_feet - pelvis[:, None, :, 0])


class Legs:
    def __init__(self, body: Body, build: Build) -> None:
        self._limbs = Limbs.legs(body)
        self._knees = SwivellingLimbs(self._limbs, build.step)
        self._scale = build.scale[:, None]
        self._size = body.size[:, None]
        shin = build.leg - build.thigh
        folded = build.thigh**2 + shin**2 + 2 * build.thigh * shin * np.cos(_DEEPEST_KNEE_BEND)
        self._shortest = np.sqrt(folded)[:, None] * self._scale
        self._soles = Soles(body)
        self._step = build.step
        self._in_shin: Floats | None = None  # How the feet were last turned.
        self._sinking: Spring | None = None
        self.drop: Floats = np.zeros(len(build.scale))  # By which the pelvis last came down, in the body's units.

    def pose(self, pose: Pose, controls: Floats, root: Root, weight: Floats, played: Floats | float) -> None:
        """The trunk is moved up or down only by its `weight` (A,). Legs that are `played` (A,) straighten more."""
        span, scale = self._limbs.span, self._scale
        pelvis, hips = pose.rotation[:, Joint.HIPS], pose.position[:, THIGHS]
        loose, yields = clamp(controls[:, FOOT_UNPLANTED], 0.0, 1.0), controls[:, FOOT_YIELDS[:, 0]]
        foot, ankle, pose.toes = self._planted_feet(controls, root)
        self.drop = self._drop_needed(hips - ankle, controls[:, FOOT_SLACK[:, 0]])
        ankle[..., 2] += np.maximum(controls[:, FOOT_TARGET[:, 2]], 0.0) * scale
        if np.count_nonzero(yields):
            taut = smoothstep((length(ankle - hips) / span - _TAUT_FROM) / _TAUT_RANGE)
            room = np.maximum(_TAUT_LIFT - controls[:, FOOT_TARGET[:, 2]], 0.0)
            if np.count_nonzero(played):
                # A foot that a clip is landing must not hang, and then drop.
                ahead = dot(ankle - hips, pelvis[:, None, :, 1]) / span
                room *= 1 - np.reshape(played, (-1, 1)) * smoothstep(ahead / _WELL_AHEAD)
            ankle[..., 2] += yields * taut * room * scale
        rise = self._rise_needed(hips - ankle, loose) - self.drop * scale[:, 0]
        pose.position[..., 2] += (rise * weight)[:, None]

        hips, unplanted = pose.position[:, THIGHS], np.count_nonzero(loose)
        clearance = controls[:, FOOT_CLEARANCE[:, 0]]
        if unplanted:
            carried = hips + controls[:, FOOT_LOCAL] @ inverse(pelvis) * span[..., None]
            carried[..., 2] = np.maximum(
                carried[..., 2], root.floor_under(carried, scale) + _ANKLE_RADIUS * self._size + clearance * scale
            )
            ankle += loose * (carried - ankle)
        aloft = np.maximum(
            4 * loose,
            np.maximum(controls[:, FOOT_TARGET[:, 2:]] / _WELL_ALOFT_HEIGHT - 0.5 * (1 - yields[..., None]), 0.0),
        )
        if np.count_nonzero(aloft):
            ankle -= smoothstep(aloft) * _overstretch(ankle - hips, span[..., None], np.reshape(played, (-1, 1, 1)))

        hinge = knee_hinges(pelvis, foot[..., 0], loose)
        pole, kneeling = cross(hinge, ankle - hips), controls[:, KNEELING]
        pole += controls[:, SPLAY] * SIDES[:, None] * length(pole)[..., None] * hinge
        if np.count_nonzero(kneeling):
            pole += kneeling * (2 * (root.above_floor(controls[:, KNEE], scale) - (hips + ankle) / 2) - pole)
        lowest = root.floor_under((hips + ankle) / 2, scale) + KNEE_RADIUS * self._size * (1 - 0.8 * kneeling[..., 0])
        self._knees.solve(pose, ankle, pole, lowest, _SOFT_FROM_STANDING + (SOFT_FROM - _SOFT_FROM_STANDING) * yields)
        if unplanted:
            height = pose.position[:, FEET, 2] - root.floor_under(
                pose.position[:, FEET] + rotate(foot, self._soles.toe) / 2, scale
            )
            foot = self._loosened(pose, foot, loose, clearance, height)
            foot = self._within_ankle_speed(pose.rotation[:, FEET], foot, loose[..., 0])
            pose.toes *= 1 - loose[..., 0]
        self._in_shin = inverse(pose.rotation[:, FEET]) @ foot
        pose.rotation[:, FEET] = foot @ self._soles.square

    def _within_ankle_speed(self, shin: Floats, foot: Floats, loose: Floats) -> Floats:
        if self._in_shin is None:
            return foot
        turn = to_rotation_vector(inverse(self._in_shin) @ inverse(shin) @ foot)
        limited = (
            shin @ self._in_shin @ from_rotation_vector(limit_length(turn, _FASTEST_LOOSE_ANKLE * self._step[:, None]))
        )
        return np.where(loose[..., None, None] > 0, limited, foot)

    def _in_world(self, points: Floats, root: Root) -> Floats:
        return (root.origin[:, None] + turned_by(points, root.heading[:, None])) * self._scale[..., None]

    def _planted_feet(self, controls: Floats, root: Root) -> tuple[Floats, Floats, Floats]:
        """The feet's rotations, the ankles before any lift, and the toes' bend. A foot rolls about ball or heel."""
        target, pitch = controls[:, FOOT_TARGET], controls[:, HEEL[:, 0]]
        lift = np.maximum(target[..., 2], 0.0) * self._scale
        # Toes lie flat on the ground, and straighten as the foot leaves it.
        droop = np.arcsin(np.minimum(0.4 * lift / self._soles.toe_length, 1.0))
        toes = clamp(np.radians(pitch) - droop, 0.0, _MOST_TOE_BEND)
        on_tips = self._soles.on_tips(np.radians(pitch))

        angles = np.zeros((2, *pitch.shape, 3))
        angles[..., 0] = controls[:, FOOT_YAW[:, 0]] + np.degrees(root.heading)[:, None]
        angles[1, ..., 2] = pitch
        flat, foot = turn_matrix(angles)
        if np.count_nonzero(slope := controls[:, FOOT_SLOPE]):
            normal = unit(np.dstack([-turned_by(slope, root.heading[:, None]), np.ones_like(pitch)]))
            tilted = frame_from(reject(flat[..., 1], normal), normal)
            flat, foot = tilted, tilted @ inverse(flat) @ foot
        target[..., 2] = controls[:, FOOT_GROUND[:, 0]]
        pivot = self._soles.pivot(pitch)
        ankle = self._in_world(target, root) + rotate(flat, pivot - self._soles.toe * UP) - rotate(foot, pivot)
        ankle[..., 2] += np.maximum(on_tips - lift, 0.0)
        return foot, ankle, toes

    def _drop_needed(self, legs: Floats, slack: Floats) -> Floats:
        """(A,) How far the pelvis must come down for the `legs` (A, 2, 3), from ankle to hip, to reach."""
        reach = _STRAIGHTEST * self._limbs.span
        highest = np.sqrt(np.maximum(reach**2 - dot(legs[..., :2], legs[..., :2]), reach**2 / 9))
        excess = ((legs[..., 2] - highest) / self._scale - slack) / _DROP_ROUNDING
        needed = np.minimum(_DROP_ROUNDING * np.logaddexp(np.logaddexp(excess[:, 0], excess[:, 1]), 0.0), _DEEPEST_DROP)
        if self._sinking is None:
            self._sinking = Spring(needed, half_life=_DROP_HALF_LIFE)
        # The pelvis is heavy, so it comes up gently. It may be pulled down at once, or a foot would float.
        sunk = self._sinking.follow(needed, self._step)
        self._sinking.value = np.maximum(sunk, needed - _LEG_GIVE)
        return self._sinking.value

    def _rise_needed(self, legs: Floats, loose: Floats) -> Floats:
        """(A,) How far the body must be raised for its planted legs to fold under it. Short, thick legs fold less."""
        least = np.sqrt(np.maximum(self._shortest**2 - dot(legs[..., :2], legs[..., :2]), 0.0))
        rise = np.maximum(np.minimum(least - legs[..., 2], least), 0.0)
        return (rise * (1 - smoothstep(2 * loose[..., 0]))).max(axis=1)

    def _loosened(self, pose: Pose, planted: Floats, loose: Floats, clearance: Floats, height: Floats) -> Floats:
        """The rotations of feet that follow their shins by `loose`, with any toe that would dig in turned up."""
        shin = pose.rotation[:, FEET]
        pointed = np.interp(height / self._scale, *_POINTED_TOES)[..., None]
        toes = np.cos(pointed) * shin[..., 1] - np.sin(pointed) * shin[..., 2]
        forward = planted[..., 1] + loose * (toes - planted[..., 1])
        foot = frame_from(forward, cross(planted[..., 0] + loose * (shin[..., 0] - planted[..., 0]), forward))
        way, share = unit(rotate(foot, self._soles.toe)), smoothstep(2 * loose[..., 0])
        # While a foot is planted its toes bend, so its unbent tip may be under the ground.
        lowest = share * (0.02 + 0.4 * clearance) * self._scale - (1 - share) * self._soles.toe_length
        rise = clamp((lowest - height) / length(self._soles.toe), way[..., 2], 1.0)[..., None]
        lifted = rotation_between(way, unit(way * [1.0, 1.0, 0.0]) * np.sqrt(1 - rise**2) + UP * rise) @ foot
        return np.where(loose[..., None] > 0, lifted, planted)


def _overstretch(leg: Floats, span: Floats, played: Floats) -> Floats:
    """The part of the vector from hip to ankle that a yielding leg gives up."""
    start, end = _SOFT_RANGE_ALOFT[0] + _PLAYED_STRAIGHTER * played, _SOFT_RANGE_ALOFT[1]
    beyond = np.maximum(length(leg)[..., None] / span - start, 0.0)
    return unit(leg) * span * (beyond - (end - start) * np.tanh(beyond / (end - start)))
