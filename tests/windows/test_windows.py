"""The Windows zip and the `ava` command, on Windows' Blender. `make test-windows` runs these under Wine."""

import os
import subprocess
import textwrap
from pathlib import Path

import bpy
import numpy as np
import pytest
import tomli_w
import tqdm
from ava_perception.blender.data.packing import packed_sound
from ava_perception.presentation.overlays.styles import Ink
from support.explained import bell_beside_a_guard
from support.overlay_scenes import decoded, inked, watching
from support.scenes import ava

ROOT = Path(__file__).resolve().parents[2]
PYTHON = os.environ.get("AVA_WINDOWS_PYTHON")
pytestmark = pytest.mark.skipif(not PYTHON, reason="run `make test-windows`")

PRELUDE = """
import importlib, os, sys
os.environ["BLENDER_USER_RESOURCES"] = os.path.abspath("user")
import bpy
assert sys.platform == "win32"
NAME = "bl_ext.user_default.ava_perception"
"""
OPEN = """
bpy.ops.preferences.addon_enable(module=NAME)
bpy.ops.wm.open_mainfile(filepath=os.path.abspath("live.blend"))
api, video = (importlib.import_module(f"{NAME}.{part}") for part in ("api", "blender.video"))
def start(name):
    return video.render_video(bpy.context.scene, name, video.VideoOptions("cycles", samples=1, frames=(13, 14)))
def refusal(call):
    try:
        call()
    except api.AvaError as error:
        return str(error)
    raise AssertionError("it was not refused")
"""


def windows(folder, *words):
    """Windows' Python as an ordinary user: root gives up its right to write everywhere."""
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    done = subprocess.run(
        [*as_user, PYTHON, *words],
        cwd=folder,
        env=variables | {"LC_ALL": "C.UTF-8"},
        input=b"",
        capture_output=True,
        timeout=900,
    )
    output = (done.stdout + done.stderr).decode("cp1252", "replace")
    assert done.returncode == 0, output
    return output


def run(folder, *parts):
    # Blender 4.5 can crash while the interpreter shuts down.
    script = "\n".join([PRELUDE, *map(textwrap.dedent, parts), "sys.stdout.flush()", "os._exit(0)"])
    (folder / "script.py").write_text(script, encoding="utf-8")
    return windows(folder, "script.py")


@pytest.fixture(scope="module")
def folder(tmp_path_factory, extension):
    """Holds a scene, and a Blender user's files with the zip installed."""
    folder = tmp_path_factory.mktemp("windows")
    built = ava("package", "--platform", "windows-x64", "--out", folder)
    assert built.returncode == 0, built.stderr
    (archive,) = folder.glob("*.zip")
    (folder / "user").mkdir()
    install = f"filepath=os.path.abspath({archive.name!r}), repo='user_default', enable_on_install=True"
    run(folder, f"bpy.ops.extensions.package_install_files({install})", "assert hasattr(bpy.types.Object, 'ava')")
    bpy.ops.wm.read_homefile(use_empty=True)
    watching(bpy.context.scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "live.blend"), copy=True)
    return folder


def test_the_zip_bakes_a_character_with_its_own_binaries_and_scipy(folder):
    script = """
        scene = bpy.context.scene
        rig = importlib.import_module(NAME + ".blender.stock.mannequin").add_mannequin(scene, location=(-2, 5, 0))
        api.make_agent(rig, "paper")
        bpy.ops.ava.bake()
        bpy.ops.preferences.addon_disable(module=NAME)
        scene.frame_set(20)
        assert rig.pose.bones["head"].matrix_basis.to_quaternion().angle > 0.1
        assert sys.modules["filterpy.kalman"].__file__.startswith(os.path.abspath("user"))
        assert not (notice := sys.modules[NAME + ".basics.compiled"].notice), notice
        assert sys.modules[NAME + ".motion.body.curves"].__file__.endswith(".pyd")
    """
    run(folder, OPEN, script)


def test_the_zip_renders_a_video_without_opengl(folder, empty_scene):
    assert "Rendering with Cycles" in run(folder, OPEN, "api.render_video('//vidéo 守門員/out.mp4', frames=(13, 14))")
    length, _, picture = decoded(folder / "vidéo 守門員" / "out.mp4", 2)
    assert length == 2
    assert inked(picture, Ink.BELIEF).any()


def test_the_zip_renders_an_explainer(folder, empty_scene):
    bell_beside_a_guard(bpy.context.scene, guard="守衛")
    bpy.ops.object.speaker_add()
    bpy.context.object.data.sound = packed_sound("Hum", 0.01 * np.sin(np.arange(16_000)), 8000)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "bell.blend"), copy=True)
    script = """
        bpy.ops.wm.open_mainfile(filepath=os.path.abspath("bell.blend"))
        api.render_explainer("//explainer.mp4", size=(96, 54), samples=1)
        bpy.ops.ava.edit_explainer()
        strips = [one for scene in bpy.data.scenes if scene.sequence_editor for one in scene.sequence_editor.strips]
        assert max(one.frame_duration for one in strips if one.type == "SOUND") > 24
        assert not [name for name in os.listdir(os.environ["PROGRAMDATA"]) if name.endswith(".wav")]
    """
    run(folder, OPEN, script)
    length, _, picture = decoded(folder / "explainer.mp4", 20)
    assert length > 60
    assert np.ptp(picture[..., :3]) > 50


def test_an_output_that_cannot_be_written_is_refused_before_any_work(folder):
    (folder / "locked").mkdir(mode=0o555)
    for name in ("playing.mp4", "viewed_0014.png"):
        (folder / name).write_text("earlier")
    before = set(folder.rglob("*.*"))
    script = """
        for name in ("locked/out.mp4", "locked/new/out.png", "what?.mp4", "Q:/out.mp4"):
            assert "Cannot write" in refusal(lambda: next(start(name))), name
        assert "Cannot write" in refusal(lambda: api.export_take("locked/take.csv"))
        with open("playing.mp4", "rb"), open("viewed_0014.png", "rb"):
            for name in ("playing.mp4", "viewed.png"):
                assert "open in another program" in refusal(lambda: next(start(name))), name
    """
    run(folder, OPEN, script)
    assert {path for path in set(folder.rglob("*.*")) - before if "user" not in path.parts} <= {folder / "script.py"}


def test_a_video_is_kept_when_a_player_opens_the_earlier_one_during_the_render(folder, empty_scene):
    (folder / "opened.mp4").write_text("earlier")
    script = """
        work = start("opened.mp4")
        next(work)
        with open("opened.mp4", "rb"):
            print(refusal(lambda: list(work)))
    """
    output = run(folder, OPEN, script)
    assert "open in another program" in output
    assert "opened-2.mp4" in output
    assert (folder / "opened.mp4").read_text() == "earlier"
    assert decoded(folder / "opened-2.mp4", 1)[0] == 2


def test_the_command_names_any_file_through_a_pipe(folder, tmp_path):
    (tmp_path / "ava_perception").symlink_to(ROOT)
    # pip would bring these. Windows' Python goes without, so that the zip has to bring its own.
    for library in (tomli_w, tqdm):
        (tmp_path / library.__name__).symlink_to(Path(library.__file__).parent)
    (tmp_path / "live.blend").write_bytes((folder / "live.blend").read_bytes())
    output = windows(tmp_path, "-B", "-m", "ava_perception.cli", "bake", "live.blend", "--out", "守.blend")
    assert r"Wrote \u5b88.blend" in output
    assert (tmp_path / "守.blend").is_file()
