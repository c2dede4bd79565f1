"""Puts the present moment of an unbaked take into the holder's mesh for as long as a render needs it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import bpy
from bpy.types import Depsgraph, Scene

from . import baking, holder, storage
from .artist import artist_of
from .properties import look_of, switches_of

if TYPE_CHECKING:
    from ..session.session import Session

# Scenes whose mesh needs no writing: it holds the frame that is being rendered, or a video is in charge of it.
_written: set[int] = set()
_directed: set[int] = set()


def show(session: "Session", time: float, rendering: bool, depsgraph: Depsgraph) -> None:
    """For the handler that follows a frame change.

    A render evaluates its frame first, and then moments about it for motion blur. Those keep the frame's overlays.
    """
    scene = session.scene
    look, uid = look_of(scene), scene.session_uid
    if uid in _directed or uid in _written or not (rendering or look.as_rendered):
        return
    obj = holder.find(scene)
    if obj is not None and not baking.is_baked(obj.data):
        storage.write(obj.data, artist_of(session).still(time, switches_of(session.agents), look))
        if rendering:
            _written.add(uid)


def begin_frame(scene: Scene) -> None:
    _written.discard(scene.session_uid)


def end_render(scene: Scene) -> None:
    begin_frame(scene)
    obj = holder.find(scene)
    in_use = scene.session_uid in _directed or look_of(scene).as_rendered
    if obj is not None and obj.data.vertices and not baking.is_baked(obj.data) and not in_use:
        storage.clear(obj.data)


@contextmanager
def directed(session: "Session") -> Iterator[Callable[[float], None]]:
    """Set any bake aside, and yield a function that shows the take at a frame, which may have a fraction."""
    scene, artist = session.scene, artist_of(session)
    switches, look, obj = switches_of(session.agents), look_of(scene), holder.ensure(scene)
    own, stand_in = obj.data, holder.marked(bpy.data.meshes.new(holder.NAME))
    for material in own.materials:
        stand_in.materials.append(material)
    obj.data = stand_in
    _directed.add(scene.session_uid)
    try:
        yield lambda frame: storage.write(stand_in, artist.still(session.time_of(frame), switches, look))
    finally:
        _directed.discard(scene.session_uid)
        obj.data = own
        bpy.data.meshes.remove(stand_in)
