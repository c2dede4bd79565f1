"""Users' names, as labels and captions show them."""

_LONGEST_NAME = 28


def on_one_line(text: str) -> str:
    """With a space for each line break, and for anything else that cannot be printed."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def short_name(name: str, most: int = _LONGEST_NAME) -> str:
    """On one line, and short enough to leave room for what is said of it."""
    line = on_one_line(name)
    return line if len(line) <= most else line[: most - 1] + "…"
