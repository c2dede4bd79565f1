"""Agents that are duplicated, deleted, linked, saved and exported."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender import rig
from ava_perception.blender.data import keys
from ava_perception.blender.stock.mannequin import add_mannequin
from support.generated_rigs import humanoid
from support.rig_measures import Character, go_to, part_of, state_of_file, throw_at
from support.scenes import assert_same, difference, key, passing_ball, played, still_ball


def generated_names():
    return [
        data.name
        for kind in ("objects", "armatures", "meshes", "collections")
        for data in getattr(bpy.data, kind)
        if rig.is_generated(data)
    ]


def test_two_rigs_with_the_same_bone_names_each_match_their_solo_run(scene):
    scene.frame_end = 10
    rigs = [humanoid(quirks, name=name).obj for quirks, name in (((), "One"), (("a_pose", "cartoon"), "Two"))]
    rigs[1].location.x = 3
    passing_ball(scene, (0, -4, 1), (3, -3, 2))
    solo = []
    for obj, preset in zip(rigs, ("observer", "catcher"), strict=True):
        api.make_agent(obj, preset)
        solo.append(played(scene, obj))
        api.remove_agent(obj)
    api.make_agent(rigs[0])
    api.make_agent(rigs[1], "catcher")
    for _ in ("live", "baked"):
        for obj, alone in zip(rigs, solo, strict=True):
            assert_same(alone, played(scene, obj), 0.001, 0.1)
        api.bake()


@pytest.mark.parametrize("baked", [False, True])
def test_a_duplicated_agent_becomes_its_own(scene, baked):
    scene.frame_end = 16
    first, ball = Character.of(humanoid()), still_ball(scene, (1.5, -2.5, 1.7))
    api.make_agent(first.obj)
    if baked:
        api.bake()
    alone = played(scene, first.obj)
    first.obj.select_set(True)
    bpy.ops.object.duplicate()
    second = Character(bpy.context.object, first.head, first.eyes)
    second.obj.location.x = 3
    if baked:
        api.bake()
    assert_same(alone, played(scene, first.obj))
    second.assert_looks_at(ball.location)
    api.remove_agent(second.obj)
    assert_same(alone, played(scene, first.obj))
    api.remove_agent(first.obj)
    assert not generated_names() and not bpy.data.actions


@pytest.mark.parametrize("part", ["helper", "gaze target", "constraint"])
def test_a_deleted_helper_comes_back(scene, part):
    character, ball = Character.of(humanoid()), still_ball(scene)
    api.make_agent(character.obj)
    go_to(scene, 3)
    if part == "constraint":
        stack = character.obj.pose.bones["eye_l"].constraints
        stack.remove(stack[0])
    else:
        bpy.data.objects.remove(part_of(character.obj, part))
    go_to(scene, 16)
    character.assert_looks_at(ball.location)


def test_a_deleted_agent_s_helpers_go(scene):
    kept, gone = humanoid(name="Kept").obj, humanoid(name="Gone").obj
    still_ball(scene)
    api.make_agent([kept, gone])
    gone.select_set(True)
    kept.select_set(False)
    bpy.ops.object.delete()
    go_to(scene, 2)
    assert not [name for name in generated_names() if "Gone" in name]


def test_pose_mode_and_selection_are_left_alone(scene):
    scene.frame_end = 4
    obj = humanoid().obj
    still_ball(scene)
    obj.select_set(True)
    bpy.ops.object.mode_set(mode="POSE")
    before = state_of_file()
    api.make_agent(obj, "catcher")
    assert (obj.mode, bpy.context.selected_objects, bpy.context.object) == ("POSE", [obj], obj)
    api.bake()
    api.remove_agent(obj)
    assert state_of_file() == before


@pytest.mark.parametrize("live_in_library", [False, True])
def test_a_linked_rig_with_an_override_survives_reloading(scene, tmp_path, live_in_library):
    library, shot = str(tmp_path / "library.blend"), str(tmp_path / "shot.blend")
    obj = humanoid().obj
    key(obj, {1: 0.0, 24: 0.5}, 'pose.bones["thigh_l"].bbone_curveinx')
    collection = bpy.data.collections.new("Hero")
    collection.objects.link(obj)
    scene.collection.children.link(collection)
    if live_in_library:
        api.make_agent(obj)
        go_to(scene, 2)
    bpy.ops.wm.save_as_mainfile(filepath=library)
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.frame_end = 16
    with bpy.data.libraries.load(library, link=True) as (_, linked):
        linked.collections = ["Hero"]
    scene.collection.children.link(linked.collections[0])
    bpy.context.view_layer.update()
    override = linked.collections[0].override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
    if linked.collections[0] in scene.collection.children.values():
        scene.collection.children.unlink(linked.collections[0])
    (obj,) = override.objects
    ball = still_ball(scene)
    api.make_agent(obj)
    obj.ava_rig.neck, obj.ava.head_share = "", 0.5
    live = played(scene, obj)
    Character(obj, "head", ("eye_l", "eye_r")).assert_looks_at(ball.location)

    def reloaded():
        bpy.ops.wm.save_as_mainfile(filepath=shot)
        bpy.ops.wm.open_mainfile(filepath=shot)
        return next(one for one in bpy.context.scene.objects if one.override_library and one.name == "Rig")

    for step in (lambda: None, api.bake, api.go_live):
        step()
        obj = reloaded()
        assert (obj.ava_rig.neck, obj.ava_rig.head, obj.ava.head_share) == ("", "head", 0.5)
        assert_same(live, played(bpy.context.scene, obj), 0.001, 0.1)
    api.remove_agent(obj)
    obj = reloaded()
    assert obj.animation_data.action and not obj.animation_data.nla_tracks
    if not live_in_library:
        assert not generated_names() and not obj.ava.is_agent
        assert difference(*played(bpy.context.scene, obj, [1, 16]))[1] < 0.01


def deformations(scene, frames):
    """{bone: (frames, 4, 4)} How each bone has turned since the first frame, and where it is: importers change axes."""
    obj = next(obj for obj in scene.objects if obj.type == "ARMATURE")
    poses = played(scene, obj, frames)
    poses[..., :3, :3] = poses[..., :3, :3] @ np.linalg.inv(poses[0, :, :3, :3])
    return {bone.name: poses[:, at] for at, bone in enumerate(obj.pose.bones)}


@pytest.mark.parametrize("kind", ["glb", "fbx"])
@pytest.mark.parametrize("walking", [False, True])
def test_a_baked_character_comes_back_from_an_export(open_character, scene, tmp_path, kind, walking):
    if walking:
        character = open_character("CesiumMan")
    else:
        arms = [[f"{part}.{side}" for part in ("upper_arm", "forearm", "hand")] for side in "LR"]
        character = Character(add_mannequin(scene, "Hero", (0, 0, 0)), "head", arms=arms)
    scene, path = bpy.context.scene, str(tmp_path / f"hero.{kind}")
    throw_at(scene, character, 12)
    api.make_agent(character.obj, "catcher")
    api.bake()
    baked = deformations(scene, range(1, 13))
    # By default both exporters write each action alone, so a character with its own needs the whole scene's.
    if kind == "glb":
        bpy.ops.export_scene.gltf(filepath=path, **({"export_animation_mode": "SCENE"} if walking else {}))
    else:
        whole = {"bake_anim_use_nla_strips": False, "bake_anim_use_all_actions": False}
        bpy.ops.export_scene.fbx(filepath=path, **(whole if walking else {}))
    bpy.ops.wm.read_homefile(use_empty=True)
    (bpy.ops.import_scene.gltf if kind == "glb" else bpy.ops.import_scene.fbx)(filepath=path)
    imported = next(obj for obj in bpy.context.scene.objects if obj.type == "ARMATURE")
    animation = imported.animation_data
    if not animation.action:
        # Some glTF importers play only the file's first animation, here the ball's, and mute the rest.
        keys.assign_action(imported, animation.nla_tracks[0].strips[0].action)
    start = round(animation.action.frame_range[0])
    back = deformations(bpy.context.scene, range(start, start + 12))
    for bone, poses in baked.items():
        assert_same(poses, back[bone], 0.01, 1.0)


@pytest.mark.parametrize("played_first", [False, True])
@pytest.mark.parametrize("part", ["gaze target", "head sensor", "helper"])
def test_the_user_s_copy_of_a_helper_outlasts_the_agent(scene, part, played_first):
    obj, scene.frame_end = humanoid().obj, 2
    api.make_agent(obj)
    scene.collection.objects.link(copy := bpy.data.objects[f"AVA Rig {part}"].copy())
    copy.name = "A copy"
    if played_first:
        go_to(scene, 2)
        api.bake()
    api.remove_agent(obj)
    assert set(bpy.data.objects.keys()) == {"Rig", "A copy"} and not rig.is_generated(copy)
