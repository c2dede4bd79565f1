"""The format number of each kind of stored data, and the one place for migrations.

To change a format, raise its number here and add the step from the old one. Never change a released step.
"""

from collections.abc import Callable
from typing import Any

from ..basics.errors import AvaError

# "blend" covers every property group that we store in a .blend file.
FORMATS = {"blend": 1, "preset": 1, "q_table": 1}

# By kind and old format: edits the data, a dictionary or a property group, into the next format.
_STEPS: dict[tuple[str, int], Callable[[Any], None]] = {}


def check(kind: str, number: object, source: str) -> int:
    """The format `number` that `source` states, if this release can read it."""
    if not isinstance(number, int) or isinstance(number, bool) or number < 1:
        found = "has no format number" if number is None else f"gives its format as {number!r}"
        raise AvaError(f"'{source}' {found}. Set 'format' to the whole number {FORMATS[kind]}, without quotes.")
    if number > FORMATS[kind]:
        raise AvaError(
            f"'{source}' has the newer format {number}, and this release reads up to {FORMATS[kind]}. "
            "Update AVA Perception; nothing was changed."
        )
    return number


def migrate(kind: str, data: Any, number: object, source: str) -> None:
    """Bring `data` from the format `number` to the present one, in place."""
    for old in range(check(kind, number, source), FORMATS[kind]):
        _STEPS[kind, old](data)


def upgraded(kind: str, data: dict[str, Any], source: str) -> dict[str, Any]:
    """A file's contents, which state their `format`, in the present format."""
    migrate(kind, data, data.get("format"), source)
    return data | {"format": FORMATS[kind]}
