"""What can be asked of a body for the moment, as plain data. For what takes a while, see `Task`.

A field is one value for all, or an array with a row for each of the asker's agents. Places are in the world, in metres;
times are in seconds, headings in radians, and speeds are an adult's.
"""

from dataclasses import dataclass
from typing import Literal

from ...basics.arrays import Bools, Floats, Ints
from ..clips.clip import Clip
from .kinds import CALM, Stance


@dataclass(frozen=True)
class Request:
    pass


@dataclass(frozen=True)
class Stop(Request):
    """Drop the task, and forget why the last one failed."""


@dataclass(frozen=True)
class Steer(Request):
    """Make straight for a place."""

    place: Floats  # (A, 2)
    heading: Floats
    speed: Floats | float
    urgency: Floats | float = CALM


@dataclass(frozen=True)
class Turn(Request):
    """On the spot."""

    heading: Floats


@dataclass(frozen=True)
class Halt(Request):
    """Come to a stand as soon as is easy."""


@dataclass(frozen=True)
class GoHome(Request):
    """Back to where its own animation stands it, unless a beat has sent it elsewhere."""


@dataclass(frozen=True)
class Begin(Request):
    """Before the first tick: stand so, whatever its own animation does."""

    stance: Stance
    heading: Floats


@dataclass(frozen=True)
class TakeStance(Request):
    stance: Ints | Stance


@dataclass(frozen=True)
class Hop(Request):
    """The split step before a shot."""


@dataclass(frozen=True)
class Gesture(Request):
    feeling: Literal["triumph", "dejection"]


@dataclass(frozen=True)
class Attend(Request):
    """To this stimulus above all else; with -1, to whatever deserves it."""

    stimulus: Ints | int


@dataclass(frozen=True)
class Ignore(Request):
    stimulus: int
    is_ignored: bool = True


@dataclass(frozen=True)
class LookAt(Request):
    place: Floats  # (A, 3) NaN frees the eyes.


@dataclass(frozen=True)
class Catch(Request):
    """Until the next decision, go for the focus if it comes within range, and stand alert while it may."""

    may_step: Bools | bool = True
    slow_things: bool = True  # It also reaches for what is slow or still.


@dataclass
class Intercept:
    """Where and when a body means to meet a thing."""

    point: Floats  # (A, 3)
    time: Floats
    radius: Floats
    doubt: Floats  # How far out the point may be.
    heading: Floats  # The way to face.
    facing: Floats  # (A, 3) The way for the palms to face.
    stand: Floats  # (A, 2) Where to be, if there is time.


@dataclass(frozen=True)
class Meet(Request):
    """With both hands, by the cheapest save that is on time."""

    intercept: Intercept
    may_dive: bool = True
    is_rooted: Bools | bool = False  # It stays on its spot, though it may go down beside it.
    corrects_dive: Bools | bool = False  # A dive that is under way answers to the new point.


@dataclass(frozen=True)
class DiveFor(Request):
    """At once, with the hands held back until the thing is seen to come."""

    intercept: Intercept


@dataclass(frozen=True)
class Smother(Request):
    """Go down forward, side on, with the hands on a thing that rolls. It waits until it is time to."""

    intercept: Intercept


@dataclass(frozen=True)
class Spread(Request):
    """Drop to one knee with the arms wide, and get up again. It makes no other save meanwhile."""

    side: Floats  # Of that knee: 1 for the right, and -1 for the left.
    rise: Floats  # Of the arms: from 0, low, to 1, level with the shoulders.


@dataclass(frozen=True)
class SideStep(Request):
    """Toward the intercept, if that is further to the side than `leeway`, for an adult."""

    intercept: Intercept
    leeway: float


@dataclass(frozen=True)
class HoldOut(Request):
    """Both hands at a point that travels with the body, and the chest turned so many arm lengths to the right."""

    point: Floats  # (A, 3)
    facing: Floats  # (A, 3) Of the palms.
    across: Floats


@dataclass(frozen=True)
class Parry(Request):
    """Knock away what the hands meet, at this velocity (A, 3). With NaN they catch it."""

    velocity: Floats


@dataclass(frozen=True)
class Recover(Request):
    """How to get up from a dive."""

    is_hurried: Bools


@dataclass(frozen=True)
class Play(Request):
    """Once, from the time `start`, where the body then stands."""

    clip: Clip
    start: float
