"""Fingers and props on other people's rigs: picked up, given, carried off and sat down with. It needs AVA_SAMPLES."""

import os
import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

import ava_perception
from ava_perception import api
from support import acting, grips
from support.rigs import import_sample, rigify_human
from support.scenes import add_box
from support.skins import add_rigify_skin

HANDS = {
    "Quaternius": ("hand_l", "hand_r"),
    "Rocketbox": ("Bip01 L Hand", "Bip01 R Hand"),
    "Rigify": ("DEF-hand.L", "DEF-hand.R"),
}
PICK_UP_FRAME = 36
GIVE_FRAME = 105
SIT_FRAME = 205
FRAME_STEP = 3


def save_cast(path: str) -> dict[str, str]:
    """Returns the name of each one's armature."""
    bpy.ops.wm.read_homefile(use_empty=True)
    rigs = {name: import_sample(Path(os.environ["AVA_SAMPLES"]), name) for name in ("Quaternius", "Rocketbox")}
    for rig in rigs.values():
        rig.animation_data_clear()
        for bone in rig.pose.bones:
            bone.matrix_basis.identity()
    bpy.ops.object.select_all(action="DESELECT")
    rigs["Rigify"] = rigify_human()
    add_rigify_skin(rigs["Rigify"], fingers=True)
    bpy.ops.wm.save_as_mainfile(filepath=path)
    return {name: rig.name for name, rig in rigs.items()}


def hand_over(path: str, cast: dict[str, str], giver: str, taker: str, kind: str) -> None:
    bpy.ops.wm.open_mainfile(filepath=path, load_ui=False)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = 24, 1, SIT_FRAME + 6
    rigs = {name: scene.objects[own] for name, own in cast.items()}
    for name in set(cast) - {giver}:
        place = Matrix.Translation((1.1, -0.1, 0) if name == taker else (9, 9, 0))
        rigs[name].matrix_world = place @ Matrix.Rotation(-np.pi / 2, 4, "Z") @ rigs[name].matrix_world
    bpy.context.view_layer.update()
    api.make_agent([rigs[giver], rigs[taker]])
    acting.add_table(scene, (-0.3, -0.8))
    prop = grips.add_prop(scene, kind, (-0.1, -0.52, acting.TABLE_HEIGHT), turn=0.3)
    api.add_beat(rigs[giver], "pick_up", PICK_UP_FRAME, prop)
    api.add_beat(rigs[giver], "give", GIVE_FRAME, rigs[taker])
    api.add_beat(rigs[taker], "sit", SIT_FRAME, add_box(scene, (2, 0.6, 0.22), (0.45, 0.45, 0.44), "Seat"))
    for name, first, last in ((giver, PICK_UP_FRAME, GIVE_FRAME), (taker, GIVE_FRAME, scene.frame_end)):
        seen = grips.held(rigs[name], HANDS[name], prop, range(first, last, FRAME_STEP))
        print(
            f"{name} {'gives' if name == giver else 'takes'} a {kind}: bones end within "
            f"{np.abs(seen.tails).max() * 1000:.1f} mm, skin {seen.skin.min() * 1000:.1f} to "
            f"{seen.skin.max() * 1000:.1f} mm, slip {seen.slip * 1000:.1f} mm",
            flush=True,
        )
    felt = (event for event in api.events() if event.kind == "contact" and event.stimulus == prop)
    frames = [event.frame - GIVE_FRAME for event in felt if event.agent == rigs[taker]]
    scene.frame_set(PICK_UP_FRAME)
    hand = min(HANDS[giver], key=lambda one: (grips.tails(rigs[giver], [one])[0] - prop.location).length)
    lowest = min(tail.z for tail in grips.tails(rigs[giver], grips.last_bones(rigs[giver], hand)))
    print(
        f"  Taken {np.round(frames[:1], 2)} frames after the beat. "
        f"As it is picked up, the lowest fingertip is {(lowest - acting.TABLE_HEIGHT) * 1000:.0f} mm over the table",
        flush=True,
    )
    for miss in acting.misses(scene):
        print(f"  {miss.detail}", flush=True)


if __name__ == "__main__":
    ava_perception.register()
    with tempfile.TemporaryDirectory() as folder:
        file = str(Path(folder) / "cast.blend")
        armatures, names = save_cast(file), list(HANDS)
        for prop_kind in ("cup", "book", "stick"):
            for one, other in zip(names, names[1:] + names[:1], strict=True):
                hand_over(file, armatures, one, other, prop_kind)
    os._exit(0)
