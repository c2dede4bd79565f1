"""What we note on a baked action: which bake it belongs to, a digest that tells an edit, and the values that it covers.

The first release noted only the covered values, so any bake of its may have been edited.
"""

import json
import re
from collections.abc import Iterable
from hashlib import sha1
from typing import Any
from uuid import uuid4

import bpy
import numpy as np
from bpy.types import ID

from . import keys

_BAKE = "ava_bake"
_CONTENT = "ava_content"
_COVERED = "ava_covered"
# On a bake that holds a copy of the edits of a kept take: the bake of that take.
SOURCE = "ava_source"
# All that says when and how a strip plays. Later ones depend on earlier ones.
STRIP_SETTINGS = (
    "use_sync_length", "action_frame_start", "action_frame_end", "scale", "repeat", "frame_start_ui", "blend_type",
    "extrapolation", "use_auto_blend", "blend_in", "blend_out", "use_reverse", "mute",
)  # fmt: skip
_COPY_NUMBER = re.compile(r"\.\d{3,}$")
_LAST_STEP = re.compile(r'(.*?)(?:\.?(\w+)|\["((?:[^"\\]|\\.)*)"\])$')


def new_bake() -> str:
    """The mark that all the parts of one bake share."""
    return uuid4().hex


def bake_of(action: Any) -> str:
    return action.get(_BAKE, "")


def is_baked(action: Any) -> bool:
    return action is not None and _COVERED in action


def seal(action: Any, bake: str, strips: Iterable[Any] = (), slot: Any = None) -> None:
    """Note the action as it now is, and the strips of the track that plays it."""
    action[_BAKE], action[_key(_CONTENT, action, slot)] = bake, _digest(action, strips, slot)


def is_edited(action: Any, strips: Iterable[Any] = (), slot: Any = None) -> bool:
    sealed = action.get(_key(_CONTENT, action, slot))
    return sealed is None or sealed != _digest(action, strips, slot)


def cover(owner: ID, action: Any, slot: Any, notes: dict[str, Any]) -> None:
    """Note the values that the action's curves are about to overwrite."""
    curves = keys.curves_of(action, slot)
    values = [[one.data_path, one.array_index, read(owner, one.data_path, one.array_index)] for one in curves]
    action[_key(_COVERED, action, slot)] = json.dumps(notes | {"values": values})


def notes_of(action: Any, slot: Any) -> dict[str, Any]:
    """What was given to `cover`."""
    return json.loads(action.get(_key(_COVERED, action, slot), "{}"))


def uncover(owner: ID, action: Any, slot: Any) -> None:
    """Put back what the action's curves overwrote."""
    covered = notes_of(action, slot).get("values", [])
    renamed = _renamed(owner, [path for path, _, _ in covered], keys.curves_of(action, slot))
    for path, index, value in covered:
        holder = split(path)[0]
        present = renamed.get(holder, holder) + path[len(holder) :]
        if value is not None and resolved(owner, present) is not None:
            write(owner, present, index, value)


def resolved(owner: ID, path: str) -> Any:
    """None if the bone or property has been deleted."""
    try:
        return owner.path_resolve(path)
    except ValueError:
        return None


def is_array(value: Any) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str)


def _key(name: str, action: Any, slot: Any) -> str:
    """A flattened action plays on several owners, each through a slot."""
    return name if slot is None or slot == action.slots[0] else f"{name} {slot.handle}"


def _digest(action: Any, strips: Iterable[Any], slot: Any) -> str:
    """Renaming a bone rewrites paths, and duplicating an object numbers its action. Neither is an edit."""
    playing = [
        (
            [getattr(strip, name) for name in STRIP_SETTINGS],
            strip.use_animated_influence,
            strip.use_animated_time,
            len(strip.modifiers),
        )
        for strip in strips
    ]
    digest = sha1(repr((_COPY_NUMBER.sub("", action.name), len(action.pose_markers), playing)).encode())
    for curve in keys.curves_of(action, slot):
        points: Any = curve.keyframe_points
        settings = curve.data_path.rpartition("]")[2], curve.array_index, curve.mute, curve.extrapolation
        digest.update(repr((settings, len(curve.modifiers))).encode())
        # Only then, since released bakes hold their digests.
        if curve.group and curve.group.mute:
            digest.update(b"muted group")
        interpolations = np.empty(len(points), np.int32)
        points.foreach_get("interpolation", interpolations)
        digest.update(interpolations.data)
        has_handles = keys.INTERPOLATIONS["BEZIER"] in interpolations
        places = np.empty(2 * len(points), np.float32)
        for name in ("co", "handle_left", "handle_right") if has_handles else ("co",):
            points.foreach_get(name, places)
            digest.update(places.data)
    return digest.hexdigest()


def _renamed(owner: ID, covered: list[str], curves: list[Any]) -> dict[str, str]:
    """From the path of a bone or shape key to its path now. Blender has renamed the curves, and kept their order."""
    then = dict.fromkeys(split(path)[0] for path in covered)
    gone = [holder for holder in then if holder and resolved(owner, holder) is None]
    now = dict.fromkeys(split(curve.data_path)[0] for curve in curves) if gone else {}
    # A deleted bone's curves keep its name.
    lost = [holder for holder in gone if holder not in now]
    return dict(zip(lost, [holder for holder in now if holder not in then], strict=False))


def split(path: str) -> tuple[str, str | None, str | None]:
    """The path of what holds the property, and either the property's name or that of a custom one."""
    match = _LAST_STEP.match(path)
    return (match[1], match[2], match[3]) if match else (path, None, None)


def read(owner: ID, path: str, index: int) -> Any:
    value = resolved(owner, path)
    return value[index] if is_array(value) else value


def write(owner: ID, path: str, index: int, value: Any) -> None:
    if is_array(current := resolved(owner, path)):
        current[index] = value
        return
    holder_path, name, custom = split(path)
    holder: Any = owner.path_resolve(holder_path) if holder_path else owner
    if name:
        setattr(holder, name, value)
    elif custom:
        holder[bpy.utils.unescape_identifier(custom)] = value
