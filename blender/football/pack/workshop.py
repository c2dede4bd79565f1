"""A passing scene for copies of a character. It is in the open file, since Blender poses and exports nothing else."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from bpy.types import Scene

from ...data import edits
from ...data.units import metres_per_unit
from ...rig.armature import names

_COLLECTIONS = {"OBJECT": "objects", "ARMATURE": "armatures", "MESH": "meshes", "ACTION": "actions", "SCENE": "scenes"}


class Workshop:
    def __init__(self, source: Scene, undo: ExitStack) -> None:
        self.undo, self.unit = undo, metres_per_unit(source)
        self._made: list[Any] = []
        self._names: list[tuple[Any, str]] = []
        undo.callback(bpy.data.batch_remove, self._made)
        self.scene: Any = self.own(bpy.data.scenes.new(names.data_name("clips")), "Clips")
        self.scene.render.fps, self.scene.render.fps_base = source.render.fps, source.render.fps_base
        for name in ("system", "scale_length"):
            setattr(self.scene.unit_settings, name, getattr(source.unit_settings, name))

    def own(self, block: Any, name: str = "") -> Any:
        """It is deleted at the end. `name` is what an exported file calls it."""
        self._made.append(block)
        if block.override_library:
            # A copy of an override is one too, and would take its library along.
            block.make_local(clear_liboverride=True)
        if name:
            self._names.append((block, name))
        return block

    def add(self, obj: Any, name: str = "") -> Any:
        self.scene.collection.objects.link(self.own(obj, name))
        return obj

    def evaluated(self, obj: Any) -> Any:
        layer = self.scene.view_layers[0]
        layer.update()
        return obj.evaluated_get(layer.depsgraph)

    @contextmanager
    def entered(self) -> Iterator[None]:
        """For Blender's operators. Some go by the window's scene, whatever the context says."""
        context: Any = bpy.context
        with ExitStack() as leave:
            if window := context.window:
                leave.callback(setattr, window, "view_layer", window.view_layer)
                leave.callback(setattr, window, "scene", window.scene)
                window.scene = self.scene
            with context.temp_override(scene=self.scene, view_layer=self.scene.view_layers[0]):
                yield

    @contextmanager
    def editing(self, armature: Any) -> Iterator[Any]:
        """Yields its edit bones."""
        with self.entered():
            self.scene.view_layers[0].objects.active = armature
            bpy.ops.object.mode_set(mode="EDIT")
            try:
                yield armature.data.edit_bones
            finally:
                bpy.ops.object.mode_set(mode="OBJECT")

    @contextmanager
    def named(self) -> Iterator[None]:
        """Within this, all have the names that they are exported under."""
        with ExitStack() as give_back:
            for block, name in self._names:
                give_back.enter_context(name_lent(block, name))
            yield


@contextmanager
def name_lent(block: Any, name: str) -> Iterator[None]:
    """No two blocks can share a name, so whichever has that one goes without it meanwhile."""
    with ExitStack() as give_back:
        holder = getattr(bpy.data, _COLLECTIONS[block.id_type]).get((name, None))
        if holder and holder != block:
            give_back.callback(setattr, holder, "name", name)
            holder.name = names.data_name("lent")
        give_back.callback(setattr, block, "name", block.name)
        block.name = name
        yield


@contextmanager
def workshop_like(source: Scene) -> Iterator[Workshop]:
    """With that scene's units and frame rate. Nothing of it is left afterwards."""
    with edits.ignored(), ExitStack() as undo:
        yield Workshop(source, undo)
