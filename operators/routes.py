"""Routes and their stops."""

import re
from typing import Any

from bpy.props import BoolProperty, IntProperty

from ..basics.errors import AvaError
from ..blender import directing, routing
from ..blender.data.members import is_agent, stops_of
from .base import Action
from .selection import agent_poll_reason, counted, mode_poll_reason, selected, selected_agents

_DIGITS = 12  # More than any number in a name has.


def _walkers(context: Any) -> list[Any]:
    return selected_agents(context) or [context.object] * is_agent(context.object)


class _OfWalkers(Action):
    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return mode_poll_reason(context) if _walkers(context) else "No agent is selected. Select those that are to walk"


class AVA_OT_set_route(_OfWalkers):
    """Make the selected agents walk along the selected curve, or to the selected objects in order of name"""

    bl_idname = "ava.set_route"
    bl_label = "Route from Selected"

    loop: BoolProperty(
        name="Loop",
        description="After the last stop, go on to the first. A cyclic curve does, unless you say",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Any) -> str:
        agents = _walkers(context)
        stops = [obj for obj in selected(context) if not {obj, obj.find_armature(), obj.parent} & set(agents)]
        if not stops:
            raise AvaError("Only agents are selected. Select a curve or some objects too, or use Add Stop.")
        if not self.properties.is_property_set("loop"):
            self.loop = routing.loops_by_itself(stops)
        routing.set_route(context.scene, agents, sorted(stops, key=_as_counted), self.loop, None)
        return f"{counted(agents, 'agents')} will walk by {counted(stops, 'stops')}"


def _as_counted(obj: Any) -> list[str]:
    """So that Stop 2 comes before Stop 10."""
    return [part.zfill(_DIGITS) if part.isdigit() else part for part in re.split(r"(\d+)", obj.name.casefold())]


class AVA_OT_add_stop(_OfWalkers):
    """Add an empty at the 3D cursor as the last stop of the selected agents. Drag it to change the route"""

    bl_idname = "ava.add_stop"
    bl_label = "Add Stop"

    def run(self, context: Any) -> None:
        routing.add_stop(context.scene, _walkers(context), context.scene.cursor.location)


class AVA_OT_clear_route(_OfWalkers):
    """Take the route from the selected agents. Its objects stay in the scene"""

    bl_idname = "ava.clear_route"
    bl_label = "Clear Route"

    def run(self, context: Any) -> None:
        routing.set_route(context.scene, _walkers(context), [], False, None)


class AVA_OT_copy_route(Action):
    """Give the active agent's route to the other selected agents. Each joins a loop where it passes by"""

    bl_idname = "ava.copy_route"
    bl_label = "Copy Route to Selected"

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        if not (is_agent(context.object) and stops_of(context.object)):
            return "The active object has no route. Select the agent that has it last"
        return None if set(selected_agents(context)) - {context.object} else "Select the agents to copy it to as well"

    def run(self, context: Any) -> str:
        others = [agent for agent in selected_agents(context) if agent != context.object]
        routing.copy_route(context.scene, context.object, others)
        return f"Copied the route to {counted(others, 'agents')}"


class _OfStop(Action):
    index: IntProperty(min=0, options={"HIDDEN"})

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return agent_poll_reason(context)


class AVA_OT_remove_stop(_OfStop):
    """Take this stop out of the route. Its object stays in the scene"""

    bl_idname = "ava.remove_stop"
    bl_label = "Remove Stop"

    def run(self, context: Any) -> None:
        directing.remove(context.scene, context.object, "stops", self.index)


class AVA_OT_move_stop(_OfStop):
    """Move this stop earlier or later in the route"""

    bl_idname = "ava.move_stop"
    bl_label = "Move Stop"

    by: IntProperty(default=1, options={"HIDDEN"})

    def run(self, context: Any) -> None:
        routing.move_stop(context.scene, context.object, self.index, self.by)


class AVA_OT_make_stop_draggable(_OfStop):
    """Put an empty at this place, so that you can drag it or parent it"""

    bl_idname = "ava.make_stop_draggable"
    bl_label = "Make Draggable"

    def run(self, context: Any) -> None:
        routing.make_draggable(context.scene, context.object, self.index)


CLASSES = (
    AVA_OT_set_route,
    AVA_OT_add_stop,
    AVA_OT_clear_route,
    AVA_OT_copy_route,
    AVA_OT_remove_stop,
    AVA_OT_move_stop,
    AVA_OT_make_stop_draggable,
)
