"""Reading a text file in whatever encoding an editor or a spreadsheet saved it."""

import json
from contextlib import suppress
from pathlib import Path

from ..basics.errors import AvaError
from .binary_formats import binary_format


def read_text(path: Path, most_bytes: int, remedy: str | None = None) -> str:
    """A larger file is refused before any of it is read. Without a `remedy`, a binary one is taken for a table."""
    try:
        with path.open("rb") as file:
            # A pipe states no size, so the read has its own limit.
            data = None if path.stat().st_size > most_bytes else file.read(most_bytes + 1)
    except OSError as error:
        raise AvaError(f"Cannot read '{path}': {error.strerror or error}. Check the file's name.") from error
    if data is None or len(data) > most_bytes:
        raise AvaError(f"'{path}' is larger than the limit of {most_bytes / 1e6:g} MB. Use a smaller file.")
    text = _decoded(data)
    if text is None or "\0" in text:
        found = binary_format(path, data)
        raise AvaError(f"'{path}' is {found.name}. {remedy or found.export}")
    return text.rstrip("\x1a")  # The end-of-file mark of DOS.


def _decoded(data: bytes) -> str | None:
    # Some Blenders lack charset-normalizer, and in the others a wheel of ours would hide their own from `requests`.
    for encoding in (json.detect_encoding(data), "cp1252"):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    return None
