"""What a user tells us of a recording, where the file does not say."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real

from ...basics.errors import AvaError

AXES = ("x", "y", "z")
ROLES = ("track", "t", "frame", *AXES)

# Nanoseconds in a second.
_LARGEST = 1e9

# How each option is asked for. The dialog, the flag and the argument share a name.
ASK_UP = "Give the option 'up' as y or z."
ASK_UNIT = "Give the option 'unit' as the metres in one unit: 1, or 0.001 for millimetres."
ASK_FPS = "Give the option 'fps' as the frames in a second."
ASK_COLUMNS = "Give the option 'columns', as in t=Clock,x=East,y=North,z=Height, or by number, as in frame=1,x=2,y=3."


@dataclass(frozen=True)
class Options:
    """Each overrules the file."""

    up: str | None = None
    unit: float | None = None  # Metres per unit.
    fps: float | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # By role: a heading, or a column's number from 1.

    @classmethod
    def checked(cls, up: object, unit: object, fps: object, columns: object) -> "Options":
        """None leaves an option to the file."""
        if not (up is None or (isinstance(up, str) and up.lower() in ("y", "z"))):
            raise AvaError(f"'up' is {up!r}. {ASK_UP}")
        axis = up.lower() if isinstance(up, str) else None
        metres = None if unit is None else positive("unit", unit, ASK_UNIT)
        rate = None if fps is None else positive("fps", fps, ASK_FPS)
        return cls(axis, metres, rate, _roles(columns))


def positive(name: str, value: object, remedy: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) <= _LARGEST:
        raise AvaError(f"'{name}' is {value!r}. {remedy}")
    return float(value)


def _roles(columns: object) -> dict[str, str]:
    if isinstance(columns, str):
        pairs = [part.partition("=")[::2] for part in columns.split(",") if part.strip()]
    elif isinstance(columns, Mapping):
        pairs = [(str(role), str(heading)) for role, heading in columns.items()]
    elif columns is None:
        pairs = []
    else:
        raise AvaError(f"'columns' is {columns!r}. {ASK_COLUMNS}")
    roles = {role.strip().lower(): heading.strip() for role, heading in pairs}
    if len(roles) < len(pairs) or not all(role in ROLES and heading for role, heading in roles.items()):
        raise AvaError(f"'columns' is {columns!r}, and may name each of {', '.join(ROLES)} once. {ASK_COLUMNS}")
    if len(roles.keys() & AXES) == 1:
        raise AvaError(f"'columns' is {columns!r}, and must name two or three of x, y and z, or none. {ASK_COLUMNS}")
    return roles
