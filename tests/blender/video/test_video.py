"""Render Video, as a function, a button and a command."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.basics.errors import AvaError
from ava_perception.basics.progress import finish
from ava_perception.blender.video import VideoOptions, engines, render_video
from ava_perception.blender.video.output import numbered
from ava_perception.presentation.overlays.styles import Ink
from support.overlay_scenes import belief_in_picture, decoded, inked, middle_of, only, pixels, render, watching
from support.scenes import needs_audio, write_wave


def video(scene, path, **options):
    return finish(render_video(scene, path, VideoOptions(**options)))


def state(scene):
    """Every plain setting that a video might touch."""
    render = scene.render
    owners = [scene, render, render.image_settings, render.ffmpeg, scene.display, scene.cycles, scene.eevee]
    owners += [*scene.objects, *scene.timeline_markers, *bpy.data.collections]
    kinds = ("BOOLEAN", "INT", "FLOAT", "STRING", "ENUM")
    values = {
        (repr(owner), one.identifier): getattr(owner, one.identifier)
        for owner in owners
        for one in owner.bl_rna.properties
        if one.type in kinds
        and not one.is_readonly
        and one.identifier != "use_nodes"
        and not getattr(one, "is_array", False)
    }
    data = [getattr(bpy.data, kind).keys() for kind in ("objects", "meshes", "cameras", "scenes")]
    return values, data, scene.camera, [marker.camera for marker in scene.timeline_markers]


def test_an_mp4_of_odd_size_is_made_even_and_shows_the_overlays(scene, tmp_path):
    watcher, _ = watching(scene)
    only(watcher, "belief")
    scene.render.resolution_x, scene.render.resolution_y = 319, 191
    summary = video(scene, tmp_path / "new #1 {blend_name}" / "out.mp4", frames=(12, 15))
    assert "320x192" in summary
    (written,) = (path for path in tmp_path.rglob("*") if path.is_file())
    length, size, picture = decoded(written.rename(tmp_path / "moved.mp4"), 3)
    assert (length, size) == (4, (320, 192))
    assert middle_of(inked(picture, Ink.BELIEF)) == pytest.approx(belief_in_picture(scene, 14), abs=2)


@needs_audio
def test_an_mp4_has_the_scene_s_sound_at_the_right_time(scene, tmp_path):
    import aud

    watching(scene)
    editor = scene.sequence_editor_create()
    strips = editor.strips if hasattr(editor, "strips") else editor.sequences
    strips.new_sound("Line", str(write_wave(tmp_path / "line.wav", [0.5] * 4)), 1, 14)
    video(scene, tmp_path / "out.mp4", frames=(10, 17))
    sound = aud.Sound(str(tmp_path / "out.mp4"))
    began = (np.abs(sound.data()[:, 0]) > 0.1).argmax() / sound.specs[0]
    assert began * scene.render.fps == pytest.approx(4, abs=1)
    assert len(bpy.data.sounds) == 1


def test_a_scene_that_is_not_on_show_renders_its_own_frames(scene, tmp_path):
    other = bpy.data.scenes.new("Other")
    other.view_layers[0].update()
    only(watching(other)[0], "belief")
    video(other, tmp_path / "out.png", frames=(14, 14))
    marker = middle_of(inked(pixels(tmp_path / "out_0014.png"), Ink.BELIEF))
    assert marker == pytest.approx(belief_in_picture(other, 14), abs=1)


def test_a_folder_may_have_any_name(scene, tmp_path):
    watching(scene)
    folder = tmp_path / "take #2 {blend_name}"
    folder.mkdir()
    video(scene, folder / "out.mp4", frames=(3, 4))
    assert [path.relative_to(tmp_path) for path in sorted(tmp_path.rglob("*"))] == [
        Path(folder.name),
        Path(folder.name, "out.mp4"),
    ]


@pytest.mark.parametrize("is_baked", [False, True])
def test_slow_motion_samples_the_take_between_frames(scene, tmp_path, is_baked):
    watcher, _ = watching(scene)
    only(watcher, "belief")
    scene.camera.data.lens, scene.camera.data.shift_x = 120, 0.1
    if is_baked:
        api.bake(scene)
    video(scene, tmp_path / "slow.png", frames=(13, 13), slow=3)
    assert sorted(os.listdir(tmp_path)) == ["slow_0039.png", "slow_0040.png", "slow_0041.png"]
    places = [middle_of(inked(pixels(tmp_path / f"slow_00{39 + step}.png"), Ink.BELIEF)) for step in range(3)]
    assert places[0][0] < places[1][0] < places[2][0]
    assert places[2] == pytest.approx(belief_in_picture(scene, 13 + 2 / 3), abs=1)


@pytest.mark.parametrize("is_baked", [False, True])
def test_overlays_alone_are_on_alpha(scene, tmp_path, is_baked):
    watcher, _ = watching(scene)
    only(watcher, "belief")
    bpy.ops.mesh.primitive_plane_add(size=30)
    for frame in (1, 20):
        bpy.context.object.keyframe_insert("hide_render", frame=frame)
    if is_baked:
        api.bake(scene)
    video(scene, tmp_path / "alone_##.png", frames=(14, 14), overlays_only=True)
    picture = pixels(tmp_path / "alone_14.png")
    assert (picture[..., 3] > 0).mean() < 0.05
    assert middle_of(picture[..., 3] > 200) == pytest.approx(belief_in_picture(scene, 14), abs=1)


def test_the_agents_own_view_has_what_it_watches_in_the_middle(scene, tmp_path):
    watcher, _ = watching(scene)
    only(watcher, "belief")
    scene.timeline_markers.new("Cut", frame=1).camera = scene.camera
    video(scene, tmp_path / "own.png", frames=(18, 18), view_of="Watcher")
    assert middle_of(inked(pixels(tmp_path / "own_0018.png"), Ink.BELIEF)) == pytest.approx((80, 48), abs=8)


def test_a_scene_without_a_camera_gets_one_for_the_while(scene, tmp_path):
    watching(scene)
    bpy.data.objects.remove(scene.camera)
    assert "no active camera" in video(scene, tmp_path / "out.png", frames=(14, 14))
    picture = pixels(tmp_path / "out_0014.png")
    assert inked(picture, Ink.BELIEF).any()
    assert inked(picture, Ink.ATTENTION).any()
    assert scene.camera is None


@pytest.mark.parametrize("cancelled", [False, True])
def test_the_users_settings_are_restored(scene, tmp_path, cancelled):
    watching(scene)
    api.bake(scene)
    image = scene.render.image_settings
    if cancelled:
        if hasattr(image, "media_type"):
            image.media_type = "VIDEO"
        image.file_format = "FFMPEG"
    else:
        image.file_format, image.color_depth, image.color_mode = "OPEN_EXR", "32", "BW"
    scene.render.resolution_percentage, scene.render.filepath = 50, "//mine/"
    scene.timeline_markers.new("Cut", frame=1).camera = scene.camera
    scene.frame_set(5)
    before = state(scene)
    options = VideoOptions("cycles", (33, 17), 1, (3, 3), slow=2, overlays_only=True, view_of="Watcher")
    work = render_video(scene, tmp_path / "out.png", options)
    if cancelled:
        while not list(tmp_path.rglob("*.png")):
            next(work)
        work.close()
    else:
        finish(work)
    assert len(os.listdir(tmp_path)) == (0 if cancelled else 2)
    assert state(scene) == before


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("out.gif", {}, "names no format"),
        ("file/out.mp4", {}, "Cannot write"),
        ("out.mp4", {"overlays_only": True}, "no alpha"),
        ("out.mp4", {"view_of": "Nobody"}, "Watcher"),
        ("out.mp4", {"frames": (5, 99)}, "within 1 to 20"),
        ("out.mp4", {"slow": 0}, "from 1 to"),
        ("out.mp4", {"size": (0, 100)}, "Give sides"),
        ("out.mp4", {"engine": "pencil"}, "workbench"),
    ],
)
def test_bad_input_is_refused_before_any_work(scene, tmp_path, name, options, message):
    watching(scene)
    (tmp_path / "file").touch()
    with pytest.raises(AvaError, match=message):
        next(render_video(scene, tmp_path / name, VideoOptions(**options)))
    assert os.listdir(tmp_path) == ["file"]


def test_ctrl_c_during_a_picture_stops_the_video(scene, tmp_path):
    watching(scene)
    bpy.app.handlers.render_pre.append(press := lambda *unused: signal.raise_signal(signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            video(scene, tmp_path / "out.mp4", frames=(1, 3))
    finally:
        signal.signal(signal.SIGINT, before)
        bpy.app.handlers.render_pre.remove(press)
    assert not os.listdir(tmp_path)


def test_numbering():
    names = [numbered(Path(name), 7).name for name in ("a.png", "a###b.png", "#a_##.png")]
    assert names == ["a_0007.png", "a007b.png", "#a_07.png"]


def test_the_button_renders_what_f12_does(scene, tmp_path):
    watching(scene)
    scene.frame_end = 2
    assert bpy.ops.ava.render_video(filepath=str(tmp_path / "out.png")) == {"FINISHED"}
    assert np.array_equal(pixels(tmp_path / "out_0002.png"), render(scene, tmp_path, 2))


@pytest.mark.skipif(sys.platform != "linux", reason="only on Linux can a test hide the drivers")
def test_without_opengl_the_command_falls_back_to_cycles_and_leaves_its_input_alone(scene, tmp_path):
    watching(scene)
    assert engines.has_opengl()
    file = tmp_path / "live.blend"
    bpy.ops.wm.save_as_mainfile(filepath=str(file), copy=True)
    before = file.read_bytes()
    command = ["-m", "ava_perception.cli", "render", file, "--out", tmp_path / "out.mp4", "--frames", "14-14"]
    # The loaders of EGL and of Vulkan, which Blender 5.3 tries next, then find no driver.
    loaders = ("__EGL_VENDOR_LIBRARY_FILENAMES", "VK_DRIVER_FILES", "VK_ICD_FILENAMES")
    no_driver = os.environ | dict.fromkeys(loaders, str(tmp_path / "none.json"))
    done = subprocess.run([sys.executable, *command], env=no_driver, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert "Cycles" in done.stderr
    assert inked(decoded(tmp_path / "out.mp4", 1)[2], Ink.BELIEF).any()
    assert file.read_bytes() == before
