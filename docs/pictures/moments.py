"""Frames of the open scene, side by side."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import bpy
from PIL import Image

TILE_PIXELS = (640, 360)
COLUMNS = 2


def save_moments(frames: Sequence[int], path: Path) -> None:
    scene = bpy.context.scene
    scene.ava_overlays.in_renders = True
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "FXAA"
    scene.render.resolution_x, scene.render.resolution_y = TILE_PIXELS
    sheet = Image.new("RGB", (TILE_PIXELS[0] * COLUMNS, TILE_PIXELS[1] * len(frames) // COLUMNS))
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder, "frame.png"))
        for index, frame in enumerate(frames):
            scene.frame_set(frame)
            bpy.ops.render.render(write_still=True)
            sheet.paste(
                Image.open(scene.render.filepath), (index % COLUMNS * TILE_PIXELS[0], index // COLUMNS * TILE_PIXELS[1])
            )
    sheet.save(path, quality=85, optimize=True)
