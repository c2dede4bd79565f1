"""Stepping a scene through its frames on our own account, and leaving it as it was."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
from bpy.types import Collection, Depsgraph, LayerCollection, Object, Scene, ViewLayer

from ..data import edits

_stepping: list["Stepper"] = []


class Stepper:
    """Evaluates frames, and tells which objects each one changed."""

    def __init__(self, scene: Scene, layer: ViewLayer) -> None:
        self._scene = scene
        self._layer: Any = layer
        self._changed: dict[int, bool] = {}

    def __enter__(self) -> "Stepper":
        _stepping.append(self)
        return self

    def __exit__(self, *failure: object) -> None:
        _stepping.remove(self)

    def go_to(self, frame: int) -> tuple[Depsgraph, dict[int, bool]]:
        """The frame's depsgraph, and by session uid each evaluated object, with whether its geometry was."""
        self._changed = {}
        self._scene.frame_set(frame)
        return self._layer.depsgraph, self._changed

    def note(self, depsgraph: Any) -> None:
        if depsgraph == self._layer.depsgraph:
            for update in depsgraph.updates:
                if isinstance(update.id, Object):
                    original: Any = update.id.original
                    uid = original.session_uid
                    self._changed[uid] = update.is_updated_geometry or self._changed.get(uid, False)


def note_frame(depsgraph: Depsgraph) -> None:
    """For the handler that follows a frame change, which is the only place where the updates can be read."""
    if _stepping:
        _stepping[-1].note(depsgraph)


@contextmanager
def frame_kept(scene: Scene, evaluate: bool = True) -> Iterator[None]:
    """Return to the present frame afterwards. Nothing done inside counts as an edit.

    A frame handler need not `evaluate`, since Blender is about to.
    """
    edits.note_pending(scene)
    frame, subframe, camera = scene.frame_current, scene.frame_subframe, scene.camera
    with edits.ignored():
        try:
            yield
        finally:
            if (scene.frame_current, scene.frame_subframe) != (frame, subframe):
                scene.frame_current, scene.frame_subframe = frame, subframe
            # Markers switch the camera as frames go by.
            if scene.camera != camera:
                scene.camera = camera
            if evaluate:
                scene.frame_set(frame, subframe=subframe)


def layer_with(scene: Scene, objects: Sequence[Object]) -> ViewLayer:
    """The view layer that holds the most of them; among equals, the first that renders."""
    wanted = set(objects)
    return max(scene.view_layers, key=lambda layer: (len(wanted & included_objects(layer)), layer.use))


def included_objects(layer: ViewLayer, rendered: bool = False) -> set[Object]:
    """Unlike `layer.objects`, this is up to date straight after a script has linked an object.

    `rendered` leaves out the collections that do not render. An object's own switch can be keyed, so it is not asked.
    """

    def within(collection: Collection, branch: LayerCollection | None) -> set[Object]:
        if rendered and collection.hide_render:
            return set()
        own = () if branch and branch.exclude else collection.objects
        branches = {one.collection: one for one in branch.children if one} if branch else {}
        return set(own).union(*(within(child, branches.get(child)) for child in collection.children))

    # A new scene's layer has no tree until it is first evaluated.
    scene: Any = layer.id_data
    return within(scene.collection, layer.layer_collection)


@contextmanager
def revealed(scene: Scene, objects: Iterable[Object]) -> Iterator[None]:
    """Blender does not evaluate what is disabled in viewports, although it renders."""
    wanted = set(objects)
    collections = [one for one in scene.collection.children_recursive if one.hide_viewport]
    holders = [one for one in collections if not wanted.isdisjoint(one.all_objects)]
    with _switched([*(obj for obj in wanted if obj.hide_viewport), *holders], "hide_viewport", False):
        yield


@contextmanager
def hidden(skins: Iterable[Object]) -> Iterator[None]:
    """Skinning is most of a frame's cost, and we read only bones. What else depends on a skin still gets it."""
    # Lids may be shape keys, which only animate while their mesh is evaluated.
    plain = [skin for skin in skins if not skin.hide_viewport and not getattr(skin.data, "shape_keys", None)]
    selected = [(skin, layer) for layer in _view_layers() for skin in set(plain).intersection(layer.objects.selected)]
    try:
        with _switched(plain, "hide_viewport", True):
            yield
    finally:
        # Disabling an object deselects it.
        for layer in {layer for _, layer in selected}:
            layer.update()
        for skin, layer in selected:
            skin.select_set(True, view_layer=layer)


def _view_layers() -> list[ViewLayer]:
    return [layer for scene in bpy.data.scenes for layer in scene.view_layers]


@contextmanager
def _switched(owners: Sequence[Any], name: str, value: bool) -> Iterator[None]:
    with ExitStack() as undo:
        for owner in owners:
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        yield
