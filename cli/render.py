"""`ava render`."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path

from ..files.output import check_output
from .blend_files import add_input_arguments, open_input
from .progress import run_with_progress

SUMMARY = "Render a .blend file, baked or not, with its overlays"


def _pair(separator: str, example: str) -> Callable[[str], tuple[int, int]]:
    def parse(text: str) -> tuple[int, int]:
        if not (match := re.fullmatch(rf"(\d{{1,9}}){separator}(\d{{1,9}})", text)):
            raise argparse.ArgumentTypeError(f"'{text}' is not of the form {example}")
        return int(match[1]), int(match[2])

    return parse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="OUT.mp4", help="a video, or NAME.png for NAME_0001.png and so on")
    add_picture_arguments(parser)
    add("--slow", type=int, default=1, metavar="N", help="slow motion: N pictures for each frame")
    add("--view-of", metavar="AGENT", help="look through this agent's eyes")
    add("--footage", type=Path, metavar="VIDEO", help="render over this, through the scene's camera")
    add("--players", choices=("shown", "ghosted", "hidden"), default="shown", help="over footage (default: shown)")


def add_picture_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--engine",
        choices=("workbench", "eevee", "cycles"),
        help="default: the scene's. Without a GPU, Workbench is some twenty times faster than the others",
    )
    add("--size", type=_pair("x", "1280x720"), metavar="WxH", help="in pixels (default: the scene's)")
    add("--samples", type=int, metavar="N", help="for each pixel (default: the scene's)")
    add("--frames", type=_pair("-", "10-40"), metavar="FIRST-LAST", help="a part of the scene's frame range")
    add("--style", type=Path, metavar="STYLE.toml", help="a channel's colours, font and logo (default: the scene's)")
    add("--overlays-only", action="store_true", help="only overlays and any captions, on alpha; needs NAME.png")


def run(arguments: argparse.Namespace) -> None:
    check_output(arguments.out, arguments.input, *filter(None, [arguments.footage]))
    scene = open_input(arguments)
    from ..blender.video import VideoOptions, render_video

    options = VideoOptions(**{name: getattr(arguments, name) for name in vars(VideoOptions())})
    print(run_with_progress("Rendering", render_video(scene, arguments.out, options)))
