"""Blend files of format 1, as `make_fixtures.py` had the first release save them, however they reach this one."""

import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.members import agents_in
from ava_perception.blender.data.migration import OVERLAY_STAMP
from ava_perception.blender.football.wanted import warning_for
from ava_perception.files.formats import FORMATS
from ava_perception.simulation import presets
from support.generated_rigs import humanoid
from support.scenes import assert_same, bone_matrices, head_turn, inventory, played

FIXTURES = Path(__file__).with_name("fixtures")
GROUPS = {"ava", "ava_stimulus", "ava_rig", "ava_overlays", "ava_goal", "ava_shot"}


@pytest.fixture
def folder(scene, tmp_path):
    for name in ("live", "baked", "override"):
        shutil.copy(FIXTURES / f"{name}_1.blend", tmp_path)
    return tmp_path


def opened(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return bpy.context.scene


def reloaded():
    bpy.ops.wm.save_mainfile()
    return opened(bpy.data.filepath)


def stored_formats():
    """By owner and group."""
    owners = [*bpy.data.scenes, *bpy.data.objects]
    found = {(one.name, OVERLAY_STAMP): one[OVERLAY_STAMP] for one in owners if OVERLAY_STAMP in one}
    for owner in owners:
        for group in GROUPS:
            if hasattr(type(owner), group) and owner.is_property_set(group):
                found[owner.name, group] = getattr(owner, group).format
    return found


def assert_upgraded(scene):
    formats = stored_formats()
    assert {group for _, group in formats} == {*GROUPS, OVERLAY_STAMP}
    assert set(formats.values()) == {FORMATS["blend"]}, formats
    assert [agent.ava.liveliness for agent in agents_in(scene)] == [0] * 5


@pytest.mark.parametrize("name", ["live", "baked"])
def test_loading_upgrades_every_kind_of_data_and_keeps_its_values(folder, name):
    scene = opened(folder / f"{name}_1.blend")
    assert_upgraded(scene)
    objects = scene.objects
    watcher, shot = objects["Watcher"], objects["Shot 1"].ava_shot
    assert (watcher.ava_rig.neck, watcher.ava.alertness, watcher.ava_overlays.labels) == ("", pytest.approx(0.9), True)
    assert (shot.speed, shot.curl, shot.wanted, shot.ball) == (20, 1, "parry", objects["Football"])
    assert (objects["Ball"].ava_stimulus.take_over, objects["Glass"].ava_stimulus.see_through) == (True, True)
    assert (objects["Catcher"].ava.look_at, objects["Walker"].ava.behaviour) == (objects["Ball"], "walk")
    assert (scene.ava.key_tolerance, scene.ava_overlays.style) == (pytest.approx(np.radians(0.5)), "paper")
    watcher.ava.liveliness = 1
    assert reloaded().objects["Watcher"].ava.liveliness == 1


def test_an_old_bake_plays_as_it_did_and_can_be_taken_back(folder):
    scene, recorded = opened(folder / "baked_1.blend"), dict(np.load(FIXTURES / "baked_1.npz"))
    for row, frame in enumerate(recorded.pop("frames").tolist()):
        scene.frame_set(frame)
        for name, matrices in recorded.items():
            obj = scene.objects[name]
            assert_same(matrices[row], bone_matrices(obj) if obj.pose else np.array([obj.matrix_world]), 1e-4, 0.05)
    api.go_live()
    played(scene, scene.objects["Watcher"], [3])
    api.remove_agent(agents_in(scene))
    assert not [obj.name for obj in scene.objects if obj.name.startswith("AVA") or obj.name.endswith("Flight")]
    assert not scene.render.use_lock_interface and not scene.timeline_markers


def test_an_old_live_observer_only_looks(folder):
    scene = opened(folder / "live_1.blend")
    watcher = scene.objects["Watcher"]
    hips = watcher.pose.bones[watcher.ava_rig.hips]
    played(scene, watcher, [14])
    assert head_turn(watcher) > 10
    for bone in (hips, watcher.pose.bones[watcher.ava_rig.shin_l]):
        assert np.array(bone.matrix) == pytest.approx(np.array(bone.bone.matrix_local), abs=1e-5)


def test_enabling_upgrades_the_open_file(folder, extension):
    extension.unregister()
    try:
        scene = opened(folder / "live_1.blend")
    finally:
        extension.register()
    assert_upgraded(scene)


def test_enabling_through_blender_upgrades_the_open_file_before_it_plays(folder, extension):
    """Blender hides the file from `register`, and without a window it runs no timers."""
    import addon_utils

    extension.unregister()
    try:
        scene = opened(folder / "live_1.blend")
        assert addon_utils.enable(extension.__name__)
        scene.frame_set(1)
        assert_upgraded(scene)
    finally:
        addon_utils.disable(extension.__name__)
        extension.register()


@pytest.mark.parametrize("link", [False, True])
def test_an_imported_agent_is_upgraded_and_locks_the_interface(folder, link):
    library = folder / "live_1.blend"
    bpy.ops.wm.append(directory=f"{library}/Object/", filename="Watcher", link=link)
    watcher = bpy.data.objects["Watcher"]
    assert (watcher.ava.liveliness, watcher.ava.format, watcher.ava_rig.format) == (0, 3, 3)
    assert bpy.context.scene.render.use_lock_interface
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
    scene = opened(folder / "shot.blend")
    assert scene.objects["Watcher"].ava.liveliness == 0
    assert library.read_bytes() == (FIXTURES / library.name).read_bytes()
    if not link:
        api.remove_agent(scene.objects["Watcher"])
        assert not scene.render.use_lock_interface


def test_an_old_override_opens_still_and_keeps_what_it_is_then_given(folder):
    scene = opened(folder / "override_1.blend")
    assert agents_in(scene)[0].ava.liveliness == 0
    for liveliness in (1, 0.5, 0):
        agents_in(scene)[0].ava.liveliness = liveliness
        for _ in range(2):
            scene = reloaded()
            (watcher,) = agents_in(scene)
            assert watcher.override_library
            assert (watcher.ava.liveliness, watcher.ava.reaction_time) == pytest.approx((liveliness, 0.3))


@pytest.mark.parametrize("name", ["live_1", "live_2", "override_1", "override_2"])
def test_an_old_agent_keeps_its_hands_quiet_until_it_is_told(folder, name):
    for file in FIXTURES.glob("*_2.blend"):
        shutil.copy(file, folder)
    assert {agent.ava.gestures for agent in agents_in(opened(folder / f"{name}.blend"))} == {0}
    for gestures in (1, 0.5, 0):
        agents_in(bpy.context.scene)[0].ava.gestures = gestures
        assert agents_in(reloaded())[0].ava.gestures == gestures


def test_a_new_agent_on_an_override_stays_lively(scene, tmp_path):
    library = str(tmp_path / "library.blend")
    bpy.data.libraries.write(library, {humanoid().obj})
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(library, link=True) as (_, linked):
        linked.objects = ["Rig"]
    bpy.context.scene.collection.objects.link(linked.objects[0])
    linked.objects[0].override_create(remap_local_usages=True)
    bpy.context.view_layer.update()
    api.make_agent(bpy.context.scene.objects["Rig"])
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    for _ in range(2):
        settings = reloaded().objects["Rig"].ava
        assert (settings.liveliness, settings.gestures) == (1, 1)


@pytest.mark.parametrize("preset", presets.SHIPPED)
def test_shipped_presets_are_lively(preset):
    assert presets.find(preset).values.get("liveliness", 1) == 1


@pytest.mark.parametrize("name", ["Watcher", "Glass", "Shot 1", "AVA Overlays"])
def test_newer_data_is_refused_and_untouched(folder, name):
    obj = opened(folder / "live_1.blend").objects[name]
    group = next(group for owner, group in stored_formats() if owner == name)
    if group == OVERLAY_STAMP:
        obj[group] = 99
    else:
        getattr(obj, group).format = 99
    scene = reloaded()
    before = inventory(), stored_formats()
    assert before[1][name, group] == 99
    with pytest.raises(api.AvaError, match=f"'{name}' has the newer format 99"):
        api.bake()
    scene.frame_set(scene.frame_current)
    assert "newer format" in api.last_error()
    assert (inventory(), stored_formats()) == before


def test_a_shot_is_marked_while_its_found_outcome_is_in_doubt_or_gone(folder):
    scene = opened(folder / "baked_1.blend")
    shot = scene.objects["Shot 1"]
    assert "earlier keeper" in warning_for(shot, None)
    assert "The bake plays as it was" in warning_for(shot, "goal")
    assert warning_for(shot, "parry") is None
    shot.ava_shot.wanted = "catch"
    assert "does not end in the catch" in warning_for(shot, None)
    assert warning_for(api.add_shot(frame=400), "goal") is None
