"""Goals, and the list of shots with what became of each."""

from typing import Any

from bpy.types import Panel

from ..basics.errors import AvaError
from ..host.data.clock import SceneClock
from ..host.data.members import agents_in, stimuli_in
from ..host.football.goals import keepers_among
from ..host.football.pitch import check_shots
from ..host.football.properties import is_goal, is_shot, shots_in
from ..host.football.results import ShotResult, results_of
from ..host.football.wanted import warning_for
from ..host.session.states import error_in, peek
from .base import Sidebar, split_layout, wrapped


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
        for shot in shots:
            header, body = layout.panel(f"ava_shot_{shot.session_uid}", default_closed=shot != shots[-1])
            result = played.get(shot)
            warning = warning_for(shot, result.outcome if result else None)
            icon = "ERROR" if warning else "NONE"
            header.label(text=f"{shot.name}: {_status(scene, shot, result)}", icon=icon, translate=False)
            if warning:
                header.operator("ava.find_outcome", text="", icon="VIEWZOOM").shot = shot.name
            header.operator("ava.remove_shot", text="", icon="X", emboss=False).shot = shot.name
            if body:
                if warning:
                    wrapped(body, warning, context)
                _draw_shot(body, shot)


def _status(scene: Any, shot: Any, result: ShotResult | None) -> str:
    clock = SceneClock.of(scene)
    if not clock.first_key <= shot.ava_shot.frame <= clock.key_of(scene.frame_end):
        return "outside the frame range"
    return shot.ava_shot.baked_result or str(result or "not played yet")


def _draw_shot(layout: Any, shot: Any) -> None:
    settings = shot.ava_shot
    for names in (("frame", "speed", "curl", "topspin"), ("ball", "aim"), ("guess", "guess_timing", "seed")):
        column = layout.column(align=True)
        for name in names:
            column.prop(settings, name)
    layout.separator()
    layout.prop(settings, "wanted")
    row = layout.row(align=True)
    row.operator("ava.find_outcome", text="Find", icon="VIEWZOOM").shot = shot.name
    another = row.operator("ava.find_outcome", text="Another Take", icon="FILE_REFRESH")
    another.shot, another.another = shot.name, True


CLASSES = (AVA_PT_shots,)
