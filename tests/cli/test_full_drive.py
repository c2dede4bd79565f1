"""Nothing replaces a file until it has been read back, and a job that fails or is stopped leaves nothing about."""

import re
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import bpy
import pytest
from ava_perception import api
from ava_perception.basics.errors import AvaError
from ava_perception.blender.data.sequencer import strips_of
from ava_perception.cli import blend_files
from ava_perception.files.output import held_back, write_whole
from support.overlay_scenes import watching
from support.scenes import needs_audio, write_wave

ROOT = Path(__file__).resolve().parents[2]


@contextmanager
def room_for(most_bytes):
    """In each file."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def contents_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_save_that_is_cut_off_anywhere_leaves_the_only_copy(scene, tmp_path):
    watching(scene)
    blend_files.save(blend := tmp_path / "only.blend")
    before = contents_of(tmp_path)
    for share in (0.02, 0.3, 0.6, 0.9, 0.99):
        with room_for(int(share * blend.stat().st_size)), pytest.raises(AvaError, match="free space"):
            blend_files.save(blend)
        assert contents_of(tmp_path) == before


@pytest.mark.parametrize("name", ["out.mp4", "out.png"])
def test_a_picture_that_is_cut_off_replaces_nothing_and_leaves_nothing(scene, tmp_path, name):
    watching(scene)
    api.render_video(tmp_path / name, frames=(13, 14))
    before = contents_of(tmp_path)
    with room_for(1000), pytest.raises(AvaError, match="free space"):
        api.render_video(tmp_path / name, frames=(13, 14))
    assert contents_of(tmp_path) == before


@needs_audio
def test_a_sound_that_is_cut_off_makes_no_video(scene, tmp_path):
    watching(scene)
    strips_of(scene).new_sound("Tone", str(write_wave(tmp_path / "tone.wav", [0.5] * 4)), 1, 1)
    with room_for(60_000), pytest.raises(AvaError, match=r"free space.*kept in"):
        api.render_video(tmp_path / "out.mp4", frames=(13, 14))
    assert not (tmp_path / "out.mp4").exists()


def test_closing_the_terminal_leaves_nothing(scene, tmp_path):
    watching(scene)
    scene.render.engine = "CYCLES"
    bpy.ops.wm.save_as_mainfile(filepath=str(blend := tmp_path / "in.blend"), copy=True)
    command = [sys.executable, "-m", "ava_perception.cli", "render", blend, "--out", tmp_path / "out.mp4", "--slow=50"]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) as render:
        while render.poll() is None and not list(tmp_path.glob(".*/*.png")):
            time.sleep(0.05)
        render.send_signal(signal.SIGHUP)
    assert render.returncode == 130
    assert list(tmp_path.iterdir()) == [blend]


def test_outputs_that_belong_together_wait_for_each_other_and_stay_private(tmp_path):
    plot, table = tmp_path / "plot.svg", tmp_path / "table.csv"
    table.touch(mode=0o600)
    with room_for(100), pytest.raises(AvaError, match=r"plot\.svg"), held_back(plot, bytes(200)):
        write_whole(table, b"new")
    assert contents_of(tmp_path) == {"table.csv": b""}
    write_whole(table, b"new")
    assert (table.read_bytes(), table.stat().st_mode & 0o777) == (b"new", 0o600)


def test_no_module_writes_a_lasting_file_by_itself():
    writes = re.compile(
        r'\.write_(text|bytes)\(|open\(.*"[wax]b?"|copyfile\(|\.save\w*\((filepath=|str\()?(path|str|draft)'
    )
    guards = re.compile(r"TemporaryDirectory|whole_file\(|read_back\(|os\.devnull")
    folders = [path.parent for path in ROOT.glob("*/__init__.py") if path.parent.name not in ("tests", "tools")]
    sources = {path: path.read_text(encoding="utf-8") for one in folders for path in one.rglob("*.py")}
    writers = {path: text for path, text in sources.items() if writes.search(text)}
    assert ROOT / "cli" / "blend_files.py" in writers
    assert [path for path, text in writers.items() if not guards.search(text)] == []
