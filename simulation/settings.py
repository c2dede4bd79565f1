"""All of an agent's settings, by section."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, get_type_hints

from ..basics.arrays import Bools, Floats, Ints
from ..basics.settings import Setting, Value, batch, choice, declared_in, number, switch, text, whole
from ..behaviours.keeper_settings import KeeperSettings
from ..behaviours.traits import BUILT_IN
from ..motion.gaze.settings import GazeSettings
from ..motion.requests.settings import ReachSettings, WalkSettings
from ..perception.attention.settings import AttentionSettings, TemperamentSettings
from ..perception.memory.beliefs import MemorySettings
from ..perception.regulation.proprioception import ProprioceptionSettings
from ..perception.senses.settings import HearingSettings, TouchSettings, VisionSettings

_SINGLE_PRECISION = 1e-6
BEHAVIOURS = {name: traits.description for name, traits in BUILT_IN.items()}


@dataclass(frozen=True)
class GeneralSettings:
    behaviour: Floats = choice("look", BEHAVIOURS, "What it does about what it perceives")
    custom_behaviour: Floats = text("The name of a registered behaviour, which takes the place of the built-in one")
    liveliness: Floats = number(1, 0, 1, "", "How much it breathes, shifts and turns its body of its own accord")
    gestures: Floats = number(1, 0, 1, "", "How much it talks with its hands")
    knows_place: Bools = switch(True, "It knows the fixed scenery. Off, it knows only what it has seen or felt")
    seed: Ints = whole(0, 0, 2**31 - 1, "Another seed gives another take")


@dataclass(frozen=True)
class Settings:
    general: GeneralSettings
    vision: VisionSettings
    hearing: HearingSettings
    touch: TouchSettings
    memory: MemorySettings
    attention: AttentionSettings
    temperament: TemperamentSettings
    proprioception: ProprioceptionSettings
    gaze: GazeSettings
    reach: ReachSettings
    keeper: KeeperSettings
    walk: WalkSettings

    @classmethod
    def of(cls, agents: Sequence[Mapping[str, Value]]) -> "Settings":
        return cls(**{section: batch(group, agents) for section, group in _GROUPS.items()})


_GROUPS: dict[str, Any] = {entry.name: get_type_hints(Settings)[entry.name] for entry in fields(Settings)}
SECTIONS: dict[str, dict[str, Setting]] = {section: declared_in(group) for section, group in _GROUPS.items()}
SETTINGS: dict[str, Setting] = {name: setting for section in SECTIONS.values() for name, setting in section.items()}


def keeps_usual_pace(values: Mapping[str, Value]) -> bool:
    usual: Any = SETTINGS["walk_speed"].default
    return math.isclose(float(values.get("walk_speed", usual)), usual, rel_tol=_SINGLE_PRECISION)
