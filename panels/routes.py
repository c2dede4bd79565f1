"""The active agent's route."""

from typing import Any

from bpy.types import Panel, UIList

from ..blender.capture.curves import is_curve
from ..blender.data.members import is_agent, stops_of, traits_of_agent
from ..blender.direction.routes import KEEPS_GOAL, flaw_of_stop
from .agent import draw_settings
from .base import Sidebar, split_layout, wrapped

_LIST_ROWS = 4


class AVA_UL_stops(UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, stop: Any, icon: int, active: Any, name: str, index: int
    ) -> None:
        place = "Deleted" if stop.is_aimed else ", ".join(f"{value:.1f}" for value in stop.place)
        layout.alert = is_flawed = bool(flaw_of_stop(context.scene, stop))
        layout.label(
            text=f"{index + 1}  {stop.target.name if stop.target else place}",
            icon="ERROR" if is_flawed else "CURVE_DATA" if is_curve(stop.target) else "EMPTY_AXIS",
            translate=False,
        )

    def draw_filter(self, context: Any, layout: Any) -> None:
        """Their order is the route, so they are never sorted."""


class AVA_PT_route(Sidebar, Panel):
    bl_label = "Route"
    bl_order = 2

    @classmethod
    def poll(cls, context: Any) -> bool:
        agent = context.object
        return is_agent(agent) and bool(stops_of(agent) or not traits_of_agent(agent).keeps_goal)

    def draw(self, context: Any) -> None:
        layout, agent = split_layout(self), context.object
        row = layout.row(align=True)
        row.operator("ava.add_stop", icon="ADD")
        row.operator("ava.set_route", text="From Selected")
        if not stops_of(agent):
            wrapped(layout, "Add stops at the 3D cursor. Or select a curve, and then the agents.", context)
            return
        row.operator("ava.clear_route", text="", icon="TRASH")
        if traits_of_agent(agent).keeps_goal:
            wrapped(layout, f"{KEEPS_GOAL}.", context, "ERROR")
        direction = agent.ava_direction
        _draw_stops(layout, context, direction)
        column = layout.column()
        column.prop(direction, "loop")
        column.prop(direction, "join_nearest")
        row = column.row(heading="Start", align=True)
        row.prop(direction, "has_start", text="")
        frame = row.row()
        frame.active = direction.has_start
        frame.prop(direction, "start", text="")
        draw_settings(layout, context, ("walk_speed", "knows_place"))
        if any(obj != agent and is_agent(obj) for obj in context.selected_objects):
            layout.operator("ava.copy_route", icon="COPYDOWN")


def _draw_stops(layout: Any, context: Any, direction: Any) -> None:
    index, row = min(direction.active_stop, len(direction.stops) - 1), layout.row()
    row.template_list("AVA_UL_stops", "", direction, "stops", direction, "active_stop", rows=_LIST_ROWS)
    buttons = row.column(align=True)
    buttons.operator("ava.remove_stop", text="", icon="REMOVE").index = index
    for by, icon in ((-1, "TRIA_UP"), (1, "TRIA_DOWN")):
        button = buttons.operator("ava.move_stop", text="", icon=icon)
        button.index, button.by = index, by
    stop, column = direction.stops[index], layout.column()
    if flaw := flaw_of_stop(context.scene, stop):
        wrapped(column, f"{flaw}.", context, "ERROR")
    column.prop(stop, "target")
    if not (stop.target or stop.is_aimed):
        column.prop(stop, "place")
        column.operator("ava.make_stop_draggable", icon="EMPTY_AXIS").index = index
    column.prop(stop, "pause")


CLASSES = (AVA_UL_stops, AVA_PT_route)
