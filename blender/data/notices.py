"""What the user must hear of although nothing failed. A script sees it printed, and an operator also reports it."""

from collections.abc import Iterator
from contextlib import contextmanager

_listeners: list[list[str]] = []


def tell(message: str) -> None:
    print(f"AVA Perception: {message}")
    for heard in _listeners:
        heard.append(message)


@contextmanager
def collected() -> Iterator[list[str]]:
    """All that is told within this."""
    _listeners.append([])
    try:
        yield _listeners[-1]
    finally:
        _listeners.pop()
