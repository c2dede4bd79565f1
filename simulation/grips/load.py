"""Where a held prop goes: after the hands as the body has posed them, but level if need be, and over the furniture."""

from itertools import product

import cython
import numpy as np

from ...basics import geometry
from ...basics.arrays import Bools, Floats
from ...basics.clock import TICK, TICKS_PER_DECISION
from ...motion.body.ground import Surfaces
from ...motion.body.skeleton import HUMAN_STATURE, Body, Joint, Pose
from .places import Fade, Place, moved_toward

if not cython.compiled:
    from math import sqrt

    from ...basics.rotations import from_rotation_vector, heading_of, rotation_between, slerp
    from ...basics.scalars import clamp, smoothstep
    from ...basics.vectors import UP, ZERO, Flag, Index, Vec, bool_at, float_at, mat_at, vec_at
    from ...motion.body.limbs import palm_centre
    from ...motion.body.skeleton import arm_joints
    from .places import place_at

_AHEAD_METRES = 0.3  # Gives a hand that is under its shoulder a heading.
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
_MOST_LAG_METRES = 0.08
_UNTURNED_SECONDS = 0.35  # Or an end would scrape along the table.
_RISING_SECONDS = 0.07
_SINKING_SECONDS = 0.2
_LEAST_RISE = 0.5  # Of the normal of a surface that it stays above.

_RETURNING_SECONDS = 0.4
_RIDING_UP_METRES = 0.15
_FURTHEST_ASIDE_METRES = 0.45


def between_palms(body: Body, pose: Pose, agent: Index, sides: Bools) -> Place:
    """The middle of the hands that are marked (2,), facing level away from their shoulders."""
    palm, shoulders, count = ZERO, ZERO, 0
    for side in range(2):
        if bool_at(sides, side):
            shoulder, _, _ = arm_joints(side)
            palm += palm_centre(body, pose, agent, side)
            shoulders += vec_at(pose.position, agent, shoulder)
            count += 1
    ahead = UP.cross(mat_at(pose.rotation, agent, Joint.CHEST).right)
    way = (palm - shoulders) / count + ahead * (_AHEAD_METRES * float_at(body.stature, agent) / HUMAN_STATURE)
    return place_at(palm / count, from_rotation_vector(UP * heading_of(way)))


class Load:
    def __init__(self, place: Place, up: Floats, stands: Flag, palms: Place, lay: Flag) -> None:
        """`up` is in its own frame, as it lay. `palms` is from `between_palms`. It `lay` or was given."""
        self.place, self.up, self._stands = place, up, stands
        self._as_taken = palms.rotation.T @ geometry.rotation_between(place.rotation @ up, geometry.UP) @ place.rotation
        self._level, self._placing, self._is_lifted = 1.0, 0.0, False
        self._taken, self._age = place, 0.0 if lay else np.inf
        self._fade: Fade | None = None
        self._unlifted, self._lift, self._foreseen = place.position, 0.0, 0.0
        self._aside: Floats = np.zeros(3)  # By which other props keep it from where the hands would have it.

    def follow(self, by_hand: Place | None, palms: Place, reaching: float, steadying: float) -> Place:
        """`by_hand` is where one hand would have it. Two have it between them."""
        self._is_lifted |= not reaching
        self._placing = moved_toward(self._placing, reaching * self._is_lifted, _PLACING_SECONDS)
        level = steadying * (self._stands or reaching > 0 or self._age < _UNTURNED_SECONDS)
        is_slow = level < self._level and steadying > 0
        self._level = moved_toward(self._level, level, _UNLEVELLING_SECONDS if is_slow else _LEVELLING_SECONDS)
        palm, as_taken = vec_at(palms.position), mat_at(palms.rotation) * mat_at(self._as_taken)
        if by_hand is None:
            return place_at(palm, as_taken)
        # The wrist found it easy to take it so, and will to set it down so.
        in_hand = mat_at(by_hand.rotation)
        turn = as_taken * in_hand.inverse()
        if self._stands:
            turn = slerp(rotation_between(in_hand * vec_at(self.up), UP), turn, smoothstep(self._placing))
        offset = turn * (vec_at(by_hand.position) - palm)
        # What then hangs under a palm that faces down is carried as high as it would be beside the palm.
        offset += UP * clamp(-offset.z, 0.0, _MOST_HANG_METRES)
        return by_hand.toward(place_at(palm + offset, turn * in_hand), smoothstep(self._level))

    def step(self, tick: int, wanted: Place, foot: Floats, half: Floats, surfaces: Surfaces | None) -> None:
        """`foot` is where the body, which thinks of it as a ball, takes the middle of its underside to be."""
        centre, turn = vec_at(wanted.position), mat_at(wanted.rotation)
        height = Vec(abs(turn.right.z), abs(turn.forward.z), abs(turn.up.z)).dot(vec_at(half))
        wanted = place_at(centre + (vec_at(foot) + UP * height - centre) * smoothstep(self._placing), turn)
        self._fade = self._fade or Fade.between(self.place, wanted, _DRAWING_IN_SECONDS)
        wanted = self._fade.step(wanted, waits=not self._is_lifted)
        self._age += TICK
        if self._age < _DRAWING_IN_SECONDS:
            rise = _FIRST_RISE_METRES * smoothstep(self._age / _FIRST_RISE_SECONDS)
            centre = vec_at(wanted.position)
            centre += _held_back(vec_at(self._taken.position) + UP * rise - centre)
            share = smoothstep((self._age - _UNTURNED_SECONDS / 2) / (_DRAWING_IN_SECONDS - _UNTURNED_SECONDS / 2))
            wanted = place_at(centre, mat_at(self._taken.rotation)).toward(wanted, share)
        self._aside = self._aside * (1 - TICK / _RETURNING_SECONDS)
        wanted = wanted.shifted(self._aside)
        self._rise(tick, wanted, half, surfaces)
        self._unlifted, self.place = wanted.position, wanted.shifted(geometry.UP * self._lift)

    def note_push(self, push: Floats) -> None:
        """The world has held it so far from where the hands had it, as on or against another prop. They give way."""
        lift = max(float_at(push, 2), 0.0)
        sideways = vec_at(push) - UP * lift
        self._lift += lift
        if sideways.length():
            aside = vec_at(self._aside) + sideways
            # Pressed on, it rides up and over.
            aside += UP * sideways.level().length() * smoothstep(aside.length() / _RIDING_UP_METRES)
            aside = aside.limited(_FURTHEST_ASIDE_METRES)
            self._aside = np.array((aside.x, aside.y, aside.z))
        self.place = self.place.shifted(push)

    def _rise(self, tick: int, wanted: Place, half: Floats, surfaces: Surfaces | None) -> None:
        before, points = (one.position + _FEELERS * half @ one.rotation.T for one in (self.place, wanted))
        if tick % TICKS_PER_DECISION == 0:
            velocity = (wanted.position - self._unlifted) * (1 - geometry.UP) / TICK
            room = min(vec_at(velocity).length() * _ROOM_SECONDS, _MOST_ROOM_METRES)
            room *= smoothstep(self._age / _FIRST_RISE_SECONDS)
            ahead = (points + velocity * _FORESIGHT_SECONDS[:, None, None]).reshape(-1, 3) - geometry.UP * room
            self._foreseen = _depth(surfaces, ahead, max(before[:, 2].max(), points[:, 2].max()) + _STEP_METRES)
        seconds = _RISING_SECONDS if self._foreseen > self._lift else _SINKING_SECONDS
        self._lift += (self._foreseen - self._lift) * TICK / seconds
        self._lift += _depth(surfaces, points + geometry.UP * self._lift, before[:, 2] + _STEP_METRES)


@cython.cfunc
def _held_back(lag: Vec) -> Vec:
    """A holder who walks on cannot wait for it. The limit is soft, or it would jerk the prop away."""
    square = lag.dot(lag) / (_MOST_LAG_METRES * _MOST_LAG_METRES)
    return lag / sqrt(sqrt(1 + square * square))


def _depth(surfaces: Surfaces | None, points: Floats, tops: Floats) -> float:
    """How far the deepest point is under a surface that is no higher than its top."""
    if surfaces is None:
        return 0.0
    drop = np.maximum(tops - points[:, 2], _STEP_METRES)
    share, normal = surfaces.cast(points + geometry.UP * drop[:, None], points)
    deepest = 0.0
    for ray in range(len(points)):
        if float_at(normal, ray, 2) > _LEAST_RISE:
            deepest = max(deepest, float_at(drop, ray) * (1 - float_at(share, ray)))
    return deepest
