"""Overlays in rendered pixels."""

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.overlays import holder
from ava_perception.presentation.overlays.styles import STYLES, Ink
from support.overlay_scenes import (
    EEVEE,
    add,
    belief_in_picture,
    in_plain_blender,
    inked,
    middle_of,
    only,
    pixels,
    render,
    watching,
)


def marker_in(picture):
    return middle_of(inked(picture, Ink.BELIEF))


@pytest.mark.parametrize(("engine", "blur"), [("BLENDER_WORKBENCH", False), ("CYCLES", False), ("CYCLES", True)])
def test_an_unbaked_middle_frame_from_cold_shows_the_belief_where_the_camera_projects_it(scene, tmp_path, engine, blur):
    watcher, _ = watching(scene)
    only(watcher, "belief")
    scene.render.engine, scene.render.use_motion_blur = engine, blur
    picture = render(scene, tmp_path, 14)
    assert api.last_error(scene) is None
    assert marker_in(picture) == pytest.approx(belief_in_picture(scene, 14), abs=1)
    assert not holder.find(scene).data.vertices, "a render leaves nothing behind"


def test_default_overlays_change_the_pixels_at_the_believed_position(scene, tmp_path):
    watching(scene)
    with_overlays = render(scene, tmp_path, 14)
    bpy.data.collections["AVA Overlays"].hide_render = True
    without = render(scene, tmp_path, 14)
    x, y = belief_in_picture(scene, 14).astype(int)
    assert np.abs(with_overlays - without)[y, x].max() > 100
    assert not inked(without, Ink.BELIEF).any()


def test_an_unbaked_animation_with_motion_blur_equals_the_bake(scene, tmp_path):
    watching(scene)
    scene.render.engine, scene.render.use_motion_blur, scene.render.motion_blur_position = "CYCLES", True, "START"
    scene.frame_step = 7
    for name in ("live", "baked"):
        scene.render.filepath = str(tmp_path / name)
        bpy.ops.render.render(animation=True)
        api.bake(scene)
    for frame in (8, 15):
        live, baked = (pixels(tmp_path / f"{name}{frame:04}.png") for name in ("live", "baked"))
        assert inked(live, Ink.BELIEF).any()
        assert (np.abs(live - baked).max(axis=-1) > 8).mean() < 0.002


def test_a_scene_in_centimetres_gives_the_same_picture(extension, tmp_path):
    pictures = []
    for unit in (1.0, 0.01):
        bpy.ops.wm.read_homefile(use_empty=True)
        watching(bpy.context.scene, unit)
        pictures.append(render(bpy.context.scene, tmp_path, 14))
    assert inked(pictures[0], Ink.BELIEF).any()
    assert (np.abs(pictures[0] - pictures[1]).max(axis=-1) > 30).mean() < 0.005


def test_a_bake_follows_a_camera_that_is_moved_or_cut_to_afterwards(scene, tmp_path):
    watcher, _ = watching(scene)
    only(watcher, "belief")
    api.bake(scene)
    above = add(scene, "Above", bpy.data.cameras.new("Above"), (0.5, 2.5, 9))
    above.data.type, above.data.ortho_scale = "ORTHO", 4
    for frame, camera in ((1, scene.camera), (12, above)):
        scene.timeline_markers.new("Cut", frame=frame).camera = camera
    scene.camera.location.z += 0.7
    for frame in (10, 16):
        assert marker_in(render(scene, tmp_path, frame)) == pytest.approx(belief_in_picture(scene, frame), abs=1)
    assert scene.camera == above


@pytest.mark.parametrize("engine", ["BLENDER_WORKBENCH", "CYCLES"])
@pytest.mark.parametrize(("transform", "exposure", "within"), [("Standard", 1, 12), ("Filmic", 0, 16), ("AgX", -1, 12)])
def test_colours_stay_true_under_a_view_transform(scene, tmp_path, engine, transform, exposure, within):
    watcher, _ = watching(scene)
    only(watcher, "viability")
    scene.render.engine, scene.ava_overlays.size = engine, 3
    scene.view_settings.view_transform, scene.view_settings.exposure = transform, exposure
    picture = render(scene, tmp_path, 14)
    assert inked(picture, Ink.ZONE, within=within).sum() > 20


@pytest.mark.skipif(bpy.app.version < (5, 0), reason="a file has no working space of its own")
def test_colours_stay_true_when_the_working_space_changes(scene, tmp_path):
    watcher, _ = watching(scene)
    only(watcher, "belief", "attention", "gaze", "focal_distance", "field_of_view", "object_motion")
    scene.render.engine = "CYCLES"
    before = render(scene, tmp_path, 14)
    solid = np.any([inked(before, ink, within=2) for ink in Ink], axis=0) & (before[..., :3].max(axis=-1) > 60)
    assert solid.sum() > 200
    bpy.ops.wm.set_working_color_space(working_space="ACEScg", convert_colors=False)
    assert np.percentile(np.abs(render(scene, tmp_path, 14) - before).max(axis=-1)[solid], 98) <= 3


def test_each_style_has_its_own_colours(scene, tmp_path):
    watcher, _ = watching(scene)
    only(watcher, "attention")
    for style in STYLES:
        scene.ava_overlays.style = style
        picture = render(scene, tmp_path, 14)
        assert [name for name in STYLES if inked(picture, Ink.ATTENTION, name, within=15).sum() > 20] == [style]


@pytest.mark.parametrize("engine", ["BLENDER_WORKBENCH", "CYCLES"])
def test_overlays_cast_no_shadow_and_light_nothing(scene, tmp_path, engine):
    watching(scene)
    bpy.ops.mesh.primitive_plane_add(size=30, location=(0, 0, 1))
    add(scene, "Sun", bpy.data.lights.new("Sun", "SUN"), (0, 0, 9))
    scene.render.engine, scene.display.shading.show_shadows = engine, True
    api.bake(scene)
    with_overlays = render(scene, tmp_path, 14)
    holder.find(scene).hide_render = True
    without = render(scene, tmp_path, 14)
    holder.find(scene).hide_render = False
    bpy.data.objects["Plane"].hide_render = scene.render.film_transparent = True
    covered = render(scene, tmp_path, 14)[..., 3] > 0
    assert covered.mean() < 0.3
    assert (np.abs(with_overlays - without).max(axis=-1) > 6)[~covered].sum() < 5


def test_a_bake_renders_moving_overlays_in_every_engine_without_the_extension_and_on_any_machine(scene, tmp_path):
    watcher, _ = watching(scene)
    only(watcher, "belief", "attention")
    api.bake(scene)
    # On earlier frames the bar covers the top of the ring.
    expected = {frame: belief_in_picture(scene, frame) for frame in (13, 16)}
    file = tmp_path / "baked.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(file), copy=True)

    def job(engine, name, first, last, step=1):
        return (
            f"scene.render.engine, scene.render.filepath = {engine!r}, {str(tmp_path / name)!r}\n"
            f"scene.frame_start, scene.frame_end, scene.frame_step = {first}, {last}, {step}\n"
            "bpy.ops.render.render(animation=True)\n"
        )

    blur = "scene.render.use_motion_blur = True\n"
    in_plain_blender(file, job(EEVEE, "eevee", 13, 16, 3) + blur + job("CYCLES", "whole", 13, 16))
    in_plain_blender(file, blur + job("CYCLES", "half", 13, 14))
    in_plain_blender(file, blur + job("CYCLES", "half", 15, 16) + job("BLENDER_WORKBENCH", "workbench", 13, 16, 3))
    assert np.abs(expected[13] - expected[16]).max() > 4
    for name in ("whole", "eevee", "workbench"):
        for frame, place in expected.items():
            assert marker_in(pixels(tmp_path / f"{name}{frame:04}.png")) == pytest.approx(place, abs=1), name
    for frame in range(13, 17):
        assert np.array_equal(pixels(tmp_path / f"whole{frame:04}.png"), pixels(tmp_path / f"half{frame:04}.png"))
