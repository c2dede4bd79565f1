"""Users' names, as labels and captions show them."""

_LONGEST_NAME = 28


def short_name(name: str) -> str:
    """On one line, and short enough to leave room for what is said of it."""
    line = "".join(letter if letter.isprintable() else " " for letter in name)
    return line if len(line) <= _LONGEST_NAME else line[: _LONGEST_NAME - 1] + "…"
