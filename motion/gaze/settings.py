"""The settings of gaze."""

from dataclasses import dataclass

from ...basics.arrays import Floats
from ...basics.settings import DEGREES, number


@dataclass(frozen=True)
class GazeSettings:
    reaction_time: Floats = number(0.19, 0.05, 2, "s", "Time from something appearing to the eyes moving", "literature")
    eye_range: Floats = number(45, 5, 70, DEGREES, "How far the eyes turn in the head", "literature")
    pursuit_speed: Floats = number(100, 5, 400, "deg/s", "The fastest that the eyes follow without jumping")
    head_share: Floats = number(0.7, 0, 1, "", "Share of a turn that the head takes from the eyes")
    spine_share: Floats = number(0.25, 0, 0.6, "", "Share of the head's turn that the spine makes")
    neck_turn: Floats = number(80, 0, 170, DEGREES, "How far the head turns to each side on the chest")
    neck_tilt: Floats = number(60, 0, 85, DEGREES, "How far the head tilts up and down on the chest")
    head_speed: Floats = number(400, 10, 580, "deg/s", "The fastest that the head turns")
    blink_rate: Floats = number(17, 0, 60, "/min", "Blinks at rest", "literature")
    idle_glances: Floats = number(8, 0, 30, DEGREES, "Size of the glances made when nothing holds its attention")
