"""Beats: what the animator wants to happen at a time, and how each turned out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from ...motion.clips.clip import Clip
from ...motion.requests.kinds import Technique
from ...motion.requests.problems import Problem
from ...motion.requests.tasks import Offer
from ...motion.skills.catalogue import OFFERS

# Those that take the whole body.
BODY_KINDS = {name: offer for name, offer in OFFERS.items() if offer.beat}
# Files store a kind's place, so only ever append.
KINDS = {
    "look": Offer("look", "looking", beat="The eyes arrive at the target", verb="look at", icon="HIDE_OFF"),
    "ignore": Offer("ignore", "", "object", beat="From here on, it pays the target no attention", icon="HIDE_ON"),
    **BODY_KINDS,
}
# The seconds that those which have an end last, unless they are given one.
USUAL_LENGTHS = {"look": 2.0, "ignore": np.inf}
KICK = "kick"  # A shot makes this beat for its kicker.
NO_MARK = -1


@dataclass(frozen=True)
class Strike:
    """Of a ball, in metres and seconds."""

    place: tuple[float, ...]
    velocity: tuple[float, ...]
    radius: float
    side: float  # 1 with the right foot, and -1 with the left.
    is_at_rest: bool
    technique: Technique = Technique.USUAL


@dataclass(frozen=True)
class Beat:
    kind: str
    agent: int
    number: int  # Its place in that agent's list, or a kick's among the shots.
    time: float  # When it lands.
    until: float  # When a look or an ignoring ends.
    lead: float  # Nothing is done about it earlier than so many seconds ahead.
    mark: int = NO_MARK
    place: tuple[float, float, float] | None = None  # Its target, if that is no object.
    strike: Strike | None = None
    facing_mark: int = NO_MARK  # What it ends up facing.
    facing_place: tuple[float, float, float] | None = None
    clip: Clip | None = None  # What it plays.


@dataclass(frozen=True)
class Landing:
    beat: Beat
    time: float
    problem: Problem = Problem.NONE  # If it has one, it was given up at that time.
    hindrance: str = ""  # Who or what was last in its way.


def first_change(beats: Sequence[Beat], earlier: Sequence[Beat]) -> float:
    """The time before which two lists, each in order of time, direct alike."""
    differing = [one for pair in zip_longest(beats, earlier) if pair[0] != pair[1] for one in pair if one]
    return min((beat.time - beat.lead for beat in differing), default=np.inf)
