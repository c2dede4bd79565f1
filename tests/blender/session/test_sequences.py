"""Random sequences of what an animator does. After any of them, playback equals a run from cold."""

import random

import bpy
import pytest
from ava_perception import api
from ava_perception.blender import rig as rigging
from ava_perception.blender.data.members import is_agent
from ava_perception.blender.session import states
from ava_perception.blender.stock.mannequin import add_mannequin
from support.scenes import add_box, assert_same, inventory, passing_ball, played

FRAMES = 14


def character():
    return next(obj for obj in bpy.data.objects if obj.get("character"))


def scrub(dice):
    bpy.context.scene.frame_set(dice.randint(-2, FRAMES + 3), subframe=dice.choice([0, 0.5]))


def move_ball(dice):
    bpy.data.objects["Ball"].delta_location.x = dice.uniform(-2, 2)


def move_wall(dice):
    bpy.data.objects["Wall"].location.x = dice.uniform(-3, 3)


def turn(dice):
    character().rotation_euler.z = dice.uniform(-1, 1)


def tune(dice):
    if is_agent(character()):
        character().ava.seed = dice.randint(0, 99)
        character().ava.behaviour = dice.choice(["look", "reach"])


def bake(dice):
    if is_agent(character()):
        api.bake()


def go_live(dice):
    api.go_live()


def make_or_remove(dice):
    (api.remove_agent if is_agent(character()) else api.make_agent)(character())


@pytest.mark.parametrize("seed", range(5))
def test_edit_scrub_undo_bake_and_remove(scene, seed):
    dice = random.Random(seed)
    scene.frame_end = FRAMES
    add_mannequin(scene)["character"] = True
    passing_ball(scene), add_box(scene, (3, -1.5, 1), (1, 0.1, 3))
    before = inventory()
    api.make_agent(character())
    bpy.ops.ed.undo_push()
    depth = 0
    for _ in range(16):
        step = dice.choice([scrub, scrub, move_ball, move_wall, turn, tune, bake, go_live, make_or_remove, None, None])
        if step:
            step(dice)
            bpy.ops.ed.undo_push()
            depth += 1
        elif depth:
            bpy.ops.ed.undo()
            depth -= 1
        scene = bpy.context.scene
        if is_agent(character()) and not rigging.is_baked(character()) and dice.random() < 0.5:
            warm = played(scene, character(), [FRAMES])
            states.drop(scene)
            assert_same(played(scene, character(), [FRAMES]), warm)
    if is_agent(character()):
        api.remove_agent(character())
    scene.frame_set(1)
    assert inventory() == before


def test_undo_redo_delete_rename_and_another_file_raise_no_error(scene, tmp_path):
    scene.frame_end = FRAMES
    add_mannequin(scene)["character"] = True
    passing_ball(scene)
    bpy.ops.ed.undo_push()
    api.make_agent(character())
    bpy.ops.ed.undo_push()
    expected = played(scene, character())
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "live.blend"), copy=True)
    bpy.ops.ed.undo()
    assert not is_agent(character())
    played(bpy.context.scene, character(), [5])
    bpy.ops.ed.redo()
    assert_same(played(bpy.context.scene, character()), expected)
    character().name = "Renamed"
    bpy.data.objects.remove(bpy.data.objects["Ball"])
    played(bpy.context.scene, character(), [5])
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "live.blend"))
    assert_same(played(bpy.context.scene, character()), expected)
