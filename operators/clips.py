"""Export Clips."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context

from ..basics.progress import Work
from ..blender.football.pack.export import MOST_VARIATIONS, PackOptions, export_clips
from ..blender.football.pack.formats import SUFFIXES
from ..football.drills import MOVES
from .base import LongAction
from .files import LongExport, path_property
from .selection import characters, mode_poll_reason


class AVA_OT_export_clips(LongExport, LongAction):
    """Write a goalkeeper's moves on the selected character, as named clips for a game. Your file is left as it is"""

    bl_idname = "ava.export_clips"
    bl_label = "Export Keeper Clips"
    bl_options = {"REGISTER"}

    name_ending = "_clips"
    shown = ("variations", "in_place")

    filepath: path_property("End it in .glb, .fbx or .blend", remembered=True)
    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in SUFFIXES), options={"HIDDEN"})
    moves: EnumProperty(
        name="Moves",
        description="The moves to export. Shift-click to choose several",
        items=[(name, name.replace("_", " ").title(), move.description) for name, move in MOVES.items()],
        default=set(MOVES),
        options={"ENUM_FLAG"},
    )
    variations: IntProperty(name="Variations", description="Clips of each move", default=1, min=1, max=MOST_VARIATIONS)
    in_place: BoolProperty(name="In Place", description="Leave the travel out, so that the root bone stays still")

    @classmethod
    def poll_reason(cls, context: Context) -> str | None:
        return mode_poll_reason(context) or (None if len(characters(context)) == 1 else "Select one character")

    def draw(self: Any, context: Context) -> None:
        LongExport.draw(self, context)
        column = self.layout.column(align=True)
        column.use_property_split = False
        column.label(text="Moves (Shift-click for several)")
        column.prop(self, "moves")

    def suffixes(self) -> tuple[str, ...]:
        return SUFFIXES

    def work(self, context: Any) -> Work[str]:
        options = PackOptions([name for name in MOVES if name in self.moves], self.variations, self.in_place)
        return export_clips(context.scene, characters(context)[0], self.path(), options)


CLASSES = (AVA_OT_export_clips,)
