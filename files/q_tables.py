"""Q-tables as JSON: the form in which they are shipped, shared and kept in a .blend file."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import AvaError
from ..perception.regulation.homeostasis import TABLE_SHAPE
from . import text_files
from .formats import FORMATS, upgraded
from .output import write_whole

SHIPPED = Path(__file__).parents[1] / "presets" / "paper.json"
_KIND = "q_table"
_KEYS = ("format", "values", "curve")
_LARGEST_FILE = 4_000_000
_REMEDY = "Use a table written by Train or by `ava train`."


def dumps(table: Floats, curve: Floats | None = None) -> str:
    """With one line for each level of the two factors, and the learning curve if there is one."""
    blocks = (",\n  ".join(json.dumps(row) for row in block) for block in table.tolist())
    values = ",\n".join(f" [{block}]" for block in blocks)
    learning = "" if curve is None else f' "curve": {json.dumps(curve.tolist())},'
    return f'{{"format": {FORMATS[_KIND]},{learning} "values": [\n{values}\n]}}\n'


def loads(text: str, source_name: str) -> Floats:
    """The table, of shape `TABLE_SHAPE`. Errors call it `source_name`."""
    return np.array(_parsed(text, source_name)["values"], float)


def curve_in(text: str, source_name: str) -> list[float]:
    """The viable share of steps before learning and after each episode; empty if the table does not tell."""
    return _parsed(text, source_name).get("curve", [])


def _parsed(text: str, source_name: str) -> dict[str, Any]:
    try:
        data = json.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise AvaError(f"'{source_name}' is not valid JSON: {error}. {_REMEDY}") from error
    if not isinstance(data, dict):
        raise AvaError(f"'{source_name}' is not a Q-table: it has no 'format' and 'values'. {_REMEDY}")
    data = upgraded(_KIND, data, source_name)
    if unknown := sorted(set(data) - set(_KEYS)):
        raise AvaError(f"'{source_name}' has the unknown key '{unknown[0]}'. Use only: {', '.join(_KEYS)}.")
    if "values" not in data:
        raise AvaError(f"'{source_name}' has no 'values'. {_REMEDY}")
    _check(data["values"], TABLE_SHAPE, "values", source_name)
    curve = data.get("curve", [])
    if not isinstance(curve, list) or not all(type(share) in (int, float) and 0 <= share <= 1 for share in curve):
        raise AvaError(f"In '{source_name}', 'curve' is not a list of numbers from 0 to 1. Correct it or leave it out.")
    return data


def _check(value: object, shape: tuple[int, ...], place: str, source_name: str) -> None:
    if not shape:
        if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e300:
            raise AvaError(f"In '{source_name}', '{place}' is {value!r:.40}. Use a finite number.")
    elif isinstance(value, list) and len(value) == shape[0]:
        for index, entry in enumerate(value):
            _check(entry, shape[1:], f"{place}[{index}]", source_name)
    else:
        raise AvaError(f"In '{source_name}', '{place}' has the wrong shape: it must be a list of {shape[0]}. {_REMEDY}")


def read_text(path: Path) -> str:
    """The file's text, unchecked."""
    return text_files.read_text(path, _LARGEST_FILE, _REMEDY)


def read(path: Path) -> Floats:
    return loads(read_text(path), str(path))


def write(path: Path, table: Floats, curve: Floats | None = None) -> None:
    write_whole(path, dumps(table, curve).encode())


@cache
def shipped() -> Floats:
    table = read(SHIPPED)
    table.flags.writeable = False
    return table
