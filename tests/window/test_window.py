"""Runs the sittings in a real window, where there is one."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support.scenes import ava


@pytest.mark.parametrize("sitting", ["session.py", "tweaks.py", "beats.py", "explainer.py"])
def test_a_sitting_leaves_no_error_in_the_log(tmp_path, sitting):
    blender = os.environ.get("AVA_BLENDER") and shutil.which(os.environ["AVA_BLENDER"])
    if not blender:
        pytest.skip("the bpy module has no window; set AVA_BLENDER to a Blender program that can open one")
    assert ava("package", "--out", tmp_path).returncode == 0
    command = [blender, "--enable-event-simulate", "--python", Path(__file__).with_name(sitting)]
    environment = {**os.environ, "BLENDER_USER_RESOURCES": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=600)
    log = done.stdout + done.stderr
    assert done.returncode == 0, log
    assert "The sitting is over" in log
    assert "Traceback" not in log
