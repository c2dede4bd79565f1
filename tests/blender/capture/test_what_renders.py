"""Agents perceive what renders: on any view layer, in background scenes, as instances and with render modifiers."""

from itertools import pairwise

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.creation import add_object
from ava_perception.blender.session.states import session_of
from support.generated_rigs import humanoid
from support.scenes import add_ball, add_box, assert_same, key, passing_ball, played, still_ball

BETWEEN, TARGET = (0, -2, 1.5), (0, -4, 1.6)


@pytest.fixture
def viewer(scene):
    """An empty that looks along -Y, which is quicker to simulate than a body."""
    scene.frame_end = 6
    viewer = add_object(scene, "Viewer", None, (0, 0, 1.6))
    api.make_agent(viewer)
    viewer.ava.liveliness = 0


def wall(scene, location=BETWEEN):
    return add_box(scene, location, (2, 0.1, 3))


def collected(scene, *objects, linked=True):
    collection = bpy.data.collections.new("Set")
    for obj in objects:
        collection.objects.link(obj)
        scene.collection.objects.unlink(obj)
    if linked:
        scene.collection.children.link(collection)
    return collection


def exclude(collection, *layers):
    for layer in layers:
        layer.update()
        layer.layer_collection.children[collection.name].exclude = True


def instance_of(scene, collection, location=(0, 0, 0)):
    empty = bpy.data.objects.new("Instance", None)
    empty.instance_type, empty.instance_collection, empty.location = "COLLECTION", collection, location
    scene.collection.objects.link(empty)
    return empty


def background_of(scene):
    scene.background_set = bpy.data.scenes.new("Background")
    return scene.background_set


def widened(obj, viewport, render):
    """From beside the line of sight to across it."""
    array = obj.modifiers.new("Array", "ARRAY")
    array.count, array.show_viewport, array.show_render = 3, viewport, render
    return obj


def switches():
    """All that a capture changes for a while."""
    return (
        [(data.hide_viewport, data.users) for data in (*bpy.data.objects, *bpy.data.collections)],
        [modifier.show_viewport for obj in bpy.data.objects for modifier in obj.modifiers],
    )


def _in_a_background_scene(scene):
    wall(background_of(background_of(scene))).hide_viewport = True


def _on_another_view_layer(scene):
    scene.view_layers.new("Second")
    exclude(collected(scene, wall(scene)), scene.view_layers[0])


def _by_a_render_only_modifier(scene):
    widened(wall(scene, (-4, -2, 1.5)), viewport=False, render=True)


def _by_a_render_only_part_of_an_instance(scene):
    detailed = widened(wall(scene, (-4, -2, 1.5)), viewport=False, render=True)
    detailed.hide_viewport = True
    instance_of(scene, collected(scene, instance_of(scene, collected(scene, detailed, linked=False)), linked=False))


def _keyed_off_in_viewports(scene):
    key(key(wall(scene, (9, -2, 1.5)), {0: (9, -2, 1.5), 1: BETWEEN}), {1: True}, "hide_viewport")


def _by_a_viewport_only_modifier(scene):
    widened(wall(scene, (-4, -2, 1.5)), viewport=True, render=False)


def _on_a_view_layer_that_does_not_render(scene):
    exclude(collected(scene, wall(scene)), scene.view_layers.new("Second"))
    scene.view_layers[0].use = False


def _by_a_proxy_in_an_instance(scene):
    asset, proxies = bpy.data.collections.new("Asset"), collected(scene, wall(scene), linked=False)
    asset.children.link(proxies)
    proxies.hide_render = True
    instance_of(scene, asset)


def _excluded_from_a_background_scene(scene):
    background = background_of(scene)
    exclude(collected(background, wall(background)), background.view_layers[0])


BLOCKING = [
    _in_a_background_scene, _on_another_view_layer, _by_a_render_only_modifier, _by_a_render_only_part_of_an_instance,
    _keyed_off_in_viewports,
]  # fmt: skip
CLEAR = [
    _by_a_viewport_only_modifier, _on_a_view_layer_that_does_not_render, _by_a_proxy_in_an_instance,
    _excluded_from_a_background_scene,
]  # fmt: skip


@pytest.mark.parametrize("build", BLOCKING + CLEAR)
def test_a_wall_blocks_if_it_renders(scene, viewer, build):
    still_ball(scene, TARGET)
    assert api.events()
    build(scene)
    before = switches()
    assert bool(api.events()) == (build in CLEAR)
    assert switches() == before


def _a_collection_instance(scene):
    collection = collected(scene, add_box(scene, (1, 0, 1.6), (0.4, 0.4, 0.4)), linked=False)
    collection.instance_offset = (1, 0, 0)
    return instance_of(scene, collection, (0, -4, 0))


def _an_instance_whose_contents_move(scene):
    box = key(add_box(scene, (9, 0, 0), (0.4, 0.4, 0.4)), {1: (9, 0, 0), 2: TARGET})
    return instance_of(scene, collected(scene, box, linked=False))


def _an_instance_from_geometry_nodes(scene):
    tree = bpy.data.node_groups.new("Cube", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    kinds = ("GeometryNodeMeshCube", "GeometryNodeGeometryToInstance", "GeometryNodeTranslateInstances")
    nodes = [tree.nodes.new(kind) for kind in (*kinds, "NodeGroupOutput")]
    for first, second in pairwise(nodes):
        tree.links.new(first.outputs[0], second.inputs[0])
    nodes[0].inputs["Size"].default_value, nodes[2].inputs["Translation"].default_value = (0.4, 0.4, 0.4), TARGET
    obj = add_ball(scene)
    obj.modifiers.new("Cube", "NODES").node_group = tree
    return obj


def _of_a_background_scene(scene):
    return add_box(background_of(scene), TARGET, (0.4, 0.4, 0.4))


def _moving_on_another_view_layer(scene):
    scene.view_layers.new("Second")
    box = key(add_box(scene, (9, 0, 0), (0.4, 0.4, 0.4)), {1: (9, 0, 0), 2: TARGET})
    exclude(collected(scene, box), scene.view_layers[0])
    return box


@pytest.mark.parametrize(
    "build",
    [_a_collection_instance, _an_instance_whose_contents_move, _an_instance_from_geometry_nodes, _of_a_background_scene,
     _moving_on_another_view_layer],
)  # fmt: skip
def test_a_stimulus_is_seen_where_it_renders(scene, viewer, build):
    scene.frame_end = 9
    stimulus = build(scene)
    api.add_stimulus(stimulus)
    assert [event.stimulus for event in api.events() if event.kind == "first seen"] == [stimulus]
    sample = session_of(scene).samples(0.25)
    assert sample.position[0, 0] == pytest.approx(TARGET, abs=1e-5)
    assert sample.axes[0, 0] == pytest.approx(0.2 * np.eye(3), abs=1e-5)


def test_a_stimulus_on_no_view_layer_is_neither_seen_nor_heard(scene, viewer):
    ball = still_ball(scene, TARGET)
    ball.ava_stimulus.sounds.add().frame = 1
    collection = collected(scene, ball)
    assert {"first seen", "heard"} <= {event.kind for event in api.events()}
    exclude(collection, scene.view_layers[0])
    assert not api.events()


def test_agents_on_different_view_layers_bake_as_they_play_on_one(scene):
    rig, other = humanoid().obj, humanoid(name="Other").obj
    other.location.x, other.scale, scene.frame_end = 1, (1.2, 1.2, 1.2), 8
    api.make_agent([rig, other])
    passing_ball(scene)
    live = [played(scene, obj) for obj in (rig, other)]
    for obj, layer in ((rig, scene.view_layers.new("Second")), (other, scene.view_layers[0])):
        exclude(collected(scene, obj), layer)
    api.bake()
    assert len(rig.users_collection) == len(other.users_collection) == 1
    for branch in scene.view_layers[0].layer_collection.children:
        branch.exclude = False
    for obj, poses in zip((rig, other), live, strict=True):
        assert_same(played(scene, obj), poses, 1e-3, 0.1)
