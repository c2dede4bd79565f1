"""The viewport's triangles against the render's, and both against Blender's own projection."""

import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.overlays import holder, viewport
from ava_perception.blender.overlays.views import camera_view
from ava_perception.presentation.overlays.layers import LAYERS
from ava_perception.presentation.overlays.library import Library
from ava_perception.presentation.overlays.shapes import POINTS, Sketch
from ava_perception.presentation.overlays.styles import Ink
from ava_perception.presentation.overlays.templates import Form
from ava_perception.presentation.overlays.triangles import triangulate
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from support.overlay_scenes import inked, only, pixels, rendered_vertices, watching

LENSES = [
    {},
    {"lens": 90, "shift_x": 0.1, "shift_y": -0.2},
    {"sensor_fit": "VERTICAL", "sensor_height": 30, "shift_x": 0.1},
    {"sensor_fit": "HORIZONTAL"},
    {"type": "ORTHO", "ortho_scale": 7, "shift_y": 0.1},
]


def drawn_vertices(scene):
    camera = scene.camera.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return triangulate(*viewport.shapes_on_show(scene, holder.find(scene).data), camera_view(scene, camera)).position


@pytest.mark.parametrize("size", [(160, 90), (90, 160)])
def test_the_viewport_and_the_render_have_the_same_triangles_for_any_lens(scene, size):
    watcher, _ = watching(scene)
    only(watcher, *LAYERS)
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.render.pixel_aspect_x, scene.ava_overlays.size = 1.1, 1
    scene.frame_set(14)
    live = drawn_vertices(scene)
    api.bake(scene)
    assert len(drawn_vertices(scene)) == len(live) > 5000
    for lens in LENSES:
        scene.camera.data = bpy.data.cameras.new("Lens")
        for name, value in lens.items():
            setattr(scene.camera.data, name, value)
        scene.frame_set(14)
        assert rendered_vertices(scene) == pytest.approx(drawn_vertices(scene), abs=2e-4), lens


def test_a_keyed_zoom_keeps_them_the_same(scene):
    watching(scene)
    api.bake(scene)
    for frame, lens in ((1, 20), (20, 120)):
        scene.camera.data.lens = lens
        scene.camera.data.keyframe_insert("lens", frame=frame)
    for frame in (17, 9):
        scene.frame_set(frame)
        assert rendered_vertices(scene) == pytest.approx(drawn_vertices(scene), abs=2e-4)


@pytest.mark.parametrize("lens", LENSES)
def test_a_line_that_runs_into_the_distance_is_of_even_width_on_screen(scene, lens):
    watching(scene)
    for name, value in lens.items():
        setattr(scene.camera.data, name, value)
    bpy.context.view_layer.update()
    library, start, end = Library(None), np.array([1.0, -1.5, 1.8]), np.array([-4.0, 40.0, 0.0])
    sketch = Sketch(library, 1.0)
    sketch.add(Form.LINE, Ink.PATH, np.array([0]), start, end - start, size=(0, 10), lift=0.5)
    vertices = triangulate(sketch.shapes(), library.atlas, camera_view(scene, scene.camera)).position

    def on_screen(points):
        size = np.array([scene.render.resolution_x, scene.render.resolution_y])
        seen = [world_to_camera_view(scene, scene.camera, Vector(point))[:2] for point in points]
        return np.array(seen) * size * POINTS / size.min() @ (1, 1j)

    first, last = on_screen([start, end])
    sideways = ((on_screen(vertices) - first) / (last - first) * abs(last - first)).imag
    for cap in np.split(sideways, 2):
        assert (cap.min(), cap.max()) == pytest.approx((-5, 5), abs=0.02)


def test_a_bake_is_not_drawn_twice_where_the_extension_draws_it(scene):
    watching(scene)
    api.bake(scene)
    scene.frame_set(14)
    assert len(rendered_vertices(scene))
    scene.ava_overlays.has_viewport = True
    scene.update_tag()
    scene.frame_set(15)
    assert not len(rendered_vertices(scene))
    scene.ava_overlays.as_rendered = True
    scene.frame_set(14)
    assert len(rendered_vertices(scene))


@pytest.mark.parametrize("baked", [False, True])
def test_idle_redraws_write_no_data(scene, baked):
    watcher, ball = watching(scene)
    # A letter that no other test has had traced.
    watcher.ava_overlays.labels, ball.name = True, "Ω"
    if baked:
        api.bake(scene)
    scene.frame_set(14)
    drawn_vertices(scene)
    bpy.context.view_layer.update()
    updates = []
    bpy.app.handlers.depsgraph_update_post.append(note := lambda scene, depsgraph: updates.append(depsgraph))
    try:
        for _ in range(100):
            assert len(drawn_vertices(scene))
    finally:
        bpy.app.handlers.depsgraph_update_post.remove(note)
    assert not updates


_OFFSCREEN = """
import os, pathlib, sys, bpy, gpu, numpy as np, ava_perception
from PIL import Image
from ava_perception.blender.overlays import holder, viewport, views
from support.overlay_scenes import SIZE, render, watching
gpu.init()
bpy.ops.wm.read_homefile(use_empty=True)
ava_perception.register()
scene, folder = bpy.context.scene, pathlib.Path(sys.argv[1])
watching(scene)[1].data.materials[0].diffuse_color = (0, 0, 0, 1)
scene.frame_set(14)
camera, screen = scene.camera, gpu.types.GPUOffScreen(*SIZE)
with screen.bind():
    buffer = gpu.state.active_framebuffer_get()
    buffer.clear(color=(0, 0, 0, 1), depth=1)
    gpu.matrix.load_matrix(camera.matrix_world.inverted())
    gpu.matrix.load_projection_matrix(camera.calc_matrix_camera(bpy.context.view_layer.depsgraph, x=SIZE[0], y=SIZE[1]))
    shown = viewport.shapes_on_show(scene, holder.find(scene).data)
    viewport.paint(*shown, views.camera_view(scene, camera), "broadcast")
    drawn = np.array(buffer.read_color(0, 0, *SIZE, 4, 0, "UBYTE").to_list(), np.uint8)
Image.fromarray(drawn[::-1]).save(folder / "drawn.png")
scene.render.engine = "CYCLES"
render(scene, folder, 14)
os._exit(0)
"""


@pytest.mark.skipif(bpy.app.version < (5, 2), reason="the GPU module needs a window in this Blender")
def test_the_viewport_and_the_render_have_the_same_pixels(tmp_path):
    tests = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-c", _OFFSCREEN, tmp_path], cwd=tests, check=True, timeout=300)
    drawn, rendered = pixels(tmp_path / "drawn.png"), pixels(tmp_path / "still.png")
    for ink in (Ink.BELIEF, Ink.PATH, Ink.ATTENTION):
        in_render = inked(rendered, ink, within=12)
        assert in_render.sum() > 15
        assert inked(drawn, ink, within=30)[in_render].mean() > 0.85, ink
