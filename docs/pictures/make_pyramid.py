"""Draws pyramid.jpg, four stages of the pyramid demo, and learning_curve.png from `ava train`."""

import os
import sys
import tempfile
from pathlib import Path

import ava_perception
import bpy
from ava_perception import api
from ava_perception.basics.progress import finish
from ava_perception.blender.demos import pyramid
from ava_perception.blender.session.states import session_of
from ava_perception.cli.main import run
from PIL import Image, ImageDraw, ImageFont

HERE = Path(__file__).resolve().parent
TILE_WIDTH_PIXELS = 800
TILE_HEIGHT_PIXELS = 450
# Seconds from the first pyramid's identification.
STAGES = {
    "a. It notices a pyramid": -3.2,
    "b. It tracks and predicts it": -1.0,
    "c. Identified: blue turns green": 0.3,
    "d. It goes on to the next": 4.2,
}


def draw_stages(folder: Path) -> None:
    ava_perception.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    pyramid.build(scene)
    scene.ava_overlays.in_renders = True
    scene.frame_end = 10 * scene.render.fps
    api.bake(scene)
    session = session_of(scene)
    finish(session.extend(scene.frame_end))
    identified = next(event.time for event in session.take.events if event.kind == "identified")
    scene.render.filepath = str(folder / "stage.png")
    sheet = Image.new("RGB", (2 * TILE_WIDTH_PIXELS + 6, 2 * TILE_HEIGHT_PIXELS + 6), "white")
    for index, (caption, offset) in enumerate(STAGES.items()):
        scene.frame_set(round(session.frame_of(identified + offset)))
        bpy.ops.render.render(write_still=True)
        tile = (
            Image.open(scene.render.filepath)
            .convert("RGB")
            .resize((TILE_WIDTH_PIXELS, TILE_HEIGHT_PIXELS), Image.Resampling.LANCZOS)
        )
        ImageDraw.Draw(tile).text((14, TILE_HEIGHT_PIXELS - 38), caption, "black", ImageFont.load_default(22))
        sheet.paste(tile, (index % 2 * (TILE_WIDTH_PIXELS + 6), index // 2 * (TILE_HEIGHT_PIXELS + 6)))
    sheet.save(HERE / "pyramid.jpg", quality=85, subsampling=0)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        if status := run(["train", "--out", f"{folder}/table.json", "--curve", str(HERE / "learning_curve.png")]):
            sys.exit(status)
        draw_stages(Path(folder))


if __name__ == "__main__":
    main()
    # Blender can hang while the interpreter shuts down.
    sys.stdout.flush()
    os._exit(0)
