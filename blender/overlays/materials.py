"""One unlit material for each ink, kept true to the style under the scene's view transform and Workbench's lights."""

from typing import Any

import bpy
import numpy as np
from bpy.types import Material, Mesh, Scene

from ...basics.arrays import Floats
from ...presentation.overlays.styles import OPACITY, Ink
from .properties import look_of
from .true_colour import light_for, transform_of

_TINTED_FOR = "ava_tinted_for"
# The share of Workbench's light that goes to highlights.
_SPECULAR = 0.05
# Workbench shades what does not face its sun, and a camera seldom looks from there.
_IN_SHADE = 0.85


def new_material(ink: Ink) -> Material:
    # The dot keeps it out of the material menus.
    material: Any = bpy.data.materials.new(f".AVA {ink.name.replace('_', ' ').title()}")
    if bpy.app.version < (5, 0):
        material.use_nodes = True
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    nodes.clear()
    emission, output = nodes.new("ShaderNodeEmission"), nodes.new("ShaderNodeOutputMaterial")
    surface, output.location = emission.outputs[0], (400, 0)
    if OPACITY[ink] < 1:
        clear, mix = nodes.new("ShaderNodeBsdfTransparent"), nodes.new("ShaderNodeMixShader")
        clear.location, mix.location, mix.inputs[0].default_value = (0, 120), (200, 0), OPACITY[ink]
        link(clear.outputs[0], mix.inputs[1])
        link(surface, mix.inputs[2])
        surface, material.surface_render_method = mix.outputs[0], "BLENDED"
    link(surface, output.inputs[0])
    material.roughness = 0.0
    if hasattr(material, "cycles"):
        material.cycles.emission_sampling = "NONE"
    return material


def stale_in(scene: Scene, mesh: Mesh) -> list[tuple[Ink, Any]]:
    """The materials whose colours are not right for the scene."""
    key = _key_of(scene)
    return [(ink, one) for ink, one in zip(Ink, mesh.materials, strict=False) if one and one.get(_TINTED_FOR) != key]


def _key_of(scene: Scene) -> str:
    look = look_of(scene)
    return repr((look.style, *look.channel.palette, transform_of(scene), _workbench_light(scene).round(3).tolist()))


def tint(scene: Scene, mesh: Mesh) -> None:
    """Writes nothing if the colours are right already."""
    style, transform, lit, key = look_of(scene).inks, transform_of(scene), _workbench_light(scene), _key_of(scene)
    for ink, material in stale_in(scene, mesh):
        light = light_for(style, transform)[ink]
        material.diffuse_color = *(light / lit), OPACITY[ink]
        for node in material.node_tree.nodes if material.node_tree else ():
            if node.type == "EMISSION":
                node.inputs[0].default_value = *light, 1.0
        material[_TINTED_FOR] = key


def _workbench_light(scene: Any) -> Floats:
    """(3,) By how much Workbench's studio lights multiply the colour of a face that looks at the camera."""
    shading = scene.display.shading
    unshaded = 1 - _IN_SHADE * shading.shadow_intensity * shading.show_shadows
    if shading.light != "STUDIO":
        return np.full(3, unshaded)
    studio = shading.selected_studio_light
    total = np.array(studio.light_ambient)
    for lamp in studio.solid_lights:
        wrapped = (lamp.direction[2] + lamp.smooth) / (1 + lamp.smooth) ** 2
        total += lamp.use * np.clip(wrapped, 0, 1) * np.array(lamp.diffuse_color)
    return np.maximum(total * unshaded * (1 - _SPECULAR * shading.show_specular_highlight), 0.05)
