"""A channel's style is saved once, and used for every clip."""

import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from ava_perception import api
from ava_perception.blender.data.sequencer import frames_of
from ava_perception.blender.overlays.properties import look_of
from ava_perception.cli.main import run
from ava_perception.files.png import as_png
from support.explained import bell_beside_a_guard, edited, rendered, texts_in
from support.overlay_scenes import pixels

LOGO, PLATE, SIGHT = (255, 0, 255), (0, 51, 204), (0, 255, 0)


@pytest.fixture
def style(tmp_path):
    """It has been handed on in a folder."""
    (folder := tmp_path / "chaîne").mkdir()
    (folder / "logo.png").write_bytes(as_png(np.full((20, 40, 3), LOGO, np.uint8)))
    shutil.copy(Path(bpy.utils.system_resource("DATAFILES"), "fonts", "DejaVuSansMono.woff2"), folder / "brand.woff2")
    lines = ["format = 1", 'font = "brand.woff2"', 'logo = "logo.png"', "[colours]", 'plate = "#03C"']
    (folder / "style.toml").write_text("\r\n".join([*lines, 'attention = "00ff00"']), encoding="utf-8-sig")
    return folder / "style.toml"


def count(picture, colour, within=12):
    return (np.abs(picture[..., :3].astype(int) - colour).max(axis=-1) <= within).sum()


def test_a_saved_style_is_the_same_in_another_scene_and_another_folder(scene, style, tmp_path):
    api.load_style(style)
    scene.ava_overlays.accent_colour = (1, 0, 0.2)
    assert bpy.ops.ava.save_style(filepath=str(style)) == {"FINISHED"}
    moved = style.parent.rename(tmp_path / "moved")
    api.load_style(moved / "style.toml", scene=(other := bpy.data.scenes.new("Other")))
    channel = look_of(other).channel
    assert channel.palette == look_of(scene).channel.palette
    assert {("accent", "ff0033"), ("plate", "0033cc"), ("forecast", "ffc53d")} < set(channel.palette)
    assert Path(channel.logo) == moved / "logo.png"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('font = "logo.png"', "is no font"),
        ('font = "gone.ttf"', "font .* is missing"),
        ('logo = "brand.woff2"', "is no picture"),
        ("logo = 3", "Write it as text"),
        ("[colors]", "Did you mean 'colours'"),
        ('[colours]\ntext = "white"', "'text' is 'white'"),
        ("[settings]", "an agent's preset"),
    ],
)
def test_a_broken_style_is_refused_and_changes_nothing(scene, style, line, cause):
    style.write_text(f"format = 1\n{line}\n")
    before = look_of(scene)
    with pytest.raises(api.AvaError, match=cause):
        api.load_style(style)
    assert look_of(scene) == before


def test_a_video_has_the_palette_and_the_logo_and_the_scene_keeps_its_own(scene, style, tmp_path):
    bell_beside_a_guard(scene)
    scene.ava_overlays.size, before = 6, scene.ava_overlays.attention_colour[:]
    api.render_video(tmp_path / "out.png", frames=(50, 50), style=style, overlays_only=True)
    picture = pixels(tmp_path / "out_0050.png")
    assert count(picture[:20, -30:], LOGO) > 100
    assert count(picture[picture[..., 3] == 255], SIGHT) > 10
    assert (picture[..., 3] == 0).mean() > 0.5
    assert (scene.ava_overlays.use_channel, scene.ava_overlays.attention_colour[:]) == (False, before)


def test_an_explainer_takes_a_style_and_can_be_had_on_alpha(scene, style, tmp_path):
    bell_beside_a_guard(scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "in.blend"))
    assert (
        run(["explain", str(tmp_path / "in.blend"), "--out", str(tmp_path / "out.blend"), "--style", str(style)]) == 0
    )
    edit = bpy.data.scenes["Scene Explainer"]
    (caption,) = (one for one in texts_in(edit) if one.text.startswith("Guard hears"))
    assert "DejaVu" in caption.font.name
    edit.frame_start = edit.frame_end = frame = frames_of(caption).start
    api.render_explainer(tmp_path / "alpha.png", overlays_only=True)
    picture = pixels(tmp_path / f"alpha_{frame:04}.png")
    assert count(picture[:20, -30:], LOGO) > 100
    assert picture[-1, 0] == pytest.approx((*PLATE, 0.85 * 255), abs=3)
    assert (picture[15:-25, :, 3] == 0).mean() > 0.8
    with pytest.raises(api.AvaError, match="no alpha"):
        api.render_explainer(tmp_path / "alpha.mp4", overlays_only=True)


def test_an_edit_follows_its_scene_s_style(scene, style, tmp_path):
    bell_beside_a_guard(scene)
    edit = edited(scene)
    api.load_style(style)
    assert count(rendered(edit, 1, tmp_path), LOGO) > 100
