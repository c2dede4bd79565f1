"""Chooses and sets up an engine that can run on this machine."""

import sys
from functools import cache
from typing import Any

import bpy

from ...basics.errors import AvaError
from ..data.second_blender import run_apart
from .changes import Changes
from .options import VideoOptions

_IDS = {
    "workbench": "BLENDER_WORKBENCH",
    "eevee": "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT",
    "cycles": "CYCLES",
}
_WORKBENCH_SAMPLES = (5, 8, 11, 16, 32)
_STAND_IN_SAMPLES = 8
_PROBE_SECONDS = 180
_PROBE = (
    "bpy.ops.wm.read_homefile(use_empty=True); scene = bpy.context.scene;"
    "scene.camera = bpy.data.objects.new('Camera', bpy.data.cameras.new('Camera'));"
    "scene.collection.objects.link(scene.camera); scene.display.render_aa = 'OFF';"
    "scene.render.engine = 'BLENDER_WORKBENCH'; scene.render.resolution_x = scene.render.resolution_y = 4;"
    "bpy.ops.render.render()"
)
_REMEDY = "on Debian: sudo apt-get install libegl1" if sys.platform == "linux" else "install the graphics card's driver"
_NO_OPENGL = f"Workbench and EEVEE cannot start here, since they need OpenGL ({_REMEDY})"


@cache
def has_opengl() -> bool:
    """Without it Blender aborts the whole process as soon as it draws, so another process tries first.

    Blender 5.3 makes do with Vulkan, and every Mac has Metal.
    """
    if not bpy.app.background or sys.platform == "darwin":
        return True
    return run_apart(_PROBE, _PROBE_SECONDS)


def set_engine(changes: Changes, scene: Any, options: VideoOptions) -> str | None:
    """Returns what the user should know, if another engine has to stand in."""
    engine, samples, note = _IDS[options.engine] if options.engine else scene.render.engine, options.samples, None
    if engine in (_IDS["workbench"], _IDS["eevee"]) and not has_opengl():
        engine, samples = "CYCLES", samples or _STAND_IN_SAMPLES
        note = f"{_NO_OPENGL}. Rendering with Cycles at {samples} samples instead."
    if engine == "CYCLES" and not hasattr(scene, "cycles"):
        raise AvaError("Cycles is switched off. Enable it in Preferences > Add-ons, or choose another engine.")
    changes.set(scene.render, engine=engine)
    if note:
        # Denoising takes longer than so few samples do.
        changes.set(scene.cycles, use_denoising=False, max_bounces=2)
    if samples is None:
        return note
    if engine == "CYCLES":
        changes.set(scene.cycles, samples=samples)
    elif engine == _IDS["eevee"]:
        changes.set(scene.eevee, taa_render_samples=samples)
    elif engine == _IDS["workbench"]:
        nearest = min(_WORKBENCH_SAMPLES, key=lambda offered: abs(offered - samples))
        changes.set(scene.display, render_aa="FXAA" if samples == 1 else str(nearest))
    return note
