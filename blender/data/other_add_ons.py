"""Other add-ons' frame handlers may move, add or delete anything, whenever we change the frame.

Blender marks a reference to a deleted object, mesh or other data-block as dead. A reference to a part of one, such as
a constraint or a view layer, points at freed memory, so across a frame change we keep only its name.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import bpy
from bpy.types import ID

from ...basics.errors import AvaError

_OUR_MODULES = __name__.removesuffix("data.other_add_ons")
_DELETED = (
    "Another add-on deleted an agent, a stimulus or a part of one while the frames were being played. "
    "Try again without that object, or turn that add-on off."
)


def have_frame_handlers() -> bool:
    return not all(map(_is_ours, (*bpy.app.handlers.frame_change_pre, *bpy.app.handlers.frame_change_post)))


def is_alive(data: ID) -> bool:
    try:
        return data.session_uid is not None
    except ReferenceError:
        return False


def check_alive(objects: Iterable[ID]) -> None:
    if not all(map(is_alive, objects)):
        raise AvaError(_DELETED)


@contextmanager
def deletions_refused() -> Iterator[None]:
    """For work that changes frames, and cannot go on without the data that it holds."""
    try:
        yield
    except ReferenceError as error:
        if not have_frame_handlers():
            raise
        raise AvaError(_DELETED) from error


def _is_ours(handler: Callable[..., None]) -> bool:
    return (getattr(handler, "__module__", None) or "").startswith(_OUR_MODULES)
