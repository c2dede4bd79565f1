"""Turns a folder of rendered pictures into the output, which appears whole or not at all."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ...basics.errors import AvaError
from ...files.output import check_output, whole_file
from .renderer import interrupts_held, render_to

VIDEO, PICTURES = ".mp4", ".png"


def check_path(path: Path, transparent: bool) -> None:
    suffix = path.suffix.lower()
    if suffix not in (VIDEO, PICTURES):
        raise AvaError(
            f"'{path}' names no format. End it in {VIDEO} for a video, or in {PICTURES} for an image sequence."
        )
    if transparent and suffix == VIDEO:
        raise AvaError(f"An MP4 has no alpha channel. For overlays alone, end the name in {PICTURES}.")
    if suffix == VIDEO and not bpy.app.build_options.codec_ffmpeg:
        raise AvaError(
            f"This Blender was built without video output. End the name in {PICTURES} for an image sequence."
        )
    check_output(path)


def check_sequence(path: Path, numbers: Iterable[int]) -> None:
    for number in numbers:
        if numbered(path, number).is_dir():
            check_output(numbered(path, number))


def numbered(path: Path, number: int) -> Path:
    """The last run of # in the name becomes the number. With none, four digits are appended."""
    before, run, after = re.fullmatch(r"(.*?)(#*)([^#]*)", path.stem, re.DOTALL).groups()  # type: ignore[union-attr]
    return path.with_name(
        f"{before}{number:0{len(run)}}{after}{path.suffix}" if run else f"{after}_{number:04}{path.suffix}"
    )


def write_sequence(pictures: Mapping[int, Path], path: Path) -> None:
    """The pictures must be on the same drive as `path`, so that this only renames."""
    for number, picture in pictures.items():
        with whole_file(numbered(path, number)) as draft:
            picture.replace(draft)


def write_video(pictures: Mapping[int, Path], path: Path, size: tuple[int, int], like: Scene) -> None:
    """Encode as H.264, in a scene of our own, at the frame rate of `like`."""
    first, *rest = pictures.values()
    scene: Any = bpy.data.scenes.new("AVA Video")
    try:
        editor = scene.sequence_editor_create()
        strip = (editor.strips if hasattr(editor, "strips") else editor.sequences).new_image("Video", str(first), 1, 1)
        for picture in rest:
            strip.elements.append(picture.name)
        scene.frame_start, scene.frame_end = 1, len(pictures)
        # The pictures have been through the user's view transform already.
        scene.view_settings.view_transform = "Standard"
        render = scene.render
        (render.resolution_x, render.resolution_y), render.resolution_percentage = size, 100
        render.fps, render.fps_base, render.dither_intensity = like.render.fps, like.render.fps_base, 0
        render.engine = "BLENDER_WORKBENCH"
        if hasattr(render.image_settings, "media_type"):
            render.image_settings.media_type = "VIDEO"
        render.image_settings.file_format = "FFMPEG"
        render.ffmpeg.format, render.ffmpeg.codec, render.ffmpeg.constant_rate_factor = "MPEG4", "H264", "PERC_LOSSLESS"
        encoded = first.with_name(f"video{VIDEO}")
        with interrupts_held():
            render_to(scene, encoded, animation=True)
    finally:
        bpy.data.scenes.remove(scene)
    with whole_file(path) as draft:
        encoded.replace(draft)
