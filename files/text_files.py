"""Reading a text file in whatever encoding an editor or a spreadsheet saved it."""

import codecs
from pathlib import Path

from ..basics.errors import AvaError

# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}


def read_text(path: Path, most_bytes: int) -> str:
    """A larger file is refused before any of it is read."""
    try:
        with path.open("rb") as file:
            # A pipe states no size, so the read has its own limit.
            data = None if path.stat().st_size > most_bytes else file.read(most_bytes + 1)
    except OSError as error:
        raise AvaError(f"Cannot read '{path}': {error.strerror or error}. Check the file's name.") from error
    if data is None or len(data) > most_bytes:
        raise AvaError(f"'{path}' is larger than the limit of {most_bytes / 1e6:g} MB. Use a smaller file.")
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")  # What Excel saves in western Europe and the Americas.
    if "\0" in text:
        raise AvaError(f"'{path}' is not a text file. Save it as plain text, such as CSV.")
    return text.rstrip("\x1a")  # The end-of-file mark of DOS.


def _encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return encoding
    if not any(data[1:8:2]):
        return "utf-16-le"
    return "utf-8" if any(data[0:8:2]) else "utf-16-be"
