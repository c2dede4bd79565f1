"""Makes the manual's pictures of overlays. Names on the command line choose some of them."""

import math
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import ava_perception
import bpy
import numpy as np
from ava_perception import api
from ava_perception.basics.progress import finish
from ava_perception.blender.data.creation import Colour, material
from ava_perception.blender.demos import pyramid
from ava_perception.blender.football.editing import add_shot
from ava_perception.blender.football.goals import add_goal
from ava_perception.blender.football.stock.ground import add_pitch
from ava_perception.blender.football.stock.kits import kits_for
from ava_perception.blender.football.stock.stadium import add_stadium
from ava_perception.blender.stock import stage
from ava_perception.blender.stock.mannequin import add_mannequin
from ava_perception.blender.video import VideoOptions, render_video
from ava_perception.presentation.overlays.layers import GROUPS, LAYERS
from ava_perception.presentation.overlays.styles import STYLES
from PIL import Image

HERE = Path(__file__).parent
FULL_SIZE_PIXELS = (1280, 720)
HALF_SIZE_PIXELS = (640, 360)
KICK_FRAME = 20
IN_FLIGHT_FRAME = 39


def _empty_scene() -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


def _still(scene: Any, frame: int, size: tuple[int, int] = FULL_SIZE_PIXELS, **options: Any) -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        wanted = VideoOptions("workbench", size, 8, (frame, frame), **options)
        finish(render_video(scene, Path(folder, "still.png"), wanted))
        return Image.open(next(Path(folder).iterdir())).convert("RGBA")


def _save(name: str, *tiles: Image.Image) -> None:
    gap = np.full((tiles[0].height, 6, 4), 255, np.uint8)
    row = np.hstack([part for tile in tiles for part in (gap, np.asarray(tile))][1:])
    Image.fromarray(row).convert("RGB").save(HERE / f"overlays-{name}.jpg", quality=88, subsampling=0)


def _only(agent: Any, *layers: str) -> None:
    for name in LAYERS:
        setattr(agent.ava_overlays, name, name in layers)


def keeper() -> None:
    scene = _empty_scene()
    add_pitch(scene)
    add_stadium(scene, kits_for())
    stage.add_daylight(scene)
    add_goal(scene).children[0].display.show_shadows = False
    camera = stage.add_camera(scene, (-2.6, -8.0, 1.5), (0.9, -1.0, 1.3), lens=40)
    agent: Any = add_mannequin(scene, "Keeper", (0.0, -0.4, 0.0))
    api.make_agent([agent], "goalkeeper")
    add_shot(scene, (0.0, -11.0, 0.11), (2.7, 0.0, 1.7), 13.5, KICK_FRAME, 3.0)
    agent.ava_overlays.labels = agent.ava_overlays.legend = True
    scene.ava_overlays.size = 1.25
    _save("default", _still(scene, IN_FLIGHT_FRAME))

    agent.ava_overlays.legend, scene.ava_overlays.size = False, 2.0
    own = _still(scene, IN_FLIGHT_FRAME - 5, HALF_SIZE_PIXELS, view_of=agent.name)
    rows, columns = np.indices(HALF_SIZE_PIXELS[::-1]) // 12
    chequer = Image.fromarray((90 + 20 * ((rows + columns) % 2)).astype(np.uint8)).convert("RGBA")
    _save(
        "views",
        own,
        Image.alpha_composite(chequer, _still(scene, IN_FLIGHT_FRAME, HALF_SIZE_PIXELS, overlays_only=True)),
    )

    camera.data.lens, scene.ava_overlays.size, tiles = 55, 2.0, []
    stage.aim(camera, camera.location, (1.2, -1.5, 1.3))
    agent.ava_overlays.gaze = agent.ava_overlays.rings = True
    for style in STYLES:
        scene.ava_overlays.style = style
        tiles.append(_still(scene, IN_FLIGHT_FRAME, (424, 320)))
    _save("styles", *tiles)


def paper() -> None:
    scene = _empty_scene()
    pyramid.build(scene)
    _only(scene.objects["Walker"], *GROUPS["Vision Space"], "agent_motion", "object_motion", "attention", "legend")
    stage.add_camera(scene, (-3.0, -4.2, 4.4), (1.7, 0.3, 0.7), lens=32)
    scene.ava_overlays.size = 1.25
    _save("paper", _still(scene, 50))


def senses() -> None:
    """A ball has rolled out of sight behind a wall, and a bell rings to one side."""
    scene = _empty_scene()
    stage.add_ground(scene, colours=((0.07, 0.085, 0.11), (0.06, 0.073, 0.095)))
    stage.add_daylight(scene, (0.1, 0.12, 0.16))
    stage.add_camera(scene, (0.6, -7.4, 4.6), (1.2, 0.6, 0.9), lens=38)

    def thing(name: str, place: tuple[float, ...], half_size: tuple[float, ...], colour: Colour) -> Any:
        if name in ("Ball", "Bell"):
            bpy.ops.mesh.primitive_uv_sphere_add(location=place, scale=half_size)
            bpy.ops.object.shade_smooth()
        else:
            bpy.ops.mesh.primitive_cube_add(location=place, scale=half_size)
        obj: Any = bpy.context.object
        obj.name = name
        obj.data.materials.append(material(name, colour))
        return obj

    thing("Wall", (2.6, 1.9, 0.7), (0.08, 0.9, 0.7), (0.45, 0.47, 0.5))
    crate = thing("Crate", (3.6, -1.2, 0.4), (0.4, 0.4, 0.4), (0.5, 0.3, 0.12))
    bell = thing("Bell", (1.0, 3.4, 1.2), (0.12, 0.12, 0.12), (0.9, 0.65, 0.1))
    ball = thing("Ball", (4.4, -0.4, 0.2), (0.2, 0.2, 0.2), (0.8, 0.1, 0.08))
    for frame in range(1, 81):
        ball.location.y = -0.4 + 0.04 * frame
        ball.keyframe_insert("location", frame=frame)
    agent: Any = add_mannequin(scene, "Guard", (-0.6, -0.6, 0.0), math.pi / 2)
    for side in "LR":
        arm = agent.pose.bones[f"upper_arm.{side}"]
        arm.rotation_mode, arm.rotation_euler.x = "XYZ", -1.3
    api.add_stimulus([crate, bell, ball])
    api.make_agent([agent])
    ring = bell.ava_stimulus.sounds.add()
    ring.frame, ring.loudness, ring.duration, ball.ava_stimulus.impacts = 56, 70, 1.0, False
    layers = "sight_lines", "sound", "memories", "voxel_map", "object_attention", "viability", "attention", "belief"
    _only(agent, *layers, "legend")
    scene.ava_overlays.size = 1.25
    _save("senses", _still(scene, 70))


def main(*names: str) -> None:
    ava_perception.register()
    for make in (keeper, paper, senses):
        if not names or make.__name__ in names:
            make()


if __name__ == "__main__":
    main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(0)
