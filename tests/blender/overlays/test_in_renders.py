"""Blender's own renders show overlays only where a scene asks for them."""

import shutil
from pathlib import Path

import bpy
import pytest
from ava_perception import api
from ava_perception.blender.data.marks import is_overlay
from ava_perception.presentation.overlays.styles import Ink
from support.overlay_scenes import EEVEE, in_plain_blender, inked, pixels, render, reopened, watching

FIXTURES = Path(__file__).resolve().parents[2] / "release" / "fixtures"


def has_overlays(picture):
    return bool(inked(picture, Ink.BELIEF).any())


@pytest.mark.parametrize("engine", ["BLENDER_WORKBENCH", "CYCLES"])
@pytest.mark.parametrize("is_baked", [False, True])
def test_a_render_follows_the_switch_which_starts_off(scene, tmp_path, engine, is_baked):
    watching(scene, in_renders=False)
    scene.render.engine, scene.render.use_persistent_data, scene.ava_overlays.as_rendered = engine, True, True
    if is_baked:
        api.bake(scene)
    scene.frame_set(14)
    assert not has_overlays(render(scene, tmp_path, 14))
    for wanted in (True, False):
        scene.ava_overlays.in_renders = wanted
        assert has_overlays(render(scene, tmp_path, 14)) == wanted


def test_scenes_that_share_a_bake_each_have_their_way_without_the_extension(scene, tmp_path):
    watching(scene, in_renders=False)
    api.bake(scene)
    bpy.ops.scene.new(type="LINK_COPY")
    bpy.context.scene.name, bpy.context.scene.ava_overlays.in_renders = "With", True
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "two.blend"), copy=True)
    jobs = [("With", "CYCLES"), ("Scene", "CYCLES"), ("Scene", "BLENDER_WORKBENCH"), ("Scene", EEVEE)]
    script = (
        f"for name, engine in {jobs}:\n"
        " scene = bpy.context.window.scene = bpy.data.scenes[name]\n"
        f" scene.render.engine, scene.render.filepath = engine, {str(tmp_path)!r} + '/' + name + engine\n"
        " scene.frame_start = scene.frame_end = 14\n"
        " bpy.ops.render.render(animation=True)"
    )
    in_plain_blender(tmp_path / "two.blend", script)
    found = [has_overlays(pixels(tmp_path / f"{name}{engine}0014.png")) for name, engine in jobs]
    assert found == [True, False, False, False]


@pytest.mark.parametrize("overlays_only", [False, True])
def test_render_video_shows_them_and_leaves_the_switch_off(scene, tmp_path, overlays_only):
    watching(scene, in_renders=False)
    api.render_video(tmp_path / "clip.png", frames=(14, 14), overlays_only=overlays_only)
    assert has_overlays(pixels(tmp_path / "clip_0014.png"))
    assert not reopened(tmp_path / "after.blend").ava_overlays.in_renders


def test_an_old_bake_keeps_them_until_they_are_switched_off(scene, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=shutil.copy(FIXTURES / "baked_1.blend", tmp_path))
    scene = bpy.context.scene
    assert scene.ava_overlays.in_renders
    for obj in scene.objects:
        obj.visible_camera = is_overlay(obj)
    bpy.ops.object.camera_add(location=(0, 0, 40))
    scene.camera, scene.render.resolution_percentage, scene.render.film_transparent = bpy.context.object, 10, True
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    assert render(scene, tmp_path, 14)[..., 3].any()
    scene.ava_overlays.in_renders = False
    assert not render(reopened(tmp_path / "off.blend"), tmp_path, 14)[..., 3].any()


def test_an_old_scene_whose_look_was_never_set_keeps_them(scene, tmp_path):
    with bpy.data.libraries.load(str(FIXTURES / "scene_1.blend")) as (found, wanted):
        wanted.scenes = found.scenes
    (old,) = wanted.scenes
    old.property_unset("ava_overlays")
    old.name = "Old"
    reopened(tmp_path / "both.blend")
    assert {one.name: one.ava_overlays.in_renders for one in bpy.data.scenes} == {"Scene": False, "Old": True}


def test_an_agent_from_an_old_file_does_not_switch_them_on(scene, tmp_path):
    bpy.ops.wm.append(directory=f"{FIXTURES}/live_1.blend/Object/", filename="Watcher")
    bpy.ops.ava.update_overlays()
    assert not reopened(tmp_path / "new.blend").ava_overlays.in_renders
