"""The top of the sidebar: the three clicks, with the next one spelled out."""

from typing import Any

from bpy.types import Panel

from ..basics import compiled
from ..blender import rig
from ..blender.bake.kept import kept_takes
from ..blender.data.members import agents_in, is_agent, is_stimulus, stimuli_in, stored
from ..blender.session import states
from ..operators.selection import characters
from .base import Sidebar, split_layout, wrapped

_TALL = 1.3


class AVA_PT_workflow(Sidebar, Panel):
    bl_label = "AVA Perception"
    bl_order = 0

    def draw(self, context: Any) -> None:
        layout, scene = split_layout(self), context.scene
        agents, stimuli = agents_in(scene), stimuli_in(scene)
        baked = sum(map(rig.is_baked, agents))
        session = states.peek(scene)
        for problem in filter(None, [states.error_in(scene), *(session.problems if session else ())]):
            box = layout.box()
            box.alert = True
            wrapped(box, problem, context, "ERROR")
        wrapped(layout, _next_step(len(agents), len(stimuli), baked), context, "INFO")
        column = layout.column()
        column.scale_y = _TALL
        _draw_make_agent(column, context)
        column.operator("ava.add_stimulus", icon="LIGHT_POINT")
        row = column.row(align=True)
        row.operator("ava.bake", text="Bake Again" if baked else "Bake", icon="KEYTYPE_KEYFRAME_VEC")
        if baked:
            row.operator("ava.go_live", icon="PLAY")
        layout.operator("ava.export_clips", text="Export Keeper Clips...", icon="EXPORT")
        if compiled.notice:
            wrapped(layout.box(), compiled.notice, context, "TIME")


class _Folded(Sidebar, Panel):
    """Shown once there is an agent."""

    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return any(map(is_agent, context.scene.objects))


class AVA_PT_bake(_Folded):
    bl_label = "Bake"
    bl_order = 3

    def draw(self, context: Any) -> None:
        layout = split_layout(self)
        if settings := stored(context.scene, "ava"):
            layout.prop(settings, "key_curves")
            layout.prop(settings, "key_tolerance", text="Tolerance")
        layout.operator("ava.bake_range", text="Bake Range...", icon="PREVIEW_RANGE")
        layout.operator("ava.flatten", icon="NLA_PUSHDOWN")
        if takes := kept_takes(context.scene):
            column = layout.column(align=True)
            column.label(text="Bring back a kept take:")
            for take in takes:
                column.operator("ava.bring_back", text=take, icon="LOOP_BACK", translate=False).take = take


class AVA_PT_take(_Folded):
    bl_label = "Take"
    bl_parent_id = "AVA_PT_bake"

    def draw(self, context: Any) -> None:
        layout = split_layout(self)
        layout.operator("ava.add_markers", icon="MARKER_HLT")
        layout.operator("ava.export_take", text="Export Take...", icon="EXPORT")
        layout.operator("ava.import_tracks", text="Import Tracks...", icon="IMPORT")


def _next_step(agents: int, stimuli: int, baked: int) -> str:
    if not agents:
        return "Select a character's armature and click Make Agent."
    if not (stimuli or baked):
        return "Select anything that it should notice, and click Add Stimulus."
    if not baked:
        return "Press Play to watch it live, then Bake to keep it."
    if baked < agents:
        return f"{baked} of {agents} agents are baked. Bake again to keep them all."
    return "Baked. After a change, bake again or go live."


def _draw_make_agent(layout: Any, context: Any) -> None:
    obj = context.object
    plain = obj and obj.select_get() and not characters(context) and not is_stimulus(obj)
    row = layout.row(align=True)
    main = row.row(align=True)
    main.operator("ava.make_agent", icon="OUTLINER_OB_ARMATURE").preset = "observer"
    row.operator_menu_enum("ava.make_agent", "preset", text="", icon="DOWNARROW_HLT")
    if plain:
        observer = layout.operator("ava.make_agent", text="Make Observer", icon="CAMERA_DATA")
        observer.preset, observer.any_object = "observer", True


CLASSES = (AVA_PT_workflow, AVA_PT_bake, AVA_PT_take)
