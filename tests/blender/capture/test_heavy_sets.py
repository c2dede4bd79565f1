"""A heavy set costs what the agents can reach, and is read the same whichever way is quickest."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.capture import instances
from ava_perception.blender.session import states
from support.scenes import add_box, key, passing_ball, watcher


def scenery_of(scene):
    api.events()
    return states.peek(scene).samples[scene.frame_end - 1].blocked


def with_trees(scenery):
    return [shape for pieces in (scenery.still, scenery.moving) for shape in pieces.shapes if shape._tree]


def test_only_the_ground_underfoot_gets_a_ray_tree_and_keeps_it_through_an_edit(scene):
    watcher(scene, 6)
    ball = passing_ball(scene)
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=300, y_subdivisions=300, size=100, location=(10, 17, 0))
    key(add_box(scene, (0, 0, 0), (1, 1, 1)), {3: (9, 9, 1), 6: (9, 9, 3)})
    before = with_trees(scenery_of(scene))
    assert 0 < sum(len(shape.triangles) for shape in before) < 0.15 * 2 * 300**2
    key(ball, {1: (-2, -3, 1.8)})
    assert with_trees(scenery_of(scene)) == before


def scatter(scene, source):
    """Nine of `source` that turn with time: a mesh made in the tree, an object, or a row of meshes."""
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")

    def on_a_grid(output, size):
        grid, placed = tree.nodes.new("GeometryNodeMeshGrid"), tree.nodes.new("GeometryNodeInstanceOnPoints")
        grid.inputs[0].default_value = size
        tree.links.new(grid.outputs[0], placed.inputs["Points"])
        tree.links.new(output, placed.inputs["Instance"])
        tree.links.new(tree.nodes.new("GeometryNodeInputSceneTime").outputs[0], placed.inputs["Rotation"])
        return placed.outputs[0]

    if source == "object":
        info = tree.nodes.new("GeometryNodeObjectInfo")
        info.inputs["Object"].default_value = add_box(scene, (30, 0, 0), (2, 1, 3), "Rock")
        info.inputs["As Instance"].default_value = True
        output = info.outputs["Geometry"]
    else:
        output = tree.nodes.new("GeometryNodeMeshCone").outputs[0]
    output = on_a_grid(on_a_grid(output, 2) if source == "nested" else output, 9)
    tree.links.new(output, tree.nodes.new("NodeGroupOutput").inputs[0])
    add_box(scene, (0, 9, 0), (1, 2, 1), "Field").modifiers.new("Scatter", "NODES").node_group = tree


@pytest.mark.skipif(not instances._CAN_READ, reason="this Blender has only one way")
@pytest.mark.parametrize("source", ["mesh", "object", "nested"])
def test_instances_read_as_arrays_are_those_that_blender_lists(scene, source, monkeypatch):
    watcher(scene, 4).ava.liveliness = 0
    scatter(scene, source)
    assert instances.scattered_by(bpy.data.objects["Field"].evaluated_get(bpy.context.evaluated_depsgraph_get()))

    def boxes():
        states.drop(scene)
        moving = scenery_of(scene).moving
        return np.sort(np.concatenate([moving.low, moving.high]), axis=1)

    at_once = boxes()
    monkeypatch.setattr(instances, "_CAN_READ", False)
    assert at_once.shape[1] == (81 if source == "nested" else 9)
    assert at_once == pytest.approx(boxes(), abs=1e-4)
