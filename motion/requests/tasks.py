"""The request that lasts: it stands until it is met, refused or replaced. Asking again only aims it again."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from ...basics.arrays import Bools, Floats
from .kinds import Manner, Technique
from .requests import Request

NO_TASK = ""
NO_STIMULUS = -1
# For an adult.
_FROM_A_PERSON_METRES = 1.0
_FROM_A_THING_METRES = 0.5
# Read-only, so all tasks can share them.
_UNSET = np.broadcast_to(np.nan, (1, 3))
_POINT = np.broadcast_to(0.0, (1, 3))


def stopping_distance(radius: Floats, is_person: Bools, scale: Floats) -> Floats:
    """(A,) How far from the middle of a person or a thing one stops, in walking up to it."""
    return np.where(is_person, _FROM_A_PERSON_METRES * scale, radius + _FROM_A_THING_METRES * scale)


def unset_vector() -> Any:
    return field(default_factory=lambda: _UNSET)


@dataclass(frozen=True)
class Task(Request):
    """In the world, in metres and seconds. A vector that is not given is NaN."""

    skill: Any  # Its name in `OFFERS`.
    place: Any = unset_vector()  # The middle of the target. Left out, it is where the stimulus is believed to be.
    half_size: Any = field(default_factory=lambda: _POINT)  # Along the world's axes; zero for a point.
    stimulus: Any = NO_STIMULUS
    is_person: Any = False  # The place is a face.
    is_still: Any = True  # The target waits there, and is not on its way to that place.
    facing: Any = unset_vector()  # A place to end up facing.
    speed: Any = 1.0  # At which an adult would go there, given time.
    distance: Any = np.nan  # How far from the target's middle Go To stops, if not as usual.
    passes: Any = False  # Go To does not stop: it is met a stride before the place, and the body goes on for a moment.
    is_rough: Any = False  # Where there is no way, it goes as near as it can.
    is_under_way: Any = False  # Asked at the first decision, it is already walking.
    deadline: Any = -np.inf  # When it must land. With none it begins at once, and takes its time.
    manner: Any = Manner.USUAL
    technique: Any = Technique.USUAL
    launch: Any = unset_vector()  # The velocity at which a kicked ball leaves.
    load: Any = unset_vector()  # The foot of what it holds, if it is told that.
    clip: Any = None  # What it plays, in an array of objects.

    @property
    def is_timed(self) -> Bools:
        return np.isfinite(self.deadline)


@dataclass(frozen=True)
class Offer:
    """What behaviours, beats and the sidebar need to know of a skill that takes tasks."""

    name: str
    activity: str  # What it is doing meanwhile.
    target: Literal["any", "object", "agent", "optional", "none"] = "any"
    takes_facing: bool = False
    beat: str = ""  # What happens on the frame of its beat. With no words, it is no kind of beat.
    verb: str = ""  # What goes before the target's name, if not its own.
    icon: str = "NONE"
    needs_facing: bool = False
    needs_action: bool = False  # Then only a beat can ask for it.
    is_an_aside: bool = False  # Its beat lies over whatever else the body is doing.
    is_an_answer: bool = False  # Nobody asks for it: what another does sets it off.
