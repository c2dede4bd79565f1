"""Give, Point and Wave on mannequins. Those of a test share one take, far apart."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.session import states
from mathutils import Vector
from support.acting import TABLE_HEIGHT, add_mark, add_table, add_thing, misses, person, place_of
from support.giving import AT_HAND, add_prop, assert_given, gap, handing, seat
from support.rigs import import_sample
from support.scenes import inventory, play


def pair(scene, frames, y, apart=1.2, taker_faces=-9, sizes=(1, 1)):
    """Two along x, and a cup that the first picks up on frame 28."""
    giver = person(scene, frames, f"Giver {y}", (0, y, 0), (9, y))
    taker = person(scene, frames, f"Taker {y}", (apart, y, 0), (taker_faces, y))
    for one, size in zip((giver, taker), sizes, strict=True):
        one.obj.scale, one.obj.ava.vision_range = (size,) * 3, 6
    cup = add_prop(scene, "cup", (0.42 * sizes[0], y - 0.3 * sizes[0], TABLE_HEIGHT * sizes[0]))
    api.add_beat(giver.obj, "pick_up", 28, cup)
    return giver, taker, cup


def missed_gives(scene):
    return {miss.agent: miss.detail for miss in misses(scene) if miss.detail.startswith("Give")}


def test_a_cup_changes_hands_on_its_frame_however_the_two_are_placed(scene):
    frames, frame, sizes = 150, 124, (0.6, 1.5)
    walks_up, goes_round = pair(scene, frames, 0, 2.4), pair(scene, frames, 20, taker_faces=9)
    at_table, comes_for_it = pair(scene, frames, 40, 1.4), pair(scene, frames, 60, 2.2)
    child_and_giant = pair(scene, frames, 80, 2.0, sizes=sizes)
    add_table(scene, (0.7, 40), (0.8, 1.2))
    for one in (*at_table[:2], comes_for_it[0]):
        seat(one)
    pairs = walks_up, goes_round, at_table, comes_for_it, child_and_giant
    for giver, taker, _ in pairs:
        api.add_beat(giver.obj, "give", frame, taker.obj)
    seen = play(scene, lambda: [handing(*one) for one in pairs])
    assert not missed_gives(scene)
    for row, one in enumerate(pairs):
        assert_given(seen[:, row], frame, sizes if one is child_and_giant else (1, 1))
    felt = [(event.agent, event.stimulus, event.frame) for event in api.events() if event.kind == "contact"]
    for _, taker, cup in pairs:
        assert next(at for *who, at in felt if who == [taker.obj, cup]) == pytest.approx(frame, abs=1)
    assert seen[frame - 20 :, 2, 2].min() > TABLE_HEIGHT + 0.05


def test_a_taker_that_cannot_see_the_offer_or_reach_it_leaves_it_with_the_giver(scene):
    blind, too_far = pair(scene, 112, 0), pair(scene, 112, 20, 3.0)
    blind[1].obj.ava.vision_range = 0.1
    for one in too_far[:2]:
        seat(one)
    for giver, taker, _ in (blind, too_far):
        api.add_beat(giver.obj, "give", 66, taker.obj)
    gaps = play(scene, lambda: [handing(*one)[3:] for one in (blind, too_far)])
    reasons = missed_gives(scene)
    assert "did not see the offer" in reasons[blind[0].obj]
    assert "cannot reach each other" in reasons[too_far[0].obj]
    assert gaps[40:, :, 0].max() < AT_HAND < 0.35 < gaps[40:, :, 1].min()


def test_each_hand_has_its_own_prop_and_the_last_taken_goes_first(scene):
    giver, taker, cup = pair(scene, 250, 0)
    book, mark = add_prop(scene, "book", (0.42, 0.3, TABLE_HEIGHT)), Vector((0.42, -0.3, TABLE_HEIGHT))
    for one, *beat in (
        (giver, "pick_up", 66, book),
        (giver, "give", 116, taker.obj),
        (taker, "give", 164, giver.obj),
        (giver, "pick_up", 190, cup),
        (giver, "put_down", 226, mark),
    ):
        api.add_beat(one.obj, *beat)
    seen = play(scene, lambda: [handing(giver, taker, book), handing(taker, giver, book), handing(giver, taker, cup)])
    assert not [miss for miss in misses(scene) if miss.frame > 66]
    assert_given(seen[:, 0], 116)
    assert_given(seen[:, 1], 164)
    assert seen[30:224, 2, 3].max() < AT_HAND
    assert place_of(cup)[:] == pytest.approx((mark + Vector((0, 0, 0.05)))[:], abs=0.02)
    assert gap(giver, book) < AT_HAND


def aim_of(character, point):
    """Of the arm that is nearest to that: its degrees off the point, its index finger's, and how straight it is."""

    def off(start, end):
        return np.degrees((end - start).angle(Vector(point) - start))

    def of(side, arm):
        shoulder, elbow, wrist = map(character.place, arm)
        index = [bone for bone in character.obj.pose.bones if "index" in bone.name and bone.name.endswith(side)]
        knuckle, tip = (character.obj.matrix_world @ end for end in (index[0].head, index[-1].tail))
        span = (elbow - shoulder).length + (wrist - elbow).length
        return off(shoulder, wrist), off(knuckle, tip), (wrist - shoulder).length / span

    return min(map(of, "LR", character.arms))


def test_it_points_and_waves_on_the_frame_whatever_else_it_is_doing(scene):
    names = "behind", "walking", "seated", "tracking", "holding", "waving", "waving on its way"
    cast = {name: person(scene, 84, name, (20 * place, 0, 0)) for place, name in enumerate(names)}
    offsets = (0.5, 4, 2.5), (3, -5, 1.5), (-2, 2, 1), (-2, -4, 3), (-2, -2, 1)
    marks = [add_mark(scene, cast[name].obj.location + Vector(one)) for name, one in zip(names, offsets, strict=False)]
    marks[3].keyframe_insert("location", frame=40)
    marks[3].location.x += 4
    marks[3].keyframe_insert("location", frame=110)
    seat(cast["seated"])
    api.add_beat(cast["walking"].obj, "go_to", 120, (20, -5, 0))
    api.add_beat(cast["holding"].obj, "pick_up", 28, cup := add_prop(scene, "cup", (79.75, -0.45, TABLE_HEIGHT)))
    api.set_route(cast["waving on its way"].obj, [(120, -9, 0)])
    for name, mark in zip(names, marks, strict=False):
        api.add_beat(cast[name].obj, "point", 70, mark)
    api.add_beat(cast["waving"].obj, "wave", 70)
    api.add_beat(cast["waving on its way"].obj, "wave", 70, (119, -9, 1.6))
    seen = play(scene, lambda: [[one.place(bone) for bone in ("hips", *one.arms[1])] for one in cast.values()])
    scene.frame_set(70)
    for name, mark in zip(names, marks, strict=False):
        arm, finger, straight = aim_of(cast[name], place_of(mark))
        assert max(arm, finger) < 8, name
        assert straight > 0.95, name
    assert gap(cast["holding"], cup) < AT_HAND
    hips, shoulder, _, wrist = seen.transpose(2, 0, 1, 3)
    assert (np.linalg.norm(hips[75, [1, 6]] - hips[63, [1, 6]], axis=1) > 0.4).all(), "they walk on"
    raised = (wrist - shoulder)[:, 5:]
    assert (raised[45, :, 2] < -0.3).all()
    assert (raised[66:, :, 2] > 0.05).all()
    assert (np.linalg.norm(np.ptp(raised[64:76, :, :2], axis=0), axis=1) > 0.1).all(), "whichever way it faces"
    assert not [miss for miss in misses(scene) if miss.frame == 70]
    states.forget_all()
    scene.frame_set(84)
    assert cast["waving"].place("hand.R")[:] == pytest.approx(wrist[-1, 5], abs=1e-5)


def test_a_give_to_what_cannot_take_is_refused_and_changes_nothing(scene, samples):
    one, thing, fox = person(scene, 12), add_thing(scene, (1, 0, 1)), import_sample(samples, "Fox")
    api.make_agent(fox)
    before = inventory()
    for giver, target, cause in (
        (one.obj, None, "needs another agent"),
        (one.obj, (1, 2, 3), "needs another agent"),
        (one.obj, one.obj, "its own target"),
        (one.obj, thing, "not an agent.*Make Agent"),
        (one.obj, fox, "cannot take anything: no pair of human arms"),
        (fox, one.obj, "cannot give: no pair of human arms"),
    ):
        with pytest.raises(api.AvaError, match=cause):
            api.add_beat(giver, "give", 5, target)
    bpy.ops.object.select_all(action="DESELECT")
    bpy.context.view_layer.objects.active = one.obj
    with pytest.raises(RuntimeError, match="needs another agent"):
        bpy.ops.ava.add_beat(kind="give")
    assert inventory() == before
    assert not any(obj.ava_direction.beats or obj.ava_stimulus.is_stimulus for obj in (one.obj, fox))
