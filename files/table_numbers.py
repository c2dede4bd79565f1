"""Numbers as people type them into tables: either decimal mark, thousands separators, typographic digits."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from ..basics.arrays import Floats

PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
# Either one thousand and something, or one point something.
_AMBIGUOUS_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED_NUMBER = re.compile(r"[+-]?[1-9]\d{0,2}([ ',.\u2019])\d{3}(\1\d{3})*((?!\1)[.,]\d*)?")
_ACCOUNTANTS_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
_NOT_PLAIN = {".": re.compile(r"[^0-9eE+\-.]"), ",": re.compile(r"[^0-9eE+\-,]")}


def decimal_mark(columns: Iterable[Sequence[str]], delimiter: str) -> str:
    """The mark of the first number that can be read only one way; failing that, the usual one for the delimiter."""
    has_commas = False
    for column in columns:
        for cell in column:
            cell = cell.strip("()-")
            last = max(cell.rfind("."), cell.rfind(","))
            if last >= 0 and cell.count(cell[last]) == 1 and not _AMBIGUOUS_NUMBER.fullmatch(cell):
                return cell[last]
            has_commas = has_commas or "," in cell
    if not has_commas:
        return "."
    return "," if delimiter == ";" else ""


def parse_plain(cells: Sequence[str], mark: str) -> Floats | None:
    """The whole column at once, or None if some cell needs `parse_number`."""
    if not mark or _NOT_PLAIN[mark].search("".join(cells)):
        return None
    try:
        values = np.array([float(cell.replace(",", ".")) for cell in cells])
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def parse_number(cell: str, mark: str) -> float:
    """`mark` is the file's decimal mark, or empty if that is unknown."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("\u2212", "-")
    if negative := _ACCOUNTANTS_NEGATIVE.fullmatch(cell):
        cell = f"-{negative[1] or negative[2]}"
    other_mark = "." if mark == "," else ","
    if other_mark in cell and _AMBIGUOUS_NUMBER.fullmatch(cell):
        raise ValueError("which can be read two ways. Use one decimal mark throughout, and no thousands separator.")
    grouped = _GROUPED_NUMBER.fullmatch(cell)
    if grouped and grouped[1] != mark:
        cell = cell.replace(grouped[1], "")
    cell = cell.replace(",", ".")
    if not (PLAIN_NUMBER.fullmatch(cell) and math.isfinite(value := float(cell))):
        raise ValueError("which is not a finite number. Correct it or remove the row.")
    return value
