"""A copy of a rig, alone in a scene of its own, on which controls can be tried without touching the user's."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ....basics.arrays import Floats
from ..armature import names
from ..armature.bones import Bones, read_all
from ..armature.frames import as_matrices
from ..armature.mechanism import aims_of

# A control's pose in the armature's space, and whether it takes the rotation and the location of that.
Placing = tuple[Floats, bool, bool]


class Bench:
    def __init__(self, scene: Any, obj: Any, bones: Bones, controls: Iterable[int], made: list[Any]) -> None:
        self._layer, self._obj, self._bones = scene.view_layers[0], obj, bones
        self._places = [obj.pose.bones.find(name) for name in bones.names]
        self._handles: dict[int, tuple[Any, Any, Any]] = {}
        self._held: dict[int, Placing] = {}
        self.is_bendy = read_all(obj.data.bones, "bbone_segments", 1, np.int32)[:, 0] > 1
        for bone in controls:
            holder, handle = obj.pose.bones[bones.names[bone]], bpy.data.objects.new(names.data_name("handle"), None)
            made.append(handle)
            holder.matrix_basis = Matrix.Identity(4)
            turn, move = (holder.constraints.new(kind) for kind in ("COPY_ROTATION", "COPY_LOCATION"))
            for constraint, name in ((turn, names.ROTATION), (move, names.LOCATION)):
                constraint.name, constraint.target, constraint.influence = name, handle, 0.0
            self._handles[bone] = handle, turn, move

    def switch(self, values: Mapping[str, float]) -> Any:
        """Set properties by their paths. Returns the evaluated rig, whose constraints then show their effect."""
        for path, value in values.items():
            if path.endswith('"]'):
                owner, _, name = path[:-2].rpartition('["')
                holder, key = self._obj.path_resolve(owner) if owner else self._obj, bpy.utils.unescape_identifier(name)
                holder[key] = type(holder[key])(value)
            else:
                owner, _, name = path.rpartition(".")
                holder = self._obj.path_resolve(owner)
                setattr(holder, name, type(getattr(holder, name))(value))
        self._obj.update_tag()
        self.pose({})
        return self._obj.evaluated_get(self._layer.depsgraph)

    def pose(self, placings: Mapping[int, Placing]) -> Floats:
        """(bones, 4, 4) Where all bones come to in the armature's space, with those controls held so."""
        for bone in self._held.keys() - placings.keys():
            _, turn, move = self._handles[bone]
            turn.influence = move.influence = 0.0
        for bone, (matrix, turns, moves) in placings.items():
            handle, turn, move = self._handles[bone]
            held = self._held.get(bone)
            if held is None or held[1:] != (turns, moves) or not np.array_equal(held[0], matrix):
                handle.matrix_basis = Matrix(matrix.tolist())
                turn.influence, move.influence = float(turns), float(moves)
        self._held = dict(placings)
        self._layer.update()
        evaluated = self._obj.evaluated_get(self._layer.depsgraph)
        return as_matrices(read_all(evaluated.pose.bones, "matrix", 16)[self._places])


@contextmanager
def bench_for(obj: Any, bones: Bones, controls: Iterable[int]) -> Iterator[Bench]:
    """The copy stands at the origin with those controls at rest, and has no keys and no ties to other objects."""
    made: list[Any] = []
    try:
        made.append(scene := bpy.data.scenes.new(names.data_name("trial")))
        made.append(copy := obj.copy())
        if obj.data.pose_position == "REST":
            made.append(data := obj.data.copy())
            data.pose_position, copy.data = "POSE", data
        isolate(copy)
        scene.collection.objects.link(copy)
        yield Bench(scene, copy, bones, controls, made)
    finally:
        bpy.data.batch_remove(made)


def isolate(copy: Any) -> None:
    """Take from a copy of a rig its place, its keys and its ties to other objects."""
    copy.parent, copy.hide_viewport = None, False
    copy.constraints.clear()
    copy.property_unset("ava")
    copy.matrix_basis = Matrix.Identity(4)
    if animation := copy.animation_data:
        animation.use_tweak_mode = False
        animation.action, animation.use_nla = None, False
        for curve in [one for one in animation.drivers if not one.data_path.startswith(("pose.", "["))]:
            animation.drivers.remove(curve)
    for holder in copy.pose.bones:
        for one in holder.constraints[:]:
            if one.type != "SPLINE_IK" and any(target != copy for target, _ in aims_of(one)):
                holder.constraints.remove(one)
