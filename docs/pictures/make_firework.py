"""Draws firework.jpg: the firework demo, a moment after the bang."""

import os
from pathlib import Path

import ava_perception
import bpy
from ava_perception.blender.demos import firework


def main() -> None:
    ava_perception.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    firework.build(scene)
    scene.ava_overlays.in_renders = True
    scene.frame_set(firework.BANG_FRAME + 22)
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "5"
    scene.render.image_settings.file_format, scene.render.image_settings.quality = "JPEG", 82
    scene.render.filepath = str(Path(__file__).with_name("firework.jpg").resolve())
    # Blender would write the file's path and the time into the picture.
    for name in (name for name in dir(scene.render) if name.startswith("use_stamp_")):
        setattr(scene.render, name, False)
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main()
    os._exit(0)  # Blender 4.2 and 4.5 can hang while the interpreter shuts down.
