"""Reading the TOML files that users write and share."""

import difflib
import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from ..basics.errors import AvaError

_TYPESET = re.compile("[\u00a0\u2018\u2019\u201c\u201d]")


def parsed(text: str, path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except (ValueError, RecursionError) as error:
        pasted = " A word processor may have left curly quotes or non-breaking spaces." * bool(_TYPESET.search(text))
        raise AvaError(f"'{path.name}' is not valid TOML: {error}. Correct that line.{pasted}") from error


def known_keys(table: object, known: Collection[str], place: str) -> Mapping[str, Any]:
    if not isinstance(table, dict):
        raise AvaError(f"{place} is {table!r}. Write it as a table of names and values.")
    for key in table:
        if key not in known:
            close = difflib.get_close_matches(key.lower(), known, 1)
            hint = f"Did you mean '{close[0]}'?" if close else "Remove it, or see the manual's list of settings."
            raise AvaError(f"'{key}' is not a key of {place}. {hint}")
    return table


def text_in(table: Mapping[str, Any], key: str) -> str:
    value = table.get(key, "")
    if not isinstance(value, str) or "\0" in value:
        raise AvaError(f"'{key}' is {value!r}. Write it as text in quotes.")
    return value
