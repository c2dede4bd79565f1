"""What the default overlays add to the goalkeeper demo's replay, and to a crowd's bake and replay.

A replay evaluates each frame and draws it. With no window, a small Workbench render stands in for the drawing. Other
rows leave the drawing out on both sides, and so show the overlays' cost on a machine that draws in no time.
"""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import ava_perception
import bpy
import numpy as np
from ava_perception import api
from ava_perception.blender import overlays
from ava_perception.blender.data.members import agents_in
from ava_perception.blender.demos import firework, goalkeeper
from ava_perception.blender.overlays import holder, viewport
from ava_perception.blender.overlays.views import camera_view
from ava_perception.presentation.overlays.buffers import buffers_for

ROUNDS = 3
CROWD_FRAMES = 48
DRAWN_FRAMES = 8


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def evaluate(scene: Any, frame: int, shown: bool) -> None:
    scene.frame_set(frame)


def prepare_viewport(scene: Any, frame: int, shown: bool) -> None:
    """All that the viewport does before it hands triangles to the GPU."""
    scene.frame_set(frame)
    if shown:
        shapes, atlas = viewport.shapes_on_show(scene, holder.find(scene).data)
        buffers_for(shapes, atlas, camera_view(scene, scene.camera), "broadcast")


def draw(scene: Any, frame: int, shown: bool) -> None:
    scene.frame_set(frame)
    bpy.ops.render.render()


def compare(label: str, scene: Any, step: Callable[[Any, int, bool], None], every: int = 1) -> None:
    frames, obj, costs = range(scene.frame_start, scene.frame_end + 1, every), holder.find(scene), []
    scene.ava_overlays.has_viewport, scene.ava_overlays.in_renders = step is not evaluate, True
    for shown in (False, True):
        obj.hide_viewport = obj.hide_render = not shown
        scene.update_tag()
        scene.frame_set(scene.frame_end)
        rounds = [[seconds(partial(step, scene, frame, shown)) for frame in frames] for _ in range(ROUNDS)]
        costs.append(1000 * np.min(rounds, axis=0).mean())
    bare, full = costs
    print(f"{label:<52}{bare:8.1f} ms{full:8.1f} ms{full / bare - 1:+7.0%}", flush=True)


def built(demo: Any) -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    demo.build(bpy.context.scene)
    return bpy.context.scene


def main() -> None:
    ava_perception.register()
    print(f"{'CPU time for a frame of':<52}{'without':>11}{'with':>11}")
    scene = built(goalkeeper)
    scene.render.engine, scene.display.render_aa, scene.render.resolution_percentage = "BLENDER_WORKBENCH", "FXAA", 50
    compare("the goalkeeper, live, not drawn", scene, prepare_viewport)
    api.bake(scene)
    compare("the goalkeeper, baked, not drawn", scene, prepare_viewport)
    compare("the same, as geometry, as without the extension", scene, evaluate)
    compare("the goalkeeper, baked and drawn", scene, draw, scene.frame_end // DRAWN_FRAMES)

    scene = built(firework)
    scene.frame_end = CROWD_FRAMES
    whole = seconds(lambda: api.bake(scene))
    share = seconds(lambda: overlays.redraw(scene)) / whole
    compare(f"{len(agents_in(scene))} agents, baked, not drawn", scene, prepare_viewport)
    print(f"Overlays take {share:.1%} of the {whole:.1f} s that the crowd's bake takes")


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)
