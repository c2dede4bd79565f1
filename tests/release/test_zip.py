"""The extension's zip, installed as a user would in a Blender that has no SciPy."""

import os
import sys
import sysconfig
import zipfile
from pathlib import Path

from support.scenes import ava, run_script

INSTALL = """
    import importlib, importlib.util, sys
    sys.path.append(sys.argv[1])
    import bpy
    assert importlib.util.find_spec("scipy") is None and importlib.util.find_spec("ava_perception") is None
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.extensions.package_install_files(filepath=sys.argv[2], repo="user_default", enable_on_install=True)
    name = "bl_ext.user_default.ava_perception"
    for _ in range(2):
        bpy.ops.preferences.addon_disable(module=name)
        assert not hasattr(bpy.types.Object, "ava")
        bpy.ops.preferences.addon_enable(module=name)
    assert "scipy" not in sys.modules
    scene = bpy.context.scene
    scene.frame_end = 24
    rig = importlib.import_module(name + ".demos.mannequin").add_mannequin(scene)
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.1, location=(2, -2, 1.7))
    bpy.ops.ava.add_stimulus()
    rig.select_set(True)
    bpy.ops.ava.make_agent(preset="paper")
    bpy.ops.ava.bake()
    scene.frame_set(24)
    assert rig.pose.bones["head"].matrix_basis.to_quaternion().angle > 0.1
    print("filterpy from", sys.modules["filterpy.kalman"].__file__)
"""


def test_the_zip_installs_and_carries_filterpy(tmp_path):
    built = ava("package", "--out", tmp_path / "my zïps")
    assert built.returncode == 0, built.stderr
    (archive,) = (tmp_path / "my zïps").iterdir()
    tops = {name.split("/")[0] for name in zipfile.ZipFile(archive).namelist()}
    assert {"blender_manifest.toml", "__init__.py", "LICENSE", "presets", "wheels"} <= tops
    assert not {"tests", "docs", "cli", "tools"} & tops
    # A folder of only what Blender itself ships with stands in for the site packages.
    bare, user = tmp_path / "bare", tmp_path / "user"
    bare.mkdir(), user.mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not entry.name.lower().startswith(("scipy", "filterpy", "matplotlib", "ava_perception", "__editable__")):
            (bare / entry.name).symlink_to(entry)
    environment = {**os.environ, "BLENDER_USER_RESOURCES": str(user)}
    output = run_script(INSTALL, bare, archive, python=(sys.executable, "-S", "-P"), env=environment, cwd=tmp_path)
    assert f"filterpy from {user}" in output
