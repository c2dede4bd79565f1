"""`ava package`: a zip for each platform with the compiled core, filterpy and SciPy, and a small one for any."""

import argparse
import platform
import shutil
import sys
import tempfile
import tomllib
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import tomli_w

from ..basics.errors import AvaError
from ..files.output import check_folder, write_whole
from .binaries import add_binaries
from .programs import run_python

SUMMARY = "Build the extension's zip for this platform, or for others"

# Blender's name for each platform, and the wheel tags that run there.
PLATFORMS = {
    "linux-x64": ("manylinux2014_x86_64", "manylinux_2_28_x86_64"),
    "windows-x64": ("win_amd64",),
    "macos-arm64": ("macosx_12_0_arm64",),
    "macos-x64": ("macosx_11_0_x86_64",),
}
ANY = "any"
# Pure Python, and in every zip, each with the holder of its copyright.
_LIBRARIES = {"tomli-w==1.2.0": "2021 Taneli Hukkinen"}
_FILTERPY = "filterpy==2.0.0"
# By Python version: Blender 4.2 to 5.0 have 3.11 and a NumPy too old for the latest SciPy.
_SCIPY = {"3.11": "scipy==1.15.3", "3.13": "scipy==1.18.1"}
_FILTER_COPYRIGHT = ["2015 Roger R. Labbe Jr", "2001-2002 Enthought, Inc.", "2003 SciPy Developers"]
_SOURCE = Path(__file__).resolve().parent.parent
_MANIFEST = "blender_manifest.toml"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("dist"), metavar="DIR", help="the folder (default: dist)")
    parser.add_argument(
        "--platform",
        choices=[*PLATFORMS, "all", ANY],
        action="append",
        help="'all' is each of those, and 'any' a slower zip with no binary. May be repeated (default: this one)",
    )


def run(arguments: argparse.Namespace) -> None:
    names = arguments.platform or [_this_platform()]
    check_folder(arguments.out)
    builder = _blenders_builder()
    if "all" in names:
        names = [*PLATFORMS, *(name for name in names if name != "all")]
    for name in dict.fromkeys(names):
        print(f"Building for {name}", flush=True)
        print(f"Wrote {_build(builder, name, arguments.out)}", flush=True)


def _this_platform() -> str:
    system = {"linux": "linux", "win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    machine = platform.machine().lower()
    name = f"{system}-{'x64' if machine in ('x86_64', 'amd64') else machine}"
    if name not in PLATFORMS:
        raise AvaError(f"There is no zip for {name}. Pass --platform any for one that runs everywhere.")
    return name


def _blenders_builder() -> Path:
    spec = find_spec("bpy")
    folders = spec.submodule_search_locations or () if spec else ()
    for folder in folders:
        for script in Path(folder).glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"):
            return script
    raise AvaError("Blender's module, which holds the zip builder, is not installed. Run: pip install bpy")


def _build(builder: Path, name: str, folder: Path) -> Path:
    facts = tomllib.loads((_SOURCE / _MANIFEST).read_text(encoding="utf-8"))
    path = folder / f"{facts['id']}-{facts['version']}-{name}.zip"
    with tempfile.TemporaryDirectory() as temporary:
        stage, built = Path(temporary) / "stage", Path(temporary) / "built.zip"
        _copy_source(stage, facts["build"]["paths_exclude_pattern"])
        if name != ANY:
            add_binaries(stage, name)
        manifest = _with_wheels(facts, name, _fetch_wheels(name, stage / "wheels"))
        (stage / _MANIFEST).write_text(tomli_w.dumps(manifest), encoding="utf-8")
        run_python(
            "Blender could not build the zip", builder, "build", "--source-dir", stage, "--output-filepath", built
        )
        run_python("Blender's validator refused the zip", builder, "validate", built)
        write_whole(path, built.read_bytes())
    return path


def _with_wheels(facts: dict[str, Any], name: str, wheels: list[Path]) -> dict[str, Any]:
    """The manifest of one zip, which names the wheels and their authors."""
    holders = [*facts["copyright"], *_LIBRARIES.values()]
    manifest = facts | {"copyright": holders, "wheels": [f"./wheels/{wheel.name}" for wheel in wheels]}
    return manifest if name == ANY else manifest | {"copyright": holders + _FILTER_COPYRIGHT, "platforms": [name]}


def _copy_source(stage: Path, excluded: list[str]) -> None:
    """Only the package's own files: a checkout may also hold earlier zips, environments and a user's work."""
    stage.mkdir()
    for entry in _SOURCE.iterdir():
        if entry.name == "presets" or ((entry / "__init__.py").is_file() and f"/{entry.name}/" not in excluded):
            shutil.copytree(entry, stage / entry.name, ignore=shutil.ignore_patterns("*.so", "*.pyd"))
        elif entry.suffix == ".py" or entry.name in ("LICENSE", "README.md"):
            shutil.copy(entry, stage)


def _fetch_wheels(name: str, folder: Path) -> list[Path]:
    failure = "pip could not fetch the wheels. Check the network, and pip's settings"
    download: list[str | Path] = ["-m", "pip", "download", "--no-deps", "--only-binary=:all:", "--dest", folder]
    run_python(failure, *download, f"--platform={ANY}", *_LIBRARIES)
    if name != ANY:
        download += [f"--platform={tag}" for tag in PLATFORMS[name]]
        for version, scipy in _SCIPY.items():
            run_python(failure, *download, f"--python-version={version}", scipy, _FILTERPY)
    return sorted(folder.glob("*.whl"))
