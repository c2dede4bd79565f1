"""Copies of a character's meshes that depend on nothing else in its scene."""

from typing import Any

import bpy
from bpy.types import Scene

from ...data import notices
from ...rig.skin import skins_of
from .workshop import Workshop


def copy_skins(shop: Workshop, scene: Scene, keeper: Any) -> list[Any]:
    """Of those that render. They have no parent until they `dress` an armature."""
    widgets = {bone.custom_shape for bone in keeper.pose.bones} if keeper.pose else set()
    shown = [skin for skin in skins_of([keeper], scene)[0] if not skin.hide_render and skin not in widgets]
    return [_copy(shop, skin, keeper) for skin in shown]


def dress(skins: list[Any], armature: Any) -> None:
    for skin in skins:
        # Setting a parent resets these.
        mount = skin.parent_type, skin.parent_bone, skin.matrix_parent_inverse.copy()
        skin.parent = armature
        skin.parent_type, skin.parent_bone, skin.matrix_parent_inverse = mount
        for modifier in skin.modifiers:
            if modifier.type == "ARMATURE":
                modifier.object = armature


def _copy(shop: Workshop, skin: Any, keeper: Any) -> Any:
    copy = shop.add(skin.copy(), skin.name)
    copy.data = shop.own(skin.data.copy(), skin.data.name)
    for animated in filter(None, (copy, copy.data, copy.data.shape_keys)):
        animated.animation_data_clear()
    copy.constraints.clear()
    copy.hide_viewport = False
    for name in [one.identifier for one in copy.bl_rna.properties if one.identifier.partition("_")[0] == "ava"]:
        copy.property_unset(name)
    for modifier in copy.modifiers[:]:
        if others := _objects_used(modifier) - {keeper, copy}:
            notices.tell(
                f"The clips' copy of '{skin.name}' lacks '{modifier.name}', which needs '{others.pop().name}'."
            )
            copy.modifiers.remove(modifier)
    mount, top = skin.matrix_parent_inverse.copy(), skin
    while top.parent and top.parent != keeper:
        top = top.parent
        mount = top.matrix_parent_inverse @ top.matrix_basis @ mount
    if top.parent:
        copy.parent_type, copy.parent_bone = top.parent_type, top.parent_bone
    else:
        copy.parent_type = "OBJECT"
        mount = keeper.matrix_world.inverted_safe() @ skin.matrix_world @ skin.matrix_basis.inverted_safe()
    copy.matrix_parent_inverse = mount
    return copy


def _objects_used(modifier: Any) -> set[Any]:
    values = (getattr(modifier, one.identifier) for one in modifier.bl_rna.properties if one.type == "POINTER")
    return {value for value in values if isinstance(value, bpy.types.Object)}
