"""Keeps the overlays' colours and bake in step with the scene, when a switch changes and before a render or a save."""

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ..data import edits
from ..data.handler_table import HandlerTable
from ..data.members import agents_in
from ..data.migration import is_newer
from . import baking, holder, live, properties, state

# Seconds from a switch to the redrawing of a bake, so that a drag across many switches redraws it once.
_PAUSE = 0.15


def _update(scene: Scene) -> None:
    if (obj := holder.find(scene)) is None or is_newer(obj):
        return
    holder.ensure_switch(obj)
    # A scene without agents only shows another's overlays.
    if agents_in(scene) and not state.state_of(scene).is_directed:
        holder.tint(scene, holder.own(scene))
        baking.refresh(scene)


def after_switching() -> None:
    for manager in bpy.data.window_managers:
        for window in manager.windows:
            # Finding colours tags the scene as an edit would, and the take would be lost.
            edits.note_pending(window.scene)
            with edits.ignored():
                _update(window.scene)
                window.view_layer.update()
            for area in window.screen.areas:
                area.tag_redraw()


def _switched(scene: Scene) -> None:
    if agents_in(scene) and (obj := holder.own(scene)) is not None:
        holder.evaluate_in_viewport(obj, baking.is_baked(obj.data) or properties.look_of(scene).as_rendered)
    _update_soon()


def _update_soon() -> None:
    if not bpy.app.background and not bpy.app.timers.is_registered(after_switching):
        bpy.app.timers.register(after_switching, first_interval=_PAUSE)


@persistent
def _after_update(scene: Scene, depsgraph: Depsgraph) -> None:
    """Moving a layer's keys switches it without a word."""
    if depsgraph.id_type_updated("ACTION") and not edits.is_ignoring():
        _update_soon()


@persistent
def _render_begins(scene: Scene, unused: object = None) -> None:
    _update(scene)


@persistent
def _frame_begins(scene: Scene, unused: object = None) -> None:
    live.begin_frame(scene)


@persistent
def _render_ends(scene: Scene, unused: object = None) -> None:
    live.end_render(scene)


@persistent
def _before_save(*unused: object) -> None:
    for scene in bpy.data.scenes:
        _update(scene)


@persistent
def _before_load(*unused: object) -> None:
    state.forget()


_HANDLERS = HandlerTable(
    depsgraph_update_post=_after_update,
    render_init=_render_begins,
    render_pre=_frame_begins,
    render_complete=_render_ends,
    render_cancel=_render_ends,
    save_pre=_before_save,
    load_pre=_before_load,
)


def register() -> None:
    properties.listeners.append(_switched)
    _HANDLERS.add()


def unregister() -> None:
    _HANDLERS.remove()
    properties.listeners.clear()
    if bpy.app.timers.is_registered(after_switching):
        bpy.app.timers.unregister(after_switching)
    state.forget()
