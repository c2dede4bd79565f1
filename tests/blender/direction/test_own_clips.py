"""Real characters that stand, walk and run by real clips. All is measured on the evaluated bones."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.capture import clips
from ava_perception.blender.choosing_clips import likely_clips
from ava_perception.blender.direction.clip_sets import findings_of
from ava_perception.blender.rig.fitting.fit import fit_of
from ava_perception.blender.rig.lifecycle import current_plan
from support.bakes import sway, whole_state
from support.generated_rigs import humanoid
from support.own_clips import at_rest, joints, slide
from support.rigs import import_sample
from support.scenes import assert_same, bone_matrices, key, played
from support.strides import degrees_off

LOOPS = "../clips/quaternius_loops.glb"


def actions(*names):
    return [bpy.data.actions[name] for name in names]


@pytest.mark.parametrize(
    ("sample", "idle", "speeds"),
    [
        (LOOPS, "Idle_Loop", {"Walk_Loop": 1.05, "Walk_Formal_Loop": 1.05, "Jog_Fwd_Loop": 5.9, "Sprint_Loop": 8.79}),
        ("KayKit", "Idle", {"Walking_A": 0.73, "Running_A": 4.4}),
    ],
    ids=["Quaternius", "KayKit"],
)
def test_at_a_clips_own_speed_the_limbs_and_all_else_are_as_in_the_clip(scene, samples, sample, idle, speeds):
    rig, sources, scene.frame_end = import_sample(samples, sample), {}, 50
    fit = fit_of(rig, 1.0)
    for action in actions(*speeds):
        rig.animation_data.action = action
        if hasattr(action, "slots"):
            rig.animation_data.action_slot = action.slots[0]
        sources[action] = joints(scene, rig, fit, np.linspace(*action.frame_range, 60))[0]
    api.make_agent(at_rest(rig))
    fit = current_plan(scene, rig).fit
    for action, speed in zip(sources, speeds.values(), strict=True):
        api.set_clips(rig, [*actions(idle), action])
        assert findings_of(rig.ava_direction.clips[1])[1].startswith(f"{speed:.2f}"[:3])
        key(rig, {frame: (0, -speed * (frame - 1) / 24, 0) for frame in range(-5, 60)})
        position, rotation = joints(scene, rig, fit, range(1, 50))
        assert degrees_off(position, sources[action]).mean() < 6, action.name
        assert slide(fit, position, rotation) < 0.015, action.name


def test_one_click_on_a_knight_as_it_imports_and_all_ways_of_playing_agree(scene, samples):
    rig, scene.frame_end = import_sample(samples, "KayKit"), 70
    bpy.context.view_layer.objects.active = rig
    api.make_agent(rig)
    offered = ["Idle", "Walking_A", "Walking_Backwards", "Running_A", "Running_Strafe_Left", "Running_Strafe_Right"]
    assert [action.name for action in likely_clips(rig)] == offered
    assert bpy.ops.ava.use_own_clips() == {"FINISHED"}
    assert [entry.action.name for entry in rig.ava_direction.clips] == offered
    beat = api.add_beat(rig, "go_to", 55, (0, -1, 0))
    live = played(scene, rig)
    hand, foot = ([rig.pose.bones.find(f"{part}.{side}") for side in "lr"] for part in ("hand", "foot"))
    assert np.corrcoef([np.diff(live[20:45, pair, 1, 3])[:, 0] for pair in (hand, foot)])[0, 1] < -0.7
    assert_same(played(scene, rig, [70, 3, 41]), live[[2, 40, 69]])

    beat.frame = 60
    scene.frame_set(70)
    beat.frame = 55
    assert_same(played(scene, rig), live)
    api.bake()
    assert_same(played(scene, rig), live, 0.001, 0.1)


@pytest.mark.parametrize(
    "name", ["Walk_Rig", "Walk_Right_Rig", "Rig|Walk|BaseLayer", "walking.001", "WalkCycle", "walk fwd (in place)"]
)
def test_a_walk_is_offered_however_an_importer_has_named_it(scene, name):
    rig = humanoid(name="Rig").obj
    walk, rig.animation_data.action = sway(rig), None
    walk.name, sway(rig).name = name, "Walk_Injured"
    assert likely_clips(rig) == [walk]


def test_clips_are_read_once_and_again_only_when_they_change(scene, samples):
    rig, scene.frame_end = at_rest(import_sample(samples, LOOPS)), 6
    api.make_agent(rig)
    api.set_clips(rig, actions("Idle_Loop", "Walk_Loop"))
    api.set_route(rig, [(0, -9, 0)])
    first, read = played(scene, rig), clips._read.cache_info().misses
    rig.location.x += 1
    played(scene, rig)
    rig.location.x -= 1
    assert clips._read.cache_info().misses == read
    arm = next(one for one in clips.bone_curves(*actions("Walk_Loop"), rig) if "forearm" in one.data_path.lower())
    for point in next(one for one in clips.bone_curves(*actions("Walk_Loop"), rig) if _turns(one, arm)).keyframe_points:
        point.co_ui.y += 0.3
    assert np.abs(played(scene, rig) - first).max() > 0.05
    assert clips._read.cache_info().misses == read + 1


def _turns(one, other):
    return one.data_path == other.data_path.rpartition(".")[0] + ".rotation_quaternion" and one.array_index == 1


def test_what_is_of_no_use_is_named_and_nothing_changes(scene, samples):
    rig, fox = at_rest(import_sample(samples, LOOPS)), import_sample(samples, "Fox")
    with pytest.raises(api.AvaError, match="Make Agent"):
        api.set_clips(rig, actions("Walk_Loop"))
    api.make_agent(rig)
    api.set_clips(rig, actions("Walk_Loop"))
    empty = bpy.data.actions.new("Nothing")
    before = whole_state()
    for given, source, words in (
        (actions("Idle_Loop", "Swim_Fwd_Loop", "Punch_Jab"), None, "'Swim_Fwd_Loop'.*its feet.*'Punch_Jab'.*nowhere"),
        ([empty], None, "'Nothing'.*moves no bone"),
        ([fox.animation_data.action], None, "no two legs"),
        (["Walk_Loop"], None, "no action"),
        (actions("Walk_Loop"), "Fox", "no armature"),
    ):
        with pytest.raises(api.AvaError, match=words):
            api.set_clips(rig, given, source=source)
    assert whole_state() == before
    assert [entry.action.name for entry in rig.ava_direction.clips] == ["Walk_Loop"]


@pytest.mark.parametrize("lender", ["../motion/accad_B3_Walk.bvh", LOOPS])
def test_the_armature_that_lent_its_clips_may_be_deleted(scene, samples, tmp_path, lender):
    rig = at_rest(import_sample(samples, "Rocketbox"))
    source, scene.frame_end, name = import_sample(samples, lender), 20, rig.name
    api.make_agent(rig)
    api.set_route(rig, [(0, -9, 0)])
    plain = played(scene, rig)[-1]
    api.set_clips(rig, bpy.data.actions.get("Walk_Loop") or source.animation_data.action)
    assert rig.ava_direction.clips[0].source == source
    with bpy.context.temp_override(selected_objects=[source, *source.children]):
        bpy.ops.object.delete()
    styled = played(scene, rig)[-1]
    assert np.abs(styled - plain).max() > 0.002
    bpy.ops.wm.save_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "saved.blend"))
    bpy.context.scene.frame_set(20)
    assert_same(bone_matrices(bpy.data.objects[name]), styled, 0.001, 0.1)
