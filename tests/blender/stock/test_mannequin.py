"""The generated mannequin."""

import math

import bpy
import numpy as np
from ava_perception.behaviours.traits import BUILT_IN
from ava_perception.blender import rig
from ava_perception.blender.stock.mannequin import Colours, add_mannequin, copy_mannequin
from ava_perception.motion.body.skeleton import Joint
from ava_perception.motion.body.standard_body import standard_body


def skin_points(mannequin):
    skin = mannequin.children[0].evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([skin.matrix_world @ vertex.co for vertex in skin.data.vertices])


def test_it_stands_on_the_ground_with_every_vertex_skinned(empty_scene):
    mannequin = add_mannequin(empty_scene, location=(3, 0, 0))
    skin, points = mannequin.children[0], skin_points(mannequin)
    assert np.allclose([points[:, 2].min(), points[:, 2].max(), points[:, 0].mean()], [0, 1.8, 3], atol=0.01)
    assert {group.name for group in skin.vertex_groups} == {bone.name for bone in mannequin.data.bones}
    assert np.allclose([sum(share.weight for share in vertex.groups) for vertex in skin.data.vertices], 1, atol=1e-3)


def test_it_is_found_to_be_the_standard_body(scene):
    mannequin = add_mannequin(scene, turn=2.0)
    rig.set_up(scene, [mannequin], BUILT_IN["keep"])
    body = rig.RigBatch(scene, [mannequin]).body
    assert body.present.all()
    limbs = slice(Joint.NECK, None)
    assert np.allclose(body.rest[:, limbs], standard_body().rest[:, limbs], atol=0.005)


def test_a_folded_knee_keeps_its_girth(empty_scene):
    mannequin = add_mannequin(empty_scene)
    knee, before = np.array(mannequin.data.bones["shin.L"].head_local), skin_points(mannequin)
    shin = mannequin.pose.bones["shin.L"]
    shin.rotation_mode, shin.rotation_euler.x = "XYZ", math.radians(120)
    after = skin_points(mannequin)
    near = np.linalg.norm(before - knee, axis=1) < 0.08
    assert np.abs(after - before)[near].max() > 0.05
    assert np.linalg.norm(after[near] - knee, axis=1).min() > 0.04


def test_a_copy_shares_the_mesh_but_not_the_pose_or_the_colours(empty_scene):
    first = add_mannequin(empty_scene)
    second = copy_mannequin(empty_scene, first, "Second", colours=Colours(jersey=(0, 0, 1)))
    still = skin_points(second)
    first.pose.bones["hips"].location.x = 1
    assert np.array_equal(skin_points(second), still)
    skins = [one.children[0] for one in (first, second)]
    assert skins[0].data == skins[1].data
    different = [
        b.material for a, b in zip(*(s.material_slots for s in skins), strict=True) if a.material != b.material
    ]
    assert [tuple(paint.diffuse_color) for paint in different] == [(0, 0, 1, 1)]
