"""A setting is declared once; its Blender property, preset validation and docs row derive from that.

A group of settings is a frozen dataclass whose fields are made by `number`, `whole`, `switch`, `choice` or `text`. An
instance holds one array per field, with a row per agent. Angles are declared, and written in presets, in degrees;
arrays and Blender properties hold radians.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np

from .errors import AvaError

Value: TypeAlias = bool | int | float | str
Origin: TypeAlias = Literal["paper", "literature", "ours"]
Group = TypeVar("Group", bound=Any)

DEGREES = "deg"


@dataclass(frozen=True)
class Setting:
    default: Value
    description: str
    origin: Origin = "ours"
    low: float = 0
    high: float = 0
    unit: str = ""
    options: Mapping[str, str] = field(default_factory=dict)

    def checked(self, name: str, value: object) -> Value:
        """`value` as this setting's type, or an error that names the setting."""
        if self.options:
            chosen = value.strip().casefold() if isinstance(value, str) else None
            if chosen is None or chosen not in self.options:
                raise AvaError(f"'{name}' is {value!r}. Use one of: {', '.join(self.options)}.")
            return chosen
        if isinstance(self.default, str):
            if not isinstance(value, str) or "\0" in value:
                raise AvaError(f"'{name}' is {value!r}. Write it as text in quotes.")
            return value
        if isinstance(self.default, bool):
            if not isinstance(value, bool):
                raise AvaError(f"'{name}' is {value!r}. Use true or false.")
            return value
        whole_only = isinstance(self.default, int)
        if isinstance(value, int | float) and not isinstance(value, bool) and self.low <= value <= self.high:
            if not whole_only:
                return float(value)
            if value == int(value):
                return int(value)
        kind = "a whole number" if whole_only else "a number"
        raise AvaError(f"'{name}' is {value!r}. Use {kind} from {self.low:g} to {self.high:g}.")

    def internal(self, value: Value) -> Value:
        """From the declared unit to the one that arrays and properties hold."""
        return math.radians(float(value)) if self.unit == DEGREES else value

    def declared(self, value: Value) -> Value:
        """The inverse of `internal`, rounded to the digits that a Blender property keeps."""
        if not isinstance(self.default, float):
            return value
        number = math.degrees(float(value)) if self.unit == DEGREES else float(value)
        return float(min(max(float(f"{number:.6g}"), self.low), self.high))


def _field(setting: Setting) -> Any:
    return field(metadata={"setting": setting})


def number(default: float, low: float, high: float, unit: str, description: str, origin: Origin = "ours") -> Any:
    return _field(Setting(float(default), description, origin, low, high, unit))


def whole(default: int, low: int, high: int, description: str, origin: Origin = "ours") -> Any:
    return _field(Setting(default, description, origin, low, high))


def switch(default: bool, description: str, origin: Origin = "ours") -> Any:
    return _field(Setting(default, description, origin))


def choice(default: str, options: Mapping[str, str], description: str, origin: Origin = "ours") -> Any:
    """`options` maps each name to its description. Files store an option's place, so only ever append."""
    return _field(Setting(default, description, origin, options=options))


def text(description: str) -> Any:
    return _field(Setting("", description))


def declared_in(group: Any) -> dict[str, Setting]:
    return {entry.name: entry.metadata["setting"] for entry in fields(group)}


def batch(group: type[Group], agents: Sequence[Mapping[str, Value]]) -> Group:
    """A group's arrays, from each agent's values in declared units. What an agent omits takes its default."""
    return group(
        **{
            name: np.array([setting.internal(values.get(name, setting.default)) for values in agents])
            for name, setting in declared_in(group).items()
        }
    )
