"""`ava explain`."""

import argparse
from pathlib import Path

from ..files.output import check_output
from .blend_files import add_input_arguments, open_input, save
from .progress import run_with_progress
from .render import add_picture_arguments

SUMMARY = "Make a clip with replays, captions and sound that explains what a file's agents perceive"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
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
    scene = open_input(arguments)
    from ..blender.explainer import ExplainerOptions, make_edit, render_explainer

    options = ExplainerOptions(**{name: getattr(arguments, name) for name in vars(ExplainerOptions())})
    if arguments.out.suffix.lower() == ".blend":
        edit = run_with_progress("Editing", make_edit(scene, options))
        save(arguments.out)
        print(f"Wrote {arguments.out}. The edit is its scene '{edit.name}'.")
    else:
        print(run_with_progress("Rendering", render_explainer(scene, arguments.out, options)))
