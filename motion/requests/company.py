"""What two who hand a thing over can tell of each other by looking. In the world, in metres and seconds."""

from dataclasses import dataclass
from typing import Protocol

from ...basics.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Figures:
    """People, a row for each."""

    shoulders: Floats  # (n, 3) Between them, were its trunk upright.
    floor: Floats  # Its height.
    heading: Floats
    reach: Floats  # From a shoulder to its palm. Zero for whoever is no agent, or has no arms.
    head: Floats  # Its radius.
    is_rooted: Bools  # It will neither step nor turn.


@dataclass(frozen=True)
class Offers:
    """What each agent sees held out to it, or about to be."""

    thing: Ints  # (A,) A stimulus, or -1.
    giver: Ints  # (A,) Likewise, if it is seen.
    place: Floats  # (A, 3) For which the giver's hand is making.
    time: Floats  # (A,) From which it can be taken, by the pace of that hand. Infinite until the hand sets out.
    side: Floats  # (A,) Of that hand: 1 for the right, -1 for the left, and 0 for both.
    beckons: Bools  # (A,) The giver stays where it is.


class Company(Protocol):
    """Of a batch of bodies, at one decision. It holds the scene, so nothing may keep it."""

    def offers(self) -> Offers | None:
        """None if nobody sees any."""

    def figures(self, stimuli: Ints) -> Figures: ...

    def excuses(self, stimuli: Ints) -> Ints:
        """The `Problem` that has kept each from taking what it was offered. It is only for the report."""
