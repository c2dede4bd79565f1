"""Encodes rendered pictures as H.264, with Blender's sequencer in a scene of our own."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ...basics.errors import AvaError
from ..data.scratch import scratch_data
from ..data.sequencer import strips_of
from .renderer import interrupts_held, render_to
from .soundtrack import Soundtrack

_USE_PICTURES = "End the name in .png for an image sequence."


def check_encoder() -> None:
    if not bpy.app.build_options.codec_ffmpeg:
        raise AvaError(f"This Blender was built without video output. {_USE_PICTURES}")


def encode(pictures: Sequence[Path], like: Scene, soundtrack: Soundtrack | None = None) -> Path:
    """Returns a video beside the pictures, at the size and frame rate of `like`."""
    first, *rest = pictures
    video = first.with_name("video.mp4")
    scene: Any = bpy.data.scenes.new("AVA Video")
    made = [scene]
    try:
        strips = strips_of(scene)
        strip = strips.new_image("Video", str(first), 1, 1)
        for picture in rest:
            strip.elements.append(picture.name)
        scene.frame_start, scene.frame_end = 1, len(pictures)
        leave_colours_alone(scene, strip)
        _set_format(scene.render, like.render)
        if soundtrack:
            made.append(strips.new_sound("Sound", str(soundtrack.path), 2, 1 - soundtrack.skipped).sound)
            scene.render.ffmpeg.audio_codec = "AAC"
        with interrupts_held():
            render_to(scene, video, animation=True)
    finally:
        bpy.data.batch_remove(made)
    # Blender reports no error when the drive fills up under a video.
    if length_of(video) != len(pictures):
        video.unlink()
        raise AvaError(
            f"Blender could not encode the whole video. Check that the drive has free space. {_USE_PICTURES}"
        )
    return video


def leave_colours_alone(scene: Any, strip: Any) -> None:
    """The pictures have been through the user's view transform already."""
    # The second is its name in ACES configurations.
    if _set_view(scene, "Standard") or _set_view(scene, "Un-tone-mapped"):
        return
    # Another configuration has names of its own, but none converts data.
    strip.colorspace_settings.is_data = True
    scene.sequencer_colorspace_settings.name = strip.colorspace_settings.name
    # Up to 5.0 the view is applied even to data, and in 5.0 even Raw alters it.
    if (not _set_view(scene, "Raw") and bpy.app.version < (5, 0)) or bpy.app.version[:2] == (5, 0):
        raise AvaError(
            f"This Blender needs a Standard view for an MP4, and the colour configuration has none. {_USE_PICTURES}"
        )


def _set_view(scene: Any, name: str) -> bool:
    """Whether there is such a view. Python cannot list them."""
    try:
        scene.view_settings.view_transform = name
    except TypeError:
        return False
    return True


def _set_format(render: Any, like: Any) -> None:
    render.resolution_x, render.resolution_y, render.resolution_percentage = like.resolution_x, like.resolution_y, 100
    render.fps, render.fps_base, render.dither_intensity = like.fps, like.fps_base, 0
    render.engine, render.use_stamp_filename = "BLENDER_WORKBENCH", False
    if hasattr(render.image_settings, "media_type"):
        render.image_settings.media_type = "VIDEO"
    render.image_settings.file_format = "FFMPEG"
    render.ffmpeg.format, render.ffmpeg.codec, render.ffmpeg.constant_rate_factor = "MPEG4", "H264", "PERC_LOSSLESS"


def length_of(video: Path) -> int:
    """In frames, as Blender reads it back."""
    with scratch_data() as scratch:
        clip = scratch.movieclips.load(str(video))
        return clip.frame_duration if clip.size[0] else 0
