"""An armature's rest skeleton as plain arrays. Equal skeletons are one object, so that work on them can be cached."""

from collections.abc import Collection, Iterator, Mapping
from copy import copy
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ....basics.arrays import Floats
from ....basics.geometry import length

NO_BONE = -1
# A bone's numbers are its matrix, column by column, and then these.
_TAIL_COLUMNS = slice(16, 19)
_DEFORMS_COLUMN = 19
_CONNECTED_COLUMN = 20
_COLUMNS = 21


class Bones:
    """In the armature's space and units. A parent comes before its children."""

    def __init__(self, names: tuple[str, ...], parents: tuple[int, ...], numbers: bytes) -> None:
        self._table = table = np.frombuffer(numbers, np.float32).reshape(len(names), _COLUMNS).astype(float)
        self.names, self.parents = names, parents
        self.index = {name: bone for bone, name in enumerate(names)}
        self.matrices = table[:, :16].reshape(-1, 4, 4).swapaxes(1, 2)
        self.heads, self.tails = self.matrices[:, :3, 3], table[:, _TAIL_COLUMNS]
        self.deforms, self.connected = table[:, _DEFORMS_COLUMN] > 0, table[:, _CONNECTED_COLUMN] > 0
        self.children: dict[int, list[int]] = {bone: [] for bone in range(NO_BONE, len(names))}
        for bone, parent in enumerate(parents):
            self.children[parent].append(bone)

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def extent(self) -> float:
        """The diagonal of the box round all joints. Importers invent tails, so they count only if there is no other."""
        return float(length(np.ptp(self.heads, axis=0)) or length(self.tails - self.heads).max())

    @cached_property
    def local_rests(self) -> Floats:
        """(n, 4, 4) Each bone in its parent's space."""
        return np.linalg.solve(np.concatenate([self.matrices, np.eye(4)[None]])[list(self.parents)], self.matrices)

    def unnamed(self) -> "Bones":
        twin = copy(self)
        twin.names = ("",) * len(self)
        return twin

    def rehung(self, parents: Mapping[int, int]) -> "Bones":
        """Only those bones, under those parents."""
        order = [bone for bone, parent in parents.items() if parent == NO_BONE]
        for bone in order:
            order += [child for child, parent in parents.items() if parent == bone]
        places = {NO_BONE: NO_BONE} | {bone: place for place, bone in enumerate(order)}
        table = self._table[order]
        table[:, _CONNECTED_COLUMN] = 0
        names = tuple(self.names[bone] for bone in order)
        return _shared(names, tuple(places[parents[bone]] for bone in order), table.astype(np.float32).tobytes())

    def without_skin_on(self, bare: Collection[str]) -> "Bones":
        """The same, of which those bones do not deform."""
        table = self._table.copy()
        table[:, _DEFORMS_COLUMN] *= [name not in bare for name in self.names]
        return _shared(self.names, self.parents, table.astype(np.float32).tobytes())

    def posed(self, matrices: Floats) -> "Bones":
        """With that pose (n, 4, 4) for a rest."""
        table = self._table.copy()
        table[:, :16] = matrices.swapaxes(1, 2).reshape(-1, 16)
        table[:, _TAIL_COLUMNS] = matrices[:, :3, 3] + matrices[:, :3, 1] * length(self.tails - self.heads)[:, None]
        return _shared(self.names, self.parents, table.astype(np.float32).tobytes())

    def distance(self, first: int, second: int) -> float:
        return float(length(self.heads[first] - self.heads[second]))

    def lineage(self, bone: int) -> list[int]:
        """The bone, its parent, and so on to its root."""
        line = []
        while bone != NO_BONE:
            line.append(bone)
            bone = self.parents[bone]
        return line

    def descendants(self, bone: int) -> Iterator[int]:
        waiting = self.children[bone][::-1]
        while waiting:
            yield (child := waiting.pop())
            waiting += self.children[child][::-1]

    def carries(self, ancestor: int, bone: int) -> bool:
        return ancestor in self.lineage(bone)

    def common_ancestor(self, first: int, second: int) -> int:
        others = set(self.lineage(second))
        return next((bone for bone in self.lineage(first) if bone in others), NO_BONE)

    def has_true_tail(self, bone: int) -> bool:
        """Importers invent tails. One can be believed where the parent's ends at this bone."""
        parent = self.parents[bone]
        return parent != NO_BONE and bool(length(self.tails[parent] - self.heads[bone]) < 1e-3 * self.extent)


def bones_of(armature: Any) -> Bones:
    bones = armature.bones
    names = tuple(bones.keys())
    index = {name: bone for bone, name in enumerate(names)}
    parents = tuple(index[parent.name] if (parent := bone.parent) else NO_BONE for bone in bones)
    columns = [
        read_all(bones, "matrix_local", 16),
        read_all(bones, "tail_local", 3),
        read_all(bones, "use_deform", 1, bool),
        read_all(bones, "use_connect", 1, bool),
    ]
    return _shared(names, parents, np.concatenate(columns, axis=1).tobytes())


def read_all(items: Any, attribute: str, width: int, kind: type = np.float32) -> Floats:
    """(n, width) One attribute of every item of a Blender collection. Matrices come column by column."""
    values: Floats = np.empty(len(items) * width, kind)
    items.foreach_get(attribute, values)
    return values.reshape(-1, width)


_shared = lru_cache(maxsize=64)(Bones)
NO_BONES = Bones((), (), b"")
