"""Stepping a scene through its frames on our own account, and leaving it as it was."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from bpy.types import Depsgraph, Object, Scene, ViewLayer

from ..data import edits, other_add_ons
from ..data.clock import SceneClock


@dataclass
class Changes:
    """What the evaluation of one frame did."""

    objects: dict[int, bool] = field(default_factory=dict)  # By session uid: whether its geometry was evaluated too.
    regrouped: bool = False  # Objects may have come or gone.

    def note(self, depsgraph: Any) -> None:
        """Only straight after an evaluation: once anything is deleted, listing the updates crashes Blender."""
        self.regrouped |= depsgraph.id_type_updated("COLLECTION")
        for update in depsgraph.updates:
            if isinstance(update.id, Object):
                original: Any = update.id.original
                uid = original.session_uid
                self.objects[uid] = update.is_updated_geometry or self.objects.get(uid, False)


def step_to(scene: Scene, layer: ViewLayer, key: float) -> tuple[Depsgraph, Changes]:
    """Evaluate that key frame, with all that other add-ons' handlers do on it."""
    name, changes, shared = layer.name, Changes(), other_add_ons.have_frame_handlers()

    def after_update(scene: Scene, depsgraph: Any) -> None:
        if depsgraph == scene.view_layers[name].depsgraph:
            changes.note(depsgraph)

    def after_frame(scene: Scene, depsgraph: Any) -> None:
        if shared:
            # Blender would evaluate what those handlers have changed without telling us.
            depsgraph.update()
        else:
            after_update(scene, depsgraph)

    handlers: Any = bpy.app.handlers
    handlers.frame_change_post.append(after_frame)
    handlers.depsgraph_update_post.insert(0, after_update)
    try:
        go_to_key(scene, key)
        if shared:
            # The handlers have run again for each later view layer.
            scene.view_layers[name].update()
    finally:
        handlers.frame_change_post[:] = [one for one in handlers.frame_change_post if one is not after_frame]
        handlers.depsgraph_update_post[:] = [one for one in handlers.depsgraph_update_post if one is not after_update]
    depsgraph: Any = scene.view_layers[name].depsgraph
    return depsgraph, changes


def evaluate_new_data(scene: Scene) -> None:
    """For a frame handler, before it changes anything.

    On switching to a scene, Blender 4.2 builds its graph and then calls the handlers. It crashes if it has to build
    that again while some data in it has never been evaluated.
    """
    layer: Any = edits.watched_layer(scene)
    if bpy.app.version >= (4, 5) or not layer.depsgraph:
        return
    if layer.depsgraph.id_type_updated("OBJECT") or not scene.objects:
        with edits.ignored():
            layer.update()


def go_to_key(scene: Scene, key: float) -> None:
    clock = SceneClock.of(scene)
    frame = clock.frame_of_key(key) if clock.stretch == 1 or key % 1 else _frame_on(clock, key)
    scene.frame_set(math.floor(frame), subframe=frame % 1)


def _frame_on(clock: SceneClock, key: float) -> float:
    """Blender stretches time in single precision. Physics takes a hair short of a key frame for the one before, and a
    hair past its first for having begun.
    """
    frame, stretch = np.float32(clock.frame_of_key(key)), np.float32(clock.stretch)
    way = 1 if key > clock.first_key else -1
    while (float(frame * stretch) - key) * way < 0:
        frame = np.nextafter(frame, np.float32(way * np.inf))
    return float(frame)


@contextmanager
def frame_kept(scene: Scene, evaluate: bool = True) -> Iterator[None]:
    """Return to the present frame afterwards. Nothing done inside counts as an edit.

    A frame handler need not `evaluate`, since Blender is about to.
    """
    edits.note_pending(scene)
    frame, subframe, camera = scene.frame_current, scene.frame_subframe, scene.camera
    with edits.ignored(), other_add_ons.deletions_refused():
        try:
            yield
        finally:
            # Setting it so makes a window evaluate the frame again later, which would undo changes that are not keyed.
            if not evaluate and (scene.frame_current, scene.frame_subframe) != (frame, subframe):
                scene.frame_current, scene.frame_subframe = frame, subframe
            # Markers switch the camera as frames go by.
            if (camera is None or other_add_ons.is_alive(camera)) and scene.camera != camera:
                scene.camera = camera
            if evaluate:
                scene.frame_set(frame, subframe=subframe)


def last_cached_key(scene: Scene) -> float:
    """The last key frame on which Blender may fill a physics cache, or -inf.

    It fills one only from frame to frame, so a capture in the middle of playback or of caching would spoil it.
    """
    caches: list[Any] = [scene.rigidbody_world.point_cache] if scene.rigidbody_world else []
    modifiers: list[Any] = [modifier for obj in scene.objects for modifier in obj.modifiers]
    for modifier in modifiers:
        if modifier.type == "NODES" and modifier.bakes:
            return math.inf
        if modifier.type in ("CLOTH", "SOFT_BODY"):
            caches.append(modifier.point_cache)
        elif modifier.type == "PARTICLE_SYSTEM":
            system = modifier.particle_system
            if system.settings.type == "EMITTER" or system.use_hair_dynamics:
                caches.append(system.point_cache)
    return max((cache.frame_end for cache in caches if not cache.is_baked), default=-math.inf)
