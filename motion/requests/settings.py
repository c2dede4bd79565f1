"""The settings of reaching and walking."""

from dataclasses import dataclass

from ...basics.arrays import Floats
from ...basics.settings import DEGREES, choice, number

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
