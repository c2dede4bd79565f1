"""The `ava` command, and files that appear whole or not at all."""

import os
import resource
import signal
import subprocess
import sys

import bpy
import pytest
from ava_perception.basics.errors import AvaError
from ava_perception.blender import rig as rigging
from ava_perception.blender.data.drivers import disabled_drivers
from ava_perception.cli.main import COMMANDS, run
from ava_perception.files.output import whole_file
from support.scenes import ava, inventory, passing_ball, watcher


@pytest.fixture
def blend(scene, tmp_path):
    watcher(scene), passing_ball(scene)
    return save(tmp_path / "my scène.blend")


def save(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True)
    return path


@pytest.mark.parametrize("command", COMMANDS)
def test_help(command, capsys):
    with pytest.raises(SystemExit) as end:
        run([command, "--help"])
    assert end.value.code == 0
    assert f"usage: ava {command}" in capsys.readouterr().out


def test_bake_writes_a_baked_copy(blend, tmp_path):
    original, out = blend.read_bytes(), tmp_path / "new földer" / "baked one.blend"
    done = ava("bake", blend, "--out", out)
    assert done.returncode == 0, done.stderr
    assert blend.read_bytes() == original
    assert list(out.parent.iterdir()) == [out]
    bpy.ops.wm.open_mainfile(filepath=str(out))
    assert rigging.is_baked(bpy.data.objects["Mannequin"])


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ("missing.blend", "out.blend", "There is no file"),
        ("corrupt.blend", "out.blend", "cannot be opened"),
        ("cut.blend", "out.blend", "cannot be opened"),
        ("my scène.blend", "corrupt.blend/out.blend", "Cannot write"),
        ("my scène.blend", "my scène.blend", "--overwrite"),
        ("my scène.blend", "out.txt", "does not end in .blend"),
    ],
)
def test_bad_input_fails_and_writes_nothing(blend, tmp_path, capsys, source, target, cause):
    (tmp_path / "corrupt.blend").write_text("not a scene")
    (tmp_path / "cut.blend").write_bytes(blend.read_bytes()[:20_000])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert run(["bake", str(tmp_path / source), "--out", str(tmp_path / target)]) == 1
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_scripts_are_off_unless_allowed_and_a_disabled_driver_is_named(blend, tmp_path):
    sign = tmp_path / "ran"
    script = bpy.data.texts.new("setup.py")
    script.write(f"import bpy\nopen({str(sign)!r}, 'w').close()\nbpy.app.driver_namespace['wobble'] = lambda x: x\n")
    script.use_module = True
    bpy.data.objects["Ball"].driver_add("rotation_euler", 0).driver.expression = "wobble(frame)"
    save(blend)
    guarded = ava("bake", blend, "--out", tmp_path / "out.blend")
    assert (guarded.returncode, sign.exists()) == (0, False)
    assert "'Ball' rotation_euler" in guarded.stderr
    trusting = ava("bake", blend, "--out", tmp_path / "out.blend", "--allow-scripts")
    assert (trusting.returncode, sign.exists()) == (0, True)
    assert "scripts are off" not in trusting.stderr


def test_disabled_drivers_are_found_wherever_they_are(blend):
    material, world = bpy.data.materials.new("Paint"), bpy.data.worlds.new("Sky")
    for owner in (material, world):
        owner.use_fake_user = True
        if bpy.app.version < (5, 0):
            owner.use_nodes = True
        value = owner.node_tree.nodes.new("ShaderNodeValue").outputs[0]
        value.driver_add("default_value").driver.expression = "wobble(frame)"
    ball = bpy.data.objects["Ball"]
    ball.driver_add("scale", 2).driver.expression = "len(bpy.data.objects)"
    # Not a simple expression, but one that Blender knows to be safe.
    ball.driver_add("scale", 0).driver.expression = "2 ** (frame % 2)"
    ball.hide_viewport = True
    bpy.ops.wm.open_mainfile(filepath=str(save(blend)), use_scripts=False)
    before = inventory(), bpy.data.scenes.keys()
    assert sorted(label.split()[0] for label in disabled_drivers()) == ["'Ball'", "'Paint'", "'Sky'"]
    assert (inventory(), bpy.data.scenes.keys()) == before


def test_a_name_outside_the_outputs_code_page_is_still_reported(tmp_path):
    (tmp_path / "in.csv").write_text("track,t,x,y,z\na,0,0,0,0\na,1,1,0,0\n")
    words = ("predict", "in.csv", "--ahead", 1, "--noise", 0, "--out", "守.csv")
    done = ava(*words, cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stdout) == (0, "Wrote \\u5b88.csv\n")


@pytest.mark.skipif(bpy.app.version < (4, 5), reason="any path may be relative")
def test_every_file_operator_takes_a_path_relative_to_the_blend_file(scene):
    properties = {name: getattr(bpy.ops.ava, name).get_rna_type().properties for name in dir(bpy.ops.ava)}
    relative = {
        name: each["filepath"].is_path_supports_blend_relative
        for name, each in properties.items()
        if "filepath" in each
    }
    assert len(relative) >= 7
    assert all(relative.values()), relative


def test_a_take_past_the_limit_is_refused_under_a_cap_on_memory_and_time(blend, tmp_path):
    bpy.context.scene.frame_end = 1_000_000

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    done = ava("bake", save(blend), "--out", tmp_path / "out.blend", preexec_fn=cap)
    assert done.returncode == 1
    assert "the limit is 100,000" in done.stderr


def test_a_full_disk_leaves_the_earlier_output(blend, tmp_path):
    out = tmp_path / "out.blend"
    out.write_text("earlier")

    def cap():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    no_bytecode = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = ava("bake", blend, "--out", out, preexec_fn=cap, restore_signals=False, env=no_bytecode)
    assert done.returncode == 1
    assert "free space" in done.stderr
    assert out.read_text() == "earlier"
    assert set(tmp_path.iterdir()) == {blend, out}


def test_a_killed_writer_leaves_the_earlier_output(tmp_path):
    out = tmp_path / "out.csv"
    out.write_text("earlier")
    script = (
        "import os, pathlib, sys\nfrom ava_perception.files.output import whole_file\n"
        "with whole_file(pathlib.Path(sys.argv[1]), bool) as draft:\n"
        " draft.write_text('half')\n os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", script, out]).returncode == -signal.SIGKILL
    assert out.read_text() == "earlier"


def test_a_failed_write_leaves_no_draft(tmp_path):
    with pytest.raises(AvaError, match="No space"), whole_file(tmp_path / "out.csv", bool) as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert not list(tmp_path.iterdir())
