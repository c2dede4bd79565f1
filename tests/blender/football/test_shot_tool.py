"""Goals and shots in Blender, live and baked."""

import math

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.errors import AvaError
from ava_perception.blender.football.editing import add_shot, remove_shot
from ava_perception.blender.football.goals import add_goal, measure_goals
from ava_perception.blender.football.properties import goals_in, shots_in
from ava_perception.blender.stock.mannequin import add_mannequin
from support.penalty_scene import keeper_in, results, shoot, track


def test_a_shot_is_the_same_at_any_frame_rate_and_in_any_order(extension):
    seen = []
    for fps in (24, 30, 60):
        bpy.ops.wm.read_homefile(use_empty=True)
        scene = bpy.context.scene
        keeper = keeper_in(scene, fps, 1.5, keeper="predictive")
        shot = shoot(scene)
        ball = shot.ava_shot.ball
        frames = np.random.default_rng(0).permutation(np.arange(1, scene.frame_end + 1, fps // 6))
        live = track(scene, ball, frames)
        (result,) = results(scene)
        api.bake(scene)
        assert np.allclose(track(scene, ball, frames), live, atol=1e-4)
        assert shot.ava_shot.baked_result == str(result)
        seen.append((result.outcome, (result.contact_frame - 1) / fps, live))

        centre = track(scene, ball, [result.contact_frame])[0, :3, 3]
        hand = keeper.pose.bones["hand.L" if result.part == "left hand" else "hand.R"]
        assert 0.1 < np.linalg.norm(centre - keeper.matrix_world @ hand.center) < 0.26
    for outcome, time, live in seen:
        assert outcome == "catch"
        assert time == pytest.approx(seen[0][1], abs=1e-5)
        assert np.allclose(live, seen[0][2], atol=1e-3)


def test_a_scene_in_centimetres_plays_the_same(extension):
    paths = []
    for unit in (1.0, 0.01):
        bpy.ops.wm.read_homefile(use_empty=True)
        scene = bpy.context.scene
        scene.unit_settings.scale_length = unit
        keeper = add_mannequin(scene)
        keeper.scale = (1 / unit,) * 3
        api.make_agent(keeper, "goalkeeper")
        ball = add_shot(scene, frame=7, curl=4).ava_shot.ball
        assert ball.dimensions.x * unit == pytest.approx(0.22, abs=0.002)
        paths.append(track(scene, ball, range(1, 30, 4))[:, :3, 3] * unit)
    assert np.allclose(*paths, atol=0.005)


def test_the_bake_spins_cuts_and_plays_without_the_extension(scene, extension, tmp_path):
    keeper_in(scene, seconds=3.0)
    ball = shoot(scene, 3.2, 2.0, 28, 0.25, curl=5).ava_shot.ball
    shoot(scene, -5, 1.0, 28, 2.25)
    frames = [*range(1, 73, 3), 31.5, 32.5]
    live = track(scene, ball, frames)
    assert not np.allclose(live[3, :3, :3], live[4, :3, :3], atol=0.1)
    api.bake(scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "baked.blend"))
    extension.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "baked.blend"), use_scripts=False)
        scene, baked = bpy.context.scene, []
        for frame in frames:
            scene.frame_set(int(frame), subframe=frame % 1)
            baked.append(np.array(scene.objects["Football"].matrix_world))
    finally:
        extension.register()
    assert np.allclose(np.array(baked)[:, :3, 3], live[:, :3, 3], atol=0.01)
    assert [shot.ava_shot.baked_result for shot in shots_in(scene)] == ["Goal", "Wide"]


def test_a_goal_is_measured_after_it_is_moved_turned_scaled_and_applied(scene):
    goal = add_goal(scene, (3, 4, 1), math.pi / 2)
    goal.scale = (0.5, 1, 0.75)
    for applied in (False, True):
        if applied:
            with bpy.context.temp_override(selected_editable_objects=[goal]):
                bpy.ops.object.transform_apply()
        frames = measure_goals(scene, [goal])
        assert np.allclose([*frames.centre[0], *frames.facing[0, :, 1]], [3, 4, 1, 1, 0, 0], atol=1e-5)
        assert np.allclose([frames.width, frames.height], [[3.66], [1.83]])
    goal.rotation_euler.x = 0.5
    with pytest.raises(AvaError, match="upright"):
        measure_goals(scene, [goal])


@pytest.mark.parametrize("own_goal", [False, True])
def test_a_keeper_uses_the_goal_that_is_there_and_takes_only_its_own_away(scene, own_goal):
    if own_goal:
        add_goal(scene, (0, 1, 0))
    keeper = keeper_in(scene)
    assert len(goals_in(scene)) == 1
    api.remove_agent(keeper)
    assert len(goals_in(scene)) == ("Net" in bpy.data.meshes) == own_goal


def test_a_missing_goal_is_reported_and_add_goal_mends_it(scene):
    keeper_in(scene)
    shoot(scene)
    bpy.data.objects.remove(scene.objects["Goal"])
    with pytest.raises(AvaError, match="no goal to keep"):
        api.bake(scene)
    bpy.ops.ava.add_goal()
    assert goals_in(scene)[0].location.y == pytest.approx(0.35, abs=0.02)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"speed": 5, "time": 9}, "falls short"),
        ({"time": 1}, "overlaps 'Shot 1'.*frame 59"),
        ({"speed": math.nan}, "speed must be"),
        ({"across": math.inf}, "finite"),
        ({"curl": "left"}, "its spin"),
        ({"ball": "Football"}, "must be an object"),
        ({"time": -3}, "whole frame"),
    ],
)
def test_a_bad_shot_is_refused_and_leaves_nothing(scene, changes, words):
    add_goal(scene)
    shoot(scene)
    before = set(bpy.data.objects)
    with pytest.raises(AvaError, match=words):
        shoot(scene, **changes)
    assert set(bpy.data.objects) == before


def test_a_shot_that_is_made_impossible_stops_the_take_until_it_is_mended(scene):
    keeper_in(scene)
    shot = shoot(scene)
    shot.ava_shot.speed = 4
    scene.frame_set(2)
    assert "'Shot 1' is impossible" in api.last_error(scene)
    shot.ava_shot.speed = 20
    before = track(scene, shot.ava_shot.ball, [20])
    shot.ava_shot.aim.location.x += 2
    assert track(scene, shot.ava_shot.ball, [20])[0, 0, 3] > before[0, 0, 3] + 0.8


def test_removing_the_shots_leaves_no_trace(scene):
    keeper_in(scene)
    stores = bpy.data.objects, bpy.data.meshes, bpy.data.materials, bpy.data.actions
    before = [set(store) for store in stores]
    bpy.ops.ava.add_shot()
    bpy.ops.ava.add_shot()
    assert scene.frame_end > shots_in(scene)[1].ava_shot.frame
    scene.frame_set(2)
    bpy.ops.ava.remove_shot()
    assert [shot.name for shot in shots_in(scene)] == ["Shot 1"]
    remove_shot(scene, shots_in(scene)[0])
    left = [data for store, had in zip(stores, before, strict=True) for data in set(store) - had]
    assert not [data.name for data in left if not data.name.startswith("AVA")]


def test_an_overridden_shot_keeps_its_changes(scene, tmp_path):
    add_goal(scene)
    shoot(scene)
    holder = bpy.data.collections.new("Set")
    for obj in scene.objects:
        holder.objects.link(obj)
    bpy.data.libraries.write(str(tmp_path / "set.blend"), {holder})
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    with bpy.data.libraries.load(str(tmp_path / "set.blend"), link=True) as (_, linked):
        linked.collections = ["Set"]
    scene.collection.children.link(linked.collections[0])
    linked.collections[0].override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
    for child in [child for child in scene.collection.children if child.library]:
        scene.collection.children.unlink(child)
    keeper_in(scene, seconds=1.25)
    shots_in(scene)[0].ava_shot.speed = 30
    api.bake(scene)
    path = track(scene, shots_in(scene)[0].ava_shot.ball, [1, 18, 30])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    scene = bpy.context.scene
    (shot,) = shots_in(scene)
    assert (shot.ava_shot.speed, len(goals_in(scene))) == (30, 1)
    assert np.allclose(track(scene, shot.ava_shot.ball, [1, 18, 30]), path)
    assert path[1, 1, 3] > -6
