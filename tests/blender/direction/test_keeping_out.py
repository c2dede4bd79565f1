"""Bodies keep out of each other, of furniture and of themselves, as measured on the evaluated skin."""

import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.rig.lifecycle import current_plan
from ava_perception.motion.body.figure import Figure
from support import rooms
from support.acting import add_cup, misses
from support.scenes import played

DEEPEST = 0.02


def assert_keeps_out(room, first=1):
    worst = room.depths(range(first, room.scene.frame_end + 1, 2))
    assert not {kind: one for kind, one in worst.items() if one[0] > DEEPEST}
    assert not [event.detail for event in misses(room.scene)]


def test_the_measure_gives_the_move_that_parts_two_hulls():
    cube = np.array([(x, y, z) for x in (0, 0.2) for y in (0, 0.2) for z in (0, 0.2)])
    assert rooms.Hull(cube).overlap(rooms.Hull(cube + np.array([0.15, 0.02, 0.03]))) == pytest.approx(0.05, abs=0.004)
    assert rooms.Hull(cube).overlap(rooms.Hull(cube + np.array([0.21, 0, 0]))) == 0


def test_two_who_bend_over_one_table_do_not_meet_and_a_bake_agrees(scene):
    room = rooms.empty_room(scene, 100)
    room.add("Table", rooms.table(0.8, 0.7, 0.45), (0, 0))
    for person, side in enumerate((1, -1)):
        room.people.append(rooms.add_person(scene, "Mannequin", (0, 1.1 * side), np.pi * person))
        room.beat(person, "pick_up", 76 + 3 * person, add_cup(scene, (0, 0.12 * side, 0.45)))
    assert_keeps_out(room)
    frames = (90, 60, 78)
    live = played(scene, room.people[1], frames)
    api.bake(scene)
    assert np.abs(played(scene, room.people[1], frames) - live).max() < 1e-3


@pytest.mark.parametrize("level", [0.4, 0.85])
def test_a_head_keeps_out_of_the_shelf_above(scene, level):
    room = rooms.empty_room(scene, 90)
    room.add("Shelves", [((0, 0, one - 0.015), (1.2, 0.32, 0.03)) for one in (0.4, 0.85, 1.3, 1.75)], (0, -1))
    room.people.append(rooms.add_person(scene, "Mannequin", (0, 0)))
    room.beat(0, "pick_up", 60, add_cup(scene, (0.1, -0.92, level)))
    assert_keeps_out(room, 20)


def test_one_who_passes_goes_round_the_head_of_one_who_stoops(scene):
    room = rooms.empty_room(scene, 90)
    room.people += [rooms.add_person(scene, "Mannequin", *one) for one in (((0, 0),), ((-2, -0.55), np.pi / 2))]
    room.beat(0, "pick_up", 52, add_cup(scene, (0, -0.45, 0)))
    room.beat(1, "go_to", 88, (1.6, -0.55, 0))
    assert_keeps_out(room, 20)


def test_hands_keep_out_of_a_fat_suit_and_a_jump_out_of_a_lamp(scene):
    room = rooms.empty_room(scene, 150)
    room.add("Lamp", [((0, 0, 2.12), (0.4, 0.4, 0.2))], (0, 0))
    room.people.append(rooms.add_person(scene, "Fat", (0, 0)))
    room.beat(0, "jump", 20)
    room.beat(0, "sit", 130, room.add("Chair", rooms.chair(), (0.9, 0.3))[0])
    assert_keeps_out(room)


def test_a_fat_suit_sits_and_rises_behind_a_table_and_a_cheer_stops_at_a_cupboard(scene):
    room = rooms.empty_room(scene, 130)
    room.add("Table", rooms.table(1.1, 0.75), (0, -0.875))
    room.add("Counter", [((0, 0, 0.45), (1.6, 0.6, 0.9)), ((0, -0.125, 1.75), (1.6, 0.35, 0.7))], (3, -0.55))
    room.people += [rooms.add_person(scene, *one) for one in (("Fat", (0.7, -0.15), -1.0), ("Mannequin", (3, 0)))]
    room.beat(0, "sit", 65, room.add("Chair", rooms.chair(), (0, 0))[0])
    room.beat(0, "stand", 125)
    room.beat(1, "jump", 25)
    room.beat(1, "cheer", 60)
    assert_keeps_out(room)


def test_a_helmet_that_hangs_from_a_bone_is_measured(scene, samples):
    rig = rooms.add_person(scene, "KayKit", (0, 0), samples=samples)
    head, figure = rooms.Skin(scene, rig).parts()["head"], Figure(current_plan(scene, rig).fit.body)
    assert figure.is_bulky[0]
    assert figure.crown[0] == pytest.approx(head.high[2], abs=0.03)


def test_a_stout_knight_at_ease_has_its_hands_out_of_its_armour(scene, samples):
    room = rooms.empty_room(scene, 10)
    room.people.append(rooms.add_person(scene, "KayKit", (0, 0), samples=samples))
    assert room.depths([2, 10])["hand in self"][0] < DEEPEST


def test_a_cup_is_handed_to_one_who_sits_with_no_head_in_the_way(scene):
    room = rooms.empty_room(scene, 135)
    room.add("Table", rooms.table(0.5, 0.5), (0.9, -0.9))
    room.people += [rooms.add_person(scene, "Mannequin", *one) for one in (((0.3, -0.9), np.pi / 2), ((0, -0.1),))]
    room.beat(1, "sit", 60, room.add("Chair", rooms.chair(), (0, 0.35))[0])
    room.beat(0, "pick_up", 35, add_cup(scene, (0.8, -0.9, 0.76)))
    room.beat(0, "give", 125, room.people[1])
    worst = room.depths(range(61, 136, 2))
    assert max(worst["trunk in other"][0], worst["trunk in furniture"][0]) < DEEPEST
    assert not [event.detail for event in misses(scene)]


def test_a_large_head_keeps_out_of_the_floor_as_it_picks_up(scene, samples):
    room = rooms.empty_room(scene, 56)
    room.people.append(rooms.add_person(scene, "KayKit", (0, 0), samples=samples))
    room.beat(0, "pick_up", 40, cup := add_cup(scene, (0, -0.35, 0)))
    assert room.depths(range(20, 57, 3))["trunk in furniture"][0] < DEEPEST
    assert cup.matrix_world.translation.z > 0.15


def test_with_no_floor_the_feet_stay_out_of_a_cupboard_and_come_to_rest(scene):
    scene.render.fps, scene.frame_end = rooms.FPS, 140
    room = rooms.Room(scene)
    room.add("Cupboard", [((0, 0, 0.45), (1.6, 0.8, 0.9))], (0, -0.75))
    room.people.append(rig := rooms.add_person(scene, "Mannequin", (0, 0)))
    rig.ava.liveliness = 0
    room.beat(0, "pick_up", 60, add_cup(scene, (0.3, -0.7, 0.9)))
    ankles = []
    for frame in range(100, 141):
        scene.frame_set(frame)
        ankles.append([rig.matrix_world @ rig.pose.bones[name].head for name in ("foot.L", "foot.R")])
    assert np.ptp(ankles, axis=0).max() < 0.01
    assert np.min(np.array(ankles)[..., 1]) > -0.2
