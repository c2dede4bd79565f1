"""A small scene for tests of overlays, and ways to render it and to read the pixels."""

import subprocess
import sys

import bpy
import numpy as np
from ava_perception import api
from ava_perception.basics.progress import finish
from ava_perception.blender.overlays import holder
from ava_perception.blender.session.states import session_of
from ava_perception.presentation.overlays.layers import LAYERS
from ava_perception.presentation.overlays.styles import STYLES
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from PIL import Image

EEVEE = "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT"
SIZE = (160, 96)


def add(scene, name, data, location):
    obj = bpy.data.objects.new(name, data)
    obj.location = location
    scene.collection.objects.link(obj)
    return obj


def add_watcher(scene, name="Watcher", x=0.0, unit=1.0):
    """A bare head that looks along +Y: a camera, so that nothing of it renders."""
    watcher = add(scene, name, bpy.data.cameras.new(name), Vector((x, 0, 1.6)) / unit)
    watcher.rotation_euler.x = np.pi / 2
    api.make_agent([watcher], scene=scene)
    return watcher


def watching(scene, unit=1.0, in_renders=True):
    """An agent watches a ball cross a black world, for 20 frames. Returns both."""
    scene.unit_settings.scale_length, scene.frame_end = unit, 20
    corners = np.concatenate([np.eye(3), -np.eye(3)]) * 0.1 / unit
    mesh = bpy.data.meshes.new("Ball")
    mesh.from_pydata(corners.tolist(), [], [(x, y, z) for x in (0, 3) for y in (1, 4) for z in (2, 5)])
    paint = bpy.data.materials.new("Ball")
    paint.diffuse_color = (0.1, 0.02, 0.02, 1)
    mesh.materials.append(paint)
    ball = add(scene, "Ball", mesh, (0, 0, 0))
    for frame in range(1, 22):
        ball.location = Vector((-0.8 + 0.08 * frame, 3, 1.4)) / unit
        ball.keyframe_insert("location", frame=frame)
    scene.camera = add(scene, "Camera", bpy.data.cameras.new("Camera"), Vector((1.5, -3, 2.2)) / unit)
    scene.camera.rotation_euler = Vector((-1.2, 5, -0.7)).to_track_quat("-Z", "Y").to_euler()
    scene.camera.data.lens, scene.camera.data.clip_end = 35, 100 / unit
    scene.world = bpy.data.worlds.new("Black")
    scene.world.color = (0, 0, 0)
    for node in scene.world.node_tree.nodes if scene.world.node_tree else ():
        if node.type == "BACKGROUND":
            node.inputs[0].default_value = (0, 0, 0, 1)
    scene.render.resolution_x, scene.render.resolution_y = SIZE
    scene.render.engine, scene.display.render_aa, scene.render.dither_intensity = "BLENDER_WORKBENCH", "OFF", 0
    scene.cycles.samples, scene.cycles.use_denoising, scene.eevee.taa_render_samples = 4, False, 1
    scene.view_settings.view_transform = "Standard"
    watcher = add_watcher(scene, unit=unit)
    api.add_stimulus([ball], scene=scene)
    # Lines some pixels wide, in so small a picture.
    scene.ava_overlays.size = 8
    if in_renders:
        scene.ava_overlays.in_renders = True
    return watcher, ball


def only(agent, *layers):
    for name in LAYERS:
        setattr(agent.ava_overlays, name, name in layers)


def reopened(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True)
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return bpy.context.scene


def pixels(path):
    return np.asarray(Image.open(path).convert("RGBA")).astype(int)


def render(scene, folder, frame):
    """As F12 does, without first evaluating the frame. Returns (height, width, 4) from 0 to 255."""
    scene.frame_current, scene.render.filepath = frame, str(folder / "still.png")
    bpy.ops.render.render(write_still=True)
    return pixels(scene.render.filepath)


def decoded(path, frame):
    """The video's length and size, and one of its frames, as Blender reads them."""
    clip = bpy.data.movieclips.load(str(path))
    scene = bpy.data.scenes.new("Player")
    editor = scene.sequence_editor_create()
    (editor.strips if hasattr(editor, "strips") else editor.sequences).new_movie("Video", str(path), 1, 1)
    scene.render.resolution_x, scene.render.resolution_y = clip.size
    scene.view_settings.view_transform, scene.frame_current = "Standard", frame
    scene.render.filepath = str(path.with_suffix(".png"))
    with bpy.context.temp_override(scene=scene):
        bpy.ops.render.render(write_still=True)
    return clip.frame_duration, tuple(clip.size), pixels(scene.render.filepath)


def inked(picture, ink, style="broadcast", within=40):
    """Which pixels have that ink's colour."""
    return np.abs(picture[..., :3] - 255 * STYLES[style].colours[ink, :3]).max(axis=-1) < within


def middle_of(mask):
    assert mask.sum() > 5, "the marker is missing"
    rows, columns = np.nonzero(mask)
    return np.array([columns.min() + columns.max() + 1, rows.min() + rows.max() + 1]) / 2


def belief_in_picture(scene, frame):
    """The pixel on which Blender's own projection puts the first agent's belief."""
    scene.frame_set(int(frame), subframe=frame % 1)
    session = session_of(scene)
    finish(session.extend(frame))
    belief = session.take.record_at(session.time_of(frame)).belief[0, 0] / session.unit
    x, y, _ = world_to_camera_view(scene, scene.camera, Vector(belief))
    return np.array([x * scene.render.resolution_x, (1 - y) * scene.render.resolution_y])


def rendered_vertices(scene):
    mesh = holder.find(scene).evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return np.array([vertex.co for vertex in mesh.vertices]).reshape(-1, 3)


def in_plain_blender(file, script):
    """Run `script` on `file` in a process that has no extension and runs no scripts of the file's."""
    opening = f"import bpy, os; bpy.ops.wm.open_mainfile(filepath={str(file)!r}, use_scripts=False)"
    code = f"{opening}\nscene = bpy.context.scene\nassert not hasattr(scene, 'ava_overlays')\n{script}\nos._exit(0)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
