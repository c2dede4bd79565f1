"""`ava bake`."""

import argparse
from pathlib import Path

from ..files.output import check_output
from .blend_files import add_input_arguments, check_blend_name, open_input, save
from .progress import run_with_progress

SUMMARY = "Simulate every agent in a .blend file and bake it to plain keys"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="OUT.blend", help="the file to write")
    parser.add_argument("--overwrite", action="store_true", help="allow the output to be the input")


def run(arguments: argparse.Namespace) -> None:
    check_blend_name(arguments.out)
    check_output(arguments.out, *([] if arguments.overwrite else [arguments.input]))
    scene = open_input(arguments)
    from ..blender.bake.bake import bake

    print(run_with_progress("Baking", bake(scene)))
    save(arguments.out)
    print(f"Wrote {arguments.out}")
