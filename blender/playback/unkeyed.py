"""Keeps the changes that the user has yet to key through our own changes of frame, which would undo them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..data import animated, edits
from ..data.other_add_ons import is_alive

# By session uid: the animated data that has been edited since the user last changed the frame.
_touched: dict[int, Any] = {}


def note_edits(depsgraph: Any) -> None:
    """Straight after an evaluation that the user caused."""
    for data in (update.id.original for update in depsgraph.updates):
        if getattr(data, "animation_data", None):
            _touched[data.session_uid] = data


def forget() -> None:
    _touched.clear()


@contextmanager
def kept(layer: Any) -> Iterator[None]:
    values = [(data, animated.values_of(data)) for data in _touched.values() if is_alive(data)]
    try:
        yield
    finally:
        with edits.ignored():
            for data, before in values:
                if is_alive(data):
                    animated.restore(data, before)
            layer.update()
