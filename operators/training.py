"""Training, loading and saving an agent's own Q-table."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Context, Event

from ..basics.errors import AvaError
from ..basics.progress import Work
from ..blender.data.members import is_agent
from ..blender.data.migration import upgrade
from ..files import q_tables
from ..files.output import check_output, write_whole
from ..simulation.experiments.training import EPISODES, SEED, train
from .base import Action, LongAction
from .files import path_property


class _OnAgent:
    @classmethod
    def poll_reason(cls, context: Context) -> str | None:
        return None if is_agent(context.object) else "The active object is not an agent. Click an agent first."


class _OnFile(_OnAgent):
    filepath: path_property()
    filter_glob: StringProperty(default="*.json", options={"HIDDEN"})
    suggested_name = ""

    def invoke(self: Any, context: Any, event: Event) -> set[Any]:
        if self.filepath:
            return self.execute(context)
        self.filepath = self.suggested_name
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def path(self) -> Path:
        if not self.filepath:
            raise AvaError("No file was given. Choose a .json file.")
        return Path(bpy.path.abspath(self.filepath))


def _agents(context: Any) -> list[Any]:
    """The active agent and the selected ones."""
    agents = list(filter(is_agent, dict.fromkeys([context.object, *context.selected_objects])))
    for agent in agents:
        if not agent.is_editable:
            raise AvaError(f"'{agent.name}' is linked from another file. Make a library override of it first.")
    upgrade(agents)
    return agents


def _give(agents: list[Any], table: str) -> None:
    for agent in agents:
        agent.ava.q_table, agent.ava.regulation = table, True


class AVA_OT_train(_OnAgent, LongAction):
    bl_idname = "ava.train"
    bl_label = "Train"
    bl_description = "Learn a Q-table for the selected agents, keep it in this file, and turn their regulation on"
    # Without REGISTER there is no redo panel, in which dragging a number would train again at every step.
    bl_options = {"UNDO"}

    seed: IntProperty(name="Seed", description=SEED.description, default=int(SEED.default), min=int(SEED.low))
    episodes: IntProperty(
        name="Episodes",
        description=EPISODES.description,
        default=int(EPISODES.default),
        min=int(EPISODES.low),
        max=int(EPISODES.high),
    )

    def invoke(self, context: Any, event: Event) -> set[Any]:
        if bpy.app.background:
            return self.start(context)
        self._asked = True
        return context.window_manager.invoke_props_dialog(self, confirm_text="Train")

    def execute(self, context: Any) -> set[Any]:
        """Confirming the dialog comes here, and must not block the window."""
        asked, self._asked = getattr(self, "_asked", False), False
        return self.start(context) if asked else super().execute(context)

    def work(self, context: Context) -> Work[str]:
        agents = _agents(context)
        training = yield from train(self.seed, self.episodes)
        _give(agents, q_tables.dumps(training.table, training.curve))
        return f"Trained: viable steps went from {training.curve[0]:.0%} to {training.curve[-1]:.0%}"


class AVA_OT_load_q_table(_OnFile, Action):
    bl_idname = "ava.load_q_table"
    bl_label = "Load Q-Table"
    bl_description = "Give the selected agents the Q-table in a file, and turn their regulation on"

    def run(self, context: Context) -> str:
        path = self.path()
        text = q_tables.read_text(path)
        q_tables.loads(text, str(path))
        _give(_agents(context), text)
        return f"Loaded '{path.name}'"


class AVA_OT_save_q_table(_OnFile, Action):
    bl_idname = "ava.save_q_table"
    bl_label = "Save Q-Table"
    bl_description = "Write the active agent's Q-table to a file"
    bl_options = {"REGISTER"}

    check_existing: BoolProperty(default=True, options={"HIDDEN"})
    suggested_name = "q_table.json"

    def run(self, context: Any) -> str:
        path = self.path()
        if path.suffix.lower() != ".json":
            raise AvaError(f"'{path.name}' does not end in .json. Give the table a name that does.")
        check_output(path)
        write_whole(path, (context.object.ava.q_table or q_tables.read_text(q_tables.SHIPPED)).encode())
        return f"Wrote '{path.name}'"


class AVA_OT_clear_q_table(_OnAgent, Action):
    bl_idname = "ava.clear_q_table"
    bl_label = "Use Shipped Q-Table"
    bl_description = "Drop the selected agents' own Q-tables"

    def run(self, context: Context) -> None:
        for agent in _agents(context):
            agent.ava.q_table = ""


CLASSES = (AVA_OT_train, AVA_OT_load_q_table, AVA_OT_save_q_table, AVA_OT_clear_q_table)
