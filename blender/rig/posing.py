"""Hands a part over while the user poses it, so that they see what they do before the next frame rigs it again."""

from typing import Any

from bpy.types import Scene

from ..data.members import is_agent, traits_of_agent
from .choosing import drive_for
from .copy_constraints import let_go
from .lifecycle import current_plan, is_baked
from .plan import plan_of
from .skin import skins_of


def hand_over(scene: Scene, obj: Any) -> None:
    """For an object that has just been edited in Pose Mode."""
    if not (is_agent(obj) and obj.mode == "POSE") or is_baked(obj):
        return
    plan = current_plan(scene, obj)
    (meshes,), traits = skins_of([obj], scene), traits_of_agent(obj)
    wanted = plan_of(plan.fit, drive_for(obj, plan.fit, meshes, traits, obj.ava.liveliness, judges=False))
    handles = {plan.fit.bones.index[name] for name, _, _ in wanted.drive.handles}
    let_go(obj, plan, (plan.driven_bones - wanted.driven_bones) | handles)
