"""Where a held prop goes: after the hands as the body has posed them, but level if need be, and over the furniture."""

from itertools import product

import numpy as np

from ...basics.arrays import Floats
from ...basics.clock import TICK, TICKS_PER_DECISION
from ...basics.geometry import UP, about, heading_of, length, limit_length, rotation_between, slerp
from ...motion.body.ground import Surfaces
from .places import Fade, Place, eased, moved_toward

_DRAWING_IN_SECONDS = 0.9
_LEVELLING_SECONDS = 0.55
_UNLEVELLING_SECONDS = 1.1
_PLACING_SECONDS = 0.4
_MOST_HANG_METRES = 0.06

_FEELERS = np.array([point for point in product((-1.0, 0.0, 1.0), repeat=3) if any(point)])
_FORESIGHT_SECONDS = np.array([0.0, 0.15, 0.3])
_STEP_METRES = 0.02  # A surface that is so far above a point of the prop still lifts it.
_ROOM_SECONDS = 0.08  # It clears a surface by as far as it goes sideways in this time.
_MOST_ROOM_METRES = 0.03
_FIRST_RISE_METRES = 0.04  # It comes straight up by so much, over the next, before it is drawn in.
_FIRST_RISE_SECONDS = 0.5
_UNTURNED_SECONDS = 0.35  # Or an end would scrape along the table.
_RISING_SECONDS = 0.07
_SINKING_SECONDS = 0.2
_LEAST_RISE = 0.5  # Of the normal of a surface that it stays above.

_RETURNING_SECONDS = 0.4
_RIDING_UP_METRES = 0.15
_FURTHEST_ASIDE_METRES = 0.45


class Load:
    def __init__(self, place: Place, up: Floats, stands: bool, heading: Floats, lay: bool) -> None:
        """`up` is in its own frame, as it lay. `heading` is the way to it from its holder. It `lay` or was given."""
        self.place, self.up, self._stands = place, up, stands
        self._as_taken = _yaw(heading).T @ rotation_between(place.rotation @ up, UP) @ place.rotation
        self._level, self._placing, self._is_lifted = 1.0, 0.0, False
        self._taken, self._age = place, 0.0 if lay else np.inf
        self._fade: Fade | None = None
        self._unlifted, self._lift, self._foreseen = place.position, 0.0, 0.0
        self._aside: Floats = np.zeros(3)  # By which other props keep it from where the hands would have it.

    def follow(self, by_hand: Place | None, palm: Floats, heading: Floats, reaching: float, steadying: float) -> Place:
        """`by_hand` is where one hand, whose palm is there, would have it. Two have it between them."""
        self._is_lifted |= not reaching
        self._placing = moved_toward(self._placing, reaching * self._is_lifted, _PLACING_SECONDS)
        level = steadying * (self._stands or reaching > 0 or self._age < _UNTURNED_SECONDS)
        is_slow = level < self._level and steadying > 0
        self._level = moved_toward(self._level, level, _UNLEVELLING_SECONDS if is_slow else _LEVELLING_SECONDS)
        as_taken = _yaw(heading) @ self._as_taken
        if by_hand is None:
            return Place(palm, as_taken)
        # The wrist found it easy to take it so, and will to set it down so.
        turn = as_taken @ by_hand.rotation.T
        if self._stands:
            turn = slerp(rotation_between(by_hand.rotation @ self.up, UP), turn, np.array(eased(self._placing)))
        upright = Place(palm + turn @ (by_hand.position - palm), turn @ by_hand.rotation)
        # What then hangs under a palm that faces down is carried as high as it would be beside the palm.
        upright = upright.shifted(UP * np.clip(palm[2] - upright.position[2], 0.0, _MOST_HANG_METRES))
        return by_hand.toward(upright, eased(self._level))

    def step(self, tick: int, wanted: Place, foot: Floats, half: Floats, surfaces: Surfaces | None) -> None:
        """`foot` is where the body, which thinks of it as a ball, takes the middle of its underside to be."""
        standing = foot + UP * (np.abs(wanted.rotation[2]) @ half)
        wanted = wanted.shifted((standing - wanted.position) * eased(self._placing))
        self._fade = self._fade or Fade.between(self.place, wanted, _DRAWING_IN_SECONDS)
        wanted = self._fade.step(wanted, waits=not self._is_lifted)
        self._age += TICK
        if self._age < _DRAWING_IN_SECONDS:
            raised = self._taken.shifted(UP * _FIRST_RISE_METRES * eased(self._age / _FIRST_RISE_SECONDS))
            # A holder who walks on cannot wait for it.
            way = limit_length(raised.position - wanted.position, 2 * _FIRST_RISE_METRES)
            share = eased((self._age - _UNTURNED_SECONDS / 2) / (_DRAWING_IN_SECONDS - _UNTURNED_SECONDS / 2))
            wanted = Place(wanted.position + way, raised.rotation).toward(wanted, share)
        self._aside = self._aside * (1 - TICK / _RETURNING_SECONDS)
        wanted = wanted.shifted(self._aside)
        self._rise(tick, wanted, half, surfaces)
        self._unlifted, self.place = wanted.position, wanted.shifted(UP * self._lift)

    def note_push(self, push: Floats) -> None:
        """The world has held it so far from where the hands had it, as on or against another prop. They give way."""
        lift = max(push[2], 0.0)
        aside = push - UP * lift
        self._lift += lift
        if aside.any():
            self._aside = self._aside + aside
            # Pressed on, it rides up and over.
            self._aside += UP * length(aside * (1 - UP)) * eased(float(length(self._aside)) / _RIDING_UP_METRES)
            self._aside = limit_length(self._aside, _FURTHEST_ASIDE_METRES)
        self.place = self.place.shifted(push)

    def _rise(self, tick: int, wanted: Place, half: Floats, surfaces: Surfaces | None) -> None:
        before, points = (one.position + _FEELERS * half @ one.rotation.T for one in (self.place, wanted))
        if tick % TICKS_PER_DECISION == 0:
            velocity = (wanted.position - self._unlifted) * (1 - UP) / TICK
            room = min(float(length(velocity)) * _ROOM_SECONDS, _MOST_ROOM_METRES)
            room *= eased(self._age / _FIRST_RISE_SECONDS)
            ahead = (points + velocity * _FORESIGHT_SECONDS[:, None, None]).reshape(-1, 3) - UP * room
            self._foreseen = _depth(surfaces, ahead, max(before[:, 2].max(), points[:, 2].max()) + _STEP_METRES)
        seconds = _RISING_SECONDS if self._foreseen > self._lift else _SINKING_SECONDS
        self._lift += (self._foreseen - self._lift) * TICK / seconds
        self._lift += _depth(surfaces, points + UP * self._lift, before[:, 2] + _STEP_METRES)


def _depth(surfaces: Surfaces | None, points: Floats, tops: Floats) -> float:
    """How far the deepest point is under a surface that is no higher than its top."""
    if surfaces is None:
        return 0.0
    drop = np.maximum(tops - points[:, 2], _STEP_METRES)
    share, normal = surfaces.cast(points + UP * drop[:, None], points)
    return float((drop * (1 - np.minimum(share, 1.0)) * (normal[:, 2] > _LEAST_RISE)).max())


def _yaw(heading: Floats) -> Floats:
    return about(UP, np.asarray(heading_of(heading)))
