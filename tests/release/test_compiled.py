"""The compiled core against its own source, and which of the two runs."""

import os
import shutil
import sys
from importlib import import_module

import bpy
import numpy as np
import pytest
from ava_perception.basics import compiled
from ava_perception.motion.body.curves import Curves
from support.scenes import run_script

pytestmark = pytest.mark.skipif(not shutil.which("c++"), reason="there is no compiler")

TAKE = """
    import hashlib, sys
    import bpy, numpy as np
    import ava_perception
    from ava_perception.basics import compiled
    ava_perception.register()
    from ava_perception.basics.progress import finish
    from ava_perception.blender.session import states
    bpy.ops.wm.open_mainfile(filepath=sys.argv[1])
    scene = bpy.context.scene
    session, last = states.session_of(scene), min(int(sys.argv[2]), scene.frame_end)
    finish(session.extend(last))
    take, simulation = session.take, session.take.simulation
    print("RESULT", compiled.notice is None)
    for frame in range(scene.frame_start, last + 1):
        pose, time = take.pose_at(session.time_of(frame)), session.time_of(frame)
        arrays = pose.position, pose.rotation, pose.face, pose.fingers, take.stimuli_at(time), take.gaze_at(time)
        print("RESULT", frame, hashlib.md5(b"".join((one + 0.0).tobytes() for one in arrays)).hexdigest())
    # A take is kept in single precision, and this is not.
    print("RESULT", (simulation.pose.position + 0.0).tolist(), take.events)
"""
CHOICE = """
    import sys
    sys.path.insert(0, sys.argv[1])
    sys.modules["cython"] = None
    from importlib import import_module
    from ava_perception.basics import compiled
    assert str(compiled.ROOT).startswith(sys.argv[1])
    names = [".".join(path.relative_to(compiled.ROOT).with_suffix("").parts) for path in compiled.sources()]
    files = [import_module("ava_perception." + name).__file__ for name in names if not name.startswith("blender")]
    print({file.rpartition(".")[2] for file in files}, compiled.notice)
"""


def test_the_tests_run_on_the_compiled_core():
    assert compiled.notice is None or os.environ.get("AVA_UNCOMPILED")


@pytest.mark.parametrize(
    ("demo", "frames"),
    [
        ("goalkeeper", 110),
        ("catch", 100),
        ("crowd", 48),
        ("goalkeeper", 10_000),
        ("dialogue", 10_000),
        ("guard", 10_000),
    ],
)
def test_compiled_and_uncompiled_give_the_same_bits(scene, tmp_path, demo, frames):
    import_module(f"ava_perception.blender.demos.{demo}").build(scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "demo.blend"), copy=True)

    def results(uncompiled):
        output = run_script(TAKE, tmp_path / "demo.blend", frames, env=os.environ | {"AVA_UNCOMPILED": uncompiled})
        return [line.removeprefix("RESULT ") for line in output.splitlines() if line.startswith("RESULT")]

    fast, slow = results(""), results("1")
    assert (fast[0], slow[0]) == ("True", "False")
    assert len({line.split()[1] for line in fast[1:-1]}) > 10
    assert fast[1:] == slow[1:]


def test_an_index_past_the_end_of_an_array_is_refused():
    with pytest.raises(IndexError):
        Curves(np.zeros((2, 3))).advance(np.zeros(3))


@pytest.fixture
def installed(tmp_path):
    """A copy of the core, to spoil."""
    package = tmp_path / "ava_perception"
    for folder in {path.relative_to(compiled.ROOT).parts[0] for path in compiled.sources()} | {"files", "behaviours"}:
        shutil.copytree(compiled.ROOT / folder, package / folder)
    for name in ("__init__.py", compiled.STAMP):
        shutil.copy(compiled.ROOT / name, package)
    return package


def what_runs(package):
    return run_script(CHOICE, package.parent, env=os.environ | {"AVA_UNCOMPILED": ""})


def test_a_sound_copy_runs_compiled(installed):
    assert what_runs(installed).strip() == f"{{'{'pyd' if sys.platform == 'win32' else 'so'}'}} None"


def test_if_one_binary_will_not_load_all_runs_from_source_without_cython(installed):
    compiled.binary_of(installed / "motion/body/curves.py").write_bytes(b"for another system")
    assert "{'py'} The core runs uncompiled, which is slower. This system will not load curves" in what_runs(installed)


def test_an_edit_of_the_source_is_never_hidden_by_an_old_binary(installed):
    with (installed / "basics/scalars.py").open("a") as source:
        source.write("# An edit.\n")
    assert "{'py'} The core runs uncompiled, which is slower. Its source has changed" in what_runs(installed)
