"""`ava demo`."""

import argparse
from importlib import import_module
from pathlib import Path
from typing import Any

from ..files.output import check_output
from .blend_files import save, start_blender
from .progress import run_with_progress

SUMMARY = "Build, bake and render a demo scene"
DEMOS = ("goalkeeper", "pyramid", "crowd", "guard", "firework", "catch", "dialogue")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=DEMOS, help="the scene")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("out"),
        metavar="DIR",
        help="the folder for NAME.blend and NAME.mp4 (default: out)",
    )
    parser.add_argument("--no-video", action="store_true", help="write only the .blend file")


def run(arguments: argparse.Namespace) -> None:
    blend, video = (arguments.out / f"{arguments.name}{suffix}" for suffix in (".blend", ".mp4"))
    check_output(blend)
    if not arguments.no_video:
        check_output(video)
    scene: Any = start_blender()
    from ..blender.bake.bake import bake
    from ..blender.video import VideoOptions, render_video

    print(f"Building the {arguments.name} scene", flush=True)
    import_module(f"..blender.demos.{arguments.name}", __package__).build(scene)
    scene.ava_overlays.in_renders = True
    # What renders in a few minutes without a graphics card.
    scene.render.resolution_percentage = 75
    scene.render.engine, scene.display.render_aa = "BLENDER_WORKBENCH", "FXAA"
    print(run_with_progress("Baking", bake(scene)))
    save(blend)
    print(f"Wrote {blend}", flush=True)
    if not arguments.no_video:
        run_with_progress("Rendering", render_video(scene, video, VideoOptions()))
        print(f"Wrote {video}")
