"""Draws dialogue.jpg: moments of the talk."""

import os
from pathlib import Path

import ava_perception
import bpy
from ava_perception import api
from ava_perception.blender.demos import dialogue
from moments import save_moments

FRAMES = (110, 262, 451, 776)

if __name__ == "__main__":
    ava_perception.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    dialogue.build(bpy.context.scene)
    api.bake()
    save_moments(FRAMES, Path(__file__).with_name("dialogue.jpg"))
    os._exit(0)  # Blender 4.2 and 4.5 can hang while the interpreter shuts down.
