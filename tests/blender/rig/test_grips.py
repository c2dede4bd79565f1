"""Fingers close on the prop's own mesh and stay so, by the evaluated bones, skin and prop."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from mathutils import Matrix
from support.acting import TABLE_HEIGHT, add_mark, add_table, misses, person
from support.grips import add_prop, evaluated, held, last_bones, tails
from support.rig_measures import at_rest
from support.scenes import add_box
from support.skins import add_rigify_skin

TAKEN = 36
HANDS = ("hand.L", "hand.R")


def picking_up(rig, kind, frames):
    scene = bpy.context.scene
    scene.render.fps, scene.frame_start, scene.frame_end = 24, 1, frames
    add_table(scene, (0, -0.75))
    prop = add_prop(scene, kind, (-0.1, -0.52, TABLE_HEIGHT), turn=0.3)
    api.add_beat(rig, "pick_up", TAKEN, prop)
    return prop


def assert_gripped(seen):
    assert seen.tails.shape[1] == seen.skin.shape[1] == 5
    assert np.abs(seen.tails).max() < 0.01
    assert -0.007 < seen.skin.min() <= seen.skin.max() < 0.005
    assert seen.slip < 0.005


@pytest.mark.parametrize(("name", "kind"), [("Quaternius", "book"), ("Rocketbox", "mug"), ("Rigify IK", "stick")])
def test_a_prop_is_gripped_and_set_down_live_and_baked(open_character, name, kind):
    character = at_rest(open_character(name))
    rig, scene, hands = character.obj, bpy.context.scene, [arm[2] for arm in character.arms]
    if name.startswith("Rigify"):
        add_rigify_skin(rig, fingers=True)
    api.make_agent(rig)
    prop, mark = picking_up(rig, kind, 108), (-0.25, -0.55, TABLE_HEIGHT)
    api.add_beat(rig, "put_down", 96, add_mark(scene, mark))
    assert_gripped(live := held(rig, hands, prop, range(TAKEN, 96, 4)))
    assert not misses(scene)
    assert live.points[..., 2].min() > TABLE_HEIGHT - 0.001
    for frame in (TAKEN, 96):
        around = held(rig, hands, prop, range(frame - 4, frame + 5))
        assert np.abs(np.diff(around.points, axis=0)).max() < 0.005
    scene.frame_set(108)
    assert evaluated(prop).matrix_world.translation[:] == pytest.approx(mark, abs=0.005)
    if name.startswith("Rigify"):
        api.bake()
        assert held(rig, hands, prop, range(TAKEN, 96, 4)).tails == pytest.approx(live.tails, abs=0.001)


def test_a_cup_stays_upright_in_posed_fingers_while_it_walks_and_sits(scene):
    rig = person(scene, 130).obj
    for bone in rig.pose.bones:
        if bone.name.startswith(("index", "ring")):
            bone.matrix_basis = Matrix.Rotation(0.4, 4, "X")
    cup = picking_up(rig, "cup", 140)
    api.add_beat(rig, "sit", 135, add_box(scene, (1.1, 0.3, 0.22), (0.45, 0.45, 0.44), "Seat"))
    assert_gripped(seen := held(rig, HANDS, cup, range(TAKEN, 140, 4)))
    assert not misses(scene)
    heights = seen.points[..., 2] - seen.points[..., 2].min(axis=1, keepdims=True)
    assert np.abs(heights - heights[0]).max() < 0.003


def test_keyed_fingers_are_left_as_they_are_keyed(scene):
    rig = person(scene, 45).obj
    for frame, size in ((1, 1.0), (45, 1.001)):
        rig.pose.bones["index.02.R"].scale.x = size
        rig.pose.bones["index.02.R"].keyframe_insert("scale", frame=frame)
    cup, shapes = picking_up(rig, "cup", 45), []
    for frame in (1, 45):
        scene.frame_set(frame)
        posed = evaluated(rig)
        to_hand = (posed.matrix_world @ posed.pose.bones["hand.R"].matrix).inverted()
        shapes.append(np.array([to_hand @ tail for tail in tails(rig, last_bones(rig, "hand.R"))]))
    assert shapes[1] == pytest.approx(shapes[0], abs=0.001)
    assert evaluated(cup).matrix_world.translation.z > TABLE_HEIGHT + 0.01
