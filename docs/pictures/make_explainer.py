"""Draws explainer.gif and explainer.jpg, from the explainer of the goalkeeper demo's free kick."""

import os
import tempfile
from itertools import groupby
from pathlib import Path

import ava_perception
import bpy
from ava_perception import api
from ava_perception.blender.demos import goalkeeper
from PIL import Image

HERE = Path(__file__).parent
FREE_KICK_FRAMES = (270, 350)
SIZE_PIXELS = (640, 360)
GIF_STEP_FRAMES = 2
LONGEST_FREEZE_MILLISECONDS = 1800
GIF_SIZE_PIXELS = (480, 270)
COLUMNS = 2
ROWS = 3


def pictures_of_the_explainer() -> list[tuple[Image.Image, int]]:
    """Each with the number of frames for which it stays."""
    scene = bpy.context.scene
    goalkeeper.build(scene)
    api.bake()
    with tempfile.TemporaryDirectory() as folder:
        api.render_explainer(
            Path(folder, "frame.png"), engine="workbench", size=SIZE_PIXELS, samples=5, frames=FREE_KICK_FRAMES
        )
        runs = [list(same) for _, same in groupby(sorted(Path(folder).iterdir()), Path.read_bytes)]
        return [(Image.open(run[0]).convert("RGB"), len(run)) for run in runs]


def main() -> None:
    ava_perception.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    pictures = pictures_of_the_explainer()
    sheet = Image.new("RGB", (COLUMNS * SIZE_PIXELS[0], ROWS * SIZE_PIXELS[1]))
    for index, freeze in enumerate([picture for picture, frames in pictures if frames > 1][-COLUMNS * ROWS :]):
        sheet.paste(freeze, (index % COLUMNS * SIZE_PIXELS[0], index // COLUMNS * SIZE_PIXELS[1]))
    sheet.save(HERE / "explainer.jpg", quality=88, subsampling=0)

    kept = [
        (picture, frames)
        for index, (picture, frames) in enumerate(pictures)
        if frames > 1 or index % GIF_STEP_FRAMES == 0
    ]
    palette = sheet.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (
        picture.resize(GIF_SIZE_PIXELS, Image.Resampling.LANCZOS).quantize(palette=palette, dither=Image.Dither.NONE)
        for picture, _ in kept
    )
    holds = [
        min(1000 * max(frames, GIF_STEP_FRAMES) / bpy.context.scene.render.fps, LONGEST_FREEZE_MILLISECONDS)
        for _, frames in kept
    ]
    first.save(HERE / "explainer.gif", save_all=True, append_images=rest, duration=holds, loop=0)


if __name__ == "__main__":
    main()
    os._exit(0)  # Blender 4.2 and 4.5 can hang while the interpreter shuts down.
