"""The settings of the three senses."""

from dataclasses import dataclass

from ...basics.arrays import Floats, Ints
from ...basics.clock import THOUGHT
from ...basics.settings import DEGREES, choice, number
from .percepts import thoughts_in


@dataclass(frozen=True)
class VisionSettings:
    vision_range: Floats = number(60, 0.1, 10_000, "m", "How far it sees at distance factor 10; giants see further")
    field_width: Floats = number(200, 1, 360, DEGREES, "Width of the field of view")
    field_height: Floats = number(130, 1, 180, DEGREES, "Height of the field of view")
    least_exposure: Floats = number(0.1, 0.01, 1, "", "Share of an object that must show for it to be seen")
    vision_delay: Floats = number(0.08, 0, 1, "s", "Time from light reaching the eye to the mind knowing")
    vision_blur: Floats = number(1, 0.05, 10, "", "Multiplies the size of the vision space's cells, and so its errors")
    glimpse_rate: Floats = number(60, 10, 60, "/s", "How often it looks. Fewer make a crowd quicker to simulate")

    @property
    def glimpse_stride(self) -> Ints:
        """Thoughts from one glimpse to the next."""
        return thoughts_in(1 / self.glimpse_rate)

    @property
    def lag(self) -> Floats:
        """The mean time from something appearing to the mind knowing."""
        return self.vision_delay + (self.glimpse_stride - 1) * THOUGHT / 2


@dataclass(frozen=True)
class HearingSettings:
    hearing_range: Floats = number(150, 0.1, 10_000, "m", "How far it hears at distance factor 10")
    hearing_threshold: Floats = number(30, 0, 140, "dB", "The quietest sound that it notices")
    muffling: Floats = number(20, 0, 140, "dB", "Loudness lost when something stands in the way")
    hearing_delay: Floats = number(0.03, 0, 1, "s", "Time from sound reaching the ear to the mind knowing")
    front_error: Floats = number(2, 0.1, 45, DEGREES, "Horizontal error for a sound in front", "literature")
    vertical_error: Floats = number(3.5, 0.1, 45, DEGREES, "Vertical error for a sound in front", "literature")
    side_error: Floats = number(20, 0.1, 45, DEGREES, "Error for a sound at the side", "literature")
    front_back_swaps: Floats = number(0.06, 0, 0.5, "", "Share of sounds heard mirrored front to back", "literature")


@dataclass(frozen=True)
class TouchSettings:
    touch_sensors: Floats = choice(
        "body", {"body": "Head, trunk, arms, hands, legs and feet", "hands": "Hands only"}, "Which bones feel"
    )
    touch_delay: Floats = number(0.02, 0, 1, "s", "Time from a touch to the mind knowing")
