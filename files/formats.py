"""The format number of each kind of stored data, and the steps that bring old presets and Q-tables up to date.

To change a format, raise its number here and add the step from the old one. Never change a released step. The steps
for a .blend file need Blender, and are in `blender/data/migration.py`.
"""

from collections.abc import Callable
from typing import Any

from ..basics.errors import AvaError

# "blend" covers every property group that we store in a .blend file.
FORMATS = {"blend": 3, "preset": 2, "q_table": 1, "style": 1}


def _keep_preset_still(preset: dict[str, Any]) -> None:
    """Format 1 had no liveliness, and its agents did not idle."""
    settings = preset.setdefault("settings", {})
    # Settings that are no table are for the preset's reader to refuse.
    if isinstance(settings, dict):
        settings.setdefault("liveliness", 0.0)


# By kind and old format: edits a file's contents into the next format.
_STEPS: dict[tuple[str, int], Callable[[dict[str, Any]], None]] = {("preset", 1): _keep_preset_still}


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


def upgraded(kind: str, data: dict[str, Any], source: str) -> dict[str, Any]:
    """A file's contents, which state their `format`, in the present format."""
    for old in range(check(kind, data.get("format"), source), FORMATS[kind]):
        _STEPS[kind, old](data)
    return data | {"format": FORMATS[kind]}
