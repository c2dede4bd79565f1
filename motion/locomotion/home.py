"""Where a character's own animation stands it, and what moves that place: its own keys, or a carrier."""

from copy import copy
from math import inf, pi

import cython
import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import length, without_stretch
from ..body.build import STANDING_HEIGHT
from ..body.skeleton import FEET, SHINS, THIGHS, Body, Joint, Pose

if not cython.compiled:
    from ...basics.rotations import heading_of, turn_matrix
    from ...basics.scalars import degrees, wrapped
    from ...basics.vectors import UP, ZERO, Flag, Index, Vec, bool_at, float_at, mat_at, put, put_mat, put_vec, vec_at

# No legs go faster. Keys that do are a cut, or a ride.
_FASTEST_SPEED = 10.0
_FASTEST_TURN_RADIANS_PER_TIME = 13.0
_STEEPEST_GRADE = 2.0  # Keys that rise more steeply lift the character, and are no slope.
_STILL_SPEED = 0.02
_TIPTOE_HEIGHT = 0.12  # Toes that bend are judged as if straight, so they may seem this far off their floor.
# A character that is tipped further, or is more off its size, as in popping in, keeps its own legs.
_UPRIGHT_COSINE = np.cos(np.radians(35))
_RESIZED_SHARE = 0.12


class Home:
    """In the world, in the body's own units."""

    def __init__(self, body: Body, scale: Floats, step: Floats, own: Pose, at_rest: Bools) -> None:
        """`at_rest` (A,) marks legs that the user has left alone."""
        self._body, self._scale, self._step = body, scale, step
        self.is_free, self.at_rest = at_rest.copy(), at_rest.copy()  # On the whole, and just now.
        # An animation has been placed for it, and one has just been put on or taken off. Neither is a cut.
        self.follows, self.restarts = np.zeros((2, len(scale)), bool)
        self.floor: Floats = np.zeros(len(scale))  # The height at which that is placed, in metres.
        self._thigh = length(body.rest[:, SHINS] - body.rest[:, THIGHS]).mean(axis=1)
        self._own = own
        self._carrier: Floats | None = None
        self._uncarried = np.tile(np.eye(4), (len(scale), 1, 1))
        self._next: tuple[Pose, Floats | None] | None = None
        self.place, self.heading, self.stands = self._read(own)
        self.first_level = self.place[:, 2].copy()
        self.velocity = np.zeros_like(self.place)  # By its own keys.
        self.moving: Bools = np.zeros(len(scale), bool)

    def foresee(self, own: Pose, carrier: Floats | None) -> None:
        """Before the first tick, which has no past to give it a velocity: what the second will be given."""
        self._next = own, carrier

    def update(self, own: Pose, carrier: Floats | None) -> Floats | None:
        """Returns the rigid motion (A, 4, 4) by which the characters were carried in this tick, if any was."""
        motion = self._follow(own, carrier)
        if self._next:
            ahead = copy(self)
            ahead._follow(*self._next)
            self.velocity, self.moving, self._next = ahead.velocity, ahead.moving, None
        return motion

    def _follow(self, own: Pose, carrier: Floats | None) -> Floats | None:
        # A deck that begins to carry it sets out from the identity.
        last, self._carrier = self._carrier, self._uncarried if carrier is None else carrier
        if own is self._own and not np.count_nonzero(self.restarts):
            self.velocity[:], self.moving[:] = 0.0, False
            return None
        motion = self._uncarried.copy()
        is_carried: Flag = False
        if last is not None and carrier is not None and carrier is not last:
            motion, is_carried = without_stretch(carrier) @ np.linalg.inv(without_stretch(last)), True
            motion[:, :3, 3] /= self._scale[:, None]
        rotations, shifts, places, headings = motion[:, :3, :3], motion[:, :3, 3], self.place, self.heading
        self.place, self.heading, self.stands = self._read(own)
        self.velocity, self.moving = np.zeros(places.shape), np.zeros(len(places), bool)
        for row in range(len(places)):
            rotation, shift, place = mat_at(rotations, row), vec_at(shifts, row), vec_at(self.place, row)
            carried, step = rotation * vec_at(places, row) + shift, float_at(self._step, row)
            turn = wrapped(float_at(self.heading, row) - float_at(headings, row) - heading_of(rotation.forward))
            velocity = (place - carried) / step
            if bool_at(self.restarts, row):
                continue
            if self._is_cut(row, velocity, turn / step):
                jump, is_carried = turn_matrix(Vec(degrees(turn), 0.0, 0.0)), True
                put_mat(jump * rotation, rotations, row)
                put_vec(place + jump * (shift - carried), shifts, row)
            else:
                travels: Flag = velocity.level().length() > _STILL_SPEED
                put_vec(velocity if travels else ZERO, self.velocity, row)
                put(travels or abs(turn) > _STILL_SPEED * step, self.moving, row)
        self._own, self.restarts = own, np.zeros(len(places), bool)
        return motion if is_carried and np.abs(motion - self._uncarried).max() > 1e-9 else None

    def _is_cut(self, row: Index, velocity: Vec, turn_rate: float) -> Flag:
        speed = velocity.level().length()
        if speed > _FASTEST_SPEED:
            return True
        is_lifted = abs(velocity.z) > _STEEPEST_GRADE * speed + _STILL_SPEED
        return (is_lifted or abs(turn_rate) > _FASTEST_TURN_RADIANS_PER_TIME) and not bool_at(self.follows, row)

    def _read(self, own: Pose) -> tuple[Floats, Floats, Bools]:
        """The point under the pelvis at the height of the lowest heel or toe, the heading, and if it can stand."""
        agents = len(self._scale)
        places, headings, stands = np.empty((agents, 3)), np.empty(agents), np.empty(agents, bool)
        thighs, shins, pelvises = own.position[:, THIGHS], own.position[:, SHINS], own.rotation[:, Joint.HIPS]
        ankles, feet = own.position[:, FEET], own.rotation[:, FEET]
        for row in range(agents):
            left, right, hips = vec_at(thighs, row, 0), vec_at(thighs, row, 1), mat_at(pelvises, row)
            place, scale = (left + right) / 2, float_at(self._scale, row)
            if bool_at(self.at_rest, row):
                # On a deck that rolls, the place is under the pelvis as the deck has it.
                place -= hips.up * (STANDING_HEIGHT * scale)
            else:
                place = place.level() + UP * self._level_under(row, ankles, feet)
            thigh = ((vec_at(shins, row, 0) - left).length() + (vec_at(shins, row, 1) - right).length()) / 2
            is_its_size = abs(thigh / float_at(self._thigh, row) - 1) < _RESIZED_SHARE
            put_vec(place / scale, places, row)
            put(heading_of(hips.right) + pi / 2, headings, row)
            put((hips.up.z > _UPRIGHT_COSINE and is_its_size) or bool_at(self.follows, row), stands, row)
        return places, headings, stands

    def _level_under(self, row: Index, ankles: Floats, feet: Floats) -> float:
        """In metres. `feet` (A, 2, 3, 3) are rotations."""
        level, floor = inf, float_at(self.floor, row)
        for foot in range(2):
            toe, rotation = vec_at(self._body.toe, row, foot), mat_at(feet, row, foot)
            level = min(level, float_at(ankles, row, foot, 2) + min((rotation * toe).z, rotation.up.z * toe.z))
        is_on_floor = bool_at(self.follows, row) and abs(level - floor) < _TIPTOE_HEIGHT * float_at(self._scale, row)
        return floor if is_on_floor else level
