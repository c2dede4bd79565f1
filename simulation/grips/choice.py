"""Chooses where on a prop a hand takes it, and how it is turned.

Hands that are square to the prop are brought up until the palm touches, and closed. The best by grip, ease of the
wrist, balance and room are then varied. No kind of grasp is named: a wrap, a pinch or a claw is what comes out.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.digits import ALONG, PALMWARD, THUMBWARD
from ...basics.geometry import about, angle_between, clamp, cross, dot, from_rotation_vector, length, reject, unit
from ..scene.prop_mesh import PropMesh
from .closing import HandShape

# Lengths are in the hand's unit.
_SPINS = np.radians(np.arange(0, 360, 20))
_SLANTS = np.radians([0, -20, 20])  # Of the prop across the palm.
_TURNS_KEPT = 36
_ACROSS = np.array([0.0, -0.14, 0.14, -0.3, 0.3, -0.45, 0.45, -0.7, 0.7])  # From the prop's middle.
_SLICE_HALF_WIDTH = 0.2
# How a prop comes to the hand: toward what point, and at how many degrees from the way of the fingers. The point is so
# much of the way to the knuckles, and so far out from the palm.
_COMINGS = np.array(
    [(0.8, 0.0, 90), (1.05, 0.0, 90), (1.0, 0.22, 80), (0.6, 0.0, 50), (0.75, 0.2, 8), (0.9, 0.18, 20), (0.9, 0.17, 40)]
)
_MARCHES = 10
_TRIED = 50  # Of each coming.
_AT_ONCE = 25
_VARIED = 5
_VARIATIONS = np.concatenate([np.zeros((1, 6)), np.eye(6), -np.eye(6)])
_VARIATION_SIZES = (1.3, 1.0, 0.7, 0.5, 0.3)
_SHIFT = 0.06
_TURN_RADIANS = np.radians(12)

_WRIST_COST = 0.9  # For each square radian.
_ROLL_COST = 0.5  # Likewise, beyond the easy ones.
_EASY_ROLL_RADIANS = np.radians(50)  # To either side of a palm that faces in and down.
_TIPPED_COST = 1.2  # Of a thumb that is not up, on a thing that stands.
_ASKEW_COST = 3.0  # Of one of two palms that does not face the other.
_LEVER_COST = 0.35
_HOLLOW_COST = 1.2
_PALM_SINKING_COST = 12.0
_PALM_HINDRANCE_SHARE = 2.0
_TABLE_COST = 5.0
# Nothing gets under what lies flat and is lower than this, so a digit may be hidden in the table until it is lifted.
_LOW = 0.28
_LOW_TABLE_COSTS = np.array([[0.1], *[[0.25]] * 4])
_DIPPING_COST = 6.0  # Of a fingertip over the top of a thing that stands, as in the drink.
_TOP_SHARE = 0.1  # Of its height.
_OTHER_HAND_COST = 5.0
_OTHER_HAND_NODES = 28
_DISH_SHARE = 0.9
_STANDS_SHARE = 0.8  # Of its width: a thing that is higher stands.


@dataclass(frozen=True)
class Approach:
    """In the prop's frame and in metres."""

    up: Floats
    forearm: Floats  # The way that it would point, left to itself.
    inward: Floats  # Level, and toward the body's other side.
    is_paired: bool  # The other hand takes it too.
    lies: bool  # On something. Otherwise it is in the air.
    others: tuple[Floats, Floats] | None  # The centres and radii of the spheres of hands that are on it.


@dataclass(frozen=True)
class Grasp:
    """In the prop's frame and in metres."""

    wrist: Floats
    frame: Floats  # (3, 3) The hand's own.
    angles: Floats  # (5, 4)


def choose_grasp(hand: HandShape, mesh: PropMesh, scale: float, approach: Approach) -> Grasp:
    """`scale` is the prop's size, as a multiple of its mesh's."""
    return _Search(hand, mesh, scale, approach).best()


def stands(mesh: PropMesh, up: Floats) -> bool:
    """Like a cup or a bottle, and unlike a book or a stick that lies."""
    widths = 2 * mesh.half[np.abs(up).argsort()[:2]]
    return bool(np.ptp(mesh.points @ up) > _STANDS_SHARE * np.sqrt(widths.prod()))


def is_dish(mesh: PropMesh, up: Floats) -> bool:
    """As wide as it is long, like a plate or a bowl."""
    narrow, wide = np.sort(mesh.half[np.abs(up).argsort()[:2]])
    return bool(narrow > _DISH_SHARE * wide)


class _Search:
    """A try is a wrist (n, 3) and a frame (n, 3, 3), in the prop's frame and the hand's unit."""

    def __init__(self, hand: HandShape, mesh: PropMesh, scale: float, approach: Approach) -> None:
        self._hand, self._mesh, self._approach, self._unit = hand, mesh, approach, hand.size / scale
        self._points = mesh.points / self._unit
        self._middle, heights = self._points.mean(axis=0), self._points @ approach.up
        self._table, self._is_low = heights.min(), np.ptp(heights) < _LOW
        self._stands = stands(mesh, approach.up) and not (self._is_low or approach.is_paired)

    def best(self) -> Grasp:
        wrists, frames, comings = self._brought_up(self._turns())
        order = self._placing_costs(wrists, frames).argsort(kind="stable")
        kept = np.concatenate([order[comings[order] == one][:_TRIED] for one in range(len(_COMINGS))])
        kept = kept[self._costs(wrists[kept], frames[kept]).argsort(kind="stable")[:_VARIED]]
        wrists, frames, each = wrists[kept], frames[kept], np.arange(len(kept))
        for size in _VARIATION_SIZES:
            shifts, turns = size * _SHIFT * _VARIATIONS[:, :3], size * _TURN_RADIANS * _VARIATIONS[:, 3:]
            turned = frames[:, None] @ from_rotation_vector(turns)
            moved = (wrists + frames @ self._hand.knuckles)[:, None] - turned @ self._hand.knuckles
            moved += shifts @ frames.swapaxes(1, 2)
            costs = self._costs(moved.reshape(-1, 3), turned.reshape(-1, 3, 3)).reshape(len(kept), -1)
            wrists, frames = moved[each, costs.argmin(axis=1)], turned[each, costs.argmin(axis=1)]
        best = [costs.min(axis=1).argmin()]
        placed = _Placed(self, wrists[best], frames[best])
        angles = self._hand.closed(placed.surface, placed.hindrance)
        return Grasp(wrists[best][0] * self._hand.size, frames[best][0], angles)

    def nearest(self, points: Floats) -> tuple[Floats, Floats]:
        distance, out = self._mesh.nearest(points * self._unit)
        return distance / self._unit, out

    def hindrance(self, points: Floats, radii: Floats, is_palm: bool = False) -> Floats:
        cost = np.zeros(points.shape[:-1])
        # What is taken in the air will be set down.
        if self._approach.lies or not self._is_low:
            depth = np.maximum(self._table + radii - points @ self._approach.up, 0.0)
            cost += depth * (_LOW_TABLE_COSTS if self._is_low and not is_palm else _TABLE_COST)
        if self._stands and not is_palm:
            middle, radius = self._top
            tips = points[..., -1, :]
            over = np.maximum(radius - length(reject(tips - middle, self._approach.up)), 0.0)
            cost[..., -1] += _DIPPING_COST * over * ((tips - self._middle) @ self._approach.up > 0)
        if self._others:
            low, cell, gaps = self._others
            x, y, z = np.moveaxis(clamp((points - low) / cell + 0.5, 0, _OTHER_HAND_NODES - 1).astype(int), -1, 0)
            cost += _OTHER_HAND_COST * np.maximum(radii - gaps[x, y, z], 0.0)
        return cost

    @cached_property
    def _top(self) -> tuple[Floats, float]:
        """Its middle, and half of its lesser width."""
        up = self._approach.up
        heights = self._points @ up
        top = self._points[heights >= heights.max() - _TOP_SHARE * np.ptp(heights)]
        return top.min(axis=0) + np.ptp(top, axis=0) / 2, np.ptp(top, axis=0)[np.abs(up).argsort()[:2]].min() / 2

    @cached_property
    def _others(self) -> tuple[Floats, Floats, Floats] | None:
        """A grid's first node and cell, and at each node the gap to the other hands."""
        if self._approach.others is None:
            return None
        centres, radii = (one / self._hand.size for one in self._approach.others)
        margin = radii.max() + self._hand.palm_radii.max()
        low, cell = centres.min(axis=0) - margin, (np.ptp(centres, axis=0) + 2 * margin) / (_OTHER_HAND_NODES - 1)
        nodes = low + np.moveaxis(np.indices((_OTHER_HAND_NODES,) * 3), 0, -1) * cell
        return low, cell, np.min([length(nodes - one) - size for one, size in zip(centres, radii, strict=True)], axis=0)

    def _turns(self) -> Floats:
        """The easiest of those with the knuckles along an axis of the prop's box, or along the prop's own length."""
        spread, ways = np.linalg.eigh(np.cov(self._points.T))
        is_askew = spread[2] > 2 * spread[1] and np.abs(ways[:, 2]).max() < np.cos(_SPINS[1] / 2)
        axes = np.concatenate([np.eye(3), ways.T]) if is_askew else np.eye(3)
        beside = np.concatenate([np.roll(some, 1, axis=0) for some in np.split(axes, len(axes) // 3)])
        axes, beside = np.concatenate([axes, -axes]), np.tile(beside, (2, 1))
        square = np.stack([axes, beside, cross(axes, beside) * np.linalg.det(self._hand.frame)], axis=-1)
        turns = about(THUMBWARD, _SPINS)[:, None] @ about(PALMWARD, _SLANTS)
        frames = (square[:, None] @ turns.reshape(-1, 3, 3)).reshape(-1, 3, 3)
        return frames[self._turning_costs(frames).argsort(kind="stable")[:_TURNS_KEPT]]

    def _brought_up(self, frames: Floats) -> tuple[Floats, Floats, Ints]:
        """Every way of bringing each to the middle of a slice of the prop, until it touches; and its coming."""
        hand, across = self._hand, frames[:, :, 0]
        sideways = (self._points - self._middle) @ across.T
        in_slice = np.abs(sideways.T[:, None] - _ACROSS[:, None]) < _SLICE_HALF_WIDTH
        middles = in_slice @ (self._points - self._middle) / np.maximum(in_slice.sum(axis=-1, keepdims=True), 1)
        middles = self._middle + reject(middles, across[:, None]) + across[:, None] * _ACROSS[:, None]
        turn, place, coming = np.array(list(product(*map(range, (*in_slice.shape[:2], len(_COMINGS)))))).T
        is_there = in_slice.any(axis=-1)[turn, place]
        frames, middles, comings = frames[turn[is_there]], middles[turn, place][is_there], _COMINGS[coming[is_there]]
        steep = np.radians(comings[:, 2:])
        ways = (frames @ (np.cos(steep) * ALONG + np.sin(steep) * PALMWARD)[..., None])[..., 0]
        anchors = hand.knuckles * (THUMBWARD + comings[:, :1] * ALONG) + comings[:, 1:2] * PALMWARD
        wrists = middles - (frames @ anchors[..., None])[..., 0]
        palms, off = wrists[:, None] + hand.palm @ frames.swapaxes(1, 2), np.ones(len(frames))
        off += length(self._points - self._middle).max()
        palms, radii = np.concatenate([palms, middles[:, None]], axis=1), np.append(hand.palm_radii, 0.0)
        for _ in range(_MARCHES):
            gaps = self.nearest(palms - (ways * off[:, None])[:, None])[0] - radii
            off = np.maximum(off - gaps.min(axis=1), 0.0)
        return wrists - ways * off[:, None], frames, coming[is_there]

    def _turning_costs(self, frames: Floats) -> Floats:
        approach, (thumbward, along, palm) = self._approach, np.moveaxis(frames, -1, 0)
        inward = unit(reject(approach.inward, along))
        down = unit(cross(along, inward)) * np.sign(dot(cross(approach.forearm, approach.inward), -approach.up))
        roll = np.maximum(angle_between(palm, unit(inward + down)) - _EASY_ROLL_RADIANS, 0.0)
        return (
            _WRIST_COST * angle_between(along, approach.forearm) ** 2
            + _ROLL_COST * roll**2
            + _TIPPED_COST * self._stands * (1 - thumbward @ approach.up)
            + _ASKEW_COST * approach.is_paired * (1 - palm @ approach.inward)
        )

    def _placing_costs(self, wrists: Floats, frames: Floats) -> Floats:
        hand = self._hand
        palms = wrists[:, None] + hand.palm @ frames.swapaxes(1, 2)
        gaps = self.nearest(palms)[0] - hand.palm_radii
        lever = dot(wrists + frames @ hand.knuckles - self._middle, frames[:, :, 0])
        return (
            self._turning_costs(frames)
            + _LEVER_COST * np.abs(lever)
            + _HOLLOW_COST * np.maximum(gaps.min(axis=1), 0.0)
            + _PALM_SINKING_COST * np.maximum(-gaps, 0.0).sum(axis=1)
            + _PALM_HINDRANCE_SHARE * self.hindrance(palms, hand.palm_radii, is_palm=True).sum(axis=1)
        )

    def _costs(self, wrists: Floats, frames: Floats) -> Floats:
        some = (slice(first, first + _AT_ONCE) for first in range(0, len(wrists), _AT_ONCE))
        tries = (_Placed(self, wrists[rows], frames[rows]) for rows in some)
        grips = np.concatenate([self._hand.costs(one.surface, one.hindrance) for one in tries])
        return grips + self._placing_costs(wrists, frames)


@dataclass(frozen=True)
class _Placed:
    """The prop as each of some tries has it."""

    search: _Search
    wrists: Floats
    frames: Floats

    def surface(self, points: Floats) -> tuple[Floats, Floats]:
        distance, out = self.search.nearest(self._in_prop(points))
        return distance, (out.reshape(len(out), -1, 3) @ self.frames).reshape(out.shape)

    def hindrance(self, points: Floats, radii: Floats) -> Floats:
        return self.search.hindrance(self._in_prop(points), radii)

    def _in_prop(self, points: Floats) -> Floats:
        placed = self.wrists[:, None] + points.reshape(-1, 3) @ self.frames.swapaxes(1, 2)
        return placed.reshape(-1, *points.shape)
