"""Every mesh that renders blocks sight."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.capture.occluders import NOBODY, Pieces
from ava_perception.blender.capture.shapes import Shape
from hypothesis import given
from hypothesis import strategies as st
from mathutils.bvhtree import BVHTree
from support.scenes import EYE_HEIGHT, add_box, assert_same, happenings, key, played, still_ball, watcher

BETWEEN = (0, -2, 1.5)


@pytest.fixture
def rig(scene):
    still_ball(scene, (0, -4, EYE_HEIGHT))
    return watcher(scene)


def wall(scene, location=BETWEEN):
    return add_box(scene, location, (2, 0.1, 3))


def first_seen(scene):
    return next((event.frame for event in happenings(scene, "first seen")), None)


def in_new_collection(scene, obj, linked=True):
    collection = bpy.data.collections.new("Set")
    collection.objects.link(obj)
    scene.collection.objects.unlink(obj)
    if linked:
        scene.collection.children.link(collection)
    return collection


def _disabled_in_viewports(scene):
    wall(scene).hide_viewport = True


def _hidden_by_eye(scene):
    wall(scene).hide_set(True)


def _in_disabled_collection(scene):
    in_new_collection(scene, wall(scene)).hide_viewport = True


def _collection_instance(scene):
    empty = bpy.data.objects.new("Instance", None)
    empty.instance_type, empty.location = "COLLECTION", BETWEEN
    empty.instance_collection = in_new_collection(scene, wall(scene, (0, 0, 0)), linked=False)
    scene.collection.objects.link(empty)


def _made_by_a_modifier(scene):
    array = wall(scene, (-4, -2, 1.5)).modifiers.new("Array", "ARRAY")
    array.count = 3


def _one_of_many(scene):
    for index in range(40):
        wall(scene, (3 * index, -2, 1.5))


def _flat(scene):
    wall(scene).scale.y = 0


def _a_curve(scene):
    curve = bpy.data.curves.new("Pipe", "CURVE")
    curve.dimensions, curve.bevel_depth = "3D", 0.6
    spline = curve.splines.new("POLY")
    spline.points.add(1)
    spline.points.foreach_set("co", [0, -2, 0, 1, 0, -2, 3, 1])
    scene.collection.objects.link(bpy.data.objects.new("Pipe", curve))


@pytest.mark.parametrize(
    "build",
    [wall, _disabled_in_viewports, _hidden_by_eye, _in_disabled_collection, _collection_instance, _made_by_a_modifier,
     _one_of_many, _flat, _a_curve],
)  # fmt: skip
def test_what_renders_blocks(scene, rig, build):
    build(scene)
    flags = [data.hide_viewport for data in (*bpy.data.objects, *bpy.data.collections)]
    assert first_seen(scene) is None
    assert flags == [data.hide_viewport for data in (*bpy.data.objects, *bpy.data.collections)]


def _not_rendered(scene):
    wall(scene).hide_render = True


def _collection_not_rendered(scene):
    in_new_collection(scene, wall(scene)).hide_render = True


def _excluded(scene):
    name = in_new_collection(scene, wall(scene)).name
    scene.view_layers[0].layer_collection.children[name].exclude = True


def _see_through(scene):
    api.set_see_through(wall(scene))


def _its_own_visor(scene):
    add_box(scene, (0, -0.3, EYE_HEIGHT), (1, 0.01, 1)).parent = bpy.data.objects["Mannequin"]


def _part_of_the_target(scene):
    add_box(scene, (0, 0, 0), (1, 1, 1)).parent = bpy.data.objects["Ball"]


def _a_post_before_its_centre(scene):
    add_box(scene, (0, -3.7, 1.5), (0.06, 0.06, 3))


@pytest.mark.parametrize(
    "build",
    [_not_rendered, _collection_not_rendered, _excluded, _see_through, _its_own_visor, _part_of_the_target,
     _a_post_before_its_centre],
)  # fmt: skip
def test_what_does_not_block(scene, rig, build):
    build(scene)
    assert first_seen(scene) < 6


def _slides(scene):
    key(wall(scene), {12: BETWEEN, 13: (5, -2, 1.5)})


def _deforms(scene):
    obj = wall(scene)
    obj.shape_key_add()
    shape = obj.shape_key_add()
    for point in shape.data:
        point.co.x += 3
    for frame, shape.value in ((12, 0), (13, 1)):
        shape.keyframe_insert("value", frame=frame)


def _stops_rendering(scene):
    key(wall(scene), {1: False, 13: True}, "hide_render")


def _its_parent_moves(scene):
    parent = key(add_box(scene, (0, 0, -9), (1, 1, 1), "Parent"), {12: (0, 0, -9), 13: (5, 0, -9)})
    wall(scene, (0, -2, 10.5)).parent = parent


@pytest.mark.parametrize("build", [_slides, _deforms, _stops_rendering, _its_parent_moves])
def test_an_occluder_that_changes(scene, rig, build):
    build(scene)
    assert 13 <= first_seen(scene) < 18


def test_a_silent_ball_behind_a_wall_changes_no_pose(scene, rig):
    add_box(scene, BETWEEN, (12, 0.1, 8))
    still = played(scene, rig)
    key(bpy.data.objects["Ball"], {1: (-3, -5, 1), 12: (0, -3, 3), 24: (3, -4, 2)})
    assert_same(played(scene, rig), still, 1e-9, 1e-6)


def test_agents_block_each_other_and_are_perceived_only_if_marked(scene, rig):
    other = watcher(scene, name="Other", location=(0, -0.8, 0.1))
    assert {(event.agent, event.stimulus.name) for event in happenings(scene, "first seen")} == {(other, "Ball")}
    api.add_stimulus(other)
    assert (rig, other) in {(event.agent, event.stimulus) for event in happenings(scene, "first seen")}


@given(st.integers(0, 10_000))
def test_placed_pieces_block_as_one_tree_in_world_space_does(seed):
    random = np.random.default_rng(seed)
    vertices, triangles = random.normal(size=(6, 3)), np.arange(6).reshape(2, 3)
    matrix = np.tile(np.eye(4), (5, 1, 1))
    matrix[:, :3] = random.normal(size=(5, 3, 4))
    start, end = random.normal(size=(2, 50, 3)) * 2
    blocked = np.zeros(50, bool)
    pieces = Pieces.placed(
        [Shape(vertices, triangles)], np.zeros(5, int), matrix, np.tile([NOBODY, NOBODY, 1, 1, NOBODY], (5, 1))
    )
    pieces.block(start, end, np.zeros(50, int), np.zeros(50, int), blocked)
    world = np.concatenate([vertices @ one[:3, :3].T + one[:3, 3] for one in matrix])
    tree = BVHTree.FromPolygons(world.tolist(), np.arange(30).reshape(10, 3).tolist())
    hits = [tree.ray_cast(a, b - a, np.linalg.norm(b - a))[0] is not None for a, b in zip(start, end, strict=True)]
    assert blocked.tolist() == hits
    # Many rays are sifted in another way than a few.
    for rows in (np.arange(5), np.arange(1000) % 50):
        blocked, nobody = np.zeros(len(rows), bool), np.zeros(len(rows), int)
        pieces.block(start[rows], end[rows], nobody, nobody, blocked)
        assert blocked.tolist() == [hits[row] for row in rows]
