"""The model's parameters, a closed sub-panel for each section."""

from typing import Any

from ..behaviours.traits import BUILT_IN, REGISTERED
from ..blender.data.members import is_agent, traits_of_agent
from ..blender.data.properties import title
from ..perception.senses.filters import FILTERS
from ..simulation.settings import SECTIONS
from .agent import PLAIN_SETTINGS, draw_settings
from .base import AgentSubpanel, split_layout

_SENSES = ("vision", "hearing", "touch")
_OF_ONE_BEHAVIOUR = {traits.settings for traits in BUILT_IN.values()}


class AVA_PT_model(AgentSubpanel):
    bl_label = "Model"
    bl_order = 9

    def draw(self, context: Any) -> None:
        """It only holds the sections."""


class _Section(AgentSubpanel):
    bl_parent_id = "AVA_PT_model"
    section = ""

    @classmethod
    def poll(cls, context: Any) -> bool:
        if not is_agent(context.object):
            return False
        traits = traits_of_agent(context.object)
        return cls.section not in _OF_ONE_BEHAVIOUR or traits is REGISTERED or cls.section == traits.settings

    def draw(self, context: Any) -> None:
        layout = split_layout(self)
        draw_settings(layout, context, tuple(name for name in SECTIONS[self.section] if name not in PLAIN_SETTINGS))
        if self.section in _SENSES:
            _draw_filters(layout.box(), context.object.ava, f"{self.section}_filters")
        elif self.section == "attention":
            _draw_priorities(layout.box(), context.object.ava)


def entry_button(layout: Any, operator: str, icon: str, items: str, index: int = 0) -> None:
    button = layout.operator(operator, text="", icon=icon, emboss=False)
    button.items, button.index = items, index


def _draw_filters(layout: Any, settings: Any, items: str) -> None:
    layout.use_property_split = False
    header = layout.row()
    header.label(text="Filters, in Order", icon="FILTER")
    header.operator_menu_enum("ava.list_add", "kind", text="", icon="ADD").items = items
    column = layout.column(align=True)
    for index, use in enumerate(getattr(settings, items)):
        row, known = column.row(align=True), FILTERS.get(use.kind)
        row.label(text=title(use.kind), icon="NONE" if known else "ERROR")
        if known and (known.uses_value or known.uses_text):
            row.prop(use, "value" if known.uses_value else "text", text="")
        if index:
            entry_button(row, "ava.list_raise", "TRIA_UP", items, index)
        entry_button(row, "ava.list_remove", "X", items, index)


def _draw_priorities(layout: Any, settings: Any) -> None:
    layout.use_property_split = False
    header = layout.row()
    header.label(text="Priority by Group", icon="SORTSIZE")
    entry_button(header, "ava.list_add", "ADD", "priorities")
    for index, rule in enumerate(settings.priorities):
        column = layout.column(align=True)
        row = column.row(align=True)
        row.prop(rule, "group", text="", placeholder="Group")
        entry_button(row, "ava.list_remove", "X", "priorities", index)
        column.prop(rule, "priority")
        column.prop(rule, "context")


CLASSES = (
    AVA_PT_model,
    *(
        type(f"AVA_PT_model_{name}", (_Section,), {"bl_label": name.title(), "section": name})
        for name, settings in SECTIONS.items()
        if not set(settings) <= set(PLAIN_SETTINGS)
    ),
)
