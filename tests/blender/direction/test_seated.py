"""Sit, Stand and Face as an animator uses them, and characters that the animator has seated."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.session import states
from mathutils import Vector
from support.acting import add_cup, add_mark, add_table, misses, person, place_of
from support.scenes import add_box, assert_same, inventory, key, play, played
from support.seats import add_seat


def seated_person(scene, frames):
    """Posed on a block, facing -Y."""
    one = person(scene, frames)
    for side in "LR":
        for bone, angle in ((f"thigh.{side}", -1.5), (f"shin.{side}", 1.5)):
            one.obj.pose.bones[bone].rotation_mode = "XYZ"
            one.obj.pose.bones[bone].rotation_euler.x = angle
    one.obj.location.z = -0.4
    add_box(scene, (0, 0, -0.05), (20, 20, 0.1), "Floor")
    add_seat(scene, "block", (0, 0), 0.45)
    return one


def test_one_that_the_user_seated_leans_for_a_cup_but_does_not_get_up_for_one(scene):
    one, on_table = seated_person(scene, 130), add_table(scene, (0, -0.9), (1.4, 1.0))
    near, far = add_cup(scene, on_table(0.3, 0.25)), add_cup(scene, on_table(-0.8, -0.7))
    api.add_beat(one.obj, "pick_up", 40, far)
    api.add_beat(one.obj, "pick_up", 100, near)
    hips, head, cup = play(scene, lambda: (one.place("hips"), one.place("head"), place_of(near))).swapaxes(0, 1)
    (miss,) = misses(scene)
    assert (miss.kind, miss.frame, "from where it sits" in miss.detail) == ("cannot", 40, True)
    assert np.ptp(hips, axis=0).max() < 0.01
    assert np.ptp(head[:70], axis=0).max() < 0.06
    assert np.linalg.norm(cup[-1] - cup[0]) > 0.1


def test_told_to_go_it_rises_from_the_users_seat_onto_the_floor(scene):
    one = seated_person(scene, 130)
    api.add_beat(one.obj, "go_to", 120, (0, -2, 0))
    hips, left, right = play(scene, lambda: [one.place(bone) for bone in ("hips", "foot.L", "foot.R")]).swapaxes(0, 1)
    rising = slice((hips[:, 2] > 0.9).argmax())
    assert not misses(scene)
    assert np.minimum(left, right)[:, 2].max() < 0.14
    assert np.ptp(left[rising], axis=0).max() < 0.04
    assert np.linalg.norm(np.diff(hips, axis=0), axis=1).max() * 24 < 1.5
    assert hips[-1] == pytest.approx((0, -2, 0.97), abs=0.06)


def test_two_share_a_bench_and_a_third_is_told_that_a_chair_is_taken(scene):
    bench, chair = add_seat(scene, "bench", (0, -2), 0.45, np.pi), add_seat(scene, "chair", (5, -2), 0.45, np.pi)
    cast = [person(scene, 200, f"P{x}", (x, 0, 0)) for x in (-0.6, 0.6, 4.4, 5.6)]
    for one, frame, seat in zip(cast, (110, 120, 100, 195), (bench, bench, chair, chair), strict=True):
        api.add_beat(one.obj, "sit", frame, seat)
    scene.frame_set(200)
    hips = np.array([one.place("hips") for one in cast])
    assert (hips[:, 2] < 0.65).tolist() == [True, True, True, False]
    assert np.linalg.norm(hips[0] - hips[1]) > 0.5
    assert [(miss.agent, "someone else" in miss.detail) for miss in misses(scene)] == [(cast[3].obj, True)]


def test_it_rides_a_seat_on_a_moving_deck(scene):
    one, deck = person(scene, 150), add_box(scene, (0, 0, -0.05), (8, 8, 0.1), "Deck")
    carrier, chair = add_mark(scene, (0, 0, 0)), add_seat(scene, "chair", (0, -1.2), 0.45, np.pi)
    one.obj.parent = deck.parent = chair.parent = key(carrier, {105: (0, 0, 0), 150: (3, 0, 0.2)})
    api.add_beat(one.obj, "sit", 90, chair)
    on_chair = play(scene, lambda: one.place("hips") - place_of(chair))
    assert np.ptp(on_chair[112:], axis=0).max() < 0.01
    assert on_chair[-1, 2] < 0.62


def test_an_edit_of_what_it_faces_resumes_to_a_cold_take_and_is_saved(scene, tmp_path):
    one, mark = person(scene, 90), add_mark(scene, (4, -1, 0))
    beat = api.add_beat(one.obj, "go_to", 80, (0, -1, 0), facing=(-4, -1, 0))

    def ends_facing():
        bpy.context.scene.frame_set(80)
        return one.carried("hips", one.forward)

    assert ends_facing().angle(Vector((-1, 0, 0))) < 0.15
    beat.facing = mark
    assert ends_facing().angle(Vector((1, 0, 0))) < 0.15
    resumed = played(scene, one.obj)
    states.forget_all()
    assert_same(played(scene, one.obj), resumed)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "facing.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "facing.blend"))
    assert_same(played(bpy.context.scene, bpy.data.objects["Mannequin"]), resumed)


def test_the_operator_offers_each_kind_and_stand_faces_the_other_selected_object(scene):
    one, mark = person(scene, 12), add_mark(scene, (3, -2, 0))
    for obj in (mark, one.obj):
        obj.select_set(True)
    bpy.context.view_layer.objects.active = one.obj
    for kind in ("sit", "stand", "face"):
        assert bpy.ops.ava.add_beat(kind=kind) == {"FINISHED"}
    beats = one.obj.ava_direction.beats
    assert [(beat.target, beat.facing) for beat in beats] == [(mark, None), (None, mark), (mark, None)]


def test_bad_ones_are_refused_and_change_nothing(scene):
    one, mark = person(scene, 12), add_mark(scene, (3, -2, 1.2))
    before = inventory()
    for arguments, options, cause in (
        (("sit", 5), {}, "needs a target"),
        (("face", 5), {}, "needs a target"),
        (("stand", 5, mark), {}, "has no target"),
        (("throw", 5, mark), {"facing": mark}, "Leave out 'facing', which is for go_to, sit, stand"),
        (("sit", 5, mark), {"facing": "north"}, "nothing to face"),
        (("sit", 5, mark), {"facing": one.obj}, "its own target"),
    ):
        with pytest.raises(api.AvaError, match=cause):
            api.add_beat(one.obj, *arguments, **options)
    assert inventory() == before
    assert not one.obj.ava_direction.beats


def test_it_leans_no_further_to_put_a_cup_back_than_to_take_it(scene):
    one, on_table = person(scene, 130), add_table(scene, (0, -0.85))
    api.add_beat(one.obj, "pick_up", 45, add_cup(scene, on_table(-0.3, 0.7)))
    api.add_beat(one.obj, "put_down", 110, on_table(-0.3, 0.7))
    lean = play(scene, lambda: np.degrees((one.place("neck") - one.place("hips")).angle(Vector((0, 0, 1)))))
    assert lean[70:].max() < lean[:70].max() + 5
