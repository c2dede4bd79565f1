"""The settings of reaching and walking, and all else that bodies are set up with."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...basics.arrays import Bools, Floats, Ints
from ...basics.settings import DEGREES, choice, number
from ...perception.attention.settings import TemperamentSettings
from ..body.skeleton import Body
from ..clips.library import ClipSet

_HANDS = {
    "auto": "Both for a large object in front, otherwise the nearer",
    "left": "Its left hand",
    "right": "Its right hand",
    "both": "Always both",
}


@dataclass(frozen=True)
class ReachSettings:
    hands: Floats = choice("auto", _HANDS, "Which hands reach")
    hand_speed: Floats = number(4.5, 0.2, 10, "m/s", "The highest mean speed of a reach, for an adult")
    torso_lean: Floats = number(35, 0, 70, DEGREES, "How far the torso leans to lengthen a reach")


@dataclass(frozen=True)
class WalkSettings:
    walk_speed: Floats = number(1.2, 0.1, 2, "m/s", "Its pace when nothing slows it, for an adult")
    roam_radius: Floats = number(10, 0, 10_000, "m", "How far from its starting place it heads")


@dataclass(frozen=True)
class BodySetup:
    """All that stays the same about a batch of bodies."""

    body: Body
    settings: ReachSettings
    temperament: TemperamentSettings
    keys: Ints  # (A,) Address their noise.
    theirs: Bools  # (A, PARTS) The user has keyed, posed or constrained it.
    timed: Bools  # (A, PARTS) It is theirs only while that plays.
    may_take: Bools  # (A, PARTS) Skills may move it all the same.
    always: Bools  # (A,) The whole body is ours throughout.
    knows_place: Bools  # (A,)
    are_apart: bool  # Each has a world of its own.
    is_character: Bools  # (S,)
    loose: Bools  # (S,) It can be picked up or kicked.
    is_rounded: Bools  # (S,) It has no corners.
    drag: float  # How the air slows what flies: the deceleration over the square of the speed.
    clips: Sequence[ClipSet | None] = ()  # Of each, if any has its own.
    # (A, S) The radius of the ball that each would handle as it does that prop. NaN if that is its longest half side.
    girths: Floats | None = None
