"""Draws goalkeeper.jpg, the demo's parry, and goalkeeper-outcomes.jpg, one penalty with each outcome asked for."""

import os
import tempfile
from pathlib import Path

import ava_perception
import bpy
from ava_perception import api
from ava_perception.blender.data.members import is_agent
from ava_perception.blender.demos import goalkeeper
from ava_perception.blender.stock import stage
from PIL import Image, ImageDraw, ImageFont

FOLDER = Path(__file__).parent
TILE = (640, 320)
# Each outcome, and how many frames after the ball's arrival it reads best.
OUTCOMES = {"catch": 0, "parry": 0, "near_miss": 0, "wrong_way": 0}


def picture(scene: bpy.types.Scene, frame: float, size: tuple[int, int]) -> Image.Image:
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "8"
    scene.render.resolution_x, scene.render.resolution_y = size
    scene.frame_set(round(frame))
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/picture.png"
        bpy.ops.render.render(write_still=True)
        with Image.open(scene.render.filepath) as rendered:
            return rendered.convert("RGB")


def outcomes_sheet(scene: bpy.types.Scene) -> Image.Image:
    for result in api.shot_results():
        api.remove_shot(result.shot)
    scene.timeline_markers.clear()
    players = [obj for obj in scene.objects if is_agent(obj) and obj.name != "Keeper"]
    api.remove_agent(players)
    bpy.data.batch_remove([part for player in players for part in (player, *player.children)])
    stage.add_camera(scene, (1.5, -12.0, 1.5), (0.0, -0.4, 1.15), 60.0)
    shot, arrival = api.add_shot(aim=(-2.3, 0.0, 1.2), speed=19.0, frame=73), 88
    sheet = Image.new("RGB", (2 * TILE[0], 2 * TILE[1]))
    for index, (outcome, delay) in enumerate(OUTCOMES.items()):
        api.find_outcome(shot, outcome)
        tile = picture(scene, arrival + delay, TILE)
        ImageDraw.Draw(tile).text(
            (10, TILE[1] - 30), outcome.replace("_", " ").title(), font=ImageFont.load_default(20)
        )
        sheet.paste(tile, (index % 2 * TILE[0], index // 2 * TILE[1]))
    return sheet


def main() -> None:
    ava_perception.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    goalkeeper.build(scene)
    scene.ava_overlays.in_renders = True
    parry = api.shot_results()[0].contact_frame
    picture(scene, parry - 0.5, (1280, 720)).save(FOLDER / "goalkeeper.jpg", quality=85, optimize=True)
    outcomes_sheet(scene).save(FOLDER / "goalkeeper-outcomes.jpg", quality=85, optimize=True)


if __name__ == "__main__":
    main()
    os._exit(0)  # Blender 4.2 and 4.5 can hang while the interpreter shuts down.
