"""The objects that make up a character's body, and among them and their shape keys its eyes, lids and brows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...basics.arrays import Floats
from .armature import names
from .armature.own_animation import animated_paths
from .detection.hints import hint_of, side_words, words_of

LOOK_KEY_SWEEP = 0.52  # Radians: the 30 degrees that an eye is taken to turn with a shape key at 1.

_RAISED_BROW = re.compile(r"brows?(?![a-z]*down).*(up|raise)|raise.*brow|brw_surprised", re.IGNORECASE)
_SURPRISE = re.compile(r"^(fcl_all_|(face|expr\w*)[\W_])?surprised?$", re.IGNORECASE)
# The best first: a jaw, a mouth, and the viseme of "ah".
_OPEN_MOUTHS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"jaw[\W_]?(open|drop)|open[\W_]?jaw",
        r"mouth[\W_]?open|open[\W_]?mouth",
        r"jaw[\W_]?down",
        r"^(.*(viseme|mth|mouth|\bv|_v|vi_\d+)[\W_]?)?(aa?|ah)$|^v_open$|^あ$",
    )
]


def skins_of(agents: Sequence[Object], scene: Scene) -> list[list[Object]]:
    """For each agent, the meshes that it deforms or carries, and itself if it is one. One pass over the scene."""
    found: dict[Object | None, list[Object]] = {agent: [] for agent in agents}
    for obj in scene.objects:
        if obj.type != "MESH" or names.is_generated(obj):
            continue
        owners: list[Any] = [
            getattr(modifier, "object", None) for modifier in obj.modifiers if modifier.type == "ARMATURE"
        ]
        carrier: Object | None = obj
        while carrier:
            owners.append(carrier)
            carrier = carrier.parent
        if owner := next((one for one in owners if one in found), None):
            found[owner].append(obj)
    return [found[agent] for agent in agents]


def keys_named(mesh: Any, pattern: re.Pattern[str]) -> list[Any]:
    """A left and a right one, or else one for both sides."""
    for shapes, taken in _own_shapes([mesh]):
        by_side: dict[int, Any] = {}
        for block in shapes.key_blocks[1:]:
            if pattern.search(block.name):
                by_side.setdefault(hint_of(block.name).side, block)
        sides = (-1, 1) if {-1, 1} <= by_side.keys() else (0,)
        return [by_side[side] for side in sides if side in by_side and by_side[side].path_from_id("value") not in taken]
    return []


def jaw_keys(mesh: Any) -> list[Any]:
    shapes = mesh.data.shape_keys
    names = shapes.key_blocks.keys()[1:] if shapes else []
    best = next((pattern for pattern in _OPEN_MOUTHS if any(map(pattern.search, names))), None)
    return keys_named(mesh, best) if best else []


def surprise_keys(mesh: Any) -> list[Any]:
    return keys_named(mesh, _SURPRISE)


def brow_keys(meshes: Iterable[Any]) -> list[Any]:
    return [
        block
        for shapes, taken in _own_shapes(meshes)
        for block in shapes.key_blocks[1:]
        if _RAISED_BROW.search(block.name) and block.path_from_id("value") not in taken
    ]


def look_keys(meshes: Iterable[Any]) -> list[tuple[Any, int, int, int]]:
    """Each with its eye, and its way to the right and up, from -1 to 1. None unless the eyes can look every way."""
    found = _look_keys(meshes)
    return found if {(right, up) for *_, right, up in found} >= {(-1, 0), (1, 0), (0, -1), (0, 1)} else []


def vertical_look_keys(mesh: Any) -> list[tuple[Any, int]]:
    """Each with 1 for up, or -1 for down."""
    return [(block, up) for block, *_, up in _look_keys([mesh]) if up]


def _look_keys(meshes: Iterable[Any]) -> list[tuple[Any, int, int, int]]:
    return [
        (block, *look)
        for shapes, taken in _own_shapes(meshes)
        for block in shapes.key_blocks[1:]
        if (look := _look_of(block.name)) and block.path_from_id("value") not in taken
    ]


def _look_of(name: str) -> tuple[int, int, int] | None:
    """Reads names such as ARKit's eyeLookInLeft, Character Creator's Eye_L_Look_R, VRM's LookUp and look_left.R."""
    words = words_of(name)
    sides = side_words(words)
    if "look" not in words:
        return None
    if up := ("up" in words) - ("down" in words):
        return (sides[0] if sides else 0), 0, up
    if (outward := ("out" in words) - ("in" in words)) and sides:
        return sides[0], outward * sides[0], 0
    if len(sides) < 2:
        return (0, sides[0], 0) if sides else None
    # Of two sides, the way is the one that comes after "look". If both do, it is the first that is spelled out.
    after = [word for word in words[words.index("look") :] if side_words([word])]
    (way,) = side_words([max(after, key=lambda word: len(word) > 1)]) if after else sides[-1:]
    sides.remove(way)
    return sides[0], way, 0


def eye_objects(obj: Any, meshes: Iterable[Any]) -> list[Any]:
    """Left and right, or none: meshes that are called eyes, hang from a bone, and can turn about their own origins."""
    by_side: dict[int, Any] = {}
    for mesh in meshes:
        if mesh.parent == obj and is_eye_object(mesh):
            is_ours = not (mesh.library or mesh.constraints or mesh.rotation_mode == "AXIS_ANGLE")
            if is_ours and mesh.parent_bone in obj.data.bones and _surrounds_origin(mesh):
                by_side.setdefault(hint_of(mesh.name).side, mesh)
    eyes = [by_side[side] for side in (-1, 1) if side in by_side]
    return eyes if len(eyes) == 2 and not any(delta_turn_of(eye) in animated_paths(eye) for eye in eyes) else []


def is_eye_object(mesh: Any) -> bool:
    return mesh.parent_type == "BONE" and hint_of(mesh.name).part == "eye"


def delta_turn_of(eye: Any) -> str:
    return "delta_rotation_quaternion" if eye.rotation_mode == "QUATERNION" else "delta_rotation_euler"


def mount_of(child: Any) -> Floats:
    """(4, 4) From the space of its own transform to the armature's, at rest. A bone's children hang from its tail."""
    bone = child.parent.data.bones[child.parent_bone]
    start = Matrix() if bone.use_relative_parent else bone.matrix_local @ Matrix.Translation((0, bone.length, 0))
    return np.array(start @ child.matrix_parent_inverse)


def _surrounds_origin(mesh: Any) -> bool:
    corners = np.array(mesh.bound_box)
    return bool(np.linalg.norm(corners.mean(axis=0)) <= np.ptp(corners, axis=0).max())


def _own_shapes(meshes: Iterable[Any]) -> Iterator[tuple[Any, set[str]]]:
    """Those that are neither linked nor shared with another character, each with the paths that the user animates."""
    for mesh in meshes:
        shapes = mesh.data.shape_keys
        if shapes and not mesh.data.library and mesh.data.users - mesh.data.use_fake_user <= 1:
            yield shapes, animated_paths(shapes)
