"""The solver's last word on the arms: elbows and hands stay out of the body's own skin. In metres."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, assign, select
from ...basics.geometry import (
    TINY,
    dot,
    length,
    limit_length,
    rotate,
    rotation_between,
    slerp,
    smoothstep,
    unit,
    unrotate,
)
from .base_pose import BasePose
from .build import Build
from .controls import HOLD, PROPPED, REACH
from .figure import HAND_PIECES, Boxes, Figure, Piece
from .limbs import SOFT_FROM, Limbs
from .skeleton import FOREARMS, HANDS, SIDES, UPPER_ARMS, Body, Joint, Pose

_SOLID = np.array([*range(Piece.HEAD + 1), *range(Piece.THIGH_L, len(Piece))])
# Spheres as thick as the hand, from the wrist on, in its box; and how far a fist moves each, in half its length.
_ON_THE_HAND = np.array([(0.0, 0.0, -1.0), (-1.0, 0.0, 0.0), (1.0, 0.0, 0.0), (-0.6, 0.0, 1.0), (0.6, 0.0, 1.0)])
_CURLED = np.outer(_ON_THE_HAND[:, 2] > 0, (0.0, 0.45, -0.6))
_CURL_PER_GRIP = 2.5
# A point leaves a piece of the trunk or of a leg across it, and not into the next.
_WAYS_OUT = np.column_stack([np.ones((len(_SOLID), 2)), _SOLID == Piece.HEAD])
_OUTWARD_SHARE = 0.6  # Of a piece's thickness: a hand that far past its middle still leaves on its own side.
_ELBOW_SHARE = 0.6  # Of a forearm's thickness, which is kept clear. The rest presses in, as flesh and cloth do.
_ARRIVING_EXPONENT = 6  # Only at the very end of its reach is a hand left where it is sent.
_STIFF_AND_FREE_SHARES = (0.48, 0.64, 0.86, 0.98)  # Of an arm's length.
_UNLOCKING_SHARE = 0.2  # Likewise.
_PUSHES = 2
_KEPT_SHARE = 0.75  # Of the last push.
_NO_PUSH_METRES = 1e-4
# For an adult.
_WRIST_METRES = 0.038  # Its least radius.
_GIVE_METRES = 0.006
_ROUNDING_METRES = 0.008
_FASTEST_SPEED = 1.5


class Clearance:
    def __init__(self, body: Body, build: Build, is_always_ours: Bools) -> None:
        self._figure, self._arms = Figure(body), Limbs.arms(body)
        # The moves of a goalkeeper and of a walker are made to clear an ordinary body.
        self._minds = body.has_arms & (~is_always_ours | self._figure.is_bulky)
        self._scale, self._stride = build.scale, _FASTEST_SPEED * build.scale * build.step
        self._pushed = np.zeros((len(body.rest), 2, 2, 3))  # Elbows and then wrists, in the chest's frame.
        self._has_begun = False

    def apply(self, pose: Pose, controls: Floats, aside: Floats | None, base: BasePose | None) -> None:
        """In place. It first moves each wrist `aside` (A, 2, 3)."""
        rows = np.flatnonzero(self._minds if aside is None else self._minds | aside.any(axis=(1, 2)))
        if not len(rows):
            return
        boxes, scale = self._figure.posed(pose, rows), self._scale[rows, None, None, None]
        solid, hands = boxes[:, _SOLID], boxes[:, HAND_PIECES]
        chest, elbows = pose.rotation[rows, Joint.CHEST], pose.position[rows, FOREARMS]
        outward, hold = SIDES[:, None] * chest[:, None, :, 0], controls[rows][:, HOLD, None]
        forearms = boxes[:, Piece.FOREARM_L : Piece.HAND_L].thickness
        points = np.concatenate([elbows[:, :, None], _points_of(hands, pose.grip[rows])], axis=2)
        radii = np.dstack([forearms * _ELBOW_SHARE, *[hands.thickness] * len(_ON_THE_HAND)])
        radii[..., 1] = np.maximum(radii[..., 1], _WRIST_METRES * scale[..., 0, 0])
        radii, rounding = radii[..., None] - _GIVE_METRES * scale, _ROUNDING_METRES * scale
        # A clip is trusted to clear an ordinary body, and the one that it was made for.
        trust = base.arms * np.maximum(base.is_own, ~self._figure.is_bulky[:, None]) if base else 0 * pose.grip
        care = 1 - trust[rows, :, None, None]
        depths = _depths(solid, points, radii, rounding) * care
        if aside is None and not (depths.any() or self._pushed[rows].any()):
            self._has_begun = True
            return

        posed, reach = select(pose, rows), controls[rows][:, REACH]
        is_held = np.maximum(np.maximum(reach, controls[rows][:, PROPPED]), hold)
        shoulders, wrists = posed.position[:, UPPER_ARMS], posed.position[:, HANDS].copy()
        elbow = self._limited(0, rows, chest, _way_out(solid, points[:, :, :1], depths[:, :, :1], outward))
        swing = rotation_between(unit(elbows - shoulders), unit(elbows + elbow - shoulders))
        swung = shoulders + rotate(swing, wrists - shoulders)
        shift = (swung - wrists) * (1 - is_held) * elbow.any(axis=2, keepdims=True) + (
            0.0 if aside is None else aside[rows]
        )
        # A straight or a folded arm swings clear, since its elbow would snap if it were made a little shorter.
        along, extension = unit(swung - shoulders), length(swung - shoulders) / self._arms.span[rows]
        is_stiff = smoothstep(np.interp(extension, _STIFF_AND_FREE_SHARES, (1.0, 0.0, 0.0, 1.0)))[..., None]
        # From where it was, a hand goes round a thigh and not through it.
        push = rotate(chest[:, None], self._pushed[rows, 1]) * _KEPT_SHARE
        push[length(push) < _NO_PUSH_METRES] = 0.0
        for _ in range(_PUSHES):
            moved = points[:, :, 1:] + (shift + push)[:, :, None]
            depths = _depths(solid, moved, radii[:, :, 1:], rounding) * care
            way = _way_out(solid, moved, depths, outward)
            push += way - along * dot(way, along)[..., None] * is_stiff
            if not depths.any():
                break
        shift += self._limited(1, rows, chest, push) * (1 - reach**_ARRIVING_EXPONENT)
        shift += hold * (shift.mean(axis=1, keepdims=True) - shift)

        turned = slerp(swing @ posed.rotation[:, HANDS], posed.rotation[:, HANDS], is_held[..., 0])
        for joints in (UPPER_ARMS, FOREARMS):
            posed.rotation[:, joints] = swing @ posed.rotation[:, joints]
        posed.position[:, FOREARMS], posed.position[:, HANDS] = shoulders + rotate(swing, elbows - shoulders), swung
        arm, before, span = wrists + shift - shoulders, length(wrists - shoulders), self._arms.span[rows]
        after = before + _eased((length(arm) - before) / span, before / span) * span
        self._arms.bend_to(posed, shoulders + unit(arm) * after[..., None], rows)
        posed.rotation[:, HANDS], self._has_begun = turned, True
        is_moved = shift.any(axis=(1, 2)) | elbow.any(axis=(1, 2))
        assign(pose, rows[is_moved], select(posed, is_moved))

    def _limited(self, joint: int, rows: Ints, chest: Floats, push: Floats) -> Floats:
        """The way out jumps as a point crosses the middle of a piece."""
        last, wanted = self._pushed[rows, joint], push @ chest
        if self._has_begun:
            is_near = length(wanted - last)[..., None] < self._stride[rows, None, None]
            wanted = np.where(is_near, wanted, last + limit_length(wanted - last, self._stride[rows, None]))
        self._pushed[rows, joint] = wanted
        return rotate(chest[:, None], wanted)


def _eased(change: Floats, extension: Floats) -> Floats:
    """Of an arm's extension, so that the elbow does not snap: it never locks, and is slow to leave the straight."""
    room = np.maximum(SOFT_FROM - extension, 0.0) + TINY
    slow = _UNLOCKING_SHARE * np.interp(extension, _STIFF_AND_FREE_SHARES[2:], (0.0, 1.0)) + TINY
    return np.where(change > 0, room * np.tanh(change / room), -(change**2) / (np.abs(change) + slow))


def _points_of(hands: Boxes, grip: Floats) -> Floats:
    """(n, 2, k, 3)"""
    half = hands.half + hands.rounding[..., None] + hands.corner[..., None] * (1.0, 1.0, 0.0)
    curl = np.minimum(grip * _CURL_PER_GRIP, 1.0) * half[..., 2]
    local = (half - hands.thickness[..., None])[:, :, None] * _ON_THE_HAND
    local += _CURLED * np.dstack([curl, curl, grip * half[..., 2]])[:, :, None]
    return hands.middle[:, :, None] + rotate(hands.frame[:, :, None], local)


def _depths(solid: Boxes, points: Floats, radii: Floats, rounding: Floats) -> Floats:
    """(n, 2, k, pieces) Of spheres about `points` (n, 2, k, 3). It rises from 0 with no corner."""
    depth = radii - solid[:, None, None].gap_to(points[..., None, :])
    return np.where(depth > rounding, depth, np.maximum(depth + rounding, 0.0) ** 2 / (4 * rounding))


def _way_out(solid: Boxes, points: Floats, depths: Floats, outward: Floats) -> Floats:
    """(n, 2, 3) The move that frees the deepest of each arm's points."""
    if not depths.any():
        return np.zeros(outward.shape)
    solid = solid[:, None, None]
    offset = points[..., None, :] - solid.middle
    offset += outward[:, :, None, None] * (_OUTWARD_SHARE * solid.thickness)[..., None]
    ways = unit(rotate(solid.frame, unrotate(solid.frame, offset) * _WAYS_OUT))
    total = (ways * depths[..., None] ** 2).sum(axis=(2, 3))
    return total * (depths.max(axis=(2, 3)) / np.sqrt(dot(total, total) + TINY**2))[..., None]
