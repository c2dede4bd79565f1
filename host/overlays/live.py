"""Puts the present moment of an unbaked take into the holder's mesh for as long as a render needs it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import bpy
from bpy.types import Depsgraph, Scene

from . import baking, holder, storage
from .artist import artist_of
from .properties import look_of, switches_of
from .state import state_of

if TYPE_CHECKING:
    from ..session.session import Session


def show(session: "Session", time: float, rendering: bool, depsgraph: Depsgraph) -> None:
    """For the handler that follows a frame change.

    A render evaluates its frame first, and then moments about it for motion blur. Those keep the frame's overlays.
    """
    scene = session.scene
    look, state = look_of(scene), state_of(scene)
    if state.is_directed or state.is_written or not (rendering or look.as_rendered):
        return
    obj = holder.find(scene)
    if obj is not None and not baking.is_baked(obj.data):
        storage.write(obj.data, artist_of(session).still(time, switches_of(session.agents), look))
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
def directed(session: "Session") -> Iterator[Callable[[float], None]]:
    """Set any bake aside, and yield a function that shows the take at a frame, which may have a fraction."""
    scene, artist = session.scene, artist_of(session)
    switches, look, obj = switches_of(session.agents), look_of(scene), holder.ensure(scene)
    own, stand_in = obj.data, holder.marked(bpy.data.meshes.new(holder.NAME))
    for material in own.materials:
        stand_in.materials.append(material)
    obj.data = stand_in
    state_of(scene).is_directed = True
    try:
        yield lambda frame: storage.write(stand_in, artist.still(session.time_of(frame), switches, look))
    finally:
        state_of(scene).is_directed = False
        obj.data = own
        bpy.data.meshes.remove(stand_in)
