"""Opening and saving .blend files for the commands that need Blender."""

import argparse
import io
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from ..basics.errors import AvaError
from ..files.output import whole_file

if TYPE_CHECKING:
    from bpy.types import Scene

_LIBRARIES = "libx11-6 libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1 libgomp1"


def add_input_arguments(
    parser: argparse.ArgumentParser, name: str = "IN.blend", what: str = "a file with agents in it"
) -> None:
    parser.add_argument("input", type=Path, metavar=name, help=what)
    parser.add_argument("--scene", metavar="NAME", help="the scene to use (default: the one that the file opens on)")
    parser.add_argument(
        "--allow-scripts", action="store_true", help="run the file's own scripts and Python drivers, if you trust it"
    )


def start_blender() -> "Scene":
    """An empty file, with the extension enabled."""
    try:
        import bpy
    except ImportError as error:
        remedy = f"sudo apt-get install {_LIBRARIES}" if ".so" in str(error) else "pip install bpy"
        raise AvaError(f"Blender's Python module does not load ({error}). Run: {remedy}") from error
    from .. import register

    bpy.ops.wm.read_homefile(use_empty=True)
    register()
    assert bpy.context.scene is not None
    return bpy.context.scene


def open_input(arguments: argparse.Namespace) -> "Scene":
    path: Path = arguments.input
    if not path.is_file():
        raise AvaError(f"There is no file '{path}'. Check the path.")
    start_blender()
    import bpy

    from ..blender.data.drivers import disabled_drivers

    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), use_scripts=arguments.allow_scripts, load_ui=True)
    except RuntimeError as error:
        raise AvaError(
            f"'{path}' cannot be opened ({str(error).strip().removeprefix('Error: ')}). "
            "Give a whole .blend file, saved by this Blender or an older one."
        ) from error
    if not arguments.allow_scripts and (drivers := disabled_drivers()):
        print(
            f"Warning: scripts are off, which disabled {len(drivers)} Python driver(s): {', '.join(drivers[:5])}. "
            "If you trust the file, pass --allow-scripts.",
            file=sys.stderr,
        )
    scene = bpy.data.scenes.get(arguments.scene) if arguments.scene else bpy.context.scene
    if scene is None:
        raise AvaError(f"'{path}' has no scene '{arguments.scene}'. Use one of: {', '.join(bpy.data.scenes.keys())}.")
    if bpy.context.window is not None:
        bpy.context.window.scene = scene
    return scene


def save(path: Path) -> None:
    import bpy

    # Blender would announce the draft's name.
    with whole_file(path, _opens) as draft, redirect_stdout(io.StringIO()):
        try:
            bpy.ops.wm.save_as_mainfile(filepath=str(draft.absolute()), copy=True, compress=True, check_existing=False)
        except RuntimeError as error:
            raise AvaError(f"Cannot save '{path}' ({str(error).strip()}). Choose a folder with free space.") from error


def _opens(path: Path) -> bool:
    """Whether it has all the scenes of the open file. A compressed save on a full drive raises nothing."""
    import bpy

    from ..blender.data.scratch import scratch_data

    saved = {scene.name for scene in bpy.data.scenes if scene.users and not scene.library}
    try:
        with scratch_data() as scratch, scratch.libraries.load(str(path.absolute())) as (found, _):
            return saved <= set(found.scenes)
    except OSError:
        return False


def check_blend_name(path: Path) -> None:
    if path.suffix.lower() != ".blend":
        raise AvaError(f"'{path}' does not end in .blend. Give the name of a .blend file to write.")
