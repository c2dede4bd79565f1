"""Goals, and the list of shots with what became of each."""

from typing import Any

import bpy
from bpy.types import Menu, Panel

from ..basics.errors import AvaError
from ..blender.data.clock import SceneClock
from ..blender.data.members import agents_in, is_agent, is_stimulus, stimuli_in, takes_over
from ..blender.football.goals import keepers_among
from ..blender.football.pitch import check_shots
from ..blender.football.properties import is_goal, is_shot, shots_in
from ..blender.football.results import ShotResult, results_of, troubles_of
from ..blender.football.wanted import warning_for
from ..blender.session.states import error_in, peek
from .base import Sidebar, split_layout, wrapped


class AVA_MT_football(Menu):
    bl_label = "AVA Football"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        for name in ("goal", "pitch", "stadium", "player"):
            layout.operator(f"ava.add_{name}", text=name.title())
        layout.separator()
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("ava.import_shot", text="Import Shot...", icon="IMPORT")


def _in_add_menu(menu: Any, context: Any) -> None:
    menu.layout.menu("AVA_MT_football", icon="SPHERE")


def register() -> None:
    bpy.types.VIEW3D_MT_add.append(_in_add_menu)


def unregister() -> None:
    bpy.types.VIEW3D_MT_add.remove(_in_add_menu)


class AVA_PT_shots(Sidebar, Panel):
    bl_label = "Goal and Shots"
    bl_order = 5

    @classmethod
    def poll(cls, context: Any) -> bool:
        objects = context.scene.objects
        return any(is_goal(obj) or is_shot(obj) for obj in objects) or bool(keepers_among(agents_in(context.scene)))

    def draw(self, context: Any) -> None:
        layout, scene = split_layout(self), context.scene
        row = layout.row(align=True)
        row.operator("ava.add_goal", icon="MESH_GRID")
        row.operator("ava.add_shot", icon="SPHERE")
        layout.operator_menu_enum("ava.add_move", "move", icon="ARMATURE_DATA")
        layout.menu("AVA_MT_football", text="More", icon="ADD")
        if is_stimulus(ball := context.object) and takes_over(ball):
            layout.operator_menu_enum("ava.find_for_ball", "wanted", icon="VIEWZOOM")
        shots = shots_in(scene)
        if not shots:
            return
        try:
            check_shots(scene, stimuli_in(scene))
        except AvaError as error:
            # Once it has stopped a frame, the top of the sidebar shows it.
            if str(error) != error_in(scene):
                box = layout.box()
                box.alert = True
                wrapped(box, str(error), context, "ERROR")
        if not keepers_among(agents_in(scene)):
            wrapped(layout, "Select a character and use Make Agent with the Goalkeeper preset.", context, "INFO")
        session = peek(scene)
        played = {result.shot: result for result in results_of(scene, session.take)} if session else {}
        troubles = troubles_of(scene, session.take) if session else {}
        for shot in shots:
            header, body = layout.panel(f"ava_shot_{shot.session_uid}", default_closed=shot != shots[-1])
            result = played.get(shot)
            warning, trouble = warning_for(shot, result.outcome if result else None), troubles.get(shot)
            icon = "ERROR" if warning or trouble else "NONE"
            header.label(text=f"{shot.name}: {_status(scene, shot, result)}", icon=icon, translate=False)
            if warning:
                header.operator("ava.find_outcome", text="", icon="VIEWZOOM").shot = shot.name
            header.operator("ava.remove_shot", text="", icon="X", emboss=False).shot = shot.name
            if body:
                for text in filter(None, (trouble, warning)):
                    wrapped(body, text, context)
                _draw_shot(body, shot)


def _status(scene: Any, shot: Any, result: ShotResult | None) -> str:
    clock = SceneClock.of(scene)
    if not clock.first_key <= shot.ava_shot.frame <= clock.key_of(scene.frame_end):
        return "outside the frame range"
    return shot.ava_shot.baked_result or str(result or "not played yet")


def _draw_shot(layout: Any, shot: Any) -> None:
    settings = shot.ava_shot
    column = layout.column(align=True)
    column.prop(settings, "frame")
    speed = column.row()
    speed.active = not settings.has_loft
    speed.prop(settings, "speed")
    row = column.row(heading="Loft", align=True)
    row.prop(settings, "has_loft", text="")
    loft = row.row()
    loft.active = settings.has_loft
    loft.prop(settings, "loft", text="")
    struck = ("kind", "ball", "aim", "kicker", *["kick", "technique"] * bool(settings.kicker), "chained")
    blocked = ("gets_through", "blocker", *["block_distance"] * bool(settings.blocker))
    for names in (("curl", "topspin"), struck, (*blocked, "rebound", *["rebound_speed"] * bool(settings.rebound))):
        column = layout.column(align=True)
        for name in names:
            column.prop(settings, name)
    column = layout.column(align=True)
    if settings.kicker and not is_agent(settings.kicker) and settings.kick != "own_clip":
        column.operator("ava.set_kicker", icon="OUTLINER_OB_ARMATURE").shot = shot.name
    if settings.kicker:
        column.operator("ava.sync_shot", icon="ACTION").shot = shot.name
    if settings.chained:
        column.operator("ava.meet_ball", icon="SNAP_ON").shot = shot.name
    column.operator("ava.add_next_shot", icon="FORWARD").shot = shot.name
    column = layout.column(align=True)
    for name in ("guess", "guess_timing", "seed"):
        column.prop(settings, name)
    layout.separator()
    layout.prop(settings, "wanted")
    row = layout.row(align=True)
    row.operator("ava.find_outcome", text="Find", icon="VIEWZOOM").shot = shot.name
    another = row.operator("ava.find_outcome", text="Another Take", icon="FILE_REFRESH")
    another.shot, another.another = shot.name, True


CLASSES = (
    AVA_MT_football,
    AVA_PT_shots,
)
