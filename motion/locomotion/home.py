"""Where a character's own animation stands it, and what moves that place: its own keys, or a carrier."""

from copy import copy

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.geometry import UP, heading_of, length, rotate, turn_matrix, without_stretch, wrapped
from ..body.build import STANDING_HEIGHT
from ..body.skeleton import FEET, SHINS, THIGHS, Body, Joint, Pose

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
        if own is self._own and not self.restarts.any():
            self.velocity[:], self.moving[:] = 0.0, False
            return None
        place, heading, self.stands = self._read(own)
        motion = np.tile(np.eye(4), (len(place), 1, 1))
        if last is not None and carrier is not None and carrier is not last:
            motion = without_stretch(carrier) @ np.linalg.inv(without_stretch(last))
            motion[:, :3, 3] /= self._scale[:, None]
        carried = rotate(motion[:, :3, :3], self.place) + motion[:, :3, 3]
        turn = wrapped(heading - self.heading - heading_of(motion[:, :3, 1]))
        velocity = (place - carried) / self._step[:, None]
        speed = length(velocity[:, :2])
        cut = (speed > _FASTEST_SPEED) | (np.abs(turn) > _FASTEST_TURN_RADIANS_PER_TIME * self._step)
        cut |= np.abs(velocity[:, 2]) > _STEEPEST_GRADE * speed + _STILL_SPEED
        cut &= ~self.restarts & ~(self.follows & (speed < _FASTEST_SPEED))
        if cut.any():
            jump = np.tile(np.eye(4), (len(place), 1, 1))
            jump[:, :3, :3] = turn_matrix(np.outer(np.degrees(turn), [1.0, 0.0, 0.0]))
            jump[:, :3, 3] = place - rotate(jump[:, :3, :3], carried)
            motion[cut] = (jump @ motion)[cut]
        cut, self.restarts = cut | self.restarts, np.zeros_like(cut)
        self.velocity = velocity * (~cut & (speed > _STILL_SPEED))[:, None]
        self.moving = ~cut & ((speed > _STILL_SPEED) | (np.abs(turn) > _STILL_SPEED * self._step))
        self._own, self.place, self.heading = own, place, heading
        return motion if np.abs(motion - np.eye(4)).max() > 1e-9 else None

    def _read(self, own: Pose) -> tuple[Floats, Floats, Bools]:
        """The point under the pelvis at the height of the lowest heel or toe, the heading, and if it can stand."""
        soles = np.stack([self._body.toe, self._body.toe * UP])
        place, hips = own.position[:, THIGHS].mean(axis=1), own.rotation[:, Joint.HIPS]
        sole = own.position[:, FEET] + rotate(own.rotation[:, FEET], soles)
        # On a deck that rolls, the place is under the pelvis as the deck has it.
        rigid = place - hips[:, :, 2] * (STANDING_HEIGHT * self._scale)[:, None]
        place[:, 2] = sole[..., 2].min(axis=(0, 2))
        is_on_floor = self.follows & (np.abs(place[:, 2] - self.floor) < _TIPTOE_HEIGHT * self._scale)
        place[:, 2] = np.where(is_on_floor, self.floor, place[:, 2])
        place = np.where(self.at_rest[:, None], rigid, place)
        grown = length(own.position[:, SHINS] - own.position[:, THIGHS]).mean(axis=1) / self._thigh
        stands = (hips[:, 2, 2] > _UPRIGHT_COSINE) & (np.abs(grown - 1) < _RESIZED_SHARE)
        return place / self._scale[:, None], heading_of(hips[:, :, 0]) + np.pi / 2, stands | self.follows
