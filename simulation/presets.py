"""Presets: an agent's whole set-up as a TOML file."""

import math
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import tomli_w

from ..basics.arrays import Floats
from ..basics.errors import AvaError
from ..files import q_tables
from ..files.formats import FORMATS, upgraded
from ..files.output import check_output, write_whole
from ..files.text_files import read_text
from ..files.toml_files import known_keys, parsed, text_in
from ..perception.attention.priorities import ANY_CONTEXT, CONTEXT, PRIORITY, PriorityRule
from ..perception.senses.filters import FILTERS, find_filter
from ..perception.senses.percepts import Sense
from ..perception.senses.pipeline import DEFAULT_PIPELINES, FilterUse
from .scene_setup import Profile
from .settings import SETTINGS

SHIPPED_FOLDER = Path(__file__).parent.parent / "presets"
SHIPPED = {
    "observer": "Looks at what deserves its attention",
    "catcher": "Looks, and catches what comes near",
    "goalkeeper": "Keeps goal with its whole body",
    "paper": "The model as Conde and Thalmann published it",
}
# Presets that differ from the observer's only in temper, and so can be given to an agent of any behaviour.
MOODS = {
    "calm": "An observer who holds a look, and is hard to startle",
    "nervous": "An observer whose eyes flit, and who jumps at anything",
    "shy": "An observer who seldom holds a look at a face",
    "sleepy": "An observer with heavy lids, who is slow to notice",
}
SHIPPED |= MOODS
_LARGEST_FILE = 4_000_000
_LARGEST_VALUE = 1e30  # A Blender property is single precision.
_SENSES = {sense.name.lower(): sense for sense in Sense}


def find(name: str | Path) -> Profile:
    """A shipped preset by its name, or any other by its path."""
    if isinstance(name, str) and name in SHIPPED:
        return read(SHIPPED_FOLDER / f"{name}.toml")
    if not Path(name).is_file():
        raise AvaError(f"There is no preset '{name}'. Use one of {', '.join(SHIPPED)}, or the path of a .toml file.")
    return read(Path(name))


@cache
def moods() -> dict[str, dict[str, Any]]:
    """For the observer and each mood, the settings in which moods differ, as Blender's properties hold them."""
    values = {mood: find(mood).values for mood in ("observer", *MOODS)}
    names = {name for own in values.values() for name, value in own.items() if values["observer"].get(name) != value}
    return {
        mood: {name: SETTINGS[name].internal(own.get(name, SETTINGS[name].default)) for name in sorted(names)}
        for mood, own in values.items()
    }


def read(path: Path) -> Profile:
    return loads(read_text(path, _LARGEST_FILE, "Choose a preset, which is a .toml file in UTF-8."), path)


def loads(text: str, path: Path) -> Profile:
    data = upgraded("preset", parsed(text, path), path.name)
    try:
        known_keys(data, ("format", "description", "q_table", "settings", "filters", "priorities"), "the preset")
        values = known_keys(data.get("settings", {}), SETTINGS, "[settings]")
        filters = known_keys(data.get("filters", {}), _SENSES, "[filters]")
        return Profile(
            {name: SETTINGS[name].checked(name, value) for name, value in values.items()},
            DEFAULT_PIPELINES | {_SENSES[name]: _pipeline(name, uses) for name, uses in filters.items()},
            tuple(_rule(rule) for rule in _listed(data.get("priorities", []), "priorities")),
            _q_table(text_in(data, "q_table"), path),
        )
    except AvaError as error:
        raise AvaError(f"In '{path.name}': {error}") from error


def write(path: Path, profile: Profile) -> None:
    check_output(path)
    write_whole(path, dumps(profile).encode())


def dumps(profile: Profile) -> str:
    """One file that holds it all, the Q-table too, so that it can be shared."""
    data: dict[str, Any] = {"format": FORMATS["preset"]}
    if profile.q_table is not None:
        data["q_table"] = q_tables.dumps(profile.q_table)
    data["settings"] = dict(profile.values)
    data["filters"] = {name: list(map(_stored_filter, profile.pipelines[sense])) for name, sense in _SENSES.items()}
    if profile.priorities:
        data["priorities"] = list(map(asdict, profile.priorities))
    return tomli_w.dumps(data)


def _stored_filter(use: FilterUse) -> str | dict[str, Any]:
    return use.kind if use == FilterUse(use.kind) else asdict(use)


def _listed(value: object, name: str) -> list[Any]:
    if not isinstance(value, list):
        raise AvaError(f"'{name}' is {value!r}. Write it as a list.")
    return value


def _pipeline(sense: str, uses: object) -> tuple[FilterUse, ...]:
    listed = _listed(uses, sense)
    return tuple(_filter({"kind": use} if isinstance(use, str) else use) for use in listed)


def _filter(use: object) -> FilterUse:
    table = known_keys(use, ("kind", "value", "text"), "a filter")
    kind, value = text_in(table, "kind"), table.get("value", FilterUse.value)
    kind = kind if kind in FILTERS or kind.lower() not in FILTERS else kind.lower()
    find_filter(kind)
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float)
        or abs(value) > _LARGEST_VALUE
        or math.isnan(value)
    ):
        raise AvaError(f"The 'value' of the filter '{kind}' is {value!r}. Use a finite number.")
    return FilterUse(kind, float(value), text_in(table, "text"))


def _rule(rule: object) -> PriorityRule:
    table = known_keys(rule, ("group", "priority", "context"), "[[priorities]]")
    priority = PRIORITY.checked("priority", table.get("priority"))
    return PriorityRule(
        text_in(table, "group"), int(priority), int(CONTEXT.checked("context", table.get("context", ANY_CONTEXT)))
    )


def _q_table(text: str, preset: Path) -> Floats | None:
    if text.lstrip().startswith("{"):
        return q_tables.loads(text, "q_table")
    if text != Path(text).name:
        raise AvaError(f"'q_table' is {text!r}. Give the name of a file in the preset's own folder.")
    return q_tables.read(preset.parent / text) if text else None
