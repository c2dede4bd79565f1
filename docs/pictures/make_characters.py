"""Draws characters.jpg: a catcher and one thrown ball, made as the manual's three clicks make them."""

import os
import tempfile
from pathlib import Path

import ava_perception
import bpy
from ava_perception import api
from ava_perception.blender.stock import stage
from ava_perception.blender.stock.mannequin import add_mannequin
from PIL import Image

FRAMES = (17, 23, 28, 33)
TILE = (400, 460)


def main() -> None:
    ava_perception.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    stage.add_ground(scene)
    stage.add_daylight(scene)
    stage.add_camera(scene, (3.6, -3.6, 1.9), (0.0, -0.62, 1.62), lens=62)
    character = add_mannequin(scene)
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.11)
    bpy.ops.object.shade_smooth()
    ball, scene.frame_end = bpy.context.object, FRAMES[-1]
    for frame in range(1, scene.frame_end + 1):
        seconds = max(frame - 6, 0) / scene.render.fps
        ball.location = (-0.6 + 0.6 * seconds, -3.3 + 2.8 * seconds, 1.3 + 5.2 * seconds - 4.905 * seconds**2)
        ball.keyframe_insert("location", frame=frame)
    api.make_agent(character, "catcher")
    api.add_stimulus(ball)
    ball.ava_stimulus.take_over = True
    api.bake()
    scene.ava_overlays.in_renders = True
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "8"
    scene.render.resolution_x, scene.render.resolution_y = TILE
    sheet = Image.new("RGB", (TILE[0] * len(FRAMES), TILE[1]))
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/tile.png"
        for index, frame in enumerate(FRAMES):
            scene.frame_set(frame)
            bpy.ops.render.render(write_still=True)
            with Image.open(scene.render.filepath) as tile:
                sheet.paste(tile, (index * TILE[0], 0))
    sheet.save(Path(__file__).with_name("characters.jpg"), quality=88, optimize=True)


if __name__ == "__main__":
    main()
    os._exit(0)  # Blender 4.2 and 4.5 can hang while the interpreter shuts down.
