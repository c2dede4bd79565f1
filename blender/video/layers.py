"""Lays rendered pictures over footage and under a logo, with Blender's sequencer in a scene of our own."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import bpy

from ...presentation.explainer.page import Page
from ..data.sequencer import TIMING, strips_of
from .changes import Changes
from .encoding import leave_colours_alone
from .logo import add_logo
from .renderer import render_to

# What writes a picture to a path, and its opacity.
Layer = tuple[Callable[[Path], None], float]

_LOGO_CHANNEL = 8


class Layers:
    def __init__(self, changes: Changes, like: Any, clip: Any, logo: str, is_transparent: bool) -> None:
        """At the size of the scene `like`. `clip` may be None, and `logo` empty."""
        # Blender miscounts the users of a strip's clip, and could drop the user's own from the file.
        if copy := clip and clip.copy():
            changes.callback(bpy.data.movieclips.remove, copy)
            copy.frame_start, copy.frame_offset = 1, 0
        self._scene: Any = bpy.data.scenes.new("AVA Layers")
        changes.callback(bpy.data.scenes.remove, self._scene)
        self._folder, self._clip = Path(changes.enter_context(tempfile.TemporaryDirectory())), clip
        render: Any = self._scene.render
        size = like.render.resolution_x, like.render.resolution_y
        render.resolution_x, render.resolution_y, render.resolution_percentage = *size, 100
        render.engine, render.use_stamp_filename, render.dither_intensity = "BLENDER_WORKBENCH", False, 0
        render.image_settings.color_mode = "RGBA" if is_transparent else "RGB"
        editor = self._scene.sequence_editor_create()
        editor.use_cache_raw = editor.use_cache_final = False
        if clip:
            self._footage = strips_of(self._scene).new_clip("Footage", copy, 1, 1)
            changes.callback(strips_of(self._scene).remove, self._footage)
            self._footage.transform.scale_x = size[0] / clip.size[0]
            self._footage.transform.scale_y = size[1] / clip.size[1]
        if logo:
            add_logo(self._scene, logo, Page(size), _LOGO_CHANNEL, range(1, 2))

    def lay(self, layers: Sequence[Layer], frame: int, picture: Path) -> None:
        """The lowest first. `frame` is of the filmed scene's timeline."""
        strips, made = strips_of(self._scene), []
        if self._clip:
            setattr(self._footage, TIMING.start, 1 - picture_of(self._clip, frame))
        for channel, (write, opacity) in enumerate(layers, 2):
            write(path := self._folder / f"{channel}.png")
            made.append(strip := strips.new_image("Layer", str(path), channel, 1, fit_method="ORIGINAL"))
            strip.blend_type, strip.blend_alpha = "ALPHA_OVER", opacity
            leave_colours_alone(self._scene, strip)
        render_to(self._scene, picture)
        for strip in made:
            strips.remove(strip)


def picture_of(clip: Any, frame: int) -> int:
    """Counted from 0: the one that Blender shows on that frame. A still lasts for ever."""
    return frame - clip.frame_start + clip.frame_offset if clip.frame_duration > 1 else 0
