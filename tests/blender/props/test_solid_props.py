"""Props ride on moving meshes, are hit by them, and meet each other. Stations that are far apart share one take."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.session import states
from support.acting import misses, person
from support.grips import held
from support.penalty_scene import shoot, spectator_in
from support.scenes import add_ball, add_box, assert_same, difference, key, played, watcher

CUP, BOOK = (0.08, 0.08, 0.1), (0.16, 0.24, 0.03)
TOP = 1.0
FRAMES = 36


def prop(scene, foot, size=None):
    """A box that stands on `foot`, or without a size a ball."""
    made = add_box(scene, foot, size, "Prop") if size else add_ball(scene, foot)
    made.location.z += size[2] / 2 if size else 0.11
    api.add_stimulus(made)
    made.ava_stimulus.take_over = True
    return made


def table(scene, x, size=(1.2, 1.2)):
    return add_box(scene, (x, 5, TOP - 0.02), (*size, 0.04), "Table")


def slide(obj, shifts):
    home = np.array(obj.location)
    return key(obj, {frame: home + shift for frame, shift in shifts.items()})


def empty(scene, place):
    made = bpy.data.objects.new("Pivot", None)
    made.location = place
    scene.collection.objects.link(made)
    return made


def follow(scene, objects, frames=None):
    """By object, its matrices (frames, 4, 4) without their scale."""
    found = {}
    for frame in frames or range(1, scene.frame_end + 1):
        scene.frame_set(frame)
        found[frame] = [
            np.array(obj.matrix_world.LocRotScale(*obj.matrix_world.decompose()[:2], None)) for obj in objects
        ]
    assert api.last_error() is None
    return dict(zip(objects, np.array([found[frame] for frame in sorted(found)]).swapaxes(0, 1), strict=True))


def assert_rides(rider, carrier):
    relative = np.linalg.inv(carrier) @ rider
    assert_same(relative, relative[:1], metres=1e-4, degrees=0.02)


@pytest.fixture
def watched(scene):
    watcher(scene, frames=FRAMES).ava.liveliness = 0
    return scene


def test_props_stay_exactly_put_on_what_slides_turns_or_rises_live_scrubbed_and_baked(watched):
    scene, pairs = watched, []
    cart = table(scene, 0)
    pairs += [(prop(scene, (0, 5, TOP), BOOK), cart), (prop(scene, (0, 5, TOP + BOOK[2]), CUP), cart)]
    pairs.append((prop(scene, (CUP[0] + 0.3, 5, TOP + 0.004), CUP), cart))
    slide(cart, {4: (0, 0, 0), 24: (1, 0, 0)})

    turntable, pivot = table(scene, 0), empty(scene, (4, 0, 0))
    turntable.parent, turntable.location.y, pivot.location.y = pivot, 0.1, 5
    pairs.append((prop(scene, (4.4, 5, TOP), CUP), turntable))
    key(pivot, {1: (0, 0, 0), 30: (0, 0, 2.5)}, "rotation_euler")

    lift = table(scene, 8)
    lift.constraints.new("COPY_LOCATION").target = slide(empty(scene, lift.location), {3: 0, 15: (0, 0, 0.6), 30: 0})
    pairs += [(prop(scene, (8, 5, TOP), CUP), lift), (prop(scene, (8.3, 5, TOP)), lift)]

    tray = prop(scene, (12, 5, TOP), (0.5, 0.3, 0.02))
    pairs.append((prop(scene, (12.1, 5, TOP + 0.02), CUP), tray))
    key(slide(tray, {2: 0, 30: (0.4, 0, 0.3)}), {2: (0, 0, 0), 30: (0, 0.2, 1)}, "rotation_euler")

    objects = list({obj for pair in pairs for obj in pair})
    live = follow(scene, objects)
    for rider, carrier in pairs:
        assert difference(live[carrier], live[carrier][:1])[0] > 0.1
        assert_rides(live[rider], live[carrier])
    states.drop(scene)
    scrubbed = follow(scene, objects, [20, 3, FRAMES, *range(1, FRAMES + 1)])
    api.bake(scene)
    baked = follow(scene, objects)
    for obj in objects:
        assert_same(scrubbed[obj], live[obj])
        assert_same(baked[obj], live[obj], 1e-4, 0.02)


def test_a_late_edit_of_a_carrier_resumes_the_take_and_plays_as_from_cold(scene):
    rig = watcher(scene, frames=72)
    lift = slide(add_box(scene, (0, 0, -0.05), (3, 3, 0.1), "Lift"), {2: 0, 62: (0.3, 0, 1), 72: (0.3, 0, 1)})
    riders = [prop(scene, (1, 1, 0), BOOK), prop(scene, (1, 1, BOOK[2]), CUP)]
    follow(scene, riders, [72])
    first_record = states.peek(scene).take.records[0]
    key(lift, {72: (0.6, 0, 1)})
    edited, poses = follow(scene, [*riders, lift], range(60, 73)), played(scene, rig, range(60, 73))
    assert states.peek(scene).take.records[0] is first_record
    assert_rides(edited[riders[1]], edited[lift])
    states.drop(scene)
    assert_same(follow(scene, riders, range(60, 73))[riders[1]], edited[riders[1]])
    assert_same(played(scene, rig, range(60, 73)), poses)


def test_props_come_off_what_tilts_is_snatched_away_or_vanishes(watched):
    scene = watched
    tilting, snatched, vanishing = (table(scene, x, (0.5, 0.5)) for x in (0, 4, 8))
    book, ball = prop(scene, (0, 4.9, TOP), BOOK), prop(scene, (0, 5.15, TOP))
    left, dropped = prop(scene, (4, 5, TOP), CUP), prop(scene, (8, 5, TOP), CUP)
    key(tilting, {1: (0, 0, 0), 19: (0, np.radians(45), 0)}, "rotation_euler")
    slide(snatched, {4: 0, 8: (1, 0, 0)})
    key(vanishing, {1: False, 5: True}, "hide_render")
    key(prop(scene, (12, 5, TOP), BOOK), {1: False, 5: True}, "hide_render")
    unbooked = prop(scene, (12, 5, TOP + BOOK[2]), CUP)
    seen = follow(scene, [tilting, book, ball, left, dropped, unbooked])
    assert_rides(seen[book][:11], seen[tilting][:11])
    assert seen[ball][10, 0, 3] > 0.08
    for one in (book, ball, left, dropped, unbooked):
        assert 0 < seen[one][-1, 2, 3] < 0.6
    assert abs(seen[left][-1, 0, 3] - 4) < 0.4


def test_a_moving_mesh_hits_a_ball_and_pushes_a_cup_and_leaves_an_animated_prop_alone(watched):
    scene = watched
    table(scene, 0, (0.1, 0.1)), table(scene, 40)
    ball, cup = prop(scene, (0, 5, TOP)), prop(scene, (40, 5, TOP), (0.1, 0.1, 0.06))
    bat, hands = add_box(scene, (0, 0.5, 0), (0.05, 0.9, 0.05), "Bat"), empty(scene, (0, 4.3, TOP + 0.11))
    bat.parent = key(hands, {1: (0, 0, 2.2), 3: (0, 0, 2), 8: (0, 0, -1)}, "rotation_euler")
    slide(add_box(scene, (39.8, 5, TOP + 0.06), (0.1, 0.4, 0.1), "Pusher"), {1: 0, 20: (0.4, 0, 0)})
    keyed = slide(prop(scene, (50, 5, TOP), CUP), {20: 0, 30: (0, 1, 0)})
    slide(add_box(scene, (49.5, 5, TOP), (0.1, 0.4, 0.4), "Pusher"), {1: 0, 15: (1, 0, 0)})
    seen = {obj: path[:, :3, 3] for obj, path in follow(scene, [ball, cup, keyed]).items()}
    swing = 3 / 5 * 24 * 0.7
    assert swing < np.linalg.norm(seen[ball][8] - seen[ball][7]) * 24 < 2 * swing
    assert seen[cup][-1] == pytest.approx((40.31, 5, TOP + 0.03), abs=0.02)
    assert seen[keyed][-1] == pytest.approx((50, 6, TOP + 0.05), abs=1e-5)


def test_a_ball_knocks_a_cup_over_and_two_balls_bounce_apart(watched):
    scene = watched
    table(scene, 0, (6, 2))
    cup, aside = prop(scene, (0, 5, TOP), (0.07, 0.07, 0.16)), prop(scene, (0, 5.18, TOP), CUP)
    thrown = slide(prop(scene, (-1, 5, TOP + 0.08)), {1: 0, 17: (2, 0, 0)})
    left, right = (slide(prop(scene, (20 + x, 5, 0)), {1: 0, 13: (-2 * x, 0, 0)}) for x in (-1, 1))
    seen = follow(scene, [cup, aside, thrown, left, right])
    assert seen[cup][-1, 0, 3] > 0.15
    assert seen[cup][:, 2, 2].min() < 0.1
    assert_same(seen[aside], seen[aside][:1])
    apart = seen[right][:, 0, 3] - seen[left][:, 0, 3]
    assert 0.215 < apart.min() < 0.4
    assert apart[-1] > 1.5
    assert seen[right][:, 0, 3] + seen[left][:, 0, 3] == pytest.approx(40, abs=0.01)


def test_a_stack_that_is_dropped_stands_and_is_then_exactly_still(watched):
    scene, stack, height = watched, [], TOP + 0.03
    table(scene, 0)
    key(add_box(scene, (0, 5, TOP + 0.02), (0.5, 0.5, 0.02), "Shelf"), {1: False, 2: True}, "hide_render")
    for level, size in enumerate([BOOK, BOOK, BOOK, CUP]):
        stack.append(prop(scene, (0.01 * level, 5, height), size))
        stack[-1].rotation_euler.z, height = 0.5 * level, height + size[2]
    for path in follow(scene, stack).values():
        assert path[-1, :3, 3] - path[0, :3, 3] == pytest.approx((0, 0, -0.03), abs=2e-3)
        assert (path[18:] == path[-1]).all()


def test_dominoes_fall_in_turn_and_what_lies_in_a_bowl_or_on_a_hooked_tray_goes_with_it(watched):
    scene = watched
    table(scene, 0)
    dominoes = [prop(scene, (0.1 * place, 5, TOP), (0.025, 0.1, 0.18)) for place in range(3)]
    slide(add_box(scene, (-0.15, 5, TOP + 0.15), (0.1, 0.05, 0.03), "Finger"), {1: 0, 8: (0.14, 0, 0), 14: 0})
    bowl = slide(prop(scene, (4, 5, TOP), (0.3, 0.3, 0.12)), {1: 0, 20: (0.3, 0, 0.3)})
    apple, cup, tray = prop(scene, (4, 5, TOP + 0.01), (0.06,) * 3), prop(scene, (8, 5, TOP), CUP), table(scene, 8)
    hook = tray.modifiers.new("Hook", "HOOK")
    hook.object, hook.matrix_inverse = slide(empty(scene, (0, 0, 0)), {1: 0, 20: (0.5, 0, 0)}), tray.matrix_basis
    hook.vertex_indices_set(range(8))
    seen = follow(scene, [*dominoes, bowl, apple, cup, hook.object])
    assert all(seen[one][-1, 2, 2] < 0.4 for one in dominoes)
    assert_rides(seen[apple], seen[bowl])
    assert_rides(seen[cup], seen[hook.object])


def test_the_balls_of_shots_wait_on_one_spot_and_end_in_one_net_without_meeting(scene):
    spectator_in(scene, seconds=2.5)
    first, second = (add_ball(scene) for _ in range(2))
    shoot(scene, time=0.2, ball=first)
    alone = follow(scene, [first])[first]
    shoot(scene, time=0.7, ball=second)
    seen = follow(scene, [first, second])
    assert_same(seen[first], alone)
    assert seen[second][24:, :3, 3] == pytest.approx(alone[12:-12, :3, 3], abs=1e-4)


@pytest.fixture
def handler(scene):
    add_box(scene, (0, -0.75, 0.45), (1.6, 0.8, 0.9), "Table")
    return watcher(scene, frames=100)


def test_a_cup_is_put_down_on_a_book_and_rides_when_that_is_picked_up(scene, handler):
    scene.frame_end = 150
    cup, book = prop(scene, (-0.2, -0.45, 0.9), CUP), prop(scene, (0.12, -0.5, 0.9), BOOK)
    api.add_beat(handler, "pick_up", 26, cup)
    api.add_beat(handler, "put_down", 70, book)
    api.add_beat(handler, "pick_up", 115, book)
    seen = follow(scene, [cup, book])
    assert not misses(scene)
    assert_same(seen[book][:110], seen[book][:1])
    assert seen[cup][85, :3, 3] == pytest.approx((0.12, -0.5, 0.98), abs=0.02)
    assert seen[cup][85, 2, 3] == pytest.approx(0.98, abs=1e-3)
    assert seen[book][-1, 2, 3] > 1
    assert_rides(seen[cup][85:], seen[book][85:])


def depth_between(one, other, sizes):
    """(frames,) How far two boxes overlap, by the matrices that `follow` gives."""
    ours, theirs = (frames[:, :3, :3].swapaxes(1, 2) for frames in (one, other))
    edges = np.cross(ours[:, :, None], theirs[:, None]).reshape(-1, 9, 3) + 1e-9
    ways = np.concatenate([ours, theirs, edges / np.linalg.norm(edges, axis=-1, keepdims=True)], axis=1)
    reach = sum(np.abs(ways @ box[:, :3, :3]) @ size / 2 for box, size in zip((one, other), sizes, strict=True))
    return (reach - np.abs(ways @ (one - other)[:, :3, 3:])[..., 0]).min(axis=1)


def test_a_held_prop_gives_way_to_one_that_is_held_or_animated_and_stays_in_its_hand(scene):
    frames, parcel, dish = 96, (0.12, 0.12, 0.2), (0.24, 0.24, 0.04)
    cast = [person(scene, frames, f"At {at}", (*at, 0)).obj for at in ((0, 0), (10, 0), (10.38, -0.95))]
    cast[2].rotation_euler.z = np.pi
    props = [
        prop(scene, (*at, 0.9), size)
        for at, size in (((-0.2, -0.45), CUP), ((10.05, -0.45), dish), ((10.33, -0.5), dish))
    ]
    for one, thing in zip(cast, props, strict=True):
        one.ava.liveliness = 0
        add_box(scene, (*thing.location.xy, 0.89), (0.1, 0.1, 0.02), "Stand")
        api.add_beat(one, "pick_up", 24, thing)
    mover = slide(prop(scene, (0.3, -0.31, 1.02), parcel), {48: (0, 0, 0), 64: (-0.52, 0, 0), 74: (0, 0, 0)})
    cup, mover, *dishes = follow(scene, [props[0], mover, *props[1:]]).values()
    assert not misses(scene)
    assert abs(depth_between(cup, mover, (CUP, parcel)).max()) < 0.003
    assert abs(depth_between(*dishes, (dish, dish)).max()) < 0.003
    aside = np.linalg.norm(cup[50:, :3, 3] - cup[50, :3, 3], axis=1)
    assert aside[-1] < 0.02 < 0.06 < aside.max(), "it comes back"
    for one, thing in zip(cast, props, strict=True):
        assert held(one, ("hand.L", "hand.R"), thing, range(30, frames, 3)).slip < 0.01


@pytest.mark.parametrize("is_directed", [True, False])
def test_a_cup_is_put_down_beside_one_that_stands_on_its_spot(scene, handler, is_directed):
    cup, other = prop(scene, (-0.2, -0.45, 0.9), CUP), prop(scene, (0.1, -0.5, 0.9), CUP)
    api.add_beat(handler, "pick_up", 26, cup)
    if is_directed:
        api.add_beat(handler, "put_down", 70, (0.1, -0.5, 0.95))
    else:
        api.register_behaviour("tidy", lambda agent: agent.holding and agent.put_down((0.1, -0.5, 0.9)))
        handler.ava.custom_behaviour = "tidy"
    seen = follow(scene, [cup, other])
    assert not misses(scene)
    assert_same(seen[other], seen[other][:1])
    assert seen[cup][-1, 2, 3] == pytest.approx(0.95, abs=1e-3)
    assert CUP[0] < np.linalg.norm(seen[cup][-1, :3, 3] - seen[other][-1, :3, 3]) < 0.18
