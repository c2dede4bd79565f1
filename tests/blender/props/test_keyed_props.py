"""A user's keyed prop that hits an agent, and lands among meshes."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.capture.roundness import is_rounded
from ava_perception.blender.data.keys import curves_of
from support.penalty_scene import track
from support.scenes import add_ball, add_box, key, watcher

FRAMES = range(1, 49)


def keys_of(obj):
    return [[tuple(point.co) for point in curve.keyframe_points] for curve in curves_of(obj.animation_data.action)]


@pytest.mark.parametrize("is_ball", [True, False])
def test_a_prop_ends_on_a_glass_table_live_and_baked_and_keeps_its_keys(scene, is_ball):
    watcher(scene, frames=len(FRAMES)).ava.liveliness = 0
    api.set_see_through(add_box(scene, (0, -1, 0.74), (3, 3, 0.02), "Table"))
    prop = add_ball(scene) if is_ball else add_box(scene, (0, 0, 0), (0.1, 0.16, 0.22))
    for vertex in prop.data.vertices:
        vertex.co.x += 0.3
    prop.rotation_euler = 0.4, 0.3, np.pi / 2
    key(prop, {1: (0, -1, 1.2), 13: (0, 0.5, 1.2)})
    before = keys_of(prop)
    api.add_stimulus(prop)
    prop.ava_stimulus.take_over = True

    live = track(scene, prop, FRAMES)
    heights = live[:, 2] @ np.array([[*vertex.co, 1] for vertex in prop.data.vertices]).T
    assert heights.min() > 0.745
    assert np.allclose(live[-1], live[-3])
    if is_ball:
        assert heights[-1].mean() == pytest.approx(0.86, abs=1e-3)
    else:
        assert np.sort(heights[-1])[:4] == pytest.approx(0.75, abs=1e-3)
    np.testing.assert_allclose(track(scene, prop, FRAMES), live, atol=1e-5)
    api.bake(scene)
    np.testing.assert_allclose(track(scene, prop, FRAMES), live, atol=1e-3)
    assert keys_of(prop) == before


@pytest.mark.parametrize(
    ("add", "rounded"),
    [
        ("uv_sphere", True),
        ("ico_sphere", True),
        ("cube", False),
        ("cylinder", False),
        ("cone", False),
        ("monkey", False),
    ],
)
def test_only_a_sphere_is_rounded_at_any_scale_and_under_an_empty(empty_scene, add, rounded):
    getattr(bpy.ops.mesh, f"primitive_{add}_add")(location=(1, 2, 3), rotation=(0.3, 0, 1))
    mesh, holder = bpy.context.object, bpy.data.objects.new("Holder", None)
    empty_scene.collection.objects.link(holder)
    mesh.parent, holder.scale = holder, (1, 2, 0.5)
    assert is_rounded(holder, bpy.context.evaluated_depsgraph_get()) == rounded
    mesh.scale = 0, 0, 0
    assert is_rounded(mesh, bpy.context.evaluated_depsgraph_get()) == rounded
