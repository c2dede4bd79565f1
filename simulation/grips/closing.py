"""Closes the digits of one hand on a surface. Lengths are in the hand's own frame and unit: see `basics.digits`.

A digit is a string of spheres. Of all its poses it takes the one that puts the pad on the surface, sinks no sphere
in, and lies closest along the rest of the way.
"""

from collections.abc import Callable
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...basics.arrays import Floats
from ...basics.digits import THUMB, Digits, hand_frames
from ...basics.geometry import clamp, dot, length, rotate, unit
from ...motion.body.skeleton import Body

# The spheres: the middle and the end of each bone, of which the last is drawn back inside the tip.
_TAPER = np.array([1.15, 1.1, 1.05, 1.0, 1.0, 0.9])
_FLESH = 0.004  # It gives by so much.
_WIDEST_TAIL_GAP_METRES = 0.0065  # For an adult: from the end of the last bone to the surface.
_WIDEST_HUG = 0.15
_OPPOSING_GAP = 0.12  # A thumb that is so far off opposes nothing.

_SINKING_COST = 10.0
_TIP_COST = 6.0
_TAIL_COST = 26.0
_HUG_COST = 0.35
_BACKHAND_COST = 0.12
_UNOPPOSED_COST = 1.0
_CROSSING_COST = 4.0  # Of the thumb in a finger.
_STRAIN_COST = 0.12  # For each square radian of a swing, or of a last joint that is out of step with the second.

_LAST_JOINT_SHARE = 0.6
_FINGER_POSES = [
    (0, one, two, _LAST_JOINT_SHARE * two) for one in np.linspace(-5, 85, 10) for two in np.linspace(5, 100, 8)
]
_THUMB_POSES = [
    (swing, -out, bend, bend) for swing, out, bend in product((15, 40, 62, 82, 100), (18, 35, 52, 68), (0, 15, 32, 50))
]
_POSES = np.radians([[thumb, *[finger] * 4] for thumb, finger in zip(_THUMB_POSES, _FINGER_POSES, strict=True)])
_LEAST = np.radians([(0, -78, -8, -12), *[(-10, -15, 0, -5)] * 4])
_MOST = np.radians([(110, -8, 55, 70), *[(10, 92, 108, 80)] * 4])
_NUDGES = np.array(list(product((0, -1, 1), repeat=4)))[:, None] * np.array([(1, 1, 1, 1), *[(0.4, 1, 1, 1)] * 4])
_NUDGE_RADIANS = np.radians([9, 6, 3, 1.5])

# Before it closes.
_OPEN_BY = np.radians([22, 30, 30, 30, 30])
_MOST_OPEN_KNUCKLE = np.radians(20)
_OPEN_BEND_SHARE = 0.3

_PALM_ROWS = (0.3, 0.65, 1.0)  # Of the way from the wrist to the knuckles.
_KNUCKLE_DEPTH_SHARE = 0.85
_THUMB_BALL_SHARE = 1.5
_FOREARM = np.array([(0.0, 0.0, 0.0), (0.0, -0.4, 0.0)])
_FOREARM_RADII = (0.12, 0.16)

# From points (..., 3) to their distances from the prop, negative within it, and the ways out of it.
Surface = Callable[[Floats], tuple[Floats, Floats]]
# From the centres (..., 3) and radii of spheres to what it costs to have each there.
Hindrance = Callable[[Floats, Floats], Floats]


class _Probes(NamedTuple):
    """Of P poses."""

    points: Floats  # (P, 5, 7, 3) The spheres, and then the end of the last bone.
    pads: Floats  # (P, 5, 3) The way that each faces.
    strain: Floats  # (P, 5)


class HandShape:
    def __init__(self, body: Body, agent: int, side: int) -> None:
        self.size = float(length(body.fingertip[agent, side]))  # In metres.
        self.frame = hand_frames(body.fingertip[agent], body.palm[agent])[side]
        self.digits = Digits.of(body.digits[agent, side], body.digit_joints[agent, side])
        radius, depth = body.digit_radius[agent, side], body.palm_depth[agent, side]
        self._radii, self._tail_gap = radius[:, None] * _TAPER, _WIDEST_TAIL_GAP_METRES * body.size[agent] / self.size
        self._tails = body.digit_tails[agent, side] - self.digits.points[:, -1]
        bases = self.digits.points[:, 0]
        rows = [bases[THUMB + 1 :] * [1.0, share, share] for share in _PALM_ROWS]
        # The spheres of all that does not move with the digits.
        self.palm = np.concatenate([*rows, bases[:1], _FOREARM])
        self.palm_radii = np.array(
            [*[depth] * 8, *[_KNUCKLE_DEPTH_SHARE * depth] * 4, _THUMB_BALL_SHARE * radius[THUMB], *_FOREARM_RADII]
        )
        self.knuckles = bases[THUMB + 1 :].mean(axis=0)

    def __deepcopy__(self, memo: Any) -> "HandShape":
        return self

    def costs(self, surface: Surface, hindrance: Hindrance) -> Floats:
        """(n,) Of its best grip on each of n surfaces, which take the same points and add that axis first."""
        return self._best(self._usual, surface, hindrance)[1].sum(axis=-1)

    def closed(self, surface: Surface, hindrance: Hindrance | None = None, start: Floats | None = None) -> Floats:
        """(5, 4) The angles of its grip on one surface; given a `start`, of the nearest such."""
        digits = np.arange(len(_LEAST))
        angles = _POSES[self._best(self._usual, surface, hindrance)[0][0], digits] if start is None else start
        for nudge in _NUDGE_RADIANS:
            tried = clamp(angles + nudge * _NUDGES, _LEAST, _MOST)
            angles = tried[self._best(self._probes(tried), surface, hindrance)[0][0], digits]
        return angles

    def spheres(self, angles: Floats) -> tuple[Floats, Floats]:
        """The centres and radii of the whole hand."""
        points = self._probes(angles[None]).points[0, :, :-1].reshape(-1, 3)
        return np.concatenate([points, self.palm]), np.concatenate([self._radii.ravel(), self.palm_radii])

    @cached_property
    def _usual(self) -> _Probes:
        return self._probes(_POSES)

    def _probes(self, angles: Floats) -> _Probes:
        joints, turns = self.digits.posed(angles)
        points = np.empty((*joints.shape[:2], len(_TAPER) + 1, 3))
        points[:, :, 0:6:2], points[:, :, 1:6:2] = (joints[:, :, :-1] + joints[:, :, 1:]) / 2, joints[:, :, 1:]
        points[:, :, -1] = joints[:, :, -1] + rotate(turns, self._tails)
        points[:, :, -2] -= unit(joints[:, :, -1] - joints[:, :, -2]) * self._radii[:, -1:]
        strain = (angles[..., 3] - _LAST_JOINT_SHARE * angles[..., 2]) ** 2
        strain[:, THUMB + 1 :] += (2 * angles[:, THUMB + 1 :, 0]) ** 2
        return _Probes(points, rotate(turns, self.digits.pads), _STRAIN_COST * strain)

    def _best(self, probes: _Probes, surface: Surface, hindrance: Hindrance | None) -> tuple[Floats, Floats]:
        """(n, 5) The pose of each digit, and its cost. The thumb comes last, to oppose the fingers."""
        distance, out = surface(probes.points)
        gaps = distance[..., :-1] - self._radii
        cost = (
            probes.strain
            + _SINKING_COST * np.maximum(-gaps - _FLESH, 0.0).sum(axis=-1)
            + _TIP_COST * np.abs(gaps[..., -1] + _FLESH)
            + _TAIL_COST * clamp(np.abs(distance[..., -1]) - self._tail_gap, 0.0, _WIDEST_HUG / 3)
            + _HUG_COST * clamp(gaps[..., 1:5], 0.0, _WIDEST_HUG).sum(axis=-1)
            + _BACKHAND_COST * (1 + dot(out[..., -2, :], probes.pads))
        )
        if hindrance:
            cost += hindrance(probes.points[..., 1:6:2, :], self._radii[:, 1::2]).sum(axis=-1)
        each, fingers = np.arange(len(cost))[:, None], np.arange(THUMB + 1, len(_LEAST))
        poses = cost[..., fingers].argmin(axis=1)
        pressed = unit(out[each, poses, fingers, 2:5].sum(axis=(1, 2)))
        touching = np.maximum(1 - np.abs(gaps[:, :, THUMB, -1]) / _OPPOSING_GAP, 0.0)
        cost[..., THUMB] += _UNOPPOSED_COST * (2 - touching * (1 - dot(out[:, :, THUMB, -2], pressed[:, None])))
        others = probes.points[poses[:, :2], fingers[:2], 1:6].reshape(len(cost), 1, -1, 3)
        apart = length(probes.points[:, THUMB, 4, None] - others).min(axis=-1)
        cost[..., THUMB] += _CROSSING_COST * np.maximum(self._radii[:2, 4].sum() - apart, 0.0)
        return cost.argmin(axis=1), cost.min(axis=1)


def opened(angles: Floats) -> Floats:
    """(5, 4) The hand as it comes to that grip, and as it leaves it."""
    wide = angles * [1.0, 1.0, _OPEN_BEND_SHARE, _OPEN_BEND_SHARE]
    wide[:, 1] = clamp(wide[:, 1] - _OPEN_BY, _LEAST[:, 1], _MOST_OPEN_KNUCKLE)
    return wide
