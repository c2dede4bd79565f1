"""Draws catch.jpg: moments of the game of catch."""

import tempfile
from pathlib import Path

import ava_perception
import bpy
from ava_perception import api
from ava_perception.demos import catch
from PIL import Image

TILE, COLUMNS = (640, 360), 2
# Each is a contact with the ball, by its number, and how many frames after it.
MOMENTS = ((0, 0), (1, 30), (3, -3), (5, 0))


def main() -> None:
    ava_perception.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    catch.build(scene)
    api.bake()
    contacts = [round(event.frame) for event in api.events() if event.kind == "contact"]
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "FXAA"
    scene.render.resolution_x, scene.render.resolution_y = TILE
    sheet = Image.new("RGB", (TILE[0] * COLUMNS, TILE[1] * len(MOMENTS) // COLUMNS))
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder, "frame.png"))
        for index, (contact, later) in enumerate(MOMENTS):
            scene.frame_set(contacts[contact] + later)
            bpy.ops.render.render(write_still=True)
            sheet.paste(Image.open(scene.render.filepath), (index % COLUMNS * TILE[0], index // COLUMNS * TILE[1]))
    sheet.save(Path(__file__).with_name("catch.jpg"), quality=85, optimize=True)
    ava_perception.unregister()


if __name__ == "__main__":
    main()
