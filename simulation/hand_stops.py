"""The last word on a hand: furniture stops it, and so does its own body. It slides along them until it is free.

`KeepOut` steers a hand round what it feels coming, which is too gentle for one that is swung. Here, at each tick, the
hand may not cross the plane that parted it from each thing a tick ago, so it cannot pass through however thin a board.
In metres and seconds; named lengths are an adult's.
"""

import numpy as np

from ..basics.arrays import Bools, Floats, Ints, assign, select
from ..basics.clock import DECISION, TICK
from ..basics.digits import FIST, THUMB, Digits, hand_frames
from ..basics.geometry import closest_on_triangle, dot, inverse, length, limit_length, rotate, smoothstep, unit
from ..basics.springs import Spring
from ..motion.body.figure import HAND_PIECES, Boxes, Figure, Piece
from ..motion.body.ground import Solids
from ..motion.body.limbs import Limbs
from ..motion.body.skeleton import HANDS, Body, Pose
from ..motion.requests.vicinity import THING, Closeness
from .touching import CUT_SPEED, nearest_triangles

_OWN_PIECES = np.array([*range(Piece.HEAD + 1), *range(Piece.THIGH_L, len(Piece))])
_NEAR_METRES = 0.07  # Curled fingers stand out of the box that is felt with.
_NEAR_SECONDS = 2 * DECISION
_THING_GIVE_METRES = 0.004
_OWN_GIVE_METRES = 0.01
_CUSHION_SECONDS = 0.02  # No gap closes faster than it would in this time.
_LEAVING_SPEED = 0.25  # From what it is found to be in.
_THROUGH_METRES = 0.035  # One that is so far into a thing goes on through.
_MOST_METRES = 0.35
_ARRIVING_FROM = 0.8  # Over the rest of a reach, it comes to mind nothing.
_RETURNING_HALF_LIFE = 0.07
_AT_REST_METRES = 1e-4
_PASSES = 4

# A hand is the hull of some spheres. These are at joints of the digits, from the knuckle at 0 to the tip at 3.
_DIGIT, _JOINT = np.array(
    [(0, 0), (0, 2), (0, 3), (1, 0), (1, 1), (1, 3), (2, 1), (2, 2), (2, 3), (4, 0), (4, 1), (4, 3)]
).T
_THICKNESS_SHARES = np.array([1.5, 1.15, 1.0, 0.5])  # Of a digit's radius, at each joint.
# One without fingers has them in its box.
_IN_THE_BOX = np.array([(x, 0.0, z) for x in (-1, 0, 1) for z in (-1.0, -0.3, 0.3, 1.0)])
_WRIST_SHARE = 0.13  # Its radius, of the hand's length.


class HandStops:
    def __init__(self, body: Body) -> None:
        agents = len(body.rest)
        self._figure, self._arms, self._size = Figure(body), Limbs.arms(body), body.size
        self._digits, self._length = Digits.of(body.digits, body.digit_joints), length(body.fingertip)[..., None]
        self._frames = inverse(hand_frames(body.fingertip, body.palm)) * self._length[..., None]
        self._has_fingers: Bools = body.digit_joints[..., THUMB + 1 :].max(axis=-1) > 0
        box = self._figure.at_rest[:, HAND_PIECES]
        half = box.half + box.rounding[..., None] + box.corner[..., None] * (1.0, 1.0, 0.0)
        inside = (np.maximum(half - box.thickness[..., None], 0.0)[:, :, None] * _IN_THE_BOX) @ inverse(box.frame)
        of_digits = body.digit_radius[..., _DIGIT] * _THICKNESS_SHARES[_JOINT] * self._length
        radii = np.where(self._has_fingers[..., None], of_digits, box.thickness[..., None])
        # (A, 2, spheres, ...) From the wrist, as at rest. The last is on it.
        self._centres = np.pad(
            inside + (box.middle - body.rest[:, HANDS])[:, :, None], ((0, 0), (0, 0), (0, 1), (0, 0))
        )
        self._radii = np.concatenate([radii, _WRIST_SHARE * self._length], axis=-1)
        self._push = Spring(np.zeros((agents, 2, 3)), half_life=_RETURNING_HALF_LIFE)
        self._last = np.zeros(self._centres.shape)  # In the world.
        self._freedom: Floats = np.zeros((agents, 2))
        self._drift: Floats = np.zeros((agents, 3))
        self._is_watched, self._minds_itself = np.zeros((2, agents, 2), bool)
        self._hand: Ints = np.zeros(0, int)  # Of each triangle, among those that are watched.
        self._corners: Floats = np.zeros((0, 3, 3))

    def feel(
        self,
        pose: Pose,
        near: Closeness | None,
        solids: Solids | None,
        age: float,
        drift: Floats,
        hands: tuple[Floats, Bools],
    ) -> None:
        """At each decision, with the pose last shown. It adds to `near` what it holds the hands back by.

        `age` is that of the solids, `drift` is as in `Traffic`, and `hands` as `KeepOut.hands` gives them.
        """
        (self._freedom, self._minds_itself), self._drift = hands, drift.copy()
        is_near = np.zeros(self._freedom.shape, bool)
        if near is not None:
            gap, closing, outward = (one[:, HAND_PIECES, THING] for one in (near.gap, near.closing, near.outward))
            is_near = gap < _NEAR_METRES * self._size[:, None] + np.abs(closing) * _NEAR_SECONDS
            gap -= np.maximum(dot(self._push.value, outward), 0.0)
        self._is_watched = ((is_near | self._minds_itself) & (self._freedom > 0)) | self._push.value.any(axis=-1)
        self._hand, self._corners = self._hand[:0], self._corners[:0]
        if not self._is_watched.any():
            return
        key = agent, side = np.nonzero(self._is_watched)
        digits = select(self._digits, key)
        points = digits.posed(digits.at_rest + pose.fingers[key] + pose.grip[key][:, None, None] * FIST)[0]
        shaped = points[:, _DIGIT, _JOINT] @ self._frames[key]
        self._centres[agent, side, :-1] = np.where(
            self._has_fingers[key][:, None, None], shaped, self._centres[key][:, :-1]
        )
        self._last[key] = last = self._spheres(pose, key)
        if solids and near is not None and len(rows := np.flatnonzero(is_near[key])):
            middle, gone = last.mean(axis=1), drift[agent] * age
            reach = (length(last - middle[:, None]) + self._radii[key]).max(axis=1) + _NEAR_METRES * self._size[agent]
            reach += np.abs(closing[key]) * _NEAR_SECONDS
            row, corners, _ = nearest_triangles(solids, (middle - gone)[rows], reach[rows])
            self._hand, self._corners = rows[row], corners + (gone - drift[agent] * TICK)[rows[row], None]

    def stop(self, pose: Pose, reaching: Floats, influence: Floats) -> None:
        """At each tick, in place. `reaching` is as in `Intent`, and `influence` (A,) is that on the arms."""
        if not self._is_watched.any():
            return
        key = agent, _ = np.nonzero(self._is_watched)
        size, before, carried = self._size[agent], self._push.value[key], self._drift[agent, None] * TICK
        self._corners = self._corners + carried[self._hand]
        last, posed, radii = self._last[key] + carried, self._spheres(pose, key), self._radii[key]
        hand, normal, gap, level = self._planes(pose, key, last, radii)
        gap_now = (dot(posed[hand], normal[:, None]) - radii[hand]).min(axis=1) - level
        least = np.minimum(gap * np.exp(-TICK / _CUSHION_SECONDS), gap + _LEAVING_SPEED * TICK)
        has_jumped = length(posed[:, -1] + before - last[:, -1]) > CUT_SPEED * TICK
        wanted = np.where((gap > -_THROUGH_METRES * size[hand]) & ~has_jumped[hand], least - gap_now, -np.inf)

        push = free = self._push.follow(np.zeros(3), TICK)[key]
        for _ in range(_PASSES):
            lack = wanted - dot(normal, push[hand])
            if not len(rows := np.flatnonzero(lack > 0)):
                break
            rows, step = rows[lack[rows].argsort(kind="stable")], np.zeros(push.shape)
            step[hand[rows]] = normal[rows] * lack[rows, None]
            push = push + step
        share = self._freedom[key] * influence[agent] * ~has_jumped
        share *= 1 - smoothstep((reaching[key] - _ARRIVING_FROM) / (1 - _ARRIVING_FROM))
        push = limit_length(push, _MOST_METRES * size * share) * (share > 0)[:, None]
        rate = self._push.rate[key] + (push - free) / TICK
        is_moved = (length(push) + length(rate) * TICK > _AT_REST_METRES * TICK / DECISION)[:, None]
        self._push.value[key], self._push.rate[key] = push * is_moved, limit_length(rate, size) * is_moved
        if len(rows := np.flatnonzero(self._push.value.any(axis=(1, 2)))):
            moved = select(pose, rows)
            turns = moved.rotation[:, HANDS].copy()
            self._arms.bend_to(moved, moved.position[:, HANDS] + self._push.value[rows], rows)
            moved.rotation[:, HANDS] = turns
            assign(pose, rows, moved)
            posed = self._spheres(pose, key)
        self._last[key] = posed

    def _spheres(self, pose: Pose, key: tuple[Ints, ...]) -> Floats:
        """(n, spheres, 3)"""
        wrists, turns = pose.position[:, HANDS][key], pose.rotation[:, HANDS][key]
        return wrists[:, None] + rotate(turns[:, None], self._centres[key])

    def _planes(
        self, pose: Pose, key: tuple[Ints, ...], centres: Floats, radii: Floats
    ) -> tuple[Ints, Floats, Floats, Floats]:
        """One for each thing by each hand: the hand's row, the normal, the gap, and its place along the normal."""
        hand, size, count = self._hand, self._size[key[0]], centres.shape[1]
        there = closest_on_triangle(centres[hand].reshape(-1, 3), self._corners.repeat(count, axis=0))
        there, swell = there.reshape(-1, count, 3), -_THING_GIVE_METRES * size[hand]
        if len(rows := np.flatnonzero(self._minds_itself[key])):
            own: Boxes = self._figure.posed(pose, key[0][rows])[:, _OWN_PIECES, None]
            hand = np.append(hand, rows.repeat(len(_OWN_PIECES)))
            there = np.concatenate([there, own.nearest_in_core(centres[rows, None]).reshape(-1, count, 3)])
            swell = np.append(swell, own.rounding[..., 0] - _OWN_GIVE_METRES * size[rows, None])
        # Of the planes that face each sphere, the one with the whole hand furthest before it.
        away = centres[hand] - there
        normals = unit(away)
        levels = dot(there, normals) + swell[:, None]
        gaps = (normals @ inverse(centres[hand]) - radii[hand, None]).min(axis=2) - levels
        gaps[length(away) < _AT_REST_METRES] = -_MOST_METRES * size.max()
        best = np.arange(len(hand)), gaps.argmax(axis=1)
        return hand, normals[best], gaps[best], levels[best]
