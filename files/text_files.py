"""Reading a text file in whatever encoding an editor or a spreadsheet saved it."""

from pathlib import Path

import charset_normalizer

from ..basics.errors import AvaError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# Rows of numbers look like noise to the library, so it judges by this many bytes at the start, where the words are.
_JUDGED_BYTES = 32
# It lets any title pass, but not the zero bytes of UTF-16 read as something else.
_MOST_NOISE = 3.0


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
    matches = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=_JUDGED_BYTES, threshold=_MOST_NOISE, cp_isolation=_ENCODINGS
    )
    # They come best first, but text is not valid UTF-8 by chance.
    match = min(matches, key=lambda one: one.encoding != "utf_8", default=None)
    if match is None or "\0" in str(match):
        raise AvaError(f"'{path}' is not a text file in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text.")
    return str(match).rstrip("\x1a")  # The end-of-file mark of DOS.
