"""The active agent's beats and reactions."""

from typing import Any

import bpy
from bpy.types import Panel, UIList

from ..blender.data.members import beats_of, is_agent, reactions_of
from ..blender.data.properties import sentence
from ..blender.direction.markers import label_of
from ..blender.direction.misses import misses_in
from ..blender.direction.reading import flaw_of, flaw_of_reaction
from ..blender.rig import is_baked
from ..blender.session.reports import baked_misses
from ..blender.session.states import peek
from ..simulation.direction.beats import BODY_KINDS, KINDS
from ..simulation.direction.reactions import PLAY
from .base import AgentSubpanel, Sidebar, split_layout, wrapped


def _troubles(scene: Any, agent: Any) -> dict[int, str]:
    """By the beat's place in the list."""
    if is_baked(agent):
        misses = baked_misses(agent)
    else:
        misses = list(misses_in(scene, session.agents, session.take)) if (session := peek(scene)) else []
    reasons = {(one.mark, one.key): one.reason for one in misses if one.agent == agent and one.kind != "skipped"}
    found = (flaw_of(scene, beat) or reasons.get((beat.marker, beat.frame)) for beat in beats_of(agent))
    return {number: trouble for number, trouble in enumerate(found) if trouble}


class AVA_UL_beats(UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, beat: Any, icon: int, active: Any, name: str, index: int
    ) -> None:
        is_troubled = index in _troubles(context.scene, beat.id_data)
        split = layout.split(factor=0.76)
        split.alert = is_troubled
        split.label(
            text=sentence(label_of(beat.kind, beat.target, beat.action)),
            icon="ERROR" if is_troubled else KINDS[beat.kind].icon,
            translate=False,
        )
        split.prop(beat, "frame", text="", emboss=False)

    def filter_items(self, context: Any, data: Any, name: Any) -> tuple[list[int], list[int]]:  # type: ignore[override]
        frames = [(place, beat.frame) for place, beat in enumerate(getattr(data, name))]
        helpers: Any = bpy.types.UI_UL_list
        return [], helpers.sort_items_helper(frames, key=lambda listed: listed[1])


class AVA_PT_beats(Sidebar, Panel):
    bl_label = "Beats"
    bl_order = 2

    @classmethod
    def poll(cls, context: Any) -> bool:
        return is_agent(context.object)

    def draw(self, context: Any) -> None:
        layout, agent = split_layout(self), context.object
        beats, row = beats_of(agent), layout.row(align=True)
        row.operator_menu_enum("ava.add_beat", "kind", icon="ADD")
        if not beats:
            wrapped(
                layout, "Go to the frame on which it should look, arrive, sit, take or throw, and add a beat.", context
            )
            return
        direction = agent.ava_direction
        index = min(direction.active_beat, len(beats) - 1)
        row.operator("ava.remove_beat", text="", icon="REMOVE").index = index
        layout.template_list("AVA_UL_beats", "", direction, "beats", direction, "active_beat", rows=min(len(beats), 6))
        if trouble := _troubles(context.scene, agent).get(index):
            wrapped(layout, f"{sentence(trouble)}.", context, "ERROR")
        beat, column = beats[index], layout.column()
        column.prop(beat, "kind")
        offer = KINDS[beat.kind]
        if offer.needs_action:
            column.prop(beat, "action")
        for is_shown, obj, place in (
            (offer.target != "none", "target", "place"),
            (offer.takes_facing, "facing", "facing_place"),
        ):
            if is_shown:
                column.prop(beat, obj)
            if is_shown and not getattr(beat, obj) and beat.is_property_set(place):
                column.prop(beat, place)
        if beat.kind not in BODY_KINDS:
            row = column.row(heading="Until", align=True)
            row.prop(beat, "has_end", text="")
            end = row.row()
            end.active = beat.has_end
            end.prop(beat, "until", text="")


class AVA_PT_reactions(AgentSubpanel):
    bl_label = "Reactions"
    bl_parent_id = "AVA_PT_beats"

    def draw(self, context: Any) -> None:
        layout = split_layout(self)
        layout.operator_menu_enum("ava.add_reaction", "event", icon="ADD")
        for index, reaction in enumerate(reactions_of(context.object)):
            box = layout.box()
            row = box.row()
            row.prop(reaction, "event", text="")
            row.operator("ava.remove_reaction", text="", icon="X", emboss=False).index = index
            column = box.column()
            column.prop(reaction, "stimulus")
            column.prop(reaction, "response")
            if reaction.response == PLAY:
                column.prop(reaction, "action")
            if flaw := flaw_of_reaction(context.scene, reaction):
                wrapped(box, f"{flaw}.", context, "ERROR")


CLASSES = (AVA_UL_beats, AVA_PT_beats, AVA_PT_reactions)
