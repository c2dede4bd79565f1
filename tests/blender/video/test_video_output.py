"""A video's output is checked before the long work, and what is finished is never lost."""

import os
import resource

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.errors import AvaError
from ava_perception.basics.progress import finish
from ava_perception.blender.video import VideoOptions, render_video
from ava_perception.blender.video.pictures import check_room
from ava_perception.presentation.overlays.styles import Ink
from support.overlay_scenes import decoded, inked, pixels, watching
from support.scenes import run_script


def until_rendered(scene, path, pictures):
    """A render of frames 12 to 14, paused once it has so many pictures."""
    watching(scene)
    work = render_video(scene, path, VideoOptions(frames=(12, 14)))
    while len(list(path.parent.glob(".*/*.png"))) < pictures:
        next(work)
    return work


@pytest.mark.parametrize("name", ["x" * 300 + ".mp4", "x" * 300 + ".png", "new/" + "x" * 300 + "/out.mp4"])
def test_a_name_that_the_drive_refuses_is_found_before_any_work(scene, tmp_path, name):
    watching(scene)
    with pytest.raises(AvaError, match=r"Cannot write.*too long"):
        next(render_video(scene, tmp_path / name, VideoOptions()))
    assert not os.listdir(tmp_path)


def test_a_video_whose_name_is_taken_meanwhile_is_kept_under_another(scene, tmp_path):
    work = until_rendered(scene, tmp_path / "out.mp4", 3)
    (tmp_path / "out.mp4").mkdir()
    (tmp_path / "out-2.mp4").write_text("the user's")
    with pytest.raises(AvaError, match=r"is a folder.*kept as .*out-3\.mp4"):
        finish(work)
    assert (tmp_path / "out-2.mp4").read_text() == "the user's"
    assert decoded(tmp_path / "out-3.mp4", 1)[0] == 3


def test_a_sequence_that_cannot_be_moved_is_kept_whole_beside_the_earlier_one(scene, tmp_path):
    (tmp_path / "out_0012.png").write_text("earlier")
    work = until_rendered(scene, tmp_path / "out.png", 3)
    (tmp_path / "out_0013.png").mkdir()
    with pytest.raises(AvaError, match=r"is a folder.*kept in .*out-frames"):
        finish(work)
    assert (tmp_path / "out_0012.png").read_text() == "earlier"
    assert sorted(os.listdir(tmp_path / "out-frames")) == ["0012.png", "0013.png", "0014.png"]


def test_a_render_that_fails_midway_keeps_the_frames_before(scene, tmp_path):
    work = until_rendered(scene, tmp_path / "out.mp4", 2)
    bpy.data.objects["Watcher"].ava.vision_filters.add().kind = "unheard_of"
    with pytest.raises(AvaError, match=r"kept in .*out-frames"):
        finish(work)
    assert os.listdir(tmp_path) == ["out-frames"]
    assert sorted(os.listdir(tmp_path / "out-frames")) == ["0012.png", "0013.png"]
    assert inked(pixels(tmp_path / "out-frames" / "0013.png"), Ink.BELIEF).any()


def test_more_pictures_than_the_drive_holds_are_refused(tmp_path):
    check_room(tmp_path, 1000)
    with pytest.raises(AvaError, match="needs another 1,000,000,000,000"):
        check_room(tmp_path, 10**18)


def test_a_video_that_is_cut_short_is_not_passed_off_as_whole(scene, tmp_path):
    work = until_rendered(scene, tmp_path / "out.mp4", 3)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(AvaError, match=r"could not encode the whole video.*kept in"):
            finish(work)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert sorted(path.name for path in tmp_path.rglob("*.*")) == ["0012.png", "0013.png", "0014.png"]


def test_an_aces_studio_configuration_gives_a_video_with_true_colours(scene, tmp_path):
    watching(scene)
    scene.render.engine = "CYCLES"
    # A broad, strong colour, since H.264 blurs that of a line.
    if bpy.app.version < (5, 0):
        scene.world.use_nodes = True
    scene.world.node_tree.nodes["Background"].inputs[0].default_value = (0.4, 0.1, 0.05, 1)
    api.bake(scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "in.blend"), copy=True)
    script = """
        import sys, bpy, ava_perception
        from ava_perception import api
        ava_perception.register()
        bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
        bpy.context.scene.view_settings.view_transform = "Un-tone-mapped"
        for name in ("//out.mp4", "//still.png"):
            api.render_video(name, frames=(14, 14))
    """
    studio = os.environ | {"OCIO": "ocio://studio-config-latest"}
    run_script(script, tmp_path / "in.blend", env=studio)
    still, (_, _, video) = pixels(tmp_path / "still_0014.png"), decoded(tmp_path / "out.mp4", 1)
    assert all(inked(still, ink, within=2).sum() > 20 for ink in (Ink.BELIEF, Ink.ATTENTION))
    assert np.median(still, axis=(0, 1))[0] > 150
    assert np.median(video, axis=(0, 1)) == pytest.approx(np.median(still, axis=(0, 1)), abs=3)


@pytest.mark.parametrize("name", ["out.mp4", "out.png"])
def test_the_output_does_not_tell_where_the_file_is(scene, tmp_path, name):
    watching(scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "secret client.blend"))
    api.render_video(tmp_path / name, frames=(14, 14))
    (output,) = tmp_path.glob("out*")
    assert b"secret client" not in output.read_bytes()


@pytest.mark.parametrize("render", [api.render_video, api.render_explainer])
def test_options_that_are_no_whole_numbers_are_refused(scene, tmp_path, render):
    for options in ({"samples": "1"}, {"slow": True}, {"slow": 1.5}, {"size": ("1", 64)}, {"frames": 5}):
        with pytest.raises(AvaError, match="whole number"):
            render(tmp_path / "out.png", **options)


def test_overlays_alone_move_from_picture_to_picture(scene, tmp_path):
    watching(scene)
    for name, first in (("both", 13), ("last", 14)):
        api.render_video(tmp_path / f"{name}.png", frames=(first, 14), overlays_only=True)
    assert np.array_equal(pixels(tmp_path / "both_0014.png"), pixels(tmp_path / "last_0014.png"))
    assert not np.array_equal(pixels(tmp_path / "both_0014.png"), pixels(tmp_path / "both_0013.png"))
