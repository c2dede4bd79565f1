"""Draws saves.jpg: the baked mannequin making six kinds of save, a row each, as the kicker sees it."""

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import ava_perception
import bpy
import numpy as np
from ava_perception.blender.session.states import session_of
from ava_perception.blender.stock import stage
from ava_perception.blender.stock.mannequin import add_mannequin
from ava_perception.football.trials.run import KICK_TIME
from PIL import Image, ImageDraw, ImageFont

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))
from support.baked_keeper import BakedKeeper
from support.keeping import SAVES

ROWS = (
    "standing catch",
    "high catch",
    "collapse right",
    "low dive right",
    "middle dive left",
    "high dive left, one hand",
)
# Seconds from the ball's arrival.
MOMENTS = (-0.6, -0.38, -0.2, -0.02, 0.2, 0.45, 1.45)
TILE = (200, 190)
FRONT = (0.0, -9.0, 0.35)  # From the keeper to the camera.


def set_stage() -> bpy.types.Scene:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    stage.add_ground(scene, 80.0, stage.GRASS, (1.0, 80.0)).display.show_shadows = False
    stage.add_daylight(scene)
    stage.add_camera(scene, FRONT, (0, 0, 1), lens=114.0)
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "FXAA"
    return scene


def row_of(
    keeper: BakedKeeper,
    shot: Sequence[float | str],
    moments: Sequence[float],
    view: Sequence[float],
    size: tuple[int, int],
) -> Iterator[Image.Image]:
    """Pictures of one shot, from a camera that follows the keeper."""
    scene = keeper.scene
    keeper.bake(shot, KICK_TIME + 1.15 + max(moments))
    arrival = KICK_TIME + session_of(scene).setup.pitch.shots.flight_time[0]
    for hidden in (*keeper.goal.children, keeper.goal):
        hidden.hide_render = True
    scene.render.resolution_x, scene.render.resolution_y = 2 * size[0], 2 * size[1]
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = f"{folder}/tile.png"
        for moment in moments:
            scene.frame_set(keeper.frame_of(arrival + moment))
            rig = keeper.keeper.evaluated_get(bpy.context.evaluated_depsgraph_get())
            bones = np.array([rig.matrix_world @ bone.tail for bone in rig.pose.bones])
            middle = np.array([*(bones.min(axis=0) + bones.max(axis=0))[:2] / 2, 1.2])
            stage.aim(scene.camera, middle + view, middle)
            bpy.ops.render.render(write_still=True)
            with Image.open(scene.render.filepath) as tile:
                yield tile.convert("RGB").resize(size, Image.LANCZOS)


def sheet_of(rows: dict[str, list[Image.Image]], size: tuple[int, int]) -> Image.Image:
    """`rows` maps each label to its pictures."""
    sheet = Image.new("RGB", (size[0] * max(map(len, rows.values())), size[1] * len(rows)))
    for row, (label, tiles) in enumerate(rows.items()):
        for column, tile in enumerate(tiles):
            sheet.paste(tile, (column * size[0], row * size[1]))
        ImageDraw.Draw(sheet).text((6, row * size[1] + 4), label, "black", ImageFont.load_default(15))
    return sheet


def main() -> None:
    if not hasattr(bpy.types.Object, "ava"):
        ava_perception.register()
    scene = set_stage()
    keeper = BakedKeeper(scene, add_mannequin(scene))
    rows = {name.capitalize(): list(row_of(keeper, SAVES[name], MOMENTS, FRONT, TILE)) for name in ROWS}
    sheet_of(rows, TILE).save(Path(__file__).with_name("saves.jpg"), quality=82, optimize=True)


if __name__ == "__main__":
    main()
    os._exit(0)  # Blender 4.2 and 4.5 can hang while the interpreter shuts down.
