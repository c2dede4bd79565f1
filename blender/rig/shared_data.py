"""The armatures and meshes that the helpers of all agents share."""

import json
from typing import Any

import bpy
import numpy as np

from .armature import names
from .plan import NO_PARENT

_CIRCLE = np.linspace(0, 2 * np.pi, 12, endpoint=False)


def helper_armature(layout: list[tuple[str, int]]) -> Any:
    key = json.dumps(layout)
    return _existing(bpy.data.armatures, key) or _new_armature(layout, key)


def sensor_mesh(is_head: bool) -> Any:
    """Wires in metres, in an adult's frame: about the point between the eyes, or about the palm with y out of it."""
    key = "head sensor" if is_head else "hand sensor"
    if mesh := _existing(bpy.data.meshes, key):
        return mesh
    cos, sin, zero = np.cos(_CIRCLE), np.sin(_CIRCLE), 0 * _CIRCLE
    rings = [(0.035 * cos, zero + (0.12 if is_head else 0.03), 0.035 * sin)]
    rings += [(zero + side, 0.025 * cos - 0.08, 0.025 * sin - 0.02) for side in (-0.1, 0.1) if is_head]
    points = np.concatenate([np.stack(ring, axis=1) for ring in rings] + [np.zeros((1, 3))])
    count = len(_CIRCLE)
    edges = [(ring * count + at, ring * count + (at + 1) % count) for ring in range(len(rings)) for at in range(count)]
    edges += [(len(points) - 1, at) for at in range(0, count, 3)]
    mesh = _stamped(bpy.data.meshes.new(names.data_name(key)), key)
    mesh.from_pydata(points.tolist(), edges, [])
    return mesh


def _existing(blocks: Any, key: str) -> Any:
    return next((data for data in blocks if data.get(names.PART) == key and not data.library), None)


def _stamped(data: Any, key: str) -> Any:
    data[names.PART] = key
    return data


def _new_armature(layout: list[tuple[str, int]], key: str) -> Any:
    """Bones can only be made in Edit Mode. A scene of its own keeps that away from the user's mode and selection."""
    armature = _stamped(bpy.data.armatures.new(names.data_name(names.HELPER)), key)
    scene, obj = bpy.data.scenes.new(armature.name), bpy.data.objects.new(armature.name, armature)
    try:
        scene.collection.objects.link(obj)
        layer = scene.view_layers[0]
        layer.objects.active = obj
        context: Any = bpy.context
        with context.temp_override(scene=scene, view_layer=layer, active_object=obj, object=obj, edit_object=None):
            bpy.ops.object.mode_set(mode="EDIT")
        hidden = armature.collections.new("Mechanism")
        hidden.is_visible = False
        for name, parent in layout:
            bone = armature.edit_bones.new(name)
            bone.tail, bone.use_deform = (0, 1, 0), False
            bone.parent = None if parent == NO_PARENT else armature.edit_bones[layout[parent][0]]
            hidden.assign(bone)
        with context.temp_override(scene=scene, view_layer=layer, active_object=obj, object=obj, edit_object=obj):
            bpy.ops.object.mode_set(mode="OBJECT")
    finally:
        bpy.data.objects.remove(obj)
        bpy.data.scenes.remove(scene)
    return armature
