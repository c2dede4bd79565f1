"""What a game engine gets."""

import json
import struct

import bpy
import pytest
from ava_perception import api
from ava_perception.blender.data.keys import HAS_SLOTS
from support.bakes import assert_alike, bake_strip, catcher, onlooker, performance, sway


def gltf(tmp_path, **options):
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "out.glb"), **options)
    data = (tmp_path / "out.glb").read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])


def animated(document):
    """For each clip, the nodes that it moves."""
    names = [node["name"] for node in document["nodes"]]
    return [{names[channel["target"]["node"]] for channel in clip["channels"]} for clip in document["animations"]]


@pytest.mark.parametrize("is_baked", [False, True])
def test_default_exports_hold_no_helper_or_overlay(scene, tmp_path, is_baked):
    rig, _ = catcher(scene, 9)
    api.bake() if is_baked else scene.frame_set(5)
    document = gltf(tmp_path)
    assert {node["name"] for node in document["nodes"]} == {"Rig", "Face", "Ball", *rig.pose.bones.keys()}
    assert len(document["meshes"]) == 2
    bpy.ops.export_scene.fbx(filepath=str(tmp_path / "out.fbx"))
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "out.fbx"))
    assert sorted(bpy.data.objects.keys()) == ["Ball", "Face", "Rig"]


def test_the_manuals_options_give_one_clip_of_the_whole_scene(scene, tmp_path):
    onlooker(scene, swaying=True)
    api.bake()
    (clip,) = animated(gltf(tmp_path, export_animation_mode="SCENE", export_anim_scene_split_object=False))
    assert {"head", "thigh_l", "Face", "Ball"} <= clip


def test_flattened_one_action_plays_it_all_and_exports_as_one_clip(scene, tmp_path):
    rig, ball = onlooker(scene, swaying=True)
    live, shapes = performance(rig, ball), bpy.data.shape_keys[0]
    with pytest.raises(api.AvaError, match="not baked"):
        api.flatten()
    api.bake()
    sway(rig, ["shin_r"])
    layered = performance(rig, ball)
    assert bpy.ops.ava.flatten() == {"FINISHED"}
    assert (bake_strip(rig).action == bake_strip(shapes).action) == HAS_SLOTS
    own = rig.animation_data.nla_tracks[:-1]
    for track in own:
        track.mute = True
    assert_alike(layered, performance(rig, ball))
    assert [clip for clip in animated(gltf(tmp_path)) if {"head", "Face"} <= clip]
    own[0].mute = False
    api.go_live()
    rig.pose.bones["shin_r"].matrix_basis.identity()
    assert_alike(live, performance(rig, ball))
    assert not api.kept_takes()
