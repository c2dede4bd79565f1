"""Reads, frame by frame, the meshes that block sight or are solid."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from bpy.types import Depsgraph, Object

from ...basics.arrays import Bools, Floats, Ints
from ..data.fog import is_fog, materials_of
from ..data.visibility import renders
from .instance_filter import InstanceFilter, Presence
from .instances import scattered_by
from .movers import Moved
from .occluders import NOBODY, Pieces, Scenery
from .shapes import HAS_MESH, Shape, read_shape

_MOST_PIECES = 2**30  # Of one object.

# By an object's session uid, and 0 for its own surface or the number of one that it instances.
Shapes: TypeAlias = dict[tuple[int, int], Shape]


class _Copies(NamedTuple):
    shape: Shape
    matrices: Floats  # (n, 4, 4) In metres.
    opaque: bool = True  # In themselves, whatever their instancer is.


# All that one object shows.
_Placed: TypeAlias = list[_Copies]


class Owner(NamedTuple):
    agent: int = NOBODY
    stimulus: int = NOBODY
    opaque: bool = True
    solid: bool = True


_NO_OWNER = Owner()
_NO_NUMBERS = np.zeros(0, np.int32)


class SceneryReader:
    moved: Moved  # Up to the frame that was last read.

    def __init__(self, unit: float, known: Shapes) -> None:
        """`known` is the `first_shapes` of an earlier reader. Those that are unchanged keep their ray trees."""
        self.first_shapes = known
        self._objects: dict[int, Object] = {}
        self._owners: Mapping[int, Owner] = {}
        self._instances = InstanceFilter(())
        self._unread: set[int] = set()
        self._is_relisted = False
        self._to_metres = np.diag([unit, unit, unit, 1.0])
        self._placed: dict[int, _Placed] = {}
        self._shapes = dict(known)
        self._read: set[tuple[int, int]] = set()
        self._fresh: dict[int, Shape | None] = {}  # Those read on this frame, by the address of their mesh.
        self._is_fog: dict[tuple[int, int], bool] = {}  # Likewise, and by the uid of their object.
        self._movers: set[int] = set()
        self._instancers: set[int] = set()
        self._last: Scenery | None = None
        self._frames = 0
        self._carried: frozenset[int] = frozenset()
        self._names: dict[int, str] = {}
        # By object: the obstacle number of each of its pieces, and whether that piece has moved.
        self._numbers: dict[int, Ints] = {}
        self._has_moved: dict[int, Bools] = {}
        self._numbers_given = 0

    def watch(self, objects: Collection[Object], owners: Mapping[int, Owner]) -> None:
        """From now on, read these. `owners` says, by session uid, which agent and stimulus an object is a part of."""
        self._objects, self._owners = {obj.session_uid: obj for obj in objects}, owners
        self._unread = self._objects.keys() - self._placed.keys()
        self._names |= {uid: self._objects[uid].name for uid in self._unread}
        self._is_relisted = True
        self._instances = InstanceFilter(objects)

    def read(self, depsgraph: Depsgraph, changed: Mapping[int, bool], carried: frozenset[int]) -> Scenery:
        """`changed` holds the objects that were just evaluated, and whether their geometry was.

        What is `carried` by a character is in nobody's way.
        """
        last, self._frames = self._last, self._frames + 1
        due = {uid: reshaped for uid, reshaped in changed.items() if uid in self._objects}
        found = self._find(depsgraph, due | dict.fromkeys(self._unread, True), any(changed.values()))
        gone = self._placed.keys() - self._objects.keys() if self._is_relisted else set()
        found |= {uid: [] for uid in gone}
        moved = {uid for uid, placed in found.items() if not _same(placed, self._placed.get(uid, []))}
        if carried is not self._carried:
            moved |= (carried ^ self._carried) & self._placed.keys()
        before = {uid: self._obstacles(uid) for uid in moved}
        self._placed |= found
        self._carried = carried
        self._number(moved)
        if last is not None:
            self._note_moves(before)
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
        if last is None:
            self.moved = Moved(self._last)
        return self._last

    def _obstacles(self, uid: int) -> _Placed:
        is_in_the_way = uid not in self._carried and self._owners.get(uid, _NO_OWNER).solid
        return self._placed.get(uid, []) if is_in_the_way else []

    def _number(self, uids: Collection[int]) -> None:
        """Give a number to each piece of these that has none."""
        for uid in sorted(uids):
            known = self._numbers.get(uid, _NO_NUMBERS)
            if (more := _count(self._obstacles(uid)) - len(known)) > 0:
                first, self._numbers_given = self._numbers_given, self._numbers_given + more
                self._numbers[uid] = np.concatenate([known, np.arange(first, first + more, dtype=np.int32)])

    def _note_moves(self, before: Mapping[int, _Placed]) -> None:
        """Add to `moved` the pieces that are not as they were `before`, for the first time."""
        new = []
        for uid in before.keys() & self._numbers.keys():
            numbers, known = self._numbers[uid], self._has_moved.get(uid, np.zeros(0, bool))
            if np.count_nonzero(known) < len(numbers):
                known = np.pad(known, (0, len(numbers) - len(known)))
                differs = _differing(before[uid], self._obstacles(uid), len(numbers))
                self._has_moved[uid] = known | differs
                if len(first_moves := numbers[differs & ~known]):
                    new.append((self._names[uid], uid, first_moves))
        if new:
            names, uids, found = zip(*sorted(new, key=lambda one: one[:2]), strict=True)
            counts, stimuli = list(map(len, found)), [self._owners.get(uid, _NO_OWNER).stimulus for uid in uids]
            self.moved = self.moved.with_more(
                np.concatenate(found), np.repeat(names, counts), np.repeat(stimuli, counts), was_still=self._frames > 2
            )

    def _find(self, depsgraph: Depsgraph, due: Mapping[int, bool], any_reshaped: bool) -> dict[int, _Placed]:
        found: dict[int, _Placed] = {}
        one_by_one: dict[int, _Placed] = {}
        self._fresh, self._is_fog = {}, {}
        for uid, reshaped in due.items():
            obj: Any = self._objects[uid].evaluated_get(depsgraph)
            found[uid] = placed = []
            if not renders(obj) or _is_only_instanced(obj):
                continue
            world = self._to_metres @ np.array([obj.matrix_world])
            if obj.type in HAS_MESH and (not obj.is_instancer or obj.show_instancer_for_render):
                known = self._shapes.get((uid, 0)) if not reshaped and (uid, 0) in self._read else None
                if shape := known or self._surface(obj, (uid, 0)):
                    placed += [_Copies(part, world) for part in shape.parts]
            if (scattered := scattered_by(obj)) is None:
                one_by_one[uid] = placed
            for source, matrices in scattered or ():
                presence = self._instances.presence_of(source) if isinstance(source, Object) else Presence.OPAQUE
                if presence and (shape := self._scattered_shape(depsgraph, source, (uid, len(placed) + 1))):
                    placed.append(_Copies(shape, world @ matrices, presence == Presence.OPAQUE))
        # Geometry nodes may begin to make instances on any frame.
        may_begin = any_reshaped and any(self._objects[uid].modifiers for uid in one_by_one)
        if may_begin or not (self._instancers | self._unread).isdisjoint(one_by_one):
            self._find_instances(depsgraph, one_by_one)
        return found

    def _find_instances(self, depsgraph: Any, found: dict[int, _Placed]) -> None:
        matrices: dict[int, dict[tuple[Shape, bool], list[Any]]] = defaultdict(dict)
        for uid, instance, presence in self._instances.made_by(found, depsgraph):
            obj, alike = instance.object, matrices[uid]
            if presence and obj.type == "MESH" and (shape := self._surface(obj, (uid, len(alike) + 1))):
                alike.setdefault((shape, presence == Presence.OPAQUE), []).append(instance.matrix_world.copy())
        for uid, alike in matrices.items():
            for (shape, opaque), placed in alike.items():
                found[uid].append(_Copies(shape, self._to_metres @ np.array(placed), opaque))
        self._instancers.update(matrices)

    def _scattered_shape(self, depsgraph: Depsgraph, source: Any, place: tuple[int, int]) -> Shape | None:
        if not isinstance(source, Object):
            return None if source.mesh and is_fog(source.mesh.materials) else self._shape(source.mesh, place)
        return self._surface(source.evaluated_get(depsgraph), place)

    def _surface(self, obj: Any, place: tuple[int, int]) -> Shape | None:
        """Of an evaluated object."""
        if (shown := (obj.original.session_uid, obj.data.as_pointer())) not in self._is_fog:
            self._is_fog[shown] = is_fog(materials_of(obj))
        if self._is_fog[shown]:
            return None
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
        uids = sorted(uids)
        placed = [(self._owners.get(uid, _NO_OWNER), *one) for uid in uids for one in self._placed[uid]]
        counts = np.array([len(matrices) for _, _, matrices, _ in placed], int)
        owners = [owner if opaque else owner._replace(opaque=False) for owner, _, _, opaque in placed]
        roles = np.array(owners, np.int32).reshape(-1, 4)
        sizes = np.array([_count(self._placed[uid]) for uid in uids], np.int64)
        return Pieces.placed(
            [shape for _, shape, _, _ in placed],
            np.arange(len(placed)).repeat(counts),
            np.concatenate([np.zeros((0, 4, 4)), *(matrices for _, _, matrices, _ in placed)]),
            np.column_stack(
                [roles.repeat(counts, axis=0), np.concatenate([_NO_NUMBERS, *map(self._numbers_of, uids)])]
            ),
            np.repeat(np.array(uids, np.int64) * _MOST_PIECES - sizes.cumsum() + sizes, sizes) + np.arange(sizes.sum()),
        )

    def _numbers_of(self, uid: int) -> Ints:
        count = _count(self._placed[uid])
        return self._numbers[uid][:count] if self._obstacles(uid) else np.full(count, NOBODY, np.int32)


def _count(placed: _Placed) -> int:
    return sum(len(copies.matrices) for copies in placed)


def _differing(first: _Placed, second: _Placed, count: int) -> Bools:
    """(count,) Which of an object's pieces are another shape, or elsewhere, or in only one of the two."""
    differs, start = np.arange(count) < max(_count(first), _count(second)), 0
    for a, b in zip(first, second, strict=False):
        if len(a.matrices) != len(b.matrices):
            break
        if a.shape is b.shape:
            differs[start : start + len(a.matrices)] = (a.matrices != b.matrices).any(axis=(1, 2))
        start += len(a.matrices)
    return differs


def _is_only_instanced(obj: Any) -> bool:
    """What is instanced on its parent's vertices or faces does not render where it stands."""
    return bool(obj.parent and obj.parent.instance_type in ("VERTS", "FACES"))


def _same(first: _Placed, second: _Placed) -> bool:
    return len(first) == len(second) and all(
        a.shape is b.shape and a.opaque == b.opaque and np.array_equal(a.matrices, b.matrices)
        for a, b in zip(first, second, strict=True)
    )
