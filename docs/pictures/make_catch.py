"""Draws catch.jpg: moments of the game of catch."""

import os
from pathlib import Path

import ava_perception
import bpy
from ava_perception import api
from ava_perception.blender.demos import catch
from moments import save_moments

# Each is a contact with the ball, by its number, and how many frames after it.
MOMENTS = ((0, 0), (1, 30), (3, -3), (5, 0))


def main() -> None:
    ava_perception.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    catch.build(scene)
    api.bake()
    contacts = [round(event.frame) for event in api.events() if event.kind == "contact"]
    save_moments([contacts[contact] + later for contact, later in MOMENTS], Path(__file__).with_name("catch.jpg"))
    ava_perception.unregister()


if __name__ == "__main__":
    main()
    os._exit(0)  # Blender 4.2 and 4.5 can hang while the interpreter shuts down.
