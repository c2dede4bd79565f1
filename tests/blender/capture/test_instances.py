"""An instance blocks sight and sound, and is solid, as the object that it shows is."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.creation import add_object
from ava_perception.blender.football.goals import add_goal
from ava_perception.blender.session.states import session_of
from support.scenes import add_ball, add_box, happenings, key

NOBODY = np.array([-2])


@pytest.fixture(autouse=True)
def viewer(scene):
    scene.frame_end = 3
    api.make_agent(add_object(scene, "Viewer", None, (0, 0, 1.6)))


def pane(scene, x=0):
    return add_box(scene, (x, -2, 1.5), (1, 0.1, 3), "Pane")


def met(scene, x=0):
    """Whether a line through a pane at that place is blocked, and whether it meets a solid."""
    sample, start, end = session_of(scene).samples(0), np.array([[x, 0, 1.6]]), np.array([[x, -4, 1.6]])
    is_solid = sample.surfaces is not None and np.isfinite(sample.surfaces.cast(start, end)[0][0])
    return bool(sample.blocked(start, end, NOBODY, NOBODY)[0]), bool(is_solid)


OPAQUE, GLASS, NOTHING = (True, True), (False, True), (False, False)


def taken_out(scene, *objects):
    collection = bpy.data.collections.new("Asset")
    for obj in objects:
        collection.objects.link(obj)
        scene.collection.objects.unlink(obj)
    return collection


def instance_of(scene, collection, x=0):
    empty = add_object(scene, "Instance", None, (x, 0, 0))
    empty.instance_type, empty.instance_collection = "COLLECTION", collection
    return empty


def in_collection(scene, obj):
    return instance_of(scene, taken_out(scene, obj))


def by_nodes(scene, source):
    tree = bpy.data.node_groups.new("Place", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    is_object = isinstance(source, bpy.types.Object)
    info = tree.nodes.new("GeometryNodeObjectInfo" if is_object else "GeometryNodeCollectionInfo")
    info.transform_space, info.inputs[0].default_value = "RELATIVE", source
    if is_object:
        info.inputs["As Instance"].default_value = True
        taken_out(scene, source)
    tree.links.new(info.outputs["Geometry" if is_object else "Instances"], tree.nodes.new("NodeGroupOutput").inputs[0])
    host = add_object(scene, "Host", bpy.data.meshes.new("Host"), (0, 0, 0))
    host.modifiers.new("Place", "NODES").node_group = tree
    return host


def on_a_vertex(scene, obj):
    mesh = bpy.data.meshes.new("Point")
    mesh.from_pydata([(0, 0, 0)], [], [])
    obj.parent = add_object(scene, "Points", mesh, (0, 0, 0))
    obj.parent.instance_type = "VERTS"
    return obj.parent


WAYS = {
    "collection": in_collection,
    "nested": lambda scene, obj: in_collection(scene, in_collection(scene, obj)),
    "object in nodes": by_nodes,
    "collection in nodes": lambda scene, obj: by_nodes(scene, taken_out(scene, obj)),
    "nodes in a collection": lambda scene, obj: in_collection(scene, by_nodes(scene, obj)),
    "vertex": on_a_vertex,
}


@pytest.mark.parametrize("way", WAYS)
def test_glass_is_glass_however_it_is_instanced(scene, way):
    glass = pane(scene)
    api.set_see_through(glass)
    WAYS[way](scene, glass)
    assert met(scene) == GLASS
    glass.ava_stimulus.see_through = False
    assert met(scene) == OPAQUE


@pytest.mark.parametrize("outer", [in_collection, by_nodes])
@pytest.mark.parametrize("inner", [in_collection, by_nodes])
def test_an_instancer_passes_its_mark_on(scene, inner, outer):
    instancer = inner(scene, pane(scene))
    api.set_see_through(instancer)
    assert met(scene) == GLASS
    outer(scene, instancer)
    assert met(scene) == GLASS


def test_each_part_of_an_asset_counts_by_itself(scene):
    panes, glass = taken_out(scene, pane(scene)), pane(scene, 6)
    plain, marked, unrendered = (instance_of(scene, panes, x) for x in (0, 2, 4))
    api.set_see_through([marked, glass])
    unrendered.hide_render = True
    instance_of(scene, taken_out(scene, marked, plain, unrendered, glass))
    assert [met(scene, x) for x in (0, 2, 4, 6)] == [OPAQUE, GLASS, NOTHING, GLASS]


def test_linked_glass_is_glass(scene, tmp_path):
    wall, glass = pane(scene), pane(scene, 2)
    api.set_see_through(glass)
    asset = taken_out(scene, wall, glass)
    bpy.data.libraries.write(str(tmp_path / "asset.blend"), {asset})
    bpy.data.batch_remove([wall, glass, asset])
    with bpy.data.libraries.load(str(tmp_path / "asset.blend"), link=True) as (_, linked):
        linked.collections = ["Asset"]
    instance_of(scene, linked.collections[0])
    assert [met(scene, x) for x in (0, 2)] == [OPAQUE, GLASS]


def test_marking_an_asset_in_its_own_scene_reaches_the_scene_that_shows_it(scene):
    assets = bpy.data.scenes.new("Assets")
    glass = pane(scene)
    assets.collection.children.link(in_collection(scene, glass).instance_collection)
    assert met(scene) == OPAQUE
    api.set_see_through(glass)
    assert met(scene) == GLASS


def test_what_is_instanced_on_vertices_does_not_block_where_it_stands(scene):
    on_a_vertex(scene, pane(scene)).data.vertices[0].co.x = 2
    assert [met(scene, x) for x in (0, 2)] == [NOTHING, OPAQUE]


def test_the_net_of_an_instanced_goal_is_seen_through(scene):
    goal = add_goal(scene, (0, -1, 0), np.pi)
    asset = bpy.data.collections.new("Asset")
    for part in (goal, *goal.children_recursive):
        for collection in part.users_collection:
            collection.objects.unlink(part)
        asset.objects.link(part)
    instance_of(scene, asset)
    assert not any(met(scene, x)[0] for x in np.linspace(-1, 1, 101))


def test_a_bounce_on_glass_is_heard(scene):
    scene.frame_end = 20
    api.set_see_through(add_box(scene, (0, 0, -0.5), (20, 20, 1), "Floor"))
    api.add_stimulus(key(add_ball(scene), {1: (-1, 3, 2), 12: (0, 3, 0.11), 24: (1, 3, 1.5)}))
    assert happenings(scene, "heard")
