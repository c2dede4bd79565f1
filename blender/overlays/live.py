"""Puts the present moment of an unbaked take into the holder's mesh for as long as a render needs it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Scene

from ..data.marks import marked
from ..data.members import agents_in
from ..session.session import Session
from . import baking, holder, storage
from .artist import Artist, artist_of
from .properties import is_in_renders, look_of
from .state import state_of
from .switches import Switches
from .views import camera_view, view_at


def show(session: Session, time: float, rendering: bool, depsgraph: Any) -> None:
    """For the handler that follows a frame change.

    A render evaluates its frame first, and then moments about it for motion blur. Those keep the frame's overlays.
    """
    scene = session.scene
    look, state = look_of(scene), state_of(scene)
    if state.is_directed or state.is_written or not (is_in_renders(scene) if rendering else look.as_rendered):
        return
    obj = holder.find(scene)
    if obj is not None and not baking.is_baked(obj.data):
        key, camera = session.clock.key_at(time), depsgraph.scene_eval.camera
        view = camera_view(scene, camera) if camera and camera.type == "CAMERA" else None
        storage.write(obj.data, artist_of(session).still(key, Switches.of(session.agents).at(key), look, view))
        state.is_written = rendering


def begin_frame(scene: Scene) -> None:
    state_of(scene).is_written = False


def end_render(scene: Scene) -> None:
    begin_frame(scene)
    obj = holder.find(scene)
    in_use = state_of(scene).is_directed or look_of(scene).as_rendered
    if obj is not None and obj.data.vertices and not baking.is_baked(obj.data) and not in_use:
        storage.clear(obj.data)


@contextmanager
def directed(scene: Scene, artist: Artist) -> Iterator[Callable[[float], None]]:
    """Set any bake aside, and yield a function that shows a key frame, which may have a fraction."""
    switches, look, obj = Switches.of(agents_in(scene)), look_of(scene), holder.ensure(scene)
    own, stand_in = obj.data, marked(bpy.data.meshes.new(holder.NAME))
    for material in own.materials:
        stand_in.materials.append(material)
    obj.data = stand_in
    state_of(scene).is_directed = True
    try:
        yield lambda key: storage.write(stand_in, artist.still(key, switches.at(key), look, view_at(scene, key)))
    finally:
        state_of(scene).is_directed = False
        obj.data = own
        bpy.data.meshes.remove(stand_in)
