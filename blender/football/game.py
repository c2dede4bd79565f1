"""Football as the game of a scene."""

from collections.abc import Sequence
from dataclasses import replace

from bpy.types import Object, Scene

from ...behaviours.traits import Traits
from ...presentation.football import plays, tables
from ...simulation.scene_setup import SceneSetup
from .. import rig
from ..data.games import Role, SceneGame
from . import baked, bulges, cuts, goals, kickers, results
from .objects import is_dressing
from .pitch import pitch_of
from .properties import is_goal, is_shot, played_shots


class Football(SceneGame):
    unequip = staticmethod(goals.remove_goal_of)
    prepare = staticmethod(kickers.note_kickers)
    troubles_of = staticmethod(results.troubles_of)
    follow_carriers = staticmethod(bulges.lay_bulges)
    carrier_scale = staticmethod(bulges.carrier_scale)
    bar_carriers = staticmethod(bulges.bar_carriers)
    moved_cuts = staticmethod(cuts.hidden_cuts)
    note_bake = staticmethod(baked.note_bake)
    recall_bake = staticmethod(baked.recall_bake)
    report_of = staticmethod(tables.report_of)
    plays_in = staticmethod(plays.plays_in)

    def role_of(self, obj: Object) -> Role | None:
        if goals.is_net(obj) or is_dressing(obj):
            return Role.DRESSING
        return Role.EQUIPMENT if is_goal(obj) else Role.HANDLE if is_shot(obj) else None

    def equip(self, scene: Scene, agents: Sequence[Object], traits: Traits) -> None:
        if traits.keeps_goal:
            # A goal is placed by the rigging, which a corrected bone or a new size may have outdated.
            rig.repair(scene, agents)
            for keeper in agents:
                goals.ensure_goal(scene, keeper)

    def set_up(
        self, setup: SceneSetup, scene: Scene, agents: Sequence[Object], stimuli: Sequence[Object]
    ) -> SceneSetup:
        pitch = pitch_of(scene, agents, stimuli)
        return replace(setup, pitch=pitch, beats=setup.beats + kickers.kicks_of(scene, pitch)) if pitch else setup

    def balls_in(self, scene: Scene) -> set[Object]:
        return {shot.ava_shot.ball for shot in played_shots(scene)}
