"""The paper's scene: an agent walks among cubes, cylinders and pyramids, and predicts each moving pyramid in turn."""

import math
from dataclasses import replace
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Material, Object, Scene
from mathutils import Matrix

from ...basics.settings import Value
from ...perception.attention.priorities import PriorityRule
from ...presentation.overlays.layers import LAYERS
from ...simulation import presets
from ..agents import add_stimuli, make_agents
from ..bake.recolouring import recolour_when_identified
from ..data import keys
from ..data.creation import add_object, material
from ..stock import stage
from ..stock.mannequin import Colours, add_mannequin

_SECONDS = 16
_FPS = 24
BLUE = (0.03, 0.14, 0.9)
GREEN = (0.05, 0.7, 0.08)
_PAINTS = {"Cube": (0.78, 0.7, 0.56), "Cylinder": (0.62, 0.3, 0.22)}
_SIDES = {"Cube": 4, "Cylinder": 40, "Pyramid": 4}

# Kind, x, y, width and height. The walker starts at the origin, and faces +X.
_OBSTACLES = [
    ("Cylinder", 0.4, 3.6, 0.8, 1.6),
    ("Cube", 2.4, 5.6, 1.2, 1.2),
    ("Cube", 2.4, -1.7, 0.6, 0.6),
    ("Cylinder", 7.2, 0.85, 0.6, 0.7),
    ("Cube", 7.4, 5.4, 1.2, 1.2),
    ("Cube", 12.3, -1.9, 0.7, 0.7),
    ("Cylinder", 12.3, 4.2, 0.9, 1.7),
    ("Cube", 18.4, 3.4, 1.0, 1.0),
]
# Each pyramid weaves across the walker's way: its x, when it crosses y = 0, and its speed along y.
_PYRAMIDS = [(4.8, 2.0, 0.7), (10.0, 9.0, -0.7), (14.6, 12.8, 0.7)]
_WEAVE_AMPLITUDE_METRES = 0.45
_WEAVE_PERIOD_SECONDS = 4.5
_PYRAMID_WIDTH_METRES = 0.9
_PYRAMID_HEIGHT_METRES = 1.05

_SETTINGS: dict[str, Value] = {
    "behaviour": "walk",
    "vision_range": 13,
    "vision_blur": 0.5,
    "identification_time": 3.8,
    "memory_span": 30,
    "roam_radius": 20,
}
_PRIORITIES = (PriorityRule("pyramids", 8), PriorityRule("obstacles", 2))
_OVERLAYS = (
    "gaze", "rings", "object_circle", "focal_distance", "field_of_view", "object_motion", "agent_motion", "attention",
    "legend",
)  # fmt: skip


def build(scene: Scene) -> None:
    scene.render.fps, scene.frame_start, scene.frame_end = _FPS, 1, _SECONDS * _FPS
    scene.render.engine = "BLENDER_WORKBENCH"  # type: ignore[assignment]
    stage.add_ground(scene)
    stage.add_daylight(scene)
    paints = {kind: material(kind, colour) for kind, colour in _PAINTS.items()}
    obstacles = [_add_solid(scene, *solid, paints[solid[0]]) for solid in _OBSTACLES]
    pyramids = [_add_pyramid(scene, *glide) for glide in _PYRAMIDS]
    add_stimuli(scene, obstacles + pyramids)
    stimulus: Any
    for stimulus in obstacles + pyramids:
        stimulus.ava_stimulus.group = "pyramids" if stimulus in pyramids else "obstacles"
        stimulus.ava_stimulus.impacts = False

    kit = Colours(jersey=(0.85, 0.85, 0.82), trim=(0.02, 0.25, 0.3), socks=(0.85, 0.85, 0.82), gloves=Colours.skin)
    walker = add_mannequin(scene, "Walker", turn=math.pi / 2, colours=kit)
    paper = presets.find("paper")
    make_agents(scene, [walker], replace(paper, values={**paper.values, **_SETTINGS}, priorities=_PRIORITIES))
    _show_paper_overlays(scene, walker)
    _add_camera(scene, walker)


def _add_solid(scene: Scene, kind: str, x: float, y: float, width: float, height: float, paint: Material) -> Object:
    solid, sides = bmesh.new(), _SIDES[kind]
    radius = width / 2 / math.cos(math.pi / sides)
    upright = Matrix.Translation((0, 0, height / 2)) @ Matrix.Rotation(math.pi / sides, 4, "Z")
    top = 0.0 if kind == "Pyramid" else radius
    bmesh.ops.create_cone(
        solid, cap_ends=True, segments=sides, radius1=radius, radius2=top, depth=height, matrix=upright
    )
    mesh = bpy.data.meshes.new(kind)
    solid.to_mesh(mesh)
    solid.free()
    mesh.shade_smooth()
    mesh.set_sharp_from_angle(angle=math.radians(30))
    mesh.materials.append(paint)
    return add_object(scene, kind, mesh, (x, y, 0))


def _add_pyramid(scene: Scene, x: float, crossing: float, speed: float) -> Object:
    paint = material("Pyramid", BLUE, roughness=0.4)
    recolour_when_identified(paint, GREEN)
    pyramid = _add_solid(scene, "Pyramid", x, 0.0, _PYRAMID_WIDTH_METRES, _PYRAMID_HEIGHT_METRES, paint)
    frames = np.arange(scene.frame_start, scene.frame_end + 1.0)
    time = (frames - frames[0]) / _FPS - crossing
    path = x + _WEAVE_AMPLITUDE_METRES * np.sin(2 * np.pi * time / _WEAVE_PERIOD_SECONDS), speed * time
    curves = [keys.Curve("location", axis, frames, values) for axis, values in enumerate(path)]
    keys.assign_action(pyramid, keys.write_curves(pyramid, f"{pyramid.name} Glide", curves))
    return pyramid


def _show_paper_overlays(scene: Any, walker: Any) -> None:
    scene.ava_overlays.style, scene.ava_overlays.size = "paper", 1.3
    for layer in LAYERS:
        setattr(walker.ava_overlays, layer, layer in _OVERLAYS)


def _add_camera(scene: Scene, walker: Object) -> None:
    """On a dolly that keeps level with the walker, and drifts aside with it, whatever way it takes."""
    dolly = add_object(scene, "Dolly", None)
    for along, share in ((True, 1.0), (False, 0.4)):
        follow: Any = dolly.constraints.new("COPY_LOCATION")
        follow.target, follow.subtarget, follow.influence = walker, "hips", share
        follow.use_x, follow.use_y, follow.use_z = along, not along, False
    stage.add_camera(scene, (-1.8, -6.6, 3.5), (1.9, 0.8, 0.95), lens=35).parent = dolly
