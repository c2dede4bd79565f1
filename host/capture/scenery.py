"""Reads, frame by frame, the meshes that block sight or are solid."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from bpy.types import Depsgraph, Object

from ...basics.arrays import Floats
from .occluders import NOBODY, Pieces, Scenery, Shape, merged
from .visibility import instanced_collections, objects_within

_HAS_SURFACE = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
# Up to this many still meshes are tested one by one, since their boxes reject most rays. More share one tree.
_MERGE_FROM = 24
# Merging copies each instance, which a forest cannot afford.
_MOST_MERGED_TRIANGLES = 1_000_000


@dataclass(frozen=True)
class Owner:
    agent: int = NOBODY
    stimulus: int = NOBODY
    opaque: bool = True
    solid: bool = True


@dataclass(frozen=True)
class _Placed:
    shape: Shape
    matrix: Floats
    owner: Owner

    def matches(self, other: "_Placed") -> bool:
        return self.shape is other.shape and np.array_equal(self.matrix, other.matrix)


class SceneryReader:
    def __init__(self, unit: float) -> None:
        self._objects: dict[int, Object] = {}
        self._owners: Mapping[int, Owner] = {}
        self._unrendered: set[int] = set()
        self._unread: set[int] = set()
        self._is_relisted = False
        self._to_metres = np.diag([unit, unit, unit, 1.0])
        self._placed: dict[int, list[_Placed]] = {}
        self._shapes: dict[tuple[int, int], Shape] = {}
        self._movers: set[int] = set()
        self._instancers: set[int] = set()
        self._last: Scenery | None = None

    def watch(self, objects: Collection[Object], owners: Mapping[int, Owner]) -> None:
        """From now on, read these. `owners` says, by session uid, which agent and stimulus an object is a part of."""
        self._objects, self._owners = {obj.session_uid: obj for obj in objects}, owners
        self._unread = self._objects.keys() - self._placed.keys()
        self._is_relisted = True
        collections = instanced_collections(objects)
        instanced = {obj for collection in collections for obj in collection.all_objects}
        self._unrendered = {obj.session_uid for obj in instanced.difference(*map(objects_within, collections))}

    def read(self, depsgraph: Depsgraph, changed: Mapping[int, bool]) -> Scenery:
        """`changed` holds the objects that were just evaluated, and whether their geometry was."""
        last = self._last
        due = {uid: reshaped for uid, reshaped in changed.items() if uid in self._objects}
        found = self._find(depsgraph, due | dict.fromkeys(self._unread, True), any(changed.values()))
        gone = self._placed.keys() - self._objects.keys() if self._is_relisted else set()
        found |= {uid: [] for uid in gone}
        moved = {uid for uid, placed in found.items() if not _same(placed, self._placed.get(uid, []))}
        self._placed |= found
        self._unread, self._is_relisted = set(), False
        for uid in gone:
            del self._placed[uid]
        if last is not None and not moved:
            return last
        if last is None:
            # What belongs to somebody is likely to move, and cannot be merged in any case.
            moved &= self._owners.keys()
        newcomers = moved - self._movers
        self._movers = (self._movers | moved) & self._placed.keys()
        still = self._still() if last is None or newcomers else last.still
        self._last = Scenery(still, _pieces([one for uid in self._movers for one in self._placed[uid]]))
        return self._last

    def _find(self, depsgraph: Depsgraph, due: Mapping[int, bool], any_reshaped: bool) -> dict[int, list[_Placed]]:
        found: dict[int, list[_Placed]] = {}
        fresh: dict[int, Shape | None] = {}
        for uid, reshaped in due.items():
            obj: Any = self._objects[uid].evaluated_get(depsgraph)
            found[uid] = []
            if obj.type in _HAS_SURFACE and _renders(obj) and (not obj.is_instancer or obj.show_instancer_for_render):
                known = None if reshaped else self._shapes.get((uid, 0))
                self._place(found[uid], uid, known or self._shape(obj, (uid, 0), fresh), obj.matrix_world)
        # Geometry nodes may begin to make instances on any frame.
        if (
            self._instancers & due.keys()
            or (any_reshaped and any(self._objects[uid].modifiers for uid in due))
            or self._unread
        ):
            self._find_instances(depsgraph, found, fresh)
        return found

    def _find_instances(self, depsgraph: Any, found: dict[int, list[_Placed]], fresh: dict[int, Shape | None]) -> None:
        for instance in depsgraph.object_instances:
            if not instance.is_instance or (uid := instance.parent.original.session_uid) not in found:
                continue
            self._instancers.add(uid)
            obj = instance.object
            is_hidden = obj.hide_render or (self._unrendered and obj.original.session_uid in self._unrendered)
            if obj.type == "MESH" and _renders(instance.parent) and not is_hidden:
                self._place(found[uid], uid, self._shape(obj, (uid, len(found[uid]) + 1), fresh), instance.matrix_world)

    def _place(self, placed: list[_Placed], uid: int, shape: Shape | None, matrix: Any) -> None:
        if shape is not None:
            placed.append(_Placed(shape, self._to_metres @ np.array(matrix), self._owners.get(uid, Owner())))

    def _shape(self, obj: Any, place: tuple[int, int], fresh: dict[int, Shape | None]) -> Shape | None:
        """The object's evaluated surface: the shape that it had before if that is unchanged, so as to keep its tree."""
        address = obj.data.as_pointer() if obj.type == "MESH" else obj.as_pointer()
        if address not in fresh:
            fresh[address] = _read_shape(obj, self._shapes.get(place))
        if shape := fresh[address]:
            self._shapes[place] = shape
        return shape

    def _still(self) -> Pieces:
        placed = [one for uid, all_of in self._placed.items() if uid not in self._movers for one in all_of]
        if len(placed) < _MERGE_FROM:
            return _pieces(placed)
        placed.sort(key=lambda one: len(one.shape.triangles))
        triangles = np.cumsum([len(one.shape.triangles) for one in placed])
        count = max(1, int(np.searchsorted(triangles, _MOST_MERGED_TRIANGLES)))
        whole = merged([one.shape for one in placed[:count]], [one.matrix for one in placed[:count]])
        return _pieces([_Placed(whole, np.eye(4), Owner()), *placed[count:]])


def _renders(obj: Any) -> bool:
    return not obj.hide_render and obj.visible_camera


def _same(first: Collection[_Placed], second: Collection[_Placed]) -> bool:
    return len(first) == len(second) and all(map(_Placed.matches, first, second))


def _pieces(placed: list[_Placed]) -> Pieces:
    return Pieces.placed(
        [one.shape for one in placed],
        np.array([one.matrix for one in placed]).reshape(-1, 4, 4),
        np.array([one.owner.agent for one in placed], int),
        np.array([one.owner.stimulus for one in placed], int),
        np.array([one.owner.opaque for one in placed], bool),
        np.array([one.owner.solid for one in placed], bool),
    )


def _read_shape(obj: Any, before: Shape | None) -> Shape | None:
    mesh = obj.data if obj.type == "MESH" else obj.to_mesh()
    try:
        if mesh is None or not mesh.loop_triangles:
            return None
        vertices = np.empty((len(mesh.vertices), 3), np.float32)
        triangles = np.empty((len(mesh.loop_triangles), 3), np.int32)
        mesh.vertices.foreach_get("co", vertices.ravel())
        mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    finally:
        if obj.type != "MESH":
            obj.to_mesh_clear()
    if before is None:
        return Shape(vertices, triangles)
    if not np.array_equal(triangles, before.triangles):
        return Shape(vertices, triangles, lasting=False)
    return before if np.array_equal(vertices, before.vertices) else Shape(vertices, before.triangles, lasting=False)
