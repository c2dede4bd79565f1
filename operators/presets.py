"""Users' own presets: of agents, and of a channel's style."""

from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..blender import agents
from ..blender.data.profiles import read_profile
from ..blender.overlays import channels
from ..simulation import presets
from .base import Action
from .files import FileChooser
from .selection import agent_poll_reason, characters, counted, mode_poll_reason, selected_agents


class AVA_OT_save_preset(FileChooser, Action):
    """Write the active agent's settings, filters, priorities and Q-table to a TOML file"""

    bl_idname = "ava.save_preset"
    bl_label = "Save Preset"
    bl_options = {"REGISTER"}
    suffix = ".toml"

    filter_glob: StringProperty(default="*.toml", options={"HIDDEN"})

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return agent_poll_reason(context)

    def suggestion(self, context: Any) -> str:
        return bpy.path.clean_name(context.object.name) + self.suffix

    def run(self, context: Any) -> str:
        presets.write(self.path(), read_profile(context.object))
        return f"Wrote {self.path()}"


class AVA_OT_load_preset(FileChooser, Action):
    """Give the selected characters the settings in a TOML file, making them agents if they are not"""

    bl_idname = "ava.load_preset"
    bl_label = "Load Preset"
    suffix = ".toml"

    filter_glob: StringProperty(default="*.toml", options={"HIDDEN"})
    check_existing: BoolProperty(default=False, options={"HIDDEN"})

    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return mode_poll_reason(context) if characters(context) else "No armature is selected. Select the character's"

    def suggestion(self, context: Any) -> str:
        return ""

    def run(self, context: Any) -> str:
        objects = list(dict.fromkeys(selected_agents(context) + characters(context)))
        agents.make_agents(context.scene, objects, self.path())
        return f"Gave {counted(objects, 'agents')} the preset {self.path().name}"


class AVA_OT_save_style(FileChooser, Action):
    """Write the channel's colours, font and logo to a TOML file"""

    bl_idname = "ava.save_style"
    bl_label = "Save Style"
    bl_options = {"REGISTER"}
    suffix = ".toml"

    filter_glob: StringProperty(default="*.toml", options={"HIDDEN"})

    def suggestion(self, context: Any) -> str:
        return "style" + self.suffix

    def run(self, context: Any) -> str:
        channels.save_style(context.scene, self.path())
        return f"Wrote {self.path()}"


class AVA_OT_load_style(FileChooser, Action):
    """Use the colours, font and logo in a TOML file for this scene's overlays and clips"""

    bl_idname = "ava.load_style"
    bl_label = "Load Style"
    suffix = ".toml"

    filter_glob: StringProperty(default="*.toml", options={"HIDDEN"})
    check_existing: BoolProperty(default=False, options={"HIDDEN"})

    def suggestion(self, context: Any) -> str:
        return ""

    def run(self, context: Any) -> str:
        channels.load_style(context.scene, self.path())
        return f"The scene has the style {self.path().name}"


CLASSES = (AVA_OT_save_preset, AVA_OT_load_preset, AVA_OT_save_style, AVA_OT_load_style)
