"""The agent's Q-table: training it, and how its learning went."""

from functools import lru_cache
from typing import Any

from ..basics.errors import AvaError
from ..files import q_tables
from ..simulation.experiments.training import milestones
from .base import AgentSubpanel, split_layout, wrapped


@lru_cache(maxsize=8)
def _curve(own_table: str) -> list[float]:
    return q_tables.curve_in(own_table or q_tables.read_text(q_tables.SHIPPED), "This agent's Q-table")


class AVA_PT_training(AgentSubpanel):
    bl_label = "Q-Learning"
    bl_parent_id = "AVA_PT_model"
    bl_order = 80

    def draw(self, context: Any) -> None:
        layout, settings = split_layout(self), context.object.ava
        layout.prop(settings, "regulation")
        layout.operator("ava.train", text="Train...", icon="FCURVE")
        row = layout.row(align=True)
        row.operator("ava.load_q_table", text="Load...", icon="IMPORT")
        row.operator("ava.save_q_table", text="Save...", icon="EXPORT")
        box = layout.box()
        row = box.row()
        row.label(text="Its own table" if settings.q_table else "The shipped table")
        if settings.q_table:
            row.operator("ava.clear_q_table", text="", icon="X", emboss=False)
        try:
            curve = _curve(settings.q_table)
        except AvaError as error:
            wrapped(box, str(error), context, "ERROR")
            return
        if len(curve) > 1:
            bars = box.column(align=True)
            bars.label(text="Viable steps while it learnt:")
            for episode in milestones(len(curve) - 1):
                bars.progress(factor=curve[episode], text=f"Episode {episode}: {curve[episode]:.0%}")


CLASSES = (AVA_PT_training,)
