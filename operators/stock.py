"""Ready-made things for football."""

from typing import Any

from bpy.props import EnumProperty, IntProperty
from mathutils import Matrix

from ..blender.football.objects import placement
from ..blender.football.properties import goals_in
from ..blender.football.stock import ground
from ..blender.football.stock.kits import kits_for
from ..blender.football.stock.players import KITS, add_person
from ..blender.football.stock.stadium import add_stadium
from ..football.shot_record import Person
from .base import Action
from .selection import mode_poll_reason, select_only


class _InObjectMode:
    @classmethod
    def poll_reason(cls, context: Any) -> str | None:
        return mode_poll_reason(context)


def _at_the_goal(context: Any, objects: list[Any]) -> None:
    """Or at the 3D cursor, in a scene with none."""
    scene, goals = context.scene, goals_in(context.scene)
    ground.place_at(scene, objects, placement(goals[0]) if goals else Matrix.Translation(scene.cursor.location))
    select_only(context, objects[0])


class AVA_OT_add_pitch(_InObjectMode, Action):
    """Add grass with its markings, before the goal"""

    bl_idname = "ava.add_pitch"
    bl_label = "Add Pitch"

    def run(self, context: Any) -> None:
        _at_the_goal(context, ground.add_pitch(context.scene))


class AVA_OT_add_stadium(_InObjectMode, Action):
    """Add boards and stands full of spectators, round the pitch"""

    bl_idname = "ava.add_stadium"
    bl_label = "Add Stadium"

    def run(self, context: Any) -> None:
        _at_the_goal(context, [add_stadium(context.scene, kits_for())])


class AVA_OT_add_player(_InObjectMode, Action):
    """Add a rigged player in a kit, at the 3D cursor"""

    bl_idname = "ava.add_player"
    bl_label = "Add Player"

    kit: EnumProperty(name="Kit", items=[(name, name.title(), "") for name in KITS])
    number: IntProperty(name="Number", description="On the shirt. 0 makes one up", min=0, max=99)

    def run(self, context: Any) -> None:
        scene, person = context.scene, Person(number=self.number or None, role=self.kit, attacks=self.kit == "attacker")
        select_only(context, add_person(scene, person, kits_for(), scene.cursor.location, 0.0, self.kit.title()))


CLASSES = (AVA_OT_add_pitch, AVA_OT_add_stadium, AVA_OT_add_player)
