"""Finds the light that comes out as a wanted colour once the scene's view transform has had its way."""

import tempfile
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from bpy.types import Scene
from mathutils import Color

from ...basics.arrays import Floats
from ...files.output import read_back
from ...files.png import is_whole_png
from ...presentation.overlays.styles import Style
from ..data.scratch import scratch_data

_WHITE_BALANCE = ("use_white_balance", "white_balance_temperature", "white_balance_tint")
_SETTINGS = ("view_transform", "look", "exposure", "gamma", *_WHITE_BALANCE)
# AgX reaches white only at 16, but an edge that bright loses its anti-aliasing.
_BRIGHTEST = 2.5
# The search runs on this root of the light, which is about even to the eye.
_ROOT = 3.0
_LUMA_WEIGHTS = np.array([0.3, 0.59, 0.11])
_CHROMA_WEIGHTS = np.exp(2j * np.pi * np.arange(3) / 3) / 1.5
_SATURATION_WEIGHT = 0.35
_SEARCH_ROUNDS = 7
_NARROWING_PER_ROUND = 0.5
_GRID = np.stack(np.meshgrid(*[np.linspace(-1, 1, 7)] * 3), axis=-1).reshape(-1, 3)


def transform_of(scene: Scene) -> tuple[tuple[str, Any], ...]:
    output: Any = scene.render.image_settings
    owner: Any = output if output.color_management == "OVERRIDE" else scene
    view, display = owner.view_settings, owner.display_settings
    named = ((name, getattr(view, name)) for name in _SETTINGS if hasattr(view, name))
    # These tell the file's working space, in any colour configuration.
    primaries = tuple(Color(primary).from_rec709_linear_to_scene_linear()[:] for primary in np.eye(3).tolist())
    return ("primaries", primaries), ("display_device", display.display_device), *named


@lru_cache(maxsize=16)
def light_for(style: Style, transform: tuple[tuple[str, Any], ...]) -> Floats:
    """(inks, 3) Scene-linear colours that show as near to the style's as the transform allows.

    Python cannot call the transform, but Blender applies it to an image that it saves as a render.
    """
    wanted, settings = style.colours[:, None, :3], dict(transform)
    # A wide working space has purer light, which helps under AgX, but a search in it strays where the display clips.
    # So it is searched both as mixtures of its own primaries and as mixtures of Rec.709's.
    gamuts = np.array([np.eye(3), settings.pop("primaries")]) * _BRIGHTEST / 2 ** settings["exposure"]
    with scratch_data() as scratch, tempfile.TemporaryDirectory() as folder:
        scene: Any = scratch.scenes.new("Swatches")
        scene.display_settings.display_device = settings.pop("display_device")
        for name, value in settings.items():
            setattr(scene.view_settings, name, value)
        scene.render.dither_intensity, scene.render.image_settings.compression = 0, 0
        display = partial(_displayed, scratch, scene, path=Path(folder, "swatches.png"))
        found = np.stack([_search(wanted, primaries, display) for primaries in gamuts], axis=1)
        nearer = _difference(display(found), wanted).argmin(axis=1)
    return np.maximum(found[np.arange(len(found)), nearer], 0)


def _search(wanted: Floats, primaries: Floats, display: Callable[[Floats], Floats]) -> Floats:
    """(inks, 3) The mixture of the primaries that shows nearest to each wanted colour, from ever finer grids."""
    best, reach = np.full(wanted.shape, 0.5), 0.5
    for _ in range(_SEARCH_ROUNDS):
        tried = np.clip(best + reach * _GRID, 0, 1)
        # Among equals, as where a channel clips, the dimmest wins.
        error = _difference(display(tried**_ROOT @ primaries), wanted) + 1e-4 * tried.sum(axis=-1)
        best, reach = (
            np.take_along_axis(tried, error.argmin(axis=1)[:, None, None], axis=1),
            reach * _NARROWING_PER_ROUND,
        )
    return best[:, 0] ** _ROOT @ primaries


def _difference(shown: Floats, wanted: Floats) -> Floats:
    """AgX cannot show a bright, pure colour. It is then better paler than darker or of another hue."""
    chroma, wanted_chroma = shown @ _CHROMA_WEIGHTS, wanted @ _CHROMA_WEIGHTS
    miss = (chroma - wanted_chroma) * np.exp(-1j * np.angle(wanted_chroma))
    return ((shown - wanted) @ _LUMA_WEIGHTS) ** 2 + _SATURATION_WEIGHT * miss.real**2 + miss.imag**2


def _displayed(scratch: Any, scene: Scene, light: Floats, path: Path) -> Floats:
    height, width, _ = light.shape
    pixels = np.ones((height, width, 4), np.float32)
    pixels[..., :3] = light
    image = scratch.images.new("Swatches", width, height, float_buffer=True)
    image.pixels.foreach_set(pixels.ravel())
    image.save_render(str(path), scene=scene)
    read_back(path, path, is_whole_png)
    scratch.images.load(str(path)).pixels.foreach_get(pixels.ravel())
    return pixels[..., :3]
