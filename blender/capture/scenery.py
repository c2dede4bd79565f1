"""Reads, frame by frame, the meshes that block sight or are solid."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from bpy.types import Depsgraph, Object

from ...basics.arrays import Floats
from .instances import scattered_by
from .occluders import NOBODY, Pieces, Scenery
from .shapes import Shape, read_shape
from .visibility import instanced_collections, objects_within

_HAS_SURFACE = {"MESH", "CURVE", "SURFACE", "FONT", "META"}

# By an object's session uid, and 0 for its own surface or the number of one that it instances.
Shapes: TypeAlias = dict[tuple[int, int], Shape]
# All that one object shows: each shape, with its matrices (n, 4, 4) in metres.
_Placed: TypeAlias = list[tuple[Shape, Floats]]


class Owner(NamedTuple):
    agent: int = NOBODY
    stimulus: int = NOBODY
    opaque: bool = True
    solid: bool = True


class SceneryReader:
    def __init__(self, unit: float, known: Shapes) -> None:
        """`known` is the `first_shapes` of an earlier reader. Those that are unchanged keep their ray trees."""
        self.first_shapes = known
        self._objects: dict[int, Object] = {}
        self._owners: Mapping[int, Owner] = {}
        self._unrendered: set[int] = set()
        self._unread: set[int] = set()
        self._is_relisted = False
        self._to_metres = np.diag([unit, unit, unit, 1.0])
        self._placed: dict[int, _Placed] = {}
        self._shapes = dict(known)
        self._read: set[tuple[int, int]] = set()
        self._fresh: dict[int, Shape | None] = {}  # Those read on this frame, by the address of their mesh.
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
            # What belongs to somebody is likely to move.
            moved &= self._owners.keys()
            self._shapes = {place: shape for place, shape in self._shapes.items() if place in self._read}
            self.first_shapes = dict(self._shapes)
        newcomers = moved - self._movers
        self._movers = (self._movers | moved) & self._placed.keys()
        still = self._pieces(self._placed.keys() - self._movers) if last is None or newcomers else last.still
        self._last = Scenery(still, self._pieces(self._movers))
        return self._last

    def _find(self, depsgraph: Depsgraph, due: Mapping[int, bool], any_reshaped: bool) -> dict[int, _Placed]:
        found: dict[int, _Placed] = {}
        one_by_one: dict[int, _Placed] = {}
        self._fresh = {}
        for uid, reshaped in due.items():
            obj: Any = self._objects[uid].evaluated_get(depsgraph)
            found[uid] = placed = []
            if not _renders(obj):
                continue
            world = self._to_metres @ np.array([obj.matrix_world])
            if obj.type in _HAS_SURFACE and (not obj.is_instancer or obj.show_instancer_for_render):
                known = self._shapes.get((uid, 0)) if not reshaped and (uid, 0) in self._read else None
                if shape := known or self._surface(obj, (uid, 0)):
                    placed += [(part, world) for part in shape.parts]
            if (scattered := scattered_by(obj)) is None:
                one_by_one[uid] = placed
            for source, matrices in scattered or ():
                if shape := self._scattered_shape(depsgraph, source, (uid, len(placed) + 1)):
                    placed.append((shape, world @ matrices))
        # Geometry nodes may begin to make instances on any frame.
        may_begin = any_reshaped and any(self._objects[uid].modifiers for uid in one_by_one)
        if may_begin or not (self._instancers | self._unread).isdisjoint(one_by_one):
            self._find_instances(depsgraph, one_by_one)
        return found

    def _find_instances(self, depsgraph: Any, found: dict[int, _Placed]) -> None:
        matrices: dict[int, dict[Shape, list[Any]]] = defaultdict(dict)
        for instance in depsgraph.object_instances:
            if not instance.is_instance or (uid := instance.parent.original.session_uid) not in found:
                continue
            obj, by_shape = instance.object, matrices[uid]
            if self._is_shown(obj) and (shape := self._surface(obj, (uid, len(by_shape) + 1))):
                by_shape.setdefault(shape, []).append(instance.matrix_world.copy())
        self._instancers.update(matrices)
        for uid, by_shape in matrices.items():
            found[uid] += [(shape, self._to_metres @ np.array(placed)) for shape, placed in by_shape.items()]

    def _is_shown(self, instanced: Any) -> bool:
        is_hidden = instanced.hide_render or (self._unrendered and instanced.original.session_uid in self._unrendered)
        return instanced.type == "MESH" and not is_hidden

    def _scattered_shape(self, depsgraph: Depsgraph, source: Any, place: tuple[int, int]) -> Shape | None:
        if not isinstance(source, Object):
            return self._shape(source.mesh, place)
        return self._surface(source.evaluated_get(depsgraph), place) if self._is_shown(source) else None

    def _surface(self, obj: Any, place: tuple[int, int]) -> Shape | None:
        """Of an evaluated object."""
        if obj.type != "MESH":
            try:
                return self._shape(obj.to_mesh(), place)
            finally:
                obj.to_mesh_clear()
        if (address := obj.data.as_pointer()) not in self._fresh:
            self._fresh[address] = self._shape(obj.data, place)
        return self._fresh[address]

    def _shape(self, mesh: Any, place: tuple[int, int]) -> Shape | None:
        if shape := read_shape(mesh, self._shapes.get(place), lasting=place not in self._read):
            self._shapes[place] = shape
            self._read.add(place)
        return shape

    def _pieces(self, uids: Collection[int]) -> Pieces:
        """In one order, however the objects were listed, so that two captures of a scene are alike."""
        placed = [(uid, *one) for uid in sorted(uids) for one in self._placed[uid]]
        counts = np.array([len(matrices) for _, _, matrices in placed], int)
        roles = np.array([self._owners.get(uid, Owner()) for uid, _, _ in placed], np.int32).reshape(-1, 4)
        return Pieces.placed(
            [shape for _, shape, _ in placed],
            np.arange(len(placed)).repeat(counts),
            np.concatenate([np.zeros((0, 4, 4)), *(matrices for _, _, matrices in placed)]),
            roles.repeat(counts, axis=0),
        )


def _renders(obj: Any) -> bool:
    return not obj.hide_render and obj.visible_camera


def _same(first: _Placed, second: _Placed) -> bool:
    pairs = zip(first, second, strict=True)
    return len(first) == len(second) and all(a[0] is b[0] and np.array_equal(a[1], b[1]) for a, b in pairs)
