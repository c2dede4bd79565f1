"""Beats land on their frames on other people's rigs, by the evaluated bones and props."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from mathutils import Matrix, Vector
from support.acting import CUP_HEIGHT, add_cup, add_mark, add_table, misses, place_of
from support.rig_measures import at_rest
from support.scenes import play

RIGS = ["Quaternius", "Rocketbox", "Rigify IK"]
# Metres from the wrist to the middle of a cup in the hand.
IN_HAND = 0.19


@pytest.fixture(params=RIGS)
def actor(request, open_character):
    character = at_rest(open_character(request.param))
    bpy.context.scene.render.fps, bpy.context.scene.frame_start = 24, 1
    api.make_agent(character.obj)
    return character


def on_the_floor(actor, degrees, distance):
    ahead = (actor.obj.matrix_world.to_3x3() @ Vector(actor.forward)).normalized()
    return (actor.place(actor.head) + Matrix.Rotation(np.radians(degrees), 3, "Z") @ ahead * distance).xy.to_3d()


def test_looks_arrive_on_their_frames(actor):
    scene = bpy.context.scene
    scene.frame_end = 125
    looks = {24: actor.beside(20, 10), 54: actor.beside(-65, -15), 120: actor.beside(130)}
    for frame, point in looks.items():
        api.add_beat(actor.obj, "look", frame, add_mark(scene, point))
    errors = play(scene, lambda: [actor.aim_error(point) for point in looks.values()])
    for frame, error in zip(looks, errors.T, strict=True):
        arrived = (error[frame - 12 :] < (3 if actor.eyes else 6)).argmax() + frame - 11
        assert arrived == pytest.approx(frame, abs=1), (frame, error[frame - 6 : frame + 4].round())
    assert not misses(scene)


def test_a_cup_is_fetched_put_down_taken_again_and_thrown_on_time(actor):
    scene = bpy.context.scene
    scene.frame_end = 360
    on_table = add_table(scene, on_the_floor(actor, 60, 2.2), turn=0.5)
    cup, mark, aim = add_cup(scene, on_table(0.5, -0.4)), on_table(-0.4, 0.3), on_the_floor(actor, -90, 3)
    for beat in (("pick_up", 110, cup), ("put_down", 210, mark), ("pick_up", 260, cup), ("throw", 330, aim)):
        api.add_beat(actor.obj, *beat)
    places = play(scene, lambda: [place_of(cup), *(actor.place(arm[2]) for arm in actor.arms)])
    cups, gap = places[:, 0], np.linalg.norm(places[:, 1:] - places[:, :1], axis=-1).min(axis=1)
    assert not misses(scene)
    assert gap[109] < IN_HAND < gap[100]
    assert np.linalg.norm(cups[108] - cups[0]) < 0.005 < np.linalg.norm(cups[118] - cups[0])
    assert np.linalg.norm(cups[225] - (mark + Vector((0, 0, CUP_HEIGHT / 2)))) < 0.02
    # It is free once it falls as gravity has it.
    is_free = np.linalg.norm(np.diff(cups, 2, axis=0) * 24**2 - (0, 0, -9.81), axis=1) < 1.5
    assert (is_free[300:-2] & is_free[301:-1] & is_free[302:]).argmax() + 301 == pytest.approx(330, abs=1)
    assert np.linalg.norm(cups[335:, :2] - aim.xy, axis=1).min() < 0.3
