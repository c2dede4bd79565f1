"""`ava explain`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..basics.errors import AvaError
from ..files.output import check_output
from ..football.shot_events import list_shots, read_shot
from .blend_files import add_input_arguments, open_input, save, start_blender
from .progress import run_with_progress
from .render import add_picture_arguments

if TYPE_CHECKING:
    from bpy.types import Scene

SUMMARY = "Make a clip with replays, captions and sound that explains what a file's agents perceive"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser, "IN", "a .blend file with agents in it, or a StatsBomb events file (.json)")
    parser.add_argument(
        "--shot",
        type=int,
        metavar="N",
        help="which shot of an events file, counted from 0 (without it, they are listed)",
    )
    parser.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="OUT.mp4",
        help="a video; NAME.png for numbered pictures; or NAME.blend for a copy of the file with the edit in it",
    )
    add_picture_arguments(parser)
    parser.add_argument(
        "--slow", type=int, metavar="N", help="how much slower replays are (default: 3 for a ball, else 2)"
    )


def run(arguments: argparse.Namespace) -> None:
    check_output(arguments.out, arguments.input)
    is_events = arguments.input.suffix.lower() == ".json"
    if arguments.shot is not None and not is_events:
        raise AvaError(f"--shot is for an events file, and '{arguments.input}' does not end in .json. Leave it out.")
    scene = _stage_shot(arguments) if is_events else open_input(arguments)
    from ..blender.explainer import ExplainerOptions, make_edit, render_explainer

    options = ExplainerOptions(**{name: getattr(arguments, name) for name in vars(ExplainerOptions())})
    if arguments.out.suffix.lower() == ".blend":
        edit = run_with_progress("Editing", make_edit(scene, options))
        save(arguments.out)
        print(f"Wrote {arguments.out}. The edit is its scene '{edit.name}'.")
    else:
        print(run_with_progress("Rendering", render_explainer(scene, arguments.out, options)))


def _stage_shot(arguments: argparse.Namespace) -> "Scene":
    path, index = arguments.input, arguments.shot
    if arguments.scene:
        raise AvaError(f"'{path}' is an events file, which has no scenes. Leave out --scene.")
    if index is None:
        listed = "".join(f"\n  {shot}" for shot in list_shots(path))
        raise AvaError(f"No shot of '{path}' was chosen. Add --shot and one of these numbers:{listed}")
    outcome, scene = read_shot(path, index).outcome, start_blender()
    from ..blender.football.stock.shot_import import import_shot

    # The import makes it as long as the play.
    render: Any = scene.render
    scene.frame_end, render.engine = scene.frame_start, "BLENDER_WORKBENCH"
    imported = run_with_progress("Staging", import_shot(scene, path, index, None))
    if not imported.ends_as_recorded:
        raise AvaError(
            f"No take of shot {index} of '{path}' ends as the real one did ({outcome}), so no clip was made. "
            "Choose another shot, or adjust this one in Blender after Import Shot."
        )
    return scene
