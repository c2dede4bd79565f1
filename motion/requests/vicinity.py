"""What a body has to go by when it walks: the lie of the place, and who else is about. In metres and seconds."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import closest_on_segment, length, turned_by, unit
from ..body.ground import Fixtures, Solid

NOBODY = -1
PERSON = 0
THING = 1
PERSON_RADIUS_METRES = 0.23  # Of an adult.
STANDING_SPEED = 0.15  # What is slower is part of the place.


@dataclass(frozen=True, eq=False)
class Layout:
    """The solid things that stand still, as they are or as someone believes."""

    fixtures: Fixtures | None = None
    solids: tuple[Solid, ...] = ()  # Those that have moved.
    edition: Hashable = ()  # It differs if the place does.
    shift: Floats = field(default_factory=lambda: np.zeros(3))  # How far a deck has gone on since they stood so.

    def __deepcopy__(self, memo: Any) -> "Layout":
        return self


@dataclass(frozen=True)
class Passers:
    """People and moving things, each a box with rounded corners. Rows are (N,), or (A, K) for those near each agent."""

    who: Ints  # `NOBODY` for an empty row.
    place: Floats  # (..., 3) Under its middle.
    velocity: Floats  # (..., 2)
    height: Floats
    radius: Floats
    half: Floats  # (..., 2) Zero for a person.
    heading: Floats  # Of the box.
    spin: Floats
    is_person: Bools
    # What anyone can tell of an agent by looking.
    yields: Bools  # It can be nudged.
    wish: Floats  # (..., 2) The way in which it is trying to walk, or zero.
    claim: Floats  # To go first, once it has been held up: the higher has it. Otherwise 0.
    lean: Floats  # (..., 2) How far its outline is drawn out, by a head that stoops or by the knees of one who sits.

    @classmethod
    def people(cls, who: Ints, place: Floats, height: Floats, radius: Floats) -> "Passers":
        """At rest."""
        (velocity, half, wish, lean), (heading, spin, claim) = np.zeros((4, *who.shape, 2)), np.zeros((3, *who.shape))
        yes, no = np.ones(who.shape, bool), np.zeros(who.shape, bool)
        return cls(who, place, velocity, height, radius, half, heading, spin, yes, no, wish, claim, lean)

    @property
    def are_standing(self) -> Bools:
        """They are people, who are not on their way anywhere."""
        is_slow = length(self.velocity) < STANDING_SPEED
        return (self.who != NOBODY) & self.is_person & is_slow & ~self.wish.any(axis=-1)

    def nearest_to(self, point: Floats) -> Floats:
        """(..., 2) Of the line along which each leans."""
        place = self.place[..., :2]
        return closest_on_segment(point, place, place + self.lean) if self.lean.any() else place

    def gap_to(self, point: Floats) -> tuple[Floats, Floats]:
        """From each outline to a point (..., 2), negative inside it; and the way (..., 2) that leads straight out."""
        local = turned_by(point - self.nearest_to(point), -self.heading)
        beyond = np.abs(local) - self.half
        depth = np.minimum(beyond.max(axis=-1), 0.0)
        outward = np.where((depth < 0)[..., None], beyond == depth[..., None], np.maximum(beyond, 0.0))
        gap = length(np.maximum(beyond, 0.0)) + depth - self.radius
        return gap, turned_by(unit(np.copysign(outward, local)), self.heading)


@dataclass(frozen=True)
class Closeness:
    """What is felt. Arrays are (A, pieces, 2): for each piece of a figure, the nearest `PERSON` and `THING`."""

    gap: Floats  # Negative inside it, and inf if there is none.
    closing: Floats  # The speed at which that narrows.
    outward: Floats  # (..., 3) The way in which it widens.
    point: Floats  # (..., 3) In the piece.

    @classmethod
    def nothing(cls, agents: int, pieces: int) -> "Closeness":
        shape = agents, pieces, 2
        return cls(np.full(shape, np.inf), np.zeros(shape), np.zeros((*shape, 3)), np.zeros((*shape, 3)))


class Vicinity(Protocol):
    """Of a batch of bodies, at one decision. Velocities are as seen from whatever carries each."""

    def layout(self, row: int, is_told: bool) -> Layout:
        """As it believes it to be, or if it `is_told`, as it is."""

    def sees(self, row: int, points: Floats) -> Bools:
        """Whether each point (n, 3) is in its sight."""

    def seen(self, rows: Ints) -> Passers | None:
        """Where it believes the nearest to be by now. None if there are none."""

    def felt(self, rows: Ints) -> Passers | None:
        """Those who are about to touch it."""

    def others(self, row: int) -> Passers:
        """All that there truly are, which only a beat may ask."""
