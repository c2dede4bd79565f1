"""The extension's zip, installed as a user would in a Blender that has no SciPy."""

import os
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

from support.scenes import ava, run_script

# Debian's Blender has no charset-normalizer, and no Cython.
NOT_IN_BLENDER = ("scipy", "filterpy", "matplotlib", "tomli_w", "tqdm", "charset", "cython", "ava_", "__editable__")
IN_BLENDER = ("numpy", "requests", "charset", "urllib3", "idna", "certifi", "zstandard", "cython", "cattrs")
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
    rig = importlib.import_module(name + ".blender.stock.mannequin").add_mannequin(scene)
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.1, location=(2, -2, 1.7))
    bpy.ops.ava.add_stimulus()
    rig.select_set(True)
    bpy.ops.ava.make_agent(preset="paper")
    bpy.ops.ava.bake()
    scene.frame_set(24)
    assert rig.pose.bones["head"].matrix_basis.to_quaternion().angle > 0.1
    api = importlib.import_module(name + ".api")
    api.make_agent(importlib.import_module(name + ".blender.stock.mannequin").add_mannequin(scene), "goalkeeper")
    api.add_shot(speed=30, frame=5)
    api.bake()
    print("Shots read from the bake:", len(api.shot_results()))
    print("filterpy from", getattr(sys.modules.get("filterpy.kalman"), "__file__", "nowhere"))
    print("Notice:", sys.modules[name + ".basics.compiled"].notice)
    print("Solved by", sys.modules[name + ".motion.body.curves"].__file__.rpartition("/")[2])
    assert not [module for module in sys.modules if module.startswith("ava_perception")]
    bpy.ops.extensions.package_install_files(filepath=sys.argv[2], repo="user_default", enable_on_install=True)
    bpy.ops.ava.bake()
    print("Installed again:", sys.modules[name + ".basics.compiled"].notice)
"""


def build(folder, *options):
    """The zip, its top-level names and its manifest."""
    built = ava("package", "--out", folder, *options)
    assert built.returncode == 0, built.stderr
    (archive,) = folder.iterdir()
    with zipfile.ZipFile(archive) as opened:
        tops = {name.split("/")[0] for name in opened.namelist()}
        manifest = tomllib.loads(opened.read("blender_manifest.toml").decode())
    assert {"__init__.py", "LICENSE", "presets"} <= tops
    # A wheel of ours would hide Blender's own copy from every other add-on.
    assert not [wheel for wheel in manifest["wheels"] if Path(wheel).name.startswith(IN_BLENDER)]
    assert not {"tests", "docs", "cli", "tools"} & tops
    return archive, tops, manifest


def install_and_bake(archive, tmp_path):
    # A folder of only what Blender itself ships with stands in for the site packages.
    bare, user = tmp_path / "bare", tmp_path / "user"
    bare.mkdir(), user.mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not entry.name.lower().startswith(NOT_IN_BLENDER):
            (bare / entry.name).symlink_to(entry)
    environment = {**os.environ, "BLENDER_USER_RESOURCES": str(user)}
    return run_script(INSTALL, bare, archive, python=(sys.executable, "-S", "-I"), env=environment, cwd=tmp_path)


def test_the_zip_installs_runs_compiled_and_carries_filterpy(tmp_path):
    archive, tops, manifest = build(tmp_path / "my zïps")
    assert "wheels" in tops
    assert all(any(name in holder for holder in manifest["copyright"]) for name in ("AVA", "Labbe", "SciPy"))
    output = install_and_bake(archive, tmp_path)
    assert f"filterpy from {tmp_path / 'user'}" in output
    assert "Shots read from the bake: 1" in output
    assert "Notice: None\nSolved by curves.abi3.so" in output
    assert "Installed again: The core runs uncompiled, which is slower. It was installed again. Restart" in output


def test_the_zip_for_any_platform_is_small_and_runs_the_papers_predictor(tmp_path):
    archive, _, manifest = build(tmp_path / "zips", "--platform", "any")
    assert archive.stat().st_size < 5e6
    assert "platforms" not in manifest
    assert all(wheel.endswith("-py3-none-any.whl") for wheel in manifest["wheels"])
    assert len(manifest["copyright"]) == 1 + len(manifest["wheels"])
    assert not [name for name in zipfile.ZipFile(archive).namelist() if name.endswith((".so", ".pyd"))]
    output = install_and_bake(archive, tmp_path)
    assert "filterpy from nowhere" in output
    assert "slower. Install the zip for your platform.\nSolved by curves.py" in output
