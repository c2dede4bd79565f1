"""Receives data that comes from a file: by loading, appending, linking or undo, or since before we were enabled."""

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ..capture.timeline import evaluate_new_data
from ..data import edits, migration
from ..data.handler_table import HandlerTable
from ..data.members import agents_in
from ..props.sharing import keep_scenes_apart, layered
from ..rig import is_baked
from .interface_lock import lock_interface

# By session uid: the scenes that have been on a frame.
_met: set[int] = set()


@persistent
def _receive(*unused: object) -> None:
    migration.upgrade_file()
    for scene in bpy.data.scenes:
        agents = agents_in(scene)
        if not all(map(is_baked, agents)) and not any(map(migration.is_newer, agents)):
            lock_interface(scene)
    keep_scenes_apart()


@persistent
def _after_update(scene: Scene, depsgraph: Depsgraph) -> None:
    """An agent can also be linked from another scene, and Blender 4.2 does not announce an import."""
    if not edits.is_ignoring() and depsgraph.id_type_updated("COLLECTION"):
        _receive()


@persistent
def _before_frame(scene: Scene, depsgraph: object = None) -> None:
    """Blender first evaluates a new scene without announcing what was linked into it."""
    if scene.session_uid not in _met and not edits.is_ignoring():
        _met.add(scene.session_uid)
        if layered():
            evaluate_new_data(scene)
            keep_scenes_apart()


_IMPORTS = ["blend_import_post"] if hasattr(bpy.app.handlers, "blend_import_post") else []
_HANDLERS = HandlerTable(
    depsgraph_update_post=_after_update,
    frame_change_pre=_before_frame,
    **dict.fromkeys(["load_post", "undo_post", "redo_post", *_IMPORTS], _receive),
)


def register() -> None:
    _HANDLERS.add()
    # While Blender enables an extension it hides the open file from it.
    if isinstance(bpy.data, bpy.types.BlendData):
        _receive()
    else:
        bpy.app.timers.register(_receive)


def unregister() -> None:
    _HANDLERS.remove()
    if bpy.app.timers.is_registered(_receive):
        bpy.app.timers.unregister(_receive)
