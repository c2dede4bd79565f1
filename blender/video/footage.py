"""The user's own video: opening it, checking it against the scene, and finding the camera that filmed it."""

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...basics.errors import AvaError
from ...basics.resection import resect
from ...presentation.explainer.shots import SENSOR
from ..data import notices
from ..data.creation import add_object
from ..data.numbers import are_numbers
from ..data.units import metres_per_unit
from . import cameras
from .layers import picture_of
from .options import VideoOptions

_CLIP_RANGE_METRES = (0.1, 2000.0)
# Shares by which a frame rate and a picture's shape may differ from the footage's.
_RATE_TOLERANCE = 0.005
_SHAPE_TOLERANCE = 0.01
_MOST_MARKS = 200


def open_clip(path: Path) -> Any:
    """A video, a still, or the first of some numbered pictures."""
    try:
        clip = bpy.data.movieclips.load(str(path))
    except RuntimeError as error:
        raise AvaError(f"Cannot read the footage '{path}'. Check the file's name.") from error
    if not clip.size[0]:
        bpy.data.movieclips.remove(clip)
        raise AvaError(f"'{path}' is no video or picture that Blender can read. Convert it to MP4 or PNG.")
    return clip


def check_clip(scene: Any, clip: Any, frames: tuple[int, int], size: tuple[int, int]) -> None:
    """Raises AvaError if overlays would not lie where and when they belong."""
    (width, height), rate = clip.size, scene.render.fps / scene.render.fps_base
    if not width:
        raise AvaError(f"The footage '{clip.filepath}' cannot be read. Open it again.")
    if not cameras.has_camera(scene):
        raise AvaError("The scene has no camera for the footage. Use Match Camera, or track one in Blender.")
    if not math.isclose(size[0] / size[1], width / height, rel_tol=_SHAPE_TOLERANCE):
        raise AvaError(
            f"The picture is {size[0]}x{size[1]}, and the footage is {width}x{height}. "
            "Give a size of the footage's shape."
        )
    if clip.source == "MOVIE" and clip.frame_duration > 1 and not math.isclose(clip.fps, rate, rel_tol=_RATE_TOLERANCE):
        raise AvaError(
            f"The footage has {clip.fps:.4g} frames a second, and the scene {rate:.4g}. "
            "Set the scene's frame rate to it."
        )
    if picture_of(clip, frames[0]) < 0 or picture_of(clip, frames[1]) >= clip.frame_duration:
        first = clip.frame_start - clip.frame_offset
        raise AvaError(
            f"The footage covers frames {first} to {first + clip.frame_duration - 1}, and not all of {frames[0]} to "
            f"{frames[1]}. Render fewer frames, or change the footage's Start Frame."
        )


def match_camera(scene: Any, marks: Any, size: Any, lens: Any, names: Sequence[str] = ()) -> tuple[Any, float]:
    """The scene's new camera, and by how many pixels it misses the marks. The scene takes the picture's size."""
    VideoOptions(size=() if size is None else size).check()  # type: ignore[arg-type]
    if lens is not None and not (are_numbers((lens,), 1) and lens >= 1):
        raise AvaError(f"The lens is {lens!r}. Give its focal length in millimetres, for a sensor of {SENSOR:g} mm.")
    rows, side = _rows_of(marks), max(size)
    names = names or [f"Mark {number}" for number in range(1, len(rows) + 1)]
    found = resect(rows[:, :3], rows[:, 3:], size, names, lens and lens / SENSOR * side)
    data = bpy.data.cameras.new("Matched Camera")
    data.lens, data.sensor_width = found.focal / side * SENSOR, SENSOR
    data.clip_start, data.clip_end = (metres / metres_per_unit(scene) for metres in _CLIP_RANGE_METRES)
    scene.camera = camera = add_object(scene, data.name, data)
    cameras.put(camera, found.position, found.rotation)
    render = scene.render
    render.resolution_x, render.resolution_y, render.resolution_percentage = *map(int, size), 100
    render.pixel_aspect_x = render.pixel_aspect_y = 1.0
    if any(marker.camera for marker in scene.timeline_markers):
        notices.tell("Timeline markers still cut to other cameras. Delete them to film through the matched one.")
    return camera, found.error


def _rows_of(marks: Any) -> Any:
    """(n, 5)"""
    example = "A mark is a point and its pixel, such as ((0, -11, 0), (960, 710))."
    if not isinstance(marks, Iterable) or len(marks := list(marks)) > _MOST_MARKS:
        raise AvaError(f"The marks must be a list of up to {_MOST_MARKS}. {example}")
    rows = []
    for number, mark in enumerate(marks, 1):
        parts = list(map(_listed, _listed(mark)))
        if list(map(len, parts)) != [3, 2] or not all(isinstance(one, Real) for one in parts[0] + parts[1]):
            raise AvaError(f"Mark {number} is {mark!r}. {example}")
        rows.append(parts[0] + parts[1])
    return np.array(rows, float).reshape(-1, 5)


def _listed(value: Any) -> list[Any]:
    return list(value) if hasattr(value, "__len__") else []
