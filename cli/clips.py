"""`ava clips`."""

import argparse
import io
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from ..basics.errors import AvaError
from .blend_files import add_input_arguments, open_input, start_blender
from .progress import run_with_progress

SUMMARY = "Write a goalkeeper's moves on your character, as named clips for a game"

_IMPORTERS = {".fbx": "fbx", ".glb": "gltf", ".gltf": "gltf"}
# Only a .blend file has a scene whose frame rate someone chose.
_IMPORTED_FPS = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser, "IN", "the character: a .blend, .fbx or .glb file")
    parser.add_argument("--out", type=Path, required=True, metavar="OUT", help="the .blend, .fbx or .glb file to write")
    parser.add_argument("--moves", metavar="A,B", help="only these moves, such as set,dive_low_left (default: all)")
    parser.add_argument("--variations", type=int, default=1, metavar="N", help="clips of each move (default: 1)")
    parser.add_argument("--in-place", action="store_true", help="leave the travel out, so that the root stays still")
    parser.add_argument("--armature", metavar="NAME", help="the character's armature, if the file has several")


def run(arguments: argparse.Namespace) -> None:
    start_blender()
    from ..blender.football.pack.export import PackOptions, check_paths, export_clips

    options = PackOptions(arguments.moves, arguments.variations, arguments.in_place)
    options.checked_moves()
    check_paths(arguments.out, arguments.input)
    scene = open_input(arguments) if arguments.input.suffix.lower() == ".blend" else _imported(arguments.input)
    keeper = _keeper_in(scene, arguments.input, arguments.armature)
    print(run_with_progress("Making clips", export_clips(scene, keeper, arguments.out, options)))


def _imported(path: Path) -> Any:
    import bpy

    if not path.is_file():
        raise AvaError(f"There is no file '{path}'. Check the path.")
    if not (importer := _IMPORTERS.get(path.suffix.lower())):
        raise AvaError(f"'{path}' is not a .blend, .fbx or .glb file. Export the character as one of those.")
    try:
        with redirect_stdout(io.StringIO()):
            getattr(bpy.ops.import_scene, importer)(filepath=str(path.absolute()))
    except RuntimeError as error:
        cause = str(error).strip().splitlines()[-1].removeprefix("Error: ")
        raise AvaError(f"'{path}' cannot be imported ({cause}). Export it again, as binary FBX or glTF.") from error
    scene: Any = bpy.context.scene
    scene.render.fps, scene.render.fps_base = _IMPORTED_FPS, 1.0
    bpy.context.evaluated_depsgraph_get()
    return scene


def _keeper_in(scene: Any, path: Path, name: str | None) -> Any:
    """Of several armatures, the only goalkeeper, or else the only one with a skin: a metarig has none."""
    from ..blender import rig
    from ..blender.data.members import agents_in
    from ..blender.football.goals import keepers_among

    found = [obj for obj in scene.objects if obj.type == "ARMATURE" and not rig.is_generated(obj)]
    if not found:
        raise AvaError(f"'{path}' has no armature. Give a file with a rigged character.")
    if name is None:
        skinned = [obj for obj, skins in zip(found, rig.skins_of(found, scene), strict=True) if skins]
        chosen = keepers_among(agents_in(scene)) or skinned or found
    else:
        chosen = [obj for obj in found if obj.name == name]
    if len(chosen) != 1:
        cause = "several armatures" if name is None else f"no armature '{name}'"
        raise AvaError(f"'{path}' has {cause}. Pass --armature with one of: {', '.join(obj.name for obj in found)}.")
    return chosen[0]
